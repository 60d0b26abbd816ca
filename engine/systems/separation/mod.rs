//! Entities with `separation` ease apart.
//!
//! Each is moved by how much its neighbours overlap it, and keeps most of its last step. Without
//! that, room would spread through a heap as heat does, in time by the square of the heap's width.

mod crowd;

use legion::IntoQuery;

use super::solids::{Solids, is_body};
use crate::components::{
    EntityId, HitboxComponent, Identity, MissileComponent, PhysicsComponent, SeparationComponent,
    TransformComponent,
};
use crate::math::{Vec2, trig};
use crate::world::{Frozen, World};
use crowd::{Crowd, Member, Pressure};

/// The figures below are for a tick at this rate, and a `strength` of 1.
const RATE: f32 = 60.0;
/// The share of its overlaps that a step makes up. Much above the most, a packed crowd shakes.
const STIFFNESS: f32 = 0.2;
const MOST_STIFFNESS: f32 = 0.3;
/// The share of its last step that a step keeps.
const INERTIA: f32 = 0.92;
/// A packed crowd gives each this many neighbours. Any more share that many's say.
const PACKED: f32 = 6.0;
/// The longest step in radii with one neighbour. It grows with more, up to `CRUSH` of them.
const PACE: f32 = 0.065;
const CRUSH: f32 = 25.0;
/// A push of less than this many radii moves nothing, so a crowd comes to rest.
const SLACK: f32 = 0.001;
/// A smaller radius is taken as this, which bounds the number of levels.
const LEAST_RADIUS: f32 = 1.0 / 64.0;

#[derive(Default)]
pub struct Separation {
    crowd: Crowd,
    /// Each entity's id and its turn in the query, in id order.
    order: Vec<(EntityId, u32)>,
    found: Vec<Member>,
    members: Vec<Member>,
    pressures: Vec<Pressure>,
    /// By turn in the query, the place in `members`.
    places: Vec<u32>,
}

type Parts<'a> = (
    &'a Identity,
    &'a mut SeparationComponent,
    &'a mut TransformComponent,
    Option<&'a HitboxComponent>,
    Option<&'a PhysicsComponent>,
    Option<&'a MissileComponent>,
    Option<&'a Frozen>,
);

impl Separation {
    /// Finds each one's step. A body's becomes part of its movement, which solids will stop.
    pub fn run(&mut self, world: &mut World) {
        self.order.clear();
        self.found.clear();
        let mut query = world.query(<Parts>::query);
        query.for_each_mut(world.ecs_mut(), |(identity, separation, transform, ..)| {
            self.order.push((identity.id, self.found.len() as u32));
            let radius = separation.radius.max(LEAST_RADIUS);
            self.found.push(Member { position: transform.position(), radius });
        });
        if self.found.is_empty() {
            return;
        }
        self.press();
        let pace = RATE / world.clock().rate as f32;
        let inertia = libm::powf(INERTIA, pace);
        let has_gravity = world.scene().settings.gravity != Vec2::ZERO;
        let mut places = self.places.iter();
        query.for_each_mut(world.ecs_mut(), |parts| {
            let (identity, separation, transform, hitbox, physics, missile, frozen) = parts;
            let Some(&place) = places.next().filter(|_| frozen.is_none()) else {
                return separation.step = Vec2::ZERO;
            };
            let mut pressure = self.pressures[place as usize];
            let falls = has_gravity && physics.is_some_and(|it| it.responds_to_gravity);
            if pressure.is_tied || falls && pressure.push.x == 0.0 && pressure.push.y != 0.0 {
                pressure.push += own_way(identity.id) * pressure.overlap;
            }
            if falls {
                pressure.push.y = 0.0;
            }
            separation.step = next_step(separation, &pressure, pace, inertia);
            if pressure.is_tied {
                // At full pace, all that go one way along a floor would stay on one point.
                separation.step *= own_way(identity.id).length();
            }
            if is_stopped_by_solids(hitbox, physics, missile) {
                transform.move_to(transform.position() + separation.step);
            }
        });
    }

    /// Moves those that are no bodies, once the solids are in place. Their own movement takes them
    /// through a solid, but a push does not.
    pub fn move_the_rest(&self, world: &mut World, solids: &Solids) {
        if self.found.is_empty() {
            return;
        }
        world.query(<Parts>::query).for_each_mut(world.ecs_mut(), |parts| {
            let (identity, separation, transform, hitbox, physics, missile, _) = parts;
            if separation.step != Vec2::ZERO && !is_stopped_by_solids(hitbox, physics, missile) {
                let step = solids.clear_part(identity.id, transform, hitbox, separation.step);
                transform.move_to(transform.position() + step);
            }
        });
    }

    /// Sums depend on their order, so the crowd is taken by id and not as it is stored.
    fn press(&mut self) {
        self.order.sort_by_key(|(id, _)| *id);
        self.members.clear();
        self.members.extend(self.order.iter().map(|(_, turn)| self.found[*turn as usize]));
        self.places.resize(self.order.len(), 0);
        (0..).zip(&self.order).for_each(|(place, (_, turn))| self.places[*turn as usize] = place);
        self.crowd.press(&self.members, &mut self.pressures);
    }
}

fn is_stopped_by_solids(
    hitbox: Option<&HitboxComponent>,
    physics: Option<&PhysicsComponent>,
    missile: Option<&MissileComponent>,
) -> bool {
    hitbox.is_some() && physics.is_some_and(|physics| is_body(physics, missile))
}

/// The way that an entity leaves a point that it shares. Ids in a row spread evenly over a disc.
fn own_way(id: EntityId) -> Vec2 {
    const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;
    const PLASTIC_RATIO: f64 = 1.324_717_957_244_746;
    let [turn, area] = [GOLDEN_RATIO, PLASTIC_RATIO].map(|ratio| (id as f64 / ratio).fract());
    trig::direction(turn * std::f64::consts::TAU) * (0.25 + 0.75 * area as f32).sqrt()
}

/// `pace` is the length of a tick, in ticks at `RATE`.
#[inline]
fn next_step(own: &SeparationComponent, pressure: &Pressure, pace: f32, inertia: f32) -> Vec2 {
    let slack = own.radius.max(LEAST_RADIUS) * SLACK;
    if pressure.overlap <= slack {
        return Vec2::ZERO;
    }
    let stiffness = (STIFFNESS * own.strength * pace * pace).min(MOST_STIFFNESS);
    let step =
        own.step * inertia + pressure.push * (stiffness / (pressure.neighbours / PACKED).max(1.0));
    // A small one in a large one's way has far to go.
    let scale = own.radius.max(pressure.overlap / pressure.neighbours);
    let fastest = scale * PACE * pace * own.strength * pressure.neighbours.min(CRUSH).sqrt();
    // Half, so that two that part stop at the radius.
    let (length, longest) = (step.length(), fastest.min(pressure.overlap / 2.0));
    if length > slack * stiffness && length.is_finite() {
        step * (longest / length).min(1.0)
    } else {
        Vec2::ZERO
    }
}
