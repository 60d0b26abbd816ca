use crate::components::{LAYER, SpriteShape};
use crate::schema::{Color, Kind, Text, record};

record! {
    /// A layer of scenery that repeats and scrolls at its own rate: an image, or a field of stars.
    pub struct Parallax as "parallax" {
        /// An image file. Without one, the layer is a field of stars.
        image: Option<Text> = None => Kind::Optional(&Kind::File),
        /// How many stars are on the screen, when there is no image.
        stars: u32 = 120 => Kind::Whole(0.0, 5000.0),
        /// What the stars look like. A few large `Cloud`s make a nebula.
        shape: SpriteShape = SpriteShape::Glow => SpriteShape::KIND,
        /// The nearest stars' size in units. Those further off are smaller, dimmer and slower.
        size: f32 = 4.0 => Kind::POSITIVE,
        /// The share of the camera's movement by which it scrolls: 0 is fixed to the screen.
        scroll: f32 = 0.5 => Kind::REAL,
        /// Units per second at which it drifts right.
        vx: f32 = 0.0 => Kind::REAL,
        /// Units per second at which it drifts down.
        vy: f32 = 0.0 => Kind::REAL,
        /// Where the image's left edge starts.
        x: f32 = 0.0 => Kind::REAL,
        /// Where the image's top edge starts.
        y: f32 = 0.0 => Kind::REAL,
        /// Whether the image repeats across.
        repeat_x: bool = true => Kind::Flag,
        /// Whether the image repeats downward.
        repeat_y: bool = true => Kind::Flag,
        /// Units to one of the image's pixels.
        scale: f32 = 1.0 => Kind::POSITIVE,
        /// Blends the image's pixels when it is enlarged.
        smooth: bool = false => Kind::Flag,
        /// The stars' colour. It multiplies an image's colours.
        tint: Color = Color::WHITE => Kind::Color,
        /// Adds its light to what is behind it.
        glow: bool = false => Kind::Flag,
        /// Higher layers are in front; within one, later entries are.
        layer: i32 = -100 => LAYER,
    }
}
