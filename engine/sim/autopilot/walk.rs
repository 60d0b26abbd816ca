//! The autopilot under gravity. It tries a few walks and jumps in its head, heads right and up by
//! those that end safely, and otherwise waits, as for a lift.

use legion::{IntoQuery, component};

use super::Ship;
use crate::components::{
    ContactComponent, HealthComponent, HitboxComponent, MissileComponent, PhysicsComponent,
    SolidComponent, Team, TeamComponent, TransformComponent,
};
use crate::input::PlayerInput;
use crate::math::{Aabb, DVec2, Polygon, Shape, Vec2, trig};
use crate::world::World;

/// Jumping is a script's affair, so it has to guess how high: this many times its own height.
const JUMP_HEIGHTS: f32 = 3.0;
const STEP: f32 = 1.0 / 30.0;
/// A plan is followed until it stands on something, within these numbers of steps.
const LEAST_STEPS: u32 = 9;
const MOST_STEPS: u32 = 50;
/// For how many steps a plan holds the stick.
const HOLDS: [u32; 6] = [2, 5, 9, 13, 18, MOST_STEPS];
/// The share of its width that it trusts to find a foothold.
const FEET: f32 = 0.4;
/// A jump must gain this much more than standing still.
const WORTH_A_JUMP: f32 = 8.0;
/// How far a slope may take its feet up or down, for each unit across.
const CLIMB: f32 = 1.25;
const FATAL: i64 = i32::MAX as i64;

struct Obstacle {
    bounds: Aabb,
    polygon: Option<Polygon>,
    velocity: Vec2,
    acceleration: Vec2,
    is_floor: bool,
    is_wall: bool,
    damage: i64,
}

#[derive(Clone, Copy, Default)]
struct Plan {
    stick: f32,
    hold: u32,
    jumps: bool,
}

#[derive(Clone, Copy)]
struct Rated {
    plan: Plan,
    harm: i64,
    progress: f32,
}

pub fn walk(world: &World, ship: &Ship, on_floor: bool, input: PlayerInput) -> PlayerInput {
    let (gravity, heading) = (world.scene().settings.gravity.y, heading(world, ship));
    let obstacles = obstacles(world, ship);
    // A lift may stop at any moment, so a plan has to be safe whether or not solids move on.
    let rate = |plan| {
        let (moving, (still, end)) = (
            imagine(ship, gravity, &obstacles, plan, 1.0).0,
            imagine(ship, gravity, &obstacles, plan, 0.0),
        );
        let gain = end - ship.position;
        Rated { plan, harm: moving + still, progress: gain.x * heading - gain.y / 2.0 }
    };
    let plans = |stick, jumps| HOLDS.map(|hold| Plan { stick, hold, jumps }).into_iter();
    let standing = rate(Plan::default());
    let gains =
        |least| move |rated: &Rated| rated.harm == 0 && rated.progress > standing.progress + least;
    let best = |a: &Rated, b: &Rated| b.harm.cmp(&a.harm).then(a.progress.total_cmp(&b.progress));
    let onward = || {
        let is_walk = |plan: &Plan| {
            let end = imagine(ship, gravity, &obstacles, *plan, 0.0).1;
            (end.x - ship.position.x) * heading > 1.0
        };
        let walk = plans(heading, false).filter(is_walk).map(rate).find(|rated| rated.harm == 0);
        walk.or_else(|| plans(heading, true).map(rate).filter(gains(WORTH_A_JUMP)).max_by(best))
            .or(Some(standing).filter(|rated| rated.harm == 0))
    };
    let least_bad = || {
        let sticks = [-heading, heading].into_iter();
        let walks = sticks.clone().flat_map(|stick| plans(stick, false));
        let jumps = sticks.flat_map(|stick| plans(stick, true)).filter(|_| on_floor);
        jumps.chain(walks).map(rate).chain([standing]).max_by(best)
    };
    let plan = on_floor.then(onward).flatten().or_else(least_bad).unwrap_or(standing).plan;
    // It holds the button all the way up, and on the floor lets go now and then to press anew.
    let jumps = if on_floor {
        plan.jumps && !world.clock().tick.is_multiple_of(4)
    } else {
        ship.velocity.y < 0.0
    };
    if jumps { input.holding("jump") } else { input }.moving(plan.stick, 0.0)
}

/// Right, unless the whole world is on the screen: then toward the nearest enemy.
fn heading(world: &World, ship: &Ship) -> f32 {
    if world.view().size().x < world.scene().bounds().size().x {
        return 1.0;
    }
    let mut members = world.query(|| {
        <(&TransformComponent, &TeamComponent)>::query().filter(component::<HealthComponent>())
    });
    let enemies = members.iter(world.ecs()).filter(|(_, team)| team.value == Team::Monster);
    enemies
        .map(|(transform, _)| transform.x - ship.position.x)
        .min_by(|a, b| a.abs().total_cmp(&b.abs()).then(a.total_cmp(b)))
        .map_or(1.0, f32::signum)
}

