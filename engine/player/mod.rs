//! Plays a game for a person. It is all that a bundle needs.

pub mod guest_window;
pub mod pilot;
pub mod session;
pub mod window;
