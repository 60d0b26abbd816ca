//! The turns of entities that have tables. Their fields stay there, and a kernel only ever
//! overwrites one, so nothing else has to know of kernels.

use std::cell::Cell;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Runner, Script};
use crate::components::EntityId;
use crate::script::kernel::word::{self, Names, Word};
use crate::script::kernel::{
    BORN, ComponentReader, FIRST_INPUT, Input, Kernel, Kernels, Kind, LANES, Lane, Machine, RANDOM,
    Register,
};
use crate::script::kernel_compiler::{MOTION, Shared, Vm, name};
use crate::script::raw::{Key, Table, View, prefetch};
use crate::script::slot::{CLOSED, NO_UPDATE, Slot};
use crate::script::watchdog;

/// The places in `progress`, which `runtime/hot.lua` describes.
const BUFFER: usize = 1;
const DONE: usize = 2;
const SORTED: usize = 3;
/// How many entities ahead a table's fields are asked for. The table itself is twice as far.
const AHEAD: usize = 4;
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

struct Reader<'lua> {
    key: Key<'lua>,
    /// The register of the table that it is within, and the key again.
    within: Option<(Register, Word)>,
    /// The table that it gave for the entity that it was last asked about.
    table: Cell<Option<&'lua Table<'lua>>>,
    /// The address of the last other entity for which the runtime had to be asked, and the answer.
    asked: Cell<(usize, Option<View<'lua>>)>,
}

/// What `runtime/hot.lua` keeps.
struct Lists<'a, 'lua> {
    vm: &'a Vm<'lua>,
    entities: &'lua Table<'lua>,
    updates: &'lua Table<'lua>,
    scripts: &'lua Table<'lua>,
    order: &'lua Table<'lua>,
    progress: &'lua Table<'lua>,
    slots: &'lua [Cell<Slot>],
    /// x, y, vx, vy and age.
    keys: [Key<'lua>; 5],
    /// Set when an input is read from another entity.
    read_entities: Cell<bool>,
}

impl<'a, 'lua> Lists<'a, 'lua> {
    fn of(vm: &'a Vm<'lua>) -> Self {
        let ([x, y, vx, vy], progress) = (MOTION, vm.shared(Shared::Progress));
        Self {
            vm,
            entities: vm.shared(Shared::Entities),
            updates: vm.shared(Shared::Updates),
            scripts: vm.shared(Shared::Scripts),
            order: vm.shared(Shared::Order),
            progress,
            slots: progress.buffer_at(BUFFER).unwrap_or_default(),
            keys: [x, y, vx, vy, name::AGE].map(|name| vm.key(name)),
            read_entities: Cell::new(false),
        }
    }

    /// The missiles in pools whose ids are below this go before the entity at an index of the order.
    fn turn_of(&self, index: usize, slot: usize) -> EntityId {
        let sorted = self.progress.integer_at(SORTED).unwrap_or(0);
        let turn = match index.checked_sub(sorted) {
            Some(added @ 1..) => self.vm.shared(Shared::Turns).integer_at(added),
            _ => self.vm.shared(Shared::Ids).integer_at(slot),
        };
        turn.unwrap_or(0) as EntityId
    }

    fn id_at(&self, slot: usize) -> Option<EntityId> {
        Some(self.vm.shared(Shared::Ids).integer_at(slot)? as EntityId)
    }

    /// Whether the components that were read for a lane are still as they were.
    #[inline(always)]
    fn has_same_components(
        &self,
        slot: usize,
        kernel: &Kernel,
        machine: &Machine,
        lane: usize,
    ) -> bool {
        let mut is_same = true;
        if kernel.component_input().is_some_and(|it| machine.lanes(it)[lane] != word::UNKNOWN)
            && let Some(id) = self.id_at(slot)
        {
            let compare = |register, word| is_same &= machine.lanes(register)[lane] == word;
            ComponentReader::of(&self.vm.host.borrow().world).read(kernel, id, compare);
        }
        is_same
    }

