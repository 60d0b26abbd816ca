use legion::world::Duplicate;

use super::Component;
use crate::schema::{Kind, record};

record! {
    /// Reflects a missile, or anything else that moves, when its centre would leave the screen or
    /// the scene's `playfield`.
    pub struct BounceComponent as "bounce" {
        /// How many more times it bounces. A corner counts once. At 0 it flies on out.
        times: u32 = 1 => Kind::COUNT,
        /// Whether it bounces off the left edge.
        left: bool = true => Kind::Flag,
        /// Whether it bounces off the right edge.
        right: bool = true => Kind::Flag,
        /// Whether it bounces off the top edge.
        top: bool = true => Kind::Flag,
        /// Whether it bounces off the bottom edge.
        bottom: bool = true => Kind::Flag,
        /// How far inside the edges it turns back.
        margin: f32 = 0.0 => Kind::REAL,
    }
}

impl Copy for BounceComponent {}

impl Component for BounceComponent {
    const ALLOW_CLONING: fn(&mut Duplicate) = Duplicate::register_copy::<Self>;
}
