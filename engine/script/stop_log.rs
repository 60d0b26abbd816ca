//! The backstop's stops: those to repeat, and those just made. It lasts from scene to scene.

use crate::components::Tick;
use crate::input::{Stop, Stops};

#[derive(Default)]
pub struct StopLog {
    /// For whatever runs next.
    pub given: Stops,
    /// Those that the clock has made, and that have not been taken.
    pub made: Vec<Stop>,
    /// The tick that `steps` are of; `None` before any script has run.
    pub(super) tick: Option<Tick>,
    /// By the script's number.
    pub(super) steps: Vec<u64>,
}
