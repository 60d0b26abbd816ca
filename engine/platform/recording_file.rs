//! A recording on disk, written as play goes on.

use std::error::Error;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::exit::{CommandResult, Failure};
use crate::assets::Save;
use crate::components::Tick;
use crate::input::{Stop, TickInput};
use crate::replay::{Check, Encoder, MAGIC, Recording};

/// A killed process loses less than a second of the game, and of the clock if the game runs slowly.
const LONGEST_UNWRITTEN: Duration = Duration::from_millis(900);

pub struct RecordingFile {
    path: PathBuf,
    file: File,
    encoder: Encoder,
    unwritten_ticks: Tick,
    written_at: Instant,
}

fn failure(path: &Path, why: impl std::fmt::Display) -> Failure {
    Failure::Message(format!("cannot record to {}: {why}", path.display()))
}

/// Where the file really is, if it may be written: only a recording or an empty file is replaced.
fn destination(path: &Path) -> Result<PathBuf, Box<dyn Error>> {
    let Ok(real) = path.canonicalize() else {
        let whole = std::path::absolute(path)?;
        let has_folder = whole.parent().is_some_and(Path::is_dir);
        return if has_folder { Ok(whole) } else { Err("its folder does not exist".into()) };
    };
    if !real.is_file() {
        return Err("it is not a plain file".into());
    }
    let mut head = Vec::new();
    let file = File::options().read(true).write(true).open(&real)?;
    file.take(MAGIC.len() as u64).read_to_end(&mut head)?;
    if MAGIC.starts_with(&head) { Ok(real) } else { Err("it exists and is not a recording".into()) }
}

impl RecordingFile {
    /// Says early what `create` would say of a path, and changes nothing.
    pub fn check_path(path: &Path) -> CommandResult {
        destination(path).map(drop).map_err(|why| failure(path, why))
    }

    /// Writes what there is so far beside the file, and only then takes the file's place.
    pub fn create(path: &Path, so_far: &Recording) -> Result<Self, Failure> {
        let attempt = || -> Result<_, Box<dyn Error>> {
            let (real, mut encoder) = (destination(path)?, Encoder::new(so_far)?);
            let folder = real.parent().ok_or("it is not a plain file")?;
            let mut beside = tempfile::Builder::new().make_in(folder, |at| File::create_new(at))?;
            beside.write_all(&encoder.take())?;
            Ok((beside.persist(&real).map_err(|refusal| refusal.error)?, encoder))
        };
        let (file, encoder) = attempt().map_err(|why| failure(path, why))?;
        let (path, written_at) = (path.to_owned(), Instant::now());
        Ok(Self { path, file, encoder, unwritten_ticks: 0, written_at })
    }

    /// Adds the stops of the tick that is about to be recorded, and of the edits before it.
    pub fn record_stops(&mut self, stops: &[Stop]) -> CommandResult {
        self.encoder.stops(stops).map_err(|why| failure(&self.path, why))
    }

    /// Adds the tick that has just run, with the files that it first read. After an `Err`, drop
    /// this: the file plays up to its last whole second.
    pub fn record_tick(
        &mut self,
        input: &TickInput,
        reads: &[Save],
        check: Option<Check>,
        tick_rate: u32,
    ) -> CommandResult {
        self.encoder.tick(input, reads, check).map_err(|why| failure(&self.path, why))?;
        self.unwritten_ticks += 1;
        if self.unwritten_ticks >= tick_rate || self.written_at.elapsed() >= LONGEST_UNWRITTEN {
            self.flush()?;
        }
        Ok(())
    }

    /// Writes the ticks that are waiting, as when the game is paused.
    pub fn flush(&mut self) -> CommandResult {
        (self.unwritten_ticks, self.written_at) = (0, Instant::now());
        self.file.write_all(&self.encoder.take()).map_err(|why| failure(&self.path, why))
    }

    /// Ends the file, with the last tick's hash if it is known.
    pub fn finish(mut self, hash: Option<u64>) -> CommandResult {
        let hashed = hash.map_or(Ok(()), |hash| self.encoder.hash(hash));
        let last = hashed.and_then(|()| self.encoder.finish());
        let last = last.map_err(|why| failure(&self.path, why))?;
        self.file.write_all(&last).map_err(|why| failure(&self.path, why))
    }
}
