//! `next`, with its search for a first key counted.
//!
//! Taking the first key of a table and deleting it, again and again, passes more empty slots each
//! time. Counted, that ends or is stopped alike on every machine, and is not left to the backstop.
#![allow(unsafe_code)]

use std::ffi::c_int;

use mlua::{Lua, ffi};

use crate::script::watchdog;

/// Call before any chunk is loaded, since a chunk keeps the functions that it finds.
pub fn install(lua: &Lua) -> mlua::Result<()> {
    // SAFETY: the stack has room for one, and the name is static, as Luau requires of a function's.
    unsafe {
        lua.exec_raw::<()>((), |state| {
            ffi::lua_pushcfunctiond(state, next, c"next".as_ptr());
            ffi::lua_setglobal(state, c"next".as_ptr());
        })
    }
}

/// # Safety
/// Luau has called it, or a function whose frame it may take over.
pub(super) unsafe extern "C-unwind" fn next(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: the frame is running with room for twenty values, the first argument is checked to be
    // a table, and nothing here needs dropping at an error.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        ffi::lua_settop(state, 2);
        let has_more = if ffi::lua_isnil(state, 2) != 0 {
            let slots_passed = ffi::lua_rawiter(state, 1, 0);
            watchdog::count_slots(slots_passed.max(0) as usize);
            slots_passed >= 0
        } else {
            ffi::lua_next(state, 1) != 0
        };
        if !has_more {
            ffi::lua_pushnil(state);
        }
        1 + c_int::from(has_more)
    }
}
