//! How a body moves, and the ramps that change it.

use crate::components::Tick;
use crate::math::{DVec2, trig};

/// What a ramp can change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Channel {
    Direction,
    Speed,
    /// The velocity that `accel` adds.
    ExtraX,
    ExtraY,
}

impl Channel {
    pub const ALL: [Self; 4] = [Self::Direction, Self::Speed, Self::ExtraX, Self::ExtraY];
}

/// An emitter or a bullet.
#[derive(Clone, Debug)]
pub struct Body {
    pub position: DVec2,
    /// By `Channel`.
    values: [f64; 4],
    /// The unit vector of its direction, kept because it is dear.
    heading: DVec2,
    /// A ramp has set something since this was last cleared.
    pub steered: bool,
    pub vanished: bool,
}

/// The unit vector of a direction.
pub fn heading(degrees: f64) -> DVec2 {
    let (sin, cos) = trig::sin_cos(degrees.to_radians());
    DVec2::new(sin, -cos)
}

pub fn direction_of(vector: DVec2) -> f64 {
    modulo(libm::atan2(vector.x, -vector.y).to_degrees())
}

#[inline]
fn modulo(degrees: f64) -> f64 {
    if (0.0..360.0).contains(&degrees) { degrees } else { degrees.rem_euclid(360.0) }
}

/// Takes off or adds whole turns until it is from 0 to 360, which keeps 360 as it is.
pub fn wrapped(degrees: f64) -> f64 {
    match modulo(degrees) {
        0.0 if degrees > 0.0 => 360.0,
        within => within,
    }
}

impl Body {
    pub fn new(position: DVec2, direction: f64, speed: f64) -> Self {
        let direction = modulo(direction);
        let values = [direction, speed, 0.0, 0.0];
        Self { position, values, heading: heading(direction), steered: false, vanished: false }
    }

    #[inline]
    pub fn get(&self, channel: Channel) -> f64 {
        self.values[channel as usize]
    }

    #[inline]
    pub(super) fn set(&mut self, channel: Channel, mut value: f64) {
        if channel == Channel::Direction {
            value = modulo(value);
            if value != self.get(channel) {
                self.heading = heading(value);
            }
        }
        self.values[channel as usize] = value;
        self.steered = true;
    }

    #[inline]
    pub fn heading(&self) -> DVec2 {
        self.heading
    }

    #[inline]
    pub fn extra(&self) -> DVec2 {
        DVec2::new(self.get(Channel::ExtraX), self.get(Channel::ExtraY))
    }

    /// How far it moves in a frame.
    #[inline]
    pub fn step(&self) -> DVec2 {
        self.heading * self.get(Channel::Speed) + self.extra()
    }

    /// Takes direction and speed from a step that something else has given it.
    pub fn follow(&mut self, step: DVec2) {
        let own = step - self.extra();
        if own != DVec2::ZERO {
            self.values[Channel::Direction as usize] = direction_of(own);
            self.heading = own.normalize_or(self.heading);
        }
        self.values[Channel::Speed as usize] = own.length();
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Ramp {
    from: f64,
    to: f64,
    /// Per frame.
    pub slope: f64,
    start: Tick,
    /// The first frame on which it sets `to`.
    pub end: Tick,
}

impl Ramp {
    #[inline]
    pub fn new(from: f64, to: f64, start: Tick, term: i32) -> Self {
        let slope = (to - from) / f64::from(term.max(1));
        Self { from, to, slope, start, end: start.saturating_add(term.max(0) as Tick) }
    }

    pub fn delay(&mut self, frames: Tick) {
        self.start = self.start.saturating_add(frames);
        self.end = self.end.saturating_add(frames);
    }

    #[inline]
    pub fn at(&self, frame: Tick) -> f64 {
        if frame >= self.end {
            self.to
        } else {
            self.from + self.slope * f64::from(frame - self.start)
        }
    }
}
