//! Spawning, firing and clearing.

use std::collections::BTreeMap;

use mlua::{BorrowedStr, Buffer, Table};

use super::{Binder, reply};
use crate::components::{
    BehaviourComponent, ComponentType, EntityId, Spec, Team, TransformComponent, VelocityComponent,
};
use crate::math::Vec2;
use crate::schema::{FieldValue, Kind, Named, Record, Text, Value, record};
use crate::script::host::Host;
use crate::script::shared_buffer::SharedBuffer;
use crate::script::{shots, watchdog};
use crate::world::{MAX_ENTITIES, Origin, ScriptChange, ScriptLink};

record! {
    /// The options of `clear_missiles`.
    pub struct ClearOptions as "clear_missiles" {
        /// Whose missiles.
        team: Team = Team::Monster => Team::KIND,
        /// A prefab to spawn where each missile was, such as a pick-up.
        into: Option<Text> = None => Kind::Optional(&Kind::Name(Named::Prefab)),
        /// Only those within this distance of `x` and `y`.
        radius: Option<f32> = None => Kind::Optional(&Kind::NON_NEGATIVE),
        /// The centre, for `radius`.
        x: f32 = 0.0 => Kind::REAL,
        /// See `x`.
        y: f32 = 0.0 => Kind::REAL,
        /// With true, it also removes those that are not `clearable`.
        all: bool = false => Kind::Flag,
    }
}

fn table_of<const N: usize>(fields: [(&str, Value); N]) -> Value {
    Value::Map(fields.map(|(name, value)| (name.into(), value)).into())
}

impl Host {
    /// The overrides and the name in the options of `spawn` or `fire`, whose keys Lua has checked.
    fn overrides(&self, prefab: u32, options: &Table) -> Result<(Spec, Option<Text>), String> {
        let given: Vec<(BorrowedStr, mlua::Value)> =
            options.pairs().collect::<mlua::Result<_>>().map_err(|error| error.to_string())?;
        let (mut spec, mut name) = (Spec::default(), None);
        for (key, value) in &given {
            if let Some(component) = ComponentType::find(key) {
                spec.insert(component, self.component_fields(component, value)?);
            }
        }
        let has_behaviour = match spec.mentions("behaviour") {
            true => spec.has::<BehaviourComponent>(),
            false => self.world.prefabs().get(prefab).is_some_and(|found| found.has_behaviour),
        };
        let checked = |kind: Kind, key: &str, value| {
            kind.check(key, self.value_of(value)?, &**self.world.scene())
        };
        for (key, value) in &given {
            match (&**key, value) {
                ("x" | "y", _) => {
                    spec.set::<TransformComponent>(key, checked(Kind::REAL, key, value)?)
                }
                ("vx" | "vy", _) => {
                    spec.set::<VelocityComponent>(key, checked(Kind::REAL, key, value)?)
                }
                ("name", _) => name = checked(Kind::Text, key, value)?.as_text().cloned(),
                // Lua keeps the real ones. The world gets a view, to show and to leave alone on a save.
                ("params", mlua::Value::Table(params)) if has_behaviour => {
                    spec.set::<BehaviourComponent>(
                        "params",
                        Value::Map(self.view_of_fields(params)),
                    );
                }
                ("params", mlua::Value::Table(_)) => {}
                ("params", _) => {
                    return Err(Kind::Table(&Kind::Any).refusal(key, self.view_of(value)));
                }
                _ => {}
            }
        }
        Ok((spec, name))
    }

    /// Lua starts the scripts of what it makes at once, and needs no telling.
    fn forget_births_from(&mut self, first: EntityId) {
        while matches!(self.world.outbox().script_changes.back(), Some(ScriptChange::Behaviour(id)) if *id >= first)
        {
            let birth = self.world.outbox_mut().script_changes.pop_back();
            birth.iter().for_each(|birth| {
                self.state.systems.patterns.emitters.note(&self.state.world, birth)
            });
        }
    }

    /// The slots of those that Lua holds.
    fn slots_of(&self, cleared: &[(EntityId, Vec2)]) -> Vec<u32> {
        watchdog::charge(self.world.population() as i64 / 8 + cleared.len() as i64 * 20);
        let links = cleared.iter().filter_map(|(id, _)| self.world.get::<ScriptLink>(*id));
        links.map(|link| link.slot).filter(|slot| *slot != 0).collect()
    }

