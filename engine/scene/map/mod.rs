//! Tiled maps: tile layers as art and solids, and objects as entities of the scene.
//!
//! What cannot be used is left out with a warning. A map is refused only if it is damaged, passes a
//! limit, or would play otherwise than it says.

mod art;
mod cells;
mod convex;
mod element;
mod entities;
mod grammar;
mod grid;
mod json;
mod layers;
mod object;
mod outline;
mod palette;
mod passes;
mod properties;
mod report;
mod sources;
mod terrain;
mod tile_data;
mod tile_layer;
mod tile_shapes;
mod tiles;
mod tileset;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use art::{Repainted, Stamp, TileMap};
pub use tile_data::{CellIndex, TileData};
#[cfg(feature = "internals")]
pub use {art::Flips, art::Layer};

use super::definition::Definition;
use super::reader::{Findings, Place};
use super::{Placed, Scene};
use crate::assets::Files;
use crate::components::{CameraComponent, HitboxComponent, Spec, SpriteComponent};
use crate::math::{Aabb, Vec2};
use crate::schema::{Map, Named, Names, Value};
use element::Element;
use report::{Problem, Report};
use sources::{Limit, Sources};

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
    let (mut sources, mut report) = (Sources::new(files), Report::new(findings));
    let opened = sources.open("map", &path, &mut report);
    let opened = opened.and_then(|map| Ok((grid::Grid::read(&map)?, map)));
    let start = Place::whole(&path, &Arc::default());
    let (grid, map) = opened.map_err(|problem| report.refuse(&start, problem)).ok()?;
    let mut builder = Builder::new(scene, sources, report, grid);
    let bounds = builder.build(&map);
    let background = builder.report.or_usual(&map.place, map.color("backgroundcolor"));
    let Builder {
        sources: Sources { paths, .. },
        report: Report { warnings, .. },
        art,
        data,
        entities,
        ..
    } = builder;
    scene.sources.extend(paths);
    scene.warnings = warnings;
    scene.warnings.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
    if !given.contains_key("size") {
        (scene.origin, scene.settings.size) = (bounds.min, bounds.max);
        show_from_origin(scene);
    }
    if let Some(background) = background.filter(|_| !given.contains_key("background")) {
        scene.settings.background = background;
    }
    (scene.map, scene.tiles) = (Some(Arc::new(art)), data.map(Arc::new));
    Some(entities)
}

/// A camera that is as wide or as high as the world starts at the world's edge.
fn show_from_origin(scene: &mut Scene) {
    for (edge, [corner, side]) in
        [(scene.origin.x, ["x", "width"]), (scene.origin.y, ["y", "height"])]
    {
        let is_given = |field| {
            scene.stage.field::<CameraComponent>(field).is_some_and(|it| *it != Value::None)
        };
        if edge != 0.0 && !is_given(corner) && !is_given(side) {
            scene.stage.set::<CameraComponent>(corner, number(edge));
        }
    }
}

struct Builder<'a> {
    scene: &'a Scene,
    sources: Sources<'a>,
    report: Report<'a>,
    grid: grid::Grid,
    art: TileMap,
    data: Option<TileData>,
    entities: Vec<Definition>,
    /// How many objects have become entities, other than for their tiles' collision shapes.
    placed_objects: usize,
    /// The box round every painted cell, and that round the tile objects.
    painted: Aabb,
    decorated: Aabb,
    /// By path.
    tilesets: BTreeMap<String, Result<Rc<tileset::Tileset>, Problem>>,
    templates: BTreeMap<String, Result<object::Object, Problem>>,
    tiles: FxHashMap<(*const tileset::Tileset, u32), Rc<tiles::Tile>>,
    images: tiles::Images,
    /// What a reference to each object gives, by its id: a path's points, or else its name.
    targets: BTreeMap<u32, Value>,
    /// The ids that properties refer to, and the properties that have been searched for them.
    referred_to: BTreeSet<u32>,
    searched: FxHashSet<*const Element>,
}

impl<'a> Builder<'a> {
    fn new(scene: &'a Scene, sources: Sources<'a>, report: Report<'a>, grid: grid::Grid) -> Self {
        Self {
            scene,
            sources,
            report,
            grid,
            art: TileMap::default(),
            data: None,
            entities: Vec::new(),
            placed_objects: 0,
            painted: Aabb::EMPTY,
            decorated: Aabb::EMPTY,
            tilesets: BTreeMap::new(),
            templates: BTreeMap::new(),
            tiles: FxHashMap::default(),
            images: tiles::Images::default(),
            targets: BTreeMap::new(),
            referred_to: BTreeSet::new(),
            searched: FxHashSet::default(),
        }
    }

    /// Returns the world's edges.
    fn build(&mut self, map: &Element) -> Aabb {
        properties::leave_out(&properties::of(map), "the map", &mut self.report);
        if let Err(problem) = self.layers(map) {
            self.report.refuse(&map.place, problem);
        }
        for problem in std::mem::take(&mut self.tilesets).into_values().filter_map(Result::err) {
            self.report.forgive(&map.place, problem, "a tileset that is not used is left out");
        }
        let stated = self.grid.extent();
        let is_infinite = self.report.or_usual(&map.place, map.flag("infinite")) == Some(true);
        let Aabb { min, max } = match is_infinite {
            true if self.painted == Aabb::EMPTY => stated.union(self.decorated),
            true => self.painted,
            false => stated,
        };
        Aabb { min: min.min(Vec2::ZERO), max: Vec2::select(max.cmpgt(Vec2::ZERO), max, stated.max) }
    }

    fn has_given_up(&self) -> bool {
        self.sources.is_over() || self.report.findings.is_full()
    }

    fn place(&mut self, placed: Placed, place: &Place) -> Result<(), Problem> {
        self.sources.spend(Limit::ENTITIES, 1)?;
        placed.prefab.iter().try_for_each(|name| self.scene.check_name(Named::Prefab, name))?;
        let places =
            placed.own.iter().map(|(component, _)| (component.name(), place.clone())).collect();
        self.entities.push(Definition { placed, place: place.clone(), places });
        Ok(())
    }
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
