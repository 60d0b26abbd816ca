//! What enters a tick. Keys, saved files and inspector edits all come this one way, so recording,
//! rewinding and serving need no path of their own.

mod bindings;
mod keys;
mod latch;
mod options;
mod player_input;
mod stops;

use serde::{Deserialize, Serialize};

pub use bindings::{Bindings, KeyTable};
#[cfg(feature = "internals")]
pub use keys::DEFAULT_KEYS;
pub use keys::{DIRECTIONS, MOUSE_BUTTONS, check_key, is_on_pad, key_names};
pub use latch::Latch;
pub use options::{KEY_TABLE, Options, Scaling, Setup};
pub use player_input::{Controls, INPUT_FIELDS, MAX_TYPED, PlayerInput, Pointer, STANDARD_BUTTONS};
pub use stops::{Cause, Stop, Stops};

use crate::assets::Save;
use crate::components::EntityId;
use crate::schema::Value;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TickInput {
    pub controls: Controls,
    pub saves: Vec<Save>,
    pub edits: Vec<Edit>,
}

/// A change made from outside the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    /// Sets a field of a component. Entity 0 has the stage's components.
    Field { entity: EntityId, component: String, field: String, value: Value },
    /// Turns on or off a shield that lets nothing hurt any player.
    Invulnerable(bool),
    /// Replaces a value of a script's own within `self`, which these keys lead to.
    State { entity: EntityId, path: Vec<String>, value: Value },
    /// Runs a line from the console, with this entity as `self`.
    Lua { entity: EntityId, code: String },
    /// This tick's saves replace code, but start no `run` or phase over.
    KeepRunning,
}

impl From<PlayerInput> for TickInput {
    fn from(input: PlayerInput) -> Self {
        Controls::Shared(input).into()
    }
}

impl From<Controls> for TickInput {
    fn from(controls: Controls) -> Self {
        Self { controls, ..Self::default() }
    }
}
