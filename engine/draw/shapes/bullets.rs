//! Bullets and particles, shaded by each point's distance from their outline.

use std::f32::consts::TAU;

use glam::vec2;

use super::{Cell, Picture};
use crate::components::SpriteShape;
use crate::math::Vec2;

const PIXELS_PER_UNIT: f32 = 32.0;

/// How much tint and white a point gives, and how much it hides.
type Ink = [f32; 3];

/// 0 at `from` and 1 at `to`, easing between.
fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// A body whose inside turns white by `white`, with a dark rim that keeps it readable on any
/// background, and a halo. `distance` is negative inside.
fn lit(distance: f32, white: f32) -> Ink {
    let body = ramp(0.04, -0.04, distance);
    let halo = 0.5 * (1.0 - distance / 0.95).clamp(0.0, 1.0).powi(3);
    let rim = 0.6 * ramp(0.35, 0.0, distance);
    [body * (1.0 - white) + (1.0 - body) * halo, body * white, body.max(rim)]
}

/// A body that is white from `depth` inward.
fn cored(distance: f32, depth: f32) -> Ink {
    lit(distance, ramp(-0.35 * depth, -depth, distance))
}

/// Pure light: the tint, burning to white where it is strongest.
fn light(strength: f32) -> Ink {
    let white = ramp(0.55, 1.1, strength);
    [strength.min(1.0) * (1.0 - white), white, strength.min(1.0)]
}

fn ellipse(point: Vec2, radii: Vec2) -> f32 {
    let (near, slope) = ((point / radii).length(), (point / radii / radii).length());
    near * (near - 1.0) / slope
}

fn polygon(point: Vec2, corners: &[Vec2]) -> f32 {
    let (mut nearest, mut inside) = (f32::MAX, false);
    for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (edge, offset) = (to - from, point - from);
        let along = (offset.dot(edge) / edge.length_squared()).clamp(0.0, 1.0);
        nearest = nearest.min((offset - edge * along).length_squared());
        let spans = (from.y > point.y) != (to.y > point.y);
        inside ^= spans && offset.x < edge.x * offset.y / edge.y;
    }
    if inside { -nearest.sqrt() } else { nearest.sqrt() }
}

/// A drop with its round head at the origin and its point `length` to the left.
fn drop_shape(point: Vec2, length: f32) -> f32 {
    let back = (-point.x / length).clamp(0.0, 1.0);
    (point + vec2(back * length, 0.0)).length() - (1.0 - back * back.sqrt())
}

fn picture(span: [f32; 2], fit: f32, shade: impl Fn(Vec2) -> Ink) -> Picture {
    let span = Vec2::from(span);
    let [width, height] = (span * 2.0 * PIXELS_PER_UNIT).to_array().map(|pixels| pixels as u32);
    let pixel = |index: u32| {
        let at = vec2((index % width) as f32, (index / width) as f32) + 0.5;
        let [tint, white, hides] = shade(at / PIXELS_PER_UNIT - span);
        [tint, white, 0.0, hides].map(|share| (share * 255.0 + 0.5) as u8)
    };
    let pixels = (0..width * height).map(pixel).collect();
    Picture { width, pixels, cell: Cell { span, fit, ..Cell::default() } }
}

fn round(span: f32, fit: f32, shade: impl Fn(f32) -> Ink) -> Picture {
    let mut picture = picture([span; 2], fit, |point| shade(point.length()));
    picture.cell.is_round = true;
    picture
}

fn star(point: Vec2, corners: &[Vec2]) -> Ink {
    let distance = polygon(point, corners) - 0.1;
    lit(distance, ramp(-0.1, -0.42, distance))
}

fn comet(point: Vec2) -> Ink {
    let [tint, white, hides] =
        lit(drop_shape(point, 3.4), ramp(-0.2, -0.55, drop_shape(point - vec2(0.1, 0.0), 1.9)));
    [tint, white, hides].map(|share| share * ramp(-3.9, -0.6, point.x))
}

fn bubble(radius: f32) -> Ink {
    let [tint, white, hides] = lit(radius - 1.0, ramp(0.78, 0.9, radius) * ramp(1.0, 0.92, radius));
    let film = 0.22 + 0.78 * ramp(0.3, 0.88, radius);
    [tint * film, white, hides * film]
}

