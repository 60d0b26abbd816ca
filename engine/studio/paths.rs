//! Where the entities on screen are about to go, read from the frames ahead.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::frame_cache::FrameCache;
use crate::components::{EntityId, Tick};
use crate::draw::{Birth, DrawList};
use crate::math::Vec2;

/// More would only hide each other. Beyond it, every so many entities get one.
const MAX_PATHS: usize = 200;
/// The same for a selection's family, and for the rest, while there is a selection.
const MAX_PATHS_EACH: usize = 100;
const POINTS_PER_PATH: Tick = 24;

/// What an entity is to the selection. With none, all are family.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Selected,
    Family,
    Stranger,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub id: EntityId,
    pub standing: Standing,
    /// In the world, from where it is now.
    pub points: Vec<Vec2>,
}

/// A path over so many ticks reads only the frames that are this far apart.
pub fn ticks_between_points(ticks: Tick) -> Tick {
    (ticks / POINTS_PER_PATH).max(1)
}

/// The paths over the next `ticks`, as far as there are frames, by id.
pub fn paths_ahead(
    cache: &FrameCache,
    from: Tick,
    ticks: Tick,
    selected: Option<&Birth>,
) -> Vec<Path> {
    let step = ticks_between_points(ticks);
    let lists = cache.within(from..=from.saturating_add(ticks)).map(|frame| &*frame.list);
    let mut lists = lists.filter(|list| (list.tick - from).is_multiple_of(step));
    let Some(now) = lists.next().filter(|list| list.tick == from) else { return Vec::new() };
    let mut paths = beginnings(now, selected);
    let places: FxHashMap<EntityId, usize> =
        paths.iter().enumerate().map(|(place, path)| (path.id, place)).collect();
    for (steps, later) in (1..).zip(lists) {
        for (id, instance, _) in later.entities() {
            if let Some(points) = places.get(&id).map(|place| &mut paths[*place].points) {
                // Of an entity's pictures, the last is the one that counts.
                points.truncate(steps);
                points.push(later.corner + instance.position());
            }
        }
    }
    paths.retain(|path| path.points.iter().any(|point| point.distance(path.points[0]) > 0.5));
    paths
}

/// The first point of each path that is to be drawn, by id. The selected one is never left out.
fn beginnings(now: &DrawList, selected: Option<&Birth>) -> Vec<Path> {
    let own_id = selected.and_then(|birth| now.births.find(birth));
    // Its line may have another number in this version.
    let family = own_id.and_then(|id| now.births.family_of(id)).or(selected.map(|it| &it.family));
    let standing = |id| match family {
        _ if Some(id) == own_id => Standing::Selected,
        Some(family) if now.births.family_of(id) != Some(family) => Standing::Stranger,
        _ => Standing::Family,
    };
    let all: Vec<_> = now.entities().map(|(id, picture, _)| (id, standing(id), picture)).collect();
    let strangers = all.iter().filter(|(_, standing, _)| *standing == Standing::Stranger).count();
    let most = if family.is_some() { MAX_PATHS_EACH } else { MAX_PATHS };
    let chosen = all.iter().filter(|(id, standing, _)| {
        let alike = match standing {
            Standing::Selected => 1,
            Standing::Family => all.len() - strangers,
            Standing::Stranger => strangers,
        };
        // A power of two, so that two versions of a game choose the same entities where they can.
        let every = alike.div_ceil(most).next_power_of_two() as u64;
        // Not the id itself, which would pick the same few arms of every ring.
        xxh3_64(&id.to_le_bytes()).is_multiple_of(every)
    });
    let by_id: BTreeMap<EntityId, Path> = chosen
        .map(|&(id, standing, picture)| {
            (id, Path { id, standing, points: vec![now.corner + picture.position()] })
        })
        .collect();
    by_id.into_values().collect()
}
