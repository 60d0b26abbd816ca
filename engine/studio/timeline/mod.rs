//! A game that can be paused, rewound and run again with other files. It knows no window.
//!
//! There is one simulation, which checkpoints take to any tick of any version of the game. What is
//! seen while it is elsewhere comes from stored frames.

mod dodging;
mod playing;
mod running;
mod saving;

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use saving::OnSave;

use super::frame_builder::FrameBuilder;
use super::frame_cache::Frame;
use super::replay_start::{ReplayStart, Usage};
use super::store::{Caps, Store};
use crate::components::Tick;
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::input::Edit;
use crate::platform::exit::CommandResult;
use crate::platform::game::Game;
use crate::platform::watcher::Watching;
use crate::player::session::{self, History, Session, Tracing};
use crate::replay::Recording;
use crate::sim::{Profile, Sim, Start};
use running::Follower;
use saving::{Drafts, Replay};

/// How far paths are drawn ahead.
pub const SECONDS_AHEAD: u32 = 2;
pub const PROFILED_TICKS: usize = 240;
/// Catching up gets most of a frame's time, within these bounds, so slow drawing does not starve it.
const CATCHING_UP_TAKES: (Duration, Duration) =
    (Duration::from_millis(28), Duration::from_millis(120));
const CATCHING_UP_IN_REVIEW: Duration = Duration::from_millis(6);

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
    /// Routes that dodge, through each phase.
    pub routes: bool,
    /// The simulation itself, on the tick on screen.
    pub sim: bool,
    /// The tick on screen is about to change again.
    pub is_dragging: bool,
}

/// A version of the game other than the session's.
struct Branch {
    history: History,
    store: Store,
}

