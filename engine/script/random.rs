//! `math.random` and `math.randomseed`. They give Luau's numbers and errors, and keep the
//! generator's state in a buffer, where kernels can reach it.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::{CStr, c_int};

use mlua::{Lua, ffi};

use super::shared_buffer::SharedBuffer;
use crate::math::pcg;

/// # Safety
/// `state` is running one of this file's functions.
unsafe fn generator<'a>(state: *mut ffi::lua_State) -> &'a Cell<u64> {
    // SAFETY: their upvalue is the buffer, which `SharedBuffer` has found to be aligned and keeps.
    unsafe { &*ffi::lua_tobuffer(state, ffi::lua_upvalueindex(1), std::ptr::null_mut()).cast() }
}

unsafe extern "C-unwind" fn random(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: the frame is running and has room for a result, and nothing needs dropping at an error.
    unsafe {
        let (generator, given) = (generator(state), ffi::lua_gettop(state));
        let (least, most) = match given {
            0 => {
                let drawn = generator.replace(pcg::next(pcg::next(generator.get())));
                ffi::lua_pushnumber(state, pcg::fraction(drawn));
                return 1;
            }
            1 => (1, ffi::luaL_checkinteger_(state, 1)),
            2 => (ffi::luaL_checkinteger_(state, 1), ffi::luaL_checkinteger_(state, 2)),
            _ => ffi::luaL_error(state, c"wrong number of arguments".as_ptr()),
        };
        if least > most {
            ffi::luaL_argerror(state, given, c"interval is empty".as_ptr());
        }
        let Some(count) = most.abs_diff(least).checked_add(1) else {
            ffi::luaL_argerror(state, given, c"interval is too large".as_ptr());
        };
        let drawn = pcg::below(generator.replace(pcg::next(generator.get())), count);
        ffi::lua_pushnumber(state, f64::from(least) + f64::from(drawn));
        1
    }
}

unsafe extern "C-unwind" fn seed(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: the frame is running, and nothing needs dropping at an error.
    unsafe {
        let seed = i64::from(ffi::luaL_checkinteger_(state, 1));
        generator(state).set(pcg::seeded(seed.cast_unsigned()));
    }
    0
}

/// Call before any chunk is loaded, since a chunk keeps the functions that it finds. Returns the state.
pub fn install(lua: &Lua) -> mlua::Result<SharedBuffer<u64>> {
    const FUNCTIONS: [(&CStr, ffi::lua_CFunction); 2] =
        [(c"random", random), (c"randomseed", seed)];
    let buffer = lua.create_buffer_with_capacity(size_of::<u64>())?;
    let shared = SharedBuffer::new(lua, buffer.clone())?;
    // SAFETY: `math` is open, the stack has room for three, and the names are static, as Luau requires.
    unsafe {
        lua.exec_raw::<()>(buffer, |state| {
            ffi::lua_getglobal(state, c"math".as_ptr());
            for (name, function) in FUNCTIONS {
                ffi::lua_pushvalue(state, -2);
                ffi::lua_pushcclosurek(state, function, name.as_ptr(), 1, None);
                ffi::lua_setfield(state, -2, name.as_ptr());
            }
        })?;
    }
    Ok(shared)
}
