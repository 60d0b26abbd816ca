//! The nearest entity with a tag, by whichever of two searches is the cheaper.

use legion::IntoQuery;

use crate::components::{EntityId, Identity, STAGE, TagsComponent, TransformComponent};
use crate::math::Vec2;
use crate::script::watchdog;
use crate::world::World;

/// Looking an entity up by its id takes many times as long as passing it in storage.
const WORK_PER_LOOKUP: usize = 5;
const PASSED_PER_WORK: usize = 4;
/// So few are looked up sooner than the storage is measured.
const FEW: usize = 32;

/// Of those at one distance, it gives the lowest id.
pub fn nearest(world: &World, tag: &str, except: EntityId, to: Vec2) -> Option<EntityId> {
    let mut best: Option<(f32, EntityId)> = None;
    let is_better = |best: Option<(f32, EntityId)>, distance: f32, id: EntityId| {
        best.is_none_or(|best| distance.total_cmp(&best.0).then(id.cmp(&best.1)).is_lt())
            && id != except
    };
    let members = world.tags().count(tag);
    if members > FEW {
        let mut query = world.query(<(&Identity, &TransformComponent, &TagsComponent)>::query);
        let chunks = query.iter_chunks(world.ecs());
        let tagged: usize = chunks.map(|chunk| chunk.archetype().entities().len()).sum();
        if tagged / PASSED_PER_WORK < members * WORK_PER_LOOKUP {
            watchdog::charge((tagged / PASSED_PER_WORK) as i64);
            query.for_each(world.ecs(), |(identity, transform, tags)| {
                let distance = transform.position().distance_squared(to);
                if is_better(best, distance, identity.id)
                    && !identity.doomed
                    && tags.value.iter().any(|other| **other == *tag)
                    && identity.id != STAGE
                {
                    best = Some((distance, identity.id));
                }
            });
            return best.map(|(_, id)| id);
        }
    }
    watchdog::charge((members * WORK_PER_LOOKUP) as i64);
    for id in world.tags().find(tag) {
        let distance = world.position(id).map(|position| position.distance_squared(to));
        if let Some(distance) = distance.filter(|distance| is_better(best, *distance, id)) {
            best = Some((distance, id));
        }
    }
    best.map(|(_, id)| id)
}
