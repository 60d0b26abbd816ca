//! A long exposure: the path of every entity over many ticks, as lines of light.

use rustc_hash::FxHashMap;
use tiny_skia::Pixmap;

use super::{DrawList, Part, raster};
use crate::components::EntityId;
use crate::math::Vec2;

/// The light that one pass leaves on a pixel.
const BRIGHTNESS: f32 = 0.55;
/// A step longer than this share of the screen is a jump, and leaves no line.
const LONGEST_STEP: f32 = 0.25;

pub struct Exposure {
    width: usize,
    light: Vec<[f32; 3]>,
    last_seen: FxHashMap<EntityId, Vec2>,
}

impl Exposure {
    pub fn new(width: u32, height: u32) -> Self {
        let light = vec![[0.0; 3]; width as usize * height as usize];
        Self { width: width as usize, light, last_seen: FxHashMap::default() }
    }

    /// Takes in the next frame, from an artist that keeps ids.
    pub fn add(&mut self, list: &DrawList) {
        let zoom = self.width as f32 / list.size.x;
        let before = std::mem::take(&mut self.last_seen);
        for (id, instance, style) in list.entities() {
            let to = instance.position() * zoom;
            // An entity's first picture stands for it.
            if *self.last_seen.entry(id).or_insert(to) == to
                && let Some(from) = before.get(&id)
                && from.distance(to) < LONGEST_STEP * self.width as f32
            {
                let [red, green, blue, _] = style.tint.0;
                // A little of every colour, so that where many paths meet it burns to white.
                self.line(*from, to, [red, green, blue].map(|it| 0.06 + f32::from(it) / 255.0));
            }
        }
    }

    fn line(&mut self, from: Vec2, to: Vec2, color: [f32; 3]) {
        let steps = (2.0 * from.distance(to)).ceil();
        let strength = BRIGHTNESS * from.distance(to) / steps;
        for step in 0..steps as u32 {
            let point = from.lerp(to, (step as f32 + 0.5) / steps) - 0.5;
            for corner in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|by| point.floor() + by) {
                if corner.min_element() >= 0.0
                    && corner.x < self.width as f32
                    && let Some(pixel) =
                        self.light.get_mut(corner.y as usize * self.width + corner.x as usize)
                {
                    let share = (1.0 - (point - corner).abs()).element_product() * strength;
                    pixel.iter_mut().zip(color).for_each(|(light, color)| *light += color * share);
                }
            }
        }
    }

    /// The paths over the last frame's scenery, and under the rest of it.
    pub fn develop(&self, last: &DrawList) -> Option<Pixmap> {
        let (mut scenery, mut rest) = (last.clone(), last.clone());
        scenery.batches.retain(|batch| batch.part < Part::Entities);
        rest.batches.retain(|batch| batch.part >= Part::Entities);
        let height = self.light.len().checked_div(self.width)?;
        let mut canvas = raster::stretched(&scenery, self.width as u32, height as u32)?;
        for (pixel, light) in canvas.data_mut().as_chunks_mut::<4>().0.iter_mut().zip(&self.light) {
            for (channel, light) in pixel.iter_mut().zip(light) {
                *channel += (f32::from(255 - *channel) * light / (light + 1.0)) as u8;
            }
        }
        raster::paint(&rest, &mut canvas);
        Some(canvas)
    }
}
