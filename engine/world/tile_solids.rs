//! Changing a tile, with the entities that it makes.
//!
//! A layer's tiles are merged into few rectangles. Taking a tile away cuts its shapes out of those,
//! and a new tile brings entities of its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::placed::{place, placed_ids, prefab_of};
use super::{Origin, TilePlace, World};
use crate::components::{EntityId, HitboxComponent, STAGE, SolidComponent, TransformComponent};
use crate::math::{Aabb, Vec2};
use crate::scene::map::TileData;
use crate::scene::{Placed, Scene};
use crate::schema::{Record, Value};

/// Tiles' shapes are rounded to a 256th of a unit, so anything thinner is a seam.
const SEAM: f32 = 0.003;

/// An entity that stands for some of a layer's tiles.
#[derive(Clone)]
struct Block {
    id: EntityId,
    /// As it was made. For what is no rectangle, this is only its position.
    area: Aabb,
    source: Source,
}

#[derive(Clone)]
enum Source {
    /// Its place among the map's entities.
    Map(usize),
    Made(Arc<Placed>),
}

/// The layers that have been changed.
#[derive(Clone, Default)]
struct Blocks {
    by_layer: BTreeMap<usize, Vec<Block>>,
    /// The places among the map's entities of those that have been cut up.
    cut: Vec<usize>,
}

fn area_of(placed: &Placed) -> Aabb {
    let number = |value: Option<&Value>| value.and_then(Value::as_number).unwrap_or(0.0) as f32;
    let centre = ["x", "y"].map(|it| number(placed.own.field::<TransformComponent>(it)));
    let size = ["width", "height"].map(|it| number(placed.own.field::<HitboxComponent>(it)));
    Aabb::around(centre.into(), Vec2::from(size) / 2.0)
}

fn is_alike(a: &Placed, b: &Placed) -> bool {
    let name = SolidComponent::SCHEMA.name;
    a.prefab == b.prefab && a.own.fields(name) == b.own.fields(name)
}

/// What is left of a block without a hole, or `None` if that takes nothing from it.
fn without(block: Aabb, hole: Aabb) -> Option<Vec<Aabb>> {
    let Aabb { min, max } = block;
    if min == max || hole.min == hole.max {
        return (min.abs_diff_eq(hole.min, SEAM) && max.abs_diff_eq(hole.max, SEAM)).then(Vec::new);
    }
    let (near, far) = (min.max(hole.min), max.min(hole.max));
    let parts = [
        Aabb { min, max: max.with_y(near.y) },
        Aabb { min: min.with_y(near.y), max: near.with_y(far.y) },
        Aabb { min: far.with_y(near.y), max: max.with_y(far.y) },
        Aabb { min: min.with_y(far.y), max },
    ];
    let has_area = |part: &Aabb| part.size().min_element() > SEAM;
    has_area(&Aabb { min: near, max: far }).then(|| parts.into_iter().filter(has_area).collect())
}

fn make(world: &mut World, like: &Placed, area: Aabb) -> Option<Block> {
    let (mut placed, centre) = (like.clone(), area.min.midpoint(area.max));
    for (axis, (along, across)) in [("x", "width"), ("y", "height")].into_iter().enumerate() {
        placed.own.set::<TransformComponent>(along, Value::Number(centre[axis].into()));
        if area.min != area.max {
            placed.own.set::<HitboxComponent>(across, Value::Number(area.size()[axis].into()));
        }
    }
    let id = world.spawn(prefab_of(world, like), None, &placed.own, Origin::default()).ok()?;
    Some(Block { id, area, source: Source::Made(placed.into()) })
}

/// The map's entities, and the place of the first among the scene's.
fn entities_of<'a>(scene: &'a Scene, data: &TileData) -> (&'a [Placed], usize) {
    let first = scene.entities.len() - data.entity_count;
    (&scene.entities[first..], first)
}

/// What changing a tile did.
#[derive(Default)]
pub struct TileChange {
    pub removed: Vec<EntityId>,
    /// How many of the layer's entities it went over.
    pub passed: usize,
}

