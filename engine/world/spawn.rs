//! Entities coming into the world and leaving it.

use legion::EntityStore;

use super::batch::{Batch, Newborn};
use super::{Flight, ScriptChange, ScriptLink, World};
use crate::components::{
    COMPONENTS, CameraComponent, ComponentType, EntityId, GameComponent, HitboxComponent, Identity,
    NO_PREFAB, STAGE, Spec,
};
use crate::schema::{Record, Text, Value};

pub const MAX_ENTITIES: usize = 2_000_000;
/// How many entities of one prefab go into legion with one write.
const BATCH: usize = 64;

/// Where a new entity comes from; see the fields of `Identity`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Origin {
    pub phase: u32,
    pub call_site: u32,
}

/// Entities of one prefab that have ids and are not yet in legion.
#[derive(Default)]
pub(super) struct Staging {
    rows: Vec<Newborn>,
    fresh_ids: legion::world::Allocate,
}

/// A `Spec` without its trees, which would take a kilobyte for each entity.
pub(super) struct Overrides(Box<[(&'static ComponentType, Option<Fields>)]>);

type Fields = Box<[(Text, Value)]>;

impl Overrides {
    pub fn pack(spec: &Spec) -> Self {
        let pack = |fields: &crate::schema::Map| fields.clone().into_iter().collect();
        Self(spec.iter().map(|(component, fields)| (component, fields.map(pack))).collect())
    }

    pub fn unpack(&self) -> Spec {
        let mut spec = Spec::default();
        for (component, fields) in &self.0 {
            spec.insert(component, fields.as_ref().map(|fields| fields.iter().cloned().collect()));
        }
        spec
    }
}

impl World {
    pub(super) fn create_stage(&mut self) {
        let identity = Identity { id: STAGE, ..self.identity(NO_PREFAB, Origin::default()) };
        let stage = self.ecs.push((identity, GameComponent::default(), CameraComponent::default()));
        self.entities.insert(STAGE, stage);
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
    pub(super) fn newborn(&self, prefab: u32, origin: Origin) -> Newborn {
        let blueprint = self.prefabs.or_blank(prefab);
        let with_flight = |missile| (missile, Flight::new(&missile, blueprint.reach, &self.clock));
        Newborn {
            identity: self.identity(prefab, origin),
            transform: blueprint.transform.clone(),
            velocity: blueprint.velocity,
            missile: blueprint.missile.map(with_flight),
            can_glide: false,
        }
    }

    pub fn has_room_for(&self, count: usize) -> bool {
        self.population() + self.staging.rows.len() + count <= self.capacity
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
        self.stage(self.newborn(prefab, origin));
        self.insert_staged();
        if let Some(name) = name {
            self.names.set(id, [name].into());
        }
        let overridden = self.override_newborn(id, overrides);
        self.welcome(id, overrides);
        overridden.map(|()| id).inspect_err(|_| self.despawn(id))
    }

    /// Lays overrides on an entity that has only its prefab's components.
    pub(super) fn override_newborn(
        &mut self,
        id: EntityId,
        overrides: &Spec,
    ) -> Result<(), String> {
        let prefab = self.get::<Identity>(id).map_or(NO_PREFAB, |identity| identity.prefab);
        let base = &self.prefabs.or_blank(prefab).spec;
        let Some(mut entry) = self.entities.get(id).and_then(|entity| self.ecs.entry(entity))
        else {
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
                None if super::access::is_always_present(component) => {}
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
    pub(super) fn stage(&mut self, newborn: Newborn) {
        let rows = &self.staging.rows;
        if rows.len() == BATCH || rows.first().is_some_and(|row| !row.is_like(&newborn)) {
            self.commit_shots();
        }
        self.next_id += 1;
        self.staging.rows.push(newborn);
    }

    /// Puts every missile fired so far into the world. Nothing can see them before this.
    pub fn commit_shots(&mut self) {
        let Some(first) = self.staging.rows.first().map(|row| row.identity) else { return };
        let count = self.staging.rows.len() as EntityId;
        self.insert_staged();
        if self.prefabs.or_blank(first.prefab).needs_welcome {
            (first.id..first.id + count).for_each(|id| {
                self.keep_place_in_ring(id);
                self.welcome_shot(id);
            });
        }
    }

    fn insert_staged(&mut self) {
        let rows = &mut self.staging.rows;
        let Some(first) = rows.first().map(|row| row.identity) else { return };
        let (blueprint, cloner) = self.prefabs.for_copying(first.prefab);
        blueprint.reserve_rows(rows.len());
        let missing = rows.len().saturating_sub(self.spare.len());
        self.spare.extend(self.staging.fresh_ids.by_ref().take(missing));
        let kept = self.spare.len() - rows.len();
        let ids = &self.spare[kept..];
        Batch { rows, ids, blueprint, cloner }.insert(&mut self.ecs);
        for (id, entity) in (first.id..).zip(ids) {
            self.entities.insert(id, *entity);
        }
        self.spare.truncate(kept);
    }

    /// Ends an entity's life, without a death. It leaves the world in `remove_doomed`.
    pub fn despawn(&mut self, id: EntityId) {
        if let Some(identity) =
            self.get_mut::<Identity>(id).filter(|found| id != STAGE && !found.doomed)
        {
            identity.doomed = true;
            self.doomed.push(id);
            self.names.remove(id);
            self.tags.remove(id);
        }
    }

    pub fn remove_doomed(&mut self) {
        self.doomed.sort_unstable();
        for id in self.doomed.drain(..) {
            let Some(entity) = self.entities.remove(id) else { continue };
            if let Ok(entry) = self.ecs.entry_ref(entity)
                && let Ok(&ScriptLink { slot: slot @ 1.., .. }) = entry.get_component()
            {
                let bits = COMPONENTS
                    .iter()
                    .enumerate()
                    .map(|(bit, each)| u32::from((each.is_on)(&entry)) << bit);
                self.script_changes
                    .push_back(ScriptChange::Removed { slot, components: bits.sum() });
            }
            self.ecs.remove(entity);
            self.spare.push(entity);
            self.pierced.remove(&id);
            self.overrides.remove(&id);
        }
    }
}
