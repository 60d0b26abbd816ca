//! What a script asks of the window that it is played in.

use serde::{Deserialize, Serialize};

use crate::input::{Options, Setup};
use crate::schema::{Record, Text, Value};

/// Seats are counted from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Keys type letters on the next tick.
    Letters,
    OpenOptions,
    SetOption {
        name: Text,
        value: Value,
    },
    SetKeys {
        seat: usize,
        action: Text,
        keys: Vec<Text>,
    },
    Rebind {
        seat: usize,
        action: Text,
    },
    ResetOptions,
}

impl Request {
    /// Makes the change to the options that it asks for. The game and the window each have a copy.
    pub fn apply(&self, setup: &mut Setup) {
        match self {
            Self::Letters | Self::OpenOptions => {}
            Self::SetOption { name, value } => setup.options.set(name, value),
            Self::SetKeys { seat, action, keys } => setup.options.set_keys(*seat, action, keys),
            Self::Rebind { action, .. } => setup.rebinding = Some(action.clone()),
            Self::ResetOptions => setup.options = Options::default(),
        }
    }
}
