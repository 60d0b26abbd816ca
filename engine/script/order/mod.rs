//! The order of tables that have had objects as keys: tables, functions, threads or buffers.
//!
//! Luau places such a key by its address, and that moves the table's other keys too, even once it has
//! been deleted. So the first write of one marks the table for good, and a marked table is walked in
//! sorted order. `runtime/order.lua` does the marking and the walking.

mod bytecode;
mod checks;
mod instructions;
mod keys;
pub mod next;

pub use checks::add_checks;
use mlua::{Function, Lua, Table, Value};

use super::binder::Binder;
use super::births;

/// Call as soon as allocations are followed, and before the runtime is loaded.
pub fn bind(binder: &Binder) -> mlua::Result<()> {
    number_library(binder.lua)?;
    binder.value("CHECK_NAMES", "string[]", checks::GLOBALS)?;
    keys::bind(binder)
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
        births::note(object.to_pointer().addr(), mlua::ffi::LUA_TTABLE);
    }
    Ok(())
}
