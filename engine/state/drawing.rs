//! What one call of `draw` shows.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::hud::{Anchor, Picture};
use crate::components::EntityId;
use crate::math::Vec2;
use crate::schema::{Color, Text};

pub const MAX_TEXT_CHARS: usize = 10_000;
pub const MAX_POLYGON_POINTS: usize = 1000;

/// Stands for an option that is left out, where none may be negative.
const LEFT_OUT: f32 = -1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Line,
    Rect,
    Circle,
    Polygon,
    Sprite,
    Text,
}

impl Form {
    pub const ALL: [Self; 6] =
        [Self::Line, Self::Rect, Self::Circle, Self::Polygon, Self::Sprite, Self::Text];
}

/// A call's numbers, as Lua writes them and co-op compares them. Those from `x` on are all `f32`.
/// The options' meanings are in `DrawOptions`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct Numbers {
    /// The entity that it is placed from, or 0.
    pub parent: f64,
    pub form: u32,
    pub anchor: u32,
    /// An `Anchor`, of which `World` stands for none.
    pub align: u32,
    pub tint: u32,
    pub outline_tint: u32,
    pub has_outline_tint: u32,
    pub glow: u32,
    pub flip_x: u32,
    pub flip_y: u32,
    pub x: f32,
    pub y: f32,
    /// A line's other end, a rectangle's size, or a circle's radius twice.
    pub extent_x: f32,
    pub extent_y: f32,
    pub layer: f32,
    pub opacity: f32,
    pub rotation: f32,
    pub width: f32,
    pub outline: f32,
    pub corner_radius: f32,
    pub size: f32,
    pub scale: f32,
    pub seconds: f32,
    pub letters: f32,
    pub frame: f32,
}

/// What a call has besides numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Detail {
    Points(Vec<Vec2>),
    Picture(Picture),
    Text { text: Text, font: Option<Text> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drawing {
    pub numbers: Numbers,
    pub detail: Option<Arc<Detail>>,
    /// The entity whose script drew it, if it is to stay while that is frozen. Guests are not told.
    pub drawn_by: EntityId,
}

impl Numbers {
    pub const WORDS: usize = size_of::<Self>() / 4;

    pub const DEFAULT: Self = Self {
        parent: 0.0,
        form: 0,
        anchor: Anchor::World as u32,
        align: Anchor::World as u32,
        tint: u32::MAX,
        outline_tint: 0,
        has_outline_tint: 0,
        glow: 0,
        flip_x: 0,
        flip_y: 0,
        x: 0.0,
        y: 0.0,
        extent_x: 0.0,
        extent_y: 0.0,
        layer: 0.0,
        opacity: 1.0,
        rotation: 0.0,
        width: LEFT_OUT,
        outline: LEFT_OUT,
        corner_radius: 0.0,
        size: LEFT_OUT,
        scale: 1.0,
        seconds: LEFT_OUT,
        letters: LEFT_OUT,
        frame: 0.0,
    };

    /// An option that may be left out.
    pub fn given(option: f32) -> Option<f32> {
        (option >= 0.0).then_some(option)
    }

    pub fn form(&self) -> Option<Form> {
        Form::ALL.get(self.form as usize).copied()
    }

    pub fn anchor(&self) -> Anchor {
        Anchor::numbered(self.anchor)
    }

    /// How far across and down it is the point that stands at `x` and `y`.
    pub fn align(&self) -> Option<Vec2> {
        Some(Anchor::numbered(self.align)).filter(|it| *it != Anchor::World).map(Anchor::share)
    }

    pub fn tint(&self) -> Color {
        Color(self.tint.to_le_bytes())
    }

    pub fn outline_tint(&self) -> Option<Color> {
        (self.has_outline_tint != 0).then_some(Color(self.outline_tint.to_le_bytes()))
    }

    /// Whether a script could have made it, as far as drawing it depends on that.
    pub fn is_sound(&self) -> bool {
        let words: [f32; Self::WORDS] = bytemuck::cast(*self);
        let reals = &words[std::mem::offset_of!(Self, x) / 4..];
        self.parent.is_finite()
            && reals.iter().all(|real| real.is_finite())
            && self.layer.abs() <= 1000.0
    }
}

impl Detail {
    /// Its letters or points.
    pub fn weight(&self) -> usize {
        match self {
            Self::Points(points) => points.len(),
            Self::Picture(_) => 0,
            Self::Text { text, .. } => text.chars().count(),
        }
    }

    pub fn check(&self) -> Result<(), String> {
        match (self, self.weight()) {
            (Self::Points(_), count) if !(3..=MAX_POLYGON_POINTS).contains(&count) => {
                Err(format!("a polygon must have 3 to {MAX_POLYGON_POINTS} points, not {count}"))
            }
            (Self::Points(points), _) if !points.iter().all(|point| point.is_finite()) => {
                Err("a polygon's points must be finite numbers (f32)".into())
            }
            (Self::Text { .. }, count) if count > MAX_TEXT_CHARS => {
                Err(format!("a text can have at most {MAX_TEXT_CHARS} characters"))
            }
            _ => Ok(()),
        }
    }
}

impl Drawing {
    pub fn weight(&self) -> usize {
        self.detail.as_deref().map_or(0, Detail::weight)
    }
}
