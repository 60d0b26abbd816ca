//! Playing BulletML patterns from Lua.

use mlua::LuaString;

use super::Binder;
use crate::assets::script_path;
use crate::components::{EntityId, PatternParams, is_pattern};
use crate::schema::Value;
use crate::script::watchdog;
use crate::systems::patterns::{Lease, Request};

/// What an emitter's memory counts for against a script's work limit.
const WORK_PER_START: i64 = 500;

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    binder.fallible("pattern_path", |_, name: LuaString| script_path(&name.to_string_lossy()))?;
    type Start = (EntityId, String, mlua::Value, u32, u64);
    binder.fallible("start_pattern", |host, (id, path, options, phase, seed): Start| {
        watchdog::charge(WORK_PER_START);
        if !is_pattern(&path) {
            return Err(format!("`{path}` is not a pattern, whose name ends in .xml"));
        }
        host.files.read_named("pattern", &path)?;
        let mut params = host.value_of(&options)?.as_map().cloned().unwrap_or_default();
        params.entry("pinned".into()).or_insert(Value::Flag(true));
        let rank = PatternParams::check(&params, &**host.world.scene())?.rank;
        let lease = host.systems.patterns.emitters.lease(id, Request { path, params, phase, seed });
        Ok((lease, rank))
    })?;
    binder.with_lua("renew_pattern", |_, host, (id, lease, rank): (EntityId, Lease, f64)| {
        let tick = host.world.clock().world_tick;
        Ok(host.systems.patterns.emitters.renew(id, lease, rank, tick))
    })
}
