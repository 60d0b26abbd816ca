//! Moving along the timeline, and adding to it.

use std::time::{Duration, Instant};

use super::{PROFILED_TICKS, PlayState, Timeline};
use crate::components::Tick;
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::input::{Controls, Edit, Stops, TickInput};
use crate::platform::clock::stopwatch;
use crate::replay::Check;
use crate::studio::frame_builder::Runner;
use crate::world::World;

impl Timeline {
    pub fn pause(&mut self) {
        (self.play_state, self.is_stepping) = (PlayState::Paused, false);
        self.with_tape(|tape, _| tape.flush());
    }

    /// Reviews the recorded input or, at its end and with no loop, plays on.
    pub fn play(&mut self) {
        if let Some(looped) = &self.looped {
            if !looped.contains(&self.cursor) {
                self.cursor = *looped.start().min(&self.end());
            }
        } else if self.cursor == self.end() {
            return self.play_on();
        }
        self.play_state = PlayState::Reviewing;
    }

    /// Plays live from the tick on screen. What came after it is forgotten with the first new tick.
    pub fn play_on(&mut self) {
        (self.play_state, self.is_stepping, self.looped) = (PlayState::Live, false, None);
    }

    /// Shows a tick, paused unless a review is playing.
    pub fn seek(&mut self, tick: Tick) {
        if self.play_state == PlayState::Live {
            self.pause();
        }
        self.cursor = tick.min(self.end());
    }

    /// Pauses, so many ticks away. A step forward from the end is one tick of live play.
    pub fn step(&mut self, ticks: i32) {
        self.pause();
        if ticks > 0 && self.cursor == self.end() {
            (self.play_state, self.is_stepping) = (PlayState::Live, true);
        } else {
            self.seek(self.cursor.saturating_add_signed(ticks));
        }
    }

    /// Moves on by a tick, unless it is paused or has to wait. Returns the tick's events if the
    /// simulation ran it. Only live play asks for `controls`.
    pub fn tick(&mut self, controls: impl FnOnce(&World) -> Controls) -> Option<Vec<Event>> {
        match self.play_state {
            _ if self.is_waiting || self.preview.is_some() || self.wants.is_dragging => None,
            PlayState::Paused => None,
            PlayState::Reviewing => self.review_tick(),
            PlayState::Live => {
                let controls = controls(&self.sim()?.world());
                self.live_tick(controls)
            }
        }
    }

    fn review_tick(&mut self) -> Option<Vec<Event>> {
        let last = self.looped.as_ref().map_or(self.end(), |it| self.end().min(*it.end()));
        if self.cursor >= last {
            match &self.looped {
                Some(looped) => self.cursor = last.min(*looped.start()),
                None => self.pause(),
            }
        } else if self.sim().is_some() {
            self.cursor += 1;
            return self.advance();
        } else if self.frames().cache.has(self.cursor + 1, false) {
            self.cursor += 1;
        }
        None
    }

    fn live_tick(&mut self, controls: Controls) -> Option<Vec<Event>> {
        let (cursor, sim) = (self.cursor, self.sim()?);
        let saves = if self.has_unsent_saves {
            self.saved.missing_from(sim.files().known())
        } else {
            vec![]
        };
        let needs_shield_changed = sim.world().players_shielded() != self.is_invulnerable;
        if cursor < self.end() {
            self.with_tape(|tape, _| tape.fall_behind());
            self.take.change_after(cursor, |history| history.cut(cursor));
        }
        if needs_shield_changed {
            self.apply(Edit::Invulnerable(self.is_invulnerable));
        }
        let input = TickInput { controls, saves, edits: Vec::new() };
        self.take.change_after(cursor, |history| history.push(input));
        (self.cursor, self.ghost, self.has_unsent_saves) = (cursor + 1, None, false);
        self.start_errors.clear();
        let events = self.advance();
        let tick_rate = self.tick_rate();
        self.with_tape(|tape, take| tape.record(take, tick_rate));
        if self.is_stepping {
            self.pause();
        }
        events
    }

    /// Changes the game on the tick on screen, as soon as the simulation is there. The recorded
    /// input after that tick stays, and now plays on the changed game.
    pub fn edit(&mut self, edit: Edit) {
        self.waiting_edits.push(edit);
        self.apply_waiting_edits();
    }

