//! A game that can be paused, rewound and run again with other files. It knows no window.
//!
//! A simulation cannot be copied or change threads. So what is seen comes from a branch's frame cache,
//! which its worker fills in, and the one simulation here, which plays and is inspected, catches
//! up with the tick on screen a slice at a time, and only when it is needed.

mod playing;
mod saving;

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::{Arc, MutexGuard};
use std::time::Duration;

pub use saving::OnSave;

use super::branch::{Branch, Request};
use super::frame_builder::Runner;
use super::frame_cache::Frame;
use super::sources::{FirstReads, Saved};
use super::tape::Tape;
use super::worker::Shared;
use crate::assets::{FileSource, MemorySource};
use crate::commands::cli::Watching;
use crate::components::Tick;
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::input::Edit;
use crate::platform::exit::{CommandResult, Failure};
use crate::platform::game::Game;
use crate::platform::recording_file::RecordingFile;
use crate::platform::watcher::Watcher;
use crate::replay::Recording;
use crate::scene::Scene;
use crate::sim::{Profile, Sim, Start};

/// What all stored frames may take: half for the game, and a quarter each for its ghost and for a
/// replay in progress.
pub const FRAME_CAP: usize = 256 << 20;
/// How far paths are drawn ahead.
pub const SECONDS_AHEAD: u32 = 2;
pub const PROFILED_TICKS: usize = 240;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlayState {
    Paused,
    /// Through the input that was recorded.
    Reviewing,
    /// With new input, which replaces whatever came after.
    Live,
}

/// What the studio is showing, since each costs something. All are off while it is closed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wants {
    pub is_open: bool,
    pub bodies: bool,
    pub profile: bool,
    /// The simulation itself, on the tick on screen.
    pub sim: bool,
    /// The lines that made entities before the studio was opened.
    pub all_call_sites: bool,
    /// The tick on screen is about to change again.
    pub is_dragging: bool,
}

pub struct Timeline {
    pub wants: Wants,
    pub on_save: OnSave,
    /// For live play, whatever the recorded input had.
    pub is_invulnerable: bool,
    /// A review goes round within these ticks.
    pub looped: Option<RangeInclusive<Tick>>,
    game: Game,
    /// The scene that the game was opened with, at no phase.
    beginning: Start,
    saved: Saved,
    /// A save that the simulation may not have had.
    has_unsent_saves: bool,
    /// The files that the preview is for.
    previewed_files: Vec<String>,
    replays: u32,
    take: Branch,
    /// The branch from before the last replay on save.
    ghost: Option<Branch>,
    /// A replay on save that has yet to reach the tick on screen.
    preview: Option<Branch>,
    /// Why the newest files cannot start.
    start_errors: Vec<Fault>,
    is_waiting: bool,
    has_restarted: bool,
    runner: Option<Runner>,
    scene: Arc<Scene>,
    cursor: Tick,
    play_state: PlayState,
    /// Live play is for one tick only.
    is_stepping: bool,
    waiting_edits: Vec<Edit>,
    profiles: VecDeque<Profile>,
    events: Vec<Event>,
    tape: Option<Tape>,
    /// Why recording has stopped.
    tape_failure: Option<Failure>,
    cap: usize,
}

impl Timeline {
    /// Starts a game, live, and records it if a file is given.
    pub fn new(game: Game, watching: Watching, record: Option<PathBuf>) -> Self {
        let mut timeline = Self::unstarted(game, watching, Recording::default());
        timeline.tape = record.map(Tape::new);
        timeline.restart();
        timeline
    }

    /// Opens a recording, under review from its start. `Err` says why its game cannot start.
    pub fn of_recording(recording: Recording) -> Result<Self, Vec<Fault>> {
        let (source, start) = (Arc::new(recording.files.clone()), recording.start.clone());
        let game = Game { source, folder: None, start };
        let mut timeline = Self::unstarted(game, Watching::default(), recording);
        timeline.events = timeline.start_runner()?;
        timeline.play_state = PlayState::Reviewing;
        Ok(timeline)
    }

