//! Freezing entities, and which time the running script keeps.

use mlua::LuaString;

use super::Binder;
use crate::components::{BehaviourComponent, EntityId};
use crate::script::host::Host;
use crate::script::watchdog;
use crate::world::ScriptLink;

/// What moving an entity to another archetype counts for against a script's work limit.
const WORK_PER_CHANGE: i64 = 20;

impl Host {
    pub(super) fn runs_in_real_time(&self) -> bool {
        self.vm.real_time_scripts.contains(&watchdog::running())
    }
}

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    binder.function("set_real_time", |host, (script, real_time): (usize, bool)| {
        let scripts = &mut host.vm.real_time_scripts;
        _ = if real_time { scripts.insert(script) } else { scripts.remove(&script) };
    })?;
    binder.function("is_frozen", |host, id| host.world.is_frozen(id))?;
    binder.function("freeze", |host, (id, frozen): (EntityId, bool)| {
        watchdog::charge(WORK_PER_CHANGE);
        host.world.set_frozen(id, frozen);
    })?;
    // Returns those that Lua has to know of.
    binder.function("freeze_tag", |host, (tag, frozen): (LuaString, bool)| {
        let world = &mut host.state.world;
        let mut ids: Vec<EntityId> = world.tags().find(&tag.to_string_lossy()).collect();
        watchdog::charge(ids.len() as i64);
        ids.retain(|id| world.set_frozen(*id, frozen));
        watchdog::charge(ids.len() as i64 * WORK_PER_CHANGE);
        ids.retain(|id| {
            world.get::<ScriptLink>(*id).is_some() || world.get::<BehaviourComponent>(*id).is_some()
        });
        ids
    })
}
