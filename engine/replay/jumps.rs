//! Goes back to earlier ticks while a recording is verified, to show that rewinding is exact.

use std::rc::Rc;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::verify::{Difference, Verifier};
use crate::components::Tick;
use crate::events::Event;
use crate::script::CheckpointError;
use crate::sim::Checkpoint;

/// Once the checkpoints that are waiting take more than this, their jumps are made early.
const MOST_BYTES: usize = 256 << 20;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum JumpError {
    #[error("{0}")]
    Differs(Difference),
    #[error("after going back to tick {to}, {difference}")]
    DiffersAfterJump { to: Tick, difference: Difference },
    #[error(transparent)]
    Checkpoint(#[from] CheckpointError),
}

struct Jump {
    /// The tick on which it is to be made.
    from: Tick,
    to: Rc<Checkpoint>,
    /// What its checkpoint added when it was taken.
    bytes: usize,
}

/// The same recording and count always give the same jumps.
pub struct Jumps {
    /// The ticks to go back to that are yet to be reached, latest first.
    targets: Vec<Tick>,
    /// The next to be made is last.
    waiting: Vec<Jump>,
    bytes: usize,
    random: Pcg64Mcg,
    pub made: u32,
}

impl Jumps {
    pub fn new(count: u32, verifier: &Verifier) -> Self {
        let ticks = verifier.recording.ticks();
        let mut random = Pcg64Mcg::seed_from_u64(u64::from(ticks) << 32 | u64::from(count));
        let mut targets = Vec::from_iter((0..count).map(|_| random.random_range(0..ticks.max(1))));
        targets.sort_unstable_by(|a, b| b.cmp(a));
        Self { targets, waiting: Vec::new(), bytes: 0, random, made: 0 }
    }

    /// As `Verifier::step`, with whichever jumps are due first.
    pub fn step(&mut self, verifier: &mut Verifier) -> Result<Option<Vec<Event>>, JumpError> {
        let (tick, last) = (verifier.sim.tick(), verifier.recording.ticks());
        if self.targets.last() == Some(&tick) || self.is_due(tick) {
            // So that what differs anyway is not put down to a jump.
            verifier.compare().map_err(JumpError::Differs)?;
            let present = Rc::new(verifier.sim.checkpoint()?);
            let (mut bytes, rate) = (present.size(), verifier.sim.world().clock().rate);
            while self.targets.pop_if(|target| *target == tick).is_some() {
                let from = self.random.random_range(tick.saturating_add(rate).min(last)..=last);
                let place = self.waiting.partition_point(|other| other.from > from);
                self.bytes += bytes;
                let bytes = std::mem::take(&mut bytes);
                self.waiting.insert(place, Jump { from, to: present.clone(), bytes });
            }
            self.make_those_due(verifier, &present)?;
        }
        verifier.step().map_err(JumpError::Differs)
    }

    fn is_due(&self, tick: Tick) -> bool {
        self.waiting.last().is_some_and(|next| next.from <= tick || self.bytes > MOST_BYTES)
    }

    fn make_those_due(
        &mut self,
        verifier: &mut Verifier,
        present: &Checkpoint,
    ) -> Result<(), JumpError> {
        let last_match = verifier.last_match;
        while self.is_due(present.tick())
            && let Some(Jump { to, bytes, .. }) = self.waiting.pop()
        {
            verifier.sim.restore(&to)?;
            verifier.last_match = None;
            let differs = |difference| JumpError::DiffersAfterJump { to: to.tick(), difference };
            let rate = verifier.sim.world().clock().rate;
            for _ in 0..rate {
                verifier.step().map_err(differs)?;
            }
            verifier.compare().map_err(differs)?;
            verifier.sim.restore(present)?;
            (verifier.last_match, self.bytes, self.made) =
                (last_match, self.bytes - bytes, self.made + 1);
        }
        Ok(())
    }
}
