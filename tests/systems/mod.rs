//! The native systems, through scenes.

mod collision;
mod missiles;
mod motion;
mod relations;
mod solids;

use crate::support::Game;

/// A scene of entities, with other settings before them.
#[track_caller]
fn world(settings: &str, entities: &str) -> Game {
    Game::new(&format!("Scene({settings} entities: [{entities}])"), &[])
}
