//! Lua's hold on entities, and what the world has to tell it about them.

use mlua::{Buffer, Table};

use super::Binder;
use crate::assets::script_path;
use crate::components::{BehaviourComponent, EntityId, Identity, PlayerComponent};
use crate::events::Event;
use crate::schema::{Kind, Value};
use crate::script::host::Host;
use crate::script::kernel::Kernels;
use crate::script::shared_buffer::SharedBuffer;
use crate::script::{is_lua, watchdog};
use crate::systems::blocking::Block;
use crate::systems::damage::{Notice, ScriptDamage, Spent};
use crate::world::{Flight, Listens, ScriptChange, ScriptLink};

impl Host {
    pub(super) fn lua_path_of(&self, id: EntityId) -> Option<String> {
        script_path(&self.world.get::<BehaviourComponent>(id)?.script)
            .ok()
            .filter(|path| is_lua(path))
    }

    /// A name, a subject and a detail, for `CHANGES` in `runtime/behaviour.lua`.
    fn next_change(&mut self) -> Option<(&'static str, u64, Value)> {
        loop {
            let Some(change) = self.world.outbox_mut().script_changes.pop_front() else {
                let mut pools = (1..).zip(&mut self.vm.kernels.pools);
                let (number, pool) = pools.find(|(_, pool)| pool.departed > 0)?;
                let count = std::mem::take(&mut pool.departed);
                return Some(("departed", number, Value::Number(count.into())));
            };
            self.state.systems.patterns.emitters.note(&self.state.world, &change);
            return Some(match change {
                ScriptChange::Behaviour(id) if !self.world.is_alive(id) => continue,
                ScriptChange::Behaviour(id) => (
                    "behaviour",
                    id,
                    self.lua_path_of(id).map_or(Value::None, |path| Value::text(&path)),
                ),
                ScriptChange::Params(id, changed) => {
                    // Each in a list, since a Lua table cannot hold the nil of one that has gone.
                    let boxed =
                        changed.into_iter().map(|(key, value)| (key, Value::List(vec![value])));
                    ("params", id, Value::Map(boxed.collect()))
                }
                ScriptChange::Removed { slot, components } => {
                    if let Some((pool, row)) = Kernels::place_of(slot) {
                        self.vm.kernels.pools[pool].remove(row);
                        continue;
                    }
                    ("removed", slot.into(), Value::Number(components.into()))
                }
            });
        }
    }

