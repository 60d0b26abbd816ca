//! Reads a kernel's inputs from the runtime's lists and its entities' tables, and writes its results there.

use std::cell::Cell;

use super::Batch;
use crate::components::EntityId;
use crate::script::kernel::word::{self, Names, Word};
use crate::script::kernel::{BORN, ComponentReader, FIRST_INPUT, Kernel, LANES, Machine, Register};
use crate::script::kernel_compiler::{MOTION, Shared, Vm, name};
use crate::script::raw::{Key, Table, View, prefetch};
use crate::script::slot::{CLOSED, NO_UPDATE, Slot};

/// The places in `progress`, which `runtime/hot.lua` describes.
const BUFFER: usize = 1;
pub const DONE: usize = 2;
const SORTED: usize = 3;
/// How many entities ahead a table's fields are asked for. The table itself is twice as far.
const AHEAD: usize = 4;

pub(super) struct Reader<'lua> {
    pub key: Key<'lua>,
    /// The register of the table that it is within, and the key again.
    pub within: Option<(Register, Word)>,
    /// The table that it gave for the entity that it was last asked about.
    pub table: Cell<Option<&'lua Table<'lua>>>,
    /// The address of the last other entity for which the runtime had to be asked, and the answer.
    pub asked: Cell<(usize, Option<View<'lua>>)>,
}

/// What `runtime/hot.lua` keeps.
pub(super) struct Lists<'a, 'lua> {
    vm: &'a Vm<'lua>,
    pub entities: &'lua Table<'lua>,
    updates: &'lua Table<'lua>,
    pub scripts: &'lua Table<'lua>,
    pub order: &'lua Table<'lua>,
    pub progress: &'lua Table<'lua>,
    pub slots: &'lua [Cell<Slot>],
    /// x, y, vx, vy and age.
    keys: [Key<'lua>; 5],
    /// Set when an input is read from another entity.
    pub read_entities: Cell<bool>,
}

impl<'a, 'lua> Lists<'a, 'lua> {
    pub(super) fn of(vm: &'a Vm<'lua>) -> Self {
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
    pub(super) fn turn_of(&self, index: usize, slot: usize) -> EntityId {
        let sorted = self.progress.integer_at(SORTED).unwrap_or(0);
        let turn = match index.checked_sub(sorted) {
            Some(added @ 1..) => self.vm.shared(Shared::Turns).integer_at(added),
            _ => self.vm.shared(Shared::Ids).integer_at(slot),
        };
        turn.unwrap_or(0) as EntityId
    }

    pub(super) fn id_at(&self, slot: usize) -> Option<EntityId> {
        Some(self.vm.shared(Shared::Ids).integer_at(slot)? as EntityId)
    }

    /// Whether the components that were read for a lane are still as they were.
    #[inline(always)]
    pub(super) fn has_same_components(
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
    pub(super) fn read(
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
    pub(super) fn prefetch_after(&self, members: &[(u16, u32)], index: usize) {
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
    pub(super) fn write(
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
