//! Reaching a component by its scene name, when its Rust type is not known.

use std::sync::Arc;

use legion::IntoQuery;
use legion::storage::ComponentTypeId;
use legion::world::{Duplicate, Entry, EntryRef};

use super::{COMPONENTS, Derived, Identity, Replication, STAGE_COMPONENTS};
use crate::diagnostics::unknown;
use crate::math::StateHasher;
use crate::schema::{FieldValue, Map, Names, Record, Schema, Value};

/// A record that entities carry, with the rules that tie its fields together.
pub trait Component: Record + FieldValue + PartialEq + Send + Sync + 'static {
    /// Looks stay out of the hash.
    const HASHED: bool = true;
    /// It cannot be removed, and goes back to its defaults instead.
    const ALWAYS_PRESENT: bool = false;
    /// Assigning to its name on an entity in Lua sets it. A new component must leave this false,
    /// since released scripts may keep their own state under its name.
    const RESERVES_NAME: bool = false;
    /// What the world derives again, in order, when it is written or removed.
    const DERIVES: &'static [Derived] = &[];
    const REPLICATION: Replication = Replication::OnChange;
    /// One that is `Copy` can say `Duplicate::register_copy::<Self>`, which is faster.
    const ALLOW_CLONING: fn(&mut Duplicate) = Duplicate::register_clone::<Self>;

    /// Lays an override on what a prefab gave.
    fn merge(base: &mut Map, over: &Map) {
        base.extend(over.clone());
    }

    /// Applies or checks the rules between fields, after the `changed` ones were set.
    /// `is_new` says that the rest are defaults.
    fn settle(&mut self, _changed: &Map, _is_new: bool) -> Result<(), String> {
        Ok(())
    }
}

/// A component in an `Arc` is shared by all the entities of a prefab until one of them changes it.
impl<T: Component> Component for Arc<T> {
    const HASHED: bool = T::HASHED;
    const ALWAYS_PRESENT: bool = T::ALWAYS_PRESENT;
    const RESERVES_NAME: bool = T::RESERVES_NAME;
    const DERIVES: &'static [Derived] = T::DERIVES;
    const REPLICATION: Replication = T::REPLICATION;

    fn merge(base: &mut Map, over: &Map) {
        T::merge(base, over);
    }

    fn settle(&mut self, changed: &Map, is_new: bool) -> Result<(), String> {
        Arc::make_mut(self).settle(changed, is_new)
    }
}

impl<T: Component> Record for Arc<T> {
    const SCHEMA: &'static Schema = T::SCHEMA;

    type Replicated = T::Replicated;

    fn replicated(&self) -> T::Replicated {
        T::replicated(self)
    }

    fn set_replicated(&mut self, values: T::Replicated) {
        Arc::make_mut(self).set_replicated(values);
    }

    fn get(&self, field: &str) -> Value {
        T::get(self, field)
    }

    fn set(&mut self, field: &str, value: &Value) {
        Arc::make_mut(self).set(field, value);
    }
}

impl<T: Component> FieldValue for Arc<T> {
    fn to_value(&self) -> Value {
        T::to_value(self)
    }

    fn from_value(value: &Value) -> Self {
        Arc::new(T::from_value(value))
    }

    fn feed(&self, hasher: &mut StateHasher) {
        T::feed(self, hasher);
    }
}

/// One component's operations, with its type erased.
pub struct ComponentType {
    pub schema: &'static Schema,
    pub id: fn() -> ComponentTypeId,
    pub always_present: bool,
    pub reserves_name: bool,
    pub derives: &'static [Derived],
    pub replication: Replication,
    pub merge: fn(&mut Map, &Map),
    /// Every field of the component that these fields make, if they make a whole one.
    pub complete: fn(&Map) -> Result<Map, String>,
    pub is_on: fn(&EntryRef) -> bool,
    /// Every field, if the entity has the component.
    pub read: fn(&EntryRef) -> Option<Map>,
    pub read_field: fn(&EntryRef, &str) -> Option<Value>,
    /// Sets fields, adding the component if it is missing. On `Err` nothing has changed.
    pub write: fn(&mut Entry, &Map) -> Result<(), String>,
    /// Gives the entity a new component in place of any that it has.
    pub insert: fn(&mut Entry, &Map) -> Result<(), String>,
    /// Like `write`, but it applies no rule: the fields come from a component that keeps them.
    pub overwrite: fn(&mut Entry, &Map),
    /// Whether two entities are alike in it, or both lack it.
    pub same: fn(&EntryRef, &EntryRef) -> bool,
    /// The first entity's `replicated` fields as bytes, if both have it and the second's differ.
    pub replicated_change: fn(&EntryRef, &EntryRef) -> Option<Vec<u8>>,
    /// Takes such bytes. On `Err` nothing has changed.
    pub set_replicated: fn(&mut Entry, &[u8]) -> postcard::Result<()>,
    pub remove: fn(&mut Entry),
    pub allow_cloning: fn(&mut Duplicate),
    /// A sum over the entities that have it, so that their order in storage does not matter.
    pub hash: fn(&legion::World) -> u64,
}

