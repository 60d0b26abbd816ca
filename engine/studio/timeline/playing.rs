//! Moving along the timeline, and adding to it.

use std::time::Instant;

use super::running::Job;
use super::{PlayState, Timeline};
use crate::components::Tick;
use crate::events::Event;
use crate::input::{Controls, Edit};
use crate::world::World;

impl Timeline {
    pub fn pause(&mut self) {
        (self.play_state, self.is_stepping, self.followed) = (PlayState::Paused, false, None);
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
            _ if self.is_waiting() || self.is_replaying() || self.wants.is_dragging => None,
            PlayState::Paused => None,
            PlayState::Reviewing => self.review_tick(),
            PlayState::Live => {
                self.drop_draft();
                let controls = match self.followed {
                    Some(from) if self.sim().is_some() => {
                        Controls::Shared(self.next_move(from)?.input())
                    }
                    _ => controls(&self.sim()?.world()),
                };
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
            self.store.cache.focus_on(self.cursor, 1);
            self.cursor += 1;
            return Some(self.advance(&Job::to(self.cursor)));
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
        (self.cursor, self.ghost, self.replayed_from) = (self.cursor + 1, None, None);
        self.replay_errors.clear();
        self.store.cache.focus_on(self.cursor, 1);
        let began = Instant::now();
        let events = self.session.step(controls);
        self.follow_tick(&Job::to(self.cursor), &events, began);
        if self.is_stepping {
            self.pause();
        }
        events
    }

    /// Changes the game on the tick on screen, as soon as the simulation is there. The recorded
    /// input after that tick stays, and now plays on the changed game.
    pub fn edit(&mut self, edit: Edit) {
        self.drop_draft();
        self.waiting_edits.push(edit);
        self.apply_waiting_edits();
    }

    pub(super) fn apply_waiting_edits(&mut self) {
        if self.sim().is_some() && !self.is_replaying() {
            std::mem::take(&mut self.waiting_edits).into_iter().for_each(|edit| self.apply(edit));
        }
    }

    fn apply(&mut self, edit: Edit) {
        if !matches!(edit, Edit::Invulnerable(_)) {
            self.store.forget_routes_from(self.cursor);
            self.followed = None;
        }
        let events = self.session.edit(edit);
        self.forget_changed();
        let Some(sim) = self.session.sim() else { return };
        self.follower.observe(sim, &events);
        self.store.cache.note_more(self.cursor, &events);
        self.store_frame(self.wants.bodies);
        self.events.extend(events);
    }

    pub(super) fn needs_sim(&self) -> bool {
        self.play_state != PlayState::Paused || self.wants.sim || !self.waiting_edits.is_empty()
    }
}
