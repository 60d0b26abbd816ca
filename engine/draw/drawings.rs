//! What scripts have drawn with `draw`.

use earcut::Earcut;
use rustc_hash::FxHashMap;

use super::Part;
use super::figure::{Figure, Geometry};
use super::image::Image;
use super::instant::Instant;
use super::list::faded;
use super::painter::{Painter, Pose};
use super::text::TextStyle;
use crate::components::{EntityId, TransformComponent};
use crate::math::{DVec2, Vec2};
use crate::schema::Color;
use crate::state::{Anchor, Detail, Drawing, Form, Numbers, Picture, TEXT_SIZE};
use crate::world::World;

#[derive(Default)]
struct Scratch {
    /// Of each picture, by its address, its frame and the bits of its `seconds`.
    images: FxHashMap<(*const Picture, u32, u32), Option<Image>>,
    earcut: Earcut<f64>,
}

/// Draws those in the world, or those on the screen. `now` is the world's time, and `real` the HUD's.
pub fn draw(world: &World, on_screen: bool, [now, real]: [Instant; 2], painter: &mut Painter) {
    let part = if on_screen { Part::Overlay } else { Part::Drawings };
    for (drawings, clock) in world.presentation().drawings.iter().zip([now, real]) {
        let mut scratch = Scratch::default();
        for drawing @ Drawing { numbers, .. } in drawings.items() {
            let origin = match numbers.anchor() {
                anchor if (anchor != Anchor::World) != on_screen => continue,
                Anchor::World if numbers.parent == 0.0 => -painter.list.corner,
                Anchor::World => {
                    match world.get::<TransformComponent>(numbers.parent as EntityId) {
                        Some(it) => {
                            it.previous.lerp(it.position(), now.between) - painter.list.corner
                        }
                        None => continue,
                    }
                }
                anchor => painter.list.size * anchor.share(),
            };
            let painter = painter.at(numbers.layer.round() as i32, part);
            draw_one(world, drawing, origin, clock, &mut scratch, painter);
        }
    }
}

fn draw_one(
    world: &World,
    Drawing { numbers, detail, .. }: &Drawing,
    origin: Vec2,
    clock: Instant,
    scratch: &mut Scratch,
    painter: &mut Painter,
) {
    let heading =
        if numbers.rotation == 0.0 { Vec2::X } else { Vec2::from_angle(numbers.rotation) };
    let pose = Pose { position: origin + Vec2::new(numbers.x, numbers.y), heading };
    let extent = Vec2::new(numbers.extent_x, numbers.extent_y);
    let (tint, glow) = (faded(numbers.tint(), numbers.opacity), numbers.glow != 0);
    match (numbers.form(), detail.as_deref()) {
        (Some(Form::Line), _) => {
            let width = Numbers::given(numbers.width).unwrap_or(1.0);
            let stroke = Stroke { width, radius: numbers.corner_radius, overhang: 0.0, tint, glow };
            line(pose.position, origin + extent, stroke, painter);
        }
        (Some(Form::Rect), _) => {
            rounded(numbers, pose, extent / 2.0, numbers.corner_radius, painter)
        }
        (Some(Form::Circle), _) => rounded(numbers, pose, extent, extent.x, painter),
        (Some(Form::Polygon), Some(Detail::Points(points))) => {
            polygon(numbers, pose, points, &mut scratch.earcut, painter)
        }
        (Some(Form::Sprite), Some(Detail::Picture(picture))) => {
            let frame = numbers.frame.round() as u32;
            let seconds =
                Numbers::given(numbers.seconds).map_or_else(|| clock.seconds(), f64::from);
            let image = scratch.images.entry((picture, frame, numbers.seconds.to_bits()));
            let image = image.or_insert_with(|| Image::of(world.scene(), picture, frame, seconds));
            let Some(image) = image else { return };
            let sign = |flips: u32| if flips == 0 { 1.0 } else { -1.0 };
            let mirror = Vec2::new(sign(numbers.flip_x), sign(numbers.flip_y));
            let scale = mirror * image.scale_for(Numbers::given(numbers.size)) * numbers.scale;
            // It is mirrored about its pivot, or within the box that it is aligned by.
            let held =
                numbers.align().map_or(image.pivot, |it| image.size * (0.5 + (it - 0.5) * mirror));
            let pose = pose.shifted((image.centre - held) * scale);
            painter.picture(&image.texture, pose, image.style(scale, tint, glow));
        }
        (Some(Form::Text), Some(Detail::Text { text, font })) => {
            let style = TextStyle {
                size: Numbers::given(numbers.size).unwrap_or(TEXT_SIZE),
                width: Numbers::given(numbers.width),
                align: numbers.align().unwrap_or(numbers.anchor().share()),
                tint,
                glow,
                outline: Numbers::given(numbers.outline),
                outline_tint: numbers.outline_tint().unwrap_or(Color([0, 0, 0, 255])),
                letters: Numbers::given(numbers.letters),
            };
            painter.text(world.scene().media.fonts.get(font.as_deref()), text, pose, &style);
        }
        _ => {}
    }
}

