//! The fixed solids, which paths go round.

use legion::{IntoQuery, component};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::index::WORK_PER_LOOKUP;
use super::view::{Seen, View, collider};
use crate::components::{
    EntityId, HitboxComponent, Identity, MissileComponent, NO_PREFAB, ParentComponent,
    PhysicsComponent, PlayerComponent, SolidComponent, TransformComponent, VelocityComponent,
};
use crate::math::{Collider, DVec2, Polygon, Shape, Vec2};
use crate::world::ScriptLink;

struct Obstacle {
    shape: Shape,
    polygon: Option<Polygon>,
    centre: DVec2,
    prefab: u32,
    /// Of its shape and place.
    hash: u64,
}

impl Obstacle {
    fn new(Collider { shape, polygon, centre }: Collider, prefab: u32) -> Self {
        let place = [centre.to_array(), shape.extent().as_dvec2().to_array()];
        let mix = |hash, numbers: &[f64]| xxh3_64_with_seed(bytemuck::cast_slice(numbers), hash);
        let corners = polygon.into_iter().flat_map(Polygon::corners);
        let hash = corners.fold(mix(0, place.as_flattened()), |hash, at| mix(hash, &at.to_array()));
        Self { shape, polygon: polygon.cloned(), centre, prefab, hash }
    }

    fn of(entity: &Seen) -> Option<Self> {
        let is_fixed = is_fixed(entity.solid()?, entity.get()?)
            && entity.get::<PhysicsComponent>().is_none()
            && entity.get::<ParentComponent>().is_none()
            && entity.get::<PlayerComponent>().is_none()
            && entity.get::<MissileComponent>().is_none();
        let prefab = entity.get::<Identity>().filter(|_| is_fixed)?.prefab;
        Some(Self::new(entity.collider()?, prefab))
    }
}

fn is_fixed(solid: &SolidComponent, velocity: &VelocityComponent) -> bool {
    !solid.one_way && velocity.vector() == Vec2::ZERO
}

/// As they are on one visit to Lua.
#[derive(Default)]
pub struct Obstacles {
    all: FxHashMap<EntityId, Obstacle>,
    /// The sum of their hashes, and that for each prefab.
    sum: u64,
    sums: FxHashMap<u32, u64>,
    /// How many of the changes it has followed.
    followed: usize,
}

type Solid<'a> = (
    &'a Identity,
    &'a SolidComponent,
    &'a HitboxComponent,
    &'a TransformComponent,
    &'a VelocityComponent,
    Option<&'a ScriptLink>,
);

impl Obstacles {
    pub fn gather(view: View, changed: &[EntityId], work: &mut usize) -> Self {
        let mut obstacles = Self { followed: changed.len(), ..Self::default() };
        let mut query = view.world.query(|| {
            Solid::query().filter(
                !component::<PhysicsComponent>()
                    & !component::<ParentComponent>()
                    & !component::<PlayerComponent>()
                    & !component::<MissileComponent>(),
            )
        });
        query.for_each(view.world.ecs(), |(identity, solid, hitbox, transform, velocity, link)| {
            if is_fixed(solid, velocity) && !hitbox.is_trigger && !identity.doomed {
                let placed = collider(hitbox, view.position(transform, link), transform, None);
                obstacles.set(identity.id, Some(Obstacle::new(placed, identity.prefab)));
            }
        });
        *work += 2 * obstacles.all.len();
        obstacles
    }

    /// Returns the changes that were new to it.
    #[inline]
    pub fn follow<'a>(
        &mut self,
        view: View,
        changed: &'a [EntityId],
        work: &mut usize,
    ) -> &'a [EntityId] {
        let new = &changed[std::mem::replace(&mut self.followed, changed.len())..];
        for &id in new {
            *work += WORK_PER_LOOKUP;
            self.set(id, view.entity(id).as_ref().and_then(Obstacle::of));
        }
        new
    }

    fn set(&mut self, id: EntityId, new: Option<Obstacle>) {
        let old = self.all.remove(&id).map(|old| (old.prefab, old.hash.wrapping_neg()));
        for (prefab, hash) in old.into_iter().chain(new.as_ref().map(|it| (it.prefab, it.hash))) {
            for sum in [&mut self.sum, self.sums.entry(prefab).or_default()] {
                *sum = sum.wrapping_add(hash);
            }
        }
        self.all.extend(new.map(|new| (id, new)));
    }

    /// The hash of what `in_the_way_of` gives.
    #[inline]
    pub fn hash_for(&self, walker: EntityId) -> u64 {
        self.sum.wrapping_sub(match self.all.get(&walker) {
            Some(own) if own.prefab == NO_PREFAB => own.hash,
            Some(own) => self.sums[&own.prefab],
            None => 0,
        })
    }

    /// In an order that follows only their shapes and places. A solid that asks the way is not
    /// fixed, and so neither are the others of its prefab.
    pub fn in_the_way_of(&self, walker: EntityId) -> impl Iterator<Item = Collider<'_>> {
        let kind = self.all.get(&walker).map(|own| own.prefab).filter(|it| *it != NO_PREFAB);
        let others = self.all.iter().filter(|(id, it)| **id != walker && Some(it.prefab) != kind);
        let mut others: Vec<_> = others.map(|(_, obstacle)| obstacle).collect();
        others.sort_unstable_by_key(|obstacle| obstacle.hash);
        others.into_iter().map(|it| Collider {
            shape: it.shape,
            polygon: it.polygon.as_ref(),
            centre: it.centre,
        })
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }
}
