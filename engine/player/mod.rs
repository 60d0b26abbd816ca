//! Plays a game for a person. It is all that a bundle needs, and it does not know the studio.

pub mod bundle;
#[cfg(not(target_os = "emscripten"))]
pub mod coop;
pub mod headless;
#[cfg(target_os = "emscripten")]
pub mod page;
#[cfg(feature = "window")]
pub mod pause;
pub mod pilot;
pub mod report;
pub mod session;
#[cfg(feature = "window")]
pub mod window;
