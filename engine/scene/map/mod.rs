//! Tiled maps: tile layers as art and solids, and objects as entities of the scene.

mod art;
mod cells;
mod grammar;
mod layers;
mod objects;
mod properties;
mod survey;
mod terrain;
mod tiles;

use std::collections::BTreeMap;
use std::sync::Arc;

use roxmltree::Node;

pub use art::{Stamp, TileMap};
#[cfg(feature = "internals")]
pub use {art::Flips, art::Layer};

use super::definition::Definition;
use super::reader::{Findings, Place};
use super::{Placed, Scene};
use crate::assets::{Files, xml};
use crate::components::{HitboxComponent, Spec, SpriteComponent};
use crate::diagnostics::{Fault, SourceText};
use crate::math::Vec2;
use crate::schema::{Color, Map, Named, Names, Value};

/// Over all of a map's layers.
const MAX_CELLS: usize = 4_194_304;
const MAX_MAP_ENTITIES: usize = 50_000;

/// Reads the map that the scene names, if any: its art into `scene.map`, and its entities into the
/// result. `given` holds the settings that the scene itself has, which win over the map's.
pub(super) fn read(
    scene: &mut Scene,
    given: &Map,
    files: &mut Files,
    findings: &mut Findings,
) -> Option<Vec<Definition>> {
    // A missing file is reported at the line that names it.
    let path = scene.settings.map.clone().filter(|path| files.read(path).is_ok())?;
    let faults = findings.faults.len();
    let mut survey = survey::Survey::default();
    let text = survey.run(&path, files, findings);
    scene.sources.append(&mut survey.sources);
    let text = text.filter(|_| findings.faults.len() == faults && !findings.is_full())?;
    let unreadable = |error| Fault::in_file(&path, format!("the map cannot be read: {error}"));
    let map = survey.parse(&path).map_err(|error| findings.faults.push(unreadable(error))).ok()?;
    let document = xml::parse(SourceText { file: &path, text: &text }).ok()?;
    let mut builder = Builder {
        scene,
        findings,
        file: Place::whole(&path, &text),
        catalog: tiles::Catalog::new(&survey, files),
        values: properties::Values::default(),
        entities: Vec::new(),
        paths: Vec::new(),
        painted: Vec2::ZERO,
        pieces: 0,
    };
    builder.layers(&map, document.root_element());
    let (size, art, entities) = builder.finish(&map, document.root_element());
    if !given.contains_key("size") {
        scene.settings.size = size;
    }
    if let Some(background) = map.background_color.filter(|_| !given.contains_key("background")) {
        scene.settings.background = color(background);
    }
    scene.map = Some(Arc::new(art));
    Some(entities)
}

/// A fault that is at the layer or object in hand, unless it knows a better place.
#[derive(Clone)]
struct Problem {
    place: Option<Place>,
    message: String,
}

impl<T: Into<String>> From<T> for Problem {
    fn from(message: T) -> Self {
        Self { place: None, message: message.into() }
    }
}

impl Problem {
    fn or_at(self, place: Option<Place>) -> Self {
        Self { place: self.place.or(place), ..self }
    }
}

struct Builder<'a> {
    scene: &'a Scene,
    findings: &'a mut Findings,
    file: Place,
    catalog: tiles::Catalog<'a>,
    values: properties::Values,
    entities: Vec<Definition>,
    /// The ids of the paths that have no class, and so are only there to be referred to.
    paths: Vec<(u32, Place)>,
    /// The furthest corner of any painted cell.
    painted: Vec2,
    /// How many rectangles of terrain there have been, before merging.
    pieces: usize,
}

impl Builder<'_> {
    fn report(&mut self, problem: Problem, node: Node) {
        let place = problem.place.unwrap_or_else(|| self.file.part(node.range()));
        self.findings.fault(&place, problem.message);
    }

    fn check_class(&self, placed: &Placed) -> Result<(), String> {
        placed.prefab.iter().try_for_each(|name| self.scene.check_name(Named::Prefab, name))
    }

    fn place(&mut self, placed: Placed, place: Place) -> Result<(), String> {
        if self.entities.len() >= MAX_MAP_ENTITIES {
            return Err(format!("the map is over its limit of {MAX_MAP_ENTITIES} entities"));
        }
        self.check_class(&placed)?;
        let places: BTreeMap<_, _> =
            placed.own.iter().map(|(component, _)| (component.name(), place.clone())).collect();
        self.entities.push(Definition { placed, place, places });
        Ok(())
    }

    /// The map's size, art and entities.
    fn finish(mut self, map: &tiled::Map, root: Node) -> (Vec2, TileMap, Vec<Definition>) {
        if let Some(name) = properties::sorted(&map.properties).into_keys().next() {
            let message = format!("`{name}`: properties of the whole map are not supported");
            self.report(message.into(), root);
        }
        for (_, place) in self.paths.iter().filter(|(id, _)| !self.values.used.contains(id)) {
            let message = "nothing uses this path: give it a class, or refer to it from another \
                           object's property; slopes are not supported";
            self.findings.fault(place, message);
        }
        let stated = Vec2::new(map.width as f32, map.height as f32)
            * Vec2::new(map.tile_width as f32, map.tile_height as f32);
        let size =
            if map.infinite() && self.painted.min_element() > 0.0 { self.painted } else { stated };
        (size, self.catalog.map, self.entities)
    }
}

fn color(color: tiled::Color) -> Color {
    Color([color.red, color.green, color.blue, color.alpha])
}

/// The number that was written, such as 0.1, and not its nearest `f32`.
fn number(value: f32) -> Value {
    Value::Number(value.to_string().parse().unwrap_or(value.into()))
}

fn set_box(spec: &mut Spec, size: Vec2) {
    spec.set::<HitboxComponent>("width", number(size.x));
    spec.set::<HitboxComponent>("height", number(size.y));
}

/// The map's own art shows it, or it is only a marker.
fn hide(spec: &mut Spec) {
    spec.set::<SpriteComponent>("hidden", Value::Flag(true));
}
