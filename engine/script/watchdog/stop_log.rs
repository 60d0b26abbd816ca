//! Stops: those to repeat, and those just made. It lasts from scene to scene.

use crate::components::Tick;
use crate::input::{Cause, Stop, Stops};

#[derive(Clone, Default)]
pub struct StopLog {
    /// For whatever runs next.
    pub given: Stops,
    /// Those that the clock or the bytes have made, and that have not been taken.
    pub made: Vec<Stop>,
    /// The tick that `steps` are of; `None` before any script has run.
    pub(super) tick: Option<Tick>,
    /// By the script's number.
    pub(super) steps: Vec<u64>,
}

impl StopLog {
    /// Counts from nothing again, if this is a later tick.
    pub(super) fn reach(&mut self, tick: Tick) {
        if self.tick < Some(tick) {
            self.tick = Some(tick);
            self.steps.clear();
        }
    }

    /// A change of scene runs scripts before the clock has moved on to the tick that it is part of.
    pub(in crate::script) fn begin_scene(&mut self, next_tick: Tick) {
        self.reach(if self.tick.is_some() { next_tick } else { 0 });
    }

    pub(super) fn is_decided(&self) -> bool {
        self.given != Stops::Undecided
    }

    /// Whether an earlier run has said all that memory forces. The limits on memory are then looser,
    /// so that a target whose objects are larger does not meet them first.
    pub(in crate::script) fn is_complete(&self) -> bool {
        matches!(self.given, Stops::Decided(_))
    }

    /// Notes what memory has forced, unless an earlier run has decided.
    pub(in crate::script) fn note(&mut self, stop: Stop) {
        if !self.is_decided() {
            self.made.push(stop);
        }
    }

    /// Those that have to be repeated on a tick.
    pub(in crate::script) fn given_on(&self, tick: Tick) -> impl Iterator<Item = &Stop> {
        let given = if let Stops::Decided(given) = &self.given { &given[..] } else { &[] };
        given.iter().filter(move |stop| stop.tick == tick)
    }

    pub(super) fn add_steps(&mut self, script: usize, steps: i64) {
        if self.steps.len() <= script {
            self.steps.resize(script + 1, 0);
        }
        self.steps[script] = self.steps[script].saturating_add_signed(steps);
    }

    /// Where a script is now.
    pub(super) fn place(&self, script: usize, cause: Cause) -> Stop {
        let steps = self.steps.get(script).copied().unwrap_or(0);
        Stop { tick: self.tick.unwrap_or(0), script: script as u32, steps, cause }
    }

    /// How many steps a script is from each of the stops that it has to repeat and has not passed.
    pub(super) fn steps_to_stops(&self, script: usize) -> impl Iterator<Item = (u64, Cause)> {
        self.given_on(self.tick.unwrap_or(0)).filter_map(move |stop| {
            let here = self.place(script, stop.cause);
            let is_its =
                stop.script == here.script && matches!(stop.cause, Cause::Runaway | Cause::Growth);
            Some((stop.steps.checked_sub(here.steps).filter(|_| is_its)?, stop.cause))
        })
    }
}
