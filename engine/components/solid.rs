use super::{Component, Placement};
use crate::schema::{Kind, record};

record! {
    /// Makes the hitbox block bodies and missiles. It may move, by its velocity or by steps of up to
    /// 32 units that a script writes to its position, and carries what stands on it. Bodies and solids meet by their bounding boxes.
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
