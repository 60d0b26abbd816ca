use super::Component;
use crate::schema::{Kind, choice, record};

choice! {
    pub enum Outcome { Playing, Victory, GameOver }
}

record! {
    /// The state of the whole game, which scripts reach as `game`. `load_scene` carries it on.
    pub struct GameComponent as "game" {
        /// The score.
        score: f64 = 0.0 => Kind::REAL,
        /// Lives left, for scripts and `volley.rules` to spend.
        lives: u32 = 3 => Kind::COUNT,
        /// A number for scripts to scale their patterns by.
        difficulty: f32 = 1.0 => Kind::NON_NEGATIVE,
        /// Whether the game has been won or lost. The world runs on either way.
        outcome: Outcome = Outcome::Playing => Outcome::KIND,
        /// The share of ticks on which the world steps: 0 stops it, and 0.25 is slow motion. A new
        /// value applies from the next tick. Each scene starts with its own.
        [Added] time_scale: f64 = 1.0 => Kind::SHARE,
    }
}

impl Component for GameComponent {
    const ALWAYS_PRESENT: bool = true;
}
