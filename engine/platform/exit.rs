//! How a command ends.

use std::io;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use super::terminal::say;
use crate::diagnostics::Fault;

#[derive(Debug)]
pub enum Failure {
    /// Faults in the game's files or scripts. Those that have been shown already are left out.
    Faults(Vec<Fault>),
    /// Anything else that went wrong, such as a full disk.
    Message(String),
    /// A wrong command line.
    Usage(String),
    /// Whoever read the output has closed it, which is no failure of ours.
    ClosedPipe,
    Interrupted,
}

pub type CommandResult = Result<(), Failure>;

impl From<io::Error> for Failure {
    /// For writing to stdout. An error about a file should name it, in a `Message`.
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Message(format!("cannot write the output: {error}")),
        }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Faults(vec![fault])
    }
}

pub fn status(outcome: CommandResult) -> ExitCode {
    match &outcome {
        Err(Failure::Faults(faults)) => faults.iter().for_each(say),
        Err(Failure::Message(message) | Failure::Usage(message)) => {
            say(format!("error: {message}"))
        }
        _ => {}
    }
    ExitCode::from(match outcome {
        Ok(()) | Err(Failure::ClosedPipe) => 0,
        Err(Failure::Faults(_) | Failure::Message(_)) => 1,
        Err(Failure::Usage(_)) => 2,
        Err(Failure::Interrupted) => 130,
    })
}

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on the first Ctrl-C sets `interrupted`, so that a command can finish its files.
pub fn catch_interrupts() {
    // It fails only if it has been done already.
    #[cfg(not(target_os = "emscripten"))]
    let _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    });
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Why no window can be opened.
pub struct NoWindow(pub String);

impl NoWindow {
    /// `instead` says what works without one.
    pub fn failure(self, instead: &str) -> Failure {
        Failure::Message(format!("no window can be opened: {}\n{instead}", self.0))
    }
}
