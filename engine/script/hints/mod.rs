//! What to write in place of a name or a piece of syntax that is wrong.
//!
//! Luau says that a value was nil, and not which. A file's outline says which names on that line
//! nothing defines, and what is valid in their place. `check` asks the same of every line.

mod builtins;
mod failure;
pub(super) mod habits;
mod last_phase;
mod lint;
mod names;

pub(super) use builtins::Running;
pub(super) use failure::Hints;
pub use last_phase::LastPhase;
pub use lint::unknown_names;

pub use super::sources::Sources;
