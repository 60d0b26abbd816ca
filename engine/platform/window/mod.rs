//! The window, with its OpenGL painter, keyboard, mouse and gamepads.

mod canvas;
mod controller;
#[cfg(not(target_os = "emscripten"))]
mod desktop;
mod gl;
mod host;
#[cfg(not(target_os = "emscripten"))]
mod identity;
#[cfg(not(target_os = "emscripten"))]
pub mod keyboard;
pub mod pads;
pub mod upload;
#[cfg(target_os = "emscripten")]
pub mod web;

pub use canvas::{Canvas, Placement};
pub use controller::{Controller, WHEEL_KEYS};
#[cfg(not(target_os = "emscripten"))]
pub use desktop::{Painter, SHORTEST_FRAME, open};
pub use host::Window;
#[cfg(not(target_os = "emscripten"))]
pub use identity::Identity;
#[cfg(target_os = "emscripten")]
pub use web::Painter;
