use super::Component;
use crate::schema::{Kind, record};

record! {
    /// Counts hostile missiles that come close, each once, and calls `on_graze`.
    pub struct GrazeComponent as "graze" {
        /// How close, from the entity's centre.
        radius: f32 = 24.0 => Kind::POSITIVE,
        /// Points for each one.
        score: f64 = 0.0 => Kind::REAL,
        /// How many it has grazed.
        count: u32 = 0 => Kind::COUNT,
    }
}

impl Component for GrazeComponent {}
