//! `--record` in the window. The file follows the timeline: when the past changes, it is replaced.

use std::path::PathBuf;

use super::take::Take;
use crate::platform::exit::Outcome;
use crate::platform::recorder::Recorder;

pub struct Tape {
    path: PathBuf,
    /// `None` while the file holds a past that is no longer the timeline's.
    recorder: Option<Recorder>,
    reads_written: usize,
    stops_written: usize,
}

impl Tape {
    pub fn new(path: PathBuf) -> Self {
        Self { path, recorder: None, reads_written: 0, stops_written: 0 }
    }

    pub fn flush(&mut self) -> Outcome {
        self.recorder.as_mut().map_or(Ok(()), Recorder::flush)
    }

    /// The file stays as it is until play goes on or the window closes.
    pub fn fall_behind(&mut self) -> Outcome {
        self.recorder.take().map_or(Ok(()), |recorder| recorder.finish(None))
    }

    /// Writes the take's last tick, which has just run.
    pub fn record(&mut self, take: &Take, tick_rate: u32) -> Outcome {
        let Some(recorder) = &mut self.recorder else { return self.rewrite(take) };
        let (history, reads) = (take.history(), take.source.since(&mut self.reads_written));
        let last = history.ticks();
        let written = std::mem::replace(&mut self.stops_written, history.all_stops().len());
        recorder.record_stops(history.all_stops().get(written..).unwrap_or_default())?;
        recorder.record_checked(&history.input(last), &reads, history.check(last), tick_rate)
    }

    pub fn finish(mut self, take: &Take) -> Outcome {
        if self.recorder.is_none() && take.history().ticks() > 0 {
            self.rewrite(take)?;
        }
        self.fall_behind()
    }

    fn rewrite(&mut self, take: &Take) -> Outcome {
        let mut whole = take.history().clone();
        whole.files = take.source.all();
        (self.reads_written, self.stops_written) = (whole.files.0.len(), whole.all_stops().len());
        self.recorder = Some(Recorder::create(&self.path, &whole)?);
        Ok(())
    }
}