    fn unstarted(game: Game, watching: Watching, history: Recording) -> Self {
        let watcher = game.folder.as_ref().map(|folder| Watcher::new(folder, watching.poll));
        let source = FirstReads::new(MemorySource::default(), game.source.clone());
        Self {
            wants: Wants::default(),
            on_save: OnSave::default(),
            is_invulnerable: false,
            looped: None,
            beginning: Start { phase: None, ..game.start.clone() },
            game,
            saved: Saved::new(watcher),
            has_unsent_saves: false,
            previewed_files: Vec::new(),
            replays: 0,
            take: Branch::new(history, source, FRAME_CAP / 2),
            ghost: None,
            preview: None,
            start_errors: Vec::new(),
            is_waiting: false,
            has_restarted: false,
            runner: None,
            scene: Arc::default(),
            cursor: 0,
            play_state: PlayState::Paused,
            is_stepping: false,
            waiting_edits: Vec::new(),
            profiles: VecDeque::new(),
            events: Vec::new(),
            tape: None,
            tape_failure: None,
            cap: FRAME_CAP,
        }
    }

    /// In place of `FRAME_CAP`.
    #[cfg(feature = "internals")]
    pub fn set_frame_cap(&mut self, bytes: usize) {
        self.cap = bytes;
        self.take.shared().cache.set_cap(bytes / 2);
    }

    /// Starts again from tick 0, live, with the files as they are now and an empty timeline.
    pub fn restart(&mut self) {
        self.with_tape(|tape, _| tape.fall_behind());
        let history = Recording::new(self.game.start.clone());
        let source = FirstReads::new(self.saved.files.clone(), self.game.source.clone());
        self.take = Branch::new(history, source, self.cap / 2);
        (self.ghost, self.preview, self.looped, self.cursor) = (None, None, None, 0);
        (self.play_state, self.is_stepping, self.has_restarted) = (PlayState::Live, false, true);
        self.waiting_edits.clear();
        self.profiles.clear();
        self.start_errors = match (self.start_runner(), self.sim()) {
            (Ok(_), Some(sim)) if !sim.started_whole() => sim.faults().iter().cloned().collect(),
            (Ok(events), _) => {
                self.events.extend(events);
                Vec::new()
            }
            (Err(faults), _) => faults,
        };
        self.is_waiting = !self.start_errors.is_empty();
        self.runner.take_if(|_| self.is_waiting);
        self.events.extend(self.start_errors.iter().cloned().map(Event::Fault));
    }

    /// Whether it has restarted since the last call.
    pub fn take_restarted(&mut self) -> bool {
        std::mem::take(&mut self.has_restarted)
    }

    /// Restarts in a scene and at a phase, or with `None` at the very beginning.
    pub fn restart_at(&mut self, start: Option<Start>) {
        self.game.start = start.unwrap_or_else(|| self.beginning.clone());
        self.restart();
    }

    /// Does what is due apart from playing. Call it on every frame; it takes about `budget` at most.
    pub fn update(&mut self, budget: Duration) {
        self.watch_files();
        if self.is_waiting {
            return;
        }
        self.follow_preview();
        self.request_frames();
        self.catch_up(budget);
    }

    fn request(&self) -> Request {
        Request {
            tick: self.cursor,
            ahead: SECONDS_AHEAD * self.tick_rate(),
            with_bodies: self.wants.bodies,
            is_playing: self.play_state == PlayState::Reviewing,
            fills_in: true,
        }
    }

    fn request_frames(&mut self) {
        let request = self.request();
        // A preview has the processor to itself.
        let is_shown = self.preview.is_none()
            && (self.play_state == PlayState::Reviewing
                || self.play_state == PlayState::Paused && self.wants.is_open);
        if is_shown {
            self.take.request(request)
        } else {
            self.take.cancel()
        }
        match &mut self.ghost {
            Some(ghost) if is_shown => {
                ghost.request(Request { with_bodies: false, fills_in: false, ..request })
            }
            Some(ghost) => ghost.cancel(),
            None => {}
        }
    }

    fn with_tape(&mut self, act: impl FnOnce(&mut Tape, &Branch) -> CommandResult) {
        if let Some(Err(failure)) = self.tape.as_mut().map(|tape| act(tape, &self.take)) {
            self.events.push(RecordingFile::notice_of(&failure));
            (self.tape, self.tape_failure) = (None, Some(failure));
        }
    }

    /// Ends the recording, if there is one, and says whether all of it was written.
    pub fn finish(&mut self) -> CommandResult {
        self.tape.take().map_or(Ok(()), |tape| tape.finish(&self.take))?;
        self.tape_failure.take().map_or(Ok(()), Err)
    }

    /// What there is to tell apart from ticks: of starting, of edits and of replays on save.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// The tick on screen.
    pub fn cursor(&self) -> Tick {
        self.cursor
    }

