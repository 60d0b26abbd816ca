//! Takes the one simulation wherever it is needed, a slice of time on each frame.

use std::ops::RangeInclusive;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::{Branch, PROFILED_TICKS, PlayState, SECONDS_AHEAD, Timeline};
use crate::components::Tick;
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::player::session::check_scripts_load;
use crate::sim::Sim;
use crate::studio::checkpoints::Checkpoint;
use crate::studio::frame_builder::FrameBuilder;
use crate::studio::replay_start::Usage;
use crate::studio::store::Store;

/// A checkpoint is made after this much running, and so no tick is further from one.
const SPACING: Duration = Duration::from_millis(22);
/// Where they are slow to make, they are instead this many times their own cost apart.
const COSTS_APART: u32 = 26;
/// They are so many times closer just before the tick on screen, and further apart in a replay.
const SPACING_FACTOR: u32 = 4;
/// The most that a frame gives to work that the screen is not waiting for.
const IDLE_SLICE: Duration = Duration::from_millis(6);

/// What follows the simulation from tick to tick.
pub(super) struct Follower {
    pub builder: FrameBuilder,
    pub usage: Usage,
    /// The store of the version that the simulation is in. `None` if it must be restored.
    pub store: Option<Rc<()>>,
    /// Where it was last restored or started.
    pub began_on: Tick,
    /// The time that it has run since it made or passed a checkpoint.
    work: Duration,
}

impl Follower {
    pub fn new(builder: FrameBuilder, usage: Usage, store: &Store, began_on: Tick) -> Self {
        Self { builder, usage, store: Some(store.id.clone()), began_on, work: Duration::ZERO }
    }

    pub fn observe(&mut self, sim: &Sim, events: &[Event]) {
        self.builder.observe(sim, events);
        self.usage.observe(sim, events);
    }

    pub fn is_in(&self, store: &Store) -> bool {
        self.store.as_ref().is_some_and(|id| Rc::ptr_eq(id, &store.id))
    }
}

/// A stretch of the session's history to run.
#[derive(Clone, Default)]
pub(super) struct Job<'a> {
    /// It begins here, or as little earlier as the checkpoints allow.
    pub first: Tick,
    /// It may lie beyond the history's end.
    pub last: Tick,
    /// The ticks that each need a frame.
    pub drawn: Option<RangeInclusive<Tick>>,
    /// So many of those are passed over after each that is drawn.
    pub skipped: Tick,
    /// It stores the frames that dragging the timeline shows.
    pub fills_in: bool,
    /// For a replay: the tick on which these files enter. It fails if they do not load.
    pub saves: Option<(Tick, &'a [String])>,
}

impl Job<'_> {
    pub fn to(tick: Tick) -> Self {
        Self { first: tick, last: tick, ..Self::default() }
    }
}

/// The errors of a tick on which a saved file did not take effect.
fn refusal(paths: &[String], events: &[Event]) -> Result<(), Vec<Fault>> {
    let is_taken = |path: &String| events.contains(&Event::Reloaded(path.clone()));
    let errors = events.iter().filter_map(|event| match event {
        Event::Fault(fault) if fault.is_error() => Some(fault.clone()),
        _ => None,
    });
    let errors: Vec<Fault> = errors.collect();
    if errors.is_empty() || paths.iter().all(is_taken) { Ok(()) } else { Err(errors) }
}

impl Timeline {
    /// The simulation's tick, if it is in the session's history.
    pub(super) fn sim_tick(&self) -> Option<Tick> {
        self.session.sim().filter(|_| self.follower.is_in(&self.store)).map(Sim::tick)
    }

    /// Does something with another version of the game in the session's place.
    pub(super) fn within<R>(&mut self, branch: &mut Branch, act: impl FnOnce(&mut Self) -> R) -> R {
        self.swap(branch);
        let result = act(self);
        self.swap(branch);
        result
    }

    pub(super) fn swap(&mut self, branch: &mut Branch) {
        self.forget_changed();
        self.session.swap_history(&mut branch.history);
        std::mem::swap(&mut self.store, &mut branch.store);
    }

    pub(super) fn forget_changed(&mut self) {
        if let Some(tick) = self.session.take_change() {
            self.store.forget_after(tick);
        }
    }

