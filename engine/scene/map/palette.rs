//! The tiles that a script may put in a cell: those that are painted, and the rest of their images.
//!
//! What each would make is found by painting it alone, so a tile that a script sets is the same as
//! one that the map has.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Builder;
use super::cells::{Cell, Gid};
use super::element::Element;
use super::layers::{Inherited, Painted};
use super::tile_data::{Footprint, TileData, TileKind};
use super::tiles::Tile;
use super::tileset::{Numbering, Tileset};
use crate::math::Vec2;
use crate::schema::{Map, Text, Value};

/// Of those that are painted nowhere.
const MAX_SPARE_TILES: usize = 65_536;

impl Builder<'_> {
    pub fn tile_data(
        &mut self,
        mut layers: Vec<Painted>,
        numbering: &Numbering,
    ) -> Option<TileData> {
        let user = layers.first()?.element;
        let cells = layers.iter().flat_map(|it| &it.layer.cells);
        let gids: FxHashSet<u32> = cells.map(|cell| cell.gid.0).collect();
        let painted: BTreeSet<u32> = gids.iter().map(|gid| Gid(*gid).number()).collect();
        let (mut kinds, mut plain) = (BTreeMap::new(), FxHashMap::default());
        let mut add = |builder: &mut Self, number: u32| {
            let (tile, (_, id)) =
                builder.tile(numbering, number, user).ok().zip(numbering.find(number).ok())?;
            let is_plain = !tile.set.tiles.contains_key(&id) && tile.art.is_some();
            let footprint =
                if is_plain { *plain.entry(number - id).or_insert(number) } else { number };
            kinds.insert(number, builder.kind_of(&tile, id, footprint))
        };
        for &number in &painted {
            add(self, number);
        }
        // Nothing that is wrong with the rest matters until a script asks for it.
        let (warnings, area) = (self.report.warnings.clone(), self.painted);
        let spare =
            numbering.0.iter().filter_map(|(first, set)| Some((*first, set.as_ref().ok()?)));
        let spare = spare.flat_map(|(first, set)| first..first.saturating_add(self.count_in(set)));
        let spare = spare.filter(|it| !painted.contains(it) && Gid(*it).number() == *it);
        for number in spare.take(MAX_SPARE_TILES).collect::<Vec<_>>() {
            let has_own_image = |(set, id): (&Rc<Tileset>, u32)| {
                set.tiles.get(&id).is_some_and(|tile| tile.child("image").is_some())
            };
            if numbering.find(number).is_ok_and(|it| it.0.image.is_some() && !has_own_image(it)) {
                add(self, number);
            }
        }

        let flipped = gids.iter().filter_map(|gid| {
            let number = Gid(*gid).number();
            Some(kinds.get(&number)?.footprint + gid - number)
        });
        let keys: BTreeSet<u32> = kinds.values().map(|it| it.footprint).chain(flipped).collect();
        let (mut footprints, mut known) = (Vec::new(), BTreeMap::new());
        for Painted { layer, element, settings } in &mut layers {
            let is_undrawn =
                |cell: &Cell| kinds.get(&cell.gid.number()).is_none_or(|it| it.art.is_none());
            if kinds.values().any(|kind| kind.art.is_none()) {
                let cells = layer.cells.iter().enumerate();
                layer.undrawn = cells.filter(|(_, it)| is_undrawn(it)).map(|(at, _)| at).collect();
            }
            layer.kind = *known.entry((&settings.terrain, layer.plays)).or_insert_with(|| {
                let mut settings = settings.clone();
                settings.offset = Vec2::ZERO;
                let one = |key: &u32| (*key, self.footprint(*key, element, &settings, numbering));
                footprints.push(keys.iter().map(one).collect());
                footprints.len() - 1
            });
        }
        (self.report.warnings, self.painted) = (warnings, area);
        let named = |(first, set): &(u32, Result<Rc<Tileset>, _>)| {
            Some((Text::from(&*set.as_ref().ok()?.name), *first))
        };
        Some(TileData {
            grid: self.grid,
            layers: layers.into_iter().map(|it| it.layer).collect(),
            tilesets: numbering.0.iter().filter_map(named).collect(),
            kinds,
            footprints,
            entity_count: self.entities.len(),
        })
    }

    /// How many tiles a tileset's one image has, if that has been read.
    fn count_in(&self, set: &Rc<Tileset>) -> u32 {
        let used = self.tiles.values().filter(|it| Rc::ptr_eq(&it.set, set) && set.image.is_some());
        let Some(art) = used.filter_map(|tile| tile.art).min() else { return 0 };
        let image = &self.art.images[self.art.tiles[art as usize][0].image];
        let size = Vec2::new(image.width as f32, image.height as f32);
        let fitting = (size - set.margin + set.spacing) / (set.tile_size + set.spacing);
        set.columns
            .unwrap_or(fitting.x as u32)
            .saturating_mul(fitting.y as u32)
            .min(MAX_SPARE_TILES as u32)
    }

    fn kind_of(&mut self, tile: &Tile, id: u32, footprint: u32) -> TileKind {
        let mut properties = Map::new();
        for (name, property) in &tile.properties {
            match self.value(property) {
                Ok(Value::None) => {}
                Ok(value) => drop(properties.insert(name.clone(), value)),
                Err(problem) => {
                    self.report.forgive(&property.place, problem, "a tile's property is left out");
                }
            }
        }
        let (tileset, class) = (tile.set.name.as_str().into(), tile.class.clone());
        TileKind { tileset, id, class, properties, art: tile.art, footprint }
    }

    fn footprint(
        &mut self,
        gid: u32,
        element: &Element,
        settings: &Inherited,
        numbering: &Numbering,
    ) -> Result<Footprint, String> {
        let first = self.entities.len();
        let stamps =
            self.paint(&[Cell { x: 0, y: 0, gid: Gid(gid) }], element, settings, numbering);
        let entities = self.entities.drain(first..).map(|it| it.placed).collect();
        let cause = |problem: super::report::Problem| {
            problem.message().trim_end_matches(" (painted at column 0, row 0)").to_owned()
        };
        Ok(Footprint { stamp: stamps.map_err(cause)?.pop(), entities })
    }
}