impl ComponentType {
    pub const fn of<T: Component>() -> Self {
        Self {
            schema: T::SCHEMA,
            id: ComponentTypeId::of::<T>,
            always_present: T::ALWAYS_PRESENT,
            reserves_name: T::RESERVES_NAME,
            derives: T::DERIVES,
            replication: T::REPLICATION,
            merge: T::merge,
            complete: |fields| build::<T>(fields).map(|built| built.to_map()),
            is_on: |entry| entry.get_component::<T>().is_ok(),
            read: |entry| entry.get_component::<T>().ok().map(T::to_map),
            read_field: |entry, field| {
                entry.get_component::<T>().ok().map(|found| found.get(field))
            },
            write: write::<T>,
            insert: |entry, fields| build::<T>(fields).map(|built| entry.add_component(built)),
            overwrite: |entry, fields| match entry.get_component_mut::<T>() {
                Ok(component) => component.set_all(fields),
                Err(_) => entry.add_component(T::from_map(fields)),
            },
            same: |one, other| one.get_component::<T>().ok() == other.get_component::<T>().ok(),
            replicated_change: |one, other| {
                let values = one.get_component::<T>().ok()?.replicated();
                let differs = values != other.get_component::<T>().ok()?.replicated();
                differs.then(|| postcard::to_stdvec(&values).ok())?
            },
            set_replicated: |entry, bytes| {
                let values = postcard::from_bytes(bytes)?;
                if let Ok(component) = entry.get_component_mut::<T>() {
                    component.set_replicated(values);
                }
                Ok(())
            },
            remove: |entry| entry.remove_component::<T>(),
            allow_cloning: T::ALLOW_CLONING,
            hash: hash::<T>,
        }
    }

    pub fn name(&self) -> &'static str {
        self.schema.name
    }

    pub fn is<T: Component>(&self) -> bool {
        self.name() == T::SCHEMA.name
    }

    /// The entity or stage component with this scene name.
    pub fn find(name: &str) -> Option<&'static Self> {
        COMPONENTS.iter().chain(STAGE_COMPONENTS).find(|each| each.name() == name)
    }

    /// Like `find`, and `Err` names the nearest.
    pub fn named(name: &str) -> Result<&'static Self, String> {
        Self::find(name)
            .ok_or_else(|| unknown("component", name, COMPONENTS.iter().map(Self::name)))
    }

    /// Checks a component as a script writes it: a table of fields, or a bare value.
    pub fn check_value(&self, value: Value, names: &dyn Names) -> Result<Map, String> {
        let fields = match (self.schema.bare_field(), value) {
            (Some(field), value) => Map::from([(field.name.into(), value)]),
            (None, Value::Map(fields)) => fields,
            (None, other) => {
                let fields: Vec<_> = self.schema.fields.iter().map(|field| field.name).collect();
                return Err(format!(
                    "`{}` is a component: it takes a table of its fields ({}), not {other}",
                    self.name(),
                    fields.join(", ")
                ));
            }
        };
        self.schema.check_fields(fields, names)
    }

    /// A component as JSON and scripts show it: the reverse of `check_value`.
    pub fn to_value(&self, mut fields: Map) -> Value {
        match self.schema.bare_field() {
            Some(field) => fields.remove(field.name).unwrap_or_default(),
            None => Value::Map(fields),
        }
    }
}

fn build<T: Component>(fields: &Map) -> Result<T, String> {
    T::SCHEMA.check_complete(fields)?;
    let mut component = T::from_map(fields);
    component.settle(fields, true)?;
    Ok(component)
}

fn write<T: Component>(entry: &mut Entry, fields: &Map) -> Result<(), String> {
    match entry.get_component_mut::<T>() {
        Ok(component) => {
            let mut changed = component.clone();
            changed.set_all(fields);
            changed.settle(fields, false)?;
            *component = changed;
        }
        Err(_) => entry.add_component(build::<T>(fields)?),
    }
    Ok(())
}

fn hash<T: Component>(world: &legion::World) -> u64 {
    if !T::HASHED {
        return 0;
    }
    let start = StateHasher::named(T::SCHEMA.name);
    let mut sum = 0_u64;
    <(&Identity, &T)>::query().for_each(world, |(identity, component)| {
        let mut hasher = start;
        hasher.word(identity.id);
        component.feed(&mut hasher);
        sum = sum.wrapping_add(hasher.finish());
    });
    sum
}
