//! Components as a prefab or an override lists them: only the fields that were written down.

use std::collections::BTreeMap;

use super::{Component, ComponentType};
use crate::schema::{Map, Value};

/// Fields by component name. `None` removes a component.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spec(BTreeMap<&'static str, Option<Map>>);

impl Spec {
    pub fn insert(&mut self, component: &ComponentType, fields: Option<Map>) {
        self.0.insert(component.name(), fields);
    }

    /// Gives one field, adding the component if need be.
    pub fn set<T: Component>(&mut self, field: &str, value: Value) {
        let fields = self.0.entry(T::SCHEMA.name).or_default().get_or_insert_default();
        fields.insert(field.into(), value);
    }

    pub fn fields(&self, component: &str) -> Option<&Map> {
        self.0.get(component)?.as_ref()
    }

    pub fn field<T: Component>(&self, field: &str) -> Option<&Value> {
        self.fields(T::SCHEMA.name)?.get(field)
    }

    pub fn has<T: Component>(&self) -> bool {
        self.fields(T::SCHEMA.name).is_some()
    }

    /// Whether it gives the component or removes it.
    pub fn mentions(&self, component: &str) -> bool {
        self.0.contains_key(component)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static ComponentType, Option<&Map>)> {
        let entries = self.0.iter();
        entries
            .filter_map(|(name, fields)| Some((ComponentType::named(name).ok()?, fields.as_ref())))
    }

    /// This spec with another laid over it, field by field.
    pub fn overridden_by(&self, over: &Self) -> Self {
        let mut merged = self.clone();
        for (component, fields) in over.iter() {
            let base = merged.0.entry(component.name()).or_default();
            match fields {
                Some(fields) => (component.merge)(base.get_or_insert_default(), fields),
                None => *base = None,
            }
        }
        merged
    }
}
