use super::{Component, Placement};
use crate::schema::{Kind, record};

record! {
    /// Makes the hitbox block bodies and missiles, like a wall or a platform. A moving solid
    /// carries what stands on it. Move it by its velocity, or by setting its position up to 32
    /// units away each tick. Bodies collide with solids by their bounding boxes.
    pub struct SolidComponent as "solid" {
        /// Blocks only bodies that come down onto its top, and no missiles.
        one_way: bool = false => Kind::Flag,
    }
    state {
        /// Where the last tick left it, or where it was made.
        last: Option<Placement>,
    }
}

impl Component for SolidComponent {
    const RESERVES_NAME: bool = true;
}
