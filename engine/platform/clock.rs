//! Real time.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::script::Clocks;

/// A game that has fallen further behind than this gives the time up, and does not race.
const MAX_BACKLOG: Duration = Duration::from_millis(250);

/// For the backstop.
#[cfg(not(target_os = "emscripten"))]
pub const CLOCKS: Clocks =
    Clocks { wall: stopwatch, thread: || cpu_time::ThreadTime::now().as_duration() };
/// A browser does not tell a thread's own time.
#[cfg(target_os = "emscripten")]
pub const CLOCKS: Clocks = Clocks { wall: stopwatch, thread: stopwatch };

/// The time since it was first called.
pub fn stopwatch() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// Holds a loop to a tick rate.
#[derive(Default)]
pub struct Pacer {
    due: Option<Instant>,
}

impl Pacer {
    /// Sleeps until the next tick is due.
    pub fn wait(&mut self, tick_rate: u32) {
        let now = Instant::now();
        let last =
            self.due.filter(|due| now.saturating_duration_since(*due) < MAX_BACKLOG).unwrap_or(now);
        let due = last + Duration::from_secs(1) / tick_rate;
        std::thread::sleep(due.saturating_duration_since(now));
        self.due = Some(due);
    }
}
