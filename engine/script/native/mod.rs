//! What reads Luau's objects directly: loops whose time would otherwise go on
//! waiting for memory, and what a save needs to reach code that is running.

mod frame;
mod heap;
mod keys;
mod layout;
mod outline;
mod prefetch;
mod reflection;
mod updates;

use mlua::{Lua, Table};

pub fn bind(lua: &Lua, host: &Table) -> mlua::Result<()> {
    host.set("has_object_keys", frame::create::<_, keys::HasObjectKeys>(lua)?)?;
    host.set("run_updates", frame::create::<_, updates::RunUpdates>(lua)?)?;
    host.set("prefetch_tasks", frame::create::<_, prefetch::PrefetchTasks>(lua)?)?;
    host.set("replace_everywhere", lua.create_function(heap::replace_everywhere)?)?;
    host.set("fingerprints", lua.create_function(outline::fingerprints)?)?;
    host.set("outline", lua.create_function(outline::outline)?)?;
    host.set("assume_code", lua.create_function(outline::assume_code)?)?;
    host.set("blank_maker", lua.create_function(outline::blank_maker)?)?;
    host.set("share_upvalue", lua.create_function(outline::share_upvalue)?)?;
    reflection::bind(lua, host)
}
