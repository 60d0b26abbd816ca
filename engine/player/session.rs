//! A game that is being played while its files are edited.

use std::path::Path;

use crate::assets::Save;
use crate::commands::cli::Watching;
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::input::{Controls, TickInput};
use crate::platform::exit::{CommandResult, Failure};
use crate::platform::game::Game;
use crate::platform::recording_file::RecordingFile;
use crate::platform::watcher::Watcher;
use crate::sim::Sim;

pub struct Session {
    pub game: Game,
    /// `Err` while the game is broken at its start, and waits for a good save.
    state: Result<Sim, Vec<Fault>>,
    watcher: Option<Watcher>,
    /// What starting had to tell.
    unsaid: Vec<Event>,
    /// `Err` once writing has failed. The game goes on without it.
    recorder: Result<Option<RecordingFile>, Failure>,
}

impl Session {
    pub fn new(game: Game, watching: Watching) -> Self {
        let watcher = game.folder.as_ref().map(|folder| Watcher::new(folder, watching.poll));
        let (state, unsaid) = (Err(Vec::new()), Vec::new());
        let mut session = Self { game, state, watcher, unsaid, recorder: Ok(None) };
        session.restart();
        session
    }

    /// Starts again from tick 0, with the files as they are now. A recording ends here.
    pub fn restart(&mut self) {
        self.recorder = self.finish_recording().map(|()| None);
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

    /// Records every tick from here on. Call it once the game has started, before its first tick.
    pub fn record(&mut self, path: &Path) -> CommandResult {
        let sim = self.state.as_mut().map_err(|faults| Failure::Faults(faults.clone()))?;
        self.recorder = Ok(Some(RecordingFile::start(path, &self.game.start, sim)?));
        Ok(())
    }

    /// Ends the recording, if there is one, and says whether all of it was written.
    pub fn finish_recording(&mut self) -> CommandResult {
        let recorder = std::mem::replace(&mut self.recorder, Ok(None))?;
        recorder.map_or(Ok(()), |it| it.finish(self.sim().map(|sim| sim.world().hash())))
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
                let input = TickInput { controls, saves, edits: Vec::new() };
                self.unsaid.extend(sim.step(&input));
                let reads = sim.take_first_reads();
                if let Ok(Some(recorder)) = &mut self.recorder
                    && let Err(failure) = recorder.record(&input, &reads, sim)
                {
                    self.unsaid.push(RecordingFile::notice_of(&failure));
                    self.recorder = Err(failure);
                }
                self.watch(reads);
            }
            Err(_) if saves.is_empty() => {}
            Err(_) => self.restart(),
        }
        std::mem::take(&mut self.unsaid)
    }
}
