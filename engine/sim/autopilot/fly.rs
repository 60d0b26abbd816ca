//! The autopilot in free flight: it dodges, lines up with enemies and fetches pick-ups.

use legion::{IntoQuery, component};

use super::Ship;
use crate::components::{
    ContactComponent, HealthComponent, HitboxComponent, LaserComponent, MissileComponent,
    PickupComponent, SolidComponent, Team, TeamComponent, TransformComponent, VelocityComponent,
};
use crate::input::PlayerInput;
use crate::math::{Aabb, Shape, Vec2, first_contact, trig};
use crate::world::{Flight, World};

/// How far ahead it looks, in seconds.
const HORIZON: f32 = 0.4;
/// It tries a short step and a long one in each direction.
const STEP_SECONDS: [f32; 2] = [0.07, 0.25];
/// It would rather keep this far from everything, and settles for less.
const MARGINS: [(f32, f32); 2] = [(1.5, 1000.0), (12.0, 12.0)];
const EDGE_MARGIN: f32 = 24.0;

struct Threat {
    shape: Shape,
    centre: Vec2,
    velocity: Vec2,
}

impl Threat {
    /// The way out of it, from a point given from its centre.
    fn outward(&self, point: Vec2) -> Vec2 {
        let Shape { half_size, half_spine, .. } = self.shape;
        let along = point.dot(half_spine) / half_spine.length_squared().max(f32::EPSILON);
        point - point.min(half_size).max(-half_size) - half_spine * along.clamp(-1.0, 1.0)
    }
}

pub fn fly(world: &World, ship: &Ship, input: PlayerInput) -> PlayerInput {
    let (threats, goal) = (threats(world, ship), goal(world, ship));
    let allowed = world.view().grown(Vec2::splat(-EDGE_MARGIN));
    let sticks =
        (0..9).map(|index| Vec2::new([0.0, -1.0, 1.0][index % 3], [0.0, -1.0, 1.0][index / 3]));
    let choices = sticks.flat_map(|stick| STEP_SECONDS.map(|seconds| (stick, seconds)));
    let rated = choices.map(|(stick, seconds)| {
        let velocity = stick.clamp_length_max(1.0) * ship.speed;
        let end = ship.position + velocity * seconds;
        let outside = end.distance(end.min(allowed.max).max(allowed.min));
        let danger = danger(ship, &threats, velocity, seconds);
        (danger + outside * 2.0 + end.distance(goal) * 0.05, danger, stick)
    });
    let Some((_, danger, stick)) = rated.min_by(|a, b| a.0.total_cmp(&b.0)) else { return input };
    let cornered = danger > MARGINS[0].1 * 0.85;
    if cornered && world.clock().tick.is_multiple_of(2) { input.holding("bomb") } else { input }
        .moving(stick.x, stick.y)
}

/// How soon and how closely things pass a ship that moves for so many seconds and then stops.
fn danger(ship: &Ship, threats: &[Threat], velocity: Vec2, seconds: f32) -> f32 {
    let rate = |(margin, weight): (f32, f32)| {
        let shape = Shape { radius: ship.shape.radius + margin, ..ship.shape };
        let meets = |threat: &Threat| {
            let near = Aabb::around(Vec2::ZERO, shape.extent() + threat.shape.extent() + 1.0);
            let leg = |start: Vec2, relative: Vec2, span: f32| {
                Aabb::spanning(start, start + relative * span).meets(&near).then_some(())?;
                first_contact(&shape, &threat.shape, start.into(), (relative * span).into())
                    .map(|share| share as f32 * span)
            };
            let (start, relative) = (ship.position - threat.centre, velocity - threat.velocity);
            // What is on it already, such as a laser's warning, is forgiven if it is getting clear.
            let counts = |time: &f32| *time > 0.0 || threat.outward(start).dot(relative) < 0.0;
            leg(start, relative, seconds).filter(counts).or_else(|| {
                Some(
                    seconds + leg(start + relative * seconds, -threat.velocity, HORIZON - seconds)?,
                )
            })
        };
        threats
            .iter()
            .filter_map(meets)
            .reduce(f32::min)
            .map_or(0.0, |time| weight * (1.0 - 0.9 * time / HORIZON))
    };
    MARGINS.map(rate).iter().sum()
}

