//! The studio: rewind the fight, save, and see what would have happened.

pub mod editor;
mod frame_builder;
pub mod frame_cache;
mod frontend;
pub mod numbers;
mod panels;
pub mod paths;
pub mod phases;
mod prerenderer;
pub mod timeline;
mod worker;

pub use frontend::Studio;
