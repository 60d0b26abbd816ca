//! `volley sim`: a scene with no window.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::Args;

use super::flags::{Play, Saving};
use crate::components::Tick;
use crate::platform::exit::CommandResult;
use crate::platform::recording_file::RecordingFile;
use crate::platform::watcher::Watching;
use crate::player::{headless, session};

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    pub play: Play,
    /// How many ticks to run; with --watch and none, until Ctrl-C
    #[arg(long, value_name = "N", required_unless_present = "watch")]
    pub ticks: Option<Tick>,
    /// Print the state as JSON
    #[arg(long)]
    pub json: bool,
    /// Print one line of JSON every K ticks
    #[arg(long, value_name = "K")]
    pub every: Option<NonZeroU32>,
    /// Leave the entities out of the JSON
    #[arg(long)]
    pub no_entities: bool,
    /// Run in real time and reload every saved file
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub watching: Watching,
    /// Show the time taken by each system and each script
    #[arg(long)]
    pub profile: bool,
    #[command(flatten)]
    pub saving: Saving,
    /// Write a recording, which `volley replay` plays
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

pub fn run(options: &Options) -> CommandResult {
    let Options { ticks, json, every, no_entities, profile, .. } = *options;
    let game = options.saving.given_to(options.play.game()?);
    options.record.as_deref().map_or(Ok(()), RecordingFile::check_path)?;
    let session = session::Options {
        watching: options.watch.then_some(options.watching),
        record: options.record.clone(),
        keeps_history: false,
    };
    let how = headless::Options { session, ticks, json, every, no_entities, profile };
    headless::play(game.clone(), &how, |scene| options.play.pilot(&game, scene))
}
