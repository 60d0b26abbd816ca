use legion::world::Duplicate;

use super::{Component, Derived, Replication};
use crate::math::{Vec2, finite};
use crate::schema::{Kind, record};

record! {
    /// How fast the entity moves. Every entity has one, and it is always finite.
    pub struct VelocityComponent as "velocity" {
        /// Units per second to the right.
        vx: f32 = 0.0 => Kind::REAL,
        /// Units per second downward.
        vy: f32 = 0.0 => Kind::REAL,
    }
}

impl Copy for VelocityComponent {}

impl Component for VelocityComponent {
    const ALWAYS_PRESENT: bool = true;
    const RESERVES_NAME: bool = true;
    const DERIVES: &'static [Derived] = &[Derived::MissileCourse];
    const REPLICATION: Replication = Replication::AsMotion;
    const ALLOW_CLONING: fn(&mut Duplicate) = Duplicate::register_copy::<Self>;
}

impl VelocityComponent {
    #[inline]
    pub(crate) fn of(vector: Vec2) -> Self {
        Self { vx: finite(vector.x), vy: finite(vector.y) }
    }

    #[inline]
    pub(crate) fn vector(self) -> Vec2 {
        Vec2::new(self.vx, self.vy)
    }
}
