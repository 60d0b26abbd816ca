//! What reads Luau's objects directly: loops whose time would otherwise go on waiting for memory,
//! and what a save needs to reach code that is running. If the objects are not laid out as `layout`
//! says, the runtime is given none of it, and does without.

mod keys;
mod layout;
pub mod prefetch;
mod protos;
mod reflection;
mod replace;
mod statement;
mod updates;

use std::cell::Cell;
use std::sync::LazyLock;

pub use layout::collection::Reach;
pub use layout::{Key, Proto, Table, View};
use layout::{call_frame, collection};
use mlua::Lua;

use super::binder::Binder;
use super::watchdog;

thread_local! {
    /// Whether this thread's new VMs are to do without, which is how that path is tested.
    pub static DISTRUST_LAYOUT: Cell<bool> = const { Cell::new(false) };
}

static LAYOUT_HOLDS: LazyLock<bool> = LazyLock::new(layout::holds);

/// Where the registry notes that `collect` reads a VM's objects. It is settled for the VM's life.
const HIDES_COLLECTIONS: &str = "hides collections";
/// Like `__mode`, for the runtime's own tables, whose entries no script can see go.
const ALWAYS_WEAK: &str = "mode in every collection";

pub fn is_usable() -> bool {
    *LAYOUT_HOLDS && !DISTRUST_LAYOUT.get()
}

/// The only way to collect garbage. Without the layout it is Luau's own, whatever the reach.
pub fn collect(lua: &Lua, reach: Reach) -> mlua::Result<()> {
    if lua.named_registry_value(HIDES_COLLECTIONS)? {
        return collection::collect(lua, reach, &lua.create_string(ALWAYS_WEAK)?);
    }
    let collected = lua.gc_collect();
    lua.gc_stop();
    collected
}

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    let (lua, is_usable) = (binder.lua, is_usable());
    binder.value("HAS_RAW_ACCESS", "boolean", is_usable)?;
    binder.value(
        "WEAK_KEYS",
        "table",
        lua.create_table_from([("__mode", "k"), (ALWAYS_WEAK, "k")])?,
    )?;
    reflection::bind(binder, is_usable)?;
    if !is_usable {
        return Ok(());
    }
    collection::take_over(lua)?;
    watchdog::exempt_stacks(layout::is_stack);
    lua.set_named_registry_value(HIDES_COLLECTIONS, true)?;
    let function = call_frame::create::<_, keys::HasPlainKeys>(lua)?;
    binder.value("has_plain_keys", "fun(list: table): 1?", function)?;
    let function = call_frame::create::<_, statement::IsStatement>(lua)?;
    binder.value("is_statement", "fun(): 1?", function)?;
    let function = call_frame::create::<_, updates::RunUpdates>(lua)?;
    binder.value("run_updates", "fun(...: table|number|string): integer?", function)?;
    let function = call_frame::create::<_, prefetch::PrefetchTasks>(lua)?;
    binder.value("prefetch_tasks", "fun(...: any)", function)?;
    binder.plain("replace_everywhere", replace::replace_everywhere)?;
    binder.plain("fingerprints", protos::fingerprints)?;
    binder.plain("read_protos", protos::read_protos)?;
    binder.plain("assume_code", protos::assume_code)?;
    binder.plain("blank_maker", protos::blank_maker)?;
    binder.plain("share_upvalue", protos::share_upvalue)
}
