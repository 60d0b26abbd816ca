//! A scene's images, sounds and fonts, opened as it loads, so that a bad one is a fault with a line.

use std::collections::BTreeMap;

use crate::assets::{Bytes, Files, Image};
use crate::components::{Spec, SpriteComponent};
use crate::scene::fonts::Fonts;
use crate::scene::reader::{Findings, Reference, Target};
use crate::scene::{Scene, Settings};
use crate::schema::{Record, Text};

/// The most memory that a scene's decoded images may take.
const MAX_IMAGE_BYTES: usize = 1 << 30;

/// By path from the game's folder.
#[derive(Clone, Debug, Default)]
pub struct Media {
    pub images: BTreeMap<Text, Image>,
    /// As they are in their files.
    pub sounds: BTreeMap<Text, Bytes>,
    /// These are by name.
    pub fonts: Fonts,
}

impl Media {
    /// Opens the files among `findings.references` that the settings use. One that cannot be read
    /// is left for the check of every reference to report.
    pub(super) fn load(settings: &Settings, files: &mut Files, findings: &mut Findings) -> Self {
        let mut media = Self::default();
        let references = std::mem::take(&mut findings.references);
        let mut seen = std::collections::BTreeSet::new();
        for Reference { target, name, place } in &references {
            if matches!(target, Target::File)
                && seen.insert(name)
                && let Ok(bytes) = files.read(name)
                && let Err(message) = media.open(settings, name, bytes, files)
            {
                findings.fault(place, message);
            }
        }
        findings.references = references;
        media.fonts.link(&settings.fonts);
        media
    }

    fn open(
        &mut self,
        settings: &Settings,
        path: &Text,
        bytes: Bytes,
        files: &mut Files,
    ) -> Result<(), String> {
        let in_file = |message: String| format!("`{path}`: {message}");
        let mut sheets = settings.sheets.iter().filter(|(_, sheet)| sheet.image == *path);
        let is_scenery = settings.parallax.iter().any(|layer| layer.image.as_ref() == Some(path));
        if is_scenery || settings.icon.as_ref() == Some(path) || sheets.clone().next().is_some() {
            let taken: usize = self.images.values().map(|image| image.rgba.len()).sum();
            if taken > MAX_IMAGE_BYTES {
                let limit = MAX_IMAGE_BYTES >> 20;
                return Err(in_file(format!(
                    "the scene's images are over the limit of {limit} MB"
                )));
            }
            let image = files.read_image(path).map_err(in_file)?;
            sheets.try_for_each(|(name, sheet)| sheet.check(name, &image))?;
            self.images.insert(path.clone(), image);
        }
        self.fonts.open(&settings.fonts, path, &bytes).map_err(in_file)?;
        if settings.sounds.values().any(|sound| sound.file == *path) {
            files.check_sound(path).map_err(in_file)?;
            self.sounds.insert(path.clone(), bytes);
        }
        Ok(())
    }
}

impl Scene {
    /// Checks a prefab's or an entity's sprite against its sheet.
    pub(super) fn check_sprite(&self, spec: &Spec) -> Result<(), String> {
        let sprite = spec.fields(SpriteComponent::SCHEMA.name).map(SpriteComponent::from_map);
        match &sprite {
            Some(SpriteComponent { sheet: Some(sheet), animation, frame, .. }) => {
                self.check_picture(sheet, animation.as_deref(), *frame)
            }
            _ => Ok(()),
        }
    }
}
