//! Paints a draw list on the CPU, as the window's shaders do on the GPU.

use rustc_hash::FxHashMap;
use tiny_skia::{FilterQuality, Paint, Pattern, Pixmap, PixmapPaint, Rect, SpreadMode, Transform};

use super::figure::Figure;
use super::{DrawList, Instance, Look, Style, Texture};
use crate::math::Vec2;

/// A picture of the list, letterboxed if its shape differs. `None` if none can have that size.
pub fn rasterize(list: &DrawList, width: u32, height: u32) -> Option<Pixmap> {
    let whole = Vec2::new(width as f32, height as f32);
    let zoom = (whole / list.size).min_element();
    if list.pixel_art && zoom >= 1.0 {
        return enlarged(list, zoom as usize, width, height);
    }
    let fitted = (list.size * zoom).round().max(Vec2::ONE);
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

/// With each unit as a square of whole pixels, in the middle of the picture.
fn enlarged(list: &DrawList, zoom: usize, width: u32, height: u32) -> Option<Pixmap> {
    let small = stretched(list, list.size.x as u32, list.size.y as u32)?;
    let mut canvas = Pixmap::new(width, height)?;
    canvas.fill(tiny_skia::Color::BLACK);
    let margin = |whole: u32, part: u32| (whole as usize).saturating_sub(part as usize * zoom) / 2;
    let (left, top) = (margin(width, small.width()), margin(height, small.height()));
    let rows = canvas.pixels_mut().chunks_mut(width as usize).skip(top);
    let sources = small.pixels().chunks(small.width() as usize);
    for (to, from) in rows.zip(sources.flat_map(|row| std::iter::repeat_n(row, zoom))) {
        to[left..].chunks_mut(zoom).zip(from).for_each(|(run, pixel)| run.fill(*pixel));
    }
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
            let style = match list.look(instance) {
                Look::Picture(style) => style,
                Look::Figure(figure) => {
                    paint_figure(figure, instance, zoom, list.pixel_art, canvas);
                    continue;
                }
            };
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

/// With `is_hard`, a pixel is either covered or not.
fn paint_figure(
    figure: &Figure,
    instance: &Instance,
    zoom: Vec2,
    is_hard: bool,
    canvas: &mut Pixmap,
) {
    let (position, heading) = (instance.position(), instance.heading());
    let hull = figure.geometry.hull(heading).map(|corner| (position + corner) * zoom);
    let (tint, width) = (figure.tint.0.map(share), canvas.width() as usize);
    let top = hull.iter().fold(f32::MAX, |top, corner| top.min(corner.y)) - 1.0;
    let bottom = hull.iter().fold(0.0_f32, |bottom, corner| bottom.max(corner.y)) + 2.0;
    let rows = canvas.data_mut().as_chunks_mut::<4>().0.chunks_mut(width).enumerate();
    for (y, row) in rows.take(bottom as usize).skip(top as usize) {
        let (left, right) = span_of(&hull, y as f32 - 0.5, y as f32 + 1.5);
        let pixels = row.iter_mut().enumerate().take((right + 2.0) as usize);
        for (x, pixel) in pixels.skip((left - 1.0) as usize) {
            let point = (Vec2::new(x as f32, y as f32) + 0.5) / zoom - position;
            let covered = figure.geometry.coverage(point, heading, zoom.x);
            let alpha = tint[3] * if is_hard { f32::from(covered >= 0.5) } else { covered };
            if alpha > 0.0 {
                let hides = if figure.glow { 0.0 } else { alpha };
                let light = [tint[0] * alpha, tint[1] * alpha, tint[2] * alpha, hides];
                for (part, light) in pixel.iter_mut().zip(light) {
                    *part = (f32::from(*part) * (1.0 - hides) + light * 255.0 + 0.5) as u8;
                }
            }
        }
    }
}

/// How far left and right a convex polygon reaches between two heights.
fn span_of(hull: &[Vec2; 4], top: f32, bottom: f32) -> (f32, f32) {
    let mut span = (f32::MAX, f32::MIN);
    for (from, to) in hull.iter().zip(hull.iter().cycle().skip(1)) {
        if from.y.min(to.y) <= bottom && from.y.max(to.y) >= top {
            let cut = |end: &Vec2| match end.y.clamp(top, bottom) {
                y if y == end.y => end.x,
                y => from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y)),
            };
            span = (span.0.min(cut(from)).min(cut(to)), span.1.max(cut(from)).max(cut(to)));
        }
    }
    span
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
