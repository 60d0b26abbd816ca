//! Counts each script's work, and stops one that does too much of it.

mod backstop;
mod heap_profile;
mod hooks;
mod reference_stack;
mod short_calls;
mod stop_log;

use std::cell::{Cell, RefCell};
use std::time::Duration;

use backstop::Backstop;
pub use backstop::{Clocks, set_clocks};
pub use heap_profile::HeapProfile;
pub use hooks::{exempt_stacks, install, memory_of, stop_caller_if_exhausted};
pub use reference_stack::exempt_reference_stack;
pub use short_calls::{SHORT_CALL, can_skip, forgive, give_time, mark, skip_calls, stopwatch};
pub use stop_log::StopLog;

use crate::components::Tick;
use crate::input::Cause;

/// For one script on one visit to Lua, in loop turns and calls.
const WORK_LIMIT: i64 = 25_000_000;
const WORK_PER_ENTITY: i64 = 400;
/// Allocating two to the power of this many bytes counts as one unit of work.
const BYTES_PER_WORK_BITS: u32 = 3;
/// So does passing this many of a table's slots.
const SLOTS_PER_WORK: usize = 128;
/// How the names of the runtime's chunks begin.
pub const RUNTIME_SOURCE: &str = "=runtime/";
/// The figures are `memory.rs`'s.
pub const REFUSED: &str = "the script asked for more memory than Lua may take (640 MB more in one tick, 4,000 MB in all), and is stopped";
const RUNAWAY: &str = "the script ran too long or took too much memory in one tick, and is stopped. Does a loop lack a `wait`?";

/// Tells the time, for profiling and for the backstop.
pub type Stopwatch = fn() -> Duration;

/// What one script has used on this visit to Lua.
#[derive(Clone, Copy, Default)]
struct Account {
    work: i64,
    limit: i64,
    time: Duration,
    /// The time that it has taken beyond what its work allows.
    debt: Duration,
    was_refused_memory: bool,
    /// The log knows where it was stopped.
    is_logged: bool,
}

#[derive(Default)]
struct Ledger {
    accounts: Vec<Account>,
    stopwatch: Option<(Stopwatch, Duration)>,
    backstop: Backstop,
    log: StopLog,
    /// All scripts' work, and `STEPS_TO_LAP`, when the accounts were last brought up to date.
    work: i64,
    steps_to_lap: u32,
}

// A thread runs one VM at a time, and `begin` starts these afresh for each visit.
thread_local! {
    /// The running script's number.
    static RUNNING: Cell<usize> = const { Cell::new(0) };
    static WORK_LEFT: Cell<i64> = const { Cell::new(i64::MAX) };
    static OBJECT_BYTES: Cell<usize> = const { Cell::new(0) };
    static BYTE_SHIFT: Cell<u32> = const { Cell::new(BYTES_PER_WORK_BITS) };
    static WORK_PER_STEP: Cell<i64> = const { Cell::new(1) };
    static UNCOUNTED_WORK: Cell<i64> = const { Cell::new(0) };
    static STEPS_TO_LAP: Cell<u32> = const { Cell::new(1) };
    static LEDGER: RefCell<Ledger> = RefCell::default();
}

impl Ledger {
    /// Brings the running script's work and steps up to date, and perhaps its debt.
    fn settle(&mut self, reads_clock: bool) {
        let script = RUNNING.get();
        let Some(account) = self.accounts.get_mut(script) else { return };
        let work = account.limit.saturating_sub(WORK_LEFT.get());
        let done = work.saturating_sub(account.work).saturating_add(UNCOUNTED_WORK.take());
        (account.work, self.work) = (work, self.work.saturating_add(done));
        self.log.add_steps(script, i64::from(self.steps_to_lap) - i64::from(STEPS_TO_LAP.get()));
        if reads_clock {
            self.backstop.look(self.work, &mut account.debt);
        }
    }

    fn is_too_slow(&self, script: usize) -> bool {
        let debt = self.accounts.get(script).map_or(Duration::ZERO, |account| account.debt);
        script != 0 && backstop::is_too_much(debt, self.log.is_decided())
    }

    /// Has the next lap come after so many steps, or on the step at which the script must stop.
    fn plan_lap(&mut self, steps: u32) {
        let script = RUNNING.get();
        let stops =
            self.log.steps_to_stops(script).map(|(steps, _)| steps).filter(|steps| *steps > 0);
        let steps = if self.is_too_slow(script) { 1 } else { steps };
        self.steps_to_lap = stops.fold(steps.into(), u64::min) as u32;
        STEPS_TO_LAP.set(self.steps_to_lap);
    }

    /// The backstop stops a script only here, between two steps, where a replay can do the same.
    fn lap(&mut self) {
        let script = RUNNING.get();
        self.settle(script != 0);
        let repeated = self.log.steps_to_stops(script).find(|(steps, _)| *steps == 0);
        if let Some((_, cause)) = repeated {
            self.accounts[script].was_refused_memory = cause == Cause::Growth;
            exhaust();
        } else if self.is_too_slow(script) {
            self.accounts[script].debt = Duration::ZERO;
            self.accounts[script].is_logged = true;
            self.log.made.push(self.log.place(script, Cause::Runaway));
            exhaust();
        }
        self.plan_lap(self.backstop.steps_per_look());
    }

    /// Bytes are among what is counted, so where the count ran out is recorded.
    fn log_exhaustion(&mut self) {
        let script = RUNNING.get();
        let Some(account) = self.accounts.get_mut(script).filter(|it| !it.is_logged) else {
            return;
        };
        account.is_logged = true;
        let cause = if account.was_refused_memory { Cause::Growth } else { Cause::Runaway };
        self.settle(false);
        self.log.note(self.log.place(script, cause));
        self.plan_lap(STEPS_TO_LAP.get());
    }

