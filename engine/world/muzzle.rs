//! Missiles that start some way out from their firer. That way is swept on their first tick.

use std::ops::Range;

use super::{Formation, Shot, World};
use crate::components::{
    EntityId, LaserComponent, MissileComponent, ParentComponent, TransformComponent,
};
use crate::math::{Vec2, finite, trig};

/// More than the rounding of a muzzle's position.
const SLACK: f32 = 1.0;

/// What can stop a missile before it gets to its muzzle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    /// It is a weapon's, and meets all that it would in flight.
    Weapon,
    /// It is fired with a `radius`. Solids stop it, but a ring does not hit whom it is laid round.
    Radius,
    /// It has a `radius` about some other point than its firer, and nothing stops it.
    Elsewhere,
}

/// One call's missiles.
#[derive(Clone, Debug)]
pub struct Muzzle {
    pub ids: Range<EntityId>,
    pub firer: EntityId,
    pub firer_at: Vec2,
    pub distance: f32,
    pub way: Way,
}

impl Muzzle {
    /// Not if the missile is held by a parent, is a laser, or has been put elsewhere since.
    pub fn has_way_to(&self, world: &World, id: EntityId) -> bool {
        let is_near = |transform: &TransformComponent| {
            transform.previous.distance(self.firer_at) <= self.distance.abs() + SLACK
        };
        self.way != Way::Elsewhere
            && world.get(id).is_some_and(is_near)
            && world.get::<ParentComponent>(id).is_none()
            && world.get::<LaserComponent>(id).is_none()
    }
}

impl World {
    /// The missiles that have yet to be swept out from their firers, in id order.
    pub fn muzzles(&self) -> &[Muzzle] {
        &self.muzzles
    }

    pub fn clear_muzzles(&mut self) {
        self.muzzles.clear();
    }

    /// Like `fire`, for a formation whose `radius` may not be 0.
    pub fn fire_from_muzzle(
        &mut self,
        firer: EntityId,
        shot: &Shot,
        formation: &Formation,
        way: Way,
    ) {
        let count = formation.count as usize * formation.stack as usize;
        if formation.radius != 0.0 && count > 0 && self.has_room_for(count) {
            let (ids, distance) =
                (self.next_id..self.next_id + count as EntityId, formation.radius);
            self.muzzles.push(Muzzle { ids, firer, firer_at: shot.position, distance, way });
        }
        self.fire(shot, formation);
    }

    /// Adds a new missile's place in its ring to its offset from its parent.
    pub(super) fn keep_place_in_ring(&mut self, id: EntityId) -> Option<()> {
        let muzzle = self.muzzles.get(self.muzzles.partition_point(|it| it.ids.end <= id))?;
        let radius =
            (muzzle.ids.contains(&id) && muzzle.way != Way::Weapon).then_some(muzzle.distance)?;
        let rotates = self.get::<ParentComponent>(id)?.rotate;
        let mut place = self.get::<MissileComponent>(id)?.direction() * radius;
        let parent = self.find_parent(id);
        if let Some(anchor) = self.get::<TransformComponent>(parent).filter(|_| rotates) {
            place = trig::direction(-anchor.rotation).rotate(place);
        }
        let link = self.get_mut::<ParentComponent>(id)?;
        (link.x, link.y) = (finite(link.x + place.x), finite(link.y + place.y));
        Some(())
    }
}
