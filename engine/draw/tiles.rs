//! A Tiled map's layers.

use rustc_hash::FxHashMap;

use super::artist::Instant;
use super::{DrawList, Instance, Part, Style, Texture};
use crate::math::Vec2;
use crate::scene::map::{Stamp, TileMap};

/// Behind solids; and in front of players, but never hiding a hostile missile.
const BACK_LAYER: i32 = -10;
const FRONT_LAYER: i32 = 12;

/// The batch and style of each tile, by its number and half size, on the layer in hand.
#[derive(Clone, Default)]
pub struct Tiles(FxHashMap<(u32, [u32; 2]), (usize, u32)>);

impl Tiles {
    pub fn draw(&mut self, map: &TileMap, now: Instant, list: &mut DrawList) {
        for (index, layer) in (0..).zip(&map.layers) {
            let depth = if layer.in_front { FRONT_LAYER } else { BACK_LAYER };
            self.0.clear();
            layer.visit(list.view(), |stamp| {
                let (heading, half) = turned(&stamp);
                let key = (stamp.tile, half.to_array().map(f32::to_bits));
                let (batch, style) = *self.0.entry(key).or_insert_with(|| {
                    let frame = map.frame(stamp.tile, now.seconds());
                    let (corner, size) = (frame.source.min, frame.source.size());
                    let source = [corner.x, corner.y, size.x, size.y].map(|pixels| pixels as u16);
                    let style =
                        Style { half, source, tint: layer.tint, flash: 0, glow: layer.additive };
                    let texture = Texture::art(&map.images[frame.image], false);
                    (list.batch(depth, Part::Map(index), &texture), list.style(style))
                });
                let position = stamp.area.min.midpoint(stamp.area.max) - list.corner;
                list.batches[batch].instances.push(Instance::new(position, heading, style));
            });
        }
    }
}

/// Tiled's three flips, as a heading and a signed half size.
fn turned(Stamp { area, flips, .. }: &Stamp) -> (Vec2, Vec2) {
    let sign = |flips: bool| if flips { -0.5 } else { 0.5 };
    let half = area.size() * Vec2::new(sign(flips.horizontal), sign(flips.vertical));
    if flips.diagonal { (Vec2::Y, Vec2::new(half.y, -half.x)) } else { (Vec2::X, half) }
}