/// A shape's colour if it is filled, and its border's thickness and colour if it has one.
fn paints(numbers: &Numbers) -> (Option<Color>, Option<(f32, Color)>) {
    let (tint, own) = (numbers.tint(), numbers.outline_tint());
    let outline = Numbers::given(numbers.outline).or(own.map(|_| 1.0)).filter(|it| *it > 0.0);
    let fill = (outline.is_none() || own.is_some()).then(|| faded(tint, numbers.opacity));
    (fill, outline.map(|outline| (outline, faded(own.unwrap_or(tint), numbers.opacity))))
}

fn rounded(numbers: &Numbers, pose: Pose, half: Vec2, radius: f32, painter: &mut Painter) {
    let pose = numbers.align().map_or(pose, |align| pose.shifted(half * (1.0 - 2.0 * align)));
    let ((fill, border), glow) = (paints(numbers), numbers.glow != 0);
    if let Some(tint) = fill {
        painter
            .figure(pose, Figure { geometry: Geometry::rounded(half, radius, None), tint, glow });
    }
    if let Some((thickness, tint)) = border {
        let geometry = Geometry::rounded(half, radius, Some(thickness));
        painter.figure(pose, Figure { geometry, tint, glow });
    }
}

#[derive(Clone, Copy)]
struct Stroke {
    width: f32,
    radius: f32,
    /// How far it reaches past each end.
    overhang: f32,
    tint: Color,
    glow: bool,
}

fn line(from: Vec2, to: Vec2, stroke: Stroke, painter: &mut Painter) {
    let Stroke { width, radius, overhang, tint, glow } = stroke;
    let (from, step) = (from.as_dvec2(), to.as_dvec2() - from.as_dvec2());
    let length = step.length();
    let heading = if length > 0.0 { step / length } else { DVec2::X };
    // A heading is stored roughly, so a ray to the horizon is cut down to what can be seen.
    let screen = painter.list.size.as_dvec2();
    let (nearest, reach) = ((screen / 2.0 - from).dot(heading), screen.length() + f64::from(width));
    let [start, end] = [nearest - reach, nearest + reach].map(|along| along.max(0.0).min(length));
    let position = (from + heading * start.midpoint(end)).as_vec2();
    let half = Vec2::new((end - start) as f32 / 2.0 + overhang, width / 2.0);
    let figure = Figure { geometry: Geometry::rounded(half, radius, None), tint, glow };
    painter.figure(Pose { position, heading: heading.as_vec2() }, figure);
}

fn polygon(
    numbers: &Numbers,
    pose: Pose,
    points: &[Vec2],
    earcut: &mut Earcut<f64>,
    painter: &mut Painter,
) {
    let ((fill, border), glow) = (paints(numbers), numbers.glow != 0);
    let placed = |point: &Vec2| pose.heading.rotate(*point * numbers.scale);
    let mut points: Vec<Vec2> = points.iter().map(placed).collect();
    points.dedup();
    if points.first() == points.last() {
        points.pop();
    }
    if !points.iter().all(|point| point.is_finite()) {
        return;
    }
    let count = points.len();
    if let Some(tint) = fill {
        let mut indices: Vec<usize> = Vec::new();
        earcut.earcut(points.iter().map(|it| it.as_dvec2().to_array()), &[], &mut indices);
        for corners in indices.as_chunks().0 {
            let geometry = Geometry::triangle(&points, *corners);
            painter.figure(Pose::upright(pose.position), Figure { geometry, tint, glow });
        }
    }
    if let Some((width, tint)) = border {
        let stroke = Stroke { width, radius: width, overhang: width / 2.0, tint, glow };
        for (at, from) in points.iter().enumerate() {
            line(pose.position + *from, pose.position + points[(at + 1) % count], stroke, painter);
        }
    }
}
