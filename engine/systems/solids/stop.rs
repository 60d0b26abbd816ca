//! Where a body's way is cut short, and which such place comes first.

use crate::components::Side;
use crate::math::DVec2;

/// A face of a solid that a body runs into.
#[derive(Clone, Copy)]
pub struct Stop {
    /// The share of the tick that passes first.
    pub time: f64,
    /// `time`, or a little later for a face that a slope may hide.
    pub turn: f64,
    /// It meets only a corner, so any face met at the same time goes first.
    pub at_corner: bool,
    pub solid: usize,
    pub side: Side,
    pub normal: DVec2,
    /// How far the body was from the face when it was found.
    pub gap: f64,
}

impl Stop {
    pub fn is_slanted(&self) -> bool {
        self.normal.x != 0.0 && self.normal.y != 0.0
    }

    /// At a seam in a slope every face is at a corner, and the slope is the one that is not hidden.
    pub fn first(self, other: Self) -> Self {
        let key = |it: &Self| {
            let slant = if it.is_slanted() { it.normal.y } else { f64::INFINITY };
            (it.turn, it.at_corner, slant, it.solid)
        };
        if key(&other) < key(&self) { other } else { self }
    }
}
