//! A sheet's frame or a built-in shape, as `draw.sprite` and the HUD show it.

use super::shapes::ATLAS;
use super::{Style, Texture};
use crate::math::Vec2;
use crate::scene::Scene;
use crate::schema::Color;
use crate::state::{Picture, TEXT_SIZE};

/// Lengths are units, at its own size.
#[derive(Clone)]
pub struct Image {
    pub texture: Texture,
    source: [u16; 4],
    half: Vec2,
    /// The box that it is laid out by, which leaves out a halo and takes in what was trimmed.
    pub size: Vec2,
    /// The middle of its pixels, and its pivot, from that box's top left corner.
    pub centre: Vec2,
    pub pivot: Vec2,
}

impl Image {
    /// `seconds` is how long its animation has played. `None` if a save has taken it away.
    pub fn of(scene: &Scene, picture: &Picture, frame: u32, seconds: f64) -> Option<Self> {
        let Some(sheet) = scene.settings.sheets.get(&picture.name) else {
            let (cell, size) = (ATLAS.cell(picture.shape()?), Vec2::splat(TEXT_SIZE));
            let (texture, middle) = (ATLAS.texture.clone(), size / 2.0);
            let half = cell.span * middle;
            return Some(Self {
                texture,
                source: cell.source,
                half,
                size,
                centre: middle,
                pivot: middle,
            });
        };
        let image = scene.media.images.get(&sheet.image)?;
        let animation = picture.animation.as_ref().and_then(|name| sheet.animations.get(name));
        let frame = sheet.cut(image, animation.map_or(frame, |it| it.frame_at(seconds)))?;
        Some(Self {
            texture: Texture::art(image, sheet.smooth),
            source: frame.source,
            half: frame.half(),
            size: frame.size,
            centre: frame.centre,
            pivot: frame.pivot,
        })
    }

    /// What makes it so high, if a height is asked for.
    pub fn scale_for(&self, height: Option<f32>) -> f32 {
        height.map_or(1.0, |height| height / self.size.y)
    }

    /// A negative scale mirrors it.
    pub fn style(&self, scale: Vec2, tint: Color, glow: bool) -> Style {
        Style { half: self.half * scale, source: self.source, tint, flash: 0, glow }
    }
}
