//! The state that is in no field table, and that flying or drawing an entity depends on.

use legion::world::EntryRef;
use serde::{Deserialize, Serialize};

use crate::components::{CullComponent, EntityId, HealthComponent, Identity, StepsComponent, Tick};
use crate::world::{Flight, World};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inner {
    born: Tick,
    gone_on: Tick,
    hurt_on: Tick,
    steps: (u32, Tick),
    entered: bool,
}

impl Inner {
    pub fn of(entry: &EntryRef) -> Self {
        let steps = |steps: &StepsComponent| (steps.taken, steps.waited);
        Self {
            born: entry.get_component().map_or(0, |identity: &Identity| identity.born),
            gone_on: entry.get_component().map_or(0, |flight: &Flight| flight.gone_on),
            hurt_on: entry.get_component().map_or(0, |health: &HealthComponent| health.hurt_on),
            steps: entry.get_component().map_or((0, 0), steps),
            entered: entry.get_component().is_ok_and(|cull: &CullComponent| cull.entered),
        }
    }

    pub fn put(self, world: &mut World, id: EntityId) {
        let next_tick = world.clock().tick.saturating_add(1);
        if let Some(identity) = world.get_mut::<Identity>(id) {
            identity.born = self.born.min(next_tick);
        }
        if let Some(flight) = world.get_mut::<Flight>(id) {
            flight.gone_on = self.gone_on;
        }
        if let Some(health) = world.get_mut::<HealthComponent>(id) {
            health.hurt_on = self.hurt_on;
        }
        if let Some(steps) = world.get_mut::<StepsComponent>(id) {
            (steps.taken, steps.waited) = self.steps;
        }
        if let Some(cull) = world.get_mut::<CullComponent>(id) {
            cull.entered = self.entered;
        }
    }
}
