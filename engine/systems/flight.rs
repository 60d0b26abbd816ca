//! One tick's flight for a block of missiles, in one pass over their memory.
//!
//! It goes a strip at a time. A strip stays in the nearest cache while a few loops go over it, and
//! those have no branches, so the compiler gives them vector instructions.

use smallvec::SmallVec;

use super::blocks::vectorized;
use super::movement::advance;
use super::nearby::STRIP;
use crate::components::{MissileComponent, Team, Tick, TransformComponent, VelocityComponent};
use crate::math::{Aabb, Vec2, finite};
use crate::world::Flight;

/// What is the same for every block of a tick.
#[derive(Clone, Copy)]
pub struct Conditions {
    pub next_tick: Tick,
    pub dt: f32,
    /// By team, where its missiles may meet something.
    pub targets: [Aabb; 2],
}

pub struct Block<'a> {
    pub flights: &'a [Flight],
    pub missiles: &'a mut [MissileComponent],
    pub velocities: &'a mut [VelocityComponent],
    /// Only for missiles that fly freely.
    pub transforms: Option<&'a mut [TransformComponent]>,
}

/// Rows count from the start of the block.
#[derive(Default)]
pub struct Flown {
    pub expiring: SmallVec<[u32; 16]>,
    pub homing: SmallVec<[u32; 16]>,
    /// If they were moved, for each strip: those that came near `Conditions::targets`.
    pub masks: Vec<u64>,
}

/// What a strip's missiles have in common.
struct Summary {
    curving: u32,
    players: u32,
    /// The least `gone_on`, or 0 if one is guided.
    first_notable: Tick,
}

impl Summary {
    #[inline(always)]
    fn of(flights: &[Flight]) -> Self {
        let mut summary = Self { curving: 0, players: 0, first_notable: Tick::MAX };
        for flight in flights {
            summary.curving += u32::from(flight.curves);
            summary.players += u32::from(flight.team == Team::Player);
            // Multiplying keeps a branch out of the loop.
            let notable = flight.gone_on * u32::from(!flight.guided);
            summary.first_notable = summary.first_notable.min(notable);
        }
        summary
    }
}

impl Block<'_> {
    pub fn fly(self, conditions: &Conditions) -> Flown {
        vectorized(
            #[inline(always)]
            || {
                let Self { flights, missiles, velocities, transforms } = self;
                fly_strips(flights, missiles, velocities, transforms, *conditions)
            },
        )
    }
}

#[inline(always)]
fn fly_strips(
    flights: &[Flight],
    missiles: &mut [MissileComponent],
    velocities: &mut [VelocityComponent],
    mut transforms: Option<&mut [TransformComponent]>,
    Conditions { next_tick, dt, targets }: Conditions,
) -> Flown {
    let mut flown = Flown::default();
    flown.masks.reserve(if transforms.is_some() { flights.len().div_ceil(STRIP) } else { 0 });
    for first in (0..flights.len()).step_by(STRIP) {
        let rows = first..flights.len().min(first + STRIP);
        let (flights, missiles) = (&flights[rows.clone()], &mut missiles[rows.clone()]);
        let (velocities, summary) = (&mut velocities[rows.clone()], Summary::of(flights));
        if summary.curving as usize == flights.len() {
            curve_all(flights, missiles, velocities);
        } else if summary.curving > 0 {
            for (row, flight) in flights.iter().enumerate().filter(|(_, it)| it.curves) {
                curve(flight, &mut missiles[row], &mut velocities[row]);
            }
        }
        // A homing missile is moved again later, so it may end up anywhere.
        let mut homing = 0;
        if summary.first_notable <= next_tick {
            for (row, flight) in flights.iter().enumerate() {
                if flight.gone_on <= next_tick {
                    flown.expiring.push((first + row) as u32);
                }
                if flight.guided {
                    accelerate(&mut missiles[row], dt);
                    velocities[row] = missiles[row].velocity();
                    if missiles[row].homing != 0.0 {
                        flown.homing.push((first + row) as u32);
                        homing |= 1 << row;
                    }
                }
            }
        }
        if let Some(transforms) = &mut transforms {
            let [for_players, for_monsters] = targets;
            let area = match summary.players as usize {
                0 => for_monsters,
                players if players == flights.len() => for_players,
                _ => for_players.union(for_monsters),
            };
            flown
                .masks
                .push(move_all(flights, velocities, &mut transforms[rows], dt, area) | homing);
        }
    }
    flown
}

#[inline(always)]
fn curve_all(
    flights: &[Flight],
    missiles: &mut [MissileComponent],
    velocities: &mut [VelocityComponent],
) {
    for ((flight, missile), velocity) in flights.iter().zip(missiles).zip(velocities) {
        curve(flight, missile, velocity);
    }
}

#[inline(always)]
fn curve(flight: &Flight, missile: &mut MissileComponent, velocity: &mut VelocityComponent) {
    missile.point(turned(missile.direction(), flight.turn));
    *velocity = missile.velocity();
}

/// Returns a bit for each missile whose hitbox may have met `area` on the way.
#[inline(always)]
fn move_all(
    flights: &[Flight],
    velocities: &[VelocityComponent],
    transforms: &mut [TransformComponent],
    dt: f32,
    area: Aabb,
) -> u64 {
    let mut mask = 0;
    for (row, ((flight, velocity), transform)) in
        flights.iter().zip(velocities).zip(transforms).enumerate()
    {
        advance(transform, *velocity, dt);
        let (from, to, reach) = (transform.previous, transform.position(), flight.reach);
        let meets = |from: f32, to: f32, low: f32, high: f32| {
            let (least, most) =
                (if from < to { from } else { to }, if from > to { from } else { to });
            (most + reach >= low) & (least - reach <= high)
        };
        let is_near = meets(from.x, to.x, area.min.x, area.max.x)
            & meets(from.y, to.y, area.min.y, area.max.y);
        mask |= u64::from(is_near) << (row % STRIP);
    }
    mask
}

/// Rotates a unit vector, and takes out the rounding that would otherwise grow over a long flight.
#[inline(always)]
pub fn turned(direction: Vec2, turn: Vec2) -> Vec2 {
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
