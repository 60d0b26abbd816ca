//! An object's custom properties as `params` and as overrides of its prefab.

use std::collections::{BTreeMap, BTreeSet};

use tiled::{Properties, PropertyValue};

use super::color;
use crate::components::{COMPONENTS, ComponentType, Spec};
use crate::diagnostics::unknown;
use crate::scene::reader::{Findings, Place};
use crate::schema::{Map, Value};

/// Objects copy the properties of their tiles and the paths that they refer to.
const MAX_VALUES: usize = 2_000_000;

pub fn sorted(properties: &Properties) -> BTreeMap<&str, &PropertyValue> {
    properties.iter().map(|(name, value)| (name.as_str(), value)).collect()
}

/// Turns properties into values.
#[derive(Default)]
pub struct Values {
    /// What a reference to each object gives, by its id: a path's points, or else its name.
    pub targets: BTreeMap<u32, Value>,
    /// The ids that were referred to.
    pub used: BTreeSet<u32>,
    made: usize,
}

impl Values {
    pub fn table(&mut self, properties: &Properties) -> Result<Map, String> {
        let mut table = Map::new();
        for (name, value) in sorted(properties) {
            self.made += name.len() / 32;
            match self.value(value).map_err(|cause| format!("property `{name}`: {cause}"))? {
                Value::None => {}
                value => drop(table.insert(name.into(), value)),
            }
        }
        Ok(table)
    }

    fn value(&mut self, property: &PropertyValue) -> Result<Value, String> {
        self.made += 1;
        if self.made > MAX_VALUES {
            return Err(format!("the map is over its limit of {MAX_VALUES} values"));
        }
        Ok(match property {
            PropertyValue::BoolValue(flag) => Value::Flag(*flag),
            PropertyValue::IntValue(number) => Value::Number(f64::from(*number)),
            PropertyValue::FloatValue(number) => super::number(*number),
            PropertyValue::ColorValue(value) => Value::text(&color(*value).to_string()),
            PropertyValue::StringValue(text) | PropertyValue::FileValue(text) => {
                self.made += text.len() / 32;
                Value::text(text)
            }
            PropertyValue::ListValue(items) => {
                Value::List(items.iter().map(|item| self.value(item)).collect::<Result<_, _>>()?)
            }
            PropertyValue::ClassValue { properties, .. } => Value::Map(self.table(properties)?),
            PropertyValue::ObjectValue(0) => Value::None,
            PropertyValue::ObjectValue(id) => {
                let missing = || format!("object {id} must exist, and be a path or have a name");
                let target = self.targets.get(id).ok_or_else(missing)?.clone();
                self.used.insert(*id);
                self.made += if let Value::List(points) = &target { 3 * points.len() } else { 0 };
                target
            }
        })
    }
}

/// Lays a property such as `health.max` on a spec. What it names is checked with the scene's names.
pub fn override_field(
    spec: &mut Spec,
    (component, field): (&str, &str),
    value: Value,
    place: &Place,
    findings: &mut Findings,
) -> Result<(), String> {
    let component = (COMPONENTS.iter().find(|each| each.name() == component)).ok_or_else(|| {
        unknown("component", component, COMPONENTS.iter().map(ComponentType::name))
    })?;
    let field = component.schema.writable_field(field)?;
    let value = findings.check(place, &field.kind, &component.schema.label(field), value)?;
    let mut over = Spec::default();
    over.insert(component, Some(Map::from([(field.name.into(), value)])));
    *spec = spec.overridden_by(&over);
    Ok(())
}