    /// Says whether it has reached the job's last tick. It runs one tick even with no time left.
    pub(super) fn run(&mut self, job: &Job, deadline: Instant) -> Result<bool, Vec<Fault>> {
        self.go_before(job)?;
        self.draw_for(job);
        while self.sim_tick().is_some_and(|tick| tick < job.last) {
            let events = self.advance(job);
            if let Some((_, paths)) = job.saves.filter(|(at, _)| Some(*at) == self.sim_tick()) {
                refusal(paths, &events)?;
            }
            self.draw_for(job);
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(self.sim_tick() >= Some(job.last))
    }

    /// Puts the simulation on the latest tick within reach that is not after the job's first.
    fn go_before(&mut self, job: &Job) -> Result<(), Vec<Fault>> {
        let best = self.store.checkpoint_before(job.first);
        let here = self.sim_tick().filter(|tick| *tick <= job.first);
        let is_nearest = here >= best.as_ref().map(|it| it.game.tick());
        if here.is_some() && (is_nearest || self.timing_to == Some(job.first)) {
            return Ok(());
        }
        if let Some(saved) = best
            && let Some(events) = self.session.restore(&saved.game)
        {
            let (builder, usage) = (saved.builder.clone(), saved.usage.clone());
            self.follower = Follower::new(builder, usage, &self.store, saved.game.tick());
            if let Some((sim, events)) = self.session.sim().zip(events) {
                self.follower.observe(sim, &events);
            }
            return Ok(());
        } else if here.is_some() {
            return Ok(());
        }
        self.follower.store = None;
        let events = self.session.start_sim()?;
        if let Some(sim) = self.session.sim().filter(|_| matches!(job.saves, Some((0, _)))) {
            check_scripts_load(sim)?;
        }
        self.follow_start(&events);
        Ok(())
    }

    /// Follows a simulation that has just started.
    pub(super) fn follow_start(&mut self, events: &[Event]) {
        let builder = FrameBuilder::new(&self.history().start);
        self.follower = Follower::new(builder, Usage::default(), &self.store, 0);
        self.forget_changed();
        let Some(sim) = self.session.sim() else { return };
        self.follower.observe(sim, events);
        self.store.cache.note(0, events);
        self.store_frame(self.wants.bodies);
        self.keep_checkpoint();
    }

    /// Runs the history's next tick or, beyond its end, a forecast.
    pub(super) fn advance(&mut self, job: &Job) -> Vec<Event> {
        let began = Instant::now();
        let is_played = self.sim_tick() < Some(self.end());
        let events = if is_played { self.session.advance() } else { self.session.forecast() };
        self.follow_tick(job, &events, began);
        events
    }

    /// Follows it through a tick that it has just run.
    pub(super) fn follow_tick(&mut self, job: &Job, events: &[Event], began: Instant) {
        self.forget_changed();
        let (cursor, end, near) = (self.cursor, self.end(), SECONDS_AHEAD * self.tick_rate());
        let Some(sim) = self.session.sim_mut() else { return };
        let (tick, profile) = (sim.tick(), self.wants.profile.then(|| sim.take_profile()));
        if let Some(profile) = profile.filter(|_| job.last == cursor && !job.fills_in) {
            self.profiles.drain(..self.profiles.len().saturating_sub(PROFILED_TICKS - 1));
            self.profiles.push_back(profile);
        }
        self.follower.observe(sim, events);
        self.follower.work += began.elapsed();
        if tick > end {
            return;
        }
        self.store.cache.note(tick, events);
        let is_shown = tick == cursor && job.last == cursor;
        if job.fills_in || is_shown {
            self.store.filled_to += Tick::from(self.store.filled_to + 1 == tick);
            if self.follower.builder.is_due_to_store(tick) && !self.store.cache.has(tick, false) {
                self.store_frame(is_shown && self.wants.bodies);
            }
        }
        let usual = SPACING.max(self.checkpoint_cost * COSTS_APART);
        let spacing = match self.play_state {
            _ if self.wants.is_dragging => Duration::MAX,
            _ if job.saves.is_some() => usual * SPACING_FACTOR,
            PlayState::Paused if (tick..tick + near).contains(&cursor) => usual / SPACING_FACTOR,
            _ => usual,
        };
        let starts_loop = self.looped.as_ref().is_some_and(|looped| *looped.start() == tick);
        if self.follower.work >= spacing || starts_loop || self.store.checkpoints.has(tick) {
            self.keep_checkpoint();
        }
    }

    fn draw_for(&mut self, job: &Job) {
        let tick = self.sim_tick().filter(|tick| {
            let drawn = job.drawn.as_ref().filter(|drawn| drawn.contains(tick));
            drawn.is_some_and(|drawn| (tick - drawn.start()).is_multiple_of(job.skipped + 1))
        });
        // Overlays are only ever of the tick on screen.
        let with_bodies = self.wants.bodies && tick == Some(self.cursor);
        if tick.is_some_and(|tick| !self.store.cache.has(tick, with_bodies)) {
            self.store_frame(with_bodies);
        }
    }

    pub(super) fn store_frame(&mut self, with_bodies: bool) {
        if let Some(sim) = self.session.sim() {
            self.store.cache.store(self.follower.builder.frame_to_store(sim, with_bodies));
        }
    }

    /// Of the simulation's tick. `None` where this build cannot make one.
    pub(super) fn checkpoint(&mut self) -> Option<Rc<Checkpoint>> {
        let tick = self.sim_tick()?;
        if let Some(known) = self.store.checkpoint_before(tick).filter(|it| it.game.tick() == tick)
        {
            return Some(known);
        }
        let began = Instant::now();
        let (builder, usage) = (self.follower.builder.clone(), self.follower.usage.clone());
        let checkpoint = Checkpoint { game: self.session.checkpoint()?, builder, usage };
        // One that the system has held up must not leave a long gap.
        self.checkpoint_cost = began.elapsed().min(self.checkpoint_cost * 2 + SPACING / 64);
        Some(Rc::new(checkpoint))
    }

    /// Adds the simulation's tick to the store's checkpoints.
    pub(super) fn keep_checkpoint(&mut self) {
        let work = std::mem::take(&mut self.follower.work);
        if self.sim_tick().is_some_and(|tick| !self.store.checkpoints.has(tick))
            && self.store.checkpoints.cap > 0
            && let Some(checkpoint) = self.checkpoint()
        {
            self.store.checkpoints.add(checkpoint, work, self.cursor);
        }
    }

    /// Lets the simulation come back at once, if it is on the tick on screen. Says if it can.
    pub(super) fn mark_cursor(&mut self) -> bool {
        if self.sim_tick() == Some(self.cursor) {
            self.store.at_cursor = self.checkpoint();
        }
        self.store.at_cursor.as_ref().is_some_and(|it| it.game.tick() == self.cursor)
    }

    /// Brings the simulation nearer to the tick on screen, and says whether it is there.
    pub(super) fn catch_up(&mut self, deadline: Instant) -> bool {
        let (cursor, before) = (self.cursor, self.sim_tick());
        let is_marked = self.store.at_cursor.as_ref().is_some_and(|it| it.game.tick() == cursor);
        if !is_marked && before.is_none_or(|tick| tick > cursor) {
            self.profiles.clear();
        }
        let drawn = (self.play_state == PlayState::Paused).then_some(cursor..=cursor);
        if drawn.is_some() && self.wants.profile && self.profiles.is_empty() && cursor > 0 {
            // Ticks have to be run to be timed, however near a checkpoint is.
            let first = cursor.saturating_sub(PROFILED_TICKS as Tick);
            self.timing_to = self.go_before(&Job::to(first)).ok().map(|()| cursor);
        }
        // It has started before, and starts the same every time.
        let is_there = self.run(&Job { drawn, ..Job::to(cursor) }, deadline).unwrap_or(false);
        self.timing_to.take_if(|_| is_there);
        is_there
    }

    /// Does what the screen is waiting for, and then whatever may be wanted next. Says whether
    /// there is more to do.
    pub(super) fn work(&mut self, began: Instant, budget: Duration) -> bool {
        let (cursor, is_paused) = (self.cursor, self.play_state == PlayState::Paused);
        if self.wants.is_dragging {
            // The stored frames will mostly do, and the pointer must not be kept waiting.
            return !self.store.cache.has(cursor, false)
                && !self.catch_up(began + budget.min(IDLE_SLICE));
        }
        let is_shown = self.play_state == PlayState::Reviewing || is_paused && self.wants.is_open;
        let is_ready = is_paused
            && self.store.at_cursor.as_ref().is_some_and(|it| it.game.tick() == cursor)
            && self.store.cache.has(cursor, self.wants.bodies);
        if (self.needs_sim() || is_shown && !is_ready) && !self.catch_up(began + budget) {
            return true;
        }
        self.apply_waiting_edits();
        // In a review, leaving the tick on screen and coming back must fit within a frame.
        if !is_shown || !is_paused && self.checkpoint_cost * 4 > IDLE_SLICE {
            return false;
        }
        let has_more = self.work_elsewhere(began + budget, began + budget.min(IDLE_SLICE));
        if self.needs_sim() || !has_more {
            self.catch_up(began);
        }
        has_more
    }

    fn work_elsewhere(&mut self, deadline: Instant, idle_deadline: Instant) -> bool {
        let is_paused = self.play_state == PlayState::Paused;
        if let Some(job) = self.frames_ahead().filter(|_| is_paused) {
            return self.mark_cursor() && self.draw_ahead(&job, deadline);
        }
        if let Some(mut ghost) = self.ghost.take() {
            let job = self.within(&mut ghost, Self::frames_ahead);
            let has_drawn = job.is_some_and(|job| {
                self.mark_cursor() && self.within(&mut ghost, |it| it.draw_ahead(&job, deadline))
            });
            self.ghost = Some(ghost);
            if has_drawn {
                return true;
            }
        }
        if self.drafts.is_some() {
            return false;
        }
        if is_paused && self.prepared_for != Some(self.cursor) {
            return self.mark_cursor() && self.prepare_phases(idle_deadline);
        }
        let (first, last) = (self.store.filled_to, self.end());
        let job = Job { first, last, fills_in: true, ..Job::default() };
        if first < last && self.mark_cursor() {
            self.run_elsewhere(&job, idle_deadline);
            return true;
        }
        false
    }

    /// Says whether the job is over.
    fn run_elsewhere(&mut self, job: &Job, deadline: Instant) -> bool {
        let is_over = self.run(job, deadline).unwrap_or(true);
        if !is_over && self.needs_sim() {
            self.store.bookmark = self.checkpoint();
        }
        is_over
    }

    /// The job that draws what paths and ghosts lack, from the tick on screen on.
    fn frames_ahead(&mut self) -> Option<Job<'static>> {
        let (cursor, store) = (self.cursor, &mut self.store);
        // It draws further than is needed, so that each step forward does not call for another.
        let reach = store.cache.focus_on(cursor, SECONDS_AHEAD * self.session.tick_rate() * 3 / 2);
        if cursor < store.first || store.drawn_for == Some(cursor) {
            return None;
        }
        let mut needed = cursor..=cursor.saturating_add(reach * 2 / 3 + 1);
        let first = needed.find(|tick| !store.cache.has(*tick, false))?;
        let last = match self.play_state {
            PlayState::Paused => *needed.end(),
            _ => cursor.saturating_add(reach).max(*needed.end()),
        };
        Some(Job { first, last, drawn: Some(first..=last), ..Job::default() })
    }

    fn draw_ahead(&mut self, job: &Job, deadline: Instant) -> bool {
        if self.run_elsewhere(job, deadline) {
            self.store.drawn_for = Some(self.cursor);
            self.store.bookmark = self.checkpoint();
        }
        true
    }

    /// Makes a checkpoint just before each running phase, where a save or a loop would begin.
    fn prepare_phases(&mut self, deadline: Instant) -> bool {
        let usage = self.store.at_cursor.as_ref().map(|it| &it.usage);
        let next = usage.and_then(|it| it.phase_starts().find(|tick| *tick > self.prepared_to + 1));
        match next.map(|tick| tick - 1) {
            Some(tick) if self.store.checkpoints.has(tick) => self.prepared_to = tick,
            Some(tick) if self.run_elsewhere(&Job::to(tick), deadline) => {
                self.keep_checkpoint();
                self.prepared_to = tick;
            }
            Some(_) => {}
            None => (self.prepared_for, self.prepared_to) = (Some(self.cursor), 0),
        }
        true
    }
}
