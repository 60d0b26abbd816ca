//! Shares real time out into ticks, whatever the frame rate.

/// The most time that a frame makes up for. A game that falls further behind slows down.
const MAX_OWED_SECONDS: f64 = 0.1;
/// The same for a hidden window, which eframe wakes only four to ten times a second.
const MAX_OWED_SECONDS_HIDDEN: f64 = 1.0;

#[derive(Debug, Default)]
pub struct TickTimer {
    /// Ticks that are due, and the part of one that has passed.
    owed: f64,
}

impl TickTimer {
    pub fn advance(&mut self, seconds: f64, tick_rate: u32) {
        self.owe(seconds, tick_rate, MAX_OWED_SECONDS);
    }

    pub fn advance_hidden(&mut self, seconds: f64, tick_rate: u32) {
        self.owe(seconds, tick_rate, MAX_OWED_SECONDS_HIDDEN);
    }

    fn owe(&mut self, seconds: f64, tick_rate: u32, max_seconds: f64) {
        let rate = f64::from(tick_rate);
        self.owed = (self.owed + seconds * rate).min(1.0 + max_seconds * rate);
    }

    /// Whether a tick is due. It is then counted as run.
    pub fn take_tick(&mut self) -> bool {
        let is_due = self.owed >= 1.0;
        self.owed -= f64::from(is_due);
        is_due
    }

    /// How far through the last tick to draw.
    pub fn between(&self) -> f32 {
        self.owed.min(1.0) as f32
    }
}
