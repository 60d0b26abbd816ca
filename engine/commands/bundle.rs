//! `volley bundle`: this executable with a game's files on its end.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use clap::Args;

use super::project::{counted, scenes_of};
use crate::assets::{Bytes, Files, MAX_GAME_BYTES, ReadError, text_of};
use crate::platform::disk::write_whole;
use crate::platform::exit::{self, CommandResult, Failure};
use crate::platform::game::Game;
use crate::platform::terminal::print;
use crate::player::bundle::Bundle;
use crate::sim::Sim;

#[derive(Args)]
pub struct Options {
    /// The scene that the game starts with
    pub scene: PathBuf,
    /// The executable to write
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Let players open the studio and its console with F1
    #[arg(long)]
    pub studio: bool,
}

pub fn run(options: &Options) -> CommandResult {
    let (game, output) = (Game::at(&options.scene)?, &options.output);
    if options.studio && !cfg!(feature = "studio") {
        return Err(Failure::Usage("this volley was built without its `studio` feature".into()));
    }
    let (name, scene) = (game.name.clone(), game.start.scene.clone());
    let bundle = Bundle { name, scene, has_studio: options.studio, files: pack(&game, output)? };
    exit::catch_interrupts();
    match write_whole(output, |file| bundle.write(file)) {
        Err(_) if exit::interrupted() => Err(Failure::Interrupted),
        Err(why) => Err(Failure::Message(format!("cannot write {}: {why}", output.display()))),
        Ok(()) => Ok(print(format!(
            "wrote {}, with {}",
            output.display(),
            counted(bundle.files.len(), "file")
        ))?),
    }
}

/// All of `scenes/` and `scripts/`, since a script may ask for any of it, and what any scene names.
fn pack(game: &Game, output: &Path) -> Result<BTreeMap<String, Bytes>, Failure> {
    let sim =
        Sim::start(game.source.clone(), &game.start).map_err(|it| Failure::Faults(it.faults))?;
    if sim.faults().has_errors() {
        return Err(Failure::Faults(sim.faults().iter().cloned().collect()));
    }
    let mut named = Files::new(game.source.clone());
    for scene in scenes_of(&*game.source) {
        // A file that is only included need not load by itself.
        let _ = crate::scene::load(&scene, &mut named);
    }
    let mut paths: BTreeSet<String> = sim.files().known().keys().cloned().collect();
    paths.extend(named.known().keys().cloned());
    let output = output.canonicalize().ok();
    let is_output =
        |path: &String| game.folder.as_ref().is_some_and(|root| output == Some(root.join(path)));
    let listed = ["scenes", "scripts"].into_iter().flat_map(|folder| game.source.list(folder));
    paths.extend(listed);
    if let Some(path) = paths.iter().find(|path| is_output(path)) {
        return Err(Failure::Usage(format!(
            "the output would replace {path}, one of the game's files"
        )));
    }
    let (mut files, mut bytes) = (BTreeMap::new(), 0);
    for path in paths {
        match game.source.read(&path) {
            Ok(content) => {
                bytes += content.len();
                files.insert(path, content);
            }
            Err(ReadError::Missing) => {}
            failed => return Err(Failure::Faults(Vec::from_iter(text_of(&path, &failed).err()))),
        }
        if bytes > MAX_GAME_BYTES {
            return Err(Failure::Message("the game's files are over the limit of 1 GB".into()));
        }
    }
    Ok(files)
}
