//! Laid-out text as pictures.

use super::Style;
use super::glyphs::{Cell, Glyphs, Ink, Key};
use super::list::faded;
use super::painter::{Painter, Pose};
use super::shapes::ATLAS;
use crate::assets::font::{Family, Glyph, Layout, Layouts, Source};
use crate::math::Vec2;
use crate::schema::{Color, Text};
use crate::state::TEXT_SIZE;

/// The sizes at which glyphs are made, in pixels.
const USUAL_EM: f32 = 64.0;
const MAX_EM: f32 = 256.0;
/// A built-in shape's middle from its place on the baseline, and its radius, as shares of the size.
const SHAPE_CENTRE: Vec2 = Vec2::new(0.45, -0.33);
const SHAPE_RADIUS: f32 = 0.34;

#[derive(Clone, Copy, Debug)]
pub struct TextStyle {
    pub size: f32,
    /// It wraps at this.
    pub width: Option<f32>,
    /// How far across and down it is the point that it is placed by. Each line is aligned so.
    pub align: Vec2,
    pub tint: Color,
    pub glow: bool,
    /// With `None`, the built-in font has its dark edge.
    pub outline: Option<f32>,
    pub outline_tint: Color,
    /// Only so many characters are shown.
    pub letters: Option<f32>,
}

impl Default for TextStyle {
    fn default() -> Self {
        Self {
            size: TEXT_SIZE,
            width: None,
            align: Vec2::ZERO,
            tint: Color::WHITE,
            glow: false,
            outline: None,
            outline_tint: Color([0, 0, 0, 255]),
            letters: None,
        }
    }
}

impl Painter<'_> {
    pub fn text(&mut self, font: &Layouts, text: &Text, mut pose: Pose, style: &TextStyle) {
        let layout = font.of(text, style.width.map(|width| width / style.size));
        let (extent, size) = (layout.size * style.size, style.size);
        let middle = pose.shifted(extent * (0.5 - style.align)).position;
        if !self.list.shows(middle, extent.length() / 2.0 + 2.0 * size) {
            return;
        }
        if self.list.pixel_art {
            // Letters then keep their spacing as the text moves.
            pose.position = (pose.position + 0.5).floor();
        }
        let em = match size {
            _ if self.list.pixel_art => size.round().clamp(1.0, MAX_EM),
            ..=40.0 => USUAL_EM,
            ..=96.0 => 2.0 * USUAL_EM,
            _ => MAX_EM,
        };
        let family = &font.family;
        if let Some(outline) = style.outline.filter(|outline| *outline > 0.0) {
            let ink = Ink::Border(((outline / size).min(0.5) * em * 4.0).ceil() as u16);
            let tint = faded(style.outline_tint, f32::from(style.tint.0[3]) / 255.0);
            self.glyphs(family, &layout, pose, &TextStyle { tint, ..*style }, em, ink);
        }
        let is_edged = style.outline.is_none() && family.is_built_in();
        self.glyphs(
            family,
            &layout,
            pose,
            style,
            em,
            if is_edged { Ink::Edged } else { Ink::Plain },
        );
    }

    fn glyphs(
        &mut self,
        family: &Family,
        layout: &Layout,
        pose: Pose,
        style: &TextStyle,
        em: f32,
        ink: Ink,
    ) {
        let &TextStyle { size, align, tint, glow, .. } = style;
        let letters = style.letters.map_or(u32::MAX, |letters| letters as u32);
        let pixel = if self.list.pixel_art && size < MAX_EM { 1.0 } else { size / em };
        let mut glyphs = Glyphs::shared();
        let found = cells_of(&glyphs, family, layout, em, ink).or_else(|| {
            make_glyphs(&mut glyphs, family, layout, em, ink);
            cells_of(&glyphs, family, layout, em, ink)
        });
        let place_of = |glyph: &Glyph| {
            (glyph.place - Vec2::new(glyph.line_width, layout.size.y) * align) * size
        };
        for glyph in layout.glyphs.iter().filter(|_| !matches!(ink, Ink::Border(_))) {
            if let (Source::Shape(shape), true) = (glyph.source, glyph.after < letters) {
                let style = Style { glow, ..ATLAS.cell(shape).style(SHAPE_RADIUS * size, tint) };
                let pose = pose.shifted(place_of(glyph) + SHAPE_CENTRE * size);
                self.picture(&ATLAS.texture, pose, style);
            }
        }
        let mut cells = found.unwrap_or_default();
        cells.retain(|(_, glyph)| glyph.after < letters);
        cells.sort_by_key(|(cell, _)| cell.page);
        for (Cell { page, source, centre }, glyph) in cells {
            let half = Vec2::new(source[2].into(), source[3].into()) * (pixel / 2.0);
            let style = Style { half, source, tint, flash: 0, glow };
            self.picture(
                &glyphs.pages[page],
                pose.shifted(place_of(glyph) + centre * pixel),
                style,
            );
        }
    }
}

fn key(family: &Family, face: usize, glyph: u32, em: f32, ink: Ink) -> Key {
    Key { face: family.faces[face].id, glyph, em: em as u16, ink }
}

/// `None` if any has yet to be made.
fn cells_of<'a>(
    glyphs: &Glyphs,
    family: &Family,
    layout: &'a Layout,
    em: f32,
    ink: Ink,
) -> Option<Vec<(Cell, &'a Glyph)>> {
    let mut cells = Vec::with_capacity(layout.glyphs.len());
    for glyph in &layout.glyphs {
        if let Source::Face(face) = glyph.source {
            cells.extend(glyphs.get(&key(family, face, glyph.id, em, ink))?.map(|it| (it, glyph)));
        }
    }
    Some(cells)
}

fn make_glyphs(glyphs: &mut Glyphs, family: &Family, layout: &Layout, em: f32, ink: Ink) {
    let used = layout.glyphs.iter().filter_map(|glyph| match glyph.source {
        Source::Face(face) => Some((face, glyph.id)),
        Source::Shape(_) => None,
    });
    // With all of ASCII on one page, most texts take one draw call. A border may pulse through
    // many thicknesses, and each would be a page.
    let ascii = ('!'..='~').filter(|_| em <= USUAL_EM && !matches!(ink, Ink::Border(_)));
    let ascii = ascii.filter_map(|letter| Some((0, family.faces[0].glyph_of(letter)?)));
    let wanted = used.chain(ascii);
    glyphs.make(wanted.map(|(face, id)| (key(family, face, id, em, ink), &family.faces[face])));
}
