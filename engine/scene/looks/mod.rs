//! What a scene declares to be seen and heard: sheets, effects, sounds and parallax layers.

mod animation;
mod aseprite;
mod aseprite_json;
mod effect;
mod loading;
mod parallax;
mod sheet;
mod sound;

pub use animation::Animation;
pub use effect::{Effect, Particles};
pub(super) use loading::{Exports, check_loops};
pub use parallax::Parallax;
pub use sheet::{Frame, Sheet};
pub use sound::{LoopPoints, Sound};

use super::Scene;
use crate::diagnostics::unknown;
use crate::schema::Text;

fn check_among<'a>(
    what: &str,
    name: &str,
    valid: impl Iterator<Item = &'a Text> + Clone,
) -> Result<(), String> {
    if valid.clone().any(|each| **each == *name) { Ok(()) } else { Err(unknown(what, name, valid)) }
}

impl Scene {
    /// The scene's own effect of this name, or else the built-in one.
    pub fn effect(&self, name: &str) -> Option<&Effect> {
        self.settings.effects.get(name).or_else(|| effect::BUILT_IN.get(name))
    }

    /// What is heard when an effect or a sound of this name is played.
    pub fn sound_of<'a>(&'a self, name: &'a str) -> Option<(&'a Text, &'a Sound)> {
        let named = self.effect(name).and_then(|effect| effect.sound.as_deref());
        self.settings.sounds.get_key_value(named.unwrap_or(name))
    }

    pub(super) fn check_sheet(&self, name: &str) -> Result<(), String> {
        check_among("sheet", name, self.settings.sheets.keys())
    }

    /// Whether any sheet has it. `check_picture` knows which sheet is meant.
    pub(super) fn check_animation(&self, name: &str) -> Result<(), String> {
        let sheets = self.settings.sheets.values();
        check_among("animation", name, sheets.flat_map(|sheet| sheet.animations.keys()))
    }

    pub(super) fn check_effect(&self, name: &str) -> Result<(), String> {
        let effects = self.settings.effects.keys().chain(effect::BUILT_IN.keys());
        check_among("effect or sound", name, effects.chain(self.settings.sounds.keys()))
    }

    pub(super) fn check_sound(&self, name: &str) -> Result<(), String> {
        check_among("sound", name, self.settings.sounds.keys())
    }

    /// Checks that a sheet has the animation and the frame that a sprite asks of it.
    pub fn check_picture(
        &self,
        sheet_name: &str,
        animation: Option<&str>,
        frame: u32,
    ) -> Result<(), String> {
        let Some(sheet) = self.settings.sheets.get(sheet_name) else { return Ok(()) };
        if let Some(animation) = animation {
            let what = format!("animation of sheet `{sheet_name}`:");
            check_among(&what, animation, sheet.animations.keys())?;
        }
        let image = self.media.images.get(&sheet.image);
        image.map_or(Ok(()), |image| sheet.check_frame(sheet_name, image, frame))
    }
}