fn card(point: Vec2) -> Ink {
    let beyond = point.abs() - vec2(1.25, 0.85);
    let distance = beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0) - 0.15;
    let seal = ramp(0.38, 0.48, point.x.abs() * 0.6 + point.y.abs());
    lit(distance, ramp(-0.24, -0.34, distance) * seal)
}

fn crescent(point: Vec2) -> Ink {
    let cut = 1.15 - (point + vec2(1.15, 0.0)).length();
    let past_horns = -0.65 - point.x;
    cored(((point + vec2(0.45, 0.0)).length() - 1.05).max(cut).max(past_horns), 0.24)
}

fn butterfly(point: Vec2) -> Ink {
    let half = vec2(point.x, point.y.abs());
    let wing = |centre: Vec2, along: Vec2, radii| ellipse(along.rotate(half - centre), radii);
    let fore = wing(vec2(0.38, 0.6), vec2(0.64, -0.77), vec2(0.68, 0.38));
    let hind = wing(vec2(-0.45, 0.42), vec2(0.7, 0.71), vec2(0.5, 0.28));
    let body = vec2((point.x.abs() - 0.45).max(0.0), point.y).length() - 0.11;
    lit(fore.min(hind).min(body), ramp(0.85, 0.15, point.length()))
}

fn heart(point: Vec2) -> Ink {
    let half = vec2(point.x.abs(), point.y);
    let tip = polygon(point, &[vec2(0.0, 1.0), vec2(-0.87, 0.0), vec2(0.0, -0.5), vec2(0.87, 0.0)]);
    let distance = ((half - vec2(0.47, -0.38)).length() - 0.55).min(tip);
    lit(distance, 0.9 * ramp(0.5, 0.05, (point - vec2(-0.4, -0.4)).length()))
}

fn gem(point: Vec2) -> Ink {
    let corners = [vec2(0.0, -1.1), vec2(0.8, 0.0), vec2(0.0, 1.1), vec2(-0.8, 0.0)];
    let distance = polygon(point, &corners);
    let facet = 0.3 * ramp(0.02, -0.02, point.x) + 0.3 * ramp(0.02, -0.02, point.y);
    lit(distance, facet.max(0.75 * ramp(-0.33, -0.37, distance)))
}

fn coin(point: Vec2) -> Ink {
    let radius = point.length();
    let slot = ramp(0.16, 0.1, point.x.abs()) * ramp(0.46, 0.4, point.y.abs());
    let rim = ramp(0.72, 0.78, radius) * (0.4 - 0.25 * (point.x + point.y));
    let [tint, white, hides] = lit(radius - 1.0, rim.max(0.8 * slot));
    [tint * (1.0 - 0.4 * ramp(0.12, 0.0, (radius - 0.68).abs())), white, hides]
}

fn flare(point: Vec2) -> Ink {
    let ray = |along: f32, across: f32| {
        (1.0 - along.abs() / 1.5).max(0.0).powi(2) * (-across.abs() * 11.0).exp()
    };
    let centre = (1.0 - point.length() / 1.1).max(0.0).powi(3);
    light(1.3 * (ray(point.x, point.y) + ray(point.y, point.x)) + centre)
}

fn cloud(point: Vec2) -> Ink {
    let puff = |(x, y, radius): (f32, f32, f32)| ramp(radius, 0.0, point.distance(vec2(x, y)));
    let puffs = [
        (0.0, 0.0, 1.45),
        (0.5, 0.2, 0.9),
        (-0.45, 0.35, 0.85),
        (-0.2, -0.5, 0.8),
        (0.4, -0.5, 0.6),
    ];
    let density = 1.0 - puffs.map(|each| 1.0 - 0.5 * puff(each)).iter().product::<f32>();
    [density, 0.0, density]
}

fn square(point: Vec2) -> Ink {
    let inside = ramp(1.04, 0.96, point.abs().max_element());
    [inside, 0.0, inside]
}

