//! What a saved file does to the timeline, and a draft: a file's content that is not on disk.

use std::time::Instant;

use super::running::Job;
use super::{Branch, PlayState, SECONDS_AHEAD, Timeline};
use crate::assets::Save;
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::studio::paths::ticks_between_points;
use crate::studio::replay_start::{ReplayStart, replay_start};
use crate::studio::store::Store;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum OnSave {
    /// Replay, unless the game is being played live or the studio is closed.
    #[default]
    ReplayWhilePaused,
    /// Run again with the recorded input and the new files.
    Replay,
    /// Enter the next tick of live play, and leave the past as it was.
    Reload,
}

/// A replay that has yet to reach the tick on screen.
#[derive(Default)]
pub(super) struct Replay {
    /// The files that differ from the history's.
    saves: Vec<Save>,
    /// It shows this, and is otherwise of the files as they are saved.
    draft: Option<Save>,
    /// What is on screen was only a step towards it, and so does not become the ghost.
    keeps_ghost: bool,
    start: Option<ReplayStart>,
    pub branch: Option<Branch>,
}

/// The drafts of one drag.
pub(super) struct Drafts {
    newest: Save,
    /// The newest has yet to be replayed.
    is_waiting: bool,
    /// Worked out once, since each changes the same thing.
    start: Option<ReplayStart>,
    /// The one on screen. The game without it is then the ghost.
    shown: Option<Shown>,
}

struct Shown {
    draft: Save,
    earlier_ghost: Option<Branch>,
    earlier_start: Option<ReplayStart>,
}

impl Timeline {
    pub(super) fn watch_files(&mut self) {
        if let Some(branch) = self.replay.as_mut().and_then(|replay| replay.branch.as_mut()) {
            self.session.watch_files_of(&mut branch.history);
        }
        let saves = self.session.take_saves();
        self.save(saves);
    }

    /// Takes in files that were saved together.
    pub fn save(&mut self, mut saves: Vec<Save>) {
        saves.retain(|save| !self.session.has_save(save));
        if saves.is_empty() {
            return;
        }
        self.drop_draft();
        self.session.add_saves(saves);
        self.store.forget_routes_from(0);
        let replays = match self.on_save {
            OnSave::ReplayWhilePaused => self.wants.is_open && self.play_state != PlayState::Live,
            OnSave::Replay => self.wants.is_open,
            OnSave::Reload => false,
        };
        if self.is_waiting() {
            self.restart();
        } else if replays || self.replay.is_some() {
            self.replay_saves(self.replay.as_ref().is_some_and(|replay| replay.keeps_ghost));
        }
    }

    /// Replays the whole run with the newest files, and so does every later save, or else only
    /// what each must show.
    pub fn set_replays_from_beginning(&mut self, is_on: bool) {
        self.replays_from_beginning = is_on;
        if is_on && self.replayed_from().is_some_and(|start| start.tick > 0) {
            self.drop_draft();
            self.replay_saves(self.ghost.is_some());
        }
    }

    pub fn replays_from_beginning(&self) -> bool {
        self.replays_from_beginning
    }

    /// It takes the place of any replay in progress.
    fn replay_saves(&mut self, keeps_ghost: bool) {
        self.replay_errors.clear();
        let saves = self.session.history().lacking(self.session.newest_saves());
        let is_news = !saves.is_empty() || self.replays_from_beginning;
        self.replay = is_news.then(|| Replay { saves, keeps_ghost, ..Replay::default() });
    }

    /// Shows the game as if a file had this content. A replay in progress is finished first, and
    /// then only the latest draft is shown.
    pub fn show_draft(&mut self, draft: Save) {
        match &mut self.drafts {
            Some(drafts) if drafts.newest.path == draft.path => {
                drafts.is_waiting |= drafts.newest != draft;
                drafts.newest = draft;
            }
            _ => {
                self.drop_draft();
                self.session.hold_file(&draft.path);
                self.drafts =
                    Some(Drafts { newest: draft, is_waiting: true, start: None, shown: None });
            }
        }
    }

