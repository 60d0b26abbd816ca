//! `--record`. The file follows the history: when the past changes, the file is replaced.

use std::path::PathBuf;

use super::history::History;
use crate::platform::exit::CommandResult;
use crate::platform::recording_file::RecordingFile;
use crate::replay::Recording;

pub struct Recorder {
    path: PathBuf,
    /// `None` until it is first written, and while it holds a past that has since changed.
    file: Option<RecordingFile>,
    reads_written: usize,
    stops_written: usize,
}

impl Recorder {
    pub fn new(path: PathBuf) -> Self {
        Self { path, file: None, reads_written: 0, stops_written: 0 }
    }

    pub fn flush(&mut self) -> CommandResult {
        self.file.as_mut().map_or(Ok(()), RecordingFile::flush)
    }

    /// Call it when the past changes. The file stays as it is until play goes on or ends.
    pub fn close_file(&mut self) -> CommandResult {
        self.file.take().map_or(Ok(()), |file| file.finish(None))
    }

    /// Writes the history's last tick, which has just run.
    pub fn record_tick(&mut self, history: &History, tick_rate: u32) -> CommandResult {
        let Some(file) = &mut self.file else { return self.write_all(history) };
        let (recording, reads) = (&history.recording, history.files.since(&mut self.reads_written));
        let (last, stops) = (recording.ticks(), recording.all_stops());
        let written = std::mem::replace(&mut self.stops_written, stops.len());
        file.record_stops(stops.get(written..).unwrap_or_default())?;
        file.record_tick(&recording.input(last), &reads, recording.check(last), tick_rate)
    }

    /// Replaces the file with the whole history.
    pub fn write_all(&mut self, history: &History) -> CommandResult {
        let mut whole = Recording::clone(&history.recording);
        whole.files = history.files.all();
        (self.reads_written, self.stops_written) = (whole.files.0.len(), whole.all_stops().len());
        self.file = Some(RecordingFile::create(&self.path, &whole)?);
        Ok(())
    }

    /// Ends the file, with the last tick's hash if it is known.
    pub fn finish(mut self, history: &History, hash: Option<u64>) -> CommandResult {
        if self.file.is_none() && history.recording.ticks() > 0 {
            self.write_all(history)?;
        }
        self.file.map_or(Ok(()), |file| file.finish(hash))
    }
}
