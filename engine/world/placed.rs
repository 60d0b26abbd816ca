//! The entities that a scene lists, as they are in the world.

use super::{Origin, World};
use crate::components::{EntityId, NO_PREFAB, STAGE};
use crate::scene::Placed;

/// The entity made from each of the scene's `entities`.
#[derive(Clone, Default)]
struct PlacedIds(Vec<EntityId>);

pub fn placed_ids(world: &mut World) -> &mut Vec<EntityId> {
    &mut world.singleton_mut::<PlacedIds>().0
}

/// An entity's place among the scene's `entities`, if it was made from one.
pub fn placed_index(world: &World, id: EntityId) -> Option<usize> {
    world.get::<PlacedIds>(STAGE)?.0.iter().position(|placed| *placed == id)
}

pub fn place(world: &mut World, placed: &Placed) -> EntityId {
    let spawned =
        world.spawn(prefab_of(world, placed), placed.name.clone(), &placed.own, Origin::default());
    // Loading has checked its components, and a full world has nobody to place.
    let id = spawned.unwrap_or(0);
    world.forget_overrides(id);
    id
}

pub fn prefab_of(world: &World, placed: &Placed) -> u32 {
    placed.prefab.as_ref().and_then(|name| world.prefabs().index_of(name)).unwrap_or(NO_PREFAB)
}
