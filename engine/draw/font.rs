//! Letters as ink pictures: egui's bundled typeface, thickened and given a dark edge so that it
//! reads over a fight. They are made a block of characters at a time, when first shown.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use epaint::text::{FontDefinitions, Fonts, TextOptions};
use epaint::{Color32, FontFamily, FontId};

use super::Texture;
use super::shapes::ATLAS;
use super::texture::CELL_ALIGNMENT;
use crate::components::SpriteShape;
use crate::math::Vec2;

const PAGE_CHARS: u32 = 128;
const PAGE_WIDTH: usize = 1024;
/// The size at which letters are made, in pixels.
const EM: f32 = 64.0;
/// Pixels added round each stroke, and then for the dark edge.
const WEIGHT: usize = 1;
const EDGE: usize = 3;
const MARGIN: usize = 8;

/// Lengths are shares of the text's size.
#[derive(Clone, Copy, Debug, Default)]
pub struct Glyph {
    pub source: [u16; 4],
    /// From the pen, which is at the top of the line.
    pub centre: Vec2,
    pub half: Vec2,
    pub advance: f32,
}

pub struct Page {
    pub texture: Texture,
    glyphs: Vec<Option<Glyph>>,
}

/// The pages that one artist has used.
#[derive(Clone, Default)]
pub struct Font(BTreeMap<u32, Option<Arc<Page>>>);

impl Font {
    /// A question mark stands for what the typeface lacks.
    pub fn glyph(&mut self, letter: char) -> Option<(Glyph, &Texture)> {
        // Every HUD wants these for lives and bombs, and the typeface has neither.
        if let '♥' | '★' = letter {
            let cell =
                ATLAS.cell(if letter == '♥' { SpriteShape::Heart } else { SpriteShape::Star });
            let (centre, half) = (Vec2::new(0.45, 0.6), cell.span * 0.34);
            let glyph = Glyph { source: cell.source, centre, half, advance: 0.9 };
            return Some((glyph, &ATLAS.texture));
        }
        let code = if self.find(letter.into()).is_some() { letter } else { '?' };
        self.find(code.into())
    }

    fn find(&mut self, code: u32) -> Option<(Glyph, &Texture)> {
        let number = code / PAGE_CHARS;
        let page = self.0.entry(number).or_insert_with(|| shared_page(number)).as_ref()?;
        Some((page.glyphs[(code % PAGE_CHARS) as usize]?, &page.texture))
    }
}

fn shared_page(number: u32) -> Option<Arc<Page>> {
    static MADE: LazyLock<Mutex<Font>> = LazyLock::new(Mutex::default);
    let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
    made.0.entry(number).or_insert_with(|| make_page(number).map(Arc::new)).clone()
}

fn make_page(number: u32) -> Option<Page> {
    let mut definitions = FontDefinitions::default();
    // The monospaced face has the arrows, blocks and other signs.
    definitions.families.get_mut(&FontFamily::Proportional)?.push("Hack".into());
    let options = TextOptions { font_hinting: false, ..TextOptions::default() };
    let mut fonts = Fonts::new(options, definitions);
    let (mut view, face) = (fonts.with_pixels_per_point(1.0), FontId::proportional(EM));
    let mut lay_out = |code| {
        let letter = char::from_u32(code).filter(|letter| view.has_glyph(&face, *letter))?;
        let galley = view.layout_no_wrap(letter.into(), face.clone(), Color32::WHITE);
        galley.rows.first()?.glyphs.first().copied()
    };
    let laid: Vec<_> = (0..PAGE_CHARS).map(|index| lay_out(number * PAGE_CHARS + index)).collect();
    laid.iter().flatten().next()?;

    let drawn = view.image();
    let mut coverage = Vec::new();
    let (mut left, mut top, mut glyphs) = (0, 0, Vec::new());
    for glyph in laid {
        glyphs.push(glyph.map(|glyph| {
            let (from, to) =
                (glyph.uv_rect.min.map(usize::from), glyph.uv_rect.max.map(usize::from));
            let [width, height] =
                [0, 1].map(|axis| (to[axis] - from[axis] + 2 * MARGIN).next_multiple_of(MARGIN));
            if left + width > PAGE_WIDTH {
                (left, top) = (0, coverage.len() / PAGE_WIDTH);
            }
            coverage.resize(coverage.len().max((top + height) * PAGE_WIDTH), 0);
            for (y, from_y) in (top + MARGIN..).zip(from[1]..to[1]) {
                for (x, from_x) in (left + MARGIN..).zip(from[0]..to[0]) {
                    coverage[y * PAGE_WIDTH + x] = drawn[(from_x, from_y)].a();
                }
            }
            let source = [left, top, width, height].map(|pixels| pixels as u16);
            left += width;
            let half = Vec2::new(width as f32, height as f32) / 2.0;
            let corner = glyph.pos + glyph.uv_rect.offset;
            Glyph {
                source,
                centre: (Vec2::new(corner.x, corner.y) - MARGIN as f32 + half) / EM,
                half: half / EM,
                advance: (glyph.advance_width + 3.0 * WEIGHT as f32) / EM,
            }
        }));
    }
    let height = (coverage.len() / PAGE_WIDTH).next_multiple_of(CELL_ALIGNMENT as usize);
    coverage.resize(height * PAGE_WIDTH, 0);
    let body = thicken(&thicken(&coverage, WEIGHT, true), WEIGHT, false);
    let edge = thicken(&thicken(&body, EDGE - 1, true), 1, false);
    let ink = |(body, edge): (&u8, &u8)| [*body, 0, 0, (edge / 3 * 2).max(*body)];
    let pixels = body.iter().zip(&edge).flat_map(ink).collect();
    Some(Page { texture: Texture::ink(PAGE_WIDTH as u32, height as u32, pixels), glyphs })
}

/// Spreads coverage by so many pixels: as a square, or else as a diamond. One of each is round.
fn thicken(coverage: &[u8], pixels: usize, square: bool) -> Vec<u8> {
    let mut spread = coverage.to_vec();
    for _ in 0..pixels {
        let mut from = spread.clone();
        for step in [1, PAGE_WIDTH] {
            spread[step..].iter_mut().zip(&from).for_each(|(to, from)| *to = (*to).max(*from));
            spread.iter_mut().zip(&from[step..]).for_each(|(to, from)| *to = (*to).max(*from));
            if square {
                from.copy_from_slice(&spread);
            }
        }
    }
    spread
}
