//! Pixel art: everything on whole units, so that nothing shimmers as it moves.

use super::figure::Geometry;
use super::list::Batch;
use super::shapes::ATLAS;
use super::{DrawList, Look, Part, Style};
use crate::math::Vec2;
use crate::world::World;

/// Sums that should give the same half differ in their last bits, and must still round alike.
const NUDGE: f32 = 1.0 / 128.0;
/// A camera whose speed is within this share of its subject's is keeping up with it.
const KEEPING_UP: f32 = 0.1;

fn nearest(point: Vec2) -> Vec2 {
    (point + (0.5 + NUDGE)).floor()
}

/// The whole units at which the camera stands, `between` two ticks. While it keeps up with what it
/// follows, both step on the same frames; rounded apart, the hero would shake by a pixel.
pub fn camera_corner(world: &World, corner: Vec2, between: f32) -> Vec2 {
    let Some([before, now]) = world.followed_step() else { return nearest(corner) };
    let (subject, step) = (before.lerp(now, between), now - before);
    let slip = (world.view().min - world.camera().previous - step).abs();
    let in_step = nearest(subject) - nearest(subject - corner);
    Vec2::select(slip.cmplt(step.abs() * KEEPING_UP), in_step, nearest(corner))
}

/// Moves each picture so that its edges lie between pixels.
pub fn snap(list: &mut DrawList) {
    let mut batches = std::mem::take(&mut list.batches);
    for Batch { part, texture, instances, .. } in &mut batches {
        let is_tiled = *part < Part::Entities && !texture.is_ink();
        let is_atlas = texture.is(&ATLAS.texture);
        for instance in instances {
            let half = match list.look(instance) {
                // These are pieces of one picture, which rounding would pull apart.
                Look::Picture(style) if is_tiled && (2.0 * style.half).fract() != Vec2::ZERO => {
                    continue;
                }
                Look::Picture(style) if is_atlas && is_of_a_laser(style) => continue,
                Look::Figure(_) if part.is_entities() => continue,
                Look::Picture(style) => style.half.abs(),
                Look::Figure(figure) => match figure.geometry {
                    Geometry::Box { half, .. } => half,
                    Geometry::Triangle { .. } => Vec2::ZERO,
                },
            };
            let half = match instance.heading {
                [_, 0] => half,
                [0, _] => Vec2::new(half.y, half.x),
                _ => Vec2::ZERO,
            };
            // The centre is rounded first, so that pictures of odd and even sizes step together.
            let corner = (nearest(instance.position()) - half + (0.5 - NUDGE)).floor();
            instance.position = (corner + half).into();
        }
    }
    list.batches = batches;
}

fn is_of_a_laser(style: &Style) -> bool {
    let [x, y, ..] = style.source;
    let holds = |[left, top, width, _]: [u16; 4]| top == y && (left..left + width).contains(&x);
    holds(ATLAS.beam.source) || holds(ATLAS.ribbon.source)
}
