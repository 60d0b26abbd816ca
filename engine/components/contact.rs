use super::Component;
use crate::schema::{Kind, record};

record! {
    /// Hurts what its hitbox overlaps, or what presses on it, unless that is on its own team.
    pub struct ContactComponent as "contact" {
        /// Health taken.
        damage: i32 = 1 => Kind::COUNT,
        /// Seconds before it hurts the same entity again while they stay in contact.
        interval: f32 = 0.5 => Kind::NON_NEGATIVE,
    }
}

impl Component for ContactComponent {}