    /// Gives a script the limit that its entities have earned, unless it is over the one that it has.
    fn open_account(&mut self, script: usize, population: i64) -> Account {
        if self.accounts.len() <= script {
            self.accounts.resize(script + 1, Account::default());
        }
        let account = &mut self.accounts[script];
        if script == 0 {
            account.limit = i64::MAX / 2;
        } else if account.work <= account.limit {
            account.limit = account.limit.max(WORK_LIMIT + WORK_PER_ENTITY * population);
        }
        *account
    }

    fn switch(&mut self, script: usize, population: i64) {
        self.settle(self.backstop.is_wary());
        if let Some((stopwatch, since)) = &mut self.stopwatch {
            let before = std::mem::replace(since, stopwatch());
            if let Some(account) = self.accounts.get_mut(RUNNING.get()) {
                account.time += since.saturating_sub(before);
            }
        }
        let account = self.open_account(script, population);
        WORK_LEFT.set(account.limit.saturating_sub(account.work));
        WORK_PER_STEP.set(1);
        RUNNING.set(script);
        self.plan_lap(STEPS_TO_LAP.get());
    }
}

/// From here on, work counts against this script.
pub fn switch(script: usize, population: i64) {
    LEDGER.with_borrow_mut(|ledger| ledger.switch(script, population));
}

/// Does something whose work is no script's.
pub fn as_engine<R>(job: impl FnOnce() -> R) -> R {
    let script = RUNNING.get();
    switch(0, 0);
    let result = job();
    switch(script, 0);
    result
}

/// The number of the script that is running; 0 is the runtime.
pub fn running() -> usize {
    RUNNING.get()
}

/// Counts a loop turn, a call or a return. False if the running script may not go on.
#[inline(always)]
fn step() -> bool {
    let steps = STEPS_TO_LAP.get() - 1;
    STEPS_TO_LAP.set(steps);
    if steps == 0 {
        lap();
    }
    let left = WORK_LEFT.get().wrapping_sub(WORK_PER_STEP.get());
    WORK_LEFT.set(left);
    left >= 0
}

#[cold]
fn lap() {
    LEDGER.with_borrow_mut(Ledger::lap);
}

#[inline]
fn count_allocation(bytes: usize, is_object: bool) {
    charge((bytes >> BYTE_SHIFT.get()) as i64);
    if is_object {
        OBJECT_BYTES.set(OBJECT_BYTES.get().saturating_add(bytes));
    }
}

#[cold]
fn log_exhaustion() {
    LEDGER.with_borrow_mut(Ledger::log_exhaustion);
}

#[cold]
fn refuse_memory() {
    if WORK_LEFT.get() >= 0 {
        LEDGER.with_borrow_mut(|ledger| ledger.accounts[RUNNING.get()].was_refused_memory = true);
        exhaust();
    }
}

fn why_stopped() -> &'static str {
    let was_refused =
        |ledger: &Ledger| Some(ledger.accounts.get(RUNNING.get())?.was_refused_memory);
    if LEDGER.with_borrow(was_refused) == Some(true) { REFUSED } else { RUNAWAY }
}

/// Starts a visit to Lua, and keeps the log until its end.
pub fn begin(stopwatch: Option<Stopwatch>, tick: Tick, log: &mut StopLog) {
    OBJECT_BYTES.set(0);
    STEPS_TO_LAP.set(1);
    BYTE_SHIFT.set(BYTES_PER_WORK_BITS + u32::from(log.is_complete()));
    log.reach(tick);
    LEDGER.with_borrow_mut(|ledger| {
        ledger.accounts.clear();
        (ledger.backstop, ledger.log, ledger.work) = (Backstop::default(), std::mem::take(log), 0);
        ledger.stopwatch = stopwatch.map(|stopwatch| (stopwatch, stopwatch()));
        ledger.switch(0, 0);
    });
}

/// Ends a visit: passes on each script's time, and returns the bytes of new objects. Those leave
/// out tables' slots.
pub fn end(log: &mut StopLog, mut spent: impl FnMut(usize, Duration)) -> usize {
    LEDGER.with_borrow_mut(|ledger| {
        ledger.switch(0, 0);
        *log = std::mem::take(&mut ledger.log);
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

/// Counts a search through a table's slots, which takes longer than its work where they are many.
pub fn count_slots(slots: usize) {
    let work = (slots / SLOTS_PER_WORK) as i64;
    charge(work);
    excuse(8 * work);
}

/// Takes back a call that is made only while the studio is looking: its step, and this much work.
pub fn overlook_call(work: i64) {
    charge(-work - 1);
    STEPS_TO_LAP.set(STEPS_TO_LAP.get() + 1);
}

/// Sets what each step counts for until the next script runs, and returns what it was.
pub fn weigh_steps(work: i64) -> i64 {
    WORK_PER_STEP.replace(work)
}

/// Tells the backstop of work that takes time, and that some other limit keeps in bounds.
pub fn excuse(work: i64) {
    UNCOUNTED_WORK.set(UNCOUNTED_WORK.get().saturating_add(work));
}

/// Uses up the running script's work, so that `pcall` cannot keep it going.
pub fn exhaust() {
    WORK_LEFT.set(WORK_LEFT.get().min(-1));
}

pub fn is_exhausted(script: usize) -> bool {
    LEDGER.with_borrow(|ledger| match ledger.accounts.get(script) {
        Some(_) if RUNNING.get() == script => WORK_LEFT.get() < 0,
        Some(account) => account.work > account.limit,
        None => false,
    })
}
