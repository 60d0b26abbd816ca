use super::Component;
use crate::schema::{Kind, record};

record! {
    /// Damages entities that its hitbox overlaps, unless they are on its own team. A body and the
    /// solid that stops it count as overlapping.
    pub struct ContactComponent as "contact" {
        /// Health taken.
        damage: i32 = 1 => Kind::COUNT,
        /// Seconds before it hurts the same entity again while they stay in contact.
        interval: f32 = 0.5 => Kind::NON_NEGATIVE,
    }
}

impl Component for ContactComponent {}
