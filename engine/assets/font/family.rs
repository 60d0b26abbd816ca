//! The faces that a text's letters are looked for in, in order.

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use super::face::{BUILT_IN, Face};
use crate::components::SpriteShape;

/// Where a letter's picture comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// The family's face at this index.
    Face(usize),
    /// Every HUD wants ♥ and ★ for lives and bombs, and the built-in font has neither.
    Shape(SpriteShape),
}

#[derive(Clone, Debug)]
pub struct Family {
    pub faces: Vec<Face>,
    /// From one line to the next, as a share of the text's size.
    pub line_height: f32,
    /// Where among the faces the built-in ones begin.
    built_in_at: usize,
}

impl Family {
    pub const LINE_HEIGHT: f32 = 1.2;

    /// The faces that are asked for, then the built-in ones, then the `spare` ones.
    pub fn new(chosen: Vec<Face>, spare: impl Iterator<Item = Face>, line_height: f32) -> Self {
        let (built_in_at, mut faces) = (chosen.len(), chosen);
        faces.extend_from_slice(&*BUILT_IN);
        for face in spare {
            if faces.iter().all(|known| known.id != face.id) {
                faces.push(face);
            }
        }
        Self { faces, line_height, built_in_at }
    }

    /// Whether the built-in font comes first.
    pub fn is_built_in(&self) -> bool {
        self.built_in_at == 0
    }

    /// The face whose question mark stands for what none has.
    pub(super) fn last_resort(&self) -> usize {
        self.faces.iter().position(|face| face.has('?')).unwrap_or(self.built_in_at)
    }

    /// The first source that has a letter with all its accents, or else the first that has it bare.
    pub(super) fn source_of(&self, grapheme: &str) -> Option<Source> {
        let first = grapheme.chars().next()?;
        let has_all = |face: &Face| {
            let has = |letter| face.has(letter) || is_unseen(letter);
            grapheme.chars().all(has) || grapheme.nfc().all(has)
        };
        let whole = self.faces.iter().position(has_all);
        match (whole.or_else(|| self.faces.iter().position(|face| face.has(first))), first) {
            (Some(index), _) if index < self.built_in_at => Some(Source::Face(index)),
            (_, '♥') => Some(Source::Shape(SpriteShape::Heart)),
            (_, '★') => Some(Source::Shape(SpriteShape::Star)),
            (found, _) => found.map(Source::Face),
        }
    }

    /// The letters of a text that no face has.
    pub fn missing<'a>(&'a self, text: &'a str) -> impl Iterator<Item = char> + 'a {
        // The built-in font has all of ASCII.
        let text = if text.is_ascii() { "" } else { text };
        let lacking = text.graphemes(true).filter(|it| self.source_of(it).is_none());
        lacking.filter_map(|grapheme| grapheme.nfc().next())
    }
}

/// Spaces, controls, joiners, marks of direction and variation selectors need no picture.
fn is_unseen(letter: char) -> bool {
    letter.is_whitespace()
        || letter.is_control()
        || matches!(letter, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}'
            | '\u{feff}' | '\u{e0000}'..='\u{e0fff}')
}
