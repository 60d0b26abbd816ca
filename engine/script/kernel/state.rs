//! What one VM knows of its kernels. Only the pools and `queried_tags` are part of the game: the rest could be
//! forgotten between ticks, and play would be the same.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::machine::Machine;
use super::pool::Pool;
use super::word::{Names, Word};
use super::{Kernel, Kind, Obstacle, StagedWrite};
use crate::components::{EntityId, Tick};
use crate::schema::Text;
use crate::world::{Scratch, ScriptLink};

static ARE_FORBIDDEN: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// What `forbid_kernels` does, for this thread's new VMs alone.
    pub static NO_KERNELS: Cell<bool> = const { Cell::new(false) };
}

/// Makes every later VM of this process run all its scripts in Luau.
pub fn forbid_kernels() {
    ARE_FORBIDDEN.store(true, Ordering::Relaxed);
}

const POOLED: u32 = ScriptLink::POOLED;
const ROW_BITS: u32 = 24;
const MAX_POOLS: usize = (POOLED >> ROW_BITS) as usize;

const WASTE_PER_REVIEW: u64 = 64;
const LONGEST_REST: Tick = 64;

/// How one script's `update` has been run.
#[derive(Clone, Debug, Default)]
pub struct KernelUse {
    /// The calls that a kernel stood for.
    pub calls: u64,
    /// Those that ran in Luau, by the reason.
    pub fallbacks: BTreeMap<Obstacle, u64>,
}

impl KernelUse {
    pub fn add(&mut self, other: &Self) {
        self.calls += other.calls;
        other.fallbacks.iter().for_each(|(obstacle, calls)| self.fall_back(obstacle, *calls));
    }

    fn fall_back(&mut self, obstacle: &Obstacle, calls: u64) {
        match self.fallbacks.get_mut(obstacle) {
            Some(total) => *total += calls,
            None => _ = self.fallbacks.insert(obstacle.clone(), calls),
        }
    }

    pub fn calls_in_luau(&self) -> u64 {
        self.fallbacks.values().sum()
    }

    /// For a person: whether it is a kernel, and what most often kept it out.
    pub fn verdict(&self) -> String {
        let Some((Obstacle { file, line, reason }, _)) =
            self.fallbacks.iter().max_by_key(|(_, calls)| **calls)
        else {
            return "a kernel".to_owned();
        };
        if self.calls == 0 {
            return format!("in Luau: {file}:{line} {reason}");
        }
        let (fallen, all) = (self.calls_in_luau(), self.calls_in_luau() + self.calls);
        let share = 100.0 * fallen as f64 / all as f64;
        format!(
            "a kernel, but {fallen} of {all} calls ({share:.1}%) ran in Luau: {file}:{line} {reason}"
        )
    }
}

/// A kernel, and what its sources were when they were last found.
#[derive(Clone, Default)]
pub struct Cached {
    pub kernel: Option<Arc<Kernel>>,
    pub sources: Vec<Word>,
    /// The addresses of the entities' tables that those were read from.
    pub watched: Vec<usize>,
    /// The address of the function.
    pub function: usize,
    /// The `Kernels::epoch` of that, and whether the kernel could run then.
    pub found_in: (u64, bool),
    /// It rises whenever results that were worked out ahead may have become wrong.
    pub version: u64,
    /// The calls that it has to stand for before compiling it again has paid.
    pub debt: u64,
}

#[derive(Clone, Default)]
pub struct ScriptKernels {
    /// By `Kind`.
    pub cached: [Cached; 3],
    pub machine: Scratch<Machine>,
    /// The kernel's `version` and the epoch, when the machine last ran.
    pub ran_in: (u64, u64),
    /// It then read other entities' tables, which kernels may change.
    pub read_entities: bool,
    /// Its entities that have tables are left to Luau until this tick.
    pub rests_until: Tick,
    /// Why, and how many calls that has been the reason for since `used` was brought up to date.
    resting: Option<(Obstacle, u64)>,
    /// The ticks of its last rest, unless it has done well since.
    last_rest: Tick,
    /// Lately: the calls that the kernel stood for, and those in which it was tried in vain.
    lately: (u64, u64),
    used: Scratch<KernelUse>,
}

impl ScriptKernels {
    pub fn count_calls(&mut self, kind: Kind, calls: u64) {
        self.used.calls += calls;
        self.lately.0 += calls;
        let debt = &mut self.cached[kind as usize].debt;
        *debt = debt.saturating_sub(calls);
    }

