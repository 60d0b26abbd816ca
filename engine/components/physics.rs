use super::Component;
use super::EntityId;
use crate::schema::{Kind, record};

record! {
    /// Gravity, drag and bouncing. With a hitbox, it makes a body that solids stop.
    pub struct PhysicsComponent as "physics" {
        /// Whether the scene's gravity and terminal velocity apply.
        responds_to_gravity: bool = true => Kind::Flag,
        /// The share of velocity kept per 1/60 s. Under drag, an axis below 0.1 stops.
        drag: f32 = 1.0 => Kind::SHARE,
        /// The most that the velocity's magnitude may be.
        max_speed: Option<f32> = None => Kind::Optional(&Kind::NON_NEGATIVE),
        /// Whether it reflects at the world's edges.
        bounce: bool = false => Kind::Flag,
        /// The share of speed with which it comes back off a solid. Above 0, a missile survives solids.
        rebound: f32 = 0.0 => Kind::SHARE,
        /// Whether a solid stopped it from below on the last tick.
        [ReadOnly] on_floor: bool = false => Kind::Flag,
        /// Whether a solid stopped it from above.
        [ReadOnly] on_ceiling: bool = false => Kind::Flag,
        /// Whether a solid stopped it on its left.
        [ReadOnly] on_left_wall: bool = false => Kind::Flag,
        /// Whether a solid stopped it on its right.
        [ReadOnly] on_right_wall: bool = false => Kind::Flag,
    }
    state {
        /// The solid that carries it, or 0.
        floor: EntityId,
    }
}

impl Component for PhysicsComponent {}
