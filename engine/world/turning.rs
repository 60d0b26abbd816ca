//! What a capsule remembers of the way that it faced, so that its turn can be swept.

use super::World;
use crate::components::{
    EntityId, HitboxComponent, LaserComponent, MissileComponent, ParentComponent,
    TransformComponent,
};
use crate::math::{Vec2, trig};

/// A laser that is within this many radians of its rotation already points that way.
const ALIGNED: f32 = 1e-4;

/// On every entity whose hitbox is a capsule, and no other: the rest pay nothing for it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Turning {
    /// The way that it faced as this tick began, if it has turned since and has not jumped.
    pub from: Option<Vec2>,
    /// Its facing and its position as the last tick ended.
    pub last: Option<(Vec2, Vec2)>,
    /// For a child that turns with its parent, the rotation that it last followed.
    pub followed: Option<f32>,
}

impl World {
    pub(super) fn derive_turning(&mut self, id: EntityId) {
        let is_capsule = self.get(id).is_some_and(HitboxComponent::is_capsule);
        if is_capsule == self.get::<Turning>(id).is_some() {
            return;
        }
        if is_capsule { self.attach(id, Turning::default()) } else { self.detach::<Turning>(id) }
    }

    /// A straight laser points along a `rotation` that is written to it.
    pub(super) fn point_laser(&mut self, id: EntityId) -> Option<()> {
        self.get::<Turning>(id).and(self.get::<LaserComponent>(id))?;
        let is_held = self.get(id).is_some_and(|link: &ParentComponent| link.rotate);
        let wanted = trig::direction(self.get::<TransformComponent>(id)?.rotation);
        let mut missile = *self.get::<MissileComponent>(id)?;
        if !is_held && missile.direction().distance(wanted) > ALIGNED {
            missile.point(wanted);
            self.steer_missile(id, missile);
        }
        Some(())
    }
}
