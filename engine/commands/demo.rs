//! Plain `volley`: the built-in demo.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::built_in::{BuiltIn, built_in_files};
use super::launch;
use crate::platform::exit::CommandResult;
use crate::platform::game::Game;
use crate::sim::Start;

const SCENE: &str = "scenes/demo.ron";

/// The checkout that cargo runs this binary from, or else that it was built in, if there is one.
fn checkout() -> Option<PathBuf> {
    let binary = std::env::current_exe().ok();
    let by_cargo = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let is_checkout =
        |folder: &&Path| folder.join(SCENE).is_file() && folder.join("engine/lib.rs").is_file();
    let around_binary = binary.iter().flat_map(|binary| binary.ancestors());
    by_cargo.as_deref().into_iter().chain(around_binary).find(is_checkout).map(Path::to_owned)
}

/// In a checkout it is the files on disk, so that edits show.
fn game(built_in: BuiltIn) -> Game {
    let embedded = || Game::new(Arc::new(built_in_files(built_in)), "demo", Start::scene(SCENE));
    checkout().and_then(|root| Game::at(&root.join(SCENE)).ok()).unwrap_or_else(embedded)
}

pub fn run(built_in: BuiltIn) -> CommandResult {
    launch::play_anywhere(game(built_in), "demo", false, launch::Options::default())
}
