//! A pattern's ramps between one command and the next, as a column beside the missiles that they
//! steer. `systems::patterns` sets and runs them.

use crate::components::VelocityComponent;
use crate::math::{DVec2, Vec2};

#[derive(Clone, Default)]
pub struct Glide {
    /// Where the bullet's script is kept, counted from 1; 0 while nothing ramps.
    pub script: u32,
    /// What the missile was last given. Any other velocity is someone else's doing.
    pub velocity: VelocityComponent,
    /// The cosine and sine of one tick's turn.
    pub turn: Vec2,
    /// Added to the missile's speed on each tick.
    pub speed_change: f32,
    /// For the few whose own speed and direction are not the missile's.
    pub course: Option<Box<Course>>,
}

/// A body's motion and its change, per frame.
#[derive(Clone, Copy)]
pub struct Course {
    pub heading: DVec2,
    pub turn: DVec2,
    pub speed: f64,
    pub speed_change: f64,
    /// The velocity from `accel`.
    pub extra: DVec2,
    pub extra_change: DVec2,
}
