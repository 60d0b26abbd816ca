//! All that decides a run of a game, from which it can be run again.

use std::sync::Arc;

use super::files::FirstReads;
use crate::assets::{FileSource, Save};
use crate::components::Tick;
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::replay::{Check, Recording};
use crate::sim::Sim;

/// A clone is cheap, and does not see the ticks that are added later.
#[derive(Clone)]
pub struct History {
    pub recording: Arc<Recording>,
    pub files: Arc<FirstReads>,
    /// How many of the first reads the watcher has been given.
    pub(super) reads_watched: usize,
}

impl History {
    pub fn new(recording: Recording, files: Arc<FirstReads>) -> Self {
        Self { recording: Arc::new(recording), files, reads_watched: 0 }
    }

    /// Those of the saves that differ from the files as it leaves them.
    pub fn lacking(&self, mut saves: Vec<Save>) -> Vec<Save> {
        saves.retain(|save| match self.recording.last_save(&save.path) {
            Some(last) => last != save,
            None => self.files.read(&save.path) != save.content,
        });
        saves
    }

    /// The same play, with these saves on a tick in place of any later ones of their files.
    pub fn with_saves(&self, tick: Tick, saves: Vec<Save>) -> Self {
        Self { recording: Arc::new(self.recording.with_saves(tick, saves)), ..self.clone() }
    }

    /// With its files, and the hash of a simulation that is on its last tick.
    pub fn whole_recording(&self, sim: &Sim) -> Recording {
        let mut recording = Recording::clone(&self.recording);
        recording.files = self.files.all();
        recording.add_check(recording.ticks(), Check::Hash(sim.world().hash()));
        recording
    }

    /// Its game on tick 0. Call `apply_edits` next.
    pub fn start(&self) -> Result<Sim, Vec<Fault>> {
        self.recording.start_sim(self.files.clone())
    }

    /// Runs the next tick. Call `apply_edits` next; until then the hash is the tick's own.
    pub fn run_tick(&self, sim: &mut Sim) -> Vec<Event> {
        let events = self.recording.run_tick(sim);
        // `files` has them already.
        sim.take_first_reads();
        events
    }

    /// Applies the edits that were made while the simulation's tick was shown, and adds what they
    /// have to tell to `events`.
    pub fn apply_edits(&self, sim: &mut Sim, events: &mut Vec<Event>) {
        self.recording.apply_edits(sim);
        events.extend(sim.take_events());
    }
}

/// `Err` holds the faults of a game that has started with a script that does not load.
pub fn check_scripts_load(sim: &Sim) -> Result<(), Vec<Fault>> {
    if sim.started_whole() { Ok(()) } else { Err(sim.faults().iter().cloned().collect()) }
}
