//! Which entities have been written to or removed, for an index that has to keep up with scripts.

use super::World;
use crate::components::EntityId;

impl World {
    /// Starts the list of changes. It is kept until `stop_noting_changes`.
    pub fn start_noting_changes(&mut self) {
        self.changes = Some(Vec::new());
    }

    pub fn stop_noting_changes(&mut self) {
        self.changes = None;
    }

    /// `None` while they are not noted. New entities are not listed, since ids tell those.
    #[inline]
    pub fn changes_mut(&mut self) -> Option<&mut Vec<EntityId>> {
        self.changes.as_mut()
    }

    #[inline]
    pub fn note_change(&mut self, id: EntityId) {
        if let Some(changes) = &mut self.changes {
            changes.push(id);
        }
    }
}
