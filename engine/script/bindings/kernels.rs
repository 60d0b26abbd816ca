//! What `runtime/kernels.lua` calls. None of it counts as any script's work.

use std::collections::BTreeSet;
use std::rc::Rc;

use legion::IntoQuery;
use mlua::{Function, Lua, Table};
use smallvec::SmallVec;

use super::Binder;
use crate::components::{
    BehaviourComponent, EntityId, Identity, PlayerComponent, SolidComponent, TagsComponent,
    TransformComponent, VelocityComponent,
};
use crate::math::Vec2;
use crate::schema::Value;
use crate::script::host::{Host, KernelHandles, SharedHost};
use crate::script::kernel::word::{Name, OPAQUE};
use crate::script::kernel::{Birth, Kernels, Pool, Row};
use crate::script::kernel_compiler::{Shared, Vm, name};
use crate::script::kernel_runner::{Arrivals, Runner, Turn};
use crate::script::slot::Slot;
use crate::script::{raw, watchdog};
use crate::world::{Listens, ScriptLink};

/// The host is not borrowed meanwhile, since finding a kernel's sources may call other bindings.
fn with_kernels<R>(
    lua: &Lua,
    host: &SharedHost,
    act: impl for<'a> FnOnce(&'a Vm<'a>, &mut Kernels) -> R,
) -> Option<R> {
    let (handles, mut kernels) = {
        let mut host = host.borrow_mut();
        (host.vm.kernel_handles.clone()?, std::mem::take(&mut host.vm.kernels))
    };
    let result = act(&Vm::new(lua, host, &handles), &mut kernels);
    let mut host = host.borrow_mut();
    host.vm.kernels = kernels;
    host.take_kernels_effects();
    Some(result)
}

impl Host {
    /// `None` if any of them has to have a table.
    fn births_of(&self, ids: std::ops::Range<EntityId>) -> Option<SmallVec<[Birth; 32]>> {
        // Queries by place follow what they could find, and `aim` follows players.
        let first = self.world.entry(ids.start)?;
        let (layout, tags) = (first.archetype().layout(), first.get_component::<TagsComponent>());
        if layout.has_component::<SolidComponent>()
            || layout.has_component::<PlayerComponent>()
            || tags.is_ok_and(|tags| {
                tags.value.iter().any(|it| self.vm.kernels.queried_tags.contains(it))
            })
        {
            return None;
        }
        let birth = |id| {
            let entry = self.world.entry(id)?;
            let (identity, link): (&Identity, &ScriptLink) =
                (entry.get_component().ok()?, entry.get_component().ok()?);
            let TransformComponent { x, y, .. } = *entry.get_component().ok()?;
            let VelocityComponent { vx, vy } = *entry.get_component().ok()?;
            (link.slot == 0).then_some(Birth {
                id,
                born: identity.born as i32,
                motion: [x, y, vx, vy],
            })
        };
        ids.map(birth).collect()
    }

    fn begin_kernels_tick(&mut self) {
        let (kernels, world) = (&mut self.vm.kernels, &mut self.state.world);
        kernels.window.clear();
        let places: SmallVec<[_; 4]> =
            kernels.pools.iter_mut().map(|pool| pool.begin_tick()).collect();
        if places.iter().all(Option::is_none) {
            return;
        }
        for link in world.query(<&mut ScriptLink>::query).iter_mut(world.ecs_mut()) {
            if let Some((pool, row)) = Kernels::place_of(link.slot)
                && let Some(places) = &places[pool]
            {
                link.slot = Kernels::slot_of(pool, places[row] as usize);
            }
        }
    }

    /// Tells the world what kernels have written to components, and who has called `despawn`.
    fn take_kernels_effects(&mut self) {
        let (mut writes, mut ids) = (std::mem::take(&mut self.vm.kernels.writes), Vec::new());
        for pool in &mut self.vm.kernels.pools {
            writes.append(&mut pool.writes);
            ids.append(&mut pool.despawned);
        }
        if !writes.is_empty() || !ids.is_empty() {
            // In Luau, each of these would have fired the queued shots first.
            self.flush_shots();
        }
        writes.chunk_by(|a, b| a.0 == b.0).for_each(|of_one| _ = self.write_components(of_one));
        writes.clear();
        self.vm.kernels.writes = writes;
        ids.sort_unstable();
        ids.into_iter().for_each(|id| self.world.despawn(id));
    }

