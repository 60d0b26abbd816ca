//! Boxes, strokes and texts on a list of their own, for what the player shows over a game.

use super::list::faded;
use super::painter::{Painter, Pose};
use super::text::TextStyle;
use super::{DrawList, Figure, Geometry};
use crate::assets::font::Layouts;
use crate::math::{Aabb, Vec2};
use crate::schema::{Color, Text};

pub struct Panel<'a> {
    painter: Painter<'a>,
    font: &'a Layouts,
}

impl<'a> Panel<'a> {
    /// A list of this size with no background, and on it what `paint` adds, furthest first.
    pub fn list(size: Vec2, font: &Layouts, paint: impl FnOnce(&mut Panel)) -> DrawList {
        let mut list = DrawList { size, ..DrawList::default() };
        paint(&mut Panel { painter: Painter::new(&mut list), font });
        list.finish();
        list
    }

    pub fn faded(tint: Color, opacity: f32) -> Color {
        faded(tint, opacity)
    }

    /// It is filled from its edge in to `border`, or all the way.
    pub fn rect(&mut self, area: Aabb, corner: f32, border: Option<f32>, tint: Color) {
        let geometry = Geometry::rounded(area.size() / 2.0, corner, border);
        let pose = Pose::upright(area.min.midpoint(area.max));
        self.painter.figure(pose, Figure { geometry, tint, glow: false });
    }

    /// With round ends.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, tint: Color) {
        let half = Vec2::new(from.distance(to) + width, width) / 2.0;
        let pose = Pose { position: from.midpoint(to), heading: (to - from).normalize_or(Vec2::X) };
        let geometry = Geometry::rounded(half, width, None);
        self.painter.figure(pose, Figure { geometry, tint, glow: false });
    }

    pub fn width_of(&self, text: &Text, size: f32) -> f32 {
        self.font.of(text, None).size.x * size
    }

    /// In the middle of the area's height, and `across` of the way from its left to its right. It is
    /// made smaller if it would not fit.
    pub fn text(&mut self, text: &Text, area: Aabb, across: f32, size: f32, tint: Color) {
        let size =
            size * (area.size() / (self.font.of(text, None).size * size)).min_element().min(1.0);
        let align = Vec2::new(across, 0.5);
        let style = TextStyle { size, align, tint, outline: Some(0.0), ..TextStyle::default() };
        self.painter.text(self.font, text, Pose::upright(area.min + area.size() * align), &style);
    }
}
