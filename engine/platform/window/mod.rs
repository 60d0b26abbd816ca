//! The window, with its OpenGL painter, keyboard, mouse and gamepads.

mod canvas;
mod controller;
mod gl;
mod identity;
pub mod keyboard;
pub mod pads;
pub mod upload;

use std::time::Duration;

use eframe::egui::{Theme, ViewportBuilder, vec2};

pub use canvas::{Canvas, Placement};
pub use controller::{Controller, WHEEL_KEYS};
pub use identity::Identity;

use super::exit::NoWindow;
use crate::math::Vec2;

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
