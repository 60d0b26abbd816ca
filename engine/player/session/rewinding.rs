//! Going back in a session's history, and changing it.

use std::sync::Arc;

use super::{FirstReads, History, Options, Session};
use crate::assets::{FileSource, Save};
use crate::components::Tick;
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::input::{Edit, Stops};
use crate::platform::game::Game;
use crate::platform::save_file::SaveFile;
use crate::platform::watcher::Watching;
use crate::replay::Recording;
use crate::sim::Sim;

impl Session {
    /// A recording's game on tick 0, with its ticks ahead. `Err` says why it cannot start.
    pub fn of_recording(recording: Recording) -> Result<Self, Vec<Fault>> {
        let (source, start) = (Arc::new(recording.files.clone()), recording.start.clone());
        let watching = Some(Watching::default());
        let options = Options { watching, record: None, keeps_history: true };
        let game = Game::new(source, "recording", start);
        let mut session = Self::unstarted(game, options, recording);
        session.events = session.start_sim()?;
        Ok(session)
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// Runs a tick beyond the history's end, with the last keys held. It leaves no trace there.
    pub fn forecast(&mut self) -> Vec<Event> {
        let Some(sim) = &mut self.sim else { return Vec::new() };
        // A death would spoil it.
        sim.apply_edits(&[Edit::Invulnerable(true)]);
        let events = self.history.run_tick(sim);
        sim.scripts().take_stops();
        events
    }

    /// Forgets the ticks after the simulation's.
    pub fn cut(&mut self) {
        if let Some(tick) = self.tick_in_past() {
            self.close_recording_file();
            self.change_after(tick, |recording| recording.cut(tick));
        }
    }

    /// Changes the game on the simulation's tick. Any input after that tick stays, and now plays
    /// on the changed game. Returns what the edit has to tell.
    pub fn edit(&mut self, edit: Edit) -> Vec<Event> {
        let (is_live, sets) = (self.tick_in_past().is_none(), self.save_data_sets());
        if !is_live {
            self.close_recording_file();
        }
        let Some(sim) = &mut self.sim else { return Vec::new() };
        sim.scripts().expect_stops(Stops::Undecided);
        sim.apply_edits(std::slice::from_ref(&edit));
        let (tick, events, stops) = (sim.tick(), sim.take_events(), sim.scripts().take_stops());
        self.change_after(tick, |recording| {
            recording.add_edit(tick + 1, edit);
            recording.add_stops(tick, stops);
        });
        if is_live {
            self.keep_save_data(sets);
            self.with_save_file(SaveFile::write);
        }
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

    /// Each file that has been saved, as it last was.
    pub fn newest_saves(&self) -> Vec<Save> {
        self.saved.missing_from(&Default::default())
    }

    /// Whether this is what the file was last saved with.
    pub fn has_save(&self, save: &Save) -> bool {
        self.saved.files.0.get(&save.path) == Some(&save.content)
    }

    /// Keeps a file as it is in `newest_files`, whatever a later history has for it.
    pub fn hold_file(&mut self, path: &str) {
        let content = self.newest_files().read(path);
        self.saved.files.0.insert(path.to_owned(), content);
    }

    /// A history's play on the newest files and a draft, as if they had been there from the start.
    pub fn with_newest_files(&self, history: &History, draft: Option<Save>) -> History {
        let mut files = self.saved.over(history.files.all());
        files.0.extend(draft.map(|draft| (draft.path, draft.content)));
        let files = FirstReads::new(files, self.game.source.clone());
        History::new(history.recording.for_new_files(), files)
    }

    /// Watches the files that another history has read, too.
    pub fn watch_files_of(&mut self, other: &mut History) {
        self.saved.watch(other.files.since(&mut other.reads_watched));
    }

    /// The simulation stays as it is, so restore or start it before it runs on.
    pub fn swap_history(&mut self, history: &mut History) {
        std::mem::swap(&mut self.history, history);
    }

    /// Call it when the past changes. The file stays as it is until play goes on or ends.
    pub fn close_recording_file(&mut self) {
        self.with_recorder(|recorder, _| recorder.close_file());
    }
}
