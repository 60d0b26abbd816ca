//! The command line, and everything that touches the clock, the disk, sockets or devices.

mod animated_gif;
pub mod audio;
pub mod cli;
pub mod demo;
pub mod disk;
pub mod exit;
pub mod game;
pub mod pacer;
pub mod pilot;
pub mod render;
pub mod session;
pub mod sim;
pub mod terminal;
pub mod watcher;
pub mod window;

use std::process::ExitCode;

use clap::Parser;

use cli::{Cli, Command};

/// Runs the `volley` command.
pub fn command_line(built_in: demo::BuiltIn) -> ExitCode {
    let result = match Cli::parse().command {
        None => demo::run(built_in),
        Some(Command::Run(options)) => window::run(&options),
        Some(Command::Render(options)) => render::run(&options),
        Some(Command::Sim(options)) => sim::run(&options),
    };
    exit::status(result)
}
