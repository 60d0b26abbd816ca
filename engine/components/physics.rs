use super::Component;
use super::{Crusher, EntityId, Placement, Side};
use crate::math::Vec2;
use crate::schema::{Kind, record};

record! {
    /// Gravity, drag and bouncing. An entity with `physics` and a hitbox is a body, which solids
    /// stop. A body that is crushed stays where it is, its script gets `on_crush`, and two opposite
    /// flags are true, such as `on_floor` and `on_ceiling`.
    pub struct PhysicsComponent as "physics" {
        /// Whether the scene's gravity and terminal velocity apply.
        responds_to_gravity: bool = true => Kind::Flag,
        /// The fraction of its velocity that it keeps every 1/60 s, so 1 is no drag. With drag, a
        /// `vx` or `vy` slower than 0.1 becomes 0.
        drag: f32 = 1.0 => Kind::SHARE,
        /// The most that the velocity's magnitude may be.
        max_speed: Option<f32> = None => Kind::Optional(&Kind::NON_NEGATIVE),
        /// Whether it reflects at the world's edges.
        bounce: bool = false => Kind::Flag,
        /// The fraction of its speed that it keeps when it bounces off a solid. Above 0, a missile
        /// bounces off solids instead of being destroyed.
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
        /// Where the last tick left it, or where it was made.
        last: Option<Placement>,
        /// Solids have had their say in where it is.
        has_settled: bool,
        /// The solids that are inside it.
        crushers: Vec<Crusher>,
        is_crushed: bool,
        was_crushed: bool,
        /// The velocity that solids took from it on this tick: the way that it was trying to go.
        stopped: Vec2,
    }
}

impl Component for PhysicsComponent {
    const RESERVES_NAME: bool = true;
}

impl PhysicsComponent {
    pub(crate) fn flag(&mut self, side: Side) -> &mut bool {
        match side {
            Side::Left => &mut self.on_left_wall,
            Side::Right => &mut self.on_right_wall,
            Side::Top => &mut self.on_ceiling,
            Side::Bottom => &mut self.on_floor,
        }
    }
}
