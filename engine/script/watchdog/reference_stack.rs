//! The stack on which mlua keeps its references. It never shrinks, even when a game goes back to a
//! checkpoint, so its size depends on every timeline so far and counts toward no work or memory.
#![allow(unsafe_code)]

use mlua::Lua;
use mlua::ffi::{self, lua_State};

/// Its address marks the stack's thread.
static MARK: u8 = 0;

struct ReferenceStack {
    thread: *mut lua_State,
    bytes_of: unsafe fn(*mut lua_State) -> usize,
}

/// # Safety
/// The thread lasts as long as `lua`, and `bytes_of` may be called with it at any time.
pub unsafe fn exempt_reference_stack(
    lua: &Lua,
    thread: *mut lua_State,
    bytes_of: unsafe fn(*mut lua_State) -> usize,
) {
    // SAFETY: the thread is live, and nothing writes through the pointer.
    unsafe { ffi::lua_setthreaddata(thread, (&raw const MARK).cast_mut().cast()) };
    lua.set_app_data(ReferenceStack { thread, bytes_of });
}

/// # Safety
/// The state is live.
pub unsafe fn is_exempt(state: *mut lua_State) -> bool {
    // SAFETY: the caller's promise.
    std::ptr::addr_eq(unsafe { ffi::lua_getthreaddata(state) }, &raw const MARK)
}

pub fn exempt_bytes(lua: &Lua) -> usize {
    let Some(stack) = lua.app_data_ref::<ReferenceStack>() else { return 0 };
    // SAFETY: `exempt_reference_stack` was promised so.
    unsafe { (stack.bytes_of)(stack.thread) }
}
