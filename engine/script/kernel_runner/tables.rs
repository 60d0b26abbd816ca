//! The turns of entities that have tables. Their fields stay there, and a kernel only ever
//! overwrites one, so nothing else has to know of kernels.

mod lists;

use std::cell::Cell;
use std::sync::Arc;

use lists::{DONE, Lists, Reader};
use smallvec::SmallVec;

use super::{Runner, Script};
use crate::components::EntityId;
use crate::script::kernel::{
    ComponentReader, Input, Kernel, Kernels, Kind, LANES, Lane, Machine, RANDOM,
};
use crate::script::kernel_compiler::name;
use crate::script::raw::{Key, View};
use crate::script::slot::NO_UPDATE;
use crate::script::watchdog;

const SMALLEST_WINDOW: usize = 4;
const LARGEST_WINDOW: usize = 4 * LANES;
/// A script that cannot be a kernel is looked at again after so many ticks.
const TICKS_PER_LOOK: u32 = 4;
/// Working a window out again takes as long as a kernel saves in so many calls.
const COST_OF_RESTAGING: u64 = 4;

/// One script's kernel, for as long as no Lua runs.
pub(super) struct Batch<'lua> {
    script: Script<'lua>,
    /// `None` while it rests.
    kernel: Option<Arc<Kernel>>,
    function: usize,
    /// `None` for one that comes from a component.
    inputs: SmallVec<[Option<Reader<'lua>>; 4]>,
    stores: SmallVec<[Key<'lua>; 4]>,
    /// Those that it has stood for.
    calls: u64,
}

/// A batch's entities in a window: each one's place there, and its slot.
type Members = SmallVec<[(u16, u32); LANES]>;

/// What came of an entity's turn.
enum Outcome {
    Done,
    NeedsLuau,
    /// What was worked out for it is out of date.
    Stale,
}

impl<'lua> Runner<'_, 'lua> {
    /// The place in `batches` of the script at an address.
    #[inline(always)]
    fn batch_of(&mut self, lists: &Lists<'_, 'lua>, slot: usize) -> Option<usize> {
        let table = lists.scripts.at(slot).table()?;
        let known = self.batches.iter().position(|batch| std::ptr::eq(batch.script.table, table));
        Some(known.unwrap_or_else(|| self.add_batch(Script::of(self.vm, table))))
    }

    #[inline(never)]
    fn add_batch(&mut self, script: Script<'lua>) -> usize {
        let (vm, tick) = (self.vm, self.tick);
        let (inputs, stores) = Default::default();
        let mut batch = Batch { script, kernel: None, function: 0, inputs, stores, calls: 0 };
        if self.kernels.script(script.index).rests_until <= tick {
            let is_found = self.prepare(script, Kind::TableUpdate).is_some();
            let state = &mut self.kernels.scripts[script.index];
            let cached = &state.cached[Kind::TableUpdate as usize];
            batch.function = cached.function;
            match cached.kernel.clone() {
                Some(kernel) if !is_found => {
                    state.rest(
                        tick + 1,
                        &kernel.obstacle("reads tables or functions that keep changing"),
                    );
                }
                Some(kernel) => match &kernel.refusal {
                    Some(refusal) => state.rest(tick + TICKS_PER_LOOK, refusal),
                    None if !script.has_room() => {
                        state.rest(tick + 1, &kernel.obstacle("is near its limit of work"))
                    }
                    None if self.pools_draw && kernel.draws.is_some() => state
                        .rest(tick + 1, &kernel.obstacle("calls `math.random`, as missiles do")),
                    None => batch.kernel = Some(kernel),
                },
                None => state.rests_until = tick + TICKS_PER_LOOK,
            }
        }
        if let Some(kernel) = &batch.kernel {
            batch.stores.extend(kernel.stores.iter().map(|store| vm.key(store.name)));
            batch.inputs.extend(kernel.inputs.iter().map(|input| {
                let (name, within) = match *input {
                    Input::Within(holder, name) => (name, Some((holder, name.word()))),
                    Input::Own(name) | Input::Param(name) => (name, None),
                    Input::Id => (name::ID, None),
                    Input::Has(_) | Input::Field(_) => return None,
                };
                Some(Reader {
                    key: vm.key(name),
                    within,
                    table: Cell::new(None),
                    asked: Cell::new((0, None)),
                })
            }));
        }
        self.batches.push(batch);
        self.batches.len() - 1
    }

    /// Works out the results of the entities from an index of the order on.
    fn stage_window(&mut self, lists: &Lists<'_, 'lua>, start: usize) {
        let size = self.kernels.window_size.clamp(SMALLEST_WINDOW, LARGEST_WINDOW);
        (self.kernels.window_start, self.kernels.window_size) = (start, size * 2);
        self.kernels.window.clear();
        let mut members: SmallVec<[Members; 2]> = SmallVec::new();
        for (place, slot) in
            (start..start + size).map_while(|index| lists.order.integer_at(index)).enumerate()
        {
            let is_idle = lists.slots.get(slot).is_none_or(|hot| hot.get().hold == NO_UPDATE);
            let Some(batch) = self.batch_of(lists, slot).filter(|_| !is_idle) else {
                self.kernels.window.push(Lane::Idle);
                continue;
            };
            let Batch { script, kernel, .. } = &self.batches[batch];
            if kernel.is_none() {
                self.kernels.window.push(Lane::Resting(script.index as u32));
                continue;
            } else if members.len() <= batch {
                members.resize_with(batch + 1, SmallVec::new);
            }
            if members[batch].len() == LANES {
                break;
            }
            self.kernels.window.push(Lane::Staged(script.index as u32, members[batch].len() as u8));
            members[batch].push((place as u16, slot as u32));
        }
        let Kernels { scripts, names, window, epoch, .. } = &mut *self.kernels;
        for (batch, members) in self.batches.iter().zip(&members).filter(|(_, it)| !it.is_empty()) {
            let (state, Some(kernel)) = (&mut scripts[batch.script.index], &batch.kernel) else {
                continue;
            };
            let (cached, machine) =
                (&state.cached[Kind::TableUpdate as usize], &mut *state.machine);
            machine.load(&kernel.program, &cached.sources, members.len());
            lists.read_entities.set(false);
            let started = watchdog::stopwatch();
            for (lane, &(place, slot)) in members.iter().enumerate() {
                lists.prefetch_after(members, lane);
                let put = |register, word| machine.lanes_mut(register)[lane % LANES] = word;
                if lists.read(slot as usize, batch, names, put).is_none() {
                    window[usize::from(place)] = Lane::Unread(batch.script.index as u32);
                }
            }
            let (program, random) = ((&kernel.program, kernel.draws), self.vm.random().get());
            let run = |machine: &mut Machine| machine.run(program, members.len(), random, |_| true);
            let ids = members.iter().map(|(_, slot)| lists.id_at(*slot as usize));
            kernel.run_with_components(
                machine,
                ComponentReader::of(&self.vm.host.borrow().world),
                ids,
                run,
            );
            watchdog::give_time(batch.script.index, started);
            (state.ran_in, state.read_entities) =
                ((cached.version, *epoch), lists.read_entities.get());
        }
    }

    /// `is_fresh` if its results were worked out just now.
    #[inline(always)]
    fn take_turn(
        &mut self,
        lists: &Lists<'_, 'lua>,
        slot: usize,
        (script, lane): (u32, u8),
        is_fresh: bool,
    ) -> Outcome {
        let Some(batch) = self.batch_of(lists, slot) else { return Outcome::NeedsLuau };
        let (batch, Kernels { scripts, names, epoch, writes, .. }) =
            (&mut self.batches[batch], &mut *self.kernels);
        let Some(kernel) = batch.kernel.as_ref().filter(|_| batch.script.index == script as usize)
        else {
            return Outcome::Stale;
        };
        let (state, lane) = (&mut scripts[script as usize], usize::from(lane) % LANES);
        if !is_fresh && (state.ran_in.1 != *epoch || state.read_entities) {
            let mut is_same = true;
            let compare = |register, word| is_same &= state.machine.lanes(register)[lane] == word;
            if state.ran_in.0 != state.cached[Kind::TableUpdate as usize].version
                || lists.read(slot, batch, names, compare).is_none()
                || !is_same
                || !lists.has_same_components(slot, kernel, &state.machine, lane)
            {
                state.count_waste(
                    COST_OF_RESTAGING,
                    self.tick,
                    &kernel.obstacle("reads what other scripts keep changing"),
                );
                return Outcome::Stale;
            }
        }
        if kernel.draws.is_some() && state.machine.lanes(RANDOM)[lane] != self.vm.random().get() {
            let obstacle = kernel.obstacle("calls `math.random` unevenly, or in turn with others");
            state.count_waste(COST_OF_RESTAGING, self.tick, &obstacle);
            return Outcome::Stale;
        }
        let exit = state.machine.exits()[lane];
        if exit != 0 {
            let obstacle = &kernel.exits[exit as usize - 1];
            state.count_fallback(obstacle);
            state.count_waste(1, self.tick, obstacle);
            return Outcome::NeedsLuau;
        } else if !self.watched.is_empty()
            && lists.entities.address_at(slot).is_some_and(|it| self.watched.contains(&it))
        {
            state.count_fallback(&kernel.obstacle("belongs to an entity that kernels read"));
            return Outcome::NeedsLuau;
        }
        lists.write(slot, batch, kernel, &state.machine, lane);
        if !kernel.writes.is_empty()
            && let Some(id) = lists.id_at(slot)
        {
            writes.extend(kernel.writes_of(&state.machine, lane, id));
        }
        kernel.draws.inspect(|draws| self.vm.random().set(state.machine.state_after(*draws, lane)));
        batch.calls += 1;
        Outcome::Done
    }

    /// Gives their turns to the entities that go before the pools' missile with an id. If it comes to
    /// one that Luau has to update, it returns the id before which those missiles go first.
    pub(super) fn run_tables(&mut self, horizon: EntityId) -> Option<EntityId> {
        let lists = Lists::of(self.vm);
        let mut done = lists.progress.integer_at(DONE)?;
        let waiting = loop {
            let Some(slot) = lists.order.integer_at(done + 1) else { break None };
            if horizon != EntityId::MAX && lists.turn_of(done + 1, slot) > horizon {
                break None;
            }
            let mut place = (done + 1).wrapping_sub(self.kernels.window_start);
            let is_fresh = place >= self.kernels.window.len();
            if is_fresh {
                self.stage_window(&lists, done + 1);
                place = 0;
            }
            let outcome = match self.kernels.window[place] {
                Lane::Staged(script, lane) => {
                    self.take_turn(&lists, slot, (script, lane), is_fresh)
                }
                Lane::Idle
                    if lists.slots.get(slot).is_some_and(|it| it.get().hold == NO_UPDATE) =>
                {
                    Outcome::Done
                }
                _ => Outcome::NeedsLuau,
            };
            match outcome {
                Outcome::Done => done += 1,
                Outcome::NeedsLuau => break Some(lists.turn_of(done + 1, slot)),
                Outcome::Stale => {
                    self.kernels.window_size = place;
                    self.kernels.window.clear();
                }
            }
        };
        lists.progress.set_at(DONE, View::Number(done as f64));
        waiting
    }

    /// Luau has to update the next entity. Returns the index of the last that it can go on to with no
    /// kernel having a turn between, given the first id in the pools that has not had one.
    pub(super) fn count_luau_turns(&mut self, limit: EntityId) -> usize {
        let (lists, Kernels { window, window_start, scripts, .. }) =
            (Lists::of(self.vm), &mut *self.kernels);
        let first = lists.progress.integer_at(DONE).unwrap_or(0) + 1;
        let mut last = first;
        for (index, lane) in (first..).zip(&window[first - *window_start..]) {
            let is_late = || {
                lists.order.integer_at(index).is_none_or(|slot| lists.turn_of(index, slot) > limit)
            };
            if index > first
                && (matches!(lane, Lane::Staged(..)) || limit != EntityId::MAX && is_late())
            {
                break;
            }
            match *lane {
                Lane::Resting(script) => scripts[script as usize].count_call_at_rest(),
                Lane::Unread(script) => {
                    let state = &mut scripts[script as usize];
                    let kernel = state.cached[Kind::TableUpdate as usize].kernel.as_ref();
                    let obstacle = kernel
                        .map(|it| it.obstacle("is given a table that other code has rearranged"));
                    obstacle.inspect(|obstacle| state.count_fallback(obstacle));
                }
                Lane::Idle | Lane::Staged(..) => {}
            }
            last = index;
        }
        last
    }

    pub(super) fn settle_batches(&mut self) {
        for Batch { script, calls, .. } in self.batches.iter().filter(|batch| batch.calls > 0) {
            watchdog::skip_calls(script.index, script.population, *calls);
            self.kernels.scripts[script.index].count_calls(Kind::TableUpdate, *calls);
        }
    }
}
