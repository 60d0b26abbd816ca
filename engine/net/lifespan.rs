//! When an entity began and when it ends, which no component's fields say.

use legion::world::EntryRef;
use serde::{Deserialize, Serialize};

use crate::components::{EntityId, Identity, Tick};
use crate::world::{Flight, World};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lifespan {
    born: Tick,
    /// 0 for what is no missile.
    gone_on: Tick,
}

impl Lifespan {
    pub fn of(entry: &EntryRef) -> Self {
        Self {
            born: entry.get_component().map_or(0, |identity: &Identity| identity.born),
            gone_on: entry.get_component().map_or(0, |flight: &Flight| flight.gone_on),
        }
    }

    pub fn put(self, world: &mut World, id: EntityId) {
        let next_tick = world.clock().world_tick.saturating_add(1);
        if let Some(identity) = world.get_mut::<Identity>(id) {
            identity.born = self.born.min(next_tick);
        }
        if let Some(flight) = world.get_mut::<Flight>(id) {
            flight.gone_on = self.gone_on;
        }
    }
}
