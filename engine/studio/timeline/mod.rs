//! A game that can be paused, rewound and run again with other files. It knows no window.
//!
//! A simulation cannot be copied or change threads. So what is seen comes from a cache of frames,
//! which a worker fills in. The session's simulation, which plays and is inspected, catches up with
//! the tick on screen a slice at a time, and only when it is needed.

mod playing;
mod saving;

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::{Arc, MutexGuard};
use std::time::Duration;

pub use saving::OnSave;

use super::frame_builder::FrameBuilder;
use super::frame_cache::Frame;
use super::prerenderer::{Prerenderer, Request};
use super::worker::Shared;
use crate::components::Tick;
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::input::Edit;
use crate::platform::exit::CommandResult;
use crate::platform::game::Game;
use crate::platform::watcher::Watching;
use crate::player::session::{self, History, Session};
use crate::replay::Recording;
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

/// A version of the game other than the session's, with its frames.
struct Branch {
    history: History,
    frames: Prerenderer,
}

pub struct Timeline {
    pub wants: Wants,
    pub on_save: OnSave,
    /// For live play, whatever the recorded input had.
    pub is_invulnerable: bool,
    /// A review goes round within these ticks.
    pub looped: Option<RangeInclusive<Tick>>,
    session: Session,
    /// It follows the session's simulation.
    builder: FrameBuilder,
    /// That simulation has noted the line that made each entity ever since tick 0.
    is_traced_throughout: bool,
    /// Of the session's history.
    frames: Prerenderer,
    /// The game before the last replay on save.
    ghost: Option<Branch>,
    /// A replay on save that has yet to reach the tick on screen.
    preview: Option<Branch>,
    /// The saved files that the preview is for.
    previewed_files: Vec<String>,
    /// Why the last preview could not start.
    preview_errors: Vec<Fault>,
    replays: u32,
    /// The scene that the game was opened with, at no phase.
    beginning: Start,
    has_restarted: bool,
    cursor: Tick,
    play_state: PlayState,
    /// Live play is for one tick only.
    is_stepping: bool,
    waiting_edits: Vec<Edit>,
    profiles: VecDeque<Profile>,
    events: Vec<Event>,
    cap: usize,
}

impl Timeline {
    /// Starts a game, live, and records it if a file is given.
    pub fn new(game: Game, watching: Watching, record: Option<PathBuf>) -> Self {
        let options = session::Options { watching: Some(watching), record, keeps_history: true };
        Self { has_restarted: true, ..Self::of(Session::new(game, options), PlayState::Live) }
    }

    /// Opens a recording, under review from its start. `Err` says why its game cannot start.
    pub fn of_recording(recording: Recording) -> Result<Self, Vec<Fault>> {
        Ok(Self::of(Session::of_recording(recording)?, PlayState::Reviewing))
    }

    fn of(session: Session, play_state: PlayState) -> Self {
        let mut timeline = Self {
            wants: Wants::default(),
            on_save: OnSave::default(),
            is_invulnerable: false,
            looped: None,
            builder: FrameBuilder::new(&session.game().start),
            is_traced_throughout: true,
            frames: Prerenderer::new(session.history(), FRAME_CAP / 2),
            ghost: None,
            preview: None,
            previewed_files: Vec::new(),
            preview_errors: Vec::new(),
            replays: 0,
            beginning: Start { phase: None, ..session.game().start.clone() },
            has_restarted: false,
            cursor: 0,
            play_state,
            is_stepping: false,
            waiting_edits: Vec::new(),
            profiles: VecDeque::new(),
            events: Vec::new(),
            cap: FRAME_CAP,
            session,
        };
        timeline.events = timeline.session.take_events();
        timeline.keep_start(&timeline.events.clone());
        timeline
    }

    /// In place of `FRAME_CAP`.
    #[cfg(feature = "internals")]
    pub fn set_frame_cap(&mut self, bytes: usize) {
        self.cap = bytes;
        self.frames().cache.set_cap(bytes / 2);
    }

    /// Starts again from tick 0, live, with the files as they are now and an empty timeline.
    pub fn restart(&mut self) {
        self.restart_at(Some(self.session.game().start.clone()));
    }

    /// Restarts in a scene and at a phase, or with `None` at the very beginning.
    pub fn restart_at(&mut self, start: Option<Start>) {
        // Dropping these stops their workers, which would slow the start.
        (self.ghost, self.preview, self.looped, self.cursor) = (None, None, None, 0);
        self.frames.cancel();
        (self.play_state, self.is_stepping, self.has_restarted) = (PlayState::Live, false, true);
        self.waiting_edits.clear();
        self.preview_errors.clear();
        self.events.extend(self.session.take_events());
        self.update_tracing();
        self.session.restart_at(start.unwrap_or_else(|| self.beginning.clone()));
        self.frames = Prerenderer::new(self.session.history(), self.cap / 2);
        let events = self.session.take_events();
        self.keep_start(&events);
        self.events.extend(events);
    }

    /// Whether it has restarted since the last call.
    pub fn take_restarted(&mut self) -> bool {
        std::mem::take(&mut self.has_restarted)
    }

