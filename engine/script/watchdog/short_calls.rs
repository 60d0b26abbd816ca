//! An `update` that does little is not counted against its script, and nor is the start of a fired
//! missile that does little. That is what lets a kernel stand for such a call without knowing just
//! how much work it would have been: it has only to be sure that it would have been short.

use std::time::Duration;

use super::{LEDGER, Ledger, RUNNING, STEPS_TO_LAP, WORK_LEFT, excuse};

/// The most work, and the most steps, of a short call. It counts as no work and as just so many
/// steps, so that a recorded stop is never passed and then come to again.
pub const SHORT_CALL: i64 = 1000;
/// For the backstop, which goes by the time that work takes.
const WORK_OF_A_SKIPPED_CALL: i64 = 10;

/// A script's work and steps so far.
pub type Mark = (i64, i64);

impl Ledger {
    #[inline]
    fn mark(&self, script: usize) -> Mark {
        let account = self.accounts.get(script).copied().unwrap_or_default();
        let steps = self.log.steps.get(script).map_or(0, |steps| *steps as i64);
        if RUNNING.get() != script {
            return (account.work, steps);
        }
        let unsettled = i64::from(self.steps_to_lap) - i64::from(STEPS_TO_LAP.get());
        (account.limit.saturating_sub(WORK_LEFT.get()), steps + unsettled)
    }
}

#[inline]
pub fn mark(script: usize) -> Mark {
    LEDGER.with_borrow(|ledger| ledger.mark(script))
}

/// Ends a call that began at a mark.
#[inline]
pub fn forgive(script: usize, (work_before, steps_before): Mark) {
    LEDGER.with_borrow_mut(|ledger| {
        let (all_work, all_steps) = ledger.mark(script);
        let (work, steps) = ((all_work - work_before).max(0), all_steps - steps_before);
        let limit = ledger.accounts.get(script).map_or(0, |account| account.limit);
        if work > SHORT_CALL || steps > SHORT_CALL || all_work > limit {
            return;
        }
        ledger.log.add_steps(script, SHORT_CALL - steps);
        if RUNNING.get() != script {
            return ledger.accounts.get_mut(script).into_iter().for_each(|it| it.work -= work);
        }
        WORK_LEFT.set(WORK_LEFT.get() + work);
        excuse(work);
        if ledger.log.is_complete() {
            ledger.settle(false);
            ledger.plan_lap(STEPS_TO_LAP.get());
        }
    });
}

/// Whether each entity of a script that is not running could make a short call, and not be stopped in it.
pub fn can_skip(script: usize, population: i64) -> bool {
    LEDGER.with_borrow(|ledger| {
        let account = ledger.accounts.get(script).filter(|account| account.limit > 0);
        let reach = (SHORT_CALL * (population + 1)) as u64;
        account.is_none_or(|account| account.limit - account.work >= SHORT_CALL)
            && ledger.log.steps_to_stops(script).all(|(steps, _)| steps > reach)
    })
}

/// Counts short calls that a kernel has stood for.
pub fn skip_calls(script: usize, population: i64, calls: u64) {
    LEDGER.with_borrow_mut(|ledger| {
        ledger.open_account(script, population);
        ledger.log.add_steps(script, SHORT_CALL * calls as i64);
    });
    excuse(WORK_OF_A_SKIPPED_CALL * calls as i64);
}

/// The time, if scripts are being timed.
pub fn stopwatch() -> Option<Duration> {
    LEDGER.with_borrow(|ledger| ledger.stopwatch.map(|(stopwatch, _)| stopwatch()))
}

/// Puts the time since a reading down to a script, in place of the one that is running.
pub fn give_time(script: usize, since: Option<Duration>) {
    let Some((since, now)) = since.and_then(|since| Some((since, stopwatch()?))) else { return };
    LEDGER.with_borrow_mut(|ledger| {
        let time = now.saturating_sub(since);
        ledger.accounts.resize(ledger.accounts.len().max(script + 1), Default::default());
        ledger.accounts[script].time += time;
        ledger.stopwatch.iter_mut().for_each(|(_, last_switch)| *last_switch += time);
    });
}
