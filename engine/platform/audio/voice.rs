//! One sound as it plays: its pitch, loudness and side, at a device's sample rate.

use super::fade::Fade;
use super::stream::Stream;
use crate::assets::sound::Stereo;

/// The player's volume goes from full to nothing in this long, since a step would click.
const GLIDE_SECONDS: f32 = 0.01;

pub struct Voice {
    pub stream: Stream,
    /// Four frames in a row. What is heard is between the middle two.
    window: [Stereo; 4],
    /// How far past the second of them.
    between: f64,
    /// How many frames of the window are beyond the end of the stream.
    beyond_end: usize,
    pub volume: f32,
    /// The player's volume as it was on the last frame.
    gain: Option<f32>,
    pitch: f32,
    sides: Stereo,
    pub fade: Fade,
}

impl Voice {
    /// A `pan` toward 1 turns the left down, and toward -1 the right.
    pub fn new(stream: Stream, volume: f32, pitch: f32, pan: f32) -> Self {
        Self {
            stream,
            window: [[0.0; 2]; 4],
            // Three steps bring the stream's first frame to the window's second place.
            between: 3.0,
            beyond_end: 0,
            volume,
            gain: None,
            pitch,
            sides: [1.0 - pan.max(0.0), 1.0 + pan.min(0.0)],
            fade: Fade::NONE,
        }
    }

    #[must_use]
    pub fn fading_out(self, seconds: f32, is_across: bool) -> Self {
        Self { fade: self.fade.falling(seconds, is_across), ..self }
    }

    /// Says whether there is more to hear. `gain` is the player's volume for its kind of sound.
    pub fn add_to(&mut self, frames: &mut [Stereo], rate: u32, gain: f32) -> bool {
        let stride = f64::from(self.pitch) * f64::from(self.stream.rate()) / f64::from(rate);
        let period = 1.0 / f64::from(rate);
        let glide = 1.0 / (GLIDE_SECONDS * rate as f32);
        for frame in frames {
            let was = self.gain.unwrap_or(gain);
            let gain = *self.gain.insert(gain.clamp(was - glide, was + glide));
            while self.between >= 1.0 && self.beyond_end < self.window.len() {
                self.step();
            }
            if self.beyond_end == self.window.len() || self.fade.is_over() {
                return false;
            }
            for (side, sample) in frame.iter_mut().enumerate() {
                let heard = catmull_rom(self.window.map(|it| it[side]), self.between as f32);
                *sample += heard * self.volume * gain * self.fade.gain() * self.sides[side];
            }
            self.between += stride;
            self.fade.advance(period);
        }
        true
    }

    fn step(&mut self) {
        let next = if self.beyond_end == 0 { self.stream.next() } else { None };
        self.beyond_end += usize::from(next.is_none());
        let [_, first, second, third] = self.window;
        self.window = [first, second, third, next.unwrap_or_default()];
        self.between -= 1.0;
    }
}

/// A smooth curve through four samples, `share` of the way from the second to the third.
fn catmull_rom([before, from, to, after]: [f32; 4], share: f32) -> f32 {
    let cubic = 3.0 * (from - to) + after - before;
    let square = 2.0 * before - 5.0 * from + 4.0 * to - after;
    from + 0.5 * share * (to - before + share * (square + share * cubic))
}
