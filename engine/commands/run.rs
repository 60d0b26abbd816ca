//! `volley run`: a scene in a window.

use std::path::PathBuf;

use clap::Args;

use super::flags::{Play, Saving};
use super::launch;
use crate::platform::exit::CommandResult;
use crate::platform::watcher::Watching;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub watching: Watching,
    /// Your own keys, such as {"fire": ["Space"]} [default: keys.ron in the game's folder]
    #[arg(long, value_name = "FILE")]
    pub keys: Option<PathBuf>,
    #[command(flatten)]
    pub saving: Saving,
    /// Write a recording, which `volley replay` plays
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

pub fn run(options: &Options) -> CommandResult {
    let game = options.saving.given_to(options.play.game()?);
    let (keys, record) = (options.keys.clone(), options.record.clone());
    let how = launch::Options { watching: options.watching, keys, record, is_plain: false };
    launch::play_in_window(game.clone(), how, |scene| options.play.pilot(&game, scene))
        .map_err(|why| why.failure("`volley sim` and `volley render` need none."))?
}
