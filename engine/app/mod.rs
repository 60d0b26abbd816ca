//! The command line, and everything that touches the clock, the disk, sockets or devices.

mod animated_gif;
pub mod audio;
pub mod balance;
pub mod bundle;
pub mod check;
pub mod cli;
pub mod completions;
pub mod coop;
pub mod demo;
pub mod disk;
pub mod exit;
pub mod game;
pub mod new;
pub mod pacer;
pub mod pilot;
pub mod project;
pub mod recorder;
pub mod render;
pub mod replay;
pub mod session;
pub mod sim;
pub mod studio;
pub mod terminal;
pub mod test;
pub mod watcher;
pub mod window;

use std::process::ExitCode;

use clap::Parser;

use cli::{Cli, Command};

/// Runs the `volley` command.
pub fn command_line(built_in: demo::BuiltIn) -> ExitCode {
    crate::script::Scripts::set_backstop(pacer::CLOCKS);
    if let Some(outcome) = bundle::play_own_game() {
        return exit::status(outcome);
    }
    let result = match Cli::parse().command {
        None => demo::run(built_in),
        Some(Command::Run(options)) => window::run(&options),
        Some(Command::Render(options)) => render::run(&options),
        Some(Command::Serve(options)) => coop::serve::run(&options),
        Some(Command::Join(options)) => coop::join::run(&options),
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
