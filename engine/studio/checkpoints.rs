//! The checkpoints of one version of the game, under a memory cap.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use super::frame_builder::FrameBuilder;
use super::replay_start::Usage;
use crate::components::Tick;
use crate::player::session;

/// Within this many ticks of the one on screen, checkpoints are kept up to twice as dense.
const NEAR: f64 = 1200.0;
/// Up to this many ticks away they are evenly spaced in running time, and beyond it they thin out.
const FAR: f64 = 36_000.0;

/// The game on one tick, with all that has followed it there.
pub struct Checkpoint {
    pub game: session::Checkpoint,
    pub builder: FrameBuilder,
    pub usage: Usage,
}

impl Checkpoint {
    /// Half as much again as the game's own figure, which leaves out the builder and the
    /// allocator's waste.
    fn bytes(&self) -> usize {
        self.game.size() * 3 / 2
    }
}

#[derive(Clone)]
struct Kept {
    checkpoint: Rc<Checkpoint>,
    /// How long the game takes to run here from the one before.
    work: Duration,
}

#[derive(Default)]
pub struct Checkpoints {
    kept: BTreeMap<Tick, Kept>,
    pub cap: usize,
    /// No less than they take. Checkpoints share memory, so the true figure is slow to find.
    most_bytes: usize,
}

impl Checkpoints {
    pub fn bytes(&self) -> usize {
        self.kept.values().map(|kept| kept.checkpoint.bytes()).sum()
    }

    pub fn has(&self, tick: Tick) -> bool {
        self.kept.contains_key(&tick)
    }

    /// The latest that is not after a tick.
    pub fn before(&self, tick: Tick) -> Option<&Rc<Checkpoint>> {
        self.kept.range(..=tick).next_back().map(|(_, kept)| &kept.checkpoint)
    }

    /// `work` is the time since the one before, and `focus` the tick on screen.
    pub fn add(&mut self, checkpoint: Rc<Checkpoint>, work: Duration, focus: Tick) {
        let tick = checkpoint.game.tick();
        if let Some((_, next)) = self.kept.range_mut(tick..).next() {
            next.work = next.work.saturating_sub(work);
        }
        self.most_bytes += checkpoint.bytes();
        self.kept.insert(tick, Kept { checkpoint, work });
        self.thin(focus);
    }

    /// Drops those that save the least waiting, of which more is allowed far from the focus.
    pub fn thin(&mut self, focus: Tick) {
        if self.most_bytes <= self.cap {
            return;
        }
        self.most_bytes = self.bytes();
        // Some room is made, so that the adding up is rare.
        while self.most_bytes > self.cap - self.cap / 16 && !self.kept.is_empty() {
            (0..self.kept.len().div_ceil(32)).for_each(|_| self.drop_one(focus));
            self.most_bytes = self.bytes();
        }
    }

    fn drop_one(&mut self, focus: Tick) {
        // The first and the last go only when nothing lies between them.
        let pairs = self.kept.iter().zip(self.kept.values().skip(1)).skip(1);
        let losses = pairs.map(|((tick, kept), next)| {
            let distance = f64::from(tick.abs_diff(focus));
            let allowed = (distance / NEAR).clamp(0.5, 1.0) * (distance / FAR).max(1.0).sqrt();
            ((kept.work + next.work).as_secs_f64() / allowed, *tick)
        });
        let least = losses.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, tick)| tick);
        let Some(tick) = least.or(self.kept.keys().next().copied()) else { return };
        let work = self.kept.remove(&tick).map_or(Duration::ZERO, |kept| kept.work);
        if let Some((_, next)) = self.kept.range_mut(tick..).next() {
            next.work += work;
        }
    }

    /// Forgets all that came after a tick.
    pub fn cut(&mut self, last: Tick) {
        self.kept.split_off(&last.saturating_add(1));
    }

    /// For a version that is the same up to a tick: the one checkpoint that it needs to go on.
    pub fn branch(&self, tick: Tick) -> Self {
        let last = self.kept.range(..=tick).next_back();
        Self {
            kept: last.map(|(at, kept)| (*at, kept.clone())).into_iter().collect(),
            ..Self::default()
        }
    }

    /// Takes over those up to a tick from a version that is the same so far. That keeps the last.
    pub fn take_past(&mut self, other: &mut Self, tick: Tick) {
        let mut later = other.kept.split_off(&tick.saturating_add(1));
        later.append(&mut other.branch(tick).kept);
        self.kept.append(&mut std::mem::replace(&mut other.kept, later));
        self.most_bytes += other.most_bytes;
    }
}
