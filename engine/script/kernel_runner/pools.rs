//! The turns of entities that have no tables, and their coming into a pool.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Runner, Script, Turn, find_sources};
use crate::components::EntityId;
use crate::schema::Map;
use crate::script::kernel::word::{self, Name, Word};
use crate::script::kernel::{Birth, ComponentReader, Kernels, Kind, MotionReader, Status};
use crate::script::kernel_compiler::{MAX_POOL_FIELDS, Shared, Vm};
use crate::script::raw::{Table, View};
use crate::script::watchdog;

/// Past this many, a string among a script's `defaults` is not made a name.
const MAX_NAMES: usize = 10_000;

/// A pool in which some have yet to have their turn.
#[derive(Clone, Copy)]
pub(super) struct OpenPool<'lua> {
    index: usize,
    script: Script<'lua>,
    /// Its kernel can run.
    is_ready: bool,
    /// That calls `math.random`.
    draws: bool,
}

/// Entities that one call has fired or spawned.
pub struct Arrivals<'a, 'lua> {
    pub script: &'lua Table<'lua>,
    pub has_init: bool,
    /// A list: a key, its value, and so on.
    pub defaults: &'lua Table<'lua>,
    pub births: &'a [Birth],
    pub origin: u32,
    pub params: &'a Arc<Map>,
}

