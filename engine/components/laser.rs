use super::Component;
use crate::math::Vec2;
use crate::schema::{Kind, record};
use std::collections::VecDeque;

record! {
    /// Makes a missile a laser, which is not destroyed when it hits a target or a solid. A straight
    /// laser has a capsule hitbox; a curved one has a circle and a `trail`.
    pub struct LaserComponent as "laser" {
        /// Seconds after firing for which it is a harmless thin line.
        warning: f32 = 0.0 => Kind::NON_NEGATIVE,
        /// Seconds of its path that stay dangerous behind it.
        trail: f32 = 0.0 => Kind::Real(0.0, 10.0),
        /// Seconds before it can hit the same target again.
        interval: f32 = 0.5 => Kind::NON_NEGATIVE,
    }
    state {
        /// Where it was on each tick of its trail, newest first.
        path: VecDeque<Vec2>,
    }
}

impl Component for LaserComponent {}
