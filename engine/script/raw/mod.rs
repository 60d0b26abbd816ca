//! What reads Luau's objects directly: loops whose time would otherwise go on
//! waiting for memory, and what a save needs to reach code that is running.

mod call_frame;
mod keys;
mod layout;
mod prefetch;
mod protos;
mod reflection;
mod replace;
mod updates;

use mlua::{Lua, Table};

pub fn bind(lua: &Lua, host: &Table) -> mlua::Result<()> {
    host.set("has_object_keys", call_frame::create::<_, keys::HasObjectKeys>(lua)?)?;
    host.set("run_updates", call_frame::create::<_, updates::RunUpdates>(lua)?)?;
    host.set("prefetch_tasks", call_frame::create::<_, prefetch::PrefetchTasks>(lua)?)?;
    host.set("replace_everywhere", lua.create_function(replace::replace_everywhere)?)?;
    host.set("fingerprints", lua.create_function(protos::fingerprints)?)?;
    host.set("read_protos", lua.create_function(protos::read_protos)?)?;
    host.set("assume_code", lua.create_function(protos::assume_code)?)?;
    host.set("blank_maker", lua.create_function(protos::blank_maker)?)?;
    host.set("share_upvalue", lua.create_function(protos::share_upvalue)?)?;
    reflection::bind(lua, host)
}
