//! What a guest does not predict is shown as the server sent it, a little late, so that ticks which
//! arrive in bursts are seen evenly.

use std::collections::VecDeque;

use crate::components::GameComponent;
use crate::events::Event;
use crate::state::Presentation;
use crate::world::{Clock, Storage};

/// The most that waits to be shown, in seconds and in ticks.
const MAX_SECONDS: f32 = 0.5;
const MAX_TICKS: usize = 120;
/// The wait is shortened once it has been longer than was needed for this many seconds.
const PATIENCE_SECONDS: u32 = 2;
/// And then by one tick in so many.
const HURRY: u32 = 6;

/// One tick of the server's.
pub struct Snapshot {
    pub clock: Clock,
    /// The entities that are not predicted.
    pub entities: Storage,
    pub presentation: Presentation,
    pub game: GameComponent,
    pub cues: Vec<Event>,
}

#[derive(Default)]
pub struct Playout {
    pub shown: Option<Snapshot>,
    /// Nothing has come to follow `shown`, so it stands still.
    pub is_starved: bool,
    waiting: VecDeque<Snapshot>,
    /// The fewest that were left waiting, over the ticks counted so far.
    least_spare: Option<usize>,
    counted: u32,
    /// Ticks to be dropped from the wait.
    excess: usize,
}

impl Playout {
    pub fn push(&mut self, snapshot: Snapshot, rate: u32) {
        self.waiting.push_back(snapshot);
        if self.waiting.len() > ((MAX_SECONDS * rate as f32) as usize).clamp(2, MAX_TICKS) {
            self.waiting.pop_front();
        }
    }

    /// Moves on by a tick, and adds what is seen and heard on the way to `cues`.
    pub fn advance(&mut self, rate: u32, cues: &mut Vec<Event>) {
        self.counted += 1;
        let hurries =
            self.excess > 0 && self.waiting.len() > 1 && self.counted.is_multiple_of(HURRY);
        self.excess -= usize::from(hurries);
        self.is_starved = self.waiting.is_empty();
        for mut snapshot in self.waiting.drain(..self.waiting.len().min(1 + usize::from(hurries))) {
            cues.append(&mut snapshot.cues);
            self.shown = Some(snapshot);
        }
        self.least_spare = self.least_spare.into_iter().chain([self.waiting.len()]).min();
        if self.counted >= PATIENCE_SECONDS * rate {
            (self.excess, self.counted) =
                (self.least_spare.take().unwrap_or(0).saturating_sub(1), 0);
        }
    }
}
