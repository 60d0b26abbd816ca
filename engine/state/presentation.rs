//! The HUD, what is drawn and the music. They are not in the hash, and nothing in the simulation reads them back.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::drawings::Drawings;
use super::hud::Hud;
use crate::components::STAGE;
use crate::schema::Text;
use crate::world::World;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Music {
    /// Whatever the scene's `music` names.
    #[default]
    OfScene,
    Named(Text),
    Silence,
    /// This sound or silence, reached by a fade of so many seconds.
    FadedTo(Option<Text>, f32),
}

/// It is kept on the stage, so a co-op guest's world has one as the game's does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Presentation {
    pub hud: Hud,
    /// Those that last until the world next steps, and those that last for one tick.
    pub drawings: [Drawings; 2],
    pub music: Music,
}

impl World {
    pub fn presentation(&self) -> &Presentation {
        static NOTHING: LazyLock<Presentation> = LazyLock::new(Presentation::default);
        self.get::<Presentation>(STAGE).unwrap_or(&NOTHING)
    }

    pub fn presentation_mut(&mut self) -> &mut Presentation {
        self.singleton_mut()
    }

    /// Where a script's drawings go now.
    pub fn drawings_mut(&mut self, is_real_time: bool) -> &mut Drawings {
        &mut self.presentation_mut().drawings[usize::from(is_real_time)]
    }

    /// As a tick begins, takes away what the scripts that run on it have drawn.
    pub(super) fn expire_drawings(&mut self) {
        if self.presentation().drawings.iter().any(|drawings| !drawings.items().is_empty()) {
            self.presentation_mut().drawings.iter_mut().for_each(Drawings::clear);
        }
    }

    pub fn hud(&self) -> &Hud {
        &self.presentation().hud
    }

    /// The name of the sound that should be looping.
    pub fn music(&self) -> Option<&Text> {
        match &self.presentation().music {
            Music::OfScene => self.scene().settings.music.as_ref(),
            Music::Named(name) => Some(name),
            Music::Silence => None,
            Music::FadedTo(name, _) => name.as_ref(),
        }
    }

    /// The seconds over which the music before should give way to it, if it was asked for with a fade.
    pub fn music_fade(&self) -> Option<f32> {
        match self.presentation().music {
            Music::FadedTo(_, seconds) => Some(seconds),
            _ => None,
        }
    }
}
