//! A bundle's game: its files, as they are kept on the end of an executable or beside a web page.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::assets::{Bytes, MemorySource};
use crate::platform::exit::Failure;
use crate::platform::game::Game;
use crate::platform::signature::{HEADER_BYTES, Signature};
use crate::sim::Start;

/// An encoded game ends with its length, its checksum and these bytes.
pub const MARK: &[u8; 8] = b"VOLLEYGM";
const TAIL_BYTES: usize = 24;

/// Every runtime has this text in it, which tells `volley bundle` its version without running it.
#[cfg(feature = "studio")]
const STAMP: &str = concat!("~volley runtime ", env!("CARGO_PKG_VERSION"), " studio~");
#[cfg(not(feature = "studio"))]
const STAMP: &str = concat!("~volley runtime ", env!("CARGO_PKG_VERSION"), " player~");

/// This program's stamp. It stays whole in any program that calls this, as `Bundle::decode` does.
pub fn stamp() -> &'static str {
    std::hint::black_box(STAMP)
}

#[derive(Serialize, Deserialize)]
pub struct Bundle {
    /// See `Game::name`.
    pub name: String,
    pub scene: String,
    pub has_studio: bool,
    pub files: BTreeMap<String, Bytes>,
}

fn damaged() -> Failure {
    Failure::Message("this file is damaged: the game in it cannot be read".into())
}

impl Bundle {
    pub fn encode(&self) -> Vec<u8> {
        let mut game = postcard::to_stdvec(self).expect("a vector has room for text and bytes");
        let tail = [(game.len() as u64).to_le_bytes(), xxh3_64(&game).to_le_bytes(), *MARK];
        game.extend(tail.as_flattened());
        game
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, Failure> {
        stamp();
        let (game, tail) = bytes.split_last_chunk::<TAIL_BYTES>().ok_or_else(damaged)?;
        let is_whole = tail[8..16] == xxh3_64(game).to_le_bytes();
        is_whole.then(|| postcard::from_bytes(game).ok()).flatten().ok_or_else(damaged)
    }

    /// `None` for a plain engine.
    pub fn read(executable: &Path) -> Option<Result<Self, Failure>> {
        let mut file = File::open(executable).ok()?;
        let header = read_at(&mut file, 0, HEADER_BYTES).ok()?;
        // Signing puts a signature after the game.
        let end = Signature::of(&header).map_or(file.metadata().ok()?.len(), |it| it.start);
        let game_end = end.checked_sub(TAIL_BYTES as u64)?;
        let tail = read_at(&mut file, game_end, TAIL_BYTES as u64).ok()?;
        let length = u64::from_le_bytes(*tail.strip_suffix(MARK)?.first_chunk()?);
        let bytes =
            game_end.checked_sub(length).and_then(|at| read_at(&mut file, at, end - at).ok());
        Some(Self::decode(&bytes.unwrap_or_default()))
    }

    pub fn into_game(self) -> Game {
        let files = self.files.into_iter().map(|(path, bytes)| (path, Ok(bytes)));
        let source = Arc::new(MemorySource(files.collect()));
        Game { is_bundle: true, ..Game::new(source, &self.name, Start::scene(&self.scene)) }
    }
}

fn read_at(file: &mut File, start: u64, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
