//! The one thing that a clock decides in a game: where a very slow script is stopped.

use crate::components::Tick;

/// The place at which the backstop stopped a script.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    /// An edit counts with the tick that was shown when it was made.
    pub tick: Tick,
    /// The script's number in its VM.
    pub script: u32,
    /// How many loop turns, calls and returns the script had made on that tick.
    pub steps: u64,
}

/// What an earlier run of a tick has decided for this one.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Stops {
    /// There was none, so the clock decides.
    #[default]
    Undecided,
    /// These scripts are stopped again, and no others.
    Decided(Vec<Stop>),
}