    pub fn end(&self) -> Tick {
        self.take.history().ticks()
    }

    pub fn play_state(&self) -> PlayState {
        self.play_state
    }

    pub fn history(&self) -> &Recording {
        self.take.history()
    }

    /// The scene that the simulation was last in.
    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    pub fn tick_rate(&self) -> u32 {
        self.scene.settings.tick_rate
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The files that are playing, each as last saved.
    pub fn newest_files(&self) -> Arc<dyn FileSource> {
        FirstReads::new(self.saved.over(self.take.source.all()), self.game.source.clone())
    }

    /// How a game would begin in the scene on screen, with what `load_scene` gave that.
    pub fn scene_start(&mut self) -> Arc<Start> {
        let here = self.runner_here().map(|runner| runner.scene_start.clone());
        let shown =
            here.or_else(|| Some(self.frames().cache.nearest(self.cursor)?.scene_start.clone()));
        shown.unwrap_or_else(|| Arc::new(Start { phase: None, ..self.game.start.clone() }))
    }

    /// The game is broken at its start, for the reasons in `refusal`.
    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    /// Why the newest files cannot start. The last good ones are shown meanwhile.
    pub fn start_errors(&self) -> &[Fault] {
        &self.start_errors
    }

    fn runner_here(&mut self) -> Option<&mut Runner> {
        self.runner.as_mut().filter(|runner| runner.tick() == self.cursor)
    }

    /// The simulation, if it is on the tick on screen.
    pub fn sim(&self) -> Option<&Sim> {
        self.runner.as_ref().map(|runner| &runner.sim).filter(|sim| sim.tick() == self.cursor)
    }

    /// For looking only: a change must be an `edit`.
    pub fn sim_mut(&mut self) -> Option<&mut Sim> {
        self.runner_here().map(|runner| &mut runner.sim)
    }

    pub fn knows_all_call_sites(&self) -> bool {
        self.runner.as_ref().is_some_and(|runner| runner.is_traced_throughout)
    }

    /// The last ticks' times, oldest first.
    pub fn profiles(&self) -> &VecDeque<Profile> {
        &self.profiles
    }

    /// What to show: the tick on screen or, until that is drawn, the nearest that is stored.
    pub fn frame(&mut self, between: f32) -> Option<Frame> {
        let between = if self.play_state == PlayState::Paused { 1.0 } else { between };
        let with_bodies = self.wants.bodies;
        let drawn = self.runner_here().map(|runner| runner.frame(between, with_bodies));
        drawn.or_else(|| self.frames().cache.nearest(self.cursor).cloned())
    }

    /// Hold it briefly: the worker waits meanwhile.
    pub fn frames(&self) -> MutexGuard<'_, Shared> {
        self.take.shared()
    }

    pub fn ghost_frames(&self) -> Option<MutexGuard<'_, Shared>> {
        self.ghost.as_ref().map(Branch::shared)
    }

    #[cfg(feature = "internals")]
    pub fn stored_bytes(&self) -> usize {
        let takes = [Some(&self.take), self.ghost.as_ref(), self.preview.as_ref()];
        takes.into_iter().flatten().map(|take| take.shared().cache.bytes()).sum()
    }

    /// How far, from 0 to 1, the run that the screen is waiting for has come.
    pub fn progress(&self) -> Option<f32> {
        let share = |tick: Tick| (tick as f32 / self.cursor.max(1) as f32).min(1.0);
        if let Some(preview) = &self.preview {
            return Some(share(preview.shared().reached));
        }
        if self.sim().is_some() || self.is_waiting {
            return None;
        }
        if self.needs_runner() {
            let behind = self.runner.as_ref().map(Runner::tick).filter(|at| *at < self.cursor);
            return Some(share(behind.unwrap_or(0)));
        }
        let shared = self.frames();
        (shared.job.is_some() && !shared.cache.has(self.cursor, self.wants.bodies))
            .then(|| share(shared.reached))
    }

    /// Whether `update` has more to do for the simulation.
    pub fn is_catching_up(&self) -> bool {
        self.needs_runner() && self.sim().is_none() && self.preview.is_none()
    }

    /// Whether something is still being worked out, so that another frame will differ.
    #[cfg(feature = "internals")]
    pub fn is_busy(&self) -> bool {
        let takes = [Some(&self.take), self.ghost.as_ref()];
        self.progress().is_some() || takes.into_iter().flatten().any(|it| it.shared().job.is_some())
    }
}
