//! The moment that a frame shows.

use crate::components::Tick;

/// A time between two ticks.
#[derive(Clone, Copy, Debug)]
pub struct Instant {
    pub tick: Tick,
    /// 0 is where the tick began and 1 where it ended.
    pub between: f32,
    /// Ticks per second.
    pub rate: f32,
}

impl Instant {
    /// Seconds since the start of a tick; 0 if that is yet to come.
    pub fn since(self, tick: Tick) -> f64 {
        let ticks = f64::from(self.tick) - f64::from(tick) + f64::from(self.between);
        ticks.max(0.0) / f64::from(self.rate)
    }

    /// Seconds since the game began.
    pub fn seconds(self) -> f64 {
        self.since(1)
    }
}
