//! Counts each script's work, and stops one that does too much of it.
//!
//! Luau calls `interrupt` at every call, return and loop, in native code too. mlua's safe hook
//! costs as much as a small `update`, so this file talks to Luau directly.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_int, c_void};
use std::sync::OnceLock;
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

/// Tells the time, for profiling and for the `Backstop`.
pub type Stopwatch = fn() -> Duration;

static BACKSTOP_CLOCK: OnceLock<Stopwatch> = OnceLock::new();

/// Gives every VM of this process a `Backstop`.
pub fn set_backstop(clock: Stopwatch) {
    BACKSTOP_CLOCK.get_or_init(|| clock);
}

/// The net under the count. A few of Lua's operators take time in step with their operands and tell
/// no hook: comparing two huge strings, or walking a huge table that has been emptied. Only a script
/// whose steps are many times slower than any ordinary one's, for most of a second, is caught here.
#[derive(Default)]
struct Backstop {
    /// When this slice of steps began, and `WORK_LEFT` then.
    began: Option<(Duration, i64)>,
    /// The time taken beyond what the work allows.
    debt: Duration,
}

impl Backstop {
    const STEPS: u32 = 256;
    /// While in debt, so that very slow steps are caught after few of them.
    const WARY_STEPS: u32 = 4;
    /// About a hundred times what a unit of work takes.
    const NANOS_PER_WORK: u64 = 1000;
    /// A process that is paused or starved of CPU adds no more than this at a time.
    const MOST_PER_SLICE: Duration = Duration::from_millis(100);
    const MOST_DEBT: Duration = Duration::from_millis(700);

    /// Ends a slice of one script's steps, and returns how many make the next.
    fn lap(&mut self, now: Duration) -> u32 {
        let (left, uncounted) = (WORK_LEFT.get(), UNCOUNTED_WORK.take());
        if let Some((since, left_then)) = self.began.replace((now, left)) {
            let work = left_then.saturating_sub(left).saturating_add(uncounted).max(0) as u64;
            let allowed = Duration::from_nanos(work.saturating_mul(Self::NANOS_PER_WORK));
            let taken = now.saturating_sub(since).min(Self::MOST_PER_SLICE);
            self.debt = (self.debt + taken).saturating_sub(allowed);
        }
        if self.debt > Self::MOST_DEBT {
            self.debt = Duration::ZERO;
            exhaust();
        }
        if self.debt > Self::MOST_PER_SLICE / 10 { Self::WARY_STEPS } else { Self::STEPS }
    }
}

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
    backstop: Backstop,
}

// A thread runs one VM at a time, and `begin` starts these afresh for each visit.
thread_local! {
    static WORK_LEFT: Cell<i64> = const { Cell::new(i64::MAX) };
    static OBJECT_BYTES: Cell<usize> = const { Cell::new(0) };
    static WORK_PER_STEP: Cell<i64> = const { Cell::new(1) };
    static UNCOUNTED_WORK: Cell<i64> = const { Cell::new(0) };
    static STEPS_TO_LAP: Cell<u32> = const { Cell::new(0) };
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
        let left = account.limit.saturating_sub(account.work);
        let left_before = WORK_LEFT.replace(left);
        if let Some((_, left_then)) = &mut self.backstop.began {
            *left_then = left.saturating_add(left_then.saturating_sub(left_before));
        }
        WORK_PER_STEP.set(1);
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
    STEPS_TO_LAP.set(0);
    LEDGER.with_borrow_mut(|ledger| {
        ledger.accounts.clear();
        ledger.backstop = Backstop::default();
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
    if work < 0 {
        excuse(work.saturating_neg());
    }
}

/// Sets what each step counts for until the next script runs, and returns what it was.
pub fn weigh_steps(work: i64) -> i64 {
    WORK_PER_STEP.replace(work)
}

/// Tells the `Backstop` of work that takes time, and that some other limit keeps in bounds.
pub fn excuse(work: i64) {
    UNCOUNTED_WORK.set(UNCOUNTED_WORK.get().saturating_add(work));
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
    let left = WORK_LEFT.get().wrapping_sub(WORK_PER_STEP.get());
    WORK_LEFT.set(left);
    if left < 0 && collector_stage < 0 {
        // SAFETY: Luau allows an error from an interrupt that is not the collector's.
        unsafe { stop(state, 0) }
    }
    match STEPS_TO_LAP.get() {
        0 => lap(),
        steps => STEPS_TO_LAP.set(steps - 1),
    }
}

#[cold]
fn lap() {
    STEPS_TO_LAP.set(LEDGER.with_borrow_mut(|ledger| match BACKSTOP_CLOCK.get() {
        Some(clock) if ledger.current != 0 => ledger.backstop.lap(clock()),
        _ => {
            ledger.backstop.began = None;
            Backstop::STEPS
        }
    }));
}

/// For a library function, before it begins work that nothing could interrupt.
///
/// # Safety
/// `state` is running that function, which holds nothing that needs dropping.
pub unsafe fn stop_caller_if_exhausted(state: *mut ffi::lua_State) {
    if WORK_LEFT.get() < 0 {
        // SAFETY: the caller's promise.
        unsafe { stop(state, 1) }
    }
}

/// Raises an error in a script's own code, again and again until it has unwound. The runtime's
/// code is let through, so that its tables are never left half changed.
#[cold]
unsafe fn stop(state: *mut ffi::lua_State, level: c_int) {
    // SAFETY: `lua_Debug` is plain data, `source` is a C string once `lua_getinfo` has succeeded,
    // room is made before the push, and no Rust value that needs dropping is live at `lua_error`.
    unsafe {
        let mut frame: ffi::lua_Debug = std::mem::zeroed();
        let known = ffi::lua_getinfo(state, level, c"s".as_ptr(), &raw mut frame) != 0;
        if known && CStr::from_ptr(frame.source).to_bytes().starts_with(RUNTIME_SOURCE.as_bytes()) {
            return;
        }
        ffi::lua_rawcheckstack(state, 1);
        ffi::lua_pushstring(state, RUNAWAY.as_ptr());
        ffi::lua_error(state);
    }
}
