//! An object as it is written, with what its template and its tile give it.

use std::rc::Rc;

use super::Builder;
use super::art::{Flips, area_at};
use super::cells::Gid;
use super::element::{self, Element, ID, LENGTH, POSITION};
use super::grid::Grid;
use super::properties::{self, Properties};
use super::report::Problem;
use super::sources::Limit;
use super::tiles::{Tile, class_of};
use super::tileset::Numbering;
use crate::assets::resolve;
use crate::math::{Aabb, Vec2, trig};
use crate::schema::Text;

#[derive(Clone, Default, PartialEq)]
pub enum Shape {
    #[default]
    Rectangle,
    /// An ellipse or a capsule.
    Round,
    Point,
    Text,
    Polyline(Rc<[Vec2]>),
    Polygon(Rc<[Vec2]>),
}

#[derive(Clone, Default)]
pub struct Object {
    pub id: u32,
    pub name: Option<Text>,
    pub class: Option<Text>,
    pub position: Vec2,
    pub size: Vec2,
    /// Degrees clockwise, about its position.
    pub rotation: f32,
    /// `None` is opaque.
    pub opacity: Option<f32>,
    pub is_hidden: bool,
    pub shape: Shape,
    pub tile: Option<(Rc<Tile>, Flips)>,
    pub properties: Properties,
}

impl Object {
    /// This, with what an element says laid over it, apart from its tile and its opacity.
    pub fn with(mut self, element: &Element) -> Result<Self, Problem> {
        self.id = element.number("id", ID)?.unwrap_or(0);
        if let Some(name) = element.get("name") {
            self.name = (!name.is_empty()).then(|| name.into());
        }
        self.class = class_of(element).or(self.class);
        self.position = element.pair(["x", "y"], POSITION, Vec2::ZERO)?;
        self.size = element.pair(["width", "height"], POSITION, self.size)?;
        self.rotation = element.number("rotation", POSITION)?.unwrap_or(self.rotation);
        self.is_hidden = element.flag("visible")?.map_or(self.is_hidden, |visible| !visible);
        self.properties.extend(properties::of(element));
        for child in &element.children {
            self.shape = match &*child.name {
                "ellipse" | "capsule" => Shape::Round,
                "point" => Shape::Point,
                "text" => Shape::Text,
                "polyline" => Shape::Polyline(points(child)?),
                "polygon" => Shape::Polygon(points(child)?),
                _ => continue,
            };
        }
        Ok(self)
    }

    /// A path's points as seen from its position. A polygon ends where it began.
    pub fn path(&self) -> Option<Vec<Vec2>> {
        match &self.shape {
            Shape::Polyline(points) => Some(points.to_vec()),
            Shape::Polygon(points) => Some(points.iter().chain(points.first()).copied().collect()),
            _ => None,
        }
    }

    /// What it covers as seen from its position, before it is turned. It is empty for a point, a
    /// path or a text.
    pub fn area(&self, is_isometric: bool) -> Aabb {
        match (&self.tile, &self.shape) {
            (Some((tile, _)), _) => {
                let size = Vec2::select(self.size.cmpeq(Vec2::ZERO), tile.size, self.size.abs());
                let usual = Vec2::new(if is_isometric { 0.5 } else { 0.0 }, 1.0);
                tile.drawn_in(area_at(-size * tile.set.anchor.unwrap_or(usual), size))
            }
            (None, Shape::Rectangle | Shape::Round) => Aabb::spanning(Vec2::ZERO, self.size),
            _ => Aabb::spanning(Vec2::ZERO, Vec2::ZERO),
        }
    }

    pub fn turned(&self, local: Vec2) -> Vec2 {
        trig::direction(f64::from(self.rotation).to_radians()).rotate(local)
    }

    /// Where one of its own points is. A grid's slant moves a tile object, and does not bend it.
    pub fn in_world(&self, grid: &Grid, offset: Vec2, local: Vec2) -> Vec2 {
        let local = if self.tile.is_some() { local } else { grid.vector(local) };
        offset + grid.point(self.position) + self.turned(local)
    }

    /// How many values a copy of it holds.
    fn weight(&self) -> usize {
        let points = match &self.shape {
            Shape::Polyline(points) | Shape::Polygon(points) => points.len(),
            _ => 0,
        };
        points + self.properties.len() + self.tile.as_ref().map_or(0, |(it, _)| it.properties.len())
    }
}

fn points(path: &Element) -> Result<Rc<[Vec2]>, Problem> {
    let point = |text: &str| -> Result<Vec2, String> {
        let (x, y) = text.split_once(',').unwrap_or((text, ""));
        let [x, y] = [x, y].map(|text| element::number("points", text, POSITION));
        Ok(Vec2::new(x?, y?))
    };
    let points = path.get("points").unwrap_or_default().split_whitespace().map(point);
    points.collect::<Result<_, _>>().map_err(|message| path.problem(message))
}

impl Builder<'_> {
    pub fn read_object(
        &mut self,
        element: &Element,
        numbering: &Numbering,
    ) -> Result<Object, Problem> {
        let base = match element.get("template") {
            Some(name) => self.template(resolve(element.place.file(), name)?)?,
            None => Object::default(),
        };
        let mut object = self.lay_over(base, element, numbering)?;
        self.sources.spend(Limit::VALUES, object.weight())?;
        if let Some((tile, _)) = &object.tile {
            let own = std::mem::replace(&mut object.properties, tile.properties.clone());
            object.properties.extend(own);
            object.class = object.class.or_else(|| tile.class.clone());
        }
        Ok(object)
    }

    fn lay_over(
        &mut self,
        base: Object,
        element: &Element,
        numbering: &Numbering,
    ) -> Result<Object, Problem> {
        let mut object = base.with(element)?;
        let opacity = self.report.or_usual(&element.place, element.number("opacity", LENGTH));
        object.opacity = opacity.or(object.opacity).filter(|opacity| *opacity < 1.0);
        let gid = Gid(element.number("gid", ID)?.unwrap_or(0));
        if gid.number() != 0 {
            object.tile = Some((self.tile(numbering, gid.number(), element)?, gid.flips()));
        }
        Ok(object)
    }

    fn template(&mut self, path: String) -> Result<Object, Problem> {
        if !self.templates.contains_key(&path) {
            let template = self.read_template(&path);
            self.templates.insert(path.clone(), template);
        }
        self.templates[&path].clone()
    }

    fn read_template(&mut self, path: &str) -> Result<Object, Problem> {
        let root = self.sources.open("template", path, &mut self.report)?;
        let object =
            root.child("object").ok_or_else(|| root.problem("a template needs an object"))?;
        if object.get("template").is_some() {
            return Err(object.problem("a template's object cannot have a `template` of its own"));
        }
        let numbering = self.tilesets(&root)?;
        self.lay_over(Object::default(), object, &numbering).map_err(|it| it.or_at(&object.place))
    }
}
