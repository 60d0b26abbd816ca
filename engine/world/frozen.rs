//! Entities that `freeze` has stopped.

use legion::{IntoQuery, component};

use super::World;
use crate::components::{EntityId, Identity};
use crate::math::StateHasher;

/// Marks an entity that stands still. Systems leave out its archetypes, so it costs others nothing.
#[derive(Clone, Copy)]
pub struct Frozen;

impl World {
    pub fn is_frozen(&self, id: EntityId) -> bool {
        self.get::<Frozen>(id).is_some()
    }

    /// Says whether that changed anything.
    pub fn set_frozen(&mut self, id: EntityId, frozen: bool) -> bool {
        let changes = self.is_alive(id) && self.is_frozen(id) != frozen;
        match frozen {
            true if changes => self.attach(id, Frozen),
            false if changes => self.detach::<Frozen>(id),
            _ => {}
        }
        changes
    }

    pub fn has_frozen(&self) -> bool {
        self.query(<&Frozen>::query).iter(self.ecs()).next().is_some()
    }

    /// A sum like a component's, which is 0 while nothing is frozen.
    pub(super) fn hash_of_frozen(&self) -> u64 {
        let mut query = self.query(|| <&Identity>::query().filter(component::<Frozen>()));
        let hashes = query.iter(self.ecs()).map(|identity| {
            let mut hasher = StateHasher::named("frozen");
            hasher.word(identity.id);
            hasher.finish()
        });
        hashes.fold(0, u64::wrapping_add)
    }
}
