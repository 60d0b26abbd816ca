//! The window, with its OpenGL painter, keyboard and gamepads. It knows no game.

mod canvas;
mod controller;
mod gamepad;
mod gl;
pub mod keyboard;
pub mod upload;

pub use canvas::{Canvas, Placement};
pub use controller::{Bindings, Controller};
pub use gamepad::Gamepads;
