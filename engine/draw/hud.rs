//! The HUD's texts, bars and pictures, and what is round the playfield.

use super::figure::{Figure, Geometry};
use super::image::Image;
use super::instant::Instant;
use super::list::{faded, mixed, shaded};
use super::painter::{Painter, Pose};
use super::shapes::ATLAS;
use super::text::TextStyle;
use super::{Part, Style};
use crate::math::{Aabb, Vec2};
use crate::schema::Color;
use crate::state::{Anchor, HudContent, HudOptions, Picture, TEXT_SIZE};
use crate::world::World;

const FADE_SECONDS: f32 = 0.3;
const BAR_WIDTH: f32 = 200.0;
/// Under every layer that a script may ask for. What is placed in the world goes as far under that.
const SURROUND_LAYER: i32 = -5000;

pub fn draw(world: &World, now: Instant, painter: &mut Painter) {
    let scene = world.scene();
    if let Some(playfield) = &scene.settings.playfield {
        surround(playfield.area(), playfield.surround, painter);
    }
    for item in world.hud().items.values().filter(|item| item.is_shown_on(now.tick)) {
        let options = &item.options;
        let (origin, layer) = match options.anchor {
            Anchor::World if scene.settings.playfield.is_some() => {
                (-painter.list.corner, options.layer + 2 * SURROUND_LAYER)
            }
            Anchor::World => (-painter.list.corner, options.layer),
            anchor => (painter.list.size * anchor.share(), options.layer),
        };
        let left = item.gone_on.map_or(f32::MAX, |tick| (tick - now.tick) as f32 / now.rate);
        let spot = Spot {
            point: origin + Vec2::new(options.x, options.y),
            align: options.align.unwrap_or(options.anchor).share(),
            opacity: (left / FADE_SECONDS).min(1.0),
        };
        match &item.content {
            HudContent::Text(text) => {
                let style = TextStyle {
                    size: options.size.unwrap_or(TEXT_SIZE),
                    width: options.width,
                    align: spot.align,
                    tint: faded(options.tint, spot.opacity),
                    glow: false,
                    outline: options.outline,
                    outline_tint: options.outline_tint,
                    letters: options.letters,
                };
                let font = scene.media.fonts.get(options.font.as_deref());
                painter.at(layer, Part::Text).text(font, text, Pose::upright(spot.point), &style);
            }
            HudContent::Bar(share) => bar(*share, options, spot, painter.at(layer, Part::Bars)),
            HudContent::Icons(name, count) => {
                let picture = Picture { name: name.clone(), animation: options.animation.clone() };
                if let Some(image) = Image::of(scene, &picture, options.frame, now.seconds()) {
                    icons(&image, *count, options, spot, painter.at(layer, Part::Images));
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Spot {
    point: Vec2,
    /// How far across and down the item is the point of it that stands there.
    align: Vec2,
    opacity: f32,
}

/// Covers whatever of the world reaches out of the playfield.
fn surround(Aabb { min, max }: Aabb, Color([red, green, blue, _]): Color, painter: &mut Painter) {
    // The four panels overlap each other and the screen's edge, so that no seam shows.
    let (low, high) = (Vec2::splat(-8.0), painter.list.size + 8.0);
    let (min, max) = if painter.list.pixel_art { (min.round(), max.round()) } else { (min, max) };
    let panels = [
        (low, high.with_x(min.x)),
        (low, high.with_y(min.y)),
        (low.with_x(max.x), high),
        (low.with_y(max.y), high),
    ];
    for (from, to) in panels {
        let geometry = Geometry::rounded((to - from) / 2.0, 0.0, None);
        let figure = Figure { geometry, tint: Color([red, green, blue, 255]), glow: false };
        painter.at(SURROUND_LAYER, Part::Overlay).figure(Pose::upright(from.midpoint(to)), figure);
    }
}

fn bar(share: f32, options: &HudOptions, spot: Spot, painter: &mut Painter) {
    let size = Vec2::new(options.width.unwrap_or(BAR_WIDTH), options.height);
    let corner = spot.point - size * spot.align;
    let mut rectangle = |corner: Vec2, size: Vec2, tint: Color| {
        let style = ATLAS.rectangle(size / 2.0, faded(tint, spot.opacity));
        painter.picture(&ATLAS.texture, Pose::upright(corner + size / 2.0), style);
    };
    let (tint, alpha) = (options.tint, options.tint.0[3]);
    let track = faded(mixed(Color([4, 5, 12, alpha]), tint, 0.16), 0.85);
    rectangle(corner - 1.0, size + 2.0, track);
    let share = share.clamp(0.0, 1.0);
    if share > 0.0 {
        let upright = size.y > size.x;
        let filled = size * if upright { Vec2::new(1.0, share) } else { Vec2::new(share, 1.0) };
        let corner = corner + Vec2::Y * (size.y - filled.y);
        rectangle(corner, filled, tint);
        let thickness = size.min_element() * 0.3;
        let gleam = if upright { filled.with_x(thickness) } else { filled.with_y(thickness) };
        if thickness < 8.0 {
            rectangle(corner, gleam, faded(Color([255, 255, 255, alpha]), 0.35));
        }
    }
}

fn icons(image: &Image, count: f32, options: &HudOptions, spot: Spot, painter: &mut Painter) {
    let scale = image.scale_for(options.size);
    let (slots, step) =
        ((count.ceil() as u32).max(options.max), image.size * scale + options.spacing);
    let fitting = options.width.map_or(slots, |width| ((width + options.spacing) / step.x) as u32);
    let columns = fitting.min(slots).max(1);
    let grid = Vec2::new(columns as f32, slots.div_ceil(columns) as f32);
    let first = spot.point - (grid * step - options.spacing) * spot.align + image.centre * scale;
    let full = image.style(Vec2::splat(scale), faded(options.tint, spot.opacity), false);
    for slot in 0..slots {
        let place = Vec2::new((slot % columns) as f32, (slot / columns) as f32);
        let (pose, share) = (Pose::upright(first + place * step), count - slot as f32);
        if share < 1.0 && slot < options.max {
            let tint = faded(shaded(full.tint, 0.35), 0.7);
            painter.picture(&image.texture, pose, Style { tint, ..full });
        }
        // Part of an icon is cut off between its pixels, as a share of its box.
        let [left, top, width, height] = full.source;
        let cut = 0.5 + (share * image.size.x - image.centre.x) * scale / (2.0 * full.half.x);
        let kept =
            if share >= 1.0 { width } else { ((cut * f32::from(width)).round() as u16).min(width) };
        if share > 0.0 && kept > 0 {
            let half = full.half.with_x(full.half.x * f32::from(kept) / f32::from(width));
            let style = Style { half, source: [left, top, kept, height], ..full };
            painter.picture(&image.texture, pose.shifted(half - full.half), style);
        }
    }
}
