//! Things to be seen or heard once. They change nothing in the world.

use serde::{Deserialize, Serialize};

use crate::math::Vec2;
use crate::schema::{Color, Text};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cue {
    /// Plays the effect of this name, or the sound.
    Effect {
        name: Text,
        position: Vec2,
        angle: f32,
        scale: f32,
        tint: Color,
    },
    Sound {
        name: Text,
        volume: f32,
        pitch: f32,
    },
    /// Shakes the screen by up to `strength` units, dying away.
    Shake {
        strength: f32,
        seconds: f32,
    },
}

impl Cue {
    /// How long a shake lasts unless a script says.
    pub const SHAKE_SECONDS: f32 = 0.5;
}