    /// A table of options, checked against the record that declares them.
    pub(in crate::script) fn options<T: Record + FieldValue>(
        &self,
        options: &mlua::Value,
    ) -> Result<T, String> {
        let kind = Kind::Record(T::SCHEMA);
        kind.check(T::SCHEMA.name, self.value_of(options)?, &**self.world.scene())
            .map(|value| T::from_value(&value))
    }
}

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    bind_firing(binder)?;
    binder.function("prefabs", |host, ()| {
        let prefabs = host.world.prefabs().iter().map(|(index, blueprint)| {
            let info = table_of([
                ("index", index.to_value()),
                ("is_missile", blueprint.missile.is_some().to_value()),
                ("has_behaviour", blueprint.has_behaviour.to_value()),
            ]);
            (blueprint.name.clone(), info)
        });
        Value::Map(prefabs.collect())
    })?;
    binder.fallible(
        "spawn",
        |host, (prefab, options, phase, call_site): (u32, Table, u32, u32)| {
            let (overrides, name) = host.overrides(prefab, &options)?;
            let ids = host.world.next_id()..host.world.next_id() + 1;
            host.add_to_budget(ids.clone(), "name", name.as_ref().map_or(0, |name| name.len()))?;
            host.budget_overrides(ids, &overrides)?;
            let id = host.world.spawn(prefab, name, &overrides, Origin { phase, call_site })?;
            host.forget_births_from(id);
            Ok(id)
        },
    )?;
    binder.fallible(
        "refuse_spawn",
        |_, (path, per_tick): (String, Option<u32>)| -> Result<(), String> {
            watchdog::exhaust();
            Err(match per_tick {
                Some(limit) => format!(
                    "{path} is stopped: a script may spawn or fire {limit} entities in one tick"
                ),
                None => format!(
                    "{path} is stopped: the world is at its limit of {MAX_ENTITIES} entities"
                ),
            })
        },
    )?;
    binder.with_lua("call_site", |lua, host, ()| {
        let place = |frame: &mlua::debug::Debug| {
            Some((frame.source().source?.strip_prefix('@')?.to_owned(), frame.current_line()?))
        };
        let frames = (1..32).map_while(|level| lua.inspect_stack(level, place)).flatten();
        let found = frames.into_iter().find(|(file, _)| host.vm.sources.0.contains_key(file));
        // Tracing must not change what a script can do.
        watchdog::overlook_call(super::WORK_PER_CALL);
        Ok(found.map_or(0, |(file, line)| host.world.call_sites_mut().number(&file, line as u32)))
    })?;
    binder.function("clear_phases", |host, phases: Vec<u32>| {
        let cleared = host
            .world
            .clear_missiles(|identity, _, _| phases.binary_search(&identity.phase).is_ok());
        host.slots_of(&cleared)
    })?;
    binder.fallible("clear_missiles", |host, (options, phase): (mlua::Value, u32)| {
        let ClearOptions { team, into, radius, x, y, all } = host.options(&options)?;
        let within = |at: Vec2| radius.is_none_or(|radius| at.distance(Vec2::new(x, y)) <= radius);
        let cleared = host.world.clear_missiles(|_, missile, at| {
            missile.team() == team && (missile.clearable || all) && within(at)
        });
        if let Some(prefab) = into.and_then(|name| host.world.prefabs().index_of(&name)) {
            host.world.scatter(
                prefab,
                cleared.iter().map(|(_, at)| *at),
                Origin { phase, call_site: 0 },
            );
        }
        Ok((cleared.len(), host.slots_of(&cleared)))
    })
}

fn bind_firing(binder: &Binder) -> mlua::Result<()> {
    binder.with_lua("share_queue", |lua, host, buffer: Buffer| {
        SharedBuffer::new(lua, buffer).map(|shared| host.vm.shots = shared)
    })?;
    // A kernel does not empty the queue just where Luau would have, so when it fills must not count.
    binder.function("flush", |_, ()| watchdog::overlook_call(super::WORK_PER_CALL))?;
    binder.function("script_of_new", |host, first: EntityId| {
        host.forget_births_from(first);
        host.lua_path_of(first)
    })?;
    binder.function("shot_options", |_, ()| {
        let options = (0_u32..).zip(shots::options()).map(|(code, field)| {
            let (min, max) = field.kind.bounds().unzip();
            let option = table_of([
                ("code", code.to_value()),
                ("min", min.to_value()),
                ("max", max.to_value()),
            ]);
            (field.name, option)
        });
        options.collect::<BTreeMap<_, _>>()
    })?;
    // A shot is half written when this is called, so it must not flush the queue.
    binder.with_lua("shot_option", |_, host, (name, value): (BorrowedStr, mlua::Value)| {
        let kind = shots::options()
            .find(|field| field.name == &*name)
            .map_or(Kind::REAL, |field| field.kind);
        let checked =
            host.value_of(&value).and_then(|value| kind.check(&name, value, &**host.world.scene()));
        Ok(reply(
            checked.map(|value| value.as_number().unwrap_or(f64::from(value == Value::Flag(true)))),
        ))
    })?;
    binder.raise_errors_of("shot_option", 1)?;
    binder.fallible(
        "override_shots",
        |host, (prefab, first, count, options): (u32, EntityId, EntityId, Table)| {
            let ids = first..first + count;
            watchdog::charge(count as i64 * 50);
            let overridden = host.overrides(prefab, &options).and_then(|(overrides, _)| {
                host.budget_overrides(ids.clone(), &overrides)?;
                host.world.override_shots(ids.clone(), &overrides)
            });
            host.forget_births_from(first);
            overridden.inspect_err(|_| ids.for_each(|id| host.world.despawn(id)))
        },
    )
}
