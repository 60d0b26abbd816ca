//! Parallax layers: repeating images and fields of stars.

use std::f32::consts::TAU;

use super::instant::Instant;
use super::list::faded;
use super::random::Random;
use super::shapes::ATLAS;
use super::{DrawList, Instance, Part, Style, Texture};
use crate::assets::Image;
use crate::math::{DVec2, Vec2};
use crate::scene::{Parallax, Scene};

/// How many distances the stars of a field are at.
const DEPTHS: u32 = 5;
/// The most copies of an image along each side of the screen.
const MAX_REPEATS: f64 = 256.0;

pub fn draw(scene: &Scene, now: Instant, list: &mut DrawList) {
    for (index, layer) in (0..).zip(&*scene.settings.parallax) {
        let drift = DVec2::new(layer.vx.into(), layer.vy.into()) * now.seconds();
        let shift = drift - list.corner.as_dvec2() * f64::from(layer.scroll);
        match layer.image.as_ref().and_then(|path| scene.media.images.get(path)) {
            Some(image) => {
                let texture = Texture::art(image, layer.smooth);
                let batch = list.batch(layer.layer, Part::Parallax(index), &texture);
                repeat(layer, image, shift, batch, list);
            }
            None => stars(layer, index, shift, list),
        }
    }
}

fn repeat(layer: &Parallax, image: &Image, shift: DVec2, batch: usize, list: &mut DrawList) {
    let size = Vec2::new(image.width as f32, image.height as f32) * layer.scale;
    let origin = shift + DVec2::new(layer.x.into(), layer.y.into());
    let centres = |axis: usize, repeats: bool| {
        let (step, screen) = (f64::from(size[axis]), f64::from(list.size[axis]));
        let first = if repeats { origin[axis].rem_euclid(step) - step } else { origin[axis] };
        let count = if repeats { ((screen - first) / step).ceil().min(MAX_REPEATS) } else { 1.0 };
        (0..count as u32).map(move |copy| (first + (f64::from(copy) + 0.5) * step) as f32)
    };
    let (columns, rows) = (centres(0, layer.repeat_x), centres(1, layer.repeat_y));
    let source = [0, 0, image.width as u16, image.height as u16];
    let style = Style { half: size / 2.0, source, tint: layer.tint, flash: 0, glow: layer.glow };
    for y in rows {
        columns.clone().for_each(|x| list.add(batch, Vec2::new(x, y), Vec2::X, style));
    }
}

fn stars(layer: &Parallax, index: u32, shift: DVec2, list: &mut DrawList) {
    let batch = list.batch(layer.layer, Part::Parallax(index), &ATLAS.texture);
    let (cell, mut random) = (ATLAS.cell(layer.shape), Random::new(index.into()));
    // Stars wrap round just out of sight.
    let margin = f64::from(cell.span.max_element() * layer.size / 2.0);
    let field = list.size.as_dvec2() + 2.0 * margin;
    let mut placed = 0;
    for depth in 1..=DEPTHS {
        let nearness = depth as f32 / DEPTHS as f32;
        let tint = faded(layer.tint, 0.25 + 0.75 * nearness);
        let style = cell.style(layer.size * (0.4 + 0.6 * nearness) / 2.0, tint);
        let style = list.style(Style { glow: layer.glow, ..style });
        // Most are far away.
        let until = (layer.stars as f32 * nearness.sqrt()) as u32;
        for _ in std::mem::replace(&mut placed, until)..until {
            let home = DVec2::new(random.share().into(), random.share().into()) * field;
            let pace = nearness - random.share() * 0.5 / DEPTHS as f32;
            let position = (home + shift * f64::from(pace)).rem_euclid(field) - margin;
            let turn = random.share() * TAU;
            let is_cloud = layer.shape == crate::components::SpriteShape::Cloud;
            let heading = if is_cloud { Vec2::from_angle(turn) } else { Vec2::X };
            list.batches[batch].instances.push(Instance::new(position.as_vec2(), heading, style));
        }
    }
}
