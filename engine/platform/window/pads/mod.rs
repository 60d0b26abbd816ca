//! Gamepads, as events that are the same on every system.

#[cfg(not(any(target_os = "linux", target_os = "emscripten")))]
mod gilrs;
#[cfg(target_os = "linux")]
mod layout;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "emscripten")]
mod web;

#[cfg(all(target_os = "linux", feature = "internals"))]
pub use layout::Layout;
#[cfg(target_os = "linux")]
pub use linux::Gamepads;
#[cfg(target_os = "emscripten")]
pub use web::{Gamepads, PadState};

#[cfg(not(any(target_os = "linux", target_os = "emscripten")))]
pub use self::gilrs::Gamepads;
use crate::math::Vec2;

/// Tells one pad from the others, for as long as it is plugged in.
pub type PadId = usize;

#[derive(Clone, Debug, PartialEq)]
pub enum PadEvent {
    /// With the pad's name.
    Plugged(String),
    Unplugged,
    /// A button, by its name in `keys`, and whether it is down.
    Button(&'static str, bool),
    /// Each axis from -1 to 1, with +y down.
    LeftStick(Vec2),
    RightStick(Vec2),
}