    pub fn count_fallback(&mut self, obstacle: &Obstacle) {
        self.used.fall_back(obstacle, 1);
    }

    /// Notes that as much time as it saves in so many calls was spent in vain. If most is, the
    /// kernel rests for a while.
    pub fn count_waste(&mut self, calls: u64, tick: Tick, obstacle: &Obstacle) {
        self.lately.1 += calls;
        if self.lately.1 < WASTE_PER_REVIEW {
            return;
        }
        let (useful, wasted) = std::mem::take(&mut self.lately);
        self.last_rest =
            if wasted > useful { (self.last_rest * 2).clamp(1, LONGEST_REST) } else { 0 };
        if self.last_rest > 0 {
            self.rest(tick.saturating_add(self.last_rest), obstacle);
        }
    }

    pub fn rest(&mut self, until: Tick, obstacle: &Obstacle) {
        self.settle();
        (self.rests_until, self.resting) = (until, Some((obstacle.clone(), 0)));
    }

    #[inline]
    pub fn count_call_at_rest(&mut self) {
        self.resting.iter_mut().for_each(|(_, calls)| *calls += 1);
    }

    fn settle(&mut self) {
        if let Some((obstacle, calls @ 1..)) = &mut self.resting {
            self.used.fall_back(obstacle, std::mem::take(calls));
        }
    }

    /// What has happened since the last call.
    pub fn take_use(&mut self) -> KernelUse {
        self.settle();
        std::mem::take(&mut *self.used)
    }
}

/// What has been worked out ahead for one of the entities that have tables.
#[derive(Clone, Copy)]
pub enum Lane {
    /// Nothing has, since it has no `update` just now.
    Idle,
    /// Nothing has, since the kernel of the script with this number is resting.
    Resting(u32),
    /// The script's number, and the entity's place in its machine.
    Staged(u32, u8),
    /// Its script's kernel could not read it.
    Unread(u32),
}

#[derive(Clone, Default)]
pub struct Kernels {
    pub names: Names,
    /// By the script's number.
    pub scripts: Vec<ScriptKernels>,
    pub pools: Vec<Pool>,
    /// Queries by place have asked for these, so a missile that has one needs a table.
    pub queried_tags: BTreeSet<Text>,
    /// What those that have had their turns have written. The world takes it before Lua runs again.
    pub writes: Vec<StagedWrite>,
    /// It rises whenever Lua may have run.
    pub epoch: u64,
    /// The next entities in the order of updates, from the one at an index.
    pub window: Vec<Lane>,
    pub window_start: usize,
    /// How many entities the next window may have.
    pub window_size: usize,
}

impl Kernels {
    pub fn are_allowed() -> bool {
        !ARE_FORBIDDEN.load(Ordering::Relaxed) && !NO_KERNELS.get()
    }

    pub fn script(&mut self, index: usize) -> &mut ScriptKernels {
        if self.scripts.len() <= index {
            self.scripts.resize_with(index + 1, Default::default);
        }
        &mut self.scripts[index]
    }

    pub fn slot_of(pool: usize, row: usize) -> u32 {
        POOLED | (pool as u32) << ROW_BITS | row as u32
    }

    /// The pool and the row, for a slot that is not in the buffer shared with Lua.
    #[inline(always)]
    pub fn place_of(slot: u32) -> Option<(usize, usize)> {
        let (pool, row) = ((slot & !POOLED) >> ROW_BITS, slot & ((1 << ROW_BITS) - 1));
        (slot >= POOLED).then_some((pool as usize, row as usize))
    }

    /// The pool and the row of a missile that has no table.
    pub fn find(&self, id: EntityId) -> Option<(usize, usize)> {
        self.pools.iter().enumerate().find_map(|(index, pool)| Some((index, pool.find(id)?)))
    }

    /// A script's pool, unless there are too many.
    pub fn pool_for(&mut self, script: usize) -> Option<usize> {
        let own = self.pools.iter().position(|pool| pool.script == script);
        own.or_else(|| {
            let index = self.pools.iter().position(Pool::is_empty).unwrap_or(self.pools.len());
            (index < MAX_POOLS).then(|| {
                self.pools.resize_with(self.pools.len().max(index + 1), Pool::default);
                self.pools[index] = Pool::default();
                self.pools[index].script = script;
                index
            })
        })
    }
}
