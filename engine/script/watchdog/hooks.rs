//! Where Luau calls the watchdog.
//!
//! Luau calls `interrupt` at every call, return and loop, in native code too. mlua's safe hook
//! costs as much as a small `update`, so this file talks to Luau directly.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::{CStr, c_int, c_void};
use std::ptr::NonNull;
use std::sync::OnceLock;

use mlua::{Function, Lua, ffi};

use super::reference_stack::{exempt_bytes, is_exempt};
use super::{HeapProfile, RUNNING, RUNTIME_SOURCE};
use crate::script::creation_order;

thread_local! {
    static HEAP: Cell<Option<NonNull<HeapProfile>>> = const { Cell::new(None) };
}

/// Says whether a block of so many bytes is one of a live thread's two stacks.
type StackTest = unsafe fn(*mut ffi::lua_State, usize) -> bool;

static IS_STACK: OnceLock<StackTest> = OnceLock::new();

/// Makes the growth of stacks count as no work. When it happens depends on what the engine has
/// done on the same thread, and on when garbage was last collected.
pub fn exempt_stacks(test: StackTest) {
    IS_STACK.get_or_init(|| test);
}

/// Installs the hooks, and returns the runtime's `watch(script, population)`.
pub fn install(lua: &Lua) -> mlua::Result<Function> {
    // SAFETY: the state is live for the closure, and the hooks keep no pointer into it.
    unsafe {
        lua.exec_raw::<()>((), |state| {
            let callbacks = ffi::lua_callbacks(state);
            (*callbacks).interrupt = Some(interrupt);
            (*callbacks).onallocate = Some(on_allocate);
        })?;
        lua.create_c_function(watch)
    }
}

impl HeapProfile {
    /// Follows what its VM allocates and frees during `run`.
    pub fn follow<R>(&mut self, run: impl FnOnce() -> R) -> R {
        struct Restore(Option<NonNull<HeapProfile>>);
        impl Drop for Restore {
            fn drop(&mut self) {
                HEAP.set(self.0);
            }
        }
        let _outer = Restore(HEAP.replace(Some(self.into())));
        run()
    }
}

/// `action` must not call into Lua, except to read its counters.
#[inline]
fn with_heap<R>(action: impl FnOnce(&mut HeapProfile) -> R) -> Option<R> {
    // SAFETY: `follow` holds the only other reference while the pointer is set, and no action nests.
    HEAP.get().map(|mut heap| action(unsafe { heap.as_mut() }))
}

/// The bytes that are not yet freed: all of them or, during a visit, those of one script.
pub fn memory_of(lua: &Lua, script: Option<usize>) -> usize {
    match script {
        Some(script) => with_heap(|heap| heap.held_by(script)).unwrap_or(0),
        None => {
            // SAFETY: it only reads a counter of the live state.
            let total = lua.exec_raw_lua(|raw| unsafe { ffi::lua_totalbytes(raw.state(), -1) });
            total - exempt_bytes(lua)
        }
    }
}

unsafe extern "C-unwind" fn watch(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: Luau passes the running thread, and reading a missing argument gives 0.
    let [script, population] = [1, 2].map(|at| unsafe { ffi::lua_tonumber(state, at) });
    super::switch(script as usize, population as i64);
    0
}

unsafe extern "C-unwind" fn on_allocate(
    state: *mut ffi::lua_State,
    block: *mut c_void,
    old_size: usize,
    new_size: usize,
    _category: u8,
    type_tag: c_int,
    _userdata_tag: c_int,
) {
    // SAFETY: Luau passes a live state.
    if old_size > 0 && unsafe { is_exempt(state) } {
        return;
    }
    creation_order::note(block.addr(), type_tag);
    let growth = new_size.saturating_sub(old_size);
    // SAFETY: Luau passes a live state.
    if old_size == 0 || !IS_STACK.get().is_some_and(|test| unsafe { test(state, old_size) }) {
        super::count_allocation(growth, (ffi::LUA_TSTRING..=ffi::LUA_TBUFFER).contains(&type_tag));
    }
    if with_heap(|heap| heap.passes(RUNNING.get(), new_size, growth)) == Some(false) {
        // SAFETY: Luau passes a live state.
        unsafe { examine(state, block.addr(), new_size, growth) }
    }
}

#[cold]
unsafe fn examine(state: *mut ffi::lua_State, address: usize, size: usize, growth: usize) {
    // SAFETY: it only reads a counter of the live state.
    let total = unsafe { ffi::lua_totalbytes(state, -1) };
    let verdict = with_heap(|heap| heap.allocated(RUNNING.get(), address, size, growth, total));
    let Some(verdict) = verdict else { return };
    if verdict.is_followed {
        // SAFETY: Luau reads its callbacks afresh each time, and the hook keeps no pointer.
        unsafe { (*ffi::lua_callbacks(state)).onfree = Some(on_free) };
    }
    if verdict.is_too_much {
        super::refuse_memory();
    }
}

unsafe extern "C-unwind" fn on_free(_state: *mut ffi::lua_State, block: *mut c_void) {
    with_heap(|heap| heap.freed(block.addr()));
}

unsafe extern "C-unwind" fn interrupt(state: *mut ffi::lua_State, collector_stage: c_int) {
    if collector_stage < 0 && !super::step() {
        // SAFETY: Luau allows an error from an interrupt that is not the collector's.
        unsafe { stop(state, 0) }
    }
}

/// For a library function, before it begins work that nothing could interrupt.
///
/// # Safety
/// `state` is running that function, which holds nothing that needs dropping.
pub unsafe fn stop_caller_if_exhausted(state: *mut ffi::lua_State) {
    if super::WORK_LEFT.get() < 0 {
        // SAFETY: the caller's promise.
        unsafe { stop(state, 1) }
    }
}

/// Raises an error in a script's own code, again and again until it has unwound. The runtime's
/// code is let through, so that its tables are never left half changed.
#[cold]
unsafe fn stop(state: *mut ffi::lua_State, level: c_int) {
    super::log_exhaustion();
    // SAFETY: `lua_Debug` is plain data, `source` is a C string once `lua_getinfo` has succeeded,
    // room is made before the push, and no Rust value that needs dropping is live at `lua_error`.
    unsafe {
        let mut frame: ffi::lua_Debug = std::mem::zeroed();
        let known = ffi::lua_getinfo(state, level, c"s".as_ptr(), &raw mut frame) != 0;
        if known && CStr::from_ptr(frame.source).to_bytes().starts_with(RUNTIME_SOURCE.as_bytes()) {
            return;
        }
        let message = super::why_stopped();
        ffi::lua_rawcheckstack(state, 1);
        ffi::lua_pushlstring_(state, message.as_ptr().cast(), message.len());
        ffi::lua_error(state);
    }
}
