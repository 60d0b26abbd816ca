//! Plain `volley`: the built-in demo.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, DirEntry};

use super::cli::Play;
use super::sim;
use crate::assets::MemorySource;
use crate::platform::exit::CommandResult;
use crate::platform::game::Game;
use crate::platform::terminal::say;
use crate::player::window::{self, NoWindow};
use crate::sim::Start;

const SCENE: &str = "scenes/demo.ron";
const HEADLESS_TICKS: u32 = 3600;

/// The folders that are embedded in the binary, with their names.
pub type BuiltIn<'a> = &'a [(&'a str, &'a Dir<'static>)];

pub fn built_in_files(built_in: BuiltIn) -> MemorySource {
    let mut files = Vec::new();
    for (top, folder) in built_in {
        let mut entries: Vec<&DirEntry> = folder.entries().iter().collect();
        while let Some(entry) = entries.pop() {
            entries.extend(entry.children());
            let path = format!("{top}/{}", entry.path().display()).replace('\\', "/");
            files.extend(entry.as_file().map(|file| (path, file.contents())));
        }
    }
    files.into_iter().collect()
}

/// The checkout that this binary was built in or is run from by cargo, if there is one.
fn checkout() -> Option<PathBuf> {
    let binary = std::env::current_exe().ok();
    let by_cargo = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let is_checkout =
        |folder: &&Path| folder.join(SCENE).is_file() && folder.join("engine/lib.rs").is_file();
    binary
        .iter()
        .flat_map(|binary| binary.ancestors())
        .chain(by_cargo.as_deref())
        .find(is_checkout)
        .map(Path::to_owned)
}

/// In a checkout it is the files on disk, so that edits show.
fn game(built_in: BuiltIn) -> Game {
    let embedded = || Game {
        source: Arc::new(built_in_files(built_in)),
        folder: None,
        start: Start::scene(SCENE),
    };
    checkout().and_then(|root| Game::at(&root.join(SCENE)).ok()).unwrap_or_else(embedded)
}

pub fn run(built_in: BuiltIn) -> CommandResult {
    let game = game(built_in);
    window::play(game.clone(), &window::Options::default())
        .unwrap_or_else(|why| headless(game, why))
}

fn headless(game: Game, NoWindow(why): NoWindow) -> CommandResult {
    say(why);
    say("There is no display, so the autopilot plays the demo's first minute headless.");
    let play = Play { autopilot: true, ..Play::default() };
    sim::play(game, &sim::Options { play, ticks: Some(HEADLESS_TICKS), ..sim::Options::default() })
}
