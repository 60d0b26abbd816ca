//! The order of tables that have had objects as keys: tables, functions, threads or buffers.
//!
//! Luau places such a key by its address, and that moves the table's other keys too, even once it has
//! been deleted. So the first write of one marks the table for good, and a marked table is walked in
//! sorted order. `runtime/order.lua` does the marking and the walking.

mod bytecode;
mod checks;
pub mod instructions;
mod keys;
pub mod next;

pub use bytecode::assigned_globals;
pub use checks::add_checks;
use mlua::{Function, Lua, Table, Value};

use super::binder::Binder;
use super::watchdog;

const WORK_PER_SORTED_KEY: i64 = 2;
use super::creation_order;

/// Call as soon as allocations are followed, and before the runtime is loaded.
pub fn bind(binder: &Binder) -> mlua::Result<()> {
    number_library(binder.lua)?;
    binder.value("CHECK_NAMES", "string[]", checks::GLOBALS)?;
    binder.function("know_marks", |host, marks: Table| host.vm.marks = Some(marks))?;
    keys::bind(binder)
}

/// Goes through a table's fields. A marked one gives only its whole numbers and strings, sorted.
pub fn for_each_field(
    marks: Option<&Table>,
    table: &Table,
    mut visit: impl FnMut(Value, Value) -> mlua::Result<()>,
) -> mlua::Result<()> {
    if marks.is_none_or(|marks| !marks.raw_get(table).unwrap_or(false)) {
        return table.for_each(visit);
    }
    // Not mlua's own handles, of which there can be only so many.
    let (mut numbers, mut names) = (Vec::new(), Vec::new());
    table.for_each(|key: Value, _: Value| {
        watchdog::charge(WORK_PER_SORTED_KEY);
        numbers.extend(key.as_integer());
        names.extend(key.as_string().map(|name| name.as_bytes().to_vec()));
        watchdog::charge(key.as_string().map_or(0, |name| name.as_bytes().len() as i64 / 8));
        Ok(())
    })?;
    numbers.sort_unstable();
    names.sort_unstable();
    let lua = table.weak_lua().upgrade();
    let names = names.into_iter().map(|name| lua.create_string(name).map(Value::String));
    let mut keys = numbers.into_iter().map(|number| Ok(Value::Integer(number))).chain(names);
    keys.try_for_each(|key| key.and_then(|key| visit(key.clone(), table.raw_get(key)?)))
}

/// Lua's own tables and functions can be keys too, and are older than the hook that numbers objects.
fn number_library(lua: &Lua) -> mlua::Result<()> {
    let fields_of = |table: &Table| {
        let mut fields = table.pairs().collect::<mlua::Result<Vec<(String, Value)>>>()?;
        fields.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        mlua::Result::Ok(fields.into_iter().map(|(_, value)| value))
    };
    let globals = lua.globals();
    let mut objects = vec![globals.get::<Function>("ipairs")?.call(&globals)?];
    objects.extend(lua.type_metatable::<mlua::LuaString>().map(Value::Table));
    for value in fields_of(&globals)? {
        objects.extend(value.as_table().map(fields_of).transpose()?.into_iter().flatten());
        objects.push(value);
    }
    for object in objects.iter().filter(|it| it.is_table() || it.is_function()) {
        creation_order::note(object.to_pointer().addr(), mlua::ffi::LUA_TTABLE);
    }
    Ok(())
}
