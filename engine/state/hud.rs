//! Text, bars and pictures over the game, kept by key. They are not entities and are not in the hash.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::components::{SpriteShape, Tick};
use crate::diagnostics::unknown;
use crate::math::Vec2;
use crate::scene::Scene;
use crate::schema::{Color, FieldValue, Kind, Map, Named, Record, Text, Value, choice, record};
use crate::world::Clock;

pub const MAX_HUD_ITEMS: usize = 500;
pub const MAX_HUD_CHARS: usize = 1000;
/// The height of a text or a built-in shape that is given none.
pub const TEXT_SIZE: f32 = 20.0;
pub const MAX_ICONS: f32 = 100.0;

choice! {
    /// A point of the screen, or the world's origin.
    pub enum Anchor { TopLeft, Top, TopRight, Left, Center, Right, BottomLeft, Bottom, BottomRight, World }
}

impl Anchor {
    /// The nine points of a box, without `World`.
    pub const POINT: Kind = match Self::KIND {
        Kind::Choice([points @ .., _]) => Kind::Choice(points),
        other => other,
    };

    /// The one whose discriminant this is, or else `World`.
    pub fn numbered(number: u32) -> Self {
        use Anchor::*;
        let points = [TopLeft, Top, TopRight, Left, Center, Right, BottomLeft, Bottom, BottomRight];
        points.get(number as usize).copied().unwrap_or(World)
    }

    /// How far across and down the screen it is, and so which point of an item stands there.
    pub fn share(self) -> Vec2 {
        let index = if self == Self::World { Self::Center } else { self } as u8;
        Vec2::new(f32::from(index % 3), f32::from(index / 3)) / 2.0
    }
}

record! {
    /// Where and how an item of the HUD is shown.
    pub struct HudOptions as "hud" {
        /// The point of the screen that it keeps to. With `World`, `x` and `y` are its centre in
        /// the world.
        anchor: Anchor = Anchor::TopLeft => Anchor::KIND,
        /// Units to the right of the anchor.
        x: f32 = 0.0 => Kind::REAL,
        /// Units below the anchor.
        y: f32 = 0.0 => Kind::REAL,
        /// The point of the item that stands at `x` and `y`; the same as `anchor` when left out.
        align: Option<Anchor> = None => Kind::Optional(&Anchor::POINT),
        /// A text's or a picture's height in units. When left out it is 20, and for a sheet its
        /// frame's height.
        size: Option<f32> = None => Kind::Optional(&Kind::POSITIVE),
        /// A bar's width, which is 200 when left out. A text or a row of icons wraps at it.
        width: Option<f32> = None => Kind::Optional(&Kind::POSITIVE),
        /// A bar's height. One that is taller than it is wide fills upward.
        height: f32 = 10.0 => Kind::POSITIVE,
        /// Its colour.
        tint: Color = Color::WHITE => Kind::Color,
        /// Seconds after which it has faded and is removed; never when left out.
        seconds: Option<f32> = None => Kind::Optional(&Kind::NON_NEGATIVE),
        /// Higher layers are in front. Within one, drawings are at the back, then pictures, bars
        /// and text.
        layer: i32 = 0 => crate::components::LAYER,
        /// For a text: one of the scene's `fonts`.
        font: Option<Text> = None => Kind::Optional(&Kind::Name(Named::Font)),
        /// For a text: the thickness of a border round its letters. When left out, only the
        /// built-in font has one.
        outline: Option<f32> = None => Kind::Optional(&Kind::NON_NEGATIVE),
        /// That border's colour.
        outline_tint: Color = Color([0, 0, 0, 255]) => Kind::Color,
        /// For a text: shows only so many of its characters, each where it is in the whole.
        letters: Option<f32> = None => Kind::Optional(&Kind::NON_NEGATIVE),
        /// For a picture: its sheet's frame.
        frame: u32 = 0 => Kind::COUNT,
        /// For a picture: one of its sheet's animations, to play in place of `frame`.
        animation: Option<Text> = None => Kind::Optional(&Kind::Name(Named::Animation)),
        /// For icons: the length of the row. Those beyond the count are dimmed.
        max: u32 = 0 => Kind::Whole(0.0, MAX_ICONS as f64),
        /// For icons: the units between one and the next.
        spacing: f32 = 2.0 => Kind::REAL,
    }
}

impl Serialize for HudOptions {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (mut fields, defaults) = (self.to_map(), Self::default());
        fields.retain(|name, value| *value != defaults.get(name));
        fields.serialize(out)
    }
}

impl<'a> Deserialize<'a> for HudOptions {
    fn deserialize<D: serde::Deserializer<'a>>(input: D) -> Result<Self, D::Error> {
        Map::deserialize(input).map(|fields| Self::from_map(&fields))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum HudContent {
    Text(Text),
    /// How full it is, from 0 to 1.
    Bar(f32),
    /// A row of so many of a sheet or a built-in shape. An image is a row of one.
    Icons(Text, f32),
}

/// A sheet or a built-in shape, by its name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub name: Text,
    pub animation: Option<Text>,
}

impl Picture {
    /// The built-in shape of this name. A sheet of the same name hides it.
    pub fn shape(&self) -> Option<SpriteShape> {
        let is_one = shape_names().contains(&&*self.name);
        is_one.then(|| SpriteShape::from_value(&Value::Text(self.name.clone())))
    }

    pub fn check(&self, scene: &Scene, frame: u32) -> Result<(), String> {
        let (name, sheets) = (&self.name, &scene.settings.sheets);
        if sheets.contains_key(name) {
            scene.check_picture(name, self.animation.as_deref(), frame)
        } else if self.shape().is_none() {
            let valid = sheets.keys().map(|name| &**name).chain(shape_names().iter().copied());
            Err(unknown("sheet or shape", name, valid))
        } else if frame > 0 || self.animation.is_some() {
            Err(format!("`{name}` is a built-in shape, which has no `frame` or `animation`"))
        } else {
            Ok(())
        }
    }
}

fn shape_names() -> &'static [&'static str] {
    if let Kind::Choice(names) = SpriteShape::KIND { names } else { &[] }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HudItem {
    pub content: HudContent,
    pub options: HudOptions,
    /// The first tick on which it is no longer shown.
    pub gone_on: Option<Tick>,
}

impl HudItem {
    pub fn is_shown_on(&self, tick: Tick) -> bool {
        self.gone_on.is_none_or(|gone_on| tick < gone_on)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hud {
    pub items: BTreeMap<Text, HudItem>,
}

impl Hud {
    /// Shows an item in place of any with the same key. Without options, it keeps those it had.
    pub fn show(
        &mut self,
        key: &str,
        content: HudContent,
        options: Option<HudOptions>,
        clock: &Clock,
    ) -> Result<(), String> {
        let too_long = |text: &str| text.chars().nth(MAX_HUD_CHARS).is_some();
        if too_long(key) || matches!(&content, HudContent::Text(text) if too_long(text)) {
            return Err(format!("a HUD text or key can have at most {MAX_HUD_CHARS} characters"));
        }
        let old = self.items.get(key);
        let is_new = old.is_none();
        let options = options.or_else(|| Some(old?.options.clone())).unwrap_or_default();
        if is_new {
            self.items.retain(|_, item| item.is_shown_on(clock.tick));
            if self.items.len() >= MAX_HUD_ITEMS {
                return Err(format!("the HUD is at its limit of {MAX_HUD_ITEMS} texts and bars"));
            }
        }
        let gone_on = options.seconds.map(|seconds| clock.after(seconds));
        self.items.insert(key.into(), HudItem { content, options, gone_on });
        Ok(())
    }
}
