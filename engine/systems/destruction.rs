//! What is no longer alive leaves the world, and takes its children with it.

use legion::IntoQuery;
use rustc_hash::FxHashMap;

use crate::components::{EntityId, Identity, ParentComponent};
use crate::world::World;

pub fn run(world: &mut World) {
    let mut children: FxHashMap<EntityId, Vec<EntityId>> = FxHashMap::default();
    let mut orphans = Vec::new();
    for (identity, parent) in world.query(<(&Identity, &ParentComponent)>::query).iter(world.ecs())
    {
        if parent.id != 0 && !world.is_alive(parent.id) {
            orphans.push(identity.id);
        }
    }
    if !orphans.is_empty() {
        for (identity, parent) in
            world.query(<(&Identity, &ParentComponent)>::query).iter(world.ecs())
        {
            children.entry(parent.id).or_default().push(identity.id);
        }
    }
    while let Some(id) = orphans.pop() {
        world.despawn(id);
        orphans.extend(children.remove(&id).unwrap_or_default());
    }
    world.remove_doomed();
}
