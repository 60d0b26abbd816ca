//! A window on a desktop, through eframe.

use std::sync::Arc;
use std::time::Duration;

pub use eframe::egui::Painter;
use eframe::egui::{Color32, Context, PaintCallback, Theme, ViewportBuilder, ViewportCommand};
use eframe::egui_glow::CallbackFn;
use emath::{GuiRounding, Rect, vec2};

use super::{Canvas, Identity, Placement, Window};
use crate::draw::DrawList;
use crate::math::Vec2;
use crate::platform::exit::NoWindow;

/// Where the display sets no pace, frames come no faster than this.
pub const SHORTEST_FRAME: Duration = Duration::from_millis(4);
/// The window opens no larger than this, in points, which fits a laptop.
const LARGEST: Vec2 = Vec2::new(1280.0, 760.0);

/// Opens a window that suits a screen of `size` units, and returns when it is closed.
pub fn open<A: eframe::App>(
    identity: Identity,
    size: Vec2,
    is_fullscreen: bool,
    make: impl FnOnce(Canvas) -> A,
) -> Result<(), NoWindow> {
    // A whole number of pixels to a unit keeps pixel art even.
    let fit = (LARGEST / size).min_element();
    let size = (size * if fit >= 2.0 { fit.floor() } else { fit }).max(Vec2::splat(200.0));
    let viewport = ViewportBuilder::default().with_inner_size(vec2(size.x, size.y));
    let mut viewport = viewport.with_title(identity.title).with_app_id(identity.id);
    (viewport.icon, viewport.fullscreen) = (identity.icon, Some(is_fullscreen));
    let options = eframe::NativeOptions {
        viewport,
        dithering: false,
        clipboard_shortcuts: false,
        ..Default::default()
    };
    let start = |context: &eframe::CreationContext| {
        context.egui_ctx.set_theme(Theme::Dark);
        let canvas = Canvas::new(context.gl.as_ref().ok_or("there is no OpenGL")?)?;
        Ok(Box::new(make(canvas)) as Box<dyn eframe::App>)
    };
    eframe::run_native("volley", options, Box::new(start)).map_err(|error| {
        // winit puts a place in its own source before the cause.
        let text = error.to_string();
        let cause = text.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": "));
        NoWindow(cause.map_or(&*text, |(_, cause)| cause).to_owned())
    })
}

impl Window for Context {
    fn now(&self) -> f64 {
        self.input(|input| input.time)
    }

    fn pixels_per_point(&self) -> f32 {
        Context::pixels_per_point(self)
    }

    fn is_fullscreen(&self) -> Option<bool> {
        self.input(|input| input.viewport().fullscreen)
    }

    fn set_fullscreen(&self, is_fullscreen: bool) {
        self.send_viewport_cmd(ViewportCommand::Fullscreen(is_fullscreen));
    }

    fn close(&self) {
        self.send_viewport_cmd(ViewportCommand::Close);
    }
}

impl Canvas {
    /// Lists are painted in the order that they are shown, so a ghost can go over a frame.
    pub fn show(&self, painter: &Painter, area: Rect, list: &Arc<DrawList>) -> Placement {
        let placement = self.place(area, list, painter.pixels_per_point());
        let rect = placement.rect.round_to_pixels(painter.pixels_per_point());
        let [red, green, blue, alpha] = list.background.0;
        painter.rect_filled(rect, 0, Color32::from_rgba_unmultiplied(red, green, blue, alpha));
        if let Some(shared) = self.painter.clone() {
            let list = list.clone();
            let callback = CallbackFn::new(move |info, egui| {
                if let Ok(mut painter) = shared.lock() {
                    let at = info.viewport_in_pixels();
                    let viewport = [at.left_px, at.from_bottom_px, at.width_px, at.height_px];
                    painter.paint(egui.gl(), &list, viewport);
                }
            });
            painter.add(PaintCallback { rect, callback: Arc::new(callback) });
        }
        placement
    }
}
