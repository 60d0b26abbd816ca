//! A bundle: the engine's executable with a game's files on its end.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::assets::{Bytes, MemorySource};
use crate::platform::exit::{self, Failure};
use crate::platform::game::Game;
use crate::sim::Start;

/// A bundle ends with its game, that game's length and checksum, and these bytes.
const MARK: &[u8; 8] = b"VOLLEYGM";
const TAIL_BYTES: i64 = 24;

#[derive(Serialize, Deserialize)]
pub struct Bundle {
    /// See `Game::name`.
    pub name: String,
    pub scene: String,
    pub has_studio: bool,
    pub files: BTreeMap<String, Bytes>,
}

impl Bundle {
    /// Writes this executable, and then the game.
    pub fn write(&self, mut file: &File) -> io::Result<()> {
        let mut engine = File::open(std::env::current_exe()?)?;
        io::copy(&mut engine, &mut file)?;
        let game = postcard::to_stdvec(self).map_err(io::Error::other)?;
        let (length, checksum) = (game.len() as u64, xxh3_64(&game));
        for part in [&game[..], &length.to_le_bytes(), &checksum.to_le_bytes(), MARK] {
            file.write_all(part)?;
        }
        if file.metadata()?.is_file() {
            file.set_permissions(engine.metadata()?.permissions())?;
        }
        if exit::interrupted() { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
    }

    /// `None` for a plain engine.
    pub fn read(executable: &Path) -> Option<Result<Self, Failure>> {
        let (mut file, mut tail) = (File::open(executable).ok()?, [[0; 8]; 3]);
        let game_end = file.seek(SeekFrom::End(-TAIL_BYTES)).ok()?;
        file.read_exact(tail.as_flattened_mut()).ok()?;
        let [length, checksum, _] = tail.map(u64::from_le_bytes);
        let read_game = || {
            file.seek(SeekFrom::Start(game_end.checked_sub(length)?)).ok()?;
            let mut game = Vec::new();
            file.take(length).read_to_end(&mut game).ok()?;
            (xxh3_64(&game) == checksum).then(|| postcard::from_bytes(&game).ok())?
        };
        let damaged = "this file is damaged: the game in it cannot be read";
        (tail[2] == *MARK).then(|| read_game().ok_or_else(|| Failure::Message(damaged.into())))
    }

    pub fn into_game(self) -> Game {
        let files = self.files.into_iter().map(|(path, bytes)| (path, Ok(bytes)));
        let source = Arc::new(MemorySource(files.collect()));
        Game { is_bundle: true, ..Game::new(source, &self.name, Start::scene(&self.scene)) }
    }
}