    /// Puts back the game and the ghost as they were before the first draft.
    pub fn drop_draft(&mut self) {
        let Some(drafts) = self.drafts.take() else { return };
        self.replay.take_if(|replay| replay.draft.is_some());
        self.replay_errors.clear();
        if let Some(shown) = drafts.shown
            && let Some(mut undrafted) = std::mem::replace(&mut self.ghost, shown.earlier_ghost)
        {
            self.swap(&mut undrafted);
            self.replayed_from = shown.earlier_start;
        }
    }

    /// The latest draft has been written to its file, and is now a save that was replayed.
    pub fn keep_draft(&mut self) {
        let Some(Drafts { newest, shown, .. }) = self.drafts.take() else { return };
        let is_on_screen = shown.as_ref().is_some_and(|shown| shown.draft == newest);
        self.session.add_saves(vec![newest.clone()]);
        self.store.forget_routes_from(0);
        if shown.is_some()
            && let Some(mut undrafted) = self.ghost.take()
        {
            self.store.drawn_for = None;
            self.take_past(&mut undrafted);
            self.ghost = Some(undrafted);
        }
        if is_on_screen {
            self.replay = None;
            self.replay_errors.clear();
            self.events.push(Event::Reloaded(newest.path));
        } else {
            self.replay_saves(shown.is_some());
        }
    }

    /// The version that drafts are made from, where that is not the one on screen.
    fn undrafted(&self) -> Option<&Branch> {
        self.ghost.as_ref().filter(|_| self.drafts.as_ref().is_some_and(|it| it.shown.is_some()))
    }

    fn replay_waiting_draft(&mut self) -> Option<Replay> {
        let drafts = self.drafts.as_mut().filter(|drafts| drafts.is_waiting)?;
        drafts.is_waiting = false;
        let (draft, start) = (drafts.newest.clone(), drafts.start.clone());
        let mut newest = self.session.newest_saves();
        newest.retain(|save| save.path != draft.path);
        newest.push(draft.clone());
        let saves =
            self.undrafted().map_or(self.session.history(), |it| &it.history).lacking(newest);
        Some(Replay { saves, draft: Some(draft), start, ..Replay::default() })
    }

    /// Takes the replay further, and says whether it needs more time.
    pub(super) fn follow_replay(&mut self, deadline: Instant) -> bool {
        let Some(mut replay) = self.replay.take().or_else(|| self.replay_waiting_draft()) else {
            return false;
        };
        let outcome = self.run_replay(&mut replay, deadline);
        match (outcome, replay.branch.take()) {
            (Ok(true), Some(branch)) => self.adopt(replay, branch),
            (Err(faults), branch) => {
                // The save that fixes it may be of a file that only the replay has asked for.
                branch.into_iter().for_each(|mut it| self.session.watch_files_of(&mut it.history));
                if replay.draft.is_none() {
                    self.events.extend(faults.iter().cloned().map(Event::Fault));
                }
                self.replay_errors = faults;
            }
            (_, branch) => self.replay = Some(Replay { branch, ..replay }),
        }
        self.replay.is_some()
    }

    fn run_replay(&mut self, replay: &mut Replay, deadline: Instant) -> Result<bool, Vec<Fault>> {
        if replay.start.is_none() {
            replay.start = self.choose_start(replay, deadline);
        }
        let Some(tick) = replay.start.as_ref().map(|start| start.tick) else { return Ok(false) };
        if replay.branch.is_none() {
            replay.branch = self.branch_for(replay, tick, deadline);
        }
        let Some(branch) = &mut replay.branch else { return Ok(false) };
        let paths: Vec<String> = replay.saves.iter().map(|save| save.path.clone()).collect();
        let (cursor, saves) = (self.cursor, Some((tick, &paths[..])));
        let reach = branch.store.cache.focus_on(cursor, SECONDS_AHEAD * self.tick_rate() + 1);
        let is_draft = replay.draft.is_some();
        self.within(branch, |it| {
            let last = cursor.max(tick);
            let job = Job { saves, drawn: Some(cursor..=cursor), ..Job::to(last) };
            if it.store.at_cursor.as_ref().is_none_or(|at| at.game.tick() != last) {
                if !it.run(&job, deadline)? {
                    return Ok(false);
                } else if !it.mark_cursor() {
                    return Ok(true);
                }
            }
            // The next draft would come before this one's paths, so it is shown with them.
            let last = cursor.saturating_add(reach);
            let skipped = ticks_between_points(SECONDS_AHEAD * it.tick_rate()) - 1;
            let job = Job { saves, drawn: Some(cursor..=last), skipped, ..Job::to(last) };
            it.store.drawn_for = is_draft.then_some(cursor);
            Ok(!is_draft || it.run(&job, deadline)?)
        })
    }

