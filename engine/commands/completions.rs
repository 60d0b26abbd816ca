//! `volley completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::cli::Cli;
use crate::platform::exit::CommandResult;
use crate::platform::terminal::print;

#[derive(Args)]
pub struct Options {
    /// The shell
    pub shell: Shell,
}

pub fn run(options: &Options) -> CommandResult {
    // It would panic at a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(options.shell, &mut Cli::command(), "volley", &mut script);
    Ok(print(String::from_utf8_lossy(&script).trim_end())?)
}
