//! A voice's loudness as it comes in or goes out.

#[derive(Clone, Copy)]
pub struct Fade {
    /// From 0 to 1. An f32 would not show one sample's change in a long fade.
    level: f64,
    /// What is added to the level each second.
    speed: f64,
    /// It is one side of a crossfade, in which the two voices' power adds up to a constant.
    is_across: bool,
}

impl Fade {
    pub const NONE: Self = Self { level: 1.0, speed: 0.0, is_across: false };

    pub fn rising(seconds: f32, is_across: bool) -> Self {
        Self { level: 0.0, speed: 1.0 / f64::from(seconds), is_across }
    }

    /// From as loud as it is now, to nothing after `seconds`.
    #[must_use]
    pub fn falling(self, seconds: f32, is_across: bool) -> Self {
        let gain = f64::from(self.gain());
        let level = if is_across { gain * gain } else { gain };
        Self { level, speed: -level / f64::from(seconds), is_across }
    }

    pub fn gain(self) -> f32 {
        (if self.is_across { self.level.sqrt() } else { self.level }) as f32
    }

    pub fn is_over(self) -> bool {
        self.level <= 0.0 && self.speed <= 0.0
    }

    pub fn advance(&mut self, seconds: f64) {
        self.level = (self.level + self.speed * seconds).clamp(0.0, 1.0);
    }
}
