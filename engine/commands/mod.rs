//! The command line: one file for each command.

mod balance;
mod bundle;
mod check;
pub mod cli;
mod completions;
mod demo;
pub mod join;
mod new;
mod project;
mod render;
mod replay;
pub mod serve;
mod sim;
mod test;

use std::process::ExitCode;

use clap::Parser;

use crate::platform::{clock, exit};
use crate::player::window;
use cli::{Cli, Command};

/// Runs the `volley` command.
pub fn command_line(built_in: demo::BuiltIn) -> ExitCode {
    crate::script::Scripts::set_backstop(clock::CLOCKS);
    if let Some(outcome) = bundle::play_own_game() {
        return exit::status(outcome);
    }
    let result = match Cli::parse().command {
        None => demo::run(built_in),
        Some(Command::Run(options)) => window::run(&options),
        Some(Command::Render(options)) => render::run(&options),
        Some(Command::Serve(options)) => serve::run(&options),
        Some(Command::Join(options)) => join::run(&options),
        Some(Command::Replay(options)) => replay::run(&options),
        Some(Command::Sim(options)) => sim::run(&options),
        Some(Command::New(options)) => new::run(&options, built_in),
        Some(Command::Check(options)) => check::run(&options),
        Some(Command::Test(options)) => test::run(&options),
        Some(Command::Balance(options)) => balance::run(&options),
        Some(Command::Bundle(options)) => bundle::run(&options),
        Some(Command::Completions(options)) => completions::run(&options),
    };
    exit::status(result)
}
