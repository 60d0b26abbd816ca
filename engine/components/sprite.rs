use super::Component;
use crate::schema::{Color, Kind, record};

record! {
    /// How the entity looks. It never changes the hash.
    pub struct SpriteComponent as "sprite" {
        /// Multiplies its colours.
        tint: Color = Color::WHITE => Kind::Color,
    }
}

impl Component for SpriteComponent {
    const HASHED: bool = false;
}