    /// Does what is due apart from playing. Call it on every frame; it takes about `budget` at most.
    pub fn update(&mut self, budget: Duration) {
        self.watch_files();
        if self.is_waiting() {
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
            self.frames.request(self.session.history(), request)
        } else {
            self.frames.cancel()
        }
        match &mut self.ghost {
            Some(Branch { history, frames }) if is_shown => {
                frames.request(history, Request { with_bodies: false, fills_in: false, ..request })
            }
            Some(ghost) => ghost.frames.cancel(),
            None => {}
        }
    }

    /// Ends the recording, if there is one, and says whether all of it was written.
    pub fn finish(&mut self) -> CommandResult {
        self.session.finish_recording()
    }

    /// What there is to tell apart from ticks: of starting, of edits and of replays on save.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.events.extend(self.session.take_events());
        std::mem::take(&mut self.events)
    }

    /// Its simulation may be on any tick; `sim` gives it on the tick on screen.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// The tick on screen.
    pub fn cursor(&self) -> Tick {
        self.cursor
    }

    pub fn end(&self) -> Tick {
        self.history().ticks()
    }

    pub fn play_state(&self) -> PlayState {
        self.play_state
    }

    pub fn history(&self) -> &Recording {
        &self.session.history().recording
    }

    pub fn tick_rate(&self) -> u32 {
        self.session.tick_rate()
    }

    /// How a game would begin in the scene on screen, with what `load_scene` gave that.
    pub fn scene_start(&self) -> Arc<Start> {
        let here = self.sim().map(|_| self.builder.scene_start.clone());
        let shown =
            here.or_else(|| Some(self.frames().cache.nearest(self.cursor)?.scene_start.clone()));
        shown.unwrap_or_else(|| Arc::new(Start { phase: None, ..self.history().start.clone() }))
    }

    /// The game is broken at its start, for the reasons in `start_errors`.
    pub fn is_waiting(&self) -> bool {
        self.session.is_waiting()
    }

    /// Why the newest files cannot start. The last good ones are shown meanwhile.
    pub fn start_errors(&self) -> &[Fault] {
        if self.is_waiting() { self.session.start_errors() } else { &self.preview_errors }
    }

    /// The simulation, if it is on the tick on screen.
    pub fn sim(&self) -> Option<&Sim> {
        self.session.sim().filter(|sim| sim.tick() == self.cursor)
    }

    /// For looking only: a change must be an `edit`.
    pub fn sim_mut(&mut self) -> Option<&mut Sim> {
        self.session.sim_mut().filter(|sim| sim.tick() == self.cursor)
    }

    pub fn knows_all_call_sites(&self) -> bool {
        self.session.sim().is_some() && self.is_traced_throughout
    }

    /// The last ticks' times, oldest first.
    pub fn profiles(&self) -> &VecDeque<Profile> {
        &self.profiles
    }

    /// What to show: the tick on screen or, until that is drawn, the nearest that is stored.
    pub fn frame(&mut self, between: f32) -> Option<Frame> {
        let between = if self.play_state == PlayState::Paused { 1.0 } else { between };
        match self.session.sim().filter(|sim| sim.tick() == self.cursor) {
            Some(sim) => Some(self.builder.frame(sim, between, self.wants.bodies)),
            None => self.frames().cache.nearest(self.cursor).cloned(),
        }
    }

    /// Hold it briefly: the worker waits meanwhile.
    pub fn frames(&self) -> MutexGuard<'_, Shared> {
        self.frames.shared()
    }

    pub fn ghost_frames(&self) -> Option<MutexGuard<'_, Shared>> {
        self.ghost.as_ref().map(|ghost| ghost.frames.shared())
    }

    #[cfg(feature = "internals")]
    pub fn stored_bytes(&self) -> usize {
        let others = self.ghost.iter().chain(&self.preview).map(|branch| &branch.frames);
        others.chain([&self.frames]).map(|frames| frames.shared().cache.bytes()).sum()
    }

    /// How far, from 0 to 1, the run that the screen is waiting for has come.
    pub fn progress(&self) -> Option<f32> {
        let share = |tick: Tick| (tick as f32 / self.cursor.max(1) as f32).min(1.0);
        if let Some(preview) = &self.preview {
            return Some(share(preview.frames.shared().reached));
        }
        if self.sim().is_some() || self.is_waiting() {
            return None;
        }
        if self.needs_sim() {
            let behind = self.session.sim().map(Sim::tick).filter(|at| *at < self.cursor);
            return Some(share(behind.unwrap_or(0)));
        }
        let shared = self.frames();
        (shared.job.is_some() && !shared.cache.has(self.cursor, self.wants.bodies))
            .then(|| share(shared.reached))
    }

    /// Whether `update` has more to do for the simulation.
    pub fn is_catching_up(&self) -> bool {
        self.needs_sim() && self.sim().is_none() && self.preview.is_none()
    }

    /// Whether something is still being worked out, so that another frame will differ.
    #[cfg(feature = "internals")]
    pub fn is_busy(&self) -> bool {
        self.progress().is_some()
            || self.frames().job.is_some()
            || self.ghost_frames().is_some_and(|ghost| ghost.job.is_some())
    }
}
