//! The command line. Each command is one module, which only this file calls. What several of them
//! share is in `built_in`, `flags`, `launch`, `params` and `project`.

mod balance;
mod built_in;
mod bundle;
mod check;
mod completions;
mod demo;
mod dodge;
mod flags;
mod join;
mod launch;
mod new;
mod packed_game;
mod params;
mod project;
mod render;
mod replay;
mod run;
mod serve;
mod sim;
mod test;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::platform::{clock, exit};

/// A 2D action-game engine that you program while it runs.
///
/// With no command, it plays the built-in demo.
#[derive(Parser)]
#[command(name = "volley", version, after_help = "Example:\n  volley run scenes/demo.ron")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Run every script in Luau; the game is the same, and slower
    #[arg(long, global = true)]
    pub no_kernels: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play a scene in a window, and reload every saved file
    #[command(after_help = "Example:\n  volley run scenes/demo.ron")]
    Run(run::Options),
    /// Run a scene headless at full speed and print a summary
    #[command(after_help = "Example:\n  volley sim scenes/demo.ron --ticks 600 --autopilot --json")]
    Sim(sim::Options),
    /// Write a tick as a PNG, or the run up to it as a GIF
    #[command(after_help = "Example:\n  volley render scenes/demo.ron --ticks 600 -o demo.png")]
    Render(render::Options),
    /// Show a recording in the studio, or check that it still plays the same
    #[command(after_help = "Example:\n  volley replay boss.rec --verify")]
    Replay(replay::Options),
    /// Host a co-op game for up to four players, and reload every saved file
    #[command(after_help = "Example:\n  volley serve scenes/demo.ron --bind 0.0.0.0 --play")]
    Serve(serve::Options),
    /// Join a co-op game; it needs none of the game's files
    #[command(after_help = "Example:\n  volley join 127.0.0.1 --code CODE")]
    Join(join::Options),
    /// Write a small playable game, with a test and editor completion
    #[command(after_help = "Example:\n  volley new my-game")]
    New(new::Options),
    /// Load every scene and script, run every scene and phase headless, and report all errors and warnings
    #[command(after_help = "Example:\n  volley check my-game --json")]
    Check(check::Options),
    /// Run a game's own Lua tests, which are in its tests/ folder
    #[command(after_help = "Example:\n  volley test my-game --only boss")]
    Test(test::Options),
    /// Play many seeds on autopilot, and report deaths, time to kill and bullets for each phase
    #[command(
        after_help = "Example:\n  volley balance scenes/demo.ron --seeds 64 --heat-map hits.png"
    )]
    Balance(balance::Options),
    /// Look for a way through a pattern with no hit, and for places where standing still beats it
    #[command(
        after_help = "Example:\n  volley dodge scenes/spellcards.ron --phase boss/frost --picture frost.png"
    )]
    Dodge(dodge::Options),
    /// Make a game into one executable, or a web page, for its players
    #[command(
        after_help = "Example:\n  volley bundle scenes/demo.ron --target windows -o my-game.exe"
    )]
    Bundle(bundle::Options),
    /// Print a shell's completions for this command
    #[command(after_help = "Example:\n  source <(volley completions bash)")]
    Completions(completions::Options),
}

/// Runs the `volley` command.
pub fn command_line(built_in: built_in::BuiltIn) -> ExitCode {
    crate::script::Scripts::set_backstop(clock::CLOCKS);
    if let Some(result) = packed_game::run() {
        return exit::status(result);
    }
    let cli = Cli::parse();
    if cli.no_kernels {
        crate::script::forbid_kernels();
    }
    let result = match cli.command {
        None => demo::run(built_in),
        Some(Command::Run(options)) => run::run(&options),
        Some(Command::Render(options)) => render::run(&options),
        Some(Command::Serve(options)) => serve::run(&options),
        Some(Command::Join(options)) => join::run(&options),
        Some(Command::Replay(options)) => replay::run(&options),
        Some(Command::Sim(options)) => sim::run(&options),
        Some(Command::New(options)) => new::run(&options, built_in),
        Some(Command::Check(options)) => check::run(&options),
        Some(Command::Test(options)) => test::run(&options),
        Some(Command::Balance(options)) => balance::run(&options),
        Some(Command::Dodge(options)) => dodge::run(&options),
        Some(Command::Bundle(options)) => bundle::run(&options),
        Some(Command::Completions(options)) => completions::run(&options, Cli::command()),
    };
    exit::status(result)
}
