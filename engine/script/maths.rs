//! Gives scripts the engine's own `math` functions, which have the same bits on every target.
//!
//! Luau's quick paths and its `^` call the C library's functions, and have no hook for others. The
//! `volley` binary defines those as the engine's: see `own_maths.rs` by `main.rs`. In any other program
//! the quick paths are closed, and `^` is the C library's.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::{CStr, c_int};
use std::sync::atomic::{AtomicBool, Ordering};

use mlua::{Lua, ffi};

use crate::math::trig;

static C_MATHS_IS_OURS: AtomicBool = AtomicBool::new(false);

thread_local! {
    static IS_SYSTEM: Cell<bool> = const { Cell::new(false) };
}

struct Function {
    name: &'static CStr,
    /// As Luau's compiler knows it.
    builtin: &'static str,
    call: ffi::lua_CFunction,
}

/// In `$body`, `$argument(n)` is a number, and `$is_given(n)` says whether there is one.
macro_rules! functions {
    (|$argument:ident, $is_given:ident| $($name:literal $builtin:literal => $body:expr,)*) => {
        &[$(Function { name: $name, builtin: $builtin, call: {
            unsafe extern "C-unwind" fn call(state: *mut ffi::lua_State) -> c_int {
                // SAFETY: the frame is running, and nothing needs dropping at an error.
                let $argument = |at: c_int| unsafe { ffi::luaL_checknumber(state, at) };
                #[allow(unused_variables)]
                // SAFETY: the frame is running.
                let $is_given = |at: c_int| unsafe { ffi::lua_isnoneornil(state, at) == 0 };
                let result = $body;
                // SAFETY: a new frame has room for twenty values.
                unsafe { ffi::lua_pushnumber(state, result) };
                1
            }
            call
        }},)*]
    };
}

/// The first release had its own sine and cosine, which come first, and the system's for the rest.
static FUNCTIONS: &[Function] = functions! { |at, has|
    c"sin" "math.sin" => trig::sin(at(1)),
    c"cos" "math.cos" => trig::cos(at(1)),
    c"tan" "math.tan" => libm::tan(at(1)),
    c"asin" "math.asin" => libm::asin(at(1)),
    c"acos" "math.acos" => libm::acos(at(1)),
    c"atan" "math.atan" => libm::atan(at(1)),
    c"atan2" "math.atan2" => libm::atan2(at(1), at(2)),
    c"sinh" "math.sinh" => libm::sinh(at(1)),
    c"cosh" "math.cosh" => libm::cosh(at(1)),
    c"tanh" "math.tanh" => libm::tanh(at(1)),
    c"exp" "math.exp" => libm::exp(at(1)),
    c"log10" "math.log10" => libm::log10(at(1)),
    c"pow" "math.pow" => libm::pow(at(1), at(2)),
    c"log" "math.log" => match (at(1), has(2).then(|| at(2))) {
        (value, None) => libm::log(value),
        (value, Some(2.0)) => libm::log2(value),
        (value, Some(10.0)) => libm::log10(value),
        (value, Some(base)) => libm::log(value) / libm::log(base),
    },
};

/// For a program whose C maths functions are the engine's. Call it before any game starts.
pub fn note_own_maths() {
    C_MATHS_IS_OURS.store(true, Ordering::Relaxed);
}

/// Whether this thread's scripts have the system's functions, as a recording in format 1 had.
#[inline]
pub fn uses_system_maths() -> bool {
    IS_SYSTEM.get()
}

pub fn use_system_maths(is_on: bool) {
    IS_SYSTEM.set(is_on);
}

fn replaced() -> &'static [Function] {
    match C_MATHS_IS_OURS.load(Ordering::Relaxed) || uses_system_maths() {
        true => &FUNCTIONS[..2],
        false => FUNCTIONS,
    }
}

/// The functions that Luau must call as it calls any other.
pub fn slow_builtins() -> impl Iterator<Item = &'static str> {
    let is_slow = !C_MATHS_IS_OURS.load(Ordering::Relaxed);
    replaced().iter().filter(move |_| is_slow).map(|function| function.builtin)
}

/// Call before any chunk is loaded, since a chunk keeps the functions that it finds.
pub fn install(lua: &Lua) -> mlua::Result<()> {
    // SAFETY: `math` is open, the stack has room for two, and the names are static, as Luau requires.
    unsafe {
        lua.exec_raw((), |state| {
            ffi::lua_getglobal(state, c"math".as_ptr());
            for Function { name, call, .. } in replaced() {
                ffi::lua_pushcfunctiond(state, *call, name.as_ptr());
                ffi::lua_setfield(state, -2, name.as_ptr());
            }
        })
    }
}
