//! A recording on disk, written as play goes on.

use std::error::Error;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::exit::{CommandResult, Failure};
use crate::assets::{MemorySource, Save};
use crate::components::Tick;
use crate::events::Event;
use crate::input::{Stop, TickInput};
use crate::replay::{Check, Encoder, MAGIC, Recording};
use crate::sim::{Sim, Start};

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

    /// What to tell of a failure when the game goes on without its recording.
    pub fn notice_of(failure: &Failure) -> Event {
        let why = if let Failure::Message(why) = failure { why } else { "it failed" };
        Event::Printed(format!("recording has stopped: {why}"))
    }

    /// Records a game that is on tick 0. It takes the game's first reads and its stops.
    pub fn start(path: &Path, start: &Start, sim: &mut Sim) -> Result<Self, Failure> {
        let mut recording = Recording::new(start.clone());
        sim.take_first_reads();
        recording.files = MemorySource(sim.files().known().clone());
        recording.add_check(0, Check::Hash(sim.world().hash()));
        recording.add_stops(0, sim.scripts().take_stops());
        Self::create(path, &recording)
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

    /// Adds the tick that has just run, with the files that it first read. After an `Err`, drop
    /// the recorder: the file plays up to its last whole second.
    pub fn record(&mut self, input: &TickInput, reads: &[Save], sim: &mut Sim) -> CommandResult {
        self.record_stops(&sim.scripts().take_stops())?;
        let world = sim.world();
        self.record_checked(input, reads, Check::due(&world), world.clock().rate)
    }

    /// Adds the stops of the tick that is about to be recorded, and of the edits before it.
    pub fn record_stops(&mut self, stops: &[Stop]) -> CommandResult {
        self.encoder.stops(stops).map_err(|why| failure(&self.path, why))
    }

    /// Like `record`, for a caller that has recorded the tick's stops and has its check.
    pub fn record_checked(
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
