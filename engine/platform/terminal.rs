//! Results go to stdout; diagnostics, progress and Lua's `print` go to stderr.

use std::fmt::Display;
use std::io::{self, Write};

use crate::events::Event;

/// Writes a line of results, and flushes it.
pub fn print(line: impl Display) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(format!("{line}\n").as_bytes())?;
    out.flush()
}

/// A game's text cannot send the terminal commands.
fn harmless(text: impl Display) -> String {
    let is_command = |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t');
    text.to_string().replace(is_command, "\u{fffd}")
}

/// Like `print`, for results that quote a game's text.
pub fn print_text(line: impl Display) -> io::Result<()> {
    print(harmless(line))
}

/// Writes a line of diagnostics.
pub fn say(line: impl Display) {
    let line = harmless(line) + "\n";
    // There is nowhere left to report a failure to.
    let _ = io::stderr().write_all(line.as_bytes());
}

/// Says those of a tick's events that a terminal shows.
pub fn say_events(events: &[Event]) {
    for event in events {
        match event {
            Event::Printed(line) => say(line),
            Event::Fault(fault) => say(fault),
            Event::Reloaded(path) => say(format!("reloaded {path}")),
            Event::Quit => say("the game has quit"),
            _ => {}
        }
    }
}
