//! A scene's fonts, each with the others to fall back on.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use crate::assets::Bytes;
use crate::assets::font::{Face, Family, Layouts};
use crate::diagnostics::unknown;
use crate::schema::{Kind, Named, Text, record};

const MAX_FONTS: usize = 64;
/// The font of this name is used where a text names none.
const DEFAULT: &str = "default";

record! {
    /// A typeface for texts. One named `default` is used by those that name none.
    pub struct Font as "font" {
        /// A TTF, OTF or TTC file.
        [Required] file: Text = Text::default() => Kind::File,
        /// The fonts to try first for a letter that it lacks. After them come the built-in font,
        /// and then the scene's others by name.
        fallback: Arc<[Text]> = Arc::default() => Kind::List(&Kind::Name(Named::Font)),
        /// From one line to the next, as a multiple of the text's size.
        line_height: f32 = Family::LINE_HEIGHT => Kind::Real(0.1, 10.0),
        /// For a variable font: 400 is regular, and 700 is bold.
        weight: f32 = 400.0 => Kind::Real(1.0, 1000.0),
        /// Which font of a TTC collection, from 0.
        index: u32 = 0 => Kind::COUNT,
    }
}

#[derive(Clone, Debug, Default)]
pub struct Fonts {
    faces: BTreeMap<Text, Face>,
    named: BTreeMap<Text, Arc<Layouts>>,
    /// The built-in font, with these to fall back on.
    built_in: Option<Arc<Layouts>>,
}

impl Fonts {
    /// Opens each of the `declared` fonts that is in this file.
    pub(super) fn open(
        &mut self,
        declared: &BTreeMap<Text, Font>,
        path: &Text,
        file: &Bytes,
    ) -> Result<(), String> {
        for (name, font) in declared.iter().filter(|(_, font)| font.file == *path) {
            if self.faces.len() == MAX_FONTS {
                return Err(format!("a scene may have {MAX_FONTS} fonts"));
            }
            self.faces.insert(name.clone(), Face::open(file.clone(), font.index, font.weight)?);
        }
        Ok(())
    }

    /// Once all are open, gives each its fallbacks.
    pub(super) fn link(&mut self, declared: &BTreeMap<Text, Font>) {
        let faces = &self.faces;
        let family = |chosen, line_height| {
            Arc::new(Layouts::new(Family::new(chosen, faces.values().cloned(), line_height)))
        };
        for (name, font) in declared.iter().filter(|(name, _)| faces.contains_key(*name)) {
            let chosen = [name].into_iter().chain(&*font.fallback).take(MAX_FONTS);
            let chosen = chosen.filter_map(|name| faces.get(name).cloned()).collect();
            self.named.insert(name.clone(), family(chosen, font.line_height));
        }
        self.built_in = (!faces.is_empty()).then(|| family(Vec::new(), Family::LINE_HEIGHT));
    }

    /// A text may outlive the font that it names, and then has the default one.
    pub fn get(&self, name: Option<&str>) -> &Layouts {
        static BUILT_IN: LazyLock<Layouts> = LazyLock::new(|| {
            Layouts::new(Family::new(Vec::new(), std::iter::empty(), Family::LINE_HEIGHT))
        });
        let named = name.and_then(|name| self.named.get(name)).or_else(|| self.named.get(DEFAULT));
        named.or(self.built_in.as_ref()).map_or_else(|| &*BUILT_IN, AsRef::as_ref)
    }
}

pub(super) fn check_name(declared: &BTreeMap<Text, Font>, name: &str) -> Result<(), String> {
    if declared.contains_key(name) { Ok(()) } else { Err(unknown("font", name, declared.keys())) }
}
