//! A layer of tiles as art and terrain.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::f32::consts::FRAC_PI_3;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::art::{Flips, Stamp, area_at, moved};
use super::cells::Cell;
use super::element::Element;
use super::layers::{Inherited, ONLY_ART};
use super::outline::{Pieces, has_area, part_of, point_of};
use super::properties::{TERRAIN, is_misspelt, restyled};
use super::report::Problem;
use super::sources::Limit;
use super::terrain::{self, Terrain};
use super::tiles::Tile;
use super::tileset::Numbering;
use super::{Builder, convex, passes};
use crate::math::{Aabb, Vec2};
use crate::scene::Placed;

/// What one tile is on one layer.
struct Use {
    tile: Rc<Tile>,
    /// From the bottom left corner of its cell.
    area: Aabb,
    /// What it is in the game, with the shares of it that are so. With none it is the whole cell.
    terrain: Option<(Terrain, Pieces)>,
}

impl Builder<'_> {
    /// Makes the entities of some cells, which are in the order of drawing, and returns their art.
    pub fn paint(
        &mut self,
        cells: &[Cell],
        element: &Element,
        layer: &Inherited,
        numbering: &Numbering,
    ) -> Result<Vec<Stamp>, Problem> {
        let mut uses: FxHashMap<u32, Use> = FxHashMap::default();
        let mut pieces: BTreeMap<Terrain, Vec<Aabb>> = BTreeMap::new();
        let mut slopes = Vec::new();
        let (mut stamps, mut may_overlap) = (Vec::new(), !self.grid.has_square_cells());
        for &Cell { x, y, gid } in cells {
            let Use { tile, area, terrain } = match uses.entry(gid.number()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(unknown) => {
                    let tile = self.tile(numbering, gid.number(), element);
                    let found = tile.and_then(|tile| self.use_of(tile, element, layer));
                    unknown.insert(found.map_err(|problem| painted_at(problem, x, y))?)
                }
            };
            let (square, mut flips, mut sixths) = (self.grid.cell(x, y), gid.flips(), 0);
            if self.grid.is_hexagonal() {
                (flips, sixths) = (Flips { diagonal: false, ..flips }, gid.sixths());
            }
            let mut area = moved(*area, Vec2::new(square.min.x, square.max.y));
            if flips.diagonal {
                let size = area.size();
                area =
                    area_at(Vec2::new(area.min.x, area.max.y - size.x), Vec2::new(size.y, size.x));
            }
            let stamp = tile.art.map(|art| Stamp::new(moved(area, layer.offset), art, flips));
            stamps.extend(stamp.map(|it| Stamp { rotation: f32::from(sixths) * FRAC_PI_3, ..it }));
            may_overlap |= area != square;
            self.painted = self.painted.union(moved(square, layer.offset));
            let Some((terrain, shapes)) = terrain else { continue };
            if sixths % 3 != 0 {
                self.report.warn(
                    &element.place,
                    "a tile's collision shapes do not turn by sixths with it",
                );
            } else if sixths == 3 {
                flips = Flips { horizontal: !flips.horizontal, vertical: !flips.vertical, ..flips };
            }
            self.sources.spend(Limit::SHAPES, shapes.count().max(1))?;
            let pieces = pieces.entry(terrain.clone()).or_default();
            let parts = shapes.rectangles.iter().map(|share| part_of(area, *share, flips));
            pieces.extend(parts.filter(|part| has_area(*part)));
            pieces.extend((shapes.count() == 0).then_some(square));
            for polygon in &shapes.polygons {
                let put = |share: &Vec2| point_of(area, *share, flips) + layer.offset;
                let own = convex::filling(&polygon.iter().map(put).collect::<Vec<_>>());
                slopes.extend(own.map(|own| (terrain.clone(), own)));
                self.sources.spend(Limit::SHAPES, polygon.len())?;
            }
        }
        let blocks = pieces.into_iter().flat_map(|(terrain, pieces)| {
            let blocks = super::outline::merge(pieces, terrain.is_one_way()).into_iter();
            blocks.map(move |block| (terrain.clone(), terrain::filling(moved(block, layer.offset))))
        });
        for (terrain, mut own) in blocks.chain(slopes) {
            super::hide(&mut own);
            terrain.apply(&mut own);
            self.place(Placed { name: None, prefab: terrain.prefab, own }, &element.place)?;
        }
        if may_overlap {
            passes::assign(&mut stamps, &self.art);
        }
        Ok(stamps)
    }

    fn use_of(
        &mut self,
        tile: Rc<Tile>,
        element: &Element,
        layer: &Inherited,
    ) -> Result<Use, Problem> {
        let size = if tile.set.fills_cell { self.grid.tile } else { tile.size };
        let area = tile.drawn_in(area_at(Vec2::new(0.0, -size.y), size));
        let is_mere_art = layer.terrain.solid == Some(false) && layer.terrain.prefab.is_none();
        let terrain = if is_mere_art { None } else { self.terrain_of(&tile, element, layer)? };
        Ok(Use { tile, area, terrain })
    }

    fn terrain_of(
        &mut self,
        tile: &Tile,
        element: &Element,
        layer: &Inherited,
    ) -> Result<Option<(Terrain, Pieces)>, Problem> {
        self.sources.spend(Limit::VALUES, tile.properties.len())?;
        // Scripts can read the others, so only what looks like a mistake is worth a word.
        let mut properties = tile.properties.clone();
        properties.retain(|name, _| restyled(name).is_some() || is_misspelt(name, TERRAIN));
        let mut terrain = self.terrain(properties, "a painted tile")?;
        if terrain.prefab.is_some() && !terrain.is_one_way() {
            // Its prefab says whether it is solid, and not the layer that it was painted on.
            terrain.solid.get_or_insert(false);
        }
        let mut terrain = terrain.within(&layer.terrain);
        let is_stated = terrain.is_solid() || terrain.prefab.is_some();
        if is_stated {
            layer.check_plays()?;
        } else if terrain.solid == Some(false) || tile.collision.is_empty() {
            return Ok(None);
        } else if !layer.plays() {
            self.report.warn(&element.place, format!("collision shapes are left out: {ONLY_ART}"));
            return Ok(None);
        }
        let shapes = self.usable_shapes(&tile.collision, &terrain)?;
        if !is_stated {
            terrain.solid = Some(shapes.count() > 0);
        } else if shapes.count() == 0 && !self.grid.has_square_cells() {
            if self.must_block(&terrain) {
                let message = "this map's cells are not rectangles, so a solid tile needs \
                               rectangles or polygons from the collision editor";
                return Err(message.into());
            }
            self.report.warn(&element.place, terrain::BOXED);
        }
        Ok(terrain.plain().map(|terrain| (terrain, shapes)))
    }
}

fn painted_at(problem: Problem, x: i32, y: i32) -> Problem {
    match problem {
        Problem::Here(message) => {
            Problem::Here(format!("{message} (painted at column {x}, row {y})"))
        }
        placed => placed,
    }
}
