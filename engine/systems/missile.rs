//! Missiles curve, home, speed up and run out of time.

use legion::{IntoQuery, component};

use super::blocks::{BLOCK, in_blocks};
use super::enemies::Enemies;
use crate::components::{
    EntityId, Identity, MissileComponent, Tick, TransformComponent, VelocityComponent,
};
use crate::math::{Vec2, finite, trig};
use crate::world::{Flight, Frozen, World};

/// Nearer than this, a missile is on top of its target and has no direction to turn to.
const ON_TOP: f32 = 1e-3;

type Rows = smallvec::SmallVec<[usize; 64]>;

#[derive(Default)]
pub struct Missiles {
    /// The missiles for which this tick is the last.
    pub expiring: Vec<EntityId>,
    homing: Vec<(EntityId, Vec2, MissileComponent)>,
    enemies: Enemies,
}

impl Missiles {
    pub fn run(&mut self, world: &mut World) {
        self.enemies.forget();
        self.expiring.clear();
        super::steps::run(world, &mut self.enemies);
        self.fly(world);
        self.home(world);
    }

    fn fly(&mut self, world: &mut World) {
        let (next_tick, dt) = (world.clock().world_tick.saturating_add(1), world.clock().dt());
        let mut query = world.query(|| {
            <(
                &Identity,
                &Flight,
                &TransformComponent,
                &mut MissileComponent,
                &mut VelocityComponent,
            )>::query().filter(!component::<Frozen>())
        });
        for chunk in query.iter_chunks_mut(world.ecs_mut()) {
            let (identities, flights, transforms, missiles, velocities) = chunk.into_components();
            let fly_block = |first: usize,
                             (missiles, velocities): (
                &mut [MissileComponent],
                &mut [VelocityComponent],
            )| {
                let (mut expiring, mut homing) = (Rows::new(), Rows::new());
                let (flights, mut row) = (&flights[first..][..missiles.len()], 0);
                loop {
                    let rest = (&flights[row..], &mut missiles[row..], &mut velocities[row..]);
                    row += curve_until_notable(rest.0, rest.1, rest.2, next_tick);
                    let Some(flight) = flights.get(row) else { break };
                    if flight.gone_on <= next_tick {
                        expiring.push(first + row);
                    }
                    if flight.guided {
                        accelerate(&mut missiles[row], dt);
                        velocities[row] = missiles[row].velocity();
                        homing.extend((missiles[row].homing != 0.0).then_some(first + row));
                    }
                    row += 1;
                }
                (expiring, homing)
            };
            let mut homing_rows = Rows::new();
            let blocks = missiles.chunks_mut(BLOCK).zip(velocities.chunks_mut(BLOCK));
            in_blocks(blocks, fly_block, |(expiring, homing)| {
                self.expiring.extend(expiring.into_iter().map(|row| identities[row].id));
                homing_rows.extend(homing);
            });
            let seeker =
                |row: usize| (identities[row].id, transforms[row].position(), missiles[row]);
            self.homing.extend(homing_rows.into_iter().map(seeker));
        }
    }

    fn home(&mut self, world: &mut World) {
        let dt = world.clock().dt();
        for (id, position, mut missile) in self.homing.drain(..) {
            let target = world
                .position(missile.target)
                .or_else(|| self.enemies.nearest(world, missile.team(), position));
            let Some(to_target) = target.map(|target| target - position) else { continue };
            if to_target.length_squared() < ON_TOP * ON_TOP || !to_target.is_finite() {
                continue;
            }
            let direction = missile.direction();
            let off =
                trig::angle_of(Vec2::new(direction.dot(to_target), direction.perp_dot(to_target)));
            let most = missile.homing * dt;
            missile.point(turned(direction, trig::direction(off.clamp(-most, most))));
            world.steer_missile(id, missile);
        }
    }
}

/// Curves missiles up to the first that expires or is guided, and returns its row. With no call in
/// the loop, all of it stays in registers.
#[inline(never)]
fn curve_until_notable(
    flights: &[Flight],
    missiles: &mut [MissileComponent],
    velocities: &mut [VelocityComponent],
    next_tick: Tick,
) -> usize {
    let mut rows = flights.iter().zip(missiles).zip(velocities);
    let notable = rows.position(|((flight, missile), velocity)| {
        if flight.curves {
            let (direction, speed) = (turned(missile.direction(), flight.turn), missile.speed);
            missile.point(direction);
            *velocity = VelocityComponent::of(direction * speed);
        }
        flight.gone_on <= next_tick || flight.guided
    });
    notable.unwrap_or(flights.len())
}

/// Rotates a unit vector, and takes out the rounding that would otherwise grow over a long flight.
#[inline]
fn turned(direction: Vec2, turn: Vec2) -> Vec2 {
    let rotated = turn.rotate(direction);
    rotated * (1.5 - 0.5 * rotated.length_squared())
}

/// A speed that is already beyond the limit stays as it is.
#[inline]
fn accelerate(missile: &mut MissileComponent, dt: f32) {
    let speed = finite(missile.speed + missile.acceleration * dt);
    missile.speed = if missile.acceleration > 0.0 {
        speed.min(missile.max_speed.unwrap_or(f32::MAX).max(missile.speed))
    } else {
        speed.max(missile.min_speed.min(missile.speed))
    };
}
