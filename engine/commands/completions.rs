//! `volley completions`.

use clap::{Args, Command};
use clap_complete::Shell;

use crate::platform::exit::CommandResult;
use crate::platform::terminal::print;

#[derive(Args)]
pub struct Options {
    /// The shell
    pub shell: Shell,
}

pub fn run(options: &Options, mut volley: Command) -> CommandResult {
    // It would panic at a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(options.shell, &mut volley, "volley", &mut script);
    Ok(print(String::from_utf8_lossy(&script).trim_end())?)
}
