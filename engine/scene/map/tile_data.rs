//! A map's tile layers as scripts read and change them.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::art::{Stamp, moved};
use super::cells::{Cell, Gid};
use super::grid::Grid;
use crate::diagnostics::unknown;
use crate::math::Vec2;
use crate::scene::Placed;
use crate::schema::{Map, Text};

/// A column and a row.
pub type CellIndex = [i32; 2];

#[derive(Clone, Debug)]
pub struct TileData {
    pub(super) grid: Grid,
    /// From the back to the front, hidden ones included.
    pub layers: Vec<TileLayer>,
    /// Each one's name, and the number of its first tile.
    pub tilesets: Vec<(Text, u32)>,
    /// The tiles that a cell may have, by their numbers in the map.
    pub(super) kinds: BTreeMap<u32, TileKind>,
    /// For each kind of layer, by a tile's `footprint` and flips.
    pub(super) footprints: Vec<FxHashMap<u32, Result<Footprint, String>>>,
    /// How many of the scene's entities are the map's. They are the last.
    pub entity_count: usize,
}

#[derive(Clone, Debug)]
pub struct TileLayer {
    pub name: Text,
    /// Whether it has no parallax, and so lies where entities are.
    pub plays: bool,
    /// Its place in `TileMap::layers`, unless it is hidden.
    pub art: Option<usize>,
    /// Which of the map's entities its tiles made.
    pub entities: Range<usize>,
    pub(super) offset: Vec2,
    /// In the order of drawing.
    pub(super) cells: Vec<Cell>,
    /// The places in `cells` of those that have no stamp.
    pub(super) undrawn: Vec<usize>,
    /// Its place in `TileData::footprints`.
    pub(super) kind: usize,
}

#[derive(Clone, Debug)]
pub struct TileKind {
    pub tileset: Text,
    /// Within its tileset.
    pub id: u32,
    pub class: Option<Text>,
    pub properties: Map,
    pub(super) art: Option<u32>,
    /// The number of a tile that differs from it only in its picture.
    pub(super) footprint: u32,
}

/// What a tile makes in the first cell of a layer that has no offset.
#[derive(Clone, Debug)]
pub struct Footprint {
    pub(super) stamp: Option<Stamp>,
    pub entities: Vec<Placed>,
}

impl TileData {
    pub fn layer_named(&self, name: &str) -> Result<usize, String> {
        let names = || self.layers.iter().map(|layer| &*layer.name);
        names().rposition(|other| other == name).ok_or_else(|| unknown("tile layer", name, names()))
    }

    pub fn cell_at(&self, layer: usize, point: Vec2) -> CellIndex {
        self.grid.cell_at(point - self.layers[layer].offset)
    }

    pub fn centre_of(&self, layer: usize, [x, y]: CellIndex) -> Vec2 {
        let square = self.grid.cell(x, y);
        square.min.midpoint(square.max) + self.layers[layer].offset
    }

    /// From where a footprint lies to where it would in a cell.
    pub fn shift_to(&self, layer: usize, [x, y]: CellIndex) -> Vec2 {
        self.grid.cell(x, y).min - self.grid.cell(0, 0).min + self.layers[layer].offset
    }

    fn find(&self, layer: usize, [x, y]: CellIndex) -> Result<usize, usize> {
        let order = |cell: &Cell| self.grid.order_of(cell.x, cell.y);
        self.layers[layer].cells.binary_search_by_key(&self.grid.order_of(x, y), order)
    }

    /// The number and flips of the tile that the map's file has in a cell; 0 for none.
    pub fn painted(&self, layer: usize, cell: CellIndex) -> u32 {
        self.find(layer, cell).map_or(0, |index| self.layers[layer].cells[index].gid.0)
    }

    /// How many of the layer's stamps are drawn before a cell's, what orders it among new ones, and
    /// whether it has one.
    pub fn stamp_place(&self, layer: usize, cell: CellIndex) -> (usize, (i32, bool, i32), bool) {
        let (found, undrawn) = (self.find(layer, cell), &self.layers[layer].undrawn);
        let (Ok(index) | Err(index)) = found;
        let skipped @ (Ok(before) | Err(before)) = undrawn.binary_search(&index);
        (index - before, self.grid.order_of(cell[0], cell[1]), found.is_ok() && skipped.is_err())
    }

    pub fn kind(&self, gid: u32) -> Option<&TileKind> {
        self.kinds.get(&Gid(gid).number())
    }

    /// The tiles that a cell may have, each with its number, in the order of the tilesets.
    pub fn kinds(&self) -> impl Iterator<Item = (u32, &TileKind)> {
        self.kinds.iter().map(|(number, kind)| (*number, kind))
    }

    /// Its number here, of a tile of another version of the map.
    pub fn translate(&self, gid: u32, from: &Self) -> Option<u32> {
        let Some(old) = from.kind(gid) else { return Some(0) };
        Some(self.number_of(&old.tileset, old.id)? + gid - Gid(gid).number())
    }

    pub fn number_of(&self, tileset: &str, id: u32) -> Option<u32> {
        let firsts = self.tilesets.iter().filter(|(name, _)| **name == *tileset);
        let mut numbers = firsts.filter_map(|(_, first)| first.checked_add(id));
        numbers.find(|number| self.kinds.get(number).is_some_and(|kind| kind.id == id))
    }

    /// `Err` says why the tile cannot be on that layer.
    pub fn footprint(&self, layer: usize, gid: u32) -> Result<&Footprint, String> {
        let key = self.kind(gid).map(|kind| kind.footprint + gid - Gid(gid).number());
        let found = key.and_then(|key| self.footprints[self.layers[layer].kind].get(&key));
        found.ok_or("the map has no such tile")?.as_ref().map_err(String::clone)
    }

    pub fn stamp(&self, layer: usize, cell: CellIndex, gid: u32) -> Option<Stamp> {
        let stamp = self.footprint(layer, gid).ok()?.stamp?;
        let area = moved(stamp.area, self.shift_to(layer, cell));
        Some(Stamp { area, tile: self.kind(gid)?.art?, ..stamp })
    }

    /// Whether each has the same tile numbers in the same cells.
    pub fn is_painted_like(&self, other: &Self) -> bool {
        let is_alike = |(a, b): (&TileLayer, &TileLayer)| a.name == b.name && a.cells == b.cells;
        self.layers.len() == other.layers.len()
            && self.layers.iter().zip(&other.layers).all(is_alike)
    }
}
