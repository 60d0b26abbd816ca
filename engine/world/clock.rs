//! Game time, which is counted in ticks.

use crate::components::Tick;

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// The tick that is running, or between ticks the last one run.
    pub tick: Tick,
    /// Ticks per second.
    pub rate: u32,
    /// When an entity made now first runs and moves: this tick until its scripts have run.
    pub birth_tick: Tick,
}

impl Clock {
    pub fn new(tick: Tick, rate: u32) -> Self {
        Self { tick, rate, birth_tick: tick.saturating_add(1) }
    }

    pub fn begin_tick(&mut self) {
        self.tick = self.tick.saturating_add(1);
        self.birth_tick = self.tick;
    }

    /// From now on, a new entity starts on the next tick.
    pub fn defer_births(&mut self) {
        self.birth_tick = self.tick.saturating_add(1);
    }

    pub fn dt(&self) -> f32 {
        1.0 / self.rate as f32
    }

    /// The nearest whole number of ticks.
    #[inline]
    pub fn ticks(&self, seconds: f32) -> Tick {
        // In f32, so that 0.025 s at 60 Hz is the 1.5 ticks that was meant, whichever way it was rounded.
        (f64::from(seconds * self.rate as f32) + 0.5) as Tick
    }

    /// The tick that lies a duration after this one.
    pub fn after(&self, seconds: f32) -> Tick {
        self.tick.saturating_add(self.ticks(seconds))
    }
}