fn threats(world: &World, ship: &Ship) -> Vec<Threat> {
    let reach = Aabb::around(
        ship.position,
        ship.shape.extent() + ship.speed * STEP_SECONDS[1] + MARGINS[1].0,
    );
    let mut threats = Vec::new();
    let mut consider = |shape: Shape, centre: Vec2, velocity: Vec2| {
        if Aabb::spanning(centre, centre + velocity * HORIZON).grown(shape.extent()).meets(&reach) {
            threats.push(Threat { shape, centre, velocity });
        }
    };
    let mut missiles = world.query(
        <(
            &Flight,
            &TransformComponent,
            &VelocityComponent,
            &HitboxComponent,
            &MissileComponent,
            Option<&LaserComponent>,
        )>::query,
    );
    missiles.for_each(world.ecs(), |(flight, transform, velocity, hitbox, missile, laser)| {
        if flight.team == Team::Monster {
            let (shape, offset) = hitbox.shape(|| missile.direction());
            consider(shape, transform.position() + offset, velocity.vector());
            laser
                .into_iter()
                .flat_map(|laser| &laser.path)
                .for_each(|point| consider(shape, *point + offset, Vec2::ZERO));
        }
    });
    let mut bodies = world.query(|| {
        <(&TransformComponent, &HitboxComponent, Option<&TeamComponent>)>::query().filter(
            !component::<Flight>()
                & (component::<ContactComponent>() | component::<SolidComponent>()),
        )
    });
    for (transform, hitbox, team) in bodies.iter(world.ecs()) {
        if team.is_none_or(|team| team.value == Team::Monster) {
            let (shape, offset) = hitbox.shape(|| trig::direction(transform.rotation));
            consider(
                shape,
                transform.position() + offset,
                (transform.position() - transform.previous) * world.clock().rate as f32,
            );
        }
    }
    threats
}

/// A pick-up nearby, or else a place at the back of the screen that is in line with an enemy.
fn goal(world: &World, ship: &Ship) -> Vec2 {
    let view = world.view();
    let on_screen = |at: &Vec2| view.meets(&Aabb::spanning(*at, *at));
    let by = |cost: fn(Vec2, Vec2) -> f32| {
        move |a: &Vec2, b: &Vec2| {
            let key = |at: &Vec2| (cost(*at - ship.position, ship.facing), at.x, at.y);
            key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal)
        }
    };
    let mut items =
        world.query(|| <&TransformComponent>::query().filter(component::<PickupComponent>()));
    let items = items.iter(world.ecs()).map(TransformComponent::position).filter(on_screen);
    if let Some(item) = items
        .min_by(by(|offset, _| offset.length()))
        .filter(|item| item.distance(ship.position) < 200.0)
    {
        return item;
    }
    let home = view.min.midpoint(view.max) - ship.facing * view.size() * 0.33;
    let mut members = world.query(|| {
        <(&TransformComponent, &TeamComponent, &HealthComponent)>::query()
            .filter(component::<HitboxComponent>())
    });
    let enemies = members
        .iter(world.ecs())
        .filter(|(_, team, health)| team.value == Team::Monster && health.invulnerable == 0.0);
    let ahead = enemies
        .map(|(transform, ..)| transform.position())
        .filter(|at| on_screen(at) && (*at - ship.position).dot(ship.facing) > 0.0);
    let across = ship.facing.perp();
    let target =
        ahead.min_by(by(|offset, facing| facing.perp_dot(offset).abs() + 0.2 * facing.dot(offset)));
    target.map_or(home, |target| home + across * (target - home).dot(across))
}
