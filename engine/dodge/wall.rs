//! A solid, as a plan foresees that it will stop the player.

use smallvec::SmallVec;

use crate::components::EntityId;
use crate::math::{Aabb, Vec2};
use crate::systems::collision::Swept;

/// An overlap this thin is rounding.
const SKIN: f32 = 0.01;

pub struct Wall {
    pub id: EntityId,
    from: Vec2,
    to: Vec2,
    /// The player's position is inside while it is behind all of these, each a normal and a distance.
    faces: SmallVec<[(Vec2, f32); 4]>,
    one_way: bool,
    pub bounds: Aabb,
}

impl Wall {
    /// The player's box has the size `2 × half`, and its centre is `offset` from the player.
    pub fn new(id: EntityId, solid: &Swept, one_way: bool, half: Vec2, offset: Vec2) -> Self {
        let whole = solid.shape.extent() + half;
        let faces = match &solid.polygon {
            Some(polygon) => {
                let grown = polygon.grown_by(half.into());
                grown.map(|(normal, distance)| (normal.as_vec2(), distance as f32)).collect()
            }
            None => [Vec2::NEG_Y, Vec2::NEG_X, Vec2::X, Vec2::Y]
                .map(|normal| (normal, normal.abs().dot(whole)))
                .into(),
        };
        let (from, to) = (solid.start - offset, solid.end - offset);
        Self { id, from, to, faces, one_way, bounds: Aabb::spanning(from, to).grown(whole) }
    }

    pub fn holds(&self, point: Vec2) -> bool {
        let is_behind =
            |(normal, distance): &(Vec2, f32)| normal.dot(point - self.to) < distance - 10.0 * SKIN;
        !self.one_way && self.faces.iter().all(is_behind)
    }

    /// Where a step ends, once it has slid along the face that it meets.
    pub fn slide(&self, from: Vec2, to: Vec2) -> Vec2 {
        let (mut entry, mut leaves) = (None::<(f32, Vec2, f32)>, 1.0_f32);
        for &(normal, distance) in &self.faces {
            let before = normal.dot(from - self.from) - distance;
            let after = normal.dot(to - self.to) - distance;
            let share = before / (before - after);
            match (before >= -SKIN, after >= -SKIN) {
                (true, true) => return to,
                (true, false) if entry.is_none_or(|(latest, ..)| share > latest) => {
                    entry = Some((share, normal, after));
                }
                (false, true) => leaves = leaves.min(share),
                _ => {}
            }
        }
        match entry {
            Some((share, normal, depth)) if share < leaves && (!self.one_way || normal.y < 0.0) => {
                to - normal * depth
            }
            _ => to,
        }
    }
}
