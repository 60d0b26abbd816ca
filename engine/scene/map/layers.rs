//! A map's layers as art and terrain.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use roxmltree::Node;
use rustc_hash::FxHashMap;
use tiled::{ChunkData, DrawOrder, LayerTile, LayerType, RenderOrder, TileLayer, TileRenderSize};

use super::art::{Flips, Layer, Stamp, area_at, moved};
use super::survey::whole;
use super::terrain::{self, Terrain};
use super::{Builder, MAX_CELLS, Problem, color, grammar, number, objects, tiles};
use crate::assets::xml;
use crate::components::TransformComponent;
use crate::math::{Aabb, Vec2};
use crate::scene::Placed;
use crate::scene::reader::Place;
use crate::schema::Color;

/// A layer's settings, with those of the groups that it is in.
#[derive(Clone)]
pub struct Inherited {
    pub offset: Vec2,
    pub terrain: Terrain,
    parallax: Vec2,
    tint: [f32; 4],
    pub visible: bool,
    additive: bool,
}

impl Inherited {
    fn top() -> Self {
        Self {
            offset: Vec2::ZERO,
            terrain: Terrain::default(),
            parallax: Vec2::ONE,
            tint: [1.0; 4],
            visible: true,
            additive: false,
        }
    }

    fn enter(&self, layer: &tiled::Layer) -> Result<Self, String> {
        let mut tint = layer.tint_color.map_or(Color::WHITE, color).0.map(|c| f32::from(c) / 255.0);
        tint[3] *= layer.opacity;
        Ok(Self {
            offset: self.offset + Vec2::new(layer.offset_x, layer.offset_y),
            terrain: Terrain::read("layer", &layer.properties)?.within(&self.terrain),
            parallax: self.parallax * Vec2::new(layer.parallax_x, layer.parallax_y),
            tint: std::array::from_fn(|channel| self.tint[channel] * tint[channel]),
            visible: self.visible && layer.visible,
            additive: self.additive || layer.blend_mode == "add",
        })
    }

    /// Whether entities can stand where the layer shows them.
    pub fn check_plays(&self) -> Result<(), String> {
        match self.parallax == Vec2::ONE {
            true => Ok(()),
            false => Err("a layer with parallax can hold only art, and no solid or entity".into()),
        }
    }
}

/// A layer that is not a group.
struct Leaf<'a> {
    layer: tiled::Layer<'a>,
    node: Node<'a, 'a>,
    settings: Inherited,
}

/// What one tile is on one layer.
struct Use {
    tile: u32,
    /// From the bottom left corner of its cell.
    area: Aabb,
    terrain: Option<Terrain>,
    shapes: Vec<Aabb>,
}

