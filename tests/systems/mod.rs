//! The native systems, through scenes.

mod collision;
mod crushing;
mod free_flight;
pub mod live_missiles;
mod missiles;
mod motion;
mod muzzles;
mod platforms;
mod polygons;
mod relations;
mod separation;
mod slopes;
mod solids;
mod turning;

use crate::support::Game;

/// A scene of entities, with other settings before them.
#[track_caller]
fn world(settings: &str, entities: &str) -> Game {
    Game::new(&format!("Scene({settings} entities: [{entities}])"), &[])
}
