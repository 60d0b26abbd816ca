//! Moving along the timeline, and adding to it.

use std::time::{Duration, Instant};

use super::{PROFILED_TICKS, PlayState, Timeline};
use crate::components::Tick;
use crate::events::Event;
use crate::input::{Controls, Edit};
use crate::player::session::Tracing;
use crate::sim::Sim;
use crate::studio::frame_builder::FrameBuilder;
use crate::world::World;

impl Timeline {
    pub fn pause(&mut self) {
        (self.play_state, self.is_stepping) = (PlayState::Paused, false);
        self.session.flush_recording();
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
            _ if self.is_waiting() || self.preview.is_some() || self.wants.is_dragging => None,
            PlayState::Paused => None,
            PlayState::Reviewing => self.review_tick(),
            PlayState::Live => {
                let controls = controls(&self.sim()?.world());
                Some(self.live_tick(controls))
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
            return Some(self.advance());
        } else if self.frames().cache.has(self.cursor + 1, false) {
            self.cursor += 1;
        }
        None
    }

    fn live_tick(&mut self, controls: Controls) -> Vec<Event> {
        self.session.cut();
        if self.sim().is_some_and(|sim| sim.world().players_shielded() != self.is_invulnerable) {
            self.apply(Edit::Invulnerable(self.is_invulnerable));
        }
        (self.cursor, self.ghost) = (self.cursor + 1, None);
        self.preview_errors.clear();
        let events = self.session.step(controls);
        self.keep_tick(&events);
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
        let events = self.session.edit(edit);
        self.forget_changed_frames();
        let Some(sim) = self.session.sim() else { return };
        self.builder.observe(sim, &events);
        let frame = self.builder.frame_to_store(sim, self.wants.bodies);
        let cache = &mut self.frames.shared().cache;
        cache.note_more(self.cursor, &events);
        cache.store(frame);
        self.events.extend(events);
    }

    pub(super) fn needs_sim(&self) -> bool {
        self.play_state == PlayState::Live || self.wants.sim || !self.waiting_edits.is_empty()
    }

    /// Brings the simulation nearer to the tick on screen.
    pub(super) fn catch_up(&mut self, budget: Duration) {
        let began = Instant::now();
        self.update_tracing();
        if !self.needs_sim() || self.preview.is_some() || self.wants.is_dragging {
            return;
        }
        let needs_tracing = self.wants.all_call_sites && self.wants.is_open;
        let is_of_use =
            |sim: &Sim| sim.tick() <= self.cursor && (self.is_traced_throughout || !needs_tracing);
        if !self.session.sim().is_some_and(is_of_use) {
            let events = self.session.rewind();
            self.keep_start(&events);
        }
        while self.session.sim().is_some_and(|sim| sim.tick() < self.cursor) {
            self.advance();
            if began.elapsed() >= budget {
                break;
            }
        }
        self.apply_waiting_edits();
    }

    pub(super) fn update_tracing(&mut self) {
        let tracing = Tracing { call_sites: self.wants.is_open, profile: self.wants.profile };
        self.session.set_tracing(tracing);
    }

    /// Runs the history's next tick.
    fn advance(&mut self) -> Vec<Event> {
        let events = self.session.advance();
        self.keep_tick(&events);
        events
    }

    /// Follows a simulation that has just started.
    pub(super) fn keep_start(&mut self, events: &[Event]) {
        (self.builder, self.is_traced_throughout) =
            (FrameBuilder::new(&self.history().start), true);
        self.profiles.clear();
        self.keep_frame(events);
    }

    /// Follows it through a tick that it has just run.
    fn keep_tick(&mut self, events: &[Event]) {
        let Some(sim) = self.session.sim_mut() else { return };
        self.is_traced_throughout &= sim.world().call_sites().enabled;
        if self.wants.profile {
            self.profiles.drain(..self.profiles.len().saturating_sub(PROFILED_TICKS - 1));
            self.profiles.push_back(sim.take_profile());
        }
        self.keep_frame(events);
    }

    fn keep_frame(&mut self, events: &[Event]) {
        self.forget_changed_frames();
        let Some(sim) = self.session.sim() else { return };
        self.builder.observe(sim, events);
        let tick = sim.tick();
        let is_stored = tick == self.cursor && self.builder.is_due_to_store(tick, 1);
        let frame = is_stored.then(|| self.builder.frame_to_store(sim, self.wants.bodies));
        let cache = &mut self.frames.shared().cache;
        cache.note(tick, events);
        if let Some(frame) = frame {
            if self.play_state == PlayState::Live {
                cache.focus_on(tick, 1);
            }
            cache.store(frame);
        }
    }

    fn forget_changed_frames(&mut self) {
        if let Some(tick) = self.session.take_change() {
            self.frames.forget_after(self.session.history(), tick);
        }
    }
}
