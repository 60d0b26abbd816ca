//! What a clock or a count of bytes decides in a game, and another machine could decide otherwise.

use crate::components::Tick;

/// Why a script was stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// The backstop's clock, or the count of work, which allocating adds to.
    Runaway,
    /// Lua took too much memory during the tick.
    Growth,
    /// It kept too much memory, and was stopped after the tick.
    Kept,
    /// No script was, but too much was kept, so weak tables were emptied early after the tick.
    Collection,
}

/// The place at which a script was stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    /// An edit counts with the tick that was shown when it was made.
    pub tick: Tick,
    /// The script's number in its VM.
    pub script: u32,
    /// How many loop turns, calls and returns the script had made on that tick.
    pub steps: u64,
    pub cause: Cause,
}

/// What an earlier run of a tick has decided for this one.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Stops {
    /// There was none, so the clock and the bytes decide.
    #[default]
    Undecided,
    /// These scripts are stopped again, and no others.
    Decided(Vec<Stop>),
    /// It is from a recording in format 1, which holds no stops, so the bytes decide again.
    Unrecorded,
}
