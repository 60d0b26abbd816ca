//! The flags that several commands share.

use std::path::PathBuf;

use clap::Args;

use super::params::Params;
use crate::platform::exit::Failure;
use crate::platform::game::Game;
use crate::platform::save_file::SavePlace;
use crate::player::pilot::Pilot;
use crate::scene::Scene;

/// Which game to play, and who plays it.
#[derive(Args)]
pub struct Play {
    /// The scene file, or a BulletML pattern (.xml) to show by itself
    pub scene: PathBuf,
    /// Seed the random numbers, in place of the scene's seed
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Start at this phase of the stage or of a boss; STAGE/BOSS names both
    #[arg(long, value_name = "NAME")]
    pub phase: Option<String>,
    #[command(flatten)]
    pub params: Params,
    /// Let the autopilot play
    #[arg(long, conflicts_with = "input")]
    pub autopilot: bool,
    /// Take input from a RON list such as [(tick: 1, move_x: 1, fire: true)]
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
}

impl Play {
    pub fn game(&self) -> Result<Game, Failure> {
        self.params.given_to(Game::at(&self.scene)?.starting_with(self.seed, self.phase.clone()))
    }

    /// `scene` is the one that the game has started in.
    pub fn pilot(&self, game: &Game, scene: &Scene) -> Result<Pilot, Failure> {
        Pilot::choose(self.autopilot, self.input.as_deref(), Some(game), scene)
    }
}

/// Where save data is kept.
#[derive(Args)]
pub struct Saving {
    /// Keep the save data in this JSON file [default: the player's data folder, or with no window nowhere]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

impl Saving {
    pub fn given_to(&self, game: Game) -> Game {
        game.or_saving_to(self.save.clone().map_or(SavePlace::Nowhere, SavePlace::File))
    }
}
