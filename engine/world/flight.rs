//! What the per-tick loops need of a missile, small enough to keep 100,000 in the cache.

use super::Clock;
use crate::components::{MissileComponent, Team, Tick, TransformComponent};
use crate::math::{Aabb, Vec2, trig};

/// Derived from the missile and its hitbox whenever either is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flight {
    /// The first tick on which it no longer exists.
    pub gone_on: Tick,
    /// How far its hitbox can extend from its position.
    pub reach: f32,
    /// The cosine and sine of one tick's turn.
    pub turn: Vec2,
    pub team: Team,
    /// It has a turn rate.
    pub curves: bool,
    /// It homes or accelerates.
    pub guided: bool,
    pub grazed: bool,
}

impl Flight {
    pub fn new(missile: &MissileComponent, reach: f32, clock: &Clock) -> Self {
        let curves = missile.turn_rate != 0.0;
        Self {
            gone_on: clock.birth_tick.saturating_add(clock.ticks(missile.lifetime)),
            reach,
            turn: if curves { trig::direction(missile.turn_rate * clock.dt()) } else { Vec2::X },
            team: missile.team(),
            curves,
            guided: missile.homing != 0.0 || missile.acceleration != 0.0,
            grazed: false,
        }
    }

    /// Encloses its hitbox all through this tick.
    #[inline]
    pub fn area(&self, transform: &TransformComponent) -> Aabb {
        transform.path().grown(Vec2::splat(self.reach))
    }
}
