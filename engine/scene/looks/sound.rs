use std::ops::Range;

use crate::schema::{Kind, Text, record};

record! {
    /// A sound effect or a piece of music.
    pub struct Sound as "sound" {
        /// The WAV or Ogg Vorbis file.
        [Required] file: Text = Text::default() => Kind::File,
        /// Multiplies its loudness.
        volume: f32 = 1.0 => Kind::Real(0.0, 4.0),
        /// The share by which its pitch may be higher or lower each time.
        vary: f32 = 0.0 => Kind::Real(0.0, 0.5),
        /// How many copies of it can sound at once. One more cuts off the oldest.
        voices: u32 = 4 => Kind::Whole(1.0, 32.0),
        /// As music, it goes back to this many seconds from its start. What is before plays once.
        loop_start: f64 = 0.0 => Kind::NON_NEGATIVE,
        /// As music, it goes back on reaching this many seconds from its start; its end when left out.
        loop_end: Option<f64> = None => Kind::Optional(&Kind::NON_NEGATIVE),
    }
}

/// The part of a sound that loops, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LoopPoints {
    start: f64,
    end: Option<f64>,
}

impl LoopPoints {
    /// The nearest samples, of a file that has `rate` of them a second.
    pub fn samples(self, rate: u32) -> Range<u64> {
        let nearest = |seconds: f64| (seconds * f64::from(rate)).round() as u64;
        nearest(self.start)..self.end.map_or(u64::MAX, nearest)
    }
}

impl Sound {
    pub fn loop_points(&self) -> LoopPoints {
        LoopPoints { start: self.loop_start, end: self.loop_end }
    }

    pub(super) fn has_loop_points(&self) -> bool {
        self.loop_start > 0.0 || self.loop_end.is_some()
    }

    /// For a file of `length` samples, at `rate` a second.
    pub(super) fn check_loop(&self, rate: u32, length: u64) -> Result<(), String> {
        let (start, end) = (self.loop_start, self.loop_end);
        let samples = self.loop_points().samples(rate);
        let whole = format!(
            "the end of `{}`, which is at {:.6} seconds ({length} samples, at {rate} a second)",
            self.file,
            length as f64 / f64::from(rate)
        );
        match end {
            _ if samples.start >= length => {
                Err(format!("`loop_start` is {start} seconds, and must be before {whole}"))
            }
            Some(end) if samples.end > length => {
                Err(format!("`loop_end` is {end} seconds, which is after {whole}"))
            }
            Some(end) if samples.is_empty() => Err(format!(
                "`loop_end` is {end} seconds, and must be at least a sample after `loop_start`, \
                which is {start}"
            )),
            _ => Ok(()),
        }
    }
}
