//! Trigonometry that gives the same bits on every platform.

use super::Vec2;

pub fn sin_cos(angle: f64) -> (f64, f64) {
    libm::sincos(angle)
}

/// The unit vector at an angle.
pub fn direction(angle: impl Into<f64>) -> Vec2 {
    let (sin, cos) = sin_cos(angle.into());
    Vec2::new(cos as f32, sin as f32)
}

/// The angle of a vector, from -π to π.
pub fn angle_of(vector: Vec2) -> f32 {
    libm::atan2f(vector.y, vector.x)
}
