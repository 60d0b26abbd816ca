//! A map's layers, taken out of their groups and put in order.

use super::art::{Flips, Layer, Stamp, area_at};
use super::cells::{self, Cell};
use super::element::{Element, LENGTH, POSITION};
use super::object::Object;
use super::report::Problem;
use super::sources::Limit;
use super::terrain::Terrain;
use super::tile_data::TileLayer;
use super::tileset::Numbering;
use super::{Builder, grammar, passes, properties};
use crate::math::Vec2;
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

    /// Whether entities can stand where the layer shows them.
    pub fn plays(&self) -> bool {
        self.parallax == Vec2::ONE
    }

    pub fn check_plays(&self) -> Result<(), Problem> {
        if self.plays() { Ok(()) } else { Err(ONLY_ART.into()) }
    }
}

pub const ONLY_ART: &str = "a layer with parallax can hold only art, and no solid or entity";

/// A layer that is not a group.
struct Leaf<'a> {
    element: &'a Element,
    settings: Inherited,
    objects: Vec<(Object, &'a Element)>,
}

/// A tile layer that has been read.
pub struct Painted<'a> {
    pub layer: TileLayer,
    pub element: &'a Element,
    pub settings: &'a Inherited,
}

impl Builder<'_> {
    pub fn layers(&mut self, map: &Element) -> Result<(), Problem> {
        let numbering = self.tilesets(map)?;
        let parallax_origin =
            map.pair(["parallaxoriginx", "parallaxoriginy"], POSITION, Vec2::ZERO)?;
        let mut leaves = Vec::new();
        self.flatten(map, &Inherited::top(), &numbering, &mut leaves);
        for leaf in &leaves {
            leaf.objects
                .iter()
                .for_each(|(object, _)| self.note_references(object, &leaf.settings));
        }
        // Entities are drawn at the topmost object layer that has any.
        let mut behind = None;
        let mut painted = Vec::new();
        for leaf @ Leaf { element, settings, .. } in &leaves {
            let (objects, first) = (self.placed_objects, self.entities.len());
            let (is_tiles, drawn, mut cells) =
                (element.name == "layer", self.art.layers.len(), Vec::new());
            match self.layer(leaf, &numbering, &mut cells) {
                // A script may put tiles on an empty layer.
                Ok(art) if art.stamps.is_empty() && !is_tiles || !settings.visible => {}
                Ok(art) => self.art.layers.push(Layer { parallax_origin, ..art }),
                Err(problem) => self.report.refuse(&leaf.element.place, problem),
            }
            if is_tiles {
                let layer = TileLayer {
                    name: element.get("name").unwrap_or_default().into(),
                    plays: settings.plays(),
                    art: (self.art.layers.len() > drawn).then_some(drawn),
                    entities: first..self.entities.len(),
                    offset: settings.offset,
                    cells,
                    undrawn: Vec::new(),
                    kind: 0,
                };
                painted.push(Painted { layer, element, settings });
            }
            if self.placed_objects > objects {
                behind = Some(self.art.layers.len());
            }
            if self.has_given_up() {
                break;
            }
        }
        let above = self.art.layers.iter_mut().skip(behind.unwrap_or(usize::MAX));
        above.for_each(|layer| layer.in_front = true);
        if self.report.findings.faults.is_empty() {
            self.data = self.tile_data(painted, &numbering);
        }
        Ok(())
    }

    fn flatten<'a>(
        &mut self,
        parent: &'a Element,
        outer: &Inherited,
        numbering: &Numbering,
        leaves: &mut Vec<Leaf<'a>>,
    ) {
        for element in parent.children.iter().filter(|child| grammar::is_layer(child)) {
            match self.enter(outer, element) {
                Err(problem) => self.report.refuse(&element.place, problem),
                Ok(inner) if element.name == "group" => {
                    self.flatten(element, &inner, numbering, leaves)
                }
                Ok(settings) => {
                    let objects = self.objects_in(element, numbering);
                    leaves.push(Leaf { element, settings, objects });
                }
            }
        }
    }

    fn objects_in<'a>(
        &mut self,
        layer: &'a Element,
        numbering: &Numbering,
    ) -> Vec<(Object, &'a Element)> {
        let mut objects = Vec::new();
        for element in layer.all("object").filter(|_| layer.name == "objectgroup") {
            if self.has_given_up() {
                break;
            }
            match self.read_object(element, numbering) {
                Ok(object) => objects.push((object, &**element)),
                Err(problem) => self.report.refuse(&element.place, problem),
            }
        }
        objects
    }

    fn enter(&mut self, outer: &Inherited, layer: &Element) -> Result<Inherited, Problem> {
        self.sources.spend(Limit::LAYERS, 1)?;
        let (report, place) = (&mut self.report, &layer.place);
        let tint = report.or_usual(place, layer.color("tintcolor")).unwrap_or(Color::WHITE);
        let mut tint = tint.0.map(|channel| f32::from(channel) / 255.0);
        tint[3] *=
            report.or_usual(place, layer.number("opacity", LENGTH)).unwrap_or(1.0_f32).min(1.0);
        let mode = layer.get("mode").unwrap_or("normal");
        if !["normal", "add"].contains(&mode) {
            report.warn(
                place,
                format!("the blend mode `{mode}` is left out: the layer is drawn as `normal`"),
            );
        }
        // Before Tiled 0.15 an image layer had a position, and no offset.
        let offset = match &*layer.name {
            "imagelayer" => layer.pair(["x", "y"], POSITION, Vec2::ZERO)?,
            _ => Vec2::ZERO,
        };
        Ok(Inherited {
            offset: outer.offset + layer.pair(["offsetx", "offsety"], POSITION, offset)?,
            terrain: self.terrain(properties::of(layer), "a layer")?.within(&outer.terrain),
            parallax: outer.parallax
                * layer.pair(["parallaxx", "parallaxy"], POSITION, Vec2::ONE)?,
            tint: std::array::from_fn(|channel| outer.tint[channel] * tint[channel]),
            visible: outer.visible && layer.flag("visible")?.unwrap_or(true),
            additive: outer.additive || mode == "add",
        })
    }

    /// A tile layer also fills `cells`.
    fn layer(
        &mut self,
        leaf: &Leaf,
        numbering: &Numbering,
        cells: &mut Vec<Cell>,
    ) -> Result<Layer, Problem> {
        let Leaf { element, settings, .. } = leaf;
        let mut repeat = [false; 2];
        let stamps = match &*element.name {
            "layer" => {
                *cells = cells::painted(element, self.grid.count, &mut self.sources)?;
                self.grid.sort(cells);
                self.paint(cells, element, settings, numbering)?
            }
            "objectgroup" => self.object_layer(leaf),
            _ => {
                let repeats = |axis| element.flag(axis).map(Option::unwrap_or_default);
                repeat = [repeats("repeatx")?, repeats("repeaty")?];
                let picture =
                    element.child("image").map_or(Ok(None), |image| self.picture(image))?;
                let stamp = |(tile, size)| {
                    Stamp::new(area_at(settings.offset, size), tile, Flips::default())
                };
                Vec::from_iter(picture.map(stamp))
            }
        };
        let layer = Layer {
            in_front: false,
            tint: Color(settings.tint.map(|channel| (channel * 255.0).round() as u8)),
            additive: settings.additive,
            parallax: settings.parallax,
            parallax_origin: Vec2::ZERO,
            repeat,
            passes: 0,
            stamps: Vec::new(),
            runs: Vec::new(),
        };
        Ok(layer.with_stamps(stamps))
    }

    fn object_layer(&mut self, leaf: &Leaf) -> Vec<Stamp> {
        let mut stamps = Vec::new();
        for (object, element) in &leaf.objects {
            if self.has_given_up() {
                break;
            }
            let top = self.grid.point(object.position).y;
            match self.object(object, &element.place, &leaf.settings) {
                Ok(art) => stamps.extend(art.filter(|_| !object.is_hidden).map(|art| (top, art))),
                Err(problem) => self.report.refuse(&element.place, problem),
            }
        }
        if leaf.element.get("draworder") != Some("index") {
            stamps.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        let mut stamps: Vec<_> = stamps.into_iter().map(|(_, art)| art).collect();
        if leaf.settings.plays() {
            self.decorated = stamps.iter().fold(self.decorated, |all, one| all.union(one.area));
        }
        passes::assign(&mut stamps, &self.art);
        stamps
    }
}
