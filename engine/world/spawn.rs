//! Entities coming into the world and leaving it.

use super::overrides::Overrides;
use super::storage::{NewEntity, Storage};
use super::{Flight, ScriptChange, ScriptLink, World};
use crate::components::{
    COMPONENTS, CameraComponent, EntityId, GameComponent, HitboxComponent, Identity, NO_PREFAB,
    STAGE, Spec,
};
use crate::schema::{Record, Text};

pub const MAX_ENTITIES: usize = 2_000_000;
/// How many entities of one prefab go into legion with one write.
const BATCH: usize = 128;

/// Where a new entity comes from; see the fields of `Identity`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Origin {
    pub phase: u32,
    pub call_site: u32,
}

impl World {
    pub(super) fn create_stage(&mut self) {
        let identity = Identity { id: STAGE, ..self.identity(NO_PREFAB, Origin::default()) };
        self.storage = Storage::with(identity);
        self.attach(STAGE, GameComponent::default());
        self.attach(STAGE, CameraComponent::default());
        let scene = self.scene.clone();
        for (component, fields) in scene.stage.iter() {
            // Loading the scene has checked these.
            let _ = fields.map(|fields| self.write(STAGE, component, fields));
        }
    }

    /// The identity of the next entity.
    pub(super) fn identity(&self, prefab: u32, origin: Origin) -> Identity {
        Identity {
            id: self.next_id,
            prefab,
            born: self.clock.birth_tick,
            phase: origin.phase,
            call_site: origin.call_site,
            fired_with: 0,
            doomed: false,
        }
    }

    /// The next entity, exactly as its prefab has it.
    pub(super) fn new_entity(&self, prefab: u32, origin: Origin) -> NewEntity {
        let blueprint = self.prefabs.or_blank(prefab);
        let with_flight = |missile| (missile, Flight::new(&missile, blueprint.reach, &self.clock));
        NewEntity {
            identity: self.identity(prefab, origin),
            transform: blueprint.transform,
            velocity: blueprint.velocity,
            missile: blueprint.missile.map(with_flight),
            can_glide: false,
        }
    }

    /// No entity may have any id that is then given out.
    pub fn set_next_id(&mut self, id: EntityId) {
        self.next_id = id;
    }

    pub fn set_capacity(&mut self, capacity: usize) {
        self.capacity = capacity;
    }

    /// What was overridden when an entity was spawned.
    pub fn overrides(&self, id: EntityId) -> Option<Spec> {
        self.overrides.get(&id).map(Overrides::unpack)
    }

    pub fn forget_overrides(&mut self, id: EntityId) {
        self.overrides.remove(&id);
    }

    pub fn has_room_for(&self, count: usize) -> bool {
        self.population() + self.staged.len() + count <= self.capacity
    }

    /// Makes an entity from a prefab, which may be `NO_PREFAB`. The values in `overrides` have
    /// passed their kinds' checks.
    pub fn spawn(
        &mut self,
        prefab: u32,
        name: Option<Text>,
        overrides: &Spec,
        origin: Origin,
    ) -> Result<EntityId, String> {
        if !self.has_room_for(1) {
            return Err(format!("the world is at its limit of {MAX_ENTITIES} entities"));
        }
        let id = self.next_id;
        self.stage(self.new_entity(prefab, origin));
        self.insert_staged();
        if let Some(name) = name {
            self.names.set(id, [name].into());
        }
        let overridden = self.apply_overrides(id, overrides);
        self.derive_for_spawn(id, overrides);
        self.start_animation_at_spawn(id);
        overridden.map(|()| id).inspect_err(|_| self.despawn(id))
    }

    /// Lays overrides on an entity that has only its prefab's components.
    pub(super) fn apply_overrides(&mut self, id: EntityId, overrides: &Spec) -> Result<(), String> {
        let prefab = self.get::<Identity>(id).map_or(NO_PREFAB, |identity| identity.prefab);
        let base = &self.prefabs.or_blank(prefab).spec;
        let Some(mut entry) = self.storage.edit(id) else {
            return Ok(());
        };
        for (component, fields) in overrides.iter() {
            let mut merged = base
                .fields(component.name())
                .filter(|_| fields.is_some())
                .cloned()
                .unwrap_or_default();
            match fields {
                Some(fields) => (component.merge)(&mut merged, fields),
                None if component.always_present => {}
                None => {
                    (component.remove)(&mut entry);
                    continue;
                }
            }
            (component.insert)(&mut entry, &merged)?;
        }
        if overrides.mentions(HitboxComponent::SCHEMA.name) {
            self.derive_turning(id);
        }
        if !overrides.is_empty() {
            self.overrides.insert(id, Overrides::pack(overrides));
        }
        Ok(())
    }

    /// Takes the next id for an entity that `commit_shots` will put into legion.
    #[inline]
    pub(super) fn stage(&mut self, new_entity: NewEntity) {
        let rows = &self.staged;
        if rows.len() == BATCH
            || rows.first().is_some_and(|row| row.identity.prefab != new_entity.identity.prefab)
        {
            self.commit_shots();
        }
        self.next_id += 1;
        self.staged.push(new_entity);
    }

    /// Puts every missile fired so far into the world. Nothing can see them before this.
    pub fn commit_shots(&mut self) {
        let Some(first) = self.staged.first().map(|row| row.identity) else { return };
        let count = self.staged.len() as EntityId;
        self.insert_staged();
        let (blueprint, ids) = (self.prefabs.or_blank(first.prefab), first.id..first.id + count);
        if blueprint.derives_per_entity {
            ids.for_each(|id| {
                self.keep_place_in_ring(id);
                self.derive_for_shot(id);
            });
        } else if blueprint.has_behaviour {
            self.outbox.script_changes.extend(ids.map(ScriptChange::Behaviour));
        }
    }

    fn insert_staged(&mut self) {
        let Some(first) = self.staged.first() else { return };
        let template = self.prefabs.or_blank_mut(first.identity.prefab).template(self.staged.len());
        self.storage.insert_batch(&mut self.staged, template);
    }

    /// Ends an entity's life, without a death. It leaves the world in `remove_doomed`.
    pub fn despawn(&mut self, id: EntityId) {
        if let Some(identity) =
            self.get_mut::<Identity>(id).filter(|found| id != STAGE && !found.doomed)
        {
            identity.doomed = true;
            self.doomed.push(id);
            self.note_change(id);
            if let Some(name) = self.names.first_word(id) {
                self.last_names.insert(id, name.clone());
                self.names.remove(id);
            }
            self.tags.remove(id);
        }
    }

    pub fn remove_doomed(&mut self) {
        self.doomed.sort_unstable();
        self.last_names.clear();
        for id in self.doomed.drain(..) {
            self.storage.remove(id, |entry| {
                // The layout is much quicker to ask, and most that go are missiles with no script.
                if entry.archetype().layout().has_component::<ScriptLink>()
                    && let Ok(&ScriptLink { slot: slot @ 1.., .. }) = entry.get_component()
                {
                    // One in a pool has no table to leave them to.
                    let listed = if slot < ScriptLink::POOLED { COMPONENTS } else { &[] };
                    let bits = listed
                        .iter()
                        .enumerate()
                        .map(|(bit, each)| u32::from((each.is_on)(entry)) << bit);
                    self.outbox
                        .script_changes
                        .push_back(ScriptChange::Removed { slot, components: bits.sum() });
                }
            });
            self.combat.pierced.remove(&id);
            self.overrides.remove(&id);
        }
    }
}
