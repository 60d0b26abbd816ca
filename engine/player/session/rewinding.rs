//! Going back in a session's history, and changing it.

use std::sync::Arc;

use super::{FirstReads, History, Options, Session};
use crate::components::Tick;
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::input::{Edit, Stops};
use crate::platform::game::Game;
use crate::platform::watcher::Watching;
use crate::replay::Recording;
use crate::sim::Sim;

impl Session {
    /// A recording's game on tick 0, with its ticks ahead. `Err` says why it cannot start.
    pub fn of_recording(recording: Recording) -> Result<Self, Vec<Fault>> {
        let (source, start) = (Arc::new(recording.files.clone()), recording.start.clone());
        let watching = Some(Watching::default());
        let options = Options { watching, record: None, keeps_history: true };
        let mut session = Self::unstarted(Game { source, folder: None, start }, options, recording);
        session.events = session.start_sim()?;
        Ok(session)
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// Puts the simulation back on tick 0 of the history, from which `advance` reaches any tick.
    /// Returns that tick's events. If it cannot start, the session waits.
    pub fn rewind(&mut self) -> Vec<Event> {
        self.start_sim().map_err(|errors| self.start_errors = errors).unwrap_or_default()
    }

    /// Forgets the ticks after the simulation's.
    pub fn cut(&mut self) {
        if let Some(tick) = self.tick_in_past() {
            self.with_recorder(|recorder, _| recorder.close_file());
            self.change_after(tick, |recording| recording.cut(tick));
        }
    }

    /// Changes the game on the simulation's tick. Any input after that tick stays, and now plays
    /// on the changed game. Returns what the edit has to tell.
    pub fn edit(&mut self, edit: Edit) -> Vec<Event> {
        if self.tick_in_past().is_some() {
            self.with_recorder(|recorder, _| recorder.close_file());
        }
        let Some(sim) = &mut self.sim else { return Vec::new() };
        sim.scripts().expect_stops(Stops::Undecided);
        sim.apply_edits(std::slice::from_ref(&edit));
        let (tick, events, stops) = (sim.tick(), sim.take_events(), sim.scripts().take_stops());
        self.change_after(tick, |recording| {
            recording.add_edit(tick + 1, edit);
            recording.add_stops(tick, stops);
        });
        events
    }

    /// The simulation's tick, unless it is the history's last.
    fn tick_in_past(&self) -> Option<Tick> {
        self.sim().map(Sim::tick).filter(|tick| *tick < self.history.recording.ticks())
    }

    pub(super) fn change_after(&mut self, tick: Tick, change: impl FnOnce(&mut Recording)) {
        change(Arc::make_mut(&mut self.history.recording));
        self.changed_after = Some(self.changed_after.map_or(tick, |known| known.min(tick)));
    }

    /// The tick after which the history has changed since the last call, if it has. Whatever has
    /// been kept of later ticks is then out of date.
    pub fn take_change(&mut self) -> Option<Tick> {
        self.changed_after.take()
    }

    /// The files that are playing, each as last saved.
    pub fn newest_files(&self) -> Arc<FirstReads> {
        FirstReads::new(self.saved.over(self.history.files.all()), self.game.source.clone())
    }

    /// The same play on the newest files, as if they had been there from the start.
    pub fn with_newest_files(&self) -> History {
        History::new(self.history.recording.for_new_files(), self.newest_files())
    }

    /// Watches the files that another history has read, too.
    pub fn watch_files_of(&mut self, other: &mut History) {
        self.saved.watch(other.files.since(&mut other.reads_watched));
    }

    /// Returns the old history. There is no simulation until `rewind`.
    pub fn replace_history(&mut self, history: History) -> History {
        self.with_recorder(|recorder, _| recorder.close_file());
        (self.sim, self.changed_after) = (None, None);
        std::mem::replace(&mut self.history, history)
    }
}
