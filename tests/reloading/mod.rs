//! Saving files while the game runs.

mod kept;
mod mistakes;
mod scenes;
mod scripts;
mod side_effects;
mod watcher;
