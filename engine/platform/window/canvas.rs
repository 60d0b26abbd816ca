//! A draw list in a part of the window, letterboxed.

use std::sync::{Arc, Mutex};

use eframe::egui::emath::GuiRounding;
use eframe::egui::{Color32, PaintCallback, Painter, Pos2, Rect, vec2};
use eframe::egui_glow::CallbackFn;
use eframe::glow;

use super::gl::GlPainter;
use crate::draw::DrawList;
use crate::math::Vec2;

/// The default one paints only backgrounds, for tests of widgets that have no OpenGL.
#[derive(Clone, Default)]
pub struct Canvas(Option<Arc<Mutex<GlPainter>>>);

/// Where a frame is in the window.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub rect: Rect,
    /// Points to a unit.
    pub zoom: f32,
    corner: Vec2,
}

impl Placement {
    /// As large as fits in `area`, and in its middle.
    pub fn within(area: Rect, list: &DrawList) -> Self {
        let size = vec2(list.size.x, list.size.y);
        let zoom = (area.size() / size).min_elem();
        Self { rect: Rect::from_center_size(area.center(), size * zoom), zoom, corner: list.corner }
    }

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
        Ok(Self(Some(Arc::new(Mutex::new(GlPainter::new(gl).map_err(needs)?)))))
    }

    /// Lists are painted in the order that they are shown, so a ghost can go over a frame.
    pub fn show(&self, painter: &Painter, area: Rect, list: &Arc<DrawList>) -> Placement {
        let placement = Placement::within(area, list);
        let rect = placement.rect.round_to_pixels(painter.pixels_per_point());
        let [red, green, blue, alpha] = list.background.0;
        painter.rect_filled(rect, 0, Color32::from_rgba_unmultiplied(red, green, blue, alpha));
        if let Some(shared) = self.0.clone() {
            let list = list.clone();
            let callback = CallbackFn::new(move |info, egui| {
                if let Ok(mut painter) = shared.lock() {
                    painter.paint(egui.gl(), &list, info.viewport_in_pixels().width_px as f32);
                }
            });
            painter.add(PaintCallback { rect, callback: Arc::new(callback) });
        }
        placement
    }
}
