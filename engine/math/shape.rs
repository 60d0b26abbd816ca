//! Hitbox geometry.

use super::Vec2;

/// A box, circle or capsule about its own centre: a core of a box or a segment, grown by a radius.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shape {
    pub half_size: Vec2,
    /// From the centre to one end of a capsule's spine.
    pub half_spine: Vec2,
    pub radius: f32,
}

impl Shape {
    pub fn rectangle(size: Vec2) -> Self {
        Self { half_size: size * 0.5, ..Self::default() }
    }

    pub fn circle(radius: f32) -> Self {
        Self { radius, ..Self::default() }
    }

    pub fn capsule(spine: Vec2, radius: f32) -> Self {
        Self { half_spine: spine * 0.5, radius, ..Self::default() }
    }

    /// Half the size of the bounding box.
    #[inline]
    pub fn extent(&self) -> Vec2 {
        self.half_size + self.half_spine.abs() + self.radius
    }
}
