//! What was overridden when an entity was spawned or fired, kept small.

use std::sync::Arc;

use crate::components::{BehaviourComponent, ComponentType, Spec};
use crate::schema::{Map, Text, Value};

/// A `Spec` without its trees, which would take a kilobyte for each entity.
#[derive(Clone)]
pub enum Overrides {
    Components(Arc<[(&'static ComponentType, Option<Fields>)]>),
    Params(Arc<[(Text, Value)]>),
}

type Fields = Box<[(Text, Value)]>;

fn flatten<T: FromIterator<(Text, Value)>>(fields: &Map) -> T {
    fields.iter().map(|(name, value)| (name.clone(), value.clone())).collect()
}

/// The `params` of overrides that give nothing else.
pub fn only_params(spec: &Spec) -> Option<&Map> {
    let Value::Map(params) = spec.field::<BehaviourComponent>("params")? else { return None };
    let given = spec.iter().map(|(_, fields)| fields.map_or(1, |it| it.len().max(1)));
    (given.sum::<usize>() == 1).then_some(params)
}

impl Overrides {
    pub fn pack(spec: &Spec) -> Self {
        let components = spec.iter().map(|(component, fields)| (component, fields.map(flatten)));
        only_params(spec)
            .map_or_else(|| Self::Components(components.collect()), |it| Self::Params(flatten(it)))
    }

    pub fn unpack(&self) -> Spec {
        let (mut spec, grow) = (Spec::default(), |it: &[_]| Map::from_iter(it.iter().cloned()));
        match self {
            Self::Params(params) => {
                spec.set::<BehaviourComponent>("params", Value::Map(grow(params)))
            }
            Self::Components(components) => components.iter().for_each(|(component, fields)| {
                spec.insert(component, fields.as_deref().map(grow))
            }),
        }
        spec
    }
}
