use super::{Component, Derived, EntityId};
use crate::math::Vec2;
use crate::schema::{Kind, Map, Text, record};
use std::collections::VecDeque;

record! {
    /// Attaches the entity to another, at an offset. It moves on the same tick as its parent,
    /// through solids too, and is removed when its parent is.
    pub struct ParentComponent as "parent" {
        /// The parent's id. A script may give the parent entity instead of its id.
        id: EntityId = 0 => Kind::Entity,
        /// The parent's name. Use this in a scene file, where ids are not known yet.
        name: Option<Text> = None => Kind::Optional(&Kind::Text),
        /// The offset to the right.
        x: f32 = 0.0 => Kind::REAL,
        /// The offset downward.
        y: f32 = 0.0 => Kind::REAL,
        /// Whether the offset and the entity turn with the parent's rotation. So does a straight laser's beam.
        rotate: bool = false => Kind::Flag,
        /// Makes it follow the parent's path this many seconds behind, like a segment of a serpent.
        lag: f32 = 0.0 => Kind::Real(0.0, 10.0),
    }
    state {
        /// Where the parent was on each tick of the lag, newest first.
        path: VecDeque<Vec2>,
    }
}

impl Component for ParentComponent {
    const DERIVES: &'static [Derived] = &[Derived::ParentId];

    fn settle(&mut self, changed: &Map, _is_new: bool) -> Result<(), String> {
        if changed.contains_key("name") && !changed.contains_key("id") {
            self.id = 0;
        }
        Ok(())
    }
}

impl ParentComponent {
    /// From the parent's position to the child's.
    pub fn offset(&self, parent: &super::TransformComponent) -> Vec2 {
        let offset = Vec2::new(self.x, self.y);
        if self.rotate {
            crate::math::trig::direction(parent.rotation).rotate(offset)
        } else {
            offset
        }
    }
}
