//! What bodies and solids remember from one tick to the next.

use serde::{Deserialize, Serialize};

use super::{EntityId, HitboxComponent, TransformComponent};
use crate::math::{DVec2, Vec2, trig};

/// A written position that is no further than this along either axis is a step of some movement.
/// Any further, and the entity has been put somewhere else.
pub const LONGEST_STEP: f32 = 32.0;

/// Where an entity and its bounding box were, which tells what a script has changed since.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub position: Vec2,
    /// From the position to the box's centre.
    pub offset: Vec2,
    pub half: Vec2,
}

impl Placement {
    pub fn of(transform: &TransformComponent, hitbox: &HitboxComponent) -> Self {
        let (shape, offset) = hitbox.shape(|| trig::direction(transform.rotation));
        Self { position: transform.position(), offset, half: shape.extent() }
    }
}

/// A side of a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

impl Side {
    /// The one toward which the sign of `way` points on an axis.
    pub fn toward(axis: usize, way: f64) -> Self {
        [[Self::Left, Self::Right], [Self::Top, Self::Bottom]][axis][usize::from(way > 0.0)]
    }

    /// The one that meets a face with this normal most squarely.
    pub fn meeting(normal: DVec2) -> Self {
        let axis = usize::from(normal.y.abs() >= normal.x.abs());
        Self::toward(axis, -normal[axis])
    }

    /// The normal of a level or upright face that it meets.
    pub fn normal(self) -> DVec2 {
        [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y][self as usize]
    }

    pub fn axis(self) -> usize {
        self as usize / 2
    }

    pub fn sign(self) -> f64 {
        if matches!(self, Self::Right | Self::Bottom) { 1.0 } else { -1.0 }
    }

    pub fn opposite(self) -> Self {
        Self::toward(self.axis(), -self.sign())
    }
}

/// A solid that has come into a body that had nowhere to go. Once the two overlap, nothing else
/// tells on which side of it the body belongs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crusher {
    pub solid: EntityId,
    /// The side of the body by which it came in.
    pub side: Side,
}
