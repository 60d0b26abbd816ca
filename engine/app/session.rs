//! A game that is being played while its files are edited.

use super::cli::Watching;
use super::game::Game;
use super::watcher::Watcher;
use crate::assets::Save;
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::input::{Controls, TickInput};
use crate::sim::Sim;

pub struct Session {
    pub game: Game,
    /// `Err` while the game is broken at its start, and waits for a good save.
    state: Result<Sim, Vec<Fault>>,
    watcher: Option<Watcher>,
    /// What starting had to tell.
    unsaid: Vec<Event>,
}

impl Session {
    pub fn new(game: Game, watching: Watching) -> Self {
        let watcher = game.folder.as_ref().map(|folder| Watcher::new(folder, watching.poll));
        let mut session = Self { game, state: Err(Vec::new()), watcher, unsaid: Vec::new() };
        session.restart();
        session
    }

    /// Starts again from tick 0, with the files as they are now.
    pub fn restart(&mut self) {
        let (reads, state) = match Sim::start(self.game.source.clone(), &self.game.start) {
            Ok(mut sim) if sim.started_whole() => (sim.take_first_reads(), Ok(sim)),
            Ok(mut sim) => (sim.take_first_reads(), Err(sim.faults().iter().cloned().collect())),
            Err(mut stalled) => (stalled.files.take_first_reads(), Err(stalled.faults)),
        };
        self.watch(reads);
        self.state = state;
        self.unsaid = match &mut self.state {
            Ok(sim) => sim.take_events(),
            Err(faults) => faults.iter().cloned().map(Event::Fault).collect(),
        };
    }

    fn watch(&self, files: Vec<Save>) {
        if let Some(watcher) = &self.watcher {
            files.into_iter().for_each(|file| watcher.watch(file));
        }
    }

    /// `None` while it waits for a good save.
    pub fn sim(&self) -> Option<&Sim> {
        self.state.as_ref().ok()
    }

    pub fn sim_mut(&mut self) -> Option<&mut Sim> {
        self.state.as_mut().ok()
    }

    /// The faults that stand.
    pub fn faults(&self) -> Vec<Fault> {
        match &self.state {
            Ok(sim) => sim.faults().iter().cloned().collect(),
            Err(faults) => faults.clone(),
        }
    }

    /// Runs a tick with whatever has been saved. While it waits, a save tries the start again.
    pub fn step(&mut self, controls: Controls) -> Vec<Event> {
        let saves = self.watcher.as_ref().map(Watcher::take_saves).unwrap_or_default();
        match &mut self.state {
            Ok(sim) => {
                self.unsaid.extend(sim.step(&TickInput { controls, saves, edits: Vec::new() }));
                let reads = sim.take_first_reads();
                self.watch(reads);
            }
            Err(_) if saves.is_empty() => {}
            Err(_) => self.restart(),
        }
        std::mem::take(&mut self.unsaid)
    }
}
