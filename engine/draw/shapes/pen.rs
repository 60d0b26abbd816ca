//! Paints ships and monsters from plates, discs and lamps, lit from above and outlined.

use std::f32::consts::TAU;

use tiny_skia::{
    Color, FillRule, GradientStop, LineCap, LineJoin, LinearGradient, Paint, Path, PathBuilder,
    Pixmap, Point, RadialGradient, Rect, SpreadMode, Stroke, Transform,
};

use super::{Cell, Picture};
use crate::math::Vec2;

const SIDE: u32 = 256;
const SPAN: f32 = 1.3;
const OUTLINE: f32 = 0.05;

/// How much of the tint a surface gives, and how much white.
#[derive(Clone, Copy)]
pub struct Tone(f32, f32);

pub const PAINT: Tone = Tone(0.9, 0.05);
pub const DEEP: Tone = Tone(0.5, 0.03);
pub const PALE: Tone = Tone(0.5, 0.45);
pub const STEEL: Tone = Tone(0.14, 0.72);
pub const IRON: Tone = Tone(0.16, 0.26);
pub const DARK: Tone = Tone(0.1, 0.03);
pub const WHITE: Tone = Tone(0.0, 1.0);

impl Tone {
    fn color(self, light: f32, opacity: f32) -> Color {
        let white = (self.1 * light + 0.35 * (light - 1.0).max(0.0)).min(1.0);
        let tint = (self.0 * light).min(1.0 - white);
        Color::from_rgba(tint, white, 0.0, opacity).unwrap_or(Color::BLACK)
    }
}

pub type Points<'a> = &'a [(f32, f32)];
pub type Drawing = fn(&mut Pen);

pub struct Pen {
    pixmap: Pixmap,
    /// From the part being drawn to the whole picture.
    place: Transform,
}

pub(super) fn paint(draw: Drawing) -> Picture {
    let cell = Cell { span: Vec2::splat(SPAN), fit: 1.2, ..Cell::default() };
    let pixels = Pixmap::new(SIDE, SIDE).map(|pixmap| {
        let mut pen = Pen { pixmap, place: Transform::identity() };
        draw(&mut pen);
        pen.pixmap.data().as_chunks().0.to_vec()
    });
    Picture { width: SIDE, pixels: pixels.unwrap_or_default(), cell }
}

fn to_pixels() -> Transform {
    let middle = SIDE as f32 / 2.0;
    Transform::from_row(middle / SPAN, 0.0, 0.0, middle / SPAN, middle, middle)
}