impl<'lua> Runner<'_, 'lua> {
    /// Whether a kernel can run on a pool that is also to have these fields.
    fn suits(
        &mut self,
        pool: usize,
        script: Script<'lua>,
        kind: Kind,
        fields: &mut SmallVec<[Name; 16]>,
    ) -> bool {
        let Some(kernel) = self.prepare(script, kind).filter(|kernel| kernel.refusal.is_none())
        else {
            return false;
        };
        fields.extend(kernel.own_fields());
        self.kernels.pools[pool].count_fields_with(fields.iter().copied()) <= MAX_POOL_FIELDS
    }

    pub(super) fn open_pools(&mut self) -> SmallVec<[OpenPool<'lua>; 4]> {
        let mut open = SmallVec::new();
        for index in 0..self.kernels.pools.len() {
            let (pool, script) =
                (&self.kernels.pools[index], self.vm.shared(Shared::PoolScripts).at(index + 1));
            let Some(script) = script.table().filter(|_| pool.cursor < pool.rows()) else {
                continue;
            };
            let script = Script::of(self.vm, script);
            let is_ready = self.suits(index, script, Kind::PoolUpdate, &mut SmallVec::new())
                && script.has_room();
            let cached = &self.kernels.scripts[script.index].cached[Kind::PoolUpdate as usize];
            let draws = is_ready && cached.kernel.as_ref().is_some_and(|it| it.draws.is_some());
            self.kernels.pools[index].keep_staged_for(is_ready.then_some(cached.version));
            self.kernels.pools[index].keep_draws_from(Some(self.vm.random().get()));
            self.pools_draw |= draws;
            open.push(OpenPool { index, script, is_ready, draws });
        }
        open
    }

    /// The id before which every entity in a pool has results to store, and the pool that has that id.
    pub(super) fn horizon(
        &mut self,
        pools: &[OpenPool<'lua>],
    ) -> (EntityId, Option<OpenPool<'lua>>) {
        let stops = pools.iter().filter_map(|open| {
            let pool = &mut self.kernels.pools[open.index];
            let (row, _) = pool.next_stop();
            Some((pool.id(row)?, Some(*open)))
        });
        stops.min_by_key(|(id, _)| *id).unwrap_or((EntityId::MAX, None))
    }

    /// Gives their turns to those before an id. Returns the first id that has not had its own.
    pub(super) fn advance_pools(&mut self, pools: &[OpenPool], id: EntityId) -> EntityId {
        let advance = |OpenPool { index, script, .. }: &OpenPool| {
            let pool = &mut self.kernels.pools[*index];
            let calls = pool.advance_to(id, self.vm.random()) as u64;
            if calls > 0 {
                watchdog::skip_calls(script.index, script.population, calls);
                self.kernels.scripts[script.index].count_calls(Kind::PoolUpdate, calls);
            }
            pool.id(pool.cursor)
        };
        pools.iter().filter_map(advance).min().unwrap_or(EntityId::MAX)
    }

    /// Deals with the row at a pool's cursor, which has no results to store.
    pub(super) fn get_past_stop(&mut self, open: OpenPool, all: &[OpenPool]) -> Option<Turn> {
        let Kernels { pools, scripts, names, .. } = &mut *self.kernels;
        let (pool, script) = (&mut pools[open.index], &mut scripts[open.script.index]);
        let (row, exit) = pool.next_stop();
        if pool.moved.contains_key(&row) || !open.is_ready && pool.status(row) != Status::Live {
            return pool.pass().map(Turn::Slot);
        }
        let cached = &script.cached[Kind::PoolUpdate as usize];
        match (cached.kernel.clone(), exit) {
            (Some(kernel), None) if open.is_ready => {
                let started = watchdog::stopwatch();
                // Only one pool at a time works ahead with random numbers, up to another's turn.
                let rivals =
                    all.iter().filter(|it| open.draws && it.draws && it.index != open.index);
                let next_ids = rivals.filter_map(|rival| {
                    let rival = &mut pools[rival.index];
                    rival.keep_staged_for(None);
                    rival.id(rival.cursor)
                });
                let (limit, state) =
                    (next_ids.min().unwrap_or(EntityId::MAX), self.vm.random().get());
                let host = self.vm.host.borrow();
                let reader = ComponentReader::of(&host.world);
                MotionReader::with(&host.world, |motions| {
                    let motions = (motions, Kernels::slot_of(open.index, 0));
                    pools[open.index].stage(
                        ((&kernel, &cached.sources, reader), cached.version),
                        motions,
                        names,
                        limit,
                        state,
                    );
                });
                watchdog::give_time(open.script.index, started);
                return None;
            }
            (Some(kernel), Some(exit)) => script.count_fallback(&kernel.exits[exit as usize - 1]),
            (Some(kernel), None) => {
                let refusal = kernel.refusal.clone();
                script.count_fallback(
                    &refusal.unwrap_or_else(|| kernel.obstacle("has too much to do at once")),
                );
            }
            (None, _) => {}
        }
        pool.id(row).map(Turn::TableFor)
    }

    fn read_defaults(&mut self, list: &Table<'lua>) -> Option<SmallVec<[(Name, Word); 8]>> {
        let (vm, names) = (self.vm, &mut self.kernels.names);
        let mut word_at = |index| match list.at(index) {
            View::Text(text) if names.count() < MAX_NAMES => {
                Some(vm.name(names, text.bytes())?.word())
            }
            View::Number(number) if number.is_nan() => None,
            view => Some(Vm::word_of(names, view)).filter(|word| *word != word::OPAQUE),
        };
        let keys = (1..).step_by(2).take_while(|index| !matches!(list.at(*index), View::Nil));
        keys.map(|index| Some((Name::in_word(word_at(index)?)?, word_at(index + 1)?))).collect()
    }

    /// Has a script keep the tables and functions that its `init` gives to fields. `None` if its
    /// pool's entities have others.
    fn share_fields(&mut self, script: Script<'lua>) -> Option<()> {
        let Kernels { scripts, names, .. } = &mut *self.kernels;
        let cached = &mut scripts[script.index].cached[Kind::PoolInit as usize];
        let Some(kernel) = cached.kernel.clone().filter(|it| !it.shares.is_empty()) else {
            return Some(());
        };
        let views = find_sources(self.vm, names, cached, script.table).ok()?;
        let share =
            |(name, source): &(Name, usize)| self.vm.share(script.table, *name, views[*source]);
        kernel.shares.iter().all(share).then_some(())
    }

    /// Puts entities in their script's pool and runs their `init`, up to the first for which that
    /// needs Luau. Returns the pool and their rows.
    pub fn take_in(mut self, arrivals: Arrivals<'_, 'lua>) -> Option<(usize, Range<usize>)> {
        let count = arrivals.births.len();
        let mut script = Script::of(self.vm, arrivals.script);
        script.population += count as i64;
        let (index, defaults) =
            (self.kernels.pool_for(script.index)?, self.read_defaults(arrivals.defaults)?);
        let mut fields = defaults.iter().map(|(name, _)| *name).collect();
        let is_possible = (!arrivals.has_init
            || self.suits(index, script, Kind::PoolInit, &mut fields)
                && self.share_fields(script).is_some())
            && self.suits(index, script, Kind::PoolUpdate, &mut fields)
            && script.has_room();
        let Kernels { pools, scripts, names, .. } = &mut *self.kernels;
        let (pool, first_id) = (&mut pools[index], arrivals.births.first()?.id);
        let first = pool.rows();
        if !is_possible || first.checked_sub(1).is_some_and(|last| pool.id(last) >= Some(first_id))
        {
            return None;
        }
        let param = |name| names.word_of(arrivals.params.get(&*names.show(name)));
        pool.push(arrivals.births, (arrivals.origin, arrivals.params), &defaults, param);
        let init = &scripts[script.index].cached[Kind::PoolInit as usize];
        if let Some(kernel) = init.kernel.as_deref().filter(|_| arrivals.has_init) {
            let host = self.vm.host.borrow();
            let reader = ComponentReader::of(&host.world);
            pool.run_init(first, (kernel, &init.sources, reader), names, self.vm.random());
        }
        let taken = pool.rows() - first;
        let population = script.population - (count - taken) as i64;
        watchdog::skip_calls(script.index, population, taken as u64);
        Some((index, first..pool.rows()))
    }
}
