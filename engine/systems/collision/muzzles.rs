//! What a new missile meets on the way from its firer to its muzzle.
//!
//! That way is taken to lie before the tick: its contacts have times from -1 up to 0.

use std::cell::Cell;

use super::swept::Swept;
use super::targets::{Group, Target};
use super::{Collision, Contact, ContactKind};
use crate::components::{
    EntityId, HitboxComponent, MissileComponent, PhysicsComponent, TransformComponent,
};
use crate::math::{Aabb, Shape, Vec2};
use crate::systems::solids::is_body;
use crate::world::{Flight, Muzzle, Way, World};

impl Collision {
    pub(super) fn find_on_the_way_to_muzzles(&mut self, world: &mut World) {
        self.firers_at.clear();
        let pairs = Cell::new(0);
        for muzzle in world.muzzles() {
            let reach = world.get(muzzle.ids.start).map_or(0.0, |flight: &Flight| flight.reach);
            let area = Aabb::around(muzzle.firer_at, Vec2::splat(muzzle.distance.abs() + reach));
            if muzzle.way == Way::Weapon || self.targets.walls.grid.any_meets(&area, &pairs) {
                for id in muzzle.ids.clone().filter(|id| muzzle.has_way_to(world, *id)) {
                    self.targets.count_pairs(pairs.take());
                    if !self.targets.is_overloaded(self.contacts.len()) {
                        self.find_on_the_way(world, muzzle, id, &pairs);
                    }
                }
            }
        }
        self.targets.count_pairs(pairs.take());
        world.clear_muzzles();
    }

    fn find_on_the_way(
        &mut self,
        world: &World,
        muzzle: &Muzzle,
        id: EntityId,
        pairs: &Cell<usize>,
    ) -> Option<()> {
        let flight = world.get::<Flight>(id).filter(|it| it.gone_on > world.clock().world_tick)?;
        let (missile, start) =
            (world.get::<MissileComponent>(id)?, world.get::<TransformComponent>(id)?.previous);
        let hitbox = world.get::<HitboxComponent>(id)?;
        let (shape, offset) = hitbox.shape(|| missile.direction());
        let way = Swept {
            start: muzzle.firer_at + offset,
            polygon: hitbox.polygon().cloned(),
            ..Swept::still(shape, start + offset)
        };
        let centre = Swept { start: muzzle.firer_at, ..Swept::still(Shape::default(), start) };
        let near = |group: &Group, visit: &mut dyn FnMut(&Target, Swept)| {
            group.grid.for_each(&way.bounds().union(centre.bounds()), pairs, |index| {
                let target = &group.members[index];
                if target.id != muzzle.firer && target.id != missile.owner {
                    visit(target, target.swept.held_at(target.swept.start));
                }
            });
        };

        let (mut wall, mut is_inside) = (None::<(f32, EntityId)>, false);
        let rebounds =
            world.get(id).is_some_and(|it: &PhysicsComponent| is_body(it, Some(missile)));
        if !missile.through_solids && !rebounds {
            near(&self.targets.walls, &mut |target, solid| {
                // A missile may be wider than its firer, who stands against some other wall.
                let by_centre = centre.meets(&solid);
                is_inside |= by_centre == Some(0.0);
                let time = way.meets(&solid).filter(|time| *time > 0.0 || by_centre.is_some());
                let met = time.map(|time| (time, target.id));
                wall = met.filter(|met| wall.is_none_or(|first| *met < first)).or(wall);
            });
        }
        // A turret that is set in a wall fires out of it.
        let wall = wall.filter(|_| !is_inside);
        let found_before = self.contacts.len();
        let mut add = |kind, time: f32, other| {
            self.contacts.push(Contact {
                time: (time - 1.0).min(-f32::EPSILON),
                entity: id,
                kind,
                other,
            });
        };
        near(&self.targets.sides[flight.team.enemy() as usize], &mut |target, hitbox| {
            let is_ahead = (hitbox.start - centre.start).dot(centre.end - centre.start) > 0.0;
            let counts = match wall {
                Some((_, wall)) => muzzle.way == Way::Weapon || wall == target.id,
                // What overlaps it at the muzzle is hit there.
                None => muzzle.way == Way::Weapon && way.held_at(way.end).meets(&hitbox).is_none(),
            };
            let is_reached = |time: &f32| {
                (*time > 0.0 || is_ahead || centre.meets(&hitbox).is_some())
                    && wall.is_none_or(|(until, _)| *time <= until)
            };
            if let Some(time) = way.meets(&hitbox).filter(is_reached)
                && counts
                && !target.traits.invulnerable
            {
                add(ContactKind::Hit, time, target.id);
            }
        });
        if let Some((time, wall)) = wall {
            add(ContactKind::Blocked, time, wall);
        }
        if self.contacts.len() > found_before {
            self.firers_at.insert(id, muzzle.firer_at);
        }
        Some(())
    }

    /// Where a missile is at the time of one of its contacts.
    pub fn place_at(&self, id: EntityId, transform: &TransformComponent, time: f32) -> Vec2 {
        match self.firers_at.get(&id).filter(|_| time < 0.0) {
            Some(firer_at) => transform.previous.lerp(*firer_at, -time),
            None => transform.previous.lerp(transform.position(), time),
        }
    }
}