    /// Gives each of an entity's inputs to `put`. `None` if only Luau can update it.
    #[inline(always)]
    fn read(
        &self,
        slot: usize,
        batch: &Batch<'lua>,
        names: &Names,
        mut put: impl FnMut(Register, Word),
    ) -> Option<()> {
        let (entity, hot) = (self.entities.at(slot).table()?, self.slots.get(slot)?.get());
        if hot.hold == NO_UPDATE || self.updates.address_at(slot)? != batch.function {
            return None;
        } else if hot.hold == CLOSED {
            // Otherwise opening it would move its keys about, which shows in `pairs`.
            self.keys.iter().all(|key| entity.has_room_for(key)).then_some(())?;
            (0..4).for_each(|field| put(field, f64::from(hot.motion[field]).to_bits()));
        } else {
            let age = (self.vm.tick - f64::from(hot.born)).max(0.0) / self.vm.rate;
            (entity.number(&self.keys[4])?.to_bits() == age.to_bits()).then_some(())?;
            for field in 0..4 {
                put(field, word::of_number(entity.number(&self.keys[field])?));
            }
        }
        put(BORN, f64::from(hot.born).to_bits());
        for (register, reader) in (FIRST_INPUT..).zip(&batch.inputs) {
            let Some(reader) = reader else { continue };
            let holder = match reader.within {
                None => Some(entity),
                Some((holder, _)) => batch.inputs[holder - FIRST_INPUT].as_ref()?.table.get(),
            };
            // Most are numbers. Copying a `View` about takes several times as long as reading one.
            let is_plain = |it: &&Table| reader.within.is_none() || it.metatable().is_none();
            match holder.filter(is_plain).and_then(|it| it.number(&reader.key)) {
                Some(number) => {
                    reader.table.set(None);
                    put(register, word::of_number(number));
                }
                None => put(register, self.read_any(holder, reader, entity, names)),
            }
        }
        Some(())
    }

    #[inline(never)]
    fn read_any(
        &self,
        holder: Option<&'lua Table<'lua>>,
        reader: &Reader<'lua>,
        entity: &'lua Table<'lua>,
        names: &Names,
    ) -> Word {
        let keep = |view: View<'lua>| {
            reader.table.set(view.table());
            Vm::word_of(names, view)
        };
        let Some((_, key)) = reader.within else { return keep(entity.get(&reader.key)) };
        reader.table.set(None);
        holder.and_then(|it| self.read_within(it, reader, key, entity)).map_or(word::UNKNOWN, keep)
    }

    /// Asks for the tables of the entities that come a little after one, in a list of places and slots.
    #[inline(always)]
    fn prefetch_after(&self, members: &[(u16, u32)], index: usize) {
        let table_of =
            |ahead: usize| self.entities.at(members.get(index + ahead)?.1 as usize).table();
        table_of(2 * AHEAD)
            .inspect(|table| prefetch::span(std::slice::from_ref(*table).as_ptr_range()));
        table_of(AHEAD).inspect(|table| prefetch::span(table.node_memory()));
    }

    #[inline(always)]
    fn read_within(
        &self,
        holder: &'lua Table<'lua>,
        reader: &Reader<'lua>,
        key: Word,
        entity: &'lua Table<'lua>,
    ) -> Option<View<'lua>> {
        let (view, address) = (holder.get(&reader.key), View::Table(holder).address());
        if holder.metatable().is_none() {
            return Some(view);
        } else if std::ptr::eq(holder, entity) {
            return None;
        } else if matches!(view, View::Nil) && reader.asked.get().0 == address {
            self.read_entities.set(true);
            return reader.asked.get().1;
        }
        let mut is_itself = false;
        let found = self.vm.index(holder, key, |other| {
            is_itself |= std::ptr::eq(other, entity);
            self.read_entities.set(true);
        });
        if matches!(view, View::Nil) && self.vm.is_entity(holder) {
            reader.asked.set((address, found));
        }
        found.filter(|_| !is_itself)
    }

    /// Does to an entity what its `update` would have.
    #[inline(always)]
    fn write(
        &self,
        slot: usize,
        batch: &Batch<'lua>,
        kernel: &Kernel,
        machine: &Machine,
        lane: usize,
    ) -> Option<()> {
        let (cell, lane) = (self.slots.get(slot)?, lane % LANES);
        let result = |field: usize| f64::from_bits(machine.lanes(kernel.motion[field])[lane]);
        let (hot, motion @ [x, y, vx, vy]) =
            (cell.get(), [result(0), result(1), result(2), result(3)]);
        if hot.hold == CLOSED {
            cell.set(Slot { motion: [x as f32, y as f32, vx as f32, vy as f32], ..hot });
            if batch.stores.is_empty() {
                return Some(());
            }
        }
        let entity = self.entities.at(slot).table()?;
        if hot.hold != CLOSED {
            self.keys
                .iter()
                .zip(motion)
                .for_each(|(key, it)| entity.replace(key, View::Number(it)));
        }
        for (store, key) in kernel.stores.iter().zip(&batch.stores) {
            if machine.lanes(store.mask)[lane] != word::NONE {
                match machine.lanes(store.value)[lane] {
                    it if word::is_number(it) => {
                        entity.replace(key, View::Number(f64::from_bits(it)))
                    }
                    it => entity.replace(key, self.vm.view_of(it)),
                }
            }
        }
        Some(())
    }
}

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
