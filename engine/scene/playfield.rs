use crate::math::{Aabb, Vec2};
use crate::schema::{Color, Kind, record};

const MAX_SIDE: f64 = 1e6;

record! {
    /// The part of the screen that shows the world. The HUD has the whole screen.
    pub struct Playfield as "playfield" {
        /// Its left edge, from the screen's.
        x: f32 = 0.0 => Kind::Real(0.0, MAX_SIDE),
        /// Its top edge, from the screen's.
        y: f32 = 0.0 => Kind::Real(0.0, MAX_SIDE),
        /// Its width in units.
        [Required] width: f32 = 1.0 => Kind::Real(1.0, MAX_SIDE),
        /// Its height in units.
        [Required] height: f32 = 1.0 => Kind::Real(1.0, MAX_SIDE),
        /// The colour of the screen round it.
        surround: Color = Color([0, 0, 0, 255]) => Kind::Color,
    }
}

impl Playfield {
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.width, self.height)
    }

    /// Where it is on the screen.
    pub fn area(&self) -> Aabb {
        let min = Vec2::new(self.x, self.y);
        Aabb { min, max: min + self.size() }
    }
}
