use std::sync::Arc;

use super::{Component, Derived};
use crate::math::{Polygon, Shape, StateHasher, Vec2};
use crate::schema::{FieldValue, Kind, Map, Value, record};

record! {
    /// What can be hit: a box (`width` and `height`), a circle (`radius`), a capsule (`radius` and
    /// `length`) or a polygon (`points`). Touching edges is not overlap, and boxes and polygons
    /// ignore rotation.
    #[non_exhaustive]
    pub struct HitboxComponent as "hitbox" {
        /// A box's width.
        width: Option<f32> = None => Kind::Optional(&Kind::POSITIVE),
        /// A box's height.
        height: Option<f32> = None => Kind::Optional(&Kind::POSITIVE),
        /// A circle's or capsule's radius.
        radius: Option<f32> = None => Kind::Optional(&Kind::POSITIVE),
        /// How far a capsule reaches from the entity, along a missile's direction or any other
        /// entity's rotation. It hits whatever it turns across, if it turns a quarter turn or less
        /// in one tick.
        length: Option<f32> = None => Kind::Optional(&Kind::NON_NEGATIVE),
        /// The corners of a convex polygon about the entity's position, in order, either way round.
        /// On a `solid`, that makes a slope.
        points: Points = Points(None) => Kind::Optional(&Kind::List(&Kind::Pair(&Kind::REAL))),
        /// Moves the shape right of the entity's centre.
        offset_x: f32 = 0.0 => Kind::REAL,
        /// Moves the shape below the entity's centre.
        offset_y: f32 = 0.0 => Kind::REAL,
        /// A trigger detects touches but blocks nothing, even if the entity has `solid`.
        is_trigger: bool = false => Kind::Flag,
    }
}

/// The polygon that a hitbox's `points` make, if it has any.
#[derive(Clone, Debug, PartialEq)]
pub struct Points(Option<Polygon>);

fn polygon_of(points: &Value) -> Result<Polygon, String> {
    Polygon::new(&<Arc<[Vec2]>>::from_value(points))
}

impl FieldValue for Points {
    fn to_value(&self) -> Value {
        let list = |polygon: &Polygon| polygon.points().iter().map(Vec2::to_value).collect();
        self.0.as_ref().map(list).map_or(Value::None, Value::List)
    }

    /// `settle` refuses points that make no polygon.
    fn from_value(value: &Value) -> Self {
        Self(matches!(value, Value::List(_)).then(|| polygon_of(value).ok()).flatten())
    }

    /// Other shapes keep the hash that they had before there were polygons.
    #[inline]
    fn feed(&self, hasher: &mut StateHasher) {
        self.0.iter().flat_map(Polygon::points).for_each(|point| point.feed(hasher));
    }
}

/// The fields of a box, of a round shape and of a polygon.
const SHAPES: [&[&str]; 3] = [&["width", "height"], &["radius", "length"], &["points"]];

fn gives(fields: &Map, shape: &[&str]) -> bool {
    shape.iter().any(|name| fields.get(*name).is_some_and(|value| *value != Value::None))
}

impl Component for HitboxComponent {
    const RESERVES_NAME: bool = true;
    const DERIVES: &'static [Derived] = &[Derived::Turning, Derived::Flight];

    /// A new shape replaces the old one.
    fn merge(base: &mut Map, over: &Map) {
        for given in SHAPES.into_iter().filter(|shape| gives(over, shape)) {
            let is_of_a_shape = |name: &str| SHAPES.iter().any(|shape| shape.contains(&name));
            base.retain(|name, _| given.contains(&&**name) || !is_of_a_shape(name));
        }
        base.extend(over.clone());
    }

    fn settle(&mut self, changed: &Map, _is_new: bool) -> Result<(), String> {
        let given @ [is_box, is_round, is_polygon] = SHAPES.map(|shape| gives(changed, shape));
        if is_polygon && self.polygon().is_none() {
            polygon_of(&changed["points"]).map_err(|why| format!("`hitbox.points` {why}"))?;
        }
        if given.contains(&true) {
            (self.width, self.height) =
                if is_box { (self.width, self.height) } else { (None, None) };
            (self.radius, self.length) =
                if is_round { (self.radius, self.length) } else { (None, None) };
            self.points.0.take_if(|_| !is_polygon);
        }
        match (self.width, self.height, self.radius, self.length, self.polygon()) {
            (Some(_), Some(_), None, None, None)
            | (None, None, Some(_), _, None)
            | (None, None, None, None, Some(_)) => Ok(()),
            _ => {
                Err("a `hitbox` needs either `width` and `height`, or `radius`, or `points`".into())
            }
        }
    }
}

impl HitboxComponent {
    /// The shape, and its centre as seen from the entity. Only a capsule asks for `facing`.
    /// For a polygon this is its bounding box.
    #[inline]
    pub(crate) fn shape(&self, facing: impl FnOnce() -> Vec2) -> (Shape, Vec2) {
        let offset = Vec2::new(self.offset_x, self.offset_y);
        match (self.radius, self.length) {
            (Some(radius), Some(length)) => {
                let shape = Shape::capsule(facing() * length, radius);
                (shape, offset + shape.half_spine)
            }
            (Some(radius), None) => (Shape::circle(radius), offset),
            (None, _) => {
                if let Some(polygon) = self.polygon() {
                    return (polygon.bounds(), offset + polygon.centre());
                }
                let size = Vec2::new(self.width.unwrap_or(0.0), self.height.unwrap_or(0.0));
                (Shape::rectangle(size), offset)
            }
        }
    }

    /// It is measured from the centre that `shape` gives.
    #[inline]
    pub(crate) fn polygon(&self) -> Option<&Polygon> {
        self.points.0.as_ref()
    }

    pub(crate) fn is_capsule(&self) -> bool {
        self.radius.is_some() && self.length.is_some()
    }

    /// How far it can extend from the entity along either axis, whichever way it faces.
    #[inline]
    pub(crate) fn reach(&self) -> f32 {
        let (shape, centre) = self.shape(|| Vec2::ZERO);
        (shape.extent() + centre.abs()).max_element() + self.length.unwrap_or(0.0)
    }
}