/// Puts a tile in a cell, or with 0 none. On `Err` nothing has changed.
pub fn set_tile(world: &mut World, at: TilePlace, gid: u32) -> Result<TileChange, String> {
    let ((layer, cell), old, mut change) = (at, world.tile(at), TileChange::default());
    world.paint_tile(at, gid)?;
    let (scene, Some(data)) = (world.scene().clone(), world.tile_data().cloned()) else {
        return Ok(change);
    };
    let made_by = |gid| data.footprint(layer, gid).map_or(&[][..], |it| &it.entities[..]);
    if made_by(old) == made_by(gid) {
        return Ok(change);
    }
    let ((of_map, first), shift) = (entities_of(&scene, &data), data.shift_to(layer, cell));
    let kept = world.singleton_mut::<Blocks>().by_layer.remove(&layer);
    let mut blocks = kept.unwrap_or_else(|| {
        let ids = &placed_ids(world)[first..];
        let block = |index| Block {
            id: ids[index],
            area: area_of(&of_map[index]),
            source: Source::Map(index),
        };
        data.layers[layer].entities.clone().map(block).collect()
    });
    let shifted = |placed| {
        let Aabb { min, max } = area_of(placed);
        Aabb { min: min + shift, max: max + shift }
    };
    for gone in made_by(old) {
        let (hole, mut rest) = (shifted(gone), Vec::new());
        change.passed += blocks.len();
        blocks.retain(|block| {
            if !block.area.meets(&hole.grown(Vec2::splat(SEAM))) {
                return true;
            }
            let like = match &block.source {
                Source::Map(index) => &of_map[*index],
                Source::Made(placed) => placed,
            };
            let Some(parts) = without(block.area, hole).filter(|_| is_alike(like, gone)) else {
                return true;
            };
            if world.is_alive(block.id) {
                world.despawn(block.id);
                change.removed.push(block.id);
                rest.extend(parts.into_iter().filter_map(|part| make(world, like, part)));
                if let Source::Map(index) = block.source {
                    world.singleton_mut::<Blocks>().cut.push(index);
                }
            }
            false
        });
        blocks.append(&mut rest);
    }
    blocks.extend(made_by(gid).iter().filter_map(|new| make(world, new, shifted(new))));
    world.singleton_mut::<Blocks>().by_layer.insert(layer, blocks);
    Ok(change)
}

/// The changed tiles, while a saved scene takes the old one's place.
pub struct Lifted {
    data: Arc<TileData>,
    cells: Vec<(TilePlace, u32)>,
    /// The map makes the same entities as before, so those can stay as they are.
    keeps_entities: bool,
}

/// Puts the map's own tiles back.
pub fn lift(world: &mut World, new: &Scene) -> Option<Lifted> {
    let cells = world.changed_tiles()?.cells.iter().map(|(at, gid)| (*at, *gid)).collect();
    let (old, data) = (world.scene().clone(), world.tile_data()?.clone());
    world.forget_changed_tiles();
    let (of_map, first) = entities_of(&old, &data);
    let keeps_entities = new.tiles.as_ref().is_some_and(|it| {
        let entities_at = |data: &TileData, (layer, _), gid| {
            Some(data.footprint(layer, gid).ok()?.entities.clone())
        };
        let is_same = |&(at, gid): &(TilePlace, u32)| {
            let makes_same = |gid| entities_at(it, at, gid) == entities_at(&data, at, gid);
            it.translate(gid, &data) == Some(gid) && makes_same(gid)
        };
        let cells: &Vec<_> = &cells;
        it.is_painted_like(&data) && entities_of(new, it).0 == of_map && cells.iter().all(is_same)
    });
    if !keeps_entities && world.get::<Blocks>(STAGE).is_some() {
        let Blocks { by_layer, cut } = std::mem::take(world.singleton_mut());
        let made = by_layer.values().flatten().filter(|it| matches!(it.source, Source::Made(_)));
        made.for_each(|block| world.despawn(block.id));
        for index in cut {
            placed_ids(world)[first + index] = place(world, &of_map[index]);
        }
    }
    Some(Lifted { data, cells, keeps_entities })
}

/// Changes the tiles again, but for those that the save has changed too, or has no more.
pub fn put_back(world: &mut World, Lifted { data: old, cells, keeps_entities }: Lifted) {
    let Some(new) = world.tile_data().cloned() else { return };
    for ((layer, cell), gid) in cells {
        let (Ok(now), Some(gid)) =
            (new.layer_named(&old.layers[layer].name), new.translate(gid, &old))
        else {
            continue;
        };
        if keeps_entities {
            let _ = world.paint_tile((layer, cell), gid);
        } else if new.translate(old.painted(layer, cell), &old) == Some(new.painted(now, cell)) {
            let _ = set_tile(world, (now, cell), gid);
        }
    }
}
