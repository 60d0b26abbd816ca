//! The two loops over entities that read Luau's objects directly, because their time would
//! otherwise go on waiting for memory.

mod frame;
mod layout;
mod prefetch;
mod updates;

use mlua::{Lua, Table};

pub fn bind(lua: &Lua, host: &Table) -> mlua::Result<()> {
    host.set("run_updates", frame::create::<_, updates::RunUpdates>(lua)?)?;
    host.set("prefetch_tasks", frame::create::<_, prefetch::PrefetchTasks>(lua)?)
}
