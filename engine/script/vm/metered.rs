//! Library functions that can do much work in one call, which Luau would count as one step.
//!
//! Each is replaced by one that charges for its arguments first, and refuses what the script
//! cannot afford. It runs the original in its own frame, so errors and results are unchanged.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_int};

use mlua::{Lua, ffi};

use crate::script::watchdog;

/// Up to this many byte comparisons at the worst, a search is charged only for how far it went.
const SURE_SEARCH: f64 = (1 << 26) as f64;

/// The stack of a running library call: its arguments from 1, and its last result at -1.
struct Call(*mut ffi::lua_State);

impl Call {
    /// A string's or buffer's bytes, or a list's items; else 0.
    fn size(&self, at: c_int) -> f64 {
        // SAFETY: the frame is running, and an index past its arguments reads as none.
        unsafe { ffi::lua_objlen(self.0, at) as f64 }
    }

    /// As the library reads a position or a count. Anything else is `default`.
    fn number(&self, at: c_int, default: f64) -> f64 {
        let mut is_number = 0;
        // SAFETY: as above.
        let number = unsafe { ffi::lua_tointegerx_(self.0, at, &raw mut is_number) };
        if is_number == 0 { default } else { number.into() }
    }

    fn is_true(&self, at: c_int) -> bool {
        // SAFETY: as above.
        unsafe { ffi::lua_toboolean(self.0, at) != 0 }
    }

    /// Whether `string.find` tries its pattern in one place only.
    fn is_anchored(&self, arguments: c_int) -> bool {
        let is_plain = arguments >= 4 && self.is_true(4);
        // SAFETY: as above; and a string has a first byte, since it ends with a zero.
        !is_plain
            && unsafe {
                ffi::lua_type(self.0, 2) == ffi::LUA_TSTRING
                    && *ffi::lua_tostring(self.0, 2).cast::<u8>() == b'^'
            }
    }

    fn count(&self) -> c_int {
        // SAFETY: the frame is running.
        unsafe { ffi::lua_gettop(self.0) }
    }

    /// How many items or bytes of the first argument lie between two arguments' positions.
    fn span(&self, from: c_int, to: c_int, to_default: f64) -> f64 {
        let size = self.size(1);
        let position = |at: f64| if at < 0.0 { size + at + 1.0 } else { at.min(size) };
        position(self.number(to, to_default)) - position(self.number(from, 1.0))
    }

    /// Every place in the text may be tried against the whole pattern, with no interrupt between.
    fn search(&self, bytes_per_work: f64) -> f64 {
        let worst = self.size(1) * self.size(2);
        if worst > SURE_SEARCH { worst / bytes_per_work } else { 0.0 }
    }
}

struct Meter {
    library: &'static CStr,
    name: &'static CStr,
    /// The work, from the arguments.
    before: fn(&Call) -> f64,
    /// The work, from the first argument and the results, of which there are so many.
    after: fn(&Call, c_int) -> f64,
}

impl Meter {
    /// One step of matching may walk the whole pattern.
    fn step_weight(&self, call: &Call) -> i64 {
        let matches =
            self.library == c"string" && [c"find", c"match", c"gsub"].contains(&self.name);
        if matches { (call.size(2) as i64 / 8).clamp(1, 32) } else { 1 }
    }
}

const fn meter(library: &'static CStr, name: &'static CStr, before: fn(&Call) -> f64) -> Meter {
    Meter { library, name, before, after: |_, _| 0.0 }
}

