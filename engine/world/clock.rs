//! Game time, which is counted in ticks.
//!
//! The world steps on a share of the ticks, `game.time_scale`, and skips the rest. A step is always
//! the same length, so nothing that the world does depends on the scale. What belongs to the world
//! is timed by `world_tick`, and input, the HUD and recordings by `tick`.

use serde::{Deserialize, Serialize};

use crate::components::Tick;

/// The parts of one step. Tenths, thirds and the like are whole numbers of them, so never drift.
const STEP: u32 = 720_720_000;

/// How far a tick takes the picture through the world's last step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// Where the tick ends, from 1 to `STEP`.
    shown: u32,
    /// How far it goes. It began in the step before if this is more than `shown`.
    advance: u32,
}

impl Progress {
    const FULL_SPEED: Self = Self { shown: STEP, advance: STEP };

    fn next(self, scale: f64) -> Self {
        match (scale * f64::from(STEP)).round() as u32 {
            // Full speed makes up what slow motion has left unshown.
            STEP.. => Self { shown: STEP, advance: 2 * STEP - self.shown },
            advance => Self { shown: (self.shown + advance - 1) % STEP + 1, advance },
        }
    }

    /// The share of the last step that is shown at a moment of the tick, from 0 to 1. It is below 0
    /// for a moment that is still in the step before.
    pub fn shown_at(self, between: f32) -> f32 {
        let to_come = f64::from(self.advance) * (1.0 - f64::from(between));
        ((f64::from(self.shown) - to_come) / f64::from(STEP)) as f32
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// The tick that is running, or between ticks the last one run.
    pub tick: Tick,
    /// On how many of the ticks the world has stepped.
    pub world_tick: Tick,
    pub progress: Progress,
    /// Ticks per second.
    pub rate: u32,
    /// The world tick on which an entity made now first runs and moves: this one until its scripts
    /// have run.
    pub birth_tick: Tick,
    /// The same as a tick, for a script that runs in real time.
    pub real_birth_tick: Tick,
}

impl Clock {
    pub fn new(tick: Tick, rate: u32) -> Self {
        let (next, progress) = (tick.saturating_add(1), Progress::FULL_SPEED);
        Self { tick, world_tick: tick, progress, rate, birth_tick: next, real_birth_tick: next }
    }

    /// The clock that a new scene starts with. Both counts go on rising.
    pub fn for_next_scene(self, rate: u32) -> Self {
        let mut next = Self { world_tick: self.world_tick, ..Self::new(self.tick, rate) };
        next.defer_births();
        next
    }

    pub fn begin_tick(&mut self, scale: f64) {
        self.tick = self.tick.saturating_add(1);
        self.progress = self.progress.next(scale);
        self.world_tick = self.world_tick.saturating_add(self.world_steps().into());
        self.allow_births();
    }

    /// Takes another clock's word for a tick that has begun. False, with nothing changed, if no
    /// clock could say that.
    pub fn correct(&mut self, world_tick: Tick, progress: Progress) -> bool {
        let is_possible = world_tick <= self.tick
            && (1..=STEP).contains(&progress.shown)
            && progress.advance < 2 * STEP;
        if is_possible {
            (self.world_tick, self.progress) = (world_tick, progress);
            self.allow_births();
        }
        is_possible
    }

    /// Whether the world steps on this tick.
    pub fn world_steps(&self) -> bool {
        self.progress.advance >= self.progress.shown
    }

    /// What decides later steps, for the hash. `None` for a world that has never been slowed.
    pub fn lag(&self) -> Option<u64> {
        let (skipped, unshown) = (self.tick - self.world_tick, STEP - self.progress.shown);
        Some(u64::from(skipped) << 32 | u64::from(unshown)).filter(|lag| *lag != 0)
    }

    fn allow_births(&mut self) {
        self.birth_tick = self.world_tick.saturating_add((!self.world_steps()).into());
        self.real_birth_tick = self.tick;
    }

    /// From now on, a new entity starts on the next tick.
    pub fn defer_births(&mut self) {
        self.birth_tick = self.world_tick.saturating_add(1);
        self.real_birth_tick = self.tick.saturating_add(1);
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

    /// The world tick that lies a duration after this one.
    pub fn world_after(&self, seconds: f32) -> Tick {
        self.world_tick.saturating_add(self.ticks(seconds))
    }
}
