//! Keeps the engine's newer globals out of the way of a file that has its own of the same name.
//!
//! A released game may have `save = save or {}`, or a flag `quit` that starts as nil.

use mlua::{Lua, LuaString, Table, Value};

/// The engine's globals of the first release, which every file sees until it assigns them.
const RELEASED: &str = "bulletml camera clear_missiles count damage emit find find_all game hud \
    input load_scene nearest play_effect play_music play_sound players scene send set_component \
    shake_screen spawn suggest wait wait_for wait_until";

/// Makes those of the `assigned` names that are newer nil in a file's environment, until it sets them.
pub fn hide(lua: &Lua, environment: &Table, assigned: &[&[u8]]) -> mlua::Result<()> {
    let Some(metatable) = environment.metatable() else { return Ok(()) };
    let Value::Table(shared) = metatable.raw_get("__index")? else { return Ok(()) };
    let mut hidden = Vec::new();
    for name in assigned {
        let is_released = RELEASED.split(' ').any(|released| released.as_bytes() == *name);
        let name = lua.create_string(name)?;
        let has = |table: &Table| table.raw_get(&name).map(|value: Value| !value.is_nil());
        if !is_released && has(&shared)? && !has(&lua.globals())? {
            hidden.push(name);
        }
    }
    if hidden.is_empty() {
        return Ok(());
    }
    let others = lua.create_table()?;
    shared.for_each(|name: LuaString, value: Value| match hidden.contains(&name) {
        true => Ok(()),
        false => others.raw_set(name, value),
    })?;
    others.set_metatable(shared.metatable())?;
    metatable.raw_set("__index", others)
}
