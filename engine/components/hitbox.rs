use legion::world::Duplicate;

use super::{Component, Derived};
use crate::math::{Shape, Vec2};
use crate::schema::{Kind, Map, Value, record};

record! {
    /// What can be hit: a box (`width` and `height`), a circle (`radius`) or a capsule (`radius`
    /// and `length`). Touching edges is not overlap, and boxes ignore rotation.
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
        /// Moves the shape right of the entity's centre.
        offset_x: f32 = 0.0 => Kind::REAL,
        /// Moves the shape below the entity's centre.
        offset_y: f32 = 0.0 => Kind::REAL,
        /// A trigger detects touches but blocks nothing, even if the entity has `solid`.
        is_trigger: bool = false => Kind::Flag,
    }
}

const BOX_FIELDS: [&str; 2] = ["width", "height"];
const ROUND_FIELDS: [&str; 2] = ["radius", "length"];

fn gives(fields: &Map, shape: [&str; 2]) -> bool {
    shape.iter().any(|name| fields.get(*name).is_some_and(|value| *value != Value::None))
}

impl Copy for HitboxComponent {}

impl Component for HitboxComponent {
    const RESERVES_NAME: bool = true;
    const DERIVES: &'static [Derived] = &[Derived::Turning, Derived::Flight];
    const ALLOW_CLONING: fn(&mut Duplicate) = Duplicate::register_copy::<Self>;

    /// A new shape replaces the old one.
    fn merge(base: &mut Map, over: &Map) {
        for (given, replaced) in [(BOX_FIELDS, ROUND_FIELDS), (ROUND_FIELDS, BOX_FIELDS)] {
            if gives(over, given) {
                base.retain(|name, _| !replaced.contains(&&**name));
            }
        }
        base.extend(over.clone());
    }

    fn settle(&mut self, changed: &Map, _is_new: bool) -> Result<(), String> {
        match (gives(changed, BOX_FIELDS), gives(changed, ROUND_FIELDS)) {
            (true, false) => (self.radius, self.length) = (None, None),
            (false, true) => (self.width, self.height) = (None, None),
            _ => {}
        }
        match (self.width, self.height, self.radius, self.length) {
            (Some(_), Some(_), None, None) | (None, None, Some(_), _) => Ok(()),
            _ => Err("a `hitbox` needs either `width` and `height`, or `radius`".into()),
        }
    }
}

impl HitboxComponent {
    /// The shape, and its centre as seen from the entity. Only a capsule asks for `facing`.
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
                let size = Vec2::new(self.width.unwrap_or(0.0), self.height.unwrap_or(0.0));
                (Shape::rectangle(size), offset)
            }
        }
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
