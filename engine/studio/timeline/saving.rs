//! What a saved file does to the timeline.

use super::{Branch, PlayState, Timeline};
use crate::assets::Save;
use crate::events::Event;
use crate::studio::prerenderer::Prerenderer;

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
        if let Some(preview) = &mut self.preview {
            self.session.watch_files_of(&mut preview.history);
        }
        let saves = self.session.take_saves();
        self.save(saves);
    }

    /// Takes in files that were saved together.
    pub fn save(&mut self, saves: Vec<Save>) {
        if saves.is_empty() {
            return;
        }
        self.previewed_files = saves.iter().map(|save| save.path.clone()).collect();
        self.session.add_saves(saves);
        let replays = match self.on_save {
            OnSave::ReplayWhilePaused => self.wants.is_open && self.play_state != PlayState::Live,
            OnSave::Replay => self.wants.is_open,
            OnSave::Reload => false,
        };
        if self.is_waiting() {
            self.restart();
        } else if replays || self.preview.is_some() {
            let history = self.session.with_newest_files();
            let mut frames = Prerenderer::new(&history, self.cap / 4);
            frames.must_start_whole = true;
            // Dropping the last one cancels it.
            self.preview = Some(Branch { history, frames });
            self.follow_preview();
        }
    }

    pub(super) fn follow_preview(&mut self) {
        let Some(mut preview) = self.preview.take() else { return };
        preview.frames.request(&preview.history, self.request());
        let (stalled, has_arrived) = {
            let shared = preview.frames.shared();
            (shared.stalled.clone(), shared.cache.has(self.cursor, false))
        };
        if let Some(faults) = stalled {
            // The save that fixes it may be of a file that only the preview has asked for.
            self.session.watch_files_of(&mut preview.history);
            self.events.extend(faults.iter().cloned().map(Event::Fault));
            self.preview_errors = faults;
        } else if has_arrived {
            self.adopt(preview);
        } else {
            self.preview = Some(preview);
        }
    }

    fn adopt(&mut self, preview: Branch) {
        let history = self.session.replace_history(preview.history);
        let frames = std::mem::replace(&mut self.frames, preview.frames);
        self.events.extend(self.previewed_files.drain(..).map(Event::Reloaded));
        self.replays += 1;
        frames.shared().cache.set_cap(self.cap / 4);
        self.frames().cache.set_cap(self.cap / 2);
        self.ghost = Some(Branch { history, frames });
        self.preview_errors.clear();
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
