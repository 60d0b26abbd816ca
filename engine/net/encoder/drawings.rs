//! What scripts have drawn.

use super::DeltaEncoder;
use crate::net::drawings::DrawingChange;
use crate::net::op::Op;
use crate::world::World;

/// The most that each list's changes take in a tick, before compression. The rest are sent on later
/// ticks, so that a blizzard of drawings lags without holding up the game.
const MAX_BYTES: usize = 12 << 10;

impl DeltaEncoder {
    pub(super) fn correct_drawings(&mut self, world: &World) {
        for (list, real) in world.presentation().drawings.iter().enumerate() {
            let (real, is_real_time, start) = (real.items(), list == 1, self.out.len());
            let shown = self.replica.world.presentation().drawings[list].items().len();
            if shown > real.len() {
                self.write(&Op::Draw(is_real_time, DrawingChange::Truncate(real.len() as u32)));
            }
            let first = std::mem::take(&mut self.next_drawings[list]).min(shown).min(real.len());
            for index in (first..real.len()).chain(0..first) {
                if self.out.len() - start > MAX_BYTES && self.precision < super::Precision::Exact {
                    self.next_drawings[list] = index;
                    break;
                }
                let shown = &self.replica.world.presentation().drawings[list];
                if let Some(change) = DrawingChange::to(&real[index], shown, index) {
                    self.write(&Op::Draw(is_real_time, change));
                }
            }
        }
    }
}
