//! The HUD, what is drawn and the music. They are not in the hash, and nothing in the simulation reads them back.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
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
    /// Those before them, in case an entity is frozen before its turn to draw again.
    expired: [Drawings; 2],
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
        let is_brief = is_real_time || !self.clock().world_steps();
        &mut self.presentation_mut().drawings[usize::from(is_brief)]
    }

    /// As a tick begins, takes away what the scripts that run on it have drawn.
    pub(super) fn expire_drawings(&mut self) {
        if self.get::<Presentation>(STAGE).is_none() {
            return;
        }
        let first = usize::from(!self.clock().world_steps());
        let Presentation { drawings, expired, .. } = self.presentation_mut();
        for (shown, expired) in drawings.iter_mut().zip(expired).skip(first) {
            std::mem::swap(shown, expired);
            shown.clear();
        }
        self.keep_frozen_drawings();
    }

    /// Brings back the last drawings of each frozen entity that has none.
    pub fn keep_frozen_drawings(&mut self) {
        for list in 0..2 {
            let Presentation { drawings, expired, .. } = self.presentation();
            if expired[list].items().is_empty() || !self.has_frozen() {
                continue;
            }
            let have_drawn: FxHashSet<_> =
                drawings[list].items().iter().map(|it| it.drawn_by).collect();
            let is_kept = |id| !have_drawn.contains(&id) && self.is_frozen(id);
            let kept: Vec<_> =
                expired[list].items().iter().filter(|it| is_kept(it.drawn_by)).cloned().collect();
            self.presentation_mut().drawings[list].extend(kept.into_iter());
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
