//! Saving files while the game runs.

mod scenes;
mod scripts;
mod watcher;
