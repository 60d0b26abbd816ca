//! The scene, seeds and printing.

use mlua::LuaString;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Binder;
use crate::diagnostics::unknown;
use crate::events::Event;
use crate::schema::Value;
use crate::script::watchdog;

const MAX_PRINTED_BYTES: usize = 10_000;

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    binder.fallible("scene_field", |host, field: mlua::Value| {
        let (world, field) =
            (&host.world, field.as_string().map(LuaString::to_string_lossy).unwrap_or_default());
        let fields = [
            ("width", f64::from(world.scene().settings.size.x)),
            ("height", f64::from(world.scene().settings.size.y)),
            ("tick_rate", f64::from(world.clock().rate)),
            ("tick", f64::from(world.clock().tick)),
        ];
        let found = fields.iter().find(|(name, _)| *name == field).map(|(_, value)| *value);
        found.ok_or_else(|| unknown("`scene` field", &field, fields.map(|(name, _)| name)))
    })?;
    binder.function("seed", |host, phase: Option<LuaString>| {
        let name = phase.map(|name| name.as_bytes().to_vec()).unwrap_or_default();
        xxh3_64_with_seed(&name, host.seed()) as i32
    })?;
    binder.function("show", |host, value: mlua::Value| match host.view_of(&value) {
        Value::None => "nil".to_owned(),
        view => view.to_json().to_string(),
    })?;
    binder.function("print", |host, line: LuaString| {
        let bytes = line.as_bytes();
        let line =
            String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_PRINTED_BYTES)]).into_owned();
        watchdog::charge(300 + line.len() as i64);
        host.world.emit(Event::Printed(line));
    })?;
    binder.with_lua("memory_of", |lua, _, script: usize| Ok(watchdog::memory_of(lua, Some(script))))
}
