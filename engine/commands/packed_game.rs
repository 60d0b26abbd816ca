//! A bundle's own command line, in place of the engine's: it plays the game that it holds.

use std::path::{Path, PathBuf};

use clap::Parser;

use super::flags::Saving;
use super::launch;
use crate::components::Tick;
use crate::platform::console;
use crate::platform::exit::{CommandResult, Failure};
use crate::player::bundle::Bundle;
use crate::player::headless;
use crate::player::pilot::Pilot;

/// A game made with Volley.
#[derive(Parser)]
#[command(name = "game")]
struct Options {
    /// Let the autopilot play
    #[arg(long)]
    autopilot: bool,
    /// Seed the random numbers
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Your own keys, such as {"fire": ["Space"]} [default: keys.ron beside this file]
    #[arg(long, value_name = "FILE")]
    keys: Option<PathBuf>,
    #[command(flatten)]
    saving: Saving,
    /// Run this many ticks with no window, and print a summary
    #[arg(long, value_name = "N")]
    ticks: Option<Tick>,
    /// Print that summary as JSON
    #[arg(long, requires = "ticks")]
    json: bool,
}

/// `None` if this executable is not a bundle.
pub fn run() -> Option<CommandResult> {
    let executable = std::env::current_exe().ok()?;
    let bundle = Bundle::read(&executable)?;
    // Closing a console ends the programs that print to it, so plain play leaves it alone.
    if std::env::args_os().len() > 1 {
        console::attach();
    }
    let played = bundle.and_then(|bundle| play(bundle, &executable));
    if let Err(Failure::Message(message)) = &played
        && console::is_missing()
    {
        console::alert(message);
    }
    Some(played)
}

fn play(bundle: Bundle, executable: &Path) -> CommandResult {
    let Options { autopilot, seed, keys, saving, ticks, json } = Options::parse();
    let is_plain = !bundle.has_studio;
    let game = saving.given_to(bundle.into_game().starting_with(seed, None));
    if ticks.is_some() {
        let options = headless::Options { ticks, json, ..Default::default() };
        return headless::play(game, &options, |scene| Pilot::choose(autopilot, None, None, scene));
    }
    let beside = || Some(executable.with_file_name("keys.ron")).filter(|keys| keys.is_file());
    let options = launch::Options { keys: keys.or_else(beside), is_plain, ..Default::default() };
    if console::is_missing() {
        let pilot = |scene: &_| Pilot::choose(autopilot, None, None, scene);
        let played = launch::play_in_window(game, options, pilot);
        return played.map_err(|it| it.failure("A newer graphics driver may help."))?;
    }
    launch::play_anywhere(game, "game", autopilot, options)
}
