//! Gives kernels their turns among the `update`s that run in Luau.
//!
//! Every entity has its turn in the order that it would without kernels. Results are worked out
//! ahead, a block at a time, and each takes effect only when its turn comes. If Lua has run since,
//! what they were worked out from is looked at again first.

mod pools;
mod tables;

use smallvec::SmallVec;

pub use pools::Arrivals;

use super::kernel::word::{self, Names};
use super::kernel::{Cached, Kernel, Kernels, Kind, Shape};
use super::kernel_compiler::{FUNCTION, Vm, compile, name};
use super::raw::{Table, View};
use super::watchdog;
use crate::components::{EntityId, Tick};

/// Compiling takes about as long as a kernel saves in so many calls.
const COST_OF_COMPILING: u64 = 2000;
/// A kernel whose sources keep changing their shape is not compiled again while it owes this much.
const MOST_DEBT: u64 = 8 * COST_OF_COMPILING;
/// What is let off each time that it is wanted.
const RELIEF: u64 = 20;

/// What Luau has to do next.
pub enum Turn {
    /// Update the entities in the runtime's order, up to this index.
    UpTo(usize),
    /// Update the entity in this slot, which has come out of a pool.
    Slot(u32),
    /// Make this entity's table.
    TableFor(EntityId),
    Nothing,
}

pub struct Runner<'a, 'lua> {
    vm: &'a Vm<'lua>,
    kernels: &'a mut Kernels,
    tick: Tick,
    /// The addresses of the entities that kernels have read as sources. They have to run in Luau.
    watched: SmallVec<[usize; 4]>,
    batches: SmallVec<[tables::Batch<'lua>; 2]>,
    /// Whether any in a pool have yet to draw random numbers.
    pools_draw: bool,
}

/// One of the runtime's scripts.
#[derive(Clone, Copy)]
struct Script<'lua> {
    table: &'lua Table<'lua>,
    index: usize,
    population: i64,
}

impl<'lua> Script<'lua> {
    fn of(vm: &Vm<'lua>, table: &'lua Table<'lua>) -> Self {
        let [index, population] = [name::INDEX, name::POPULATION]
            .map(|name| table.get(&vm.key(name)).number().unwrap_or(0.0));
        Self { table, index: index as usize, population: population as i64 }
    }

    /// Whether the watchdog would let each of its entities make a short call.
    fn has_room(self) -> bool {
        watchdog::can_skip(self.index, self.population)
    }
}

/// Finds a kernel's sources. `Err` has the place of one that has changed its shape.
fn find_sources<'lua>(
    vm: &Vm<'lua>,
    names: &Names,
    cached: &mut Cached,
    script: &'lua Table<'lua>,
) -> Result<SmallVec<[View<'lua>; 32]>, usize> {
    let kernel = cached.kernel.as_deref().ok_or(0_usize)?;
    let mut views: SmallVec<[View; 32]> = SmallVec::new();
    cached.sources.resize(kernel.sources.len(), 0);
    cached.watched.clear();
    for (place, (source, shape)) in kernel.sources.iter().enumerate() {
        let view = vm.find(*source, script, &views, &mut cached.watched);
        let found = view.map_or(word::UNKNOWN, |view| Vm::word_of(names, view));
        if *shape != Shape::Exactly(found) && *shape != vm.shape_of(view) {
            return Err(place);
        }
        cached.version += u64::from(std::mem::replace(&mut cached.sources[place], found) != found);
        views.push(view.unwrap_or(View::Other));
    }
    cached.function = views[FUNCTION].address();
    Ok(views)
}

impl<'a, 'lua> Runner<'a, 'lua> {
    pub fn new(vm: &'a Vm<'lua>, kernels: &'a mut Kernels, tick: Tick) -> Self {
        kernels.epoch += 1;
        Self {
            vm,
            kernels,
            tick,
            watched: SmallVec::new(),
            batches: SmallVec::new(),
            pools_draw: false,
        }
    }

    /// One of a script's kernels, compiled if need be, with its sources found. It may be a refusal.
    fn prepare(&mut self, script: Script<'lua>, kind: Kind) -> Option<&Kernel> {
        self.kernels.script(script.index);
        let Kernels { scripts, names, epoch, .. } = &mut *self.kernels;
        let cached = &mut scripts[script.index].cached[kind as usize];
        if cached.found_in.0 != *epoch {
            cached.debt = cached.debt.saturating_sub(RELIEF);
            let mut found = find_sources(self.vm, names, cached, script.table);
            // A save brings a new function, which is always worth compiling.
            if found.as_ref().is_err_and(|place| *place <= FUNCTION || cached.debt < MOST_DEBT) {
                cached.kernel = compile(self.vm, names, script.table, kind).map(Into::into);
                (cached.version, cached.debt) =
                    (cached.version + 1, cached.debt.min(MOST_DEBT) + COST_OF_COMPILING);
                found = find_sources(self.vm, names, cached, script.table);
            }
            cached.found_in = (*epoch, found.is_ok());
            self.watched.extend_from_slice(&cached.watched);
        }
        cached.kernel.as_deref().filter(|_| cached.found_in.1)
    }

    /// Runs kernels until it is the turn of an entity that Luau has to update.
    pub fn run(mut self) -> Turn {
        let pools = self.open_pools();
        let turn = loop {
            let (horizon, nearest) = self.horizon(&pools);
            if let Some(waiting) = self.run_tables(horizon) {
                let limit = self.advance_pools(&pools, waiting);
                break Turn::UpTo(self.count_luau_turns(limit));
            }
            self.advance_pools(&pools, horizon);
            let Some(pool) = nearest else { break Turn::Nothing };
            if let Some(turn) = self.get_past_stop(pool, &pools) {
                break turn;
            }
        };
        self.settle_batches();
        turn
    }
}
