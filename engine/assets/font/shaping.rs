//! Letters to glyphs, with kerning, ligatures and joining.

use std::ops::Range;

use harfrust::{Buffer, BufferFlags, Direction, Feature, Script, ShapeOptions, ShaperFont, Tag};
use unicode_segmentation::UnicodeSegmentation;

use super::family::{Family, Source};
use crate::math::Vec2;

/// How far a built-in shape moves the pen.
const SHAPE_ADVANCE: f32 = 0.9;

/// How much further a thickened letter moves it, for each unit that it is thickened.
const TRACKING: f32 = 1.65;

/// Lengths are shares of the text's size.
pub struct Shaped {
    pub source: Source,
    /// `None` for a space.
    pub glyph: Option<u32>,
    /// The byte at which its letters begin.
    pub at: usize,
    pub offset: Vec2,
    pub advance: f32,
}

/// Letters of one script from one source. With no source, they are shown as question marks.
struct Run {
    bytes: Range<usize>,
    source: Option<Source>,
    script: Option<Script>,
}

fn runs(family: &Family, text: &str, bytes: Range<usize>) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for (at, grapheme) in text[bytes.clone()].grapheme_indices(true) {
        let (start, source) = (bytes.start + at, family.source_of(grapheme));
        let script = grapheme.chars().next().map(|first| harfrust::unicode::script(first.into()));
        let script = script.filter(|it| ![Script::COMMON, Script::INHERITED].contains(it));
        let joins = |run: &&mut Run| {
            run.source == source && (script.is_none() || run.script.or(script) == script)
        };
        let end = start + grapheme.len();
        match runs.last_mut().filter(joins) {
            Some(run) => (run.bytes.end, run.script) = (end, run.script.or(script)),
            None => runs.push(Run { bytes: start..end, source, script }),
        }
    }
    runs
}

/// The glyphs for a part of a text that runs one way, from left to right.
pub fn shape(family: &Family, text: &str, bytes: Range<usize>, is_rtl: bool) -> Vec<Shaped> {
    let (mut runs, mut shaped) = (runs(family, text, bytes), Vec::new());
    if is_rtl {
        runs.reverse();
    }
    for Run { bytes, source, script } in runs {
        let part = &text[bytes.clone()];
        let starts = part.grapheme_indices(true).map(|(at, _)| bytes.start + at);
        let mut buffer = Buffer::new();
        let index = match source {
            Some(source @ Source::Shape(_)) => {
                let (glyph, offset, advance) = (Some(0), Vec2::ZERO, SHAPE_ADVANCE);
                shaped.extend(starts.map(|at| Shaped { source, glyph, at, offset, advance }));
                continue;
            }
            Some(Source::Face(index)) => {
                for (at, letter) in part.char_indices() {
                    let is_gap = letter.is_control()
                        || letter.is_whitespace() && !family.faces[index].has(letter);
                    buffer
                        .push(if is_gap { ' ' } else { letter }.into(), (bytes.start + at) as u32);
                }
                buffer.set_script(script);
                index
            }
            None => {
                starts.for_each(|at| buffer.push('?'.into(), at as u32));
                family.last_resort()
            }
        };
        buffer.set_direction(if is_rtl { Direction::RightToLeft } else { Direction::LeftToRight });
        buffer.set_flags(BufferFlags::REMOVE_DEFAULT_IGNORABLES);
        let face = &family.faces[index];
        // Letters that are spaced out are not joined into ligatures.
        let no_ligatures = [Feature::new(Tag::new(b"liga"), 0, ..)];
        let features = if face.thickening > 0.0 { &no_ligatures[..] } else { &[] };
        if harfrust::shape(
            &ShaperFont::new(&face.shaper),
            &mut buffer,
            ShapeOptions::new().features(features),
        )
        .is_err()
        {
            continue;
        }
        let share = |units: i32| units as f32 / f32::from(face.shaper.units_per_em());
        for (info, place) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let at = info.cluster as usize;
            let is_space = place.x_advance != 0 && text[at..].starts_with(char::is_whitespace);
            let added = if place.x_advance == 0 { 0.0 } else { TRACKING * face.thickening };
            shaped.push(Shaped {
                source: Source::Face(index),
                // Glyph 0 is a font's box, which here could only stand for an accent that it lacks.
                glyph: Some(info.glyph_id).filter(|glyph| !is_space && *glyph != 0),
                at,
                offset: Vec2::new(share(place.x_offset), -share(place.y_offset)),
                advance: share(place.x_advance) + added,
            });
        }
    }
    shaped
}
