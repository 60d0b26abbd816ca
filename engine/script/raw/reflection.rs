//! What Luau's `debug` library leaves out: upvalues, a function's globals and hidden metatables.
//! The runtime alone has these. A snapshot calls them thousands of times, so they bypass mlua.
#![allow(unsafe_code)]

use std::ffi::c_int;

use mlua::ffi;

use super::layout::Closure;
use crate::script::binder::Binder;

pub fn bind(binder: &Binder, knows_layout: bool) -> mlua::Result<()> {
    let origin_of = if knows_layout { origin_of::<true> } else { origin_of::<false> };
    let functions: [(&str, &str, ffi::lua_CFunction); 4] = [
        ("get_upvalue", "fun(subject: function, index: number): any, string?", get_upvalue),
        ("set_upvalue", "fun(subject: function, index: integer, value: any)", set_upvalue),
        ("origin_of", "fun(subject: any): table?, integer", origin_of),
        ("metatable_of", "fun(subject: any): any", metatable_of),
    ];
    functions.into_iter().try_for_each(|(name, lua_type, function)| {
        // SAFETY: each returns the number of values that it has pushed.
        binder.value(name, lua_type, unsafe { binder.lua.create_c_function(function) }?)
    })
}

/// The value and the name, or nothing past the last.
unsafe extern "C-unwind" fn get_upvalue(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: there is room for twenty values, and Luau answers null for what is no function.
    unsafe {
        let name = ffi::lua_getupvalue(state, 1, ffi::lua_tonumber(state, 2) as c_int);
        if name.is_null() {
            return 0;
        }
        ffi::lua_pushstring(state, name);
    }
    2
}

unsafe extern "C-unwind" fn set_upvalue(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: the value is on top, and Luau ignores an index that the function lacks.
    unsafe {
        ffi::lua_settop(state, 3);
        ffi::lua_setupvalue(state, 1, ffi::lua_tonumber(state, 2) as c_int);
    }
    0
}

/// A Lua function's globals and its number in its file, or nothing for any other value.
unsafe extern "C-unwind" fn origin_of<const KNOWS_LAYOUT: bool>(
    state: *mut ffi::lua_State,
) -> c_int {
    // SAFETY: a function's pointer is its `Closure`, and there is room for twenty values.
    unsafe {
        if ffi::lua_isLfunction(state, 1) == 0 {
            return 0;
        }
        let closure = KNOWS_LAYOUT.then(|| &*ffi::lua_topointer(state, 1).cast::<Closure>());
        ffi::lua_getfenv(state, 1);
        ffi::lua_pushnumber(
            state,
            closure.and_then(Closure::proto).map_or(0, |it| it.number).into(),
        );
    }
    2
}

unsafe extern "C-unwind" fn metatable_of(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: it pushes one value if it returns 1, and else none.
    unsafe { ffi::lua_getmetatable(state, 1) }
}
