//! The commands, and the flags that several of them share.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

/// A 2D action-game engine that you program while it runs.
///
/// With no command, it plays the built-in demo.
#[derive(Parser)]
#[command(name = "volley", version, after_help = "Example:\n  volley run scenes/demo.ron")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play a scene in a window, and reload every saved file
    #[command(after_help = "Example:\n  volley run scenes/demo.ron")]
    Run(crate::player::window::Options),
    /// Run a scene headless at full speed and print a summary
    #[command(after_help = "Example:\n  volley sim scenes/demo.ron --ticks 600 --autopilot --json")]
    Sim(super::sim::Options),
    /// Write a tick as a PNG, or the run up to it as a GIF
    #[command(after_help = "Example:\n  volley render scenes/demo.ron --ticks 600 -o demo.png")]
    Render(super::render::Options),
    /// Show a recording in the studio, or check that it still plays the same
    #[command(after_help = "Example:\n  volley replay boss.rec --verify")]
    Replay(super::replay::Options),
    /// Host a co-op game for up to four players, and reload every saved file
    #[command(after_help = "Example:\n  volley serve scenes/demo.ron --bind 0.0.0.0 --play")]
    Serve(super::serve::Options),
    /// Join a co-op game; it needs none of the game's files
    #[command(after_help = "Example:\n  volley join 127.0.0.1 --code CODE")]
    Join(super::join::Options),
    /// Write a small playable game, with a test and editor completion
    #[command(after_help = "Example:\n  volley new my-game")]
    New(super::new::Options),
    /// Load every scene and script, run every scene and phase headless, and report all errors and warnings
    #[command(after_help = "Example:\n  volley check my-game --json")]
    Check(super::check::Options),
    /// Run a game's own Lua tests, which are in its tests/ folder
    #[command(after_help = "Example:\n  volley test my-game --only boss")]
    Test(super::test::Options),
    /// Play many seeds on autopilot, and report deaths, time to kill and bullets for each phase
    #[command(
        after_help = "Example:\n  volley balance scenes/demo.ron --seeds 64 --heat-map hits.png"
    )]
    Balance(super::balance::Options),
    /// Make one executable that holds the engine and a game
    #[command(after_help = "Example:\n  volley bundle scenes/demo.ron -o my-game")]
    Bundle(super::bundle::Options),
    /// Print a shell's completions for this command
    #[command(after_help = "Example:\n  source <(volley completions bash)")]
    Completions(super::completions::Options),
}

/// Which game to play, and who plays it.
#[derive(Args, Clone, Debug, Default)]
pub struct Play {
    /// The scene file, or a BulletML pattern (.xml) to show by itself
    pub scene: PathBuf,
    /// Seed the random numbers, in place of the scene's seed
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Start at this phase of the stage or of a boss; STAGE/BOSS names both
    #[arg(long, value_name = "NAME")]
    pub phase: Option<String>,
    /// Let the autopilot play
    #[arg(long, conflicts_with = "input")]
    pub autopilot: bool,
    /// Take input from a RON list such as [(tick: 1, move_x: 1, fire: true)]
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
}

/// How saved files are noticed.
#[derive(Args, Clone, Copy, Debug, Default)]
pub struct Watching {
    /// Look for saves by reading the files, for network and WSL folders that announce none
    #[arg(long)]
    pub poll: bool,
}
