//! Which entity is selected. It stays the same one when a save or an edit changes the ids.

use crate::components::EntityId;
use crate::draw::{Birth, DrawList};

#[derive(Default)]
pub struct Selection {
    id: Option<EntityId>,
    birth: Option<Birth>,
    /// It rises with each choice.
    choices: u32,
}

impl Selection {
    pub fn choose(&mut self, id: Option<EntityId>, list: &DrawList) {
        *self = Self { id, birth: id.and_then(|id| list.births.of(id)), choices: self.choices + 1 };
    }

    /// Finds it in the frame on screen.
    pub fn follow(&mut self, list: &DrawList) {
        let Some(birth) = &self.birth else { return };
        self.id = list.births.find(birth);
        self.birth = self.id.and_then(|id| list.births.of(id)).or(self.birth.take());
    }

    /// `None` also if the frame on screen has no such entity.
    pub fn id(&self) -> Option<EntityId> {
        self.id
    }

    pub fn birth(&self) -> Option<&Birth> {
        self.birth.as_ref()
    }

    pub fn is_some(&self) -> bool {
        self.id.is_some() || self.birth.is_some()
    }

    pub fn choices(&self) -> u32 {
        self.choices
    }
}