/// What is not here allocates in step with its work, which is charged, or is compiled inline.
static METERS: &[Meter] = &[
    meter(c"table", c"move", |call| call.number(3, 0.0) - call.number(2, 0.0)),
    meter(c"table", c"insert", |call| match call.count() {
        3 => (call.size(1) - call.number(2, 0.0).max(0.0)) / 32.0,
        _ => 0.0,
    }),
    meter(c"table", c"remove", |call| (call.size(1) - call.number(2, f64::MAX).max(0.0)) / 32.0),
    meter(c"table", c"sort", |call| call.size(1) * libm::log2(call.size(1) + 1.0).floor()),
    meter(c"table", c"concat", |call| 2.0 * call.span(3, 4, -1.0)),
    meter(c"table", c"clear", |call| call.size(1) / 8.0),
    meter(c"table", c"maxn", |call| call.size(1) / 8.0),
    Meter {
        after: |call, _| call.number(-1, call.size(1)) / 2.0,
        ..meter(c"table", c"find", |_| 0.0)
    },
    Meter {
        after: |call, results| {
            let arguments = call.count() - results;
            let start = if arguments >= 3 { call.number(3, 1.0) } else { 0.0 };
            let start = if start < 0.0 { (call.size(1) + start).max(0.0) } else { start };
            let given_up_at = if call.is_anchored(arguments) { start } else { call.size(1) };
            (call.number(-results, given_up_at) - start) / 32.0
        },
        ..meter(c"string", c"find", |call| call.search(if call.is_true(4) { 128.0 } else { 4.0 }))
    },
    meter(c"string", c"match", |call| call.search(4.0)),
    meter(c"string", c"gmatch", |call| call.search(4.0)),
    meter(c"string", c"gsub", |call| {
        // Every match reads the whole replacement, though it may add nothing.
        let replacing = call.size(1) * call.size(3);
        call.search(4.0) + if replacing > SURE_SEARCH { replacing / 64.0 } else { 0.0 }
    }),
    meter(c"string", c"split", |call| call.search(128.0) + call.size(1) / 4.0),
    meter(c"string", c"pack", |call| call.size(1)),
    meter(c"string", c"packsize", |call| call.size(1)),
    meter(c"string", c"unpack", |call| call.size(1)),
    meter(c"utf8", c"len", |call| call.span(2, 3, -1.0) / 4.0),
    meter(c"utf8", c"codepoint", |call| call.span(2, 3, call.number(2, 1.0))),
    meter(c"utf8", c"offset", |call| call.number(2, 0.0).abs().min(call.size(1)) / 4.0),
    meter(c"buffer", c"fill", |call| call.number(4, call.size(1)).min(call.size(1)) / 64.0),
    meter(c"buffer", c"copy", |call| call.number(5, call.size(3)).min(call.size(3)) / 64.0),
    meter(c"buffer", c"tostring", |call| call.size(1) / 16.0),
    meter(c"buffer", c"readstring", |call| call.number(3, 0.0).min(call.size(1)) / 16.0),
    meter(c"buffer", c"writestring", |call| call.number(4, call.size(3)).min(call.size(3)) / 64.0),
];

/// Call before any chunk is loaded, since a chunk keeps the functions that it finds.
pub fn install(lua: &Lua) -> mlua::Result<()> {
    for (index, Meter { library, name, .. }) in METERS.iter().enumerate() {
        // SAFETY: every library is open, the stack is empty with room for three, and the name is
        // static, as Luau requires of a function's.
        unsafe {
            lua.exec_raw::<()>((), |state| {
                ffi::lua_getglobal(state, library.as_ptr());
                ffi::lua_getfield(state, -1, name.as_ptr());
                ffi::lua_pushnumber(state, index as f64);
                ffi::lua_pushcclosured(state, metered, name.as_ptr(), 2);
                ffi::lua_setfield(state, -2, name.as_ptr());
                ffi::lua_pop(state, 1);
            })?;
        }
    }
    Ok(())
}

unsafe extern "C-unwind" fn metered(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: `install` gave this closure its two upvalues. The originals have none of their own
    // and never yield, so they can run in this frame. Nothing here needs dropping at an error.
    unsafe {
        let Some(original) = ffi::lua_tocfunction(state, ffi::lua_upvalueindex(1)) else {
            return 0;
        };
        let meter = &METERS[ffi::lua_tonumber(state, ffi::lua_upvalueindex(2)) as usize];
        watchdog::charge(((meter.before)(&Call(state)) as i64).max(0));
        watchdog::stop_caller_if_exhausted(state);
        let outer_weight = watchdog::weigh_steps(meter.step_weight(&Call(state)));
        let results = original(state);
        watchdog::weigh_steps(outer_weight);
        watchdog::charge(((meter.after)(&Call(state), results) as i64).max(0));
        results
    }
}
