//! All that is kept of one version of the game, so that it need not be run again.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::checkpoints::{Checkpoint, Checkpoints};
use super::frame_cache::FrameCache;
use super::route_search::{Outcome, RouteSearch};
use crate::components::Tick;

/// What all stored frames may take.
pub const FRAME_CAP: usize = 80 << 20;
/// What all checkpoints may take.
pub const CHECKPOINT_CAP: usize = 176 << 20;

/// The bytes that the game, its ghost and a replay in progress share.
#[derive(Clone, Copy)]
pub struct Caps {
    pub frames: usize,
    pub checkpoints: usize,
}

impl Default for Caps {
    fn default() -> Self {
        Self { frames: FRAME_CAP, checkpoints: CHECKPOINT_CAP }
    }
}

impl Caps {
    pub(super) fn limit_game(self, store: &mut Store, focus: Tick) {
        store.limit(self.frames / 2, self.checkpoints / 11 * 9, focus);
    }

    /// For the ghost, or a replay.
    pub(super) fn limit_other(self, store: &mut Store, focus: Tick) {
        store.limit(self.frames / 4, self.checkpoints / 11, focus);
    }
}

#[derive(Default)]
pub struct Store {
    pub cache: FrameCache,
    pub(super) checkpoints: Checkpoints,
    /// Tells it from every other.
    pub(super) id: Rc<()>,
    /// Where the simulation returns to after work on other ticks.
    pub(super) at_cursor: Option<Rc<Checkpoint>>,
    /// Where that work was interrupted. It may lie beyond the history's end.
    pub(super) bookmark: Option<Rc<Checkpoint>>,
    /// Every tick up to this one has been run, and has given its marks and its frame.
    pub(super) filled_to: Tick,
    /// A ghost keeps nothing before the save, where it is the same as the game.
    pub(super) first: Tick,
    /// The last frames ahead were drawn for this tick. If some are missing again, they do not fit
    /// under the cap.
    pub(super) drawn_for: Option<Tick>,
    /// By the tick that each starts from.
    pub(super) routes: BTreeMap<Tick, Outcome>,
    pub(super) search: Option<RouteSearch>,
}

impl Store {
    fn limit(&mut self, frames: usize, checkpoints: usize, focus: Tick) {
        self.cache.set_cap(frames);
        self.checkpoints.cap = checkpoints;
        self.checkpoints.thin(focus);
    }

    /// The latest checkpoint that is not after a tick.
    pub(super) fn checkpoint_before(&self, tick: Tick) -> Option<Rc<Checkpoint>> {
        let all = self.at_cursor.iter().chain(&self.bookmark).chain(self.checkpoints.before(tick));
        all.filter(|it| it.game.tick() <= tick).max_by_key(|it| it.game.tick()).cloned()
    }

    /// Call it when the history has changed after a tick.
    pub(super) fn forget_after(&mut self, tick: Tick) {
        self.cache.cut(tick);
        self.checkpoints.cut(tick);
        self.at_cursor.take_if(|it| it.game.tick() > tick);
        self.bookmark.take_if(|it| it.game.tick() > tick);
        (self.filled_to, self.drawn_for) = (self.filled_to.min(tick), None);
        self.forget_routes_from(tick.saturating_add(1));
    }

    pub(super) fn forget_routes_from(&mut self, tick: Tick) {
        self.routes.split_off(&tick);
        self.search.take_if(|search| search.from >= tick);
    }

    /// For a version that is the same up to a tick.
    pub(super) fn branch(&self, tick: Tick) -> Self {
        let (cache, checkpoints) = (self.cache.branch(tick), self.checkpoints.branch(tick));
        Self { cache, checkpoints, ..Self::default() }
    }

    /// Takes over what the version that it branched from has of the ticks that they share.
    pub(super) fn take_past(&mut self, other: &mut Self, tick: Tick) {
        self.cache.take_past(&mut other.cache, tick);
        self.checkpoints.take_past(&mut other.checkpoints, tick);
        (self.filled_to, other.first) = (other.filled_to.min(tick), tick);
    }
}
