//! One typeface of a TrueType or OpenType file.

use std::fmt;
use std::sync::{Arc, LazyLock};

use harfrust::font::Blob;
use skrifa::instance::Size;
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::raw::{FileRef, TableProvider};
use skrifa::{FontRef, GlyphId, MetadataProvider};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::assets::Bytes;

/// The built-in typeface is too light to read over a fight.
const BUILT_IN_THICKENING: f32 = 1.8 / 64.0;

/// A clone shares the file.
#[derive(Clone)]
pub struct Face {
    /// Faces with the same id draw the same.
    pub id: u64,
    /// How much is added round each stroke, as a share of the text's size.
    pub thickening: f32,
    pub(super) shaper: harfrust::Font,
    file: Blob,
    index: u32,
    weight: f32,
}

/// For letters, then for a few icons, then for arrows, blocks and other signs.
pub(super) static BUILT_IN: LazyLock<[Face; 3]> = LazyLock::new(|| {
    use epaint_default_fonts::{EGUI_ICONS, HACK_REGULAR, UBUNTU_LIGHT};
    [UBUNTU_LIGHT, EGUI_ICONS, HACK_REGULAR].map(|file| {
        let face = Face::of(file.into(), 0, 400.0).expect("the built-in fonts are whole");
        Face { id: !face.id, thickening: BUILT_IN_THICKENING, ..face }
    })
});

impl Face {
    /// `index` chooses from a collection, and `weight` from a variable font. `Err` is a message to
    /// follow the file's name.
    pub fn open(file: Bytes, index: u32, weight: f32) -> Result<Self, String> {
        Self::of(Blob::Shared(Arc::new(file)), index, weight)
    }

    fn of(file: Blob, index: u32, weight: f32) -> Result<Self, String> {
        check(file.as_ref(), index)?;
        let shaper = harfrust::Font::new(file.clone(), index).ok_or("the font cannot be read")?;
        let shaper = shaper.instance_builder().variations([("wght", weight)]).build();
        let variant = u64::from(index) << 32 | u64::from(weight.to_bits());
        let id = xxh3_64_with_seed(file.as_ref(), variant);
        Ok(Self { id, thickening: 0.0, shaper, file, index, weight })
    }

    pub fn has(&self, letter: char) -> bool {
        self.glyph_of(letter).is_some()
    }

    pub fn glyph_of(&self, letter: char) -> Option<u32> {
        self.shaper.charmap().map_unicode(letter).map(u32::from).filter(|glyph| *glyph != 0)
    }

    /// Traces a glyph at `size` pixels, with y upward. `None` if the file's outline is damaged.
    pub fn trace(&self, glyph: u32, size: f32, pen: &mut impl OutlinePen) -> Option<()> {
        let font = FontRef::from_index(self.file.as_ref(), self.index).ok()?;
        let location = font.axes().location([("wght", self.weight)]);
        let settings = DrawSettings::unhinted(Size::new(size), &location);
        font.outline_glyphs().get(GlyphId::new(glyph))?.draw(settings, pen).ok().map(drop)
    }
}

fn check(file: &[u8], index: u32) -> Result<(), String> {
    if file.starts_with(b"wOF") {
        return Err("the file is a WOFF web font; use its TTF or OTF version".into());
    }
    let count = match FileRef::new(file).map_err(|_| "the file is not a TTF or OTF font")? {
        FileRef::Font(_) => 1,
        FileRef::Collection(collection) => collection.len(),
    };
    if index >= count {
        return Err(format!("the file has no font at `index` {index}: it holds {count}"));
    }
    let damaged = |what: &str| format!("the font is cut short or damaged ({what})");
    let font = FontRef::from_index(file, index).map_err(|error| damaged(&error.to_string()))?;
    let tables = font.table_directory().table_records();
    let end = |offset: u32, length: u32| u64::from(offset) + u64::from(length);
    if let Some(cut) = tables.iter().find(|it| end(it.offset(), it.length()) > file.len() as u64) {
        return Err(damaged(&format!("its `{}` table is not whole", cut.tag())));
    }
    if !font.head().is_ok_and(|head| head.units_per_em() > 0) || font.hmtx().is_err() {
        return Err(damaged("it has no metrics"));
    }
    if !font.charmap().has_map() {
        return Err("the font does not say which Unicode letters it has".into());
    }
    match font.outline_glyphs().format() {
        Some(_) => Ok(()),
        None => Err("the font has no outlines; one made only of bitmaps cannot be drawn".into()),
    }
}

impl fmt::Debug for Face {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Face({:016x})", self.id)
    }
}
