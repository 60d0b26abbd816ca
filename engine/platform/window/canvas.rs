//! A draw list in a part of the window, letterboxed.

use std::sync::{Arc, Mutex};

use emath::{GuiRounding, Pos2, Rect, vec2};

use super::gl::GlPainter;
use crate::draw::DrawList;
use crate::math::Vec2;

/// The default one paints only backgrounds, for tests of widgets that have no OpenGL.
#[derive(Clone, Default)]
pub struct Canvas {
    pub(super) painter: Option<Arc<Mutex<GlPainter>>>,
    /// Whether a unit is a whole number of pixels. With `None`, it is for pixel art.
    pub whole_pixels: Option<bool>,
}

/// Where a frame is in the window.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub rect: Rect,
    /// Points to a unit.
    pub zoom: f32,
    corner: Vec2,
}

impl Placement {
    pub fn to_window(self, point: Vec2) -> Pos2 {
        self.rect.min + vec2(point.x - self.corner.x, point.y - self.corner.y) * self.zoom
    }

    pub fn to_world(self, point: Pos2) -> Vec2 {
        let offset = (point - self.rect.min) / self.zoom;
        self.corner + Vec2::new(offset.x, offset.y)
    }
}

impl Canvas {
    pub fn new(gl: &glow::Context) -> Result<Self, String> {
        let needs = |problem| format!("the window needs OpenGL 3.3 or OpenGL ES 3: {problem}");
        let painter = Arc::new(Mutex::new(GlPainter::new(gl).map_err(needs)?));
        Ok(Self { painter: Some(painter), whole_pixels: None })
    }

    /// Where a list goes: as large as fits in `area`, and in its middle.
    pub fn place(&self, area: Rect, list: &DrawList, pixels_per_point: f32) -> Placement {
        let size = vec2(list.size.x, list.size.y);
        let mut zoom = (area.size() / size).min_elem();
        // An area of just the right size may be a rounding short of it.
        let whole = (zoom * pixels_per_point + 1e-4).floor();
        let is_whole = self.whole_pixels.unwrap_or(list.pixel_art) && whole >= 1.0;
        if is_whole {
            zoom = whole / pixels_per_point;
        }
        let mut rect = Rect::from_center_size(area.center(), size * zoom);
        if is_whole {
            rect = Rect::from_min_size(rect.min.round_to_pixels(pixels_per_point), size * zoom);
        }
        Placement { rect, zoom, corner: list.corner }
    }
}
