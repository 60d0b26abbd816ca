//! The cells of the map that scripts have changed. Their solids are entities like any others.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::World;
use crate::components::STAGE;
use crate::math::StateHasher;
use crate::scene::map::{CellIndex, Repainted, TileData};

pub const MAX_CHANGED_TILES: usize = 250_000;

/// A tile layer's place in the map, and one of its cells.
pub type TilePlace = (usize, CellIndex);

/// A cell that has what the map's file has there is not among them.
#[derive(Clone, Default)]
pub struct ChangedTiles {
    /// Each tile's number and flips; 0 for none.
    pub cells: BTreeMap<TilePlace, u32>,
    /// By the place of a layer of art.
    pub art: BTreeMap<usize, Repainted>,
    /// The sum of the cells' hashes.
    pub hash: u64,
}

fn hash_of((layer, [x, y]): TilePlace, gid: u32) -> u64 {
    let mut hasher = StateHasher::named("tile");
    [layer as u64, x as u64, y as u64, gid.into()].into_iter().for_each(|word| hasher.word(word));
    hasher.finish()
}

impl World {
    /// `None` if the scene has no map, or that has no tile layer.
    pub fn tile_data(&self) -> Option<&Arc<TileData>> {
        self.scene.tiles.as_ref()
    }

    pub fn changed_tiles(&self) -> Option<&Arc<ChangedTiles>> {
        self.get(STAGE)
    }

    /// Puts the map's own tiles back, and changes no entity.
    pub fn forget_changed_tiles(&mut self) {
        if self.changed_tiles().is_some() {
            *self.singleton_mut() = Arc::<ChangedTiles>::default();
        }
    }

    /// The number and flips of a cell's tile; 0 for none.
    pub fn tile(&self, place @ (layer, cell): TilePlace) -> u32 {
        let changed = self.changed_tiles().and_then(|tiles| tiles.cells.get(&place).copied());
        changed.or_else(|| Some(self.tile_data()?.painted(layer, cell))).unwrap_or(0)
    }

    /// Changes a cell's tile and its picture, and no entity. On `Err` nothing has changed.
    pub fn paint_tile(&mut self, place @ (layer, cell): TilePlace, gid: u32) -> Result<(), String> {
        let data = self.tile_data().filter(|data| layer < data.layers.len());
        let data = data.ok_or("the map has no such layer")?.clone();
        if !cell.iter().all(|index| index.unsigned_abs() <= 1 << 24) {
            return Err("the cell is too far from the map".into());
        } else if gid != 0 {
            data.footprint(layer, gid)?;
        }
        let is_as_painted = gid == data.painted(layer, cell);
        let tiles = Arc::make_mut(self.singleton_mut::<Arc<ChangedTiles>>());
        if tiles.cells.len() >= MAX_CHANGED_TILES
            && !is_as_painted
            && !tiles.cells.contains_key(&place)
        {
            return Err(format!(
                "at most {MAX_CHANGED_TILES} cells can differ from the map's file"
            ));
        }
        if let Some(old) = tiles.cells.remove(&place) {
            tiles.hash = tiles.hash.wrapping_sub(hash_of(place, old));
        }
        if !is_as_painted {
            tiles.cells.insert(place, gid);
            tiles.hash = tiles.hash.wrapping_add(hash_of(place, gid));
        }
        if let Some(art) = data.layers[layer].art {
            let (art, at) = (tiles.art.entry(art).or_default(), data.stamp_place(layer, cell));
            match is_as_painted {
                true => drop(art.remove(&at)),
                false => drop(art.insert(at, data.stamp(layer, cell, gid))),
            }
        }
        Ok(())
    }
}