impl Builder<'_> {
    pub fn layers(&mut self, map: &tiled::Map, root: Node) {
        let mut leaves = Vec::new();
        self.flatten(&mut map.layers(), root, &Inherited::top(), &mut leaves);
        for leaf in &leaves {
            for object in leaf.layer.as_object_layer().iter().flat_map(|layer| layer.objects()) {
                let target = objects::as_target(&object, leaf.settings.offset);
                self.values.targets.extend(target.map(|target| (object.id(), target)));
            }
        }
        // Entities are drawn at the topmost object layer that has any.
        let mut behind = None;
        for leaf in &leaves {
            let entities = self.entities.len();
            match self.layer(map, leaf) {
                Ok(art) if art.stamps.is_empty() || !leaf.settings.visible => {}
                Ok(art) => self.catalog.map.layers.push(art),
                Err(problem) => self.report(problem, leaf.node),
            }
            if leaf.layer.as_object_layer().is_some() && self.entities.len() > entities {
                behind = Some(self.catalog.map.layers.len());
            }
        }
        let above = self.catalog.map.layers.iter_mut().skip(behind.unwrap_or(usize::MAX));
        above.for_each(|layer| layer.in_front = true);
    }

    fn flatten<'a>(
        &mut self,
        layers: &mut dyn Iterator<Item = tiled::Layer<'a>>,
        parent: Node<'a, 'a>,
        outer: &Inherited,
        leaves: &mut Vec<Leaf<'a>>,
    ) {
        for (layer, node) in layers.zip(xml::elements(parent).filter(grammar::is_layer)) {
            match (outer.enter(&layer), layer.as_group_layer()) {
                (Err(message), _) => self.report(message.into(), node),
                (Ok(inner), Some(group)) => self.flatten(&mut group.layers(), node, &inner, leaves),
                (Ok(settings), None) => leaves.push(Leaf { layer, node, settings }),
            }
        }
    }

    fn layer(&mut self, map: &tiled::Map, leaf: &Leaf) -> Result<Layer, Problem> {
        let settings = &leaf.settings;
        let mut repeat = [false; 2];
        let stamps = match leaf.layer.layer_type() {
            LayerType::Tiles(cells) => self.tile_layer(map, &cells, leaf)?,
            LayerType::Objects(objects) => self.object_layer(&objects, leaf),
            LayerType::Image(picture) => {
                repeat = [picture.repeat_x, picture.repeat_y];
                let tile = picture.image.as_ref().map(|image| self.catalog.picture(image));
                Vec::from_iter(tile.transpose()?.map(|tile| {
                    let area = area_at(settings.offset, self.catalog.size_of(tile));
                    Stamp { area, tile, flips: Flips::default() }
                }))
            }
            LayerType::Group(_) => Vec::new(),
        };
        let layer = Layer {
            in_front: false,
            tint: Color(settings.tint.map(|channel| (channel * 255.0).round() as u8)),
            additive: settings.additive,
            parallax: settings.parallax,
            parallax_origin: Vec2::new(map.parallax_origin_x, map.parallax_origin_y),
            repeat,
            stamps: Vec::new(),
            runs: Vec::new(),
        };
        Ok(layer.with_stamps(stamps))
    }

    fn object_layer(&mut self, layer: &tiled::ObjectLayer, leaf: &Leaf) -> Vec<Stamp> {
        let nodes = leaf.node.children().filter(|node| node.has_tag_name("object"));
        let mut stamps = Vec::new();
        for (object, node) in layer.objects().zip(nodes) {
            match self.object(&object, node, &leaf.settings) {
                Ok(art) => stamps.extend(art.filter(|_| object.visible).map(|art| (object.y, art))),
                Err(problem) => self.report(problem, node),
            }
        }
        if layer.draw_order == DrawOrder::TopDown {
            stamps.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        stamps.into_iter().map(|(_, art)| art).collect()
    }

    fn tile_layer(
        &mut self,
        map: &tiled::Map,
        cells: &TileLayer,
        leaf: &Leaf,
    ) -> Result<Vec<Stamp>, Problem> {
        let grid = Vec2::new(map.tile_width as f32, map.tile_height as f32);
        let offset = leaf.settings.offset;
        let mut uses: FxHashMap<(usize, u32), Use> = FxHashMap::default();
        let mut pieces: BTreeMap<Terrain, Vec<Aabb>> = BTreeMap::new();
        let mut stamps = Vec::new();
        for (x, y) in painted(cells, map.render_order) {
            let Some(cell) = cells.get_tile(x, y) else { continue };
            let key = (cell.tileset_index(), cell.id());
            if let Entry::Vacant(unknown) = uses.entry(key) {
                let found = self.use_of(&cell, grid, &leaf.settings).map_err(|mut problem| {
                    problem.message += &format!(" (painted at column {x}, row {y})");
                    problem.or_at(self.place_of_cell(leaf.node, x, y))
                });
                unknown.insert(found?);
            }
            let Use { tile, area, terrain, shapes } = &uses[&key];
            let flips =
                Flips { diagonal: cell.flip_d, horizontal: cell.flip_h, vertical: cell.flip_v };
            let square = area_at(Vec2::new(x as f32, y as f32) * grid, grid);
            let mut area = moved(*area, Vec2::new(square.min.x, square.max.y));
            if flips.diagonal {
                let size = area.size();
                area =
                    area_at(Vec2::new(area.min.x, area.max.y - size.x), Vec2::new(size.y, size.x));
            }
            stamps.push(Stamp { area: moved(area, offset), tile: *tile, flips });
            self.painted = self.painted.max(square.max + offset);
            let Some(terrain) = terrain else { continue };
            self.pieces += shapes.len().max(1);
            if self.pieces > MAX_CELLS {
                return Err(format!("the map is over its limit of {MAX_CELLS} solid shapes").into());
            }
            let pieces = pieces.entry(terrain.clone()).or_default();
            pieces.extend(shapes.iter().map(|share| terrain::part_of(area, *share, flips)));
            pieces.extend(shapes.is_empty().then_some(square));
        }
        for (terrain, pieces) in pieces {
            leaf.settings.check_plays()?;
            for block in terrain::merge(pieces, terrain.is_one_way()) {
                self.place(
                    block_of(&terrain, moved(block, offset)),
                    self.file.part(leaf.node.range()),
                )?;
            }
        }
        Ok(stamps)
    }

    fn use_of(&mut self, cell: &LayerTile, grid: Vec2, layer: &Inherited) -> Result<Use, Problem> {
        let (set, id) = (cell.get_tileset(), cell.id());
        let data = tiles::known(set, id)?;
        let tile = self.catalog.tile(set, id)?;
        let pixels = self.catalog.size_of(tile);
        let size = if set.tile_render_size == TileRenderSize::Grid { grid } else { pixels };
        let corner = Vec2::new(set.offset_x as f32, set.offset_y as f32 - size.y);
        let area = area_at(corner, size);
        if layer.terrain.solid == Some(false) && layer.terrain.prefab.is_none() {
            return Ok(Use { tile, area, terrain: None, shapes: Vec::new() });
        }
        let at_tile = |message| Problem { place: self.catalog.place_of(set, id), message };
        let shapes = terrain::collision_shapes(&data, pixels).map_err(at_tile)?;
        let mut terrain = Terrain::read("tile", &data.properties).map_err(at_tile)?;
        if terrain.prefab.is_some() && !terrain.is_one_way() {
            // Its prefab says whether it is solid, and not the layer that it was painted on.
            terrain.solid.get_or_insert(false);
        }
        let mut terrain = terrain.within(&layer.terrain);
        if !shapes.is_empty() && terrain.prefab.is_none() {
            terrain.solid.get_or_insert(true);
        }
        Ok(Use { tile, area, terrain: terrain.plain(), shapes })
    }

    /// Where a cell is written, if the layer is plain CSV.
    fn place_of_cell(&self, layer: Node, x: i32, y: i32) -> Option<Place> {
        let data = layer.children().find(|node| node.attribute("encoding") == Some("csv"))?;
        let written = data.first_child().filter(|_| data.first_element_child().is_none())?.range();
        let text = layer.document().input_text();
        let index = i64::from(y) * whole(layer, "width") + i64::from(x);
        let cell = text[written].split(',').nth(index as usize)?.trim();
        let start = cell.as_ptr().addr() - text.as_ptr().addr();
        Some(self.file.part(start..start + cell.len()))
    }
}

