//! The stack of a function that Luau has called.

use std::ffi::c_int;

use mlua::{Function, Lua, ffi};

use super::{Thread, Value};

pub struct CallFrame(*mut ffi::lua_State);

/// A function that Luau calls with nothing between. It returns up to one number.
pub trait RawFunction<const ARGUMENTS: usize> {
    fn call(frame: &mut CallFrame, arguments: [Value<'_>; ARGUMENTS]) -> Option<f64>;
}

pub fn create<const COUNT: usize, N: RawFunction<COUNT>>(lua: &Lua) -> mlua::Result<Function> {
    // SAFETY: it returns the number of values that it has pushed.
    unsafe { lua.create_c_function(enter::<COUNT, N>) }
}

extern "C-unwind" fn enter<const COUNT: usize, N: RawFunction<COUNT>>(
    state: *mut ffi::lua_State,
) -> c_int {
    // SAFETY: the thread is running this frame, whose values lie from `base` up to `top`.
    let given = unsafe {
        let thread = &*state.cast::<Thread>();
        let (base, top) = (thread.base.get(), thread.top.get());
        std::slice::from_raw_parts(base, top.offset_from_unsigned(base)).first_chunk().cloned()
    };
    let Some(result) = given.and_then(|given| N::call(&mut CallFrame(state), given)) else {
        return 0;
    };
    // SAFETY: Luau gives a C function room for twenty values.
    unsafe { ffi::lua_pushnumber(state, result) };
    1
}

impl CallFrame {
    /// Whether the function that called this one was itself called for no results.
    pub fn is_caller_a_statement(&self) -> bool {
        // SAFETY: a thread's calls lie side by side, and its first is no function's.
        unsafe { (*(*self.0.cast::<Thread>()).call.get().sub(1)).results == 0 }
    }

    /// Calls a function with two arguments. Its error passes through the caller, which must hold
    /// nothing that needs dropping.
    #[inline]
    pub fn call(&mut self, function_and_arguments: [Value; 3]) {
        // SAFETY: there is room for twenty values, and the call leaves the stack as it was.
        unsafe {
            let top = &(*self.0.cast::<Thread>()).top;
            top.replace(top.get().add(3)).cast::<[Value; 3]>().write(function_and_arguments);
            ffi::lua_call(self.0, 2, 0);
        }
    }
}
