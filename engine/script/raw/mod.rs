//! What reads Luau's objects directly: loops whose time would otherwise go on waiting for memory,
//! and what a save needs to reach code that is running. If the objects are not laid out as `layout`
//! says, the runtime is given none of it, and does without.

mod keys;
mod layout;
mod prefetch;
mod protos;
mod reflection;
mod replace;
mod updates;

use std::cell::Cell;
use std::sync::LazyLock;

use layout::call_frame;

use super::binder::Binder;

thread_local! {
    /// Whether this thread's new VMs are to do without, which is how that path is tested.
    pub static DISTRUST_LAYOUT: Cell<bool> = const { Cell::new(false) };
}

static LAYOUT_HOLDS: LazyLock<bool> = LazyLock::new(layout::holds);

pub fn is_usable() -> bool {
    *LAYOUT_HOLDS && !DISTRUST_LAYOUT.get()
}

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    let (lua, is_usable) = (binder.lua, is_usable());
    binder.value("HAS_RAW_ACCESS", "boolean", is_usable)?;
    reflection::bind(binder, is_usable)?;
    if !is_usable {
        return Ok(());
    }
    let function = call_frame::create::<_, keys::HasObjectKeys>(lua)?;
    binder.value("has_object_keys", "fun(list: table): 1?", function)?;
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
