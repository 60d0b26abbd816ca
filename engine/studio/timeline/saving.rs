//! What a saved file does to the timeline.

use super::{PlayState, Timeline};
use crate::assets::Save;
use crate::events::Event;
use crate::studio::branch::Branch;
use crate::studio::sources::FirstReads;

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
        for take in [Some(&mut self.take), self.preview.as_mut()].into_iter().flatten() {
            self.saved.watch(take.take_reads());
        }
        self.save(self.saved.take_news());
    }

    /// Takes in files that were saved together.
    pub fn save(&mut self, saves: Vec<Save>) {
        if saves.is_empty() {
            return;
        }
        self.previewed_files = saves.iter().map(|save| save.path.clone()).collect();
        self.saved.files.0.extend(saves.into_iter().map(|save| (save.path, save.content)));
        self.has_unsent_saves = true;
        let replays = match self.on_save {
            OnSave::ReplayWhilePaused => self.wants.is_open && self.play_state != PlayState::Live,
            OnSave::Replay => self.wants.is_open,
            OnSave::Reload => false,
        };
        if self.is_waiting {
            self.restart();
        } else if replays || self.preview.is_some() {
            let files = self.saved.over(self.take.source.all());
            let source = FirstReads::new(files, self.game.source.clone());
            let mut preview = Branch::new(self.history().for_new_files(), source, self.cap / 4);
            preview.must_start_whole = true;
            // Dropping the last one cancels it.
            self.preview = Some(preview);
            self.follow_preview();
        }
    }

    pub(super) fn follow_preview(&mut self) {
        let request = self.request();
        let Some(mut preview) = self.preview.take() else { return };
        preview.request(request);
        let (stalled, has_arrived) = {
            let shared = preview.shared();
            (shared.stalled.clone(), shared.cache.has(self.cursor, false))
        };
        if let Some(faults) = stalled {
            // The save that fixes it may be of a file that only the preview has asked for.
            self.saved.watch(preview.take_reads());
            self.events.extend(faults.iter().cloned().map(Event::Fault));
            self.start_errors = faults;
        } else if has_arrived {
            self.adopt(preview);
        } else {
            self.preview = Some(preview);
        }
    }

    fn adopt(&mut self, preview: Branch) {
        self.with_tape(|tape, _| tape.fall_behind());
        let old = std::mem::replace(&mut self.take, preview);
        self.events.extend(self.previewed_files.drain(..).map(Event::Reloaded));
        self.replays += 1;
        old.shared().cache.set_cap(self.cap / 4);
        self.take.shared().cache.set_cap(self.cap / 2);
        (self.ghost, self.runner) = (Some(old), None);
        self.start_errors.clear();
    }

    /// How many replays on save have reached the screen.
    pub fn replays(&self) -> u32 {
        self.replays
    }

    /// Whether a replay on save is on its way to the tick on screen.
    pub fn is_replaying(&self) -> bool {
        self.preview.is_some()
    }
}
