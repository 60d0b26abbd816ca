//! The studio: rewind the fight, save, and see what would have happened.

mod branch;
pub mod editor;
mod frame_builder;
pub mod frame_cache;
mod panels;
pub mod paths;
pub mod phases;
mod sources;
mod tape;
pub mod timeline;
mod worker;

pub use panels::Studio;
