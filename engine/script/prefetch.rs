//! Asks the processor for Lua's tables and threads before the runtime visits them.
//!
//! Ten thousand entities' tables do not fit the cache, and Lua's code waits for each line in turn.
//! Asking for a block's lines together overlaps those waits. The offsets below are Luau's on 64-bit
//! machines. What is read at them is only ever a hint, so a wrong one costs time and nothing else.
#![allow(unsafe_code)]

use std::ffi::c_int;

use mlua::{Function, Lua, ffi};

/// The most values that one call warms.
const BLOCK: usize = 48;
const LINE: usize = 64;
const MOST_LINES: usize = 8;
const NODE_BYTES: usize = 32;
const TABLE_LOG2_NODES: usize = 6;
const TABLE_NODES: usize = 32;
const THREAD_TOP: usize = 8;
const THREAD_FRAME: usize = 32;

/// Returns the runtime's `warm(values, first, last, order)`, which warms `values[first]` to
/// `values[last]` or, given a list of indexes, `values[order[first]]` and on.
pub fn function(lua: &Lua) -> mlua::Result<Function> {
    // SAFETY: `warm` keeps to the C API's rules.
    unsafe { lua.create_c_function(warm) }
}

#[inline]
fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever its address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

unsafe extern "C-unwind" fn warm(state: *mut ffi::lua_State) -> c_int {
    let mut objects = [(ffi::LUA_TNIL, std::ptr::null::<u8>()); BLOCK];
    // SAFETY: only the runtime calls this, with tables, and a C function has room for two pushes.
    unsafe {
        let (first, last) =
            (ffi::lua_tonumber(state, 2) as i64, ffi::lua_tonumber(state, 3) as i64);
        let has_order = ffi::lua_type(state, 4) == ffi::LUA_TTABLE;
        for (object, mut index) in objects.iter_mut().zip(first.max(1)..=last) {
            if has_order {
                ffi::lua_rawgeti(state, 4, index);
                index = ffi::lua_tonumber(state, -1) as i64;
            }
            let kind = ffi::lua_rawgeti(state, 1, index);
            *object = (kind, ffi::lua_topointer(state, -1).cast());
            ffi::lua_settop(state, 4);
            prefetch(object.1);
            prefetch(object.1.wrapping_add(TABLE_NODES));
        }
    }
    for (kind, object) in objects.into_iter().filter(|_| cfg!(target_arch = "x86_64")) {
        // SAFETY: `values` keeps each object alive, and tables and threads are over 40 bytes long.
        let pointer_at =
            |offset: usize| unsafe { object.add(offset).cast::<*const u8>().read_unaligned() };
        if kind == ffi::LUA_TTABLE {
            // SAFETY: as above.
            let bytes = NODE_BYTES << unsafe { object.add(TABLE_LOG2_NODES).read() }.min(8);
            let nodes = pointer_at(TABLE_NODES);
            (0..=(bytes / LINE).min(MOST_LINES))
                .for_each(|line| prefetch(nodes.wrapping_add(line * LINE)));
        } else if kind == ffi::LUA_TTHREAD {
            let (top, frame) = (pointer_at(THREAD_TOP), pointer_at(THREAD_FRAME));
            (0..7).for_each(|line| prefetch(top.wrapping_sub(4 * LINE).wrapping_add(line * LINE)));
            (0..4)
                .for_each(|line| prefetch(frame.wrapping_sub(2 * LINE).wrapping_add(line * LINE)));
        }
    }
    0
}
