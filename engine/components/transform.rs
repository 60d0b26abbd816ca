use legion::world::Duplicate;

use super::{Component, Replication};
use crate::math::{Aabb, Vec2};
use crate::schema::{Kind, Map, record};

record! {
    /// Where the entity's centre is. Every entity has one.
    pub struct TransformComponent as "transform" {
        /// Units from the world's left edge. Setting it teleports the entity, which hits nothing on
        /// the way. A `solid` that is set up to 32 units away still pushes and carries bodies.
        x: f32 = 0.0 => Kind::REAL,
        /// Units from the top edge.
        y: f32 = 0.0 => Kind::REAL,
        /// Radians; 0 points right and a positive angle turns clockwise. Setting it on a straight
        /// laser aims the beam.
        rotation: f32 = 0.0 => Kind::REAL,
    }
    state {
        /// Where this tick's movement began, for sweeps and for drawing between ticks.
        previous: Vec2,
    }
}

impl Copy for TransformComponent {}

impl Component for TransformComponent {
    const ALWAYS_PRESENT: bool = true;
    const RESERVES_NAME: bool = true;
    const REPLICATION: Replication = Replication::AsMotion;
    const ALLOW_CLONING: fn(&mut Duplicate) = Duplicate::register_copy::<Self>;

    fn settle(&mut self, changed: &Map, _is_new: bool) -> Result<(), String> {
        if changed.contains_key("x") || changed.contains_key("y") {
            self.jump_to(self.position());
        }
        Ok(())
    }
}

impl TransformComponent {
    #[inline]
    pub(crate) fn position(&self) -> Vec2 {
        Vec2::new(self.x, self.y)
    }

    /// Encloses this tick's movement.
    #[inline]
    pub(crate) fn path(&self) -> Aabb {
        Aabb::spanning(self.previous, self.position())
    }

    /// Changes where this tick's movement ends.
    #[inline]
    pub(crate) fn move_to(&mut self, position: Vec2) {
        // Written as comparisons, which also turn NaN into a number and compile to two instructions.
        let finite = |value: f32| {
            let above = if value > f32::MIN { value } else { f32::MIN };
            if above < f32::MAX { above } else { f32::MAX }
        };
        (self.x, self.y) = (finite(position.x), finite(position.y));
    }

    #[inline]
    pub(crate) fn jump_to(&mut self, position: Vec2) {
        self.move_to(position);
        self.previous = self.position();
    }
}
