//! A prefab or an entity as it is written, before its prefab is looked up.

use std::collections::BTreeMap;

use super::node::{Node, Shape};
use super::reader::{Findings, Place, Reader};
use super::{Placed, Scene};
use crate::components::{
    BehaviourComponent, COMPONENTS, ComponentType, PatternParams, Spec, is_pattern,
};
use crate::diagnostics::unknown;
use crate::schema::{Kind, Map, Named, Value};

pub struct Definition {
    pub placed: Placed,
    /// Where it is, or where its name is.
    pub place: Place,
    /// Where each component is, and where `prefab` is.
    pub places: BTreeMap<&'static str, Place>,
}

impl Definition {
    /// `extra` is what may stand beside the components: `prefab`, and `name` for an entity.
    pub fn read<'a>(
        reader: &mut Reader<'a>,
        node: Node<'a>,
        label: &str,
        extra: &[&'static str],
    ) -> Self {
        let mut definition = Self {
            placed: Placed::default(),
            place: reader.place(node.text),
            places: BTreeMap::new(),
        };
        for entry in reader.entries(node, label, "(transform: (x: 0), ...)").unwrap_or_default() {
            let mut text = |kind: &'static Kind| {
                reader.value(entry.node, &Kind::Optional(kind), &entry.name)?.as_text().cloned()
            };
            match (&*entry.name, COMPONENTS.iter().find(|each| each.name() == entry.name)) {
                ("name", _) if extra.contains(&"name") => {
                    definition.placed.name = text(&Kind::Text);
                    definition.place = reader.place(entry.node.text);
                }
                ("prefab", _) => {
                    definition.placed.prefab = text(&Kind::Name(Named::Prefab));
                    definition.places.insert("prefab", reader.place(entry.node.text));
                }
                (_, Some(component)) => {
                    if let Some(fields) = read_component(reader, entry.node, component) {
                        definition.placed.own.insert(component, fields);
                        definition.places.insert(component.name(), reader.place(entry.node.text));
                    }
                }
                (name, None) => {
                    let valid =
                        COMPONENTS.iter().map(ComponentType::name).chain(extra.iter().copied());
                    reader.fault::<()>(entry.key, unknown("component", name, valid));
                }
            }
        }
        definition
    }

    /// Checks that the components it touches are whole in `merged`, its prefab with its overrides.
    pub fn check_whole(&self, scene: &Scene, merged: &Spec, findings: &mut Findings) {
        if let Some(place) = self.places.get("sprite")
            && let Err(message) = scene.check_sprite(merged)
        {
            findings.fault(place, message);
        }
        let behaviour = |field| merged.field::<BehaviourComponent>(field);
        if let Some(place) = self.places.get("behaviour")
            && behaviour("script").and_then(Value::as_text).is_some_and(|script| is_pattern(script))
            && let Some(Value::Map(params)) = behaviour("params")
            && let Err(message) = PatternParams::check(params, scene)
        {
            findings.fault(place, message);
        }
        for (component, fields) in merged.iter() {
            if let (Some(place), Some(fields)) = (self.places.get(component.name()), fields)
                && let Err(message) = (component.complete)(fields)
            {
                findings.fault(place, message);
            }
        }
    }
}

/// The inner `None` removes the component.
pub fn read_component<'a>(
    reader: &mut Reader<'a>,
    node: Node<'a>,
    component: &ComponentType,
) -> Option<Option<Map>> {
    if node.text.starts_with("None") && matches!(node.shape(), Shape::None) {
        return Some(None);
    }
    let fields = match component.schema.bare_field() {
        Some(field) => {
            Map::from([(field.name.into(), reader.value(node, &field.kind, component.name())?)])
        }
        None => reader.fields(node, component.schema)?,
    };
    Some(Some(fields))
}
