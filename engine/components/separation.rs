use super::Component;
use crate::math::Vec2;
use crate::schema::{Kind, record};

record! {
    /// Keeps a crowd from piling up. Entities that have it ease apart until they are `radius` from
    /// each other's centres, and then rest. It leaves their velocities alone, and pushes nothing into
    /// a solid. A body under gravity is pushed only sideways.
    pub struct SeparationComponent as "separation" {
        /// How far other centres are kept from its own. Of two radii, the larger counts.
        radius: f32 = 16.0 => Kind::Real(0.0, 100_000.0),
        /// How quickly it gives way. At 1, a heap of a few hundred settles in about two seconds. At
        /// 0 it stays where it is, and others go round it.
        strength: f32 = 1.0 => Kind::NON_NEGATIVE,
    }
    state {
        /// How far it was pushed on the last tick.
        step: Vec2,
    }
}

impl Component for SeparationComponent {}
