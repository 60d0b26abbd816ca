//! Where the entities on screen are about to go, read from the frames ahead.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::frame_cache::FrameCache;
use crate::components::{EntityId, Tick};
use crate::draw::DrawList;
use crate::math::Vec2;

/// More would only hide each other. Beyond it, every so many entities get one.
const MAX_PATHS: usize = 200;
const POINTS_PER_PATH: Tick = 24;

#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub id: EntityId,
    /// In the world, from where it is now.
    pub points: Vec<Vec2>,
}

/// The paths over the next `ticks`, as far as there are frames, by id. `also` is never left out.
pub fn paths_ahead(
    cache: &FrameCache,
    from: Tick,
    ticks: Tick,
    also: Option<EntityId>,
) -> Vec<Path> {
    let step = (ticks / POINTS_PER_PATH).max(1);
    let lists = cache.within(from..=from.saturating_add(ticks)).map(|frame| &*frame.list);
    let mut lists = lists.filter(|list| (list.tick - from).is_multiple_of(step));
    let Some(now) = lists.next().filter(|list| list.tick == from) else { return Vec::new() };
    // A power of two, so that two versions of a game choose the same entities where they can.
    let every = now.entities().count().div_ceil(MAX_PATHS).next_power_of_two() as u64;
    let places = |list: &DrawList| -> FxHashMap<EntityId, Vec2> {
        // Not the id itself, which would pick the same few arms of every ring.
        let is_chosen = |id: u64| xxh3_64(&id.to_le_bytes()).is_multiple_of(every);
        let chosen = list.entities().filter(|(id, ..)| is_chosen(*id) || Some(*id) == also);
        chosen.map(|(id, instance, _)| (id, list.corner + instance.position())).collect()
    };
    let mut paths: Vec<Path> =
        places(now).into_iter().map(|(id, place)| Path { id, points: vec![place] }).collect();
    for later in lists.map(places) {
        paths.iter_mut().for_each(|path| path.points.extend(later.get(&path.id)));
    }
    paths.retain(|path| path.points.iter().any(|point| point.distance(path.points[0]) > 0.5));
    paths.sort_unstable_by_key(|path| path.id);
    paths
}
