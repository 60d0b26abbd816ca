//! `volley bundle`: this executable with a game's files on its end, and playing that game.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, Parser};
use serde::{Deserialize, Serialize};

use super::cli::Play;
use super::project::{counted, scenes_of};
use super::sim;
use crate::assets::{Bytes, Files, MAX_GAME_BYTES, MemorySource, ReadError, text_of};
use crate::components::Tick;
use crate::platform::disk::write_whole;
use crate::platform::exit::{self, CommandResult, Failure};
use crate::platform::game::Game;
use crate::platform::terminal::{print, say};
use crate::player::window;
use crate::sim::{Sim, Start};

/// A bundle ends with its game, that game's length and checksum, and these bytes.
const MARK: &[u8; 8] = b"VOLLEYGM";
const TAIL_BYTES: i64 = 24;
const HEADLESS_TICKS: Tick = 3600;

#[derive(Args)]
pub struct Options {
    /// The scene that the game starts with
    pub scene: PathBuf,
    /// The executable to write
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
}

/// A game made with Volley.
#[derive(Parser)]
#[command(name = "game")]
struct Bundled {
    /// Let the autopilot play
    #[arg(long)]
    autopilot: bool,
    /// Seed the random numbers
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Your own keys, such as {"fire": ["Space"]} [default: keys.ron beside this file]
    #[arg(long, value_name = "FILE")]
    keys: Option<PathBuf>,
    /// Run this many ticks with no window, and print a summary
    #[arg(long, value_name = "N")]
    ticks: Option<Tick>,
    /// Print that summary as JSON
    #[arg(long, requires = "ticks")]
    json: bool,
}

#[derive(Serialize, Deserialize)]
struct Packed {
    scene: String,
    files: BTreeMap<String, Bytes>,
}

pub fn run(options: &Options) -> CommandResult {
    let (game, output) = (Game::at(&options.scene)?, &options.output);
    let packed = pack(&game, output)?;
    exit::catch_interrupts();
    match write_whole(output, |file| write(&packed, file)) {
        Err(_) if exit::interrupted() => Err(Failure::Interrupted),
        Err(why) => Err(Failure::Message(format!("cannot write {}: {why}", output.display()))),
        Ok(()) => Ok(print(format!(
            "wrote {}, with {}",
            output.display(),
            counted(packed.files.len(), "file")
        ))?),
    }
}

/// All of `scenes/` and `scripts/`, since a script may ask for any of it, and what any scene names.
fn pack(game: &Game, output: &Path) -> Result<Packed, Failure> {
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
    Ok(Packed { scene: game.start.scene.clone(), files })
}

fn write(packed: &Packed, mut file: &File) -> io::Result<()> {
    let mut engine = File::open(std::env::current_exe()?)?;
    io::copy(&mut engine, &mut file)?;
    let game = postcard::to_stdvec(packed).map_err(io::Error::other)?;
    let (length, checksum) = (game.len() as u64, xxhash_rust::xxh3::xxh3_64(&game));
    for part in [&game[..], &length.to_le_bytes(), &checksum.to_le_bytes(), MARK] {
        file.write_all(part)?;
    }
    if file.metadata()?.is_file() {
        file.set_permissions(engine.metadata()?.permissions())?;
    }
    if exit::interrupted() { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
}

/// `None` for a plain engine; `Some(None)` for a bundle that is damaged.
fn unpack(executable: &Path) -> Option<Option<Packed>> {
    let (mut file, mut tail) = (File::open(executable).ok()?, [[0; 8]; 3]);
    let game_end = file.seek(SeekFrom::End(-TAIL_BYTES)).ok()?;
    file.read_exact(tail.as_flattened_mut()).ok()?;
    let [length, checksum, _] = tail.map(u64::from_le_bytes);
    (tail[2] == *MARK).then(|| {
        file.seek(SeekFrom::Start(game_end.checked_sub(length)?)).ok()?;
        let mut game = Vec::new();
        file.take(length).read_to_end(&mut game).ok()?;
        (xxhash_rust::xxh3::xxh3_64(&game) == checksum).then(|| postcard::from_bytes(&game).ok())?
    })
}

/// Plays the game on the end of this executable, if there is one.
pub fn play_own_game() -> Option<CommandResult> {
    let executable = std::env::current_exe().ok()?;
    let Some(Packed { scene, files }) = unpack(&executable)? else {
        return Some(Err(Failure::Message(
            "this file is damaged: the game in it cannot be read".into(),
        )));
    };
    let Bundled { autopilot, seed, keys, ticks, json } = Bundled::parse();
    let source = MemorySource(files.into_iter().map(|(path, bytes)| (path, Ok(bytes))).collect());
    let game = Game {
        source: Arc::new(source),
        folder: None,
        start: Start { seed, ..Start::scene(&scene) },
    };
    let play = |autopilot| Play { autopilot, ..Play::default() };
    let headless = |autopilot, ticks| {
        sim::play(
            game.clone(),
            &sim::Options { play: play(autopilot), ticks, json, ..Default::default() },
        )
    };
    if ticks.is_some() {
        return Some(headless(autopilot, ticks));
    }
    let keys =
        keys.or_else(|| Some(executable.with_file_name("keys.ron")).filter(|it| it.is_file()));
    let options = window::Options { play: play(autopilot), keys, ..Default::default() };
    Some(window::play(game.clone(), &options).unwrap_or_else(|window::NoWindow(why)| {
        say(why);
        say("There is no display, so the autopilot plays the game's first minute headless.");
        headless(true, Some(HEADLESS_TICKS))
    }))
}
