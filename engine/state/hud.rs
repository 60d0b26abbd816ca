//! Text and bars over the game, kept by key. They are not entities and are not in the hash.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::components::Tick;
use crate::math::Vec2;
use crate::schema::{Color, Kind, Map, Record, Text, choice, record};
use crate::world::Clock;

pub const MAX_HUD_ITEMS: usize = 500;
pub const MAX_HUD_CHARS: usize = 1000;

choice! {
    /// A point of the screen, or the world's origin.
    pub enum Anchor { TopLeft, Top, TopRight, Left, Center, Right, BottomLeft, Bottom, BottomRight, World }
}

impl Anchor {
    /// How far across and down the screen it is, and so which point of an item stands there.
    pub fn share(self) -> Vec2 {
        let index = if self == Self::World { Self::Center } else { self } as u8;
        Vec2::new(f32::from(index % 3), f32::from(index / 3)) / 2.0
    }
}

record! {
    /// Where and how a text or a bar is shown.
    pub struct HudOptions as "hud" {
        /// The point of the screen that it keeps to. With `World`, `x` and `y` are its centre in
        /// the world.
        anchor: Anchor = Anchor::TopLeft => Anchor::KIND,
        /// Units to the right of the anchor.
        x: f32 = 0.0 => Kind::REAL,
        /// Units below the anchor.
        y: f32 = 0.0 => Kind::REAL,
        /// A text's height in units.
        size: f32 = 20.0 => Kind::POSITIVE,
        /// A bar's width.
        width: f32 = 200.0 => Kind::POSITIVE,
        /// A bar's height. One that is taller than it is wide fills upward.
        height: f32 = 10.0 => Kind::POSITIVE,
        /// Its colour.
        tint: Color = Color::WHITE => Kind::Color,
        /// Seconds after which it has faded and is removed; never when left out.
        seconds: Option<f32> = None => Kind::Optional(&Kind::NON_NEGATIVE),
        /// Higher layers are in front. Within one, text is in front of bars.
        layer: i32 = 0 => crate::components::LAYER,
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