pub struct Timeline {
    pub wants: Wants,
    pub on_save: OnSave,
    /// For live play, whatever the recorded input had.
    pub is_invulnerable: bool,
    /// A review goes round within these ticks.
    pub looped: Option<RangeInclusive<Tick>>,
    session: Session,
    follower: Follower,
    /// Of the session's history.
    store: Store,
    caps: Caps,
    /// How long the last checkpoint took to make.
    checkpoint_cost: Duration,
    /// The tick whose running phases each have a checkpoint, and the latest made for the next.
    prepared_for: Option<Tick>,
    prepared_to: Tick,
    /// The ticks up to this one are being run for their times.
    timing_to: Option<Tick>,
    /// The last `update` left something to do.
    has_work: bool,
    /// The game before the last replay.
    ghost: Option<Branch>,
    replay: Option<Replay>,
    drafts: Option<Drafts>,
    /// Why the last replay's files do not load.
    replay_errors: Vec<Fault>,
    replayed_from: Option<ReplayStart>,
    replays_from_beginning: bool,
    replays: u32,
    /// The scene that the game was opened with, at no phase.
    beginning: Start,
    has_restarted: bool,
    cursor: Tick,
    play_state: PlayState,
    /// Live play is for one tick only.
    is_stepping: bool,
    /// Live play follows the route that starts from this tick.
    followed: Option<Tick>,
    waiting_edits: Vec<Edit>,
    profiles: VecDeque<Profile>,
    events: Vec<Event>,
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
        let (builder, store) = (FrameBuilder::new(&session.game().start), Store::default());
        let mut timeline = Self {
            wants: Wants::default(),
            on_save: OnSave::default(),
            is_invulnerable: false,
            looped: None,
            follower: Follower::new(builder, Usage::default(), &store, 0),
            store,
            caps: Caps::default(),
            checkpoint_cost: Duration::ZERO,
            prepared_for: None,
            prepared_to: 0,
            timing_to: None,
            has_work: false,
            ghost: None,
            replay: None,
            drafts: None,
            replay_errors: Vec::new(),
            replayed_from: None,
            replays_from_beginning: false,
            replays: 0,
            beginning: Start { phase: None, ..session.game().start.clone() },
            has_restarted: false,
            cursor: 0,
            play_state,
            is_stepping: false,
            followed: None,
            waiting_edits: Vec::new(),
            profiles: VecDeque::new(),
            events: Vec::new(),
            session,
        };
        timeline.update_tracing();
        timeline.follow_session_start();
        timeline
    }

    fn follow_session_start(&mut self) {
        self.caps.limit_game(&mut self.store, 0);
        let events = self.session.take_events();
        self.follow_start(&events);
        self.events.extend(events);
    }

    /// In place of the usual ones.
    #[cfg(feature = "internals")]
    pub fn set_caps(&mut self, caps: Caps) {
        self.caps = caps;
        caps.limit_game(&mut self.store, self.cursor);
    }

    /// Starts again from tick 0, live, with the files as they are now and an empty timeline.
    pub fn restart(&mut self) {
        self.restart_at(Some(self.session.game().start.clone()));
    }

    /// Restarts in a scene and at a phase, or with `None` at the very beginning.
    pub fn restart_at(&mut self, start: Option<Start>) {
        self.drop_draft();
        (self.ghost, self.replay, self.replayed_from) = (None, None, None);
        (self.store, self.prepared_for, self.looped, self.cursor) =
            (Store::default(), None, None, 0);
        (self.play_state, self.is_stepping, self.has_restarted) = (PlayState::Live, false, true);
        self.followed = None;
        self.waiting_edits.clear();
        self.replay_errors.clear();
        self.profiles.clear();
        self.events.extend(self.session.take_events());
        self.session.restart_at(start.unwrap_or_else(|| self.beginning.clone()));
        self.follow_session_start();
    }

    /// Whether it has restarted since the last call.
    pub fn take_restarted(&mut self) -> bool {
        std::mem::take(&mut self.has_restarted)
    }

    /// The `budget` for a frame that comes so long after the last.
    pub fn budget(&mut self, passed: Duration) -> Duration {
        self.watch_files();
        match self.play_state {
            // The picture stands still until a replay arrives, so frames would only hold it up.
            _ if self.is_replaying() => CATCHING_UP_TAKES.1,
            PlayState::Reviewing => CATCHING_UP_IN_REVIEW,
            _ => (passed * 2 / 3).clamp(CATCHING_UP_TAKES.0, CATCHING_UP_TAKES.1),
        }
    }

    /// Does what is due apart from playing. Call it on every frame; it takes about `budget` at most.
    pub fn update(&mut self, budget: Duration) {
        let (began, replays) = (Instant::now(), self.replays);
        self.watch_files();
        self.update_tracing();
        if self.play_state == PlayState::Live {
            self.drop_draft();
        }
        // A replay that has just arrived is shown before anything else is begun.
        self.has_work = !self.is_waiting()
            && (self.follow_replay(began + budget)
                || self.replays != replays
                || self.work(began, budget));
        self.find_routes();
    }

    /// The line that makes each entity is always noted, so that any bullet's can be shown at once.
    fn update_tracing(&mut self) {
        let Wants { is_open, profile, .. } = self.wants;
        self.session.set_tracing(Tracing { call_sites: true, queries: is_open, profile });
    }

    /// Ends the recording, if there is one, and says whether all of it was written.
    pub fn finish(&mut self) -> CommandResult {
        self.drop_draft();
        self.session.finish()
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
        let here = self.sim().map(|_| self.follower.builder.scene_start.clone());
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
        if self.is_waiting() { self.session.start_errors() } else { &self.replay_errors }
    }

    /// The simulation, if it is on the tick on screen.
    pub fn sim(&self) -> Option<&Sim> {
        self.session.sim().filter(|_| self.sim_tick() == Some(self.cursor))
    }

    /// For looking only: a change must be an `edit`.
    pub fn sim_mut(&mut self) -> Option<&mut Sim> {
        self.sim()?;
        self.session.sim_mut()
    }

    /// The last ticks' times, oldest first.
    pub fn profiles(&self) -> &VecDeque<Profile> {
        &self.profiles
    }

    /// What to show: the tick on screen or, until that is drawn, the nearest that is stored.
    pub fn frame(&mut self, between: f32) -> Option<Frame> {
        let between = if self.play_state == PlayState::Paused { 1.0 } else { between };
        match self.session.sim().filter(|_| self.sim_tick() == Some(self.cursor)) {
            Some(sim) => Some(self.follower.builder.frame(sim, between, self.wants.bodies)),
            None => self.store.cache.nearest(self.cursor).cloned(),
        }
    }

    pub fn frames(&self) -> &Store {
        &self.store
    }

    pub fn ghost_frames(&self) -> Option<&Store> {
        self.ghost.as_ref().map(|ghost| &ghost.store)
    }

    /// The bytes of all stored frames, and of all checkpoints.
    #[cfg(feature = "internals")]
    pub fn stored_bytes(&self) -> (usize, usize) {
        let others = self.ghost.iter().chain(self.replay.iter().flat_map(|it| &it.branch));
        let stores = || others.clone().map(|branch| &branch.store).chain([&self.store]);
        (stores().map(|it| it.cache.bytes()).sum(), stores().map(|it| it.checkpoints.bytes()).sum())
    }

    /// How far, from 0 to 1, the run that the screen is waiting for has come.
    pub fn progress(&self) -> Option<f32> {
        let is_shown = self.sim().is_some()
            || !self.needs_sim() && self.store.cache.has(self.cursor, self.wants.bodies);
        let (from, reached) = (self.follower.began_on, self.session.sim().map_or(0, Sim::tick));
        let share =
            reached.saturating_sub(from) as f32 / self.cursor.saturating_sub(from).max(1) as f32;
        (self.is_replaying() || !is_shown && !self.is_waiting()).then_some(share.min(1.0))
    }

    /// Whether `update` has more to do, so that another frame is due soon.
    pub fn is_busy(&self) -> bool {
        self.has_work
            || self.is_replaying()
            || self.needs_sim() && self.sim().is_none() && !self.is_waiting()
    }
}
