//! The HUD's texts and bars.

use super::font::Font;
use super::instant::Instant;
use super::list::{faded, mixed};
use super::shapes::ATLAS;
use super::{DrawList, Part, Style};
use crate::math::Vec2;
use crate::schema::Color;
use crate::state::{Anchor, HudContent, HudOptions};
use crate::world::World;

/// A line's height, as a share of the text's size.
const LINE: f32 = 1.2;
const FADE_SECONDS: f32 = 0.3;

pub fn draw(world: &World, now: Instant, font: &mut Font, list: &mut DrawList) {
    for item in world.hud().items.values().filter(|item| item.is_shown_on(now.tick)) {
        let options = &item.options;
        let origin = match options.anchor {
            Anchor::World => -list.corner,
            anchor => list.size * anchor.share(),
        };
        let point = origin + Vec2::new(options.x, options.y);
        let left = item.gone_on.map_or(f32::MAX, |tick| (tick - now.tick) as f32 / now.rate);
        let opacity = (left / FADE_SECONDS).min(1.0);
        match &item.content {
            HudContent::Text(text) => write(text, options, point, opacity, font, list),
            HudContent::Bar(share) => bar(*share, options, point, opacity, list),
        }
    }
}

fn write(
    text: &str,
    options: &HudOptions,
    point: Vec2,
    opacity: f32,
    font: &mut Font,
    list: &mut DrawList,
) {
    let (size, share, tint) = (options.size, options.anchor.share(), faded(options.tint, opacity));
    let mut top = point.y - share.y * text.lines().count() as f32 * LINE * size;
    for line in text.lines() {
        let letters = line.chars().map(|letter| if letter.is_whitespace() { ' ' } else { letter });
        let advances = letters.clone().filter_map(|letter| Some(font.glyph(letter)?.0.advance));
        let mut left = point.x - share.x * advances.sum::<f32>() * size;
        for letter in letters {
            let Some((glyph, texture)) = font.glyph(letter) else { continue };
            if letter != ' ' {
                let (half, source) = (glyph.half * size, glyph.source);
                let batch = list.batch(options.layer, Part::Text, texture);
                let style = Style { half, source, tint, flash: 0, glow: false };
                list.add(batch, Vec2::new(left, top) + glyph.centre * size, Vec2::X, style);
            }
            left += glyph.advance * size;
        }
        top += LINE * size;
    }
}

fn bar(share: f32, options: &HudOptions, point: Vec2, opacity: f32, list: &mut DrawList) {
    let size = Vec2::new(options.width, options.height);
    let corner = point - size * options.anchor.share();
    let batch = list.batch(options.layer, Part::Bars, &ATLAS.texture);
    let mut rectangle = |corner: Vec2, size: Vec2, tint: Color| {
        let style = ATLAS.rectangle(size / 2.0, faded(tint, opacity));
        list.add(batch, corner + size / 2.0, Vec2::X, style);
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