    fn apply_waiting_edits(&mut self) {
        if self.sim().is_some() && self.preview.is_none() {
            std::mem::take(&mut self.waiting_edits).into_iter().for_each(|edit| self.apply(edit));
        }
    }

    fn apply(&mut self, edit: Edit) {
        let (cursor, with_bodies) = (self.cursor, self.wants.bodies);
        let Some(runner) = self.runner_here() else { return };
        runner.sim.scripts().expect_stops(Stops::Undecided);
        let events = runner.settle(std::slice::from_ref(&edit), Vec::new());
        let stops = runner.sim.scripts().take_stops();
        let frame = runner.frame_to_store(with_bodies);
        if cursor < self.end() {
            self.with_tape(|tape, _| tape.fall_behind());
        }
        self.take.change_after(cursor, |history| {
            history.add_edit(cursor + 1, edit);
            history.add_stops(cursor, stops);
        });
        let cache = &mut self.take.shared().cache;
        cache.note_more(cursor, &events);
        cache.store(frame);
        self.events.extend(events);
    }

    pub(super) fn needs_runner(&self) -> bool {
        self.play_state == PlayState::Live || self.wants.sim || !self.waiting_edits.is_empty()
    }

    /// Brings the simulation nearer to the tick on screen.
    pub(super) fn catch_up(&mut self, budget: Duration) {
        let began = Instant::now();
        self.fit_runner();
        if !self.needs_runner() || self.preview.is_some() || self.wants.is_dragging {
            return;
        }
        let needs_tracing = self.wants.all_call_sites && self.wants.is_open;
        let is_of_use = |runner: &Runner| {
            runner.tick() <= self.cursor && (runner.is_traced_throughout || !needs_tracing)
        };
        if !self.runner.as_ref().is_some_and(is_of_use)
            && let Err(faults) = self.start_runner()
        {
            (self.start_errors, self.is_waiting) = (faults, true);
        }
        while self.sim().is_none() && self.advance().is_some() && began.elapsed() < budget {}
        self.apply_waiting_edits();
    }

    fn fit_runner(&mut self) {
        if let Some(runner) = &mut self.runner {
            runner.sim.trace_call_sites(self.wants.is_open);
            runner.sim.set_stopwatch(self.wants.profile.then_some(stopwatch));
        }
    }

    pub(super) fn start_runner(&mut self) -> Result<Vec<Event>, Vec<Fault>> {
        self.runner = None;
        self.runner = Some(Runner::start(self.take.source.clone(), self.history())?);
        self.has_unsent_saves = true;
        self.profiles.clear();
        self.fit_runner();
        Ok(self.settle(Vec::new()).unwrap_or_default())
    }

    /// Runs the history's next tick.
    fn advance(&mut self) -> Option<Vec<Event>> {
        let runner = self.runner.as_mut()?;
        let events = runner.step(self.take.history());
        if self.wants.profile {
            self.profiles.drain(..self.profiles.len().saturating_sub(PROFILED_TICKS - 1));
            self.profiles.push_back(runner.sim.take_profile());
        }
        self.settle(events)
    }

    /// Keeps what there is to keep of the tick that the simulation has just come to.
    fn settle(&mut self, events: Vec<Event>) -> Option<Vec<Event>> {
        let runner = self.runner.as_mut()?;
        let tick = runner.tick();
        let is_unchecked = self.take.history().last_checked().is_none_or(|last| last < tick);
        if self.tape.is_some()
            && is_unchecked
            && let Some(check) = Check::due(&runner.sim.world())
        {
            self.take.history_mut().add_check(tick, check);
        }
        let events = runner.settle(self.take.history().edits(tick + 1), events);
        let stops = runner.sim.scripts().take_stops();
        if !stops.is_empty() {
            // The worker may have run ahead, and stopped the script elsewhere.
            self.take
                .change_after(tick.saturating_sub(1), |history| history.add_stops(tick, stops));
        } else if self.take.history().stops(tick) == Stops::Undecided {
            self.take.history_mut().add_stops(tick, stops);
        }
        self.scene = runner.sim.world().scene().clone();
        let is_stored = tick == self.cursor && runner.is_due_to_store(1);
        let frame = is_stored.then(|| runner.frame_to_store(self.wants.bodies));
        let cache = &mut self.take.shared().cache;
        cache.note(tick, &events);
        if let Some(frame) = frame {
            if self.play_state == PlayState::Live {
                cache.focus_on(tick, 1);
            }
            cache.store(frame);
        }
        Some(events)
    }
}
