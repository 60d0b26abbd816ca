//! Paints a draw list on the CPU, as the window's shaders do on the GPU.

use rustc_hash::FxHashMap;
use tiny_skia::{FilterQuality, Paint, Pattern, Pixmap, PixmapPaint, Rect, SpreadMode, Transform};

use super::{DrawList, Style, Texture};
use crate::math::Vec2;

/// A picture of the list, letterboxed if its shape differs. `None` if none can have that size.
pub fn rasterize(list: &DrawList, width: u32, height: u32) -> Option<Pixmap> {
    let whole = Vec2::new(width as f32, height as f32);
    let fitted = (list.size * (whole / list.size).min_element()).round().max(Vec2::ONE);
    let margin = ((whole - fitted) / 2.0).floor();
    if margin.max_element() <= 1.0 {
        return stretched(list, width, height);
    }
    let picture = stretched(list, fitted.x as u32, fitted.y as u32)?;
    let mut canvas = Pixmap::new(width, height)?;
    canvas.fill(tiny_skia::Color::BLACK);
    let (plain, unmoved) = (PixmapPaint::default(), Transform::identity());
    canvas.draw_pixmap(margin.x as i32, margin.y as i32, picture.as_ref(), &plain, unmoved, None);
    Some(canvas)
}

pub(super) fn stretched(list: &DrawList, width: u32, height: u32) -> Option<Pixmap> {
    let mut canvas = Pixmap::new(width, height)?;
    let [red, green, blue, alpha] = list.background.0;
    canvas.fill(tiny_skia::Color::from_rgba8(red, green, blue, alpha));
    paint(list, &mut canvas);
    Some(canvas)
}

/// Paints the batches over what is on the canvas.
pub(super) fn paint(list: &DrawList, canvas: &mut Pixmap) {
    let zoom = Vec2::new(canvas.width() as f32, canvas.height() as f32) / list.size;
    for batch in &list.batches {
        let mut stamps = FxHashMap::default();
        for instance in &batch.instances {
            let style = &list.styles[instance.style as usize];
            let stamp = stamps.entry(instance.style);
            let Some((stamp, quality)) =
                stamp.or_insert_with(|| stamp_of(&batch.texture, style, zoom.x))
            else {
                continue;
            };
            let (pixels, heading) = (size_of_pixmap(stamp), instance.heading());
            let step = 2.0 * style.half / pixels;
            let (right, down) = (heading * step.x * zoom, heading.perp() * step.y * zoom);
            let corner = instance.position() * zoom - (right * pixels.x + down * pixels.y) / 2.0;
            let place = Transform::from_row(right.x, right.y, down.x, down.y, corner.x, corner.y);
            let pattern =
                |place| Pattern::new(stamp.as_ref(), SpreadMode::Pad, *quality, 1.0, place);
            let paint =
                |place| Paint { shader: pattern(place), anti_alias: false, ..Paint::default() };
            let Some(bounds) = Rect::from_xywh(0.0, 0.0, pixels.x, pixels.y) else { continue };
            if heading.y != 0.0 {
                canvas.fill_rect(bounds, &paint(Transform::identity()), place, None);
            } else if let Some(covered) = bounds.transform(place).and_then(pixels_within) {
                canvas.fill_rect(covered, &paint(place), Transform::identity(), None);
            }
        }
    }
}

/// The pixels whose centres are inside, so that neighbouring tiles meet with no seam.
fn pixels_within(area: Rect) -> Option<Rect> {
    let edge = |at: f32| (at - 0.499).ceil().clamp(0.0, u16::MAX.into());
    let [left, top, right, bottom] =
        [area.left(), area.top(), area.right(), area.bottom()].map(edge);
    Rect::from_ltrb(left, top, right, bottom).filter(|_| left < right && top < bottom)
}

fn size_of_pixmap(pixmap: &Pixmap) -> Vec2 {
    Vec2::new(pixmap.width() as f32, pixmap.height() as f32)
}

/// A style's picture in its colours, at about the size that it is shown.
fn stamp_of(texture: &Texture, style: &Style, zoom: f32) -> Option<(Pixmap, FilterQuality)> {
    let [left, top, width, height] = style.source.map(usize::from);
    let shrink = Vec2::new(width as f32, height as f32) / (2.0 * style.half.abs() * zoom);
    let wanted = (shrink.max_element().log2() + 0.1) as usize;
    let (level, image) = texture.levels().enumerate().take(wanted.saturating_add(1)).last()?;
    // Cells are aligned to eight pixels at the least; past that, a level would cut them askew.
    let (level, image) = match (left | top | width | height).trailing_zeros() as usize {
        aligned if aligned < level => (aligned, texture.levels().nth(aligned)?),
        _ => (level, image),
    };
    let [left, top, width, height] = [left, top, width, height].map(|pixels| pixels >> level);
    let mut stamp = Pixmap::new(width as u32, height as u32)?;
    let rows = image.rgba.as_chunks::<4>().0.chunks(image.width as usize).skip(top);
    let (tint, flash) = (style.tint.0.map(share), share(style.flash));
    for (to, from) in stamp.data_mut().as_chunks_mut::<4>().0.chunks_mut(width).zip(rows) {
        for (to, from) in to.iter_mut().zip(from.get(left..)?) {
            let texel = from.map(share);
            let alpha = texel[3];
            let light = |at: usize| {
                let color = match texture.is_ink() {
                    true => tint[at] * texel[0] + texel[1],
                    false => tint[at] * texel[at] * alpha,
                };
                color + (alpha - color).max(0.0) * flash
            };
            let hides = if style.glow { 0.0 } else { alpha };
            *to =
                [light(0), light(1), light(2), hides].map(|it| (it * tint[3] * 255.0 + 0.5) as u8);
        }
    }
    let blends = texture.smooth || shrink.max_element() > 1.01;
    Some((stamp, if blends { FilterQuality::Bilinear } else { FilterQuality::Nearest }))
}

fn share(byte: u8) -> f32 {
    f32::from(byte) / 255.0
}
