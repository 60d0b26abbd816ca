//! What it takes to keep a copy of a world elsewhere: a log of its shots, and ways to set a copy's
//! state that a running game never needs.

use std::sync::Arc;

use legion::{Entity, IntoQuery};

use super::{Formation, Shot, World};
use crate::components::{ComponentType, EntityId, Identity, MissileComponent};
use crate::scene::Scene;
use crate::schema::Map;

/// How ids were given to missiles, in the order that it happened.
#[derive(Clone, Debug)]
pub enum Firing {
    Volley {
        first: EntityId,
        shot: Shot,
        formation: Formation,
    },
    /// Missiles took their steps, and split into so many pieces.
    Steps {
        first: EntityId,
        pieces: u64,
    },
}

impl World {
    /// Runs missiles' steps. A copy splits its own missiles, so only the pieces' ids are logged.
    pub fn log_as_steps(&mut self, take_steps: impl FnOnce(&mut Self)) {
        let (log, first) = (self.firings.take(), self.next_id);
        take_steps(self);
        self.firings = log;
        if let Some(log) = &mut self.firings {
            log.push(Firing::Steps { first, pieces: self.next_id - first });
        }
    }

    /// No entity may have any id that is then given out.
    pub fn set_next_id(&mut self, id: EntityId) {
        self.next_id = id;
    }

    /// Takes a scene's prefabs and settings, and leaves every entity as it is.
    pub fn adopt_scene(&mut self, scene: Arc<Scene>) {
        self.prefabs.update(&scene);
        self.scene = scene;
        self.overloads.unsplit.clear();
    }

    /// Like `write`, for fields that were copied from a component that keeps the rules already.
    pub fn overwrite(&mut self, id: EntityId, component: &ComponentType, fields: &Map) {
        let animation = self.animation_before(id, component);
        if let Some(mut entry) = self.entities.get(id).and_then(|entity| self.ecs.entry(entity)) {
            let lifetime = entry.get_component().ok().map(|old: &MissileComponent| old.lifetime);
            (component.overwrite)(&mut entry, fields);
            self.rederive(id, component, lifetime);
            self.restart_animation(id, animation);
        }
    }

    /// Catches up with entities that were copied straight into `ecs`. Of two with one id, the
    /// one that `yields` goes.
    pub fn reindex(&mut self, yields: impl Fn(&legion::World, Entity) -> bool) {
        (self.entities, self.any_invulnerable) = (Default::default(), true);
        self.spare.clear();
        let mut doubles = Vec::new();
        for (entity, identity) in <(Entity, &Identity)>::query().iter(&self.ecs) {
            let Some(earlier) = self.entities.insert(identity.id, *entity) else { continue };
            if yields(&self.ecs, *entity) {
                self.entities.insert(identity.id, earlier);
                doubles.push(*entity);
            } else {
                doubles.push(earlier);
            }
        }
        for entity in doubles {
            self.ecs.remove(entity);
        }
    }

    /// Takes what another world's native systems need besides its entities.
    pub fn imitate(&mut self, other: &Self) {
        (self.clock, self.totals, self.next_id) = (other.clock, other.totals, other.next_id);
        (self.names, self.tags) = Default::default();
        if let Some(word) = other.camera().follow {
            let words: Arc<[_]> = [word.clone()].into();
            for id in other.names.find(&word).chain(other.tags.find(&word)) {
                self.tags.set(id, words.clone());
            }
        }
    }
}
