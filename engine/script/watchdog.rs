//! Counts each script's work, and stops one that does too much of it.
//!
//! Luau calls `interrupt` at every call, return and loop, in native code too. mlua's safe hook
//! costs as much as a small `update`, so this file talks to Luau directly.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_int, c_void};
use std::time::Duration;

use mlua::{Function, Lua, ffi};

/// For one script on one visit to Lua, in loop turns and calls.
const WORK_LIMIT: i64 = 25_000_000;
const WORK_PER_ENTITY: i64 = 400;
/// Allocating this many bytes counts as one unit of work.
const BYTES_PER_WORK: usize = 8;
/// Luau has 256 memory categories, and 0 is the engine's.
const CATEGORIES: usize = 255;
/// How the names of the runtime's chunks begin.
pub const RUNTIME_SOURCE: &str = "=runtime/";
const RUNAWAY: &CStr = c"the script ran too long or took too much memory in one tick, and is stopped. Does a loop lack a `wait`?";

/// Tells the time, for profiling only.
pub type Stopwatch = fn() -> Duration;

/// What one script has used on this visit to Lua.
#[derive(Clone, Copy, Default)]
struct Account {
    work: i64,
    limit: i64,
    time: Duration,
}

#[derive(Default)]
struct Ledger {
    accounts: Vec<Account>,
    current: usize,
    stopwatch: Option<(Stopwatch, Duration)>,
}

// A thread runs one VM at a time, and `begin` starts these afresh for each visit.
thread_local! {
    static WORK_LEFT: Cell<i64> = const { Cell::new(i64::MAX) };
    static OBJECT_BYTES: Cell<usize> = const { Cell::new(0) };
    static LEDGER: RefCell<Ledger> = RefCell::default();
}

impl Ledger {
    fn switch(&mut self, script: usize, population: i64) {
        let now = self.stopwatch.map(|(stopwatch, since)| (stopwatch(), since));
        if let Some(account) = self.accounts.get_mut(self.current) {
            account.work = account.limit.saturating_sub(WORK_LEFT.get());
            account.time += now.map_or(Duration::ZERO, |(now, since)| now.saturating_sub(since));
        }
        self.stopwatch = self.stopwatch.zip(now).map(|((stopwatch, _), (now, _))| (stopwatch, now));
        if self.accounts.len() <= script {
            self.accounts.resize(script + 1, Account::default());
        }
        let account = &mut self.accounts[script];
        if script == 0 {
            account.limit = i64::MAX / 2;
        } else if account.work <= account.limit {
            account.limit = account.limit.max(WORK_LIMIT + WORK_PER_ENTITY * population);
        }
        WORK_LEFT.set(account.limit.saturating_sub(account.work));
        self.current = script;
    }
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

/// Starts a visit to Lua.
pub fn begin(stopwatch: Option<Stopwatch>) {
    OBJECT_BYTES.set(0);
    LEDGER.with_borrow_mut(|ledger| {
        ledger.accounts.clear();
        ledger.stopwatch = stopwatch.map(|stopwatch| (stopwatch, stopwatch()));
        ledger.switch(0, 0);
    });
}

/// Ends a visit: passes on each script's time, and returns the bytes of new objects. Those leave
/// out tables' slots, whose growth can follow addresses, so the sum is the same in every process.
pub fn end(mut spent: impl FnMut(usize, Duration)) -> usize {
    LEDGER.with_borrow_mut(|ledger| {
        ledger.switch(0, 0);
        let accounts = ledger.accounts.iter().enumerate().filter(|_| ledger.stopwatch.is_some());
        accounts.for_each(|(script, account)| spent(script, account.time));
    });
    OBJECT_BYTES.get()
}

/// Counts work that Luau does not see against the running script.
pub fn charge(work: i64) {
    // Once over, a script stays over: no refund lets it go on.
    if WORK_LEFT.get() >= 0 {
        WORK_LEFT.set(WORK_LEFT.get().saturating_sub(work));
    }
}

/// Uses up the running script's work, so that `pcall` cannot keep it going.
pub fn exhaust() {
    WORK_LEFT.set(WORK_LEFT.get().min(-1));
}

pub fn is_exhausted(script: usize) -> bool {
    LEDGER.with_borrow(|ledger| match ledger.accounts.get(script) {
        Some(_) if ledger.current == script => WORK_LEFT.get() < 0,
        Some(account) => account.work > account.limit,
        None => false,
    })
}

fn category(script: usize) -> c_int {
    script.checked_sub(1).map_or(0, |index| index % CATEGORIES + 1) as c_int
}

/// The bytes that a script's code has allocated and that are not yet freed; `None` for all.
pub fn memory_of(lua: &Lua, script: Option<usize>) -> usize {
    // SAFETY: it only reads a counter of the live state, and the category is within range.
    lua.exec_raw_lua(|raw| unsafe { ffi::lua_totalbytes(raw.state(), script.map_or(-1, category)) })
}

unsafe extern "C-unwind" fn watch(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: Luau passes the running thread, and reading a missing argument gives 0.
    unsafe {
        let (script, population) =
            (ffi::lua_tonumber(state, 1) as usize, ffi::lua_tonumber(state, 2) as i64);
        LEDGER.with_borrow_mut(|ledger| ledger.switch(script, population));
        ffi::lua_setmemcat(state, category(script));
    }
    0
}

unsafe extern "C-unwind" fn on_allocate(
    _state: *mut ffi::lua_State,
    _block: *mut c_void,
    old_size: usize,
    new_size: usize,
    _category: u8,
    type_tag: c_int,
    _userdata_tag: c_int,
) {
    charge((new_size.saturating_sub(old_size) / BYTES_PER_WORK) as i64);
    if (ffi::LUA_TSTRING..=ffi::LUA_TBUFFER).contains(&type_tag) {
        OBJECT_BYTES.set(OBJECT_BYTES.get().saturating_add(new_size));
    }
}

unsafe extern "C-unwind" fn interrupt(state: *mut ffi::lua_State, collector_stage: c_int) {
    let left = WORK_LEFT.get().wrapping_sub(1);
    WORK_LEFT.set(left);
    if left < 0 && collector_stage < 0 {
        // SAFETY: Luau allows an error from an interrupt that is not the collector's.
        unsafe { stop(state) }
    }
}

/// Raises an error in a script's own code, again and again until it has unwound. The runtime's
/// code is let through, so that its tables are never left half changed.
#[cold]
unsafe fn stop(state: *mut ffi::lua_State) {
    // SAFETY: `lua_Debug` is plain data, `source` is a C string once `lua_getinfo` has succeeded,
    // room is made before the push, and no Rust value that needs dropping is live at `lua_error`.
    unsafe {
        let mut frame: ffi::lua_Debug = std::mem::zeroed();
        let known = ffi::lua_getinfo(state, 0, c"s".as_ptr(), &raw mut frame) != 0;
        if known && CStr::from_ptr(frame.source).to_bytes().starts_with(RUNTIME_SOURCE.as_bytes()) {
            return;
        }
        ffi::lua_rawcheckstack(state, 1);
        ffi::lua_pushstring(state, RUNAWAY.as_ptr());
        ffi::lua_error(state);
    }
}