    /// A handler's name, its entity, the other entity or 0, and a detail.
    fn next_notice(&mut self) -> Option<(&'static str, EntityId, EntityId, Value)> {
        let (id, notice) = self.state.systems.damage.next_notice(&mut self.state.world)?;
        let (name, _) = Listens::NAMED.into_iter().find(|(_, bit)| *bit == notice.handler())?;
        let (other, detail) = match notice {
            Notice::Hit { other, damage } => (other, Value::Number(damage)),
            Notice::Touch(other) | Notice::Graze(other) | Notice::Crush(other) => {
                (other, Value::None)
            }
            Notice::TouchEnd(other) => (other, Value::Number(other as f64)),
            Notice::Blocked(Block { solid, side, normal }) => {
                let fields = [
                    ("side", Value::text(["left", "right", "top", "bottom"][side as usize])),
                    ("normal_x", Value::Number(normal.x.into())),
                    ("normal_y", Value::Number(normal.y.into())),
                ];
                (solid, Value::Map(fields.map(|(name, value)| (name.into(), value)).into()))
            }
            Notice::Spent(Spent::Hit) => (0, Value::text("hit")),
            Notice::Spent(Spent::Solid) => (0, Value::text("solid")),
            Notice::Spent(Spent::Lifetime) => (0, Value::text("lifetime")),
            Notice::Emptied | Notice::Death => (0, Value::None),
            Notice::AnimationEnd => (0, Value::Text(self.world.animation(id)?.0.clone())),
        };
        // Lua's copy is newer than the world's, except for a missile that has stopped at its contact.
        for entity in [id, other] {
            if self.world.get::<Flight>(entity).is_some() && !self.world.is_alive(entity) {
                self.push_hot(entity);
            }
        }
        Some((name, id, if self.world.entity(other).is_some() { other } else { 0 }, detail))
    }
}

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    binder.value(
        "LISTENS",
        "table<string, integer>",
        binder.lua.create_table_from(Listens::NAMED.map(|(name, bit)| (name, bit.0)))?,
    )?;
    binder.with_lua("share_hot", |lua, host, buffer: Buffer| {
        SharedBuffer::new(lua, buffer).map(|shared| host.vm.hot = shared)
    })?;
    binder
        .function("recognise_entities", |host, records: Table| host.vm.records = Some(records))?;
    binder.function("attach", |host, (id, slot): (EntityId, u32)| {
        host.world.attach(id, ScriptLink { slot, listens: Listens::default() });
        host.push_hot(id);
        let position = host.world.position(id).unwrap_or_default();
        host.systems.queries.place(slot as usize, position);
        let (born, phase, prefab) = host
            .world
            .get::<Identity>(id)
            .map_or((0, 0, 0), |identity| (identity.born, identity.phase, identity.prefab));
        let name = host.world.name_of(id).map(|name| name.to_string());
        let params = host
            .world
            .get::<BehaviourComponent>(id)
            .map(|behaviour| Value::Map((*behaviour.params).clone()));
        (
            born,
            phase,
            host.world.get::<Flight>(id).is_some(),
            host.lua_path_of(id),
            params,
            prefab,
            name,
        )
    })?;
    binder.with_lua("listen", |_, host, (id, bits): (EntityId, u16)| {
        let listens = Listens(bits);
        let link = host.world.get_mut::<ScriptLink>(id);
        let before = link.map_or(listens, |link| std::mem::replace(&mut link.listens, listens));
        if before.to(Listens::ANIMATION_END) != listens.to(Listens::ANIMATION_END) {
            host.world.listen_to_animation(id, listens.to(Listens::ANIMATION_END));
        }
        Ok(())
    })?;
    binder.function("next_change", |host, ()| {
        host.next_change()
            .map_or((None, 0, Value::None), |(name, subject, detail)| (Some(name), subject, detail))
    })?;
    binder.function("next_notice", |host, ()| {
        let nothing = (None, 0, 0, Value::None);
        host.next_notice()
            .map_or(nothing, |(name, id, other, detail)| (Some(name), id, other, detail))
    })?;
    binder.function("is_alive", |host, id| host.world.is_alive(id))?;
    // Says whether `aim` has to look for the players again.
    binder.function("despawn", |host, id| {
        host.world.despawn(id);
        host.world.get::<Flight>(id).is_none() || host.world.get::<PlayerComponent>(id).is_some()
    })?;
    binder.with_lua("describe", |_, host, id| Ok(host.world.describe(id)))?;
    binder.fallible(
        "damage",
        |host, (target, amount, source): (EntityId, mlua::Value, EntityId)| {
            let amount = Kind::NON_NEGATIVE.check(
                "damage",
                host.value_of(&amount)?,
                &**host.world.scene(),
            )?;
            host.systems.damage.from_scripts.push_back(ScriptDamage {
                target,
                source,
                damage: amount.as_number().unwrap_or_default(),
            });
            Ok(())
        },
    )?;
    binder.function("phase_ended", |host, (entity, emptied): (EntityId, bool)| {
        host.world.emit(Event::PhaseEnded { entity, emptied });
    })?;
    binder.function("phase_started", |host, (entity, name): (EntityId, mlua::LuaString)| {
        host.world.emit(Event::PhaseStarted { entity, name: name.to_string_lossy().into() });
    })?;
    binder.plain("charge", |_, work: f64| {
        watchdog::charge(work as i64);
        Ok(())
    })
}
