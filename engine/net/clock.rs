//! A guest's clock. It runs just far enough ahead of the server's for each input to arrive before
//! its tick, and gets there by running a little fast or slow.

use std::collections::VecDeque;

use crate::components::Tick;

/// It allows for the slowest report of so many seconds.
const MEMORY_SECONDS: f64 = 2.0;
/// And for this much more: one lost report.
const MARGIN_SECONDS: f64 = 0.02;
/// Within so many ticks of where it should be, it keeps real time.
const CLOSE_ENOUGH: f64 = 0.75;
/// The share of its error that it makes up in a second, and the most by which its pace changes.
const EAGERNESS: f64 = 3.0;
const MOST_HASTE: f64 = 0.5;
/// Further behind than this, it jumps.
const JUMP_SECONDS: f64 = 0.5;
/// It waits rather than guess further than this past the server's last word.
const MAX_LEAD_SECONDS: f64 = 1.0;
const MAX_LEAD_TICKS: f64 = 240.0;

#[derive(Default)]
pub struct GuestClock {
    /// Seconds since the guest began.
    now: f64,
    /// When each `Timing` came, and by how many ticks the server's clock was then ahead of `now`.
    offsets: VecDeque<(f64, f64)>,
    /// In ticks; `None` until the first `Timing`.
    position: Option<f64>,
}

impl GuestClock {
    pub fn stamp(&self) -> u32 {
        (self.now * 1000.0) as u32
    }

    pub fn pass(&mut self, seconds: f64) {
        self.now += seconds;
    }

    pub fn observe(&mut self, stamp: u32, tick: Tick, rate: u32) {
        self.offsets.retain(|(at, _)| self.now - at < MEMORY_SECONDS);
        let offset = f64::from(tick) - f64::from(stamp) / 1000.0 * f64::from(rate);
        self.offsets.push_front((self.now, offset));
        self.offsets.truncate(64);
    }

    /// What was measured at another tick rate no longer holds.
    pub fn forget(&mut self) {
        self.offsets.clear();
    }

    /// Runs on, and gives the tick that is now being shown. It never goes back.
    pub fn advance(&mut self, seconds: f64, rate: u32, confirmed: Tick) -> Option<Tick> {
        let (rate, confirmed) = (f64::from(rate), f64::from(confirmed));
        let offset = self.offsets.iter().map(|(_, offset)| *offset).reduce(f64::max);
        let wanted = offset.map(|offset| (self.now + MARGIN_SECONDS) * rate + offset - 0.5);
        let before = self.position.or(wanted)?;
        let kept = before + seconds * rate;
        let error = wanted.map_or(0.0, |wanted| wanted - kept);
        let haste = (error / rate * EAGERNESS).clamp(-MOST_HASTE, MOST_HASTE);
        let position = match error {
            error if error > JUMP_SECONDS * rate => kept + error,
            error if error.abs() > CLOSE_ENOUGH => kept + haste * seconds * rate,
            _ => kept,
        };
        let furthest = confirmed + (MAX_LEAD_SECONDS * rate).clamp(4.0, MAX_LEAD_TICKS);
        let position = position.min(furthest - 0.001).max(confirmed);
        self.position = Some(position);
        Some((position as Tick).saturating_add(1))
    }

    /// How far through its tick the picture is.
    pub fn between(&self) -> f32 {
        self.position.map_or(1.0, |position| position.fract() as f32)
    }
}
