//! The studio: rewind the fight, save, and see what would have happened.

mod checkpoints;
pub mod editor;
mod frame_builder;
pub mod frame_cache;
mod frontend;
pub mod numbers;
mod panels;
pub mod paths;
pub mod phases;
pub mod replay_start;
mod route_search;
pub mod store;
pub mod timeline;

pub use frontend::Studio;
