//! Faults in a game's files, with the place and the cause.

mod fault;
mod log;
pub mod panics;
mod suggest;

pub use fault::{Fault, SourceText};
pub use log::FaultLog;
pub use suggest::{choices, closest, unknown};
