//! The studio: rewind the fight, save, and see what would have happened.

pub mod editor;
pub mod film;
mod panels;
pub mod paths;
pub mod phases;
mod runner;
mod sources;
mod take;
mod tape;
pub mod timeline;
mod worker;

pub use panels::Studio;