fn obstacles(world: &World, ship: &Ship) -> Vec<Obstacle> {
    let (seconds, gravity) = (STEP * MOST_STEPS as f32, world.scene().settings.gravity);
    let reach = Aabb::around(ship.position, Vec2::new(ship.speed * seconds, f32::INFINITY));
    let mut query = world.query(
        <(
            &TransformComponent,
            &HitboxComponent,
            Option<&SolidComponent>,
            Option<&ContactComponent>,
            Option<&MissileComponent>,
            Option<&TeamComponent>,
            Option<&PhysicsComponent>,
        )>::query,
    );
    let all = query.iter(world.ecs()).map(
        |(transform, hitbox, solid, contact, missile, team, physics)| {
            let (shape, offset) = hitbox.shape(|| trig::direction(transform.rotation));
            let solid = solid.filter(|_| !hitbox.is_trigger);
            let falls =
                physics.is_some_and(|physics| physics.responds_to_gravity && !physics.on_floor);
            let damage = match missile {
                Some(missile) => Some(missile.damage).filter(|_| !missile.from_player),
                None => contact
                    .filter(|_| team.is_none_or(|team| team.value == Team::Monster))
                    .map(|contact| contact.damage),
            };
            Obstacle {
                bounds: Aabb::around(transform.position() + offset, shape.extent()),
                polygon: hitbox.polygon().cloned(),
                velocity: (transform.position() - transform.previous) * world.clock().rate as f32,
                acceleration: if falls { gravity } else { Vec2::ZERO },
                is_floor: solid.is_some(),
                is_wall: solid.is_some_and(|solid| !solid.one_way),
                damage: damage.unwrap_or(0).into(),
            }
        },
    );
    all.filter(|each| (each.is_floor || each.damage > 0) && each.bounds.meets(&reach)).collect()
}

impl Obstacle {
    fn after(&self, seconds: f32) -> Aabb {
        let shift = (self.velocity + self.acceleration * seconds / 2.0) * seconds;
        Aabb { min: self.bounds.min + shift, max: self.bounds.max + shift }
    }

    /// Whether it overlaps a body, when it has these bounds.
    fn meets(&self, bounds: &Aabb, body: &Aabb) -> bool {
        let meets = |polygon: &Polygon| {
            let apart = body.min.midpoint(body.max) - bounds.min.midpoint(bounds.max);
            polygon.first_contact(&Shape::rectangle(body.size()), apart.into(), DVec2::ZERO)
        };
        body.meets(bounds) && self.polygon.as_ref().is_none_or(|it| meets(it).is_some())
    }

    /// How far below its top the feet of a body at `x` would stand.
    fn dip(&self, bounds: &Aabb, x: f32, half: Vec2) -> f32 {
        let (size, shape) = (bounds.size(), Shape::rectangle(half * 2.0));
        let above = Vec2::new(x - bounds.min.x - size.x / 2.0, -size.y / 2.0 - half.y);
        let fall = |it: &Polygon| it.first_contact(&shape, above.into(), size.with_x(0.0).into());
        self.polygon.as_ref().and_then(fall).map_or(0.0, |share| share as f32 * size.y)
    }
}

/// The worst harm that a plan meets, and where it ends. `pace` scales the motion of solids.
fn imagine(
    ship: &Ship,
    gravity: f32,
    obstacles: &[Obstacle],
    plan: Plan,
    pace: f32,
) -> (i64, Vec2) {
    let half = ship.shape.extent();
    let takeoff = (2.0 * gravity.abs() * JUMP_HEIGHTS * 2.0 * half.y).sqrt();
    let (mut at, mut harm) = (ship.position, 0);
    let mut vy = if plan.jumps { -takeoff } else { ship.velocity.y };
    for step in 1..=MOST_STEPS {
        let seconds = step as f32 * STEP;
        let stride = ship.speed * STEP;
        let is_slope_near = |each: &Obstacle| {
            each.polygon.is_some()
                && each.meets(&each.after(seconds * pace), &Aabb::around(at, half + stride))
        };
        let climb = if obstacles.iter().any(is_slope_near) { stride * CLIMB } else { 0.0 };
        let runs_into = |to: Vec2, from: Vec2| {
            obstacles.iter().filter(|each| each.is_wall).any(|each| {
                let inside = |at| {
                    let Aabb { min, max } = Aabb::around(at, half - 0.5);
                    each.meets(
                        &each.after(seconds * pace),
                        &Aabb { min, max: max - Vec2::Y * climb },
                    )
                };
                inside(to) && !inside(from)
            })
        };
        let across = at + Vec2::X * plan.stick * ship.speed * STEP;
        if step <= plan.hold && !runs_into(across, at) {
            at = across;
        }
        let fall = (vy + gravity * STEP / 2.0) * STEP;
        vy += gravity * STEP;
        let floors = obstacles.iter().filter(|each| each.is_floor).filter_map(|each| {
            let (was, is) = (each.after((seconds - STEP) * pace), each.after(seconds * pace));
            let (feet, foothold) = (at.y + half.y, half.x * FEET);
            let dip = each.dip(&is, at.x, half);
            let lands = feet - dip - climb <= was.min.y + 0.5
                && feet - dip + climb + fall >= is.min.y - 2.0
                && vy > 0.0;
            (lands && at.x + foothold > is.min.x && at.x - foothold < is.max.x)
                .then_some((is.min.y + dip, is.min.x - was.min.x))
        });
        let floor = floors.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        match floor {
            Some((top, carried)) => (at, vy) = (Vec2::new(at.x + carried, top - half.y), 0.0),
            None if fall < 0.0 && runs_into(at + Vec2::Y * fall, at) => vy = 0.0,
            None => at.y += fall,
        }
        let body = Aabb::around(at, half + 2.0);
        let hurts = obstacles
            .iter()
            .filter(|each| each.damage > 0 && each.meets(&each.after(seconds), &body));
        harm = hurts.map(|each| each.damage).fold(harm, i64::max);
        if floor.is_some() && step >= LEAST_STEPS {
            return (harm, at);
        }
    }
    (FATAL, at)
}