fn lines(points: impl IntoIterator<Item = (f32, f32)>) -> PathBuilder {
    let mut path = PathBuilder::new();
    for (x, y) in points {
        if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    path
}

impl Pen {
    /// Draws a part, and its mirror image across the line of flight.
    pub fn both(&mut self, draw: impl Fn(&mut Self)) {
        self.moved([1.0, -1.0].map(|side| Transform::from_scale(1.0, side)), draw);
    }

    /// Draws a part, and its mirror image left to right.
    pub fn either_side(&mut self, draw: impl Fn(&mut Self)) {
        self.moved([1.0, -1.0].map(|side| Transform::from_scale(side, 1.0)), draw);
    }

    /// Draws a part `count` times round the centre, starting at `phase` of a step.
    pub fn around(&mut self, count: u32, phase: f32, draw: impl Fn(&mut Self)) {
        let angles = (0..count).map(|step| (step as f32 + phase) * TAU / count as f32);
        self.moved(angles.map(|angle| Transform::from_rotate(angle.to_degrees())), draw);
    }

    fn moved(&mut self, moves: impl IntoIterator<Item = Transform>, draw: impl Fn(&mut Self)) {
        let place = self.place;
        for each in moves {
            self.place = place.pre_concat(each);
            draw(self);
        }
        self.place = place;
    }

    pub fn plate(&mut self, tone: Tone, corners: Points) {
        let mut path = lines(corners.iter().copied());
        path.close();
        self.solid(tone, path.finish());
    }

    /// A plate from its lower half, with a ridge along the line of flight.
    pub fn hull(&mut self, tone: Tone, half: Points) {
        let upper = half.iter().rev().map(|&(x, y)| (x, -y));
        self.plate(tone, &half.iter().copied().chain(upper).collect::<Vec<_>>());
        let ridge = [half[half.len() - 1], half[0]].map(|(x, _)| (x, 0.0));
        let mut shade = Paint::default();
        shade.set_color(DARK.color(1.0, 0.25));
        self.fill(&shade, lines(half.iter().copied().chain(ridge)).finish());
    }

    /// A rounded shape, pulled toward each of the points.
    pub fn blob(&mut self, tone: Tone, pulls: Points) {
        let between = |a: (f32, f32), b: (f32, f32)| (a.0.midpoint(b.0), a.1.midpoint(b.1));
        let mut path = lines([between(pulls[pulls.len() - 1], pulls[0])]);
        for (pull, next) in pulls.iter().zip(pulls.iter().cycle().skip(1)) {
            let end = between(*pull, *next);
            path.quad_to(pull.0, pull.1, end.0, end.1);
        }
        path.close();
        self.solid(tone, path.finish());
    }

    pub fn oval(&mut self, tone: Tone, (x, y): (f32, f32), across: f32, down: f32) {
        let bounds = Rect::from_ltrb(x - across, y - down, x + across, y + down);
        self.solid(tone, bounds.and_then(PathBuilder::from_oval));
    }

    pub fn disc(&mut self, tone: Tone, centre: (f32, f32), radius: f32) {
        self.oval(tone, centre, radius, radius);
    }

    pub fn line(&mut self, tone: Tone, width: f32, points: Points) {
        let path = lines(points.iter().copied()).finish();
        if let Some(path) = path.and_then(|path| path.transform(self.place)) {
            self.stroke(tone, width, &path);
        }
    }

    /// A light with a white heart, which fades out by twice its radius.
    pub fn lamp(&mut self, centre: (f32, f32), radius: f32) {
        self.jet(centre, radius, radius);
    }

    /// A stretched lamp.
    pub fn jet(&mut self, (x, y): (f32, f32), across: f32, down: f32) {
        let stops =
            [(0.2, WHITE, 1.0), (0.42, Tone(0.8, 0.2), 0.9), (0.6, PAINT, 0.35), (1.0, PAINT, 0.0)];
        let stops =
            stops.map(|(at, tone, opacity)| GradientStop::new(at, tone.color(1.0, opacity)));
        let stretch = Transform::from_row(2.0 * across, 0.0, 0.0, 2.0 * down, x, y);
        let (origin, place) = (Point::zero(), self.place.pre_concat(stretch));
        let shader =
            RadialGradient::new(origin, 0.0, origin, 1.0, stops.into(), SpreadMode::Pad, place);
        if let Some(shader) = shader {
            let bounds = PathBuilder::from_circle(0.0, 0.0, 1.0);
            let paint = Paint { shader, ..Paint::default() };
            self.fill(&paint, bounds.and_then(|path| path.transform(stretch)));
        }
    }

    fn fill(&mut self, paint: &Paint, path: Option<Path>) {
        if let Some(path) = path.and_then(|path| path.transform(self.place)) {
            self.pixmap.fill_path(&path, paint, FillRule::Winding, to_pixels(), None);
        }
    }

    fn stroke(&mut self, tone: Tone, width: f32, placed: &Path) {
        let mut paint = Paint::default();
        paint.set_color(tone.color(1.0, 1.0));
        let (line_join, line_cap) = (LineJoin::Round, LineCap::Round);
        let stroke = Stroke { width, line_join, line_cap, ..Stroke::default() };
        self.pixmap.stroke_path(placed, &paint, &stroke, to_pixels(), None);
    }

    fn solid(&mut self, tone: Tone, path: Option<Path>) {
        let Some(placed) = path.clone().and_then(|path| path.transform(self.place)) else { return };
        self.stroke(DARK, 1.4 * OUTLINE, &placed);
        let bounds = placed.bounds();
        let [top, bottom] = [bounds.top(), bounds.bottom()].map(|y| Point::from_xy(0.0, y));
        let stops = [(0.0, 1.35), (0.45, 1.0), (1.0, 0.68)];
        let stops = stops.map(|(at, light)| GradientStop::new(at, tone.color(light, 1.0))).into();
        if let Some(shader) =
            LinearGradient::new(top, bottom, stops, SpreadMode::Pad, Transform::identity())
        {
            self.fill(&Paint { shader, ..Paint::default() }, path);
        }
    }
}
