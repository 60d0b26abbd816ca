use super::Component;
use crate::schema::{Kind, record};

record! {
    /// Added to the game's score when the entity is killed or, if it is a pick-up, collected.
    pub struct ScoreComponent as "score" {
        /// The points.
        value: f64 = 0.0 => Kind::REAL,
    }
}

impl Component for ScoreComponent {
    const RESERVES_NAME: bool = true;
}
