//! Who plays when no keyboard does.

use std::sync::Arc;

use super::cli::Play;
use super::disk::read_file;
use super::exit::Failure;
use crate::assets::text_of;
use crate::input::PlayerInput;
use crate::scene::{Scene, TimedInput};
use crate::sim::Autopilot;
use crate::world::World;

#[derive(Clone, Default)]
pub enum Pilot {
    #[default]
    Nobody,
    Auto,
    File(Arc<TimedInput>),
}

impl Pilot {
    /// The scene says which buttons an input file may name.
    pub fn from_flags(play: &Play, scene: &Scene) -> Result<Self, Failure> {
        let Some(path) = &play.input else {
            return Ok(if play.autopilot { Self::Auto } else { Self::Nobody });
        };
        let file = path.display().to_string();
        let text = text_of(&file, &read_file(path))?;
        let input = TimedInput::parse(&file, &text, &scene.buttons()).map_err(Failure::Faults)?;
        Ok(Self::File(Arc::new(input)))
    }

    /// The input for the tick after the world's.
    pub fn input(&self, world: &World, seat: u8) -> PlayerInput {
        match self {
            Self::Nobody => PlayerInput::default(),
            Self::Auto => Autopilot::input(world, seat),
            Self::File(input) => input.at(world.clock.tick.saturating_add(1)),
        }
    }
}