    fn choose_start(&mut self, replay: &Replay, deadline: Instant) -> Option<ReplayStart> {
        if self.replays_from_beginning {
            return Some(ReplayStart::default());
        } else if !self.catch_up(deadline) {
            return None;
        }
        self.mark_cursor();
        self.follower.store = None;
        let mut start = replay_start(self.session.sim_mut()?, &self.follower.usage, &replay.saves);
        start.tick = self.history().free_tick(start.tick);
        // A draft that has changed nothing yet says nothing of the next.
        if let Some(drafts) = self.drafts.as_mut().filter(|_| replay.draft.is_some()) {
            drafts.start = Some(start.clone()).filter(|start| start.tick < self.cursor);
        }
        Some(start)
    }

    fn branch_for(&mut self, replay: &Replay, tick: u32, deadline: Instant) -> Option<Branch> {
        // It is made in the version that stays, so that the next replay has it too.
        if tick > 0 && self.undrafted().is_none() && !self.store.checkpoints.has(tick - 1) {
            self.run(&Job::to(tick - 1), deadline).unwrap_or(true).then_some(())?;
            self.keep_checkpoint();
        }
        let (history, store) = match self.undrafted() {
            Some(Branch { history, store }) => (history, store),
            None => (self.session.history(), &self.store),
        };
        let (history, mut store) = match tick {
            0 => (self.session.with_newest_files(history, replay.draft.clone()), Store::default()),
            _ => (history.with_saves(tick, replay.saves.clone()), store.branch(tick - 1)),
        };
        self.caps.limit_other(&mut store, self.cursor);
        Some(Branch { history, store })
    }

    /// Puts a replay on screen.
    fn adopt(&mut self, replay: Replay, mut branch: Branch) {
        self.session.close_recording_file();
        self.swap(&mut branch);
        self.replays += 1;
        self.replay_errors.clear();
        self.prepared_for = None;
        let earlier_start = std::mem::replace(&mut self.replayed_from, replay.start);
        match replay.draft.zip(self.drafts.as_mut()) {
            Some((draft, Drafts { shown: Some(shown), .. })) => shown.draft = draft,
            Some((draft, drafts)) => {
                let earlier_ghost = self.ghost.replace(branch);
                drafts.shown = Some(Shown { draft, earlier_ghost, earlier_start });
            }
            None => {
                self.events.extend(replay.saves.into_iter().map(|save| Event::Reloaded(save.path)));
                self.take_past(&mut branch);
                if !replay.keeps_ghost {
                    self.ghost = Some(branch);
                }
            }
        }
    }

    /// Gives the version on screen what the one that it replaces has of the ticks before the save.
    fn take_past(&mut self, old: &mut Branch) {
        self.caps.limit_game(&mut self.store, self.cursor);
        if let Some(last) = self.replayed_from.as_ref().and_then(|start| start.tick.checked_sub(1))
        {
            self.store.take_past(&mut old.store, last);
        }
        self.caps.limit_game(&mut self.store, self.cursor);
        self.caps.limit_other(&mut old.store, self.cursor);
    }

    /// How many replays have reached the screen.
    pub fn replays(&self) -> u32 {
        self.replays
    }

    /// Where the replay on screen began. It lasts as long as the ghost.
    pub fn replayed_from(&self) -> Option<&ReplayStart> {
        self.replayed_from.as_ref()
    }

    /// Whether a replay is on its way to the tick on screen.
    pub fn is_replaying(&self) -> bool {
        self.replay.is_some() || self.drafts.as_ref().is_some_and(|drafts| drafts.is_waiting)
    }
}
