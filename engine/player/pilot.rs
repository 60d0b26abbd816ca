//! Who plays when no keyboard does.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use crate::assets::{Files, text_of};
use crate::diagnostics::unknown;
use crate::input::{Controls, PlayerInput};
use crate::platform::disk::read_file;
use crate::platform::exit::Failure;
use crate::platform::game::Game;
use crate::platform::terminal::say;
use crate::scene::{Scene, TimedInput, buttons_of};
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
    /// An input file may name the buttons of this scene, and of any other of the game's.
    pub fn choose(
        autopilot: bool,
        input: Option<&Path>,
        game: Option<&Game>,
        scene: &Scene,
    ) -> Result<Self, Failure> {
        let Some(path) = input else {
            return Ok(if autopilot { Self::Auto } else { Self::Nobody });
        };
        let file = path.display().to_string();
        let text = text_of(&file, &read_file(path))?;
        let mut buttons: BTreeSet<String> =
            scene.buttons().into_iter().map(str::to_owned).collect();
        let named = TimedInput::buttons_in(&text);
        if !named.is_subset(&buttons) {
            match game {
                Some(game) => buttons.extend(buttons_of_every_scene(game)),
                // A guest has no files but those of the scene that its host is in.
                None => {
                    for name in named.difference(&buttons) {
                        let cause = unknown("button", name, &buttons);
                        say(format!("warning: {file}: only a later scene can take this: {cause}"));
                    }
                    buttons.extend(named);
                }
            }
        }
        let buttons: Vec<&str> = buttons.iter().map(String::as_str).collect();
        let input = TimedInput::parse(&file, &text, &buttons).map_err(Failure::Faults)?;
        Ok(Self::File(Arc::new(input)))
    }

    /// The input for the tick after the world's.
    pub fn input(&self, world: &World, seat: u8) -> PlayerInput {
        match self {
            Self::Nobody => PlayerInput::default(),
            Self::Auto => Autopilot::input(world, seat),
            Self::File(input) => input.at(world.clock().tick.saturating_add(1), seat),
        }
    }

    /// The same for every seat that it plays.
    pub fn controls(&self, world: &World) -> Controls {
        match self {
            Self::File(input) => input.controls(world.clock().tick.saturating_add(1)),
            _ => Controls::Shared(self.input(world, 1)),
        }
    }
}

/// `load_scene` can reach any scene in the game's folder.
fn buttons_of_every_scene(game: &Game) -> Vec<String> {
    // A listing stops at a limit, which a folder of other things may use up.
    let listed = ["scenes", ""].into_iter().flat_map(|folder| game.source.list(folder));
    let scenes: BTreeSet<String> = listed.filter(|path| path.ends_with(".ron")).collect();
    let mut files = Files::new(game.source.clone());
    scenes.iter().flat_map(|path| buttons_of(path, &mut files)).collect()
}