    /// Where an entity that is in the world is in a pool.
    fn pooled(&self, id: EntityId) -> Option<(usize, usize)> {
        self.vm.kernels.find(id).filter(|_| self.world.entity(id).is_some())
    }
}

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    binder.value("HAS_KERNELS", "boolean", Kernels::are_allowed() && raw::is_usable())?;
    binder.value("FIRST_POOLED_SLOT", "integer", Kernels::slot_of(0, 0))?;
    binder.plain("mark", |_, script: usize| Ok(watchdog::mark(script)))?;
    binder.plain("forgive", |_, (script, work, steps): (usize, i64, i64)| {
        watchdog::forgive(script, (work, steps));
        Ok(())
    })?;
    // For what is made on first use, since a kernel does not make it, and so leaves it to another.
    binder.plain("overlook", |_, (job, first, second): (Function, mlua::Value, mlua::Value)| {
        watchdog::overlook_call(0);
        watchdog::as_engine(|| job.call::<mlua::Value>((first, second)))
    })?;
    binder.uncounted(
        "share_kernels",
        |lua, host, (shared, probe, make_table, functions): (Table, Function, Function, Table)| {
            let address = |function: Function| function.to_pointer().addr();
            let builtins = functions
                .pairs()
                .map(|pair| pair.map(|(function, name)| (address(function), name)));
            let (builtins, entity_names) =
                (builtins.collect::<mlua::Result<_>>()?, host.borrow().vm.entity_names.clone());
            let (random, pool_scripts) =
                (host.borrow().vm.random.clone(), shared.raw_get(Shared::PoolScripts as usize)?);
            let handles = KernelHandles {
                shared,
                probe,
                make_table,
                builtins,
                entity_names,
                random,
                pool_scripts,
            };
            host.borrow_mut().vm.kernel_handles = Some(Rc::new(handles));
            with_kernels(lua, host, |vm, kernels| {
                name::TEXTS
                    .iter()
                    .for_each(|text| _ = vm.name(&mut kernels.names, text.as_bytes()));
            });
            Ok(())
        },
    )?;
    binder.uncounted("begin_kernels_tick", |_, host, ()| {
        host.borrow_mut().begin_kernels_tick();
        Ok(())
    })?;
    binder.uncounted("run_kernels", |lua, host, ()| {
        let tick = host.borrow().world.clock().tick;
        let turn = with_kernels(lua, host, |vm, kernels| Runner::new(vm, kernels, tick).run());
        Ok(match turn {
            Some(Turn::UpTo(last)) => (Some(last), None, None),
            Some(Turn::Slot(slot)) => (None, Some(slot), None),
            Some(Turn::TableFor(id)) => (None, None, Some(id)),
            Some(Turn::Nothing) | None => (None, None, None),
        })
    })?;
    bind_pools(binder)
}

/// Whether their script has an `init`, and its handlers; the first id and the count; and the number
/// of their origin.
type Entering = (bool, u16, EntityId, EntityId, u32);

