//! Runs a recording again, and compares each hash with the one recorded.

use std::fmt;
use std::sync::Arc;

use super::Recording;
use crate::components::Tick;
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::sim::Sim;

/// The first tick whose hash is not the recorded one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    pub tick: Tick,
    /// A large world is not hashed on every tick, so this may be further back than one.
    pub last_match: Option<Tick>,
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "tick {} is the first that differs from the recording", self.tick)?;
        match self.last_match {
            Some(last) if last + 1 < self.tick => {
                write!(out, "; the hash before is of tick {last}")
            }
            _ => Ok(()),
        }
    }
}

pub struct Verifier<'a> {
    pub sim: Sim,
    pub(super) recording: &'a Recording,
    pub(super) last_match: Option<Tick>,
}

impl<'a> Verifier<'a> {
    /// `Err` holds the faults that keep the recorded game from starting.
    pub fn new(recording: &'a Recording) -> Result<Self, Vec<Fault>> {
        let sim = recording.start_sim(Arc::new(recording.files.clone()))?;
        Ok(Self { sim, recording, last_match: None })
    }

    /// Compares the tick that it is on and runs the next, or returns `None` after the last.
    pub fn step(&mut self) -> Result<Option<Vec<Event>>, Difference> {
        self.compare()?;
        let tick = self.sim.tick();
        Ok((tick < self.recording.ticks()).then(|| {
            self.recording.apply_edits(&mut self.sim);
            self.recording.run_tick(&mut self.sim)
        }))
    }

    pub(super) fn compare(&mut self) -> Result<(), Difference> {
        let tick = self.sim.tick();
        if let Some(check) = self.recording.check(tick) {
            if !check.accepts(self.sim.world().hash()) {
                return Err(Difference { tick, last_match: self.last_match });
            }
            self.last_match = Some(tick);
        }
        Ok(())
    }
}
