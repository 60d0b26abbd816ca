//! Reading and writing components by their scene names, with every rule kept.

use super::{ScriptChange, World};
use crate::components::{
    BehaviourComponent, ComponentType, EntityId, MissileComponent, STAGE, STAGE_COMPONENTS,
    SpriteComponent, TransformComponent,
};
use crate::schema::{Map, Value};

fn is_the_stages(component: &ComponentType) -> bool {
    STAGE_COMPONENTS.iter().any(|each| each.name() == component.name())
}

impl World {
    pub fn has(&self, id: EntityId, component: &ComponentType) -> bool {
        self.entry(id).is_some_and(|entry| (component.is_on)(&entry))
    }

    pub fn read(&self, id: EntityId, component: &ComponentType) -> Option<Map> {
        (component.read)(&self.entry(id)?)
    }

    pub fn read_field(
        &self,
        id: EntityId,
        component: &ComponentType,
        field: &str,
    ) -> Option<Value> {
        (component.read_field)(&self.entry(id)?, field)
    }

    /// Checks and sets one field of a component that the entity has.
    pub fn set_field(
        &mut self,
        id: EntityId,
        component: &ComponentType,
        field: &str,
        value: Value,
    ) -> Result<(), String> {
        let fields =
            component.schema.check_fields(Map::from([(field.into(), value)]), &*self.scene)?;
        if self.has(id, component) { self.write(id, component, &fields) } else { Ok(()) }
    }

    /// Sets fields whose values have passed their kinds' checks, adding the component if it is
    /// missing. On `Err` nothing has changed.
    pub fn write(
        &mut self,
        id: EntityId,
        component: &ComponentType,
        fields: &Map,
    ) -> Result<(), String> {
        if (id == STAGE) != is_the_stages(component) {
            let holder = if id == STAGE { "the stage" } else { "an entity" };
            return Err(format!("{holder} cannot have a `{}`", component.name()));
        }
        if component.is::<SpriteComponent>() {
            self.check_sprite_change(id, fields)?;
        }
        let animation = self.animation_before(id, component);
        let Some(mut entry) = self.storage.edit(id) else {
            return Ok(());
        };
        let lifetime =
            entry.get_component().ok().map(|missile: &MissileComponent| missile.lifetime);
        let behaviour = entry.get_component::<BehaviourComponent>().ok().cloned();
        (component.write)(&mut entry, fields)?;
        self.rederive(id, component, lifetime);
        self.follow_sprite_change(id, animation);
        if component.is::<TransformComponent>() && fields.contains_key("rotation") {
            self.point_laser(id);
        }
        if component.is::<BehaviourComponent>() {
            self.note_behaviour_change(id, behaviour);
        }
        Ok(())
    }

    /// Like `write`, for fields that were copied from a component that keeps the rules already.
    pub fn overwrite(&mut self, id: EntityId, component: &ComponentType, fields: &Map) {
        let animation = self.animation_before(id, component);
        if let Some(mut entry) = self.storage.edit(id) {
            let lifetime = entry.get_component().ok().map(|old: &MissileComponent| old.lifetime);
            (component.overwrite)(&mut entry, fields);
            self.rederive(id, component, lifetime);
            self.follow_sprite_change(id, animation);
        }
    }

    /// Sets a component's `replicated` fields from bytes that nobody has checked.
    pub fn set_replicated(
        &mut self,
        id: EntityId,
        component: &ComponentType,
        bytes: &[u8],
    ) -> postcard::Result<()> {
        self.storage
            .edit(id)
            .map_or(Ok(()), |mut entry| (component.set_replicated)(&mut entry, bytes))
    }

    /// A transform, a velocity and the stage's components go back to their defaults instead.
    pub fn remove_component(&mut self, id: EntityId, component: &ComponentType) {
        if component.always_present {
            // Defaults break no rule.
            let _ = self.write(id, component, &(component.schema.defaults)());
        } else if let Some(mut entry) = self.storage.edit(id) {
            let lifetime =
                entry.get_component().ok().map(|missile: &MissileComponent| missile.lifetime);
            (component.remove)(&mut entry);
            self.rederive(id, component, lifetime);
            if component.is::<BehaviourComponent>() {
                self.outbox.script_changes.push_back(ScriptChange::Behaviour(id));
            }
        }
    }

    fn note_behaviour_change(&mut self, id: EntityId, old: Option<BehaviourComponent>) {
        let Some(new) = self.get::<BehaviourComponent>(id).cloned() else { return };
        let old = old.unwrap_or_default();
        let differs = |key: &&crate::schema::Text| old.params.get(*key) != new.params.get(*key);
        let changed = old.params.keys().chain(new.params.keys()).filter(differs);
        let changed: Map = changed
            .map(|key| (key.clone(), new.params.get(key).cloned().unwrap_or_default()))
            .collect();
        if !changed.is_empty() {
            self.outbox.script_changes.push_back(ScriptChange::Params(id, changed));
        }
        if old.script != new.script {
            self.outbox.script_changes.push_back(ScriptChange::Behaviour(id));
        }
    }
}