fn bind_pools(binder: &Binder) -> mlua::Result<()> {
    binder.uncounted(
        "enter_pool",
        |lua, host, (has_init, listens, first, count, origin): Entering| {
            let (births, params) = {
                let host = host.borrow();
                let params =
                    host.world.get::<BehaviourComponent>(first).map(|it| it.params.clone());
                (host.births_of(first..first + count), params)
            };
            let (Some(births), Some(params)) = (births, params) else { return Ok((None, 0)) };
            let place = with_kernels(lua, host, |vm, kernels| {
                let (script, defaults) = (
                    vm.shared(Shared::Fired).at(1).table()?,
                    vm.shared(Shared::Fired).at(2).table()?,
                );
                let arrivals = Arrivals {
                    script,
                    has_init,
                    defaults,
                    births: &births,
                    origin,
                    params: &params,
                };
                Runner::new(vm, kernels, 0).take_in(arrivals)
            });
            let Some((pool, rows)) = place.flatten() else { return Ok((None, 0)) };
            let world = &mut host.borrow_mut().world;
            for (id, row) in (first..).zip(rows.clone()) {
                let link =
                    ScriptLink { slot: Kernels::slot_of(pool, row), listens: Listens(listens) };
                world.get_mut(id).into_iter().for_each(|old| *old = link);
            }
            Ok((Some(pool + 1), rows.len()))
        },
    )?;
    // It is the `__index` of the runtime's records by id, so that no script takes a step for it.
    binder.uncounted("find_in_pools", |_, host, (_, id): (mlua::Value, mlua::Value)| {
        let found = id.as_u64().and_then(|id| {
            let host = host.borrow();
            Some((id, host.pooled(id)?.0, host.vm.kernel_handles.clone()?))
        });
        let Some((id, pool, handles)) = found else { return Ok(None) };
        watchdog::as_engine(|| handles.make_table.call::<Table>((id, pool + 1))).map(Some)
    })?;
    binder.uncounted("leave_pool", |lua, host, (id, slot): (EntityId, u32)| {
        let host = &mut *host.borrow_mut();
        let Some(((index, row), handles)) = host.pooled(id).zip(host.vm.kernel_handles.clone())
        else {
            return Err(mlua::Error::runtime("it is in no pool"));
        };
        let pool = &mut host.vm.kernels.pools[index];
        let Row { origin, params, fields, unrounded, motion, is_dead } = pool.read(row);
        if let Some((cell, motion)) =
            host.vm.hot.cells().get(slot as usize).zip(motion).filter(|_| unrounded.is_none())
        {
            cell.set(Slot { motion, ..cell.get() });
            host.state.systems.queries.place(slot as usize, Vec2::from_slice(&motion));
        }
        pool.move_out(row, slot);
        let (names, list) =
            (&host.vm.kernels.names, lua.create_table_with_capacity(2 * fields.len(), 0)?);
        for (name, word) in fields {
            list.raw_push(lua.create_string(names.bytes(name))?)?;
            match Name::in_word(word) {
                Some(text) => list.raw_push(lua.create_string(names.bytes(text))?)?,
                None if word == OPAQUE => {
                    list.raw_push(handles.shared_field(index, names.bytes(name), lua)?)?
                }
                None => list.raw_push(names.value_of(word))?,
            }
        }
        let was_fired = host.world.get(id).is_some_and(|it: &Identity| it.fired_with != 0);
        let params = Value::Map((*params).clone());
        Ok((origin, params, list, unrounded.map(Vec::from), is_dead, was_fired))
    })?;
    binder.uncounted("kill_pooled", |_, host, slot: u32| {
        let place = Kernels::place_of(slot);
        place.inspect(|(pool, row)| host.borrow_mut().vm.kernels.pools[*pool].kill(*row));
        Ok(())
    })?;
    binder.uncounted("pooled_ids", |_, host, pool: usize| {
        let host = host.borrow();
        Ok(Vec::from_iter(
            host.vm.kernels.pools.get(pool - 1).iter().flat_map(|it| it.members()).map(|it| it.0),
        ))
    })?;
    binder.uncounted("pooled_origins", |_, host, ()| {
        let (host, mut last) = (host.borrow(), None);
        let origins =
            host.vm.kernels.pools.iter().flat_map(|pool| pool.members()).map(|(_, origin)| origin);
        let origins: BTreeSet<_> =
            origins.filter(|origin| last.replace(*origin) != Some(*origin)).collect();
        Ok(Vec::from_iter(origins))
    })?;
    binder.uncounted("has_pool", |_, host, script: usize| {
        Ok(host.borrow().vm.kernels.pools.iter().any(|it| it.script == script && !it.is_empty()))
    })?;
    // Says whether a pooled missile has the tag.
    binder.uncounted("close_pools_to", |_, host, tag: mlua::LuaString| {
        let (host, tag) = (&mut *host.borrow_mut(), tag.to_string_lossy());
        host.vm.kernels.queried_tags.insert((*tag).into());
        let has_pools = !host.vm.kernels.pools.iter().all(Pool::is_empty);
        Ok(has_pools && host.world.tags().find(&tag).any(|id| host.pooled(id).is_some()))
    })?;
    binder.uncounted("round_newborns", |_, host, ()| {
        host.borrow_mut().vm.kernels.pools.iter_mut().for_each(Pool::round_newborns);
        Ok(())
    })?;
    binder.uncounted("forget_turns", |_, host, ()| {
        let kernels = &mut host.borrow_mut().vm.kernels;
        kernels.window.clear();
        Ok(kernels.pools.iter_mut().map(Pool::give_up_turns).sum::<usize>())
    })
}
