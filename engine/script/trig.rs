//! Gives scripts the engine's sine and cosine, which are the same on every platform.
//!
//! `math.sin` is always ours. But Luau's quick path for it calls C's `sin`, and has no hook for
//! another, so that path is used only in a program whose `sin` is ours: see `own_trig.rs` by `main.rs`.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};

use mlua::{Lua, ffi};

use crate::math::trig;

static C_TRIG_IS_OURS: AtomicBool = AtomicBool::new(false);

/// For a program whose C `sin` and `cos` are the engine's. Call it before any game starts.
pub fn note_own_trig() {
    C_TRIG_IS_OURS.store(true, Ordering::Relaxed);
}

/// The functions that Luau must call as it calls any other.
pub fn slow_builtins() -> &'static [&'static str] {
    if C_TRIG_IS_OURS.load(Ordering::Relaxed) { &[] } else { &["math.sin", "math.cos"] }
}

/// Call before any chunk is loaded, since a chunk keeps the functions that it finds.
pub fn install(lua: &Lua) -> mlua::Result<()> {
    let functions: [(_, ffi::lua_CFunction); 2] = [(c"sin", call::<false>), (c"cos", call::<true>)];
    // SAFETY: `math` is open, the stack has room for two, and the names are static, as Luau requires.
    unsafe {
        lua.exec_raw((), |state| {
            ffi::lua_getglobal(state, c"math".as_ptr());
            for (name, function) in functions {
                ffi::lua_pushcfunctiond(state, function, name.as_ptr());
                ffi::lua_setfield(state, -2, name.as_ptr());
            }
        })
    }
}

unsafe extern "C-unwind" fn call<const IS_COSINE: bool>(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: the frame is running with room for twenty values, and nothing needs dropping at an error.
    unsafe {
        let angle = ffi::luaL_checknumber(state, 1);
        ffi::lua_pushnumber(state, if IS_COSINE { trig::cos(angle) } else { trig::sin(angle) });
    }
    1
}
