use super::Component;
use crate::schema::{Kind, record};

record! {
    /// Makes the hitbox block bodies and missiles. It may move, and carries what stands on it.
    /// Bodies and solids meet by their bounding boxes.
    pub struct SolidComponent as "solid" {
        /// Blocks only bodies that come down onto its top, and no missiles.
        one_way: bool = false => Kind::Flag,
    }
}

impl Component for SolidComponent {}