pub(super) fn all() -> [(SpriteShape, Picture); 23] {
    use SpriteShape::*;
    let star_corners: [Vec2; 10] = std::array::from_fn(|corner| {
        Vec2::from_angle((corner as f32 / 10.0 - 0.25) * TAU)
            * if corner % 2 == 0 { 1.1 } else { 0.52 }
    });
    let arrow = [vec2(1.4, 0.0), vec2(-1.05, 0.95), vec2(-0.6, 0.0), vec2(-1.05, -0.95)];
    let crystal = [vec2(2.0, 0.0), vec2(-0.3, 1.0), vec2(-2.0, 0.0), vec2(-0.3, -1.0)];
    let bolt = |point: Vec2| {
        let ink = cored(drop_shape(point - vec2(1.8, 0.0), 5.5), 0.55);
        ink.map(|share| share * ramp(-4.0, 0.0, point.x))
    };
    let spark = |point: Vec2| light(1.3 * ramp(1.0, 0.0, (point / vec2(4.0, 1.4)).length()));
    let halo = |radius: f32| light(0.8 * ramp(1.0, 0.95, radius) * radius.powi(7).min(1.0));
    [
        (Orb, round(2.0, 1.35, |radius| cored(radius - 1.0, 0.48))),
        (Rice, picture([3.0, 2.0], 1.0, |point| cored(ellipse(point, vec2(2.0, 1.0)), 0.52))),
        (Needle, picture([6.0, 2.0], 0.6, |point| cored(ellipse(point, vec2(5.0, 1.0)), 0.6))),
        (Bolt, picture([4.0, 2.0], 0.85, bolt)),
        (Comet, picture([4.0, 2.0], 1.25, comet)),
        (Star, picture([2.0, 2.0], 1.6, |point| star(point, &star_corners))),
        (Ring, round(2.0, 1.35, |radius| cored((radius - 0.76).abs() - 0.24, 0.2))),
        (Bubble, round(2.0, 1.25, bubble)),
        (Arrow, picture([2.5, 2.0], 1.5, |point| cored(polygon(point, &arrow) - 0.06, 0.42))),
        (Crystal, picture([3.0, 2.0], 1.15, |point| cored(polygon(point, &crystal), 0.55))),
        (Card, picture([2.5, 2.0], 1.25, card)),
        (Crescent, picture([2.0, 2.0], 1.6, crescent)),
        (Butterfly, picture([2.0, 2.0], 2.0, butterfly)),
        (Heart, picture([2.0, 2.0], 1.35, heart)),
        (Glow, round(1.5, 1.35, |radius| light(1.2 * (1.0 - radius / 1.5).max(0.0).powf(1.6)))),
        (Spark, picture([4.0, 1.5], 1.0, spark)),
        (Flare, picture([1.5, 1.5], 2.0, flare)),
        (Halo, enlarged(round(4.0, 1.0, |radius| halo(radius / 3.9)))),
        (Cloud, picture([1.5, 1.5], 1.35, cloud)),
        (Square, picture([1.5, 1.5], 1.0, square)),
        (Block, picture([1.5, 1.5], 1.0, square)),
        (Gem, picture([2.0, 2.0], 1.0, gem)),
        (Coin, picture([2.0, 2.0], 1.0, coin)),
    ]
}

/// For a picture whose body fills its cell, made large because it is shown large.
fn enlarged(mut picture: Picture) -> Picture {
    picture.cell.span = Vec2::ONE;
    picture
}

/// The beam, the ribbon and the flat colour.
pub(super) fn parts() -> [Picture; 3] {
    let across = |distance: f32| {
        let white = ramp(-0.3, -0.75, distance);
        let strength = ramp(0.15, -0.3, distance).max(0.6 * ramp(1.0, -0.6, distance));
        [strength * (1.0 - white), white, 0.7 * ramp(0.2, -0.3, distance)]
    };
    let capsule = |point: Vec2| vec2((point.x.abs() - 1.0).max(0.0), point.y).length() - 1.0;
    let tent = |x: f32| 1.0 - x.abs();
    [
        picture([3.0, 2.0], 1.0, |point| across(capsule(point))),
        picture([1.0, 2.0], 1.0, |at| across(at.y.abs() - 1.0).map(|share| share * tent(at.x))),
        picture([0.5, 0.5], 1.0, |_| [1.0, 0.0, 1.0]),
    ]
}
