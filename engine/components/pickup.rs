use super::Component;
use crate::schema::{Kind, record};

record! {
    /// An item. A player who touches it gets its `score`, `on_touch` runs on both, and it is gone.
    pub struct PickupComponent as "pickup" {
        /// Within this distance of a player, it flies to them.
        magnet: f32 = 0.0 => Kind::NON_NEGATIVE,
        /// Units per second at which it flies.
        speed: f32 = 400.0 => Kind::NON_NEGATIVE,
    }
}

impl Component for PickupComponent {}
