//! The backstop's stops: those to repeat, and those just made. It lasts from scene to scene.

use crate::components::Tick;
use crate::input::{Stop, Stops};

#[derive(Clone, Default)]
pub struct StopLog {
    /// For whatever runs next.
    pub given: Stops,
    /// Those that the clock has made, and that have not been taken.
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

    pub(super) fn add_steps(&mut self, script: usize, steps: i64) {
        if self.steps.len() <= script {
            self.steps.resize(script + 1, 0);
        }
        self.steps[script] = self.steps[script].saturating_add_signed(steps);
    }

    /// Where a script is now.
    pub(super) fn place(&self, script: usize) -> Stop {
        let steps = self.steps.get(script).copied().unwrap_or(0);
        Stop { tick: self.tick.unwrap_or(0), script: script as u32, steps }
    }

    /// How many steps a script is from each of the stops that it has to repeat and has not passed.
    pub(super) fn steps_to_stops(&self, script: usize) -> impl Iterator<Item = u64> {
        let given = if let Stops::Decided(given) = &self.given { &given[..] } else { &[] };
        given.iter().filter_map(move |stop| {
            let here = self.place(script);
            stop.steps
                .checked_sub(here.steps)
                .filter(|_| Stop { steps: stop.steps, ..here } == *stop)
        })
    }
}
