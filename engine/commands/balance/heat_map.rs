//! A picture of where players were hit.

use image::{Rgb, RgbImage};

use crate::math::Vec2;

/// The longer side, and the reach of one hit, in pixels.
const SIDE: f32 = 960.0;
const REACH: i32 = 28;
const GRID: u32 = 60;
/// From no hits to the most.
const RAMP: [[f32; 3]; 5] = [
    [10.0, 12.0, 26.0],
    [84.0, 24.0, 120.0],
    [200.0, 52.0, 84.0],
    [250.0, 150.0, 30.0],
    [255.0, 252.0, 200.0],
];

/// `hits` are shares of `area`. One outside it is drawn at its edge.
pub fn draw(area: Vec2, hits: impl Iterator<Item = Vec2>) -> RgbImage {
    let size = (area / area.max_element() * SIDE).round().max(Vec2::ONE);
    let (width, height) = (size.x as i32, size.y as i32);
    let mut heat = vec![0.0_f32; (width * height) as usize];
    for hit in hits {
        let centre = (hit.max(Vec2::ZERO).min(Vec2::ONE) * size).to_array();
        let [centre_x, centre_y] = centre.map(|pixel| pixel as i32);
        for y in (centre_y - REACH).max(0)..(centre_y + REACH).min(height) {
            for x in (centre_x - REACH).max(0)..(centre_x + REACH).min(width) {
                let far = ((x - centre_x).pow(2) + (y - centre_y).pow(2)) as f32;
                let near = (1.0 - far / (REACH * REACH) as f32).max(0.0);
                heat[(y * width + x) as usize] += near * near * near;
            }
        }
    }
    let most = heat.iter().copied().fold(1.0, f32::max);
    RgbImage::from_fn(width as u32, height as u32, |x, y| {
        // The root keeps a lone hit visible beside a hot spot.
        let level = (heat[(y * width as u32 + x) as usize] / most).sqrt() * (RAMP.len() - 1) as f32;
        let below = (level as usize).min(RAMP.len() - 2);
        let line = if x % GRID == 0 || y % GRID == 0 { 14.0 } else { 0.0 };
        Rgb(std::array::from_fn(|channel| {
            let (from, to) = (RAMP[below][channel], RAMP[below + 1][channel]);
            (from + (to - from) * (level - below as f32) + line) as u8
        }))
    })
}
