//! The net under the count of work.
//!
//! A few of Lua's operators take time in step with their operands and tell no hook: comparing two
//! huge strings, or walking a huge table that has been emptied. Only a script whose steps are many
//! times slower than any ordinary one's, for a long time, is caught here.

use std::sync::OnceLock;
use std::time::Duration;

use super::Stopwatch;

/// About a hundred times what a unit of work takes.
const NANOS_PER_WORK: u64 = 1000;
/// The time that a script may take beyond that.
const MOST_DEBT: Duration = Duration::from_secs(1);
/// The same where an earlier run has decided, so that only a recording that is wrong meets it.
const MOST_DEBT_IN_A_REPLAY: Duration = Duration::from_secs(20);
/// Reading the thread's time is a system call, which an ordinary tick never lasts long enough to make.
const SLICE: Duration = Duration::from_millis(20);
/// One slow call, such as loading a large scene, adds no more than this.
const MOST_PER_SLICE: Duration = Duration::from_millis(150);
const STEPS_PER_LOOK: u32 = 256;
/// After a slow slice, so that very slow steps are caught after few of them.
const WARY_STEPS_PER_LOOK: u32 = 4;

#[derive(Clone, Copy)]
pub struct Clocks {
    /// Says only when to read the other.
    pub wall: Stopwatch,
    /// The CPU time of the calling thread, which does not pass while other programs run.
    pub thread: Stopwatch,
}

static CLOCKS: OnceLock<Clocks> = OnceLock::new();

/// Gives every VM of this process a backstop.
pub fn set_clocks(clocks: Clocks) {
    CLOCKS.get_or_init(|| clocks);
}

/// Where a slice of time began.
#[derive(Clone, Copy)]
struct Mark {
    wall: Duration,
    thread: Option<Duration>,
    work: i64,
}

/// One visit to Lua, in slices. Each is put down to the script that is running when it ends.
#[derive(Default)]
pub struct Backstop {
    began: Option<Mark>,
    is_wary: bool,
}

impl Backstop {
    pub fn is_wary(&self) -> bool {
        self.is_wary
    }

    pub fn steps_per_look(&self) -> u32 {
        if self.is_wary { WARY_STEPS_PER_LOOK } else { STEPS_PER_LOOK }
    }

    /// Brings the running script's debt up to date. `work` is all that the visit has done so far.
    pub fn look(&mut self, work: i64, debt: &mut Duration) {
        let Some(clocks) = CLOCKS.get() else { return };
        let wall = (clocks.wall)();
        let began = *self.began.get_or_insert(Mark { wall, thread: None, work });
        let passed = wall.saturating_sub(began.wall);
        if passed < SLICE {
            return;
        }
        let thread = (clocks.thread)();
        let done = work.saturating_sub(began.work).max(0) as u64;
        let allowed = Duration::from_nanos(done.saturating_mul(NANOS_PER_WORK));
        let taken = began.thread.map_or(Duration::ZERO, |then| thread.saturating_sub(then));
        *debt = (*debt + taken.min(MOST_PER_SLICE)).saturating_sub(allowed);
        (self.began, self.is_wary) =
            (Some(Mark { wall, thread: Some(thread), work }), passed > allowed);
    }
}

pub fn is_too_much(debt: Duration, is_replay: bool) -> bool {
    debt > if is_replay { MOST_DEBT_IN_A_REPLAY } else { MOST_DEBT }
}
