//! `--record` in the window. The file follows the timeline: when the past changes, it is replaced.

use std::path::PathBuf;

use super::branch::Branch;
use crate::platform::exit::CommandResult;
use crate::platform::recording_file::RecordingFile;

pub struct Tape {
    path: PathBuf,
    /// `None` while the file holds a past that is no longer the timeline's.
    recorder: Option<RecordingFile>,
    reads_written: usize,
    stops_written: usize,
}

impl Tape {
    pub fn new(path: PathBuf) -> Self {
        Self { path, recorder: None, reads_written: 0, stops_written: 0 }
    }

    pub fn flush(&mut self) -> CommandResult {
        self.recorder.as_mut().map_or(Ok(()), RecordingFile::flush)
    }

    /// The file stays as it is until play goes on or the window closes.
    pub fn fall_behind(&mut self) -> CommandResult {
        self.recorder.take().map_or(Ok(()), |recorder| recorder.finish(None))
    }

    /// Writes the branch's last tick, which has just run.
    pub fn record(&mut self, take: &Branch, tick_rate: u32) -> CommandResult {
        let Some(recorder) = &mut self.recorder else { return self.rewrite(take) };
        let (history, reads) = (take.history(), take.source.since(&mut self.reads_written));
        let last = history.ticks();
        let written = std::mem::replace(&mut self.stops_written, history.all_stops().len());
        recorder.record_stops(history.all_stops().get(written..).unwrap_or_default())?;
        recorder.record_checked(&history.input(last), &reads, history.check(last), tick_rate)
    }

    pub fn finish(mut self, take: &Branch) -> CommandResult {
        if self.recorder.is_none() && take.history().ticks() > 0 {
            self.rewrite(take)?;
        }
        self.fall_behind()
    }

    fn rewrite(&mut self, take: &Branch) -> CommandResult {
        let mut whole = take.history().clone();
        whole.files = take.source.all();
        (self.reads_written, self.stops_written) = (whole.files.0.len(), whole.all_stops().len());
        self.recorder = Some(RecordingFile::create(&self.path, &whole)?);
        Ok(())
    }
}
