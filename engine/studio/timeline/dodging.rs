//! Routes through the timeline's phases, and playing one.
//!
//! A route starts wherever the game may have changed: with a phase, a reload or an edit. It stands
//! for the ticks up to the next such start.

use std::collections::BTreeSet;

use super::Timeline;
use crate::components::Tick;
use crate::dodge::{Findings, Move};
use crate::studio::frame_cache::MarkKind;
use crate::studio::route_search::{Outcome, RouteSearch};

impl Timeline {
    fn route_starts(&self) -> BTreeSet<Tick> {
        let marks = self.store.cache.marks.iter().filter(|(_, marks)| {
            marks.iter().any(|mark| matches!(mark.kind, MarkKind::Phase | MarkKind::Reload))
        });
        marks.map(|(tick, _)| *tick).chain(self.history().edited_ticks()).chain([0]).collect()
    }

    fn route_start_on_screen(&self, starts: &BTreeSet<Tick>) -> Tick {
        self.followed.or(starts.range(..=self.cursor).next_back().copied()).unwrap_or(0)
    }

    /// Takes in a search that has ended, and starts the next: on screen first, then the nearest.
    pub(super) fn find_routes(&mut self) {
        if let Some(search) = &mut self.store.search
            && let Some(outcome) = search.take_outcome()
        {
            self.store.routes.insert(search.from, outcome);
            self.store.search = None;
        }
        let is_changing = self.is_waiting() || self.replay.is_some() || self.drafts.is_some();
        if !self.wants.routes || is_changing {
            self.store.search = None;
            return;
        } else if self.wants.is_dragging {
            return;
        }
        let starts = self.route_starts();
        let shown = self.route_start_on_screen(&starts);
        let is_brief =
            |from: Tick| starts.range(from + 1..from + self.tick_rate()).next().is_some();
        let next = (starts.iter().copied())
            .filter(|from| {
                !self.store.routes.contains_key(from) && (*from == shown || !is_brief(*from))
            })
            .min_by_key(|from| from.abs_diff(shown));
        let running = self.store.search.as_ref().map(|search| search.from);
        if let Some(from) =
            next.filter(|from| running.is_none_or(|it| *from == shown && it != shown))
        {
            let (history, newest) = (self.session.history().clone(), self.session.newest_saves());
            self.store.search = Some(RouteSearch::start(history, from, newest));
        }
    }

    pub fn is_finding_routes(&self) -> bool {
        self.store.search.is_some()
    }

    /// Where the route for the tick on screen starts, and what was found, once that is known.
    pub fn route_on_screen(&self) -> (Tick, Option<&Outcome>) {
        let from = self.route_start_on_screen(&self.route_starts());
        (from, self.store.routes.get(&from))
    }

    /// Each route that has been found, with the last tick that it stands for.
    pub fn routes(&self) -> Vec<(&Findings, Tick)> {
        let starts = self.route_starts();
        let known = self.store.routes.iter().filter(|(from, _)| starts.contains(from));
        let found = known.filter_map(|(from, outcome)| Some((from, outcome.as_ref().ok()?)));
        found
            .map(|(from, found)| {
                let next = starts.range(from + 1..).next().copied().unwrap_or(Tick::MAX);
                (found, found.played.last_tick().min(next))
            })
            .collect()
    }

    /// Plays the route for the tick on screen, live from its start, and pauses at its end.
    pub fn watch_route(&mut self) {
        if let (from, Some(Ok(_))) = self.route_on_screen() {
            self.seek(from);
            self.play_on();
            self.followed = Some(from);
        }
    }

    pub fn is_following_route(&self) -> bool {
        self.followed.is_some()
    }

    /// The next move of the route that is being played. It pauses if there is none.
    pub(super) fn next_move(&mut self, from: Tick) -> Option<Move> {
        let found = self.store.routes.get(&from).and_then(|outcome| outcome.as_ref().ok());
        let route = found.map(|found| &found.played.route);
        let next = route.and_then(|route| match self.cursor < route.after {
            true => Some(Move::STILL),
            false => route.move_after(self.cursor),
        });
        if next.is_none() {
            self.pause();
        }
        next
    }
}