/// The column and row of each cell that holds a tile, in drawing order.
fn painted(cells: &TileLayer, order: RenderOrder) -> Vec<(i32, i32)> {
    let blocks = match cells {
        TileLayer::Finite(all) => vec![(0, 0, all.width() as i32, all.height() as i32)],
        TileLayer::Infinite(all) => {
            let (width, height) = (ChunkData::WIDTH as i32, ChunkData::HEIGHT as i32);
            all.chunk_data().map(|((x, y), _)| (x * width, y * height, width, height)).collect()
        }
    };
    let within = |(left, top, width, height): (i32, i32, i32, i32)| {
        (top..top + height).flat_map(move |y| (left..left + width).map(move |x| (x, y)))
    };
    let is_painted = |(x, y): &(i32, i32)| cells.get_tile(*x, *y).is_some();
    let mut painted: Vec<_> = blocks.into_iter().flat_map(within).filter(is_painted).collect();
    painted.sort_unstable_by_key(|&(x, y)| match order {
        RenderOrder::RightDown => (y, x),
        RenderOrder::RightUp => (-y, x),
        RenderOrder::LeftDown => (y, -x),
        RenderOrder::LeftUp => (-y, -x),
    });
    painted
}

/// The unseen entity that does for a block of tiles what they stand for.
fn block_of(terrain: &Terrain, area: Aabb) -> Placed {
    let mut placed = Placed { prefab: terrain.prefab.clone(), ..Placed::default() };
    let centre = (area.min + area.max) / 2.0;
    placed.own.set::<TransformComponent>("x", number(centre.x));
    placed.own.set::<TransformComponent>("y", number(centre.y));
    super::set_box(&mut placed.own, area.size());
    super::hide(&mut placed.own);
    terrain.apply(&mut placed.own);
    placed
}
