//! Which script holds Lua's memory, found by sampling as a heap profiler does.
//!
//! Luau's own categories cannot say. There are only 256, a coroutine keeps that of whoever made it,
//! and a table's growth counts against whoever made the table.

use rustc_hash::FxHashMap;

/// On average, one smaller block is followed for each so many bytes. Every larger one is.
const STRIDE: usize = 16 << 10;
/// Following blocks slows each collection, so it waits until the heap is this large.
const LEAST_FOLLOWED: usize = 16 << 20;
/// Once the ceiling is passed, the scripts that were taking the most stop within this much more.
const CEILING_MARGIN: usize = 128 << 20;

#[derive(Clone, Copy, Default)]
struct Share {
    /// The estimate of what it holds.
    held: usize,
    /// What it has allocated since the ceiling was set.
    taken: usize,
    /// What it may allocate before its next sample, and how many it has had.
    until_sample: usize,
    samples: u32,
}

impl Share {
    /// The bytes that a new block stands for; 0 for most.
    fn weigh(&mut self, size: usize) -> usize {
        if size >= STRIDE {
            return size;
        }
        let mut weight = 0;
        while self.until_sample < size {
            // Uneven, so that no loop's pattern of sizes can always miss it; and the same in every run.
            self.until_sample +=
                STRIDE / 2 + (self.samples.wrapping_mul(0x9e37_79b9) >> 18) as usize;
            (weight, self.samples) = (weight + STRIDE, self.samples.wrapping_add(1));
        }
        self.until_sample -= size;
        weight
    }
}

/// What an allocation leads to.
#[derive(Default)]
pub struct Verdict {
    /// `freed` must be told of every block from now on.
    pub is_followed: bool,
    /// The script has to be stopped.
    pub is_too_much: bool,
}

#[derive(Clone, Default)]
pub struct HeapProfile {
    /// By the script's number.
    shares: Vec<Share>,
    /// By address: the script that allocated it, unless that has been stopped, and its weight.
    followed: FxHashMap<usize, (Option<u32>, usize)>,
    left_behind: usize,
    ceiling: usize,
    /// So much more can be allocated with no need to look at the total.
    room: usize,
}

impl HeapProfile {
    /// The total that scripts may reach before the next call.
    pub fn set_ceiling(&mut self, ceiling: usize) {
        (self.ceiling, self.room) = (ceiling, 0);
        self.shares.iter_mut().for_each(|share| share.taken = 0);
    }

    /// The bytes that a script has allocated and that are not yet freed, to within a few percent.
    pub fn held_by(&self, script: usize) -> usize {
        self.shares.get(script).map_or(0, |share| share.held)
    }

    /// What stopped scripts have left in other hands.
    pub fn left_behind(&self) -> usize {
        self.left_behind
    }

    /// Takes what these scripts still hold off their shares, so that they start afresh once saved.
    pub fn disown(&mut self, scripts: &rustc_hash::FxHashSet<u32>) {
        for (owner, weight) in self.followed.values_mut() {
            if let Some(script) = owner.take_if(|script| scripts.contains(script)) {
                self.shares[script as usize].held -= *weight;
                self.left_behind += *weight;
            }
        }
    }

    /// Notes a block that is new or has been resized, unless it is one of the few for `allocated`.
    #[inline]
    pub(super) fn passes(&mut self, script: usize, size: usize, growth: usize) -> bool {
        let Some(share) = self.shares.get_mut(script) else { return false };
        let is_plain = size <= share.until_sample.min(STRIDE - 1) && growth <= self.room;
        if is_plain {
            share.until_sample -= size;
            share.taken = share.taken.saturating_add(growth);
            self.room -= growth;
        }
        is_plain
    }

    /// Notes any such block. `total` is the size of the whole heap.
    pub(super) fn allocated(
        &mut self,
        script: usize,
        address: usize,
        size: usize,
        growth: usize,
        total: usize,
    ) -> Verdict {
        if self.shares.len() <= script {
            self.shares.resize(script + 1, Share::default());
        }
        let share = &mut self.shares[script];
        share.taken = share.taken.saturating_add(growth);
        let (taken, weight, mut verdict) = (share.taken, share.weigh(size), Verdict::default());
        if weight > 0 && total > LEAST_FOLLOWED {
            self.freed(address);
            self.followed.insert(address, (Some(script as u32), weight));
            self.shares[script].held += weight;
            verdict.is_followed = true;
        }
        self.room = self.room.checked_sub(growth).unwrap_or_else(|| {
            // A script that takes little goes on, though others have used up the room.
            let margin = (self.ceiling + CEILING_MARGIN).saturating_sub(total);
            verdict.is_too_much = script != 0 && total > self.ceiling && taken > margin / 8;
            self.ceiling.saturating_sub(total)
        });
        verdict
    }

    #[inline]
    pub(super) fn freed(&mut self, address: usize) {
        match self.followed.remove(&address) {
            Some((Some(script), weight)) => self.shares[script as usize].held -= weight,
            Some((None, weight)) => self.left_behind -= weight,
            None => {}
        }
    }
}
