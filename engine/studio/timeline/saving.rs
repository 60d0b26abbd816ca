//! What a saved file does to the timeline.

use super::{Motion, Timeline};
use crate::assets::Save;
use crate::events::Event;
use crate::studio::sources::FirstReads;
use crate::studio::take::Take;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum OnSave {
    /// Replay, unless the game is being played live or the studio is closed.
    #[default]
    ReplayWhilePaused,
    /// Run again from the start, with the recorded input and the new files.
    Replay,
    /// Enter the next tick of live play, and leave the past as it was.
    Reload,
}

impl Timeline {
    pub(super) fn watch_files(&mut self) {
        for take in [Some(&mut self.take), self.trial.as_mut()].into_iter().flatten() {
            self.saved.watch(take.take_reads());
        }
        self.save(self.saved.take_news());
    }

    /// Takes in files that were saved together.
    pub fn save(&mut self, saves: Vec<Save>) {
        if saves.is_empty() {
            return;
        }
        self.tried = saves.iter().map(|save| save.path.clone()).collect();
        self.saved.files.0.extend(saves.into_iter().map(|save| (save.path, save.content)));
        self.has_unsent_saves = true;
        let replays = match self.on_save {
            OnSave::ReplayWhilePaused => self.wants.is_open && self.motion != Motion::Live,
            OnSave::Replay => self.wants.is_open,
            OnSave::Reload => false,
        };
        if self.is_waiting {
            self.restart();
        } else if replays || self.trial.is_some() {
            let files = self.saved.over(self.take.source.all());
            let source = FirstReads::new(files, self.game.source.clone());
            let mut trial = Take::new(self.history().for_new_files(), source, self.cap / 4);
            trial.must_start_whole = true;
            // Dropping the last one cancels it.
            self.trial = Some(trial);
            self.follow_trial();
        }
    }

    pub(super) fn follow_trial(&mut self) {
        let need = self.need();
        let Some(mut trial) = self.trial.take() else { return };
        trial.request(need);
        let (stalled, has_arrived) = {
            let shared = trial.shared();
            (shared.stalled.clone(), shared.film.has(self.cursor, false))
        };
        if let Some(faults) = stalled {
            // The save that mends it may be of a file that only the trial has asked for.
            self.saved.watch(trial.take_reads());
            self.unsaid.extend(faults.iter().cloned().map(Event::Fault));
            self.refusal = faults;
        } else if has_arrived {
            self.adopt(trial);
        } else {
            self.trial = Some(trial);
        }
    }

    fn adopt(&mut self, trial: Take) {
        self.with_tape(|tape, _| tape.fall_behind());
        let old = std::mem::replace(&mut self.take, trial);
        self.unsaid.extend(self.tried.drain(..).map(Event::Reloaded));
        self.replays += 1;
        old.shared().film.set_cap(self.cap / 4);
        self.take.shared().film.set_cap(self.cap / 2);
        (self.ghost, self.runner) = (Some(old), None);
        self.refusal.clear();
    }

    /// How many replays on save have reached the screen.
    pub fn replays(&self) -> u32 {
        self.replays
    }

    /// Whether a replay on save is on its way to the tick on screen.
    pub fn is_replaying(&self) -> bool {
        self.trial.is_some()
    }
}
