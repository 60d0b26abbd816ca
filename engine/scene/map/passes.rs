//! Keeps overlapping stamps in their order, though each image's are painted together.

use rustc_hash::FxHashMap;

use super::art::{Stamp, TileMap};
use crate::math::Vec2;

/// Overlap is judged on a grid with this many squares to the side of the largest stamp.
const SQUARES: f32 = 4.0;

/// Puts each stamp in a later pass than any earlier one of another image that it may overlap.
pub fn assign(stamps: &mut [Stamp], map: &TileMap) {
    // An animation that goes from image to image has an order only with itself.
    let image_of = |(tile, frames): (usize, &Vec<super::art::Frame>)| {
        let first = frames[0].image;
        if frames.iter().all(|frame| frame.image == first) { first } else { usize::MAX - tile }
    };
    let mut images = FxHashMap::default();
    for stamp in stamps.iter() {
        let tile = stamp.tile as usize;
        images.entry(stamp.tile).or_insert_with(|| image_of((tile, &map.tiles[tile])));
    }
    if images.values().min() == images.values().max() {
        return;
    }
    let largest = stamps.iter().fold(Vec2::ONE, |most, stamp| most.max(stamp.bounds().size()));
    let square = largest / SQUARES;
    // The last pass in each square, which has one image there.
    let mut tops: FxHashMap<(i32, i32), (u32, usize)> = FxHashMap::default();
    for stamp in stamps {
        let (bounds, image) = (stamp.bounds(), images[&stamp.tile]);
        let (first, end) = ((bounds.min / square).floor(), (bounds.max / square).ceil());
        // Far from the origin, rounding can make a stamp seem larger.
        let end = end.min(first + SQUARES + 1.0);
        let row = |y| (first.x as i32..end.x as i32).map(move |x| (x, y));
        let squares = || (first.y as i32..end.y as i32).flat_map(row);
        let below = squares().filter_map(|at| tops.get(&at));
        stamp.pass =
            below.map(|(pass, other)| pass + u32::from(*other != image)).max().unwrap_or(0);
        tops.extend(squares().map(|at| (at, (stamp.pass, image))));
    }
}
