//! The moment that a frame shows.

use crate::components::Tick;
use crate::world::Clock;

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
    /// A moment of the last tick, in real time.
    pub fn real(clock: &Clock, between: f32) -> Self {
        Self { tick: clock.tick, between, rate: clock.rate as f32 }
    }

    /// The same moment in the world's time, where one step may take many ticks.
    pub fn of_world(clock: &Clock, between: f32) -> Self {
        let between = clock.progress.shown_at(between);
        Self { tick: clock.world_tick, between, rate: clock.rate as f32 }
    }

    /// What a frozen entity is drawn at. Its moments move a whole step at a time.
    pub fn frozen(self) -> Self {
        Self { between: 1.0, ..self }
    }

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
