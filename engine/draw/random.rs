//! Random numbers for looks. Each comes from a seed alone, so they cannot touch the game's, and a
//! frame is the same however often it is drawn.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::math::Vec2;

pub struct Random(Pcg32);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    /// From 0 up to 1.
    pub fn share(&mut self) -> f32 {
        self.0.random()
    }

    /// From the pair's first number to its second.
    pub fn within(&mut self, range: Vec2) -> f32 {
        range.x + (range.y - range.x) * self.share()
    }
}
