//! Makes a Luau VM with the runtime in it.

mod metered;
mod runtime;

use std::rc::Rc;

use mlua::{Function, Lua, StdLib};
#[cfg(feature = "internals")]
pub use runtime::api_files;

use super::binder::Binder;
use super::checkpoint::Heap;
use super::host::SharedHost;
use super::{bindings, maths, order, random, raw, watchdog};

/// Returns the VM, what saves it, and the function that `runtime/main.lua` returns.
pub fn create(host: &SharedHost) -> mlua::Result<(Lua, Option<Rc<Heap>>, Function)> {
    let libraries = StdLib::COROUTINE
        | StdLib::TABLE
        | StdLib::STRING
        | StdLib::UTF8
        | StdLib::BIT
        | StdLib::MATH
        | StdLib::BUFFER
        | StdLib::DEBUG;
    let (lua, heap) = Heap::new_vm()?;
    lua.load_std_libs(libraries)?;
    // Luau paces its collector by the clock, which shows in `pairs` order. `memory` collects instead.
    lua.gc_stop();
    metered::install(&lua)?;
    order::next::install(&lua)?;
    maths::install(&lua)?;
    host.borrow_mut().vm.random = random::install(&lua)?;
    let binder = Binder::new(&lua, host)?;
    binder.value("watch", "fun(script: integer, population: integer)", watchdog::install(&lua)?)?;
    order::bind(&binder)?;
    bindings::bind(&binder)?;
    runtime::bind(&binder)?;
    raw::bind(&binder)?;
    let bound;
    (bound, host.borrow_mut().vm.bound) = binder.finish();
    let loaded = lua.create_table_from([("host", bound)])?;
    let require =
        lua.create_function(move |lua, name: String| runtime::require(lua, &loaded, &name))?;
    let globals = lua.globals();
    globals.set("require", &require)?;
    globals.set_safeenv(true);
    watchdog::begin(None, 0, &mut watchdog::StopLog::default());
    // Before the rest of the runtime is loaded, since a chunk keeps the functions that it finds.
    globals
        .set("pairs", require.call::<mlua::Table>("runtime.order")?.get::<Function>("pairs")?)?;
    let main = require.call("runtime.main")?;
    // Every script shares these, so none may change them.
    globals.for_each(|_: mlua::Value, value: mlua::Value| {
        value.as_table().inspect(|library| library.set_readonly(true));
        Ok(())
    })?;
    lua.type_metatable::<mlua::LuaString>().inspect(|strings| strings.set_readonly(true));
    Ok((lua, heap, main))
}
