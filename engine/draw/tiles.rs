//! A Tiled map's layers.

use rustc_hash::FxHashMap;

use super::instant::Instant;
use super::list::faded;
use super::{DrawList, Instance, Part, Style, Texture};
use crate::math::Vec2;
use crate::scene::map::{Repainted, Stamp};
use crate::world::World;

/// Behind solids; and in front of players, but never hiding a hostile missile.
const BACK_LAYER: i32 = -10;
const FRONT_LAYER: i32 = 12;

/// A tile, its half size, its opacity and its pass.
type Key = (u32, [u32; 2], u8, u32);

/// The batch and style of each stamp on the layer in hand.
#[derive(Clone, Default)]
pub struct Tiles(FxHashMap<Key, (usize, u32)>);

impl Tiles {
    pub fn draw(&mut self, world: &World, now: Instant, list: &mut DrawList) {
        let Some(map) = &world.scene().map else { return };
        let (mut first_pass, as_painted) = (0, Repainted::new());
        for (index, layer) in map.layers.iter().enumerate() {
            let repainted = world.changed_tiles().and_then(|tiles| tiles.art.get(&index));
            let depth = if layer.in_front { FRONT_LAYER } else { BACK_LAYER };
            self.0.clear();
            layer.visit_repainted(list.view(), repainted.unwrap_or(&as_painted), |stamp| {
                let (mut heading, half) = turned(&stamp);
                if stamp.rotation != 0.0 {
                    heading = heading.rotate(Vec2::from_angle(stamp.rotation));
                }
                let key =
                    (stamp.tile, half.to_array().map(f32::to_bits), stamp.opacity, stamp.pass);
                let (batch, style) = *self.0.entry(key).or_insert_with(|| {
                    let frame = map.frame(stamp.tile, now.seconds());
                    let (corner, size) = (frame.source.min, frame.source.size());
                    let source = [corner.x, corner.y, size.x, size.y].map(|pixels| pixels as u16);
                    let tint = faded(layer.tint, f32::from(stamp.opacity) / 255.0);
                    let style = Style { half, source, tint, flash: 0, glow: layer.additive };
                    let texture = Texture::art(&map.images[frame.image], false);
                    let part = Part::Map(first_pass + stamp.pass);
                    (list.batch(depth, part, &texture), list.style(style))
                });
                let position = stamp.area.min.midpoint(stamp.area.max) - list.corner;
                list.batches[batch].instances.push(Instance::new(position, heading, style));
            });
            first_pass += layer.passes;
        }
    }
}

/// Tiled's three flips, as a heading and a signed half size.
fn turned(Stamp { area, flips, .. }: &Stamp) -> (Vec2, Vec2) {
    let sign = |flips: bool| if flips { -0.5 } else { 0.5 };
    let half = area.size() * Vec2::new(sign(flips.horizontal), sign(flips.vertical));
    if flips.diagonal { (Vec2::Y, Vec2::new(half.y, -half.x)) } else { (Vec2::X, half) }
}
