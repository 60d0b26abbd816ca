//! What leaves a tick. Nothing in the simulation reads these back.

mod cue;
mod request;

pub use cue::Cue;
pub use request::Request;
use serde::{Deserialize, Serialize};

use crate::components::EntityId;
use crate::diagnostics::Fault;
use crate::math::Vec2;
use crate::schema::Text;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// A line from Lua's `print`.
    Printed(String),
    /// A fault that did not stand before.
    Fault(Fault),
    /// A saved file took effect.
    Reloaded(String),
    /// The game moved on to this scene.
    SceneLoaded(String),
    /// A phase began; entity 0 is the stage.
    PhaseStarted {
        entity: EntityId,
        name: Text,
    },
    /// A player was hurt.
    PlayerHit {
        entity: EntityId,
        position: Vec2,
    },
    Died {
        entity: EntityId,
        position: Vec2,
        is_player: bool,
    },
    /// Something to be seen or heard.
    Cue(Cue),
    /// For the window.
    Request(Request),
    /// A phase ended; `emptied` if that was because its health ran out.
    PhaseEnded {
        entity: EntityId,
        emptied: bool,
    },
    /// A script has called `quit`.
    Quit,
}
