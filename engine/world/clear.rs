//! Clearing missiles, perhaps into items.

use legion::IntoQuery;

use super::{Origin, Shot, World};
use crate::components::{EntityId, Identity, MissileComponent, Spec, TransformComponent};
use crate::math::Vec2;

impl World {
    /// Removes the missiles that pass a test. Returns their ids, rising, and where they were.
    pub fn clear_missiles(
        &mut self,
        test: impl Fn(&Identity, &MissileComponent, Vec2) -> bool,
    ) -> Vec<(EntityId, Vec2)> {
        let mut cleared = Vec::new();
        <(&Identity, &MissileComponent, &TransformComponent)>::query().for_each(
            self.ecs(),
            |(identity, missile, transform)| {
                if !identity.doomed && test(identity, missile, transform.position()) {
                    cleared.push((identity.id, transform.position()));
                }
            },
        );
        cleared.sort_unstable_by_key(|(id, _)| *id);
        cleared.iter().for_each(|(id, _)| self.despawn(*id));
        cleared
    }

    /// Makes one entity of a prefab at each position, for as long as there is room.
    pub fn scatter(&mut self, prefab: u32, positions: impl Iterator<Item = Vec2>, origin: Origin) {
        let first = self.next_id;
        for position in positions {
            if !self.has_room_for(1) {
                break;
            }
            let mut new_entity = self.new_entity(prefab, origin);
            new_entity.transform.jump_to(position);
            new_entity.identity.fired_with = Shot::FIRED;
            self.stage(new_entity);
        }
        self.commit_shots();
        if self.prefabs.or_blank(prefab).missile.is_some() {
            (first..self.next_id).for_each(|id| self.derive_for_spawn(id, &Spec::default()));
        }
    }
}
