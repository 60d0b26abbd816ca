//! The LuaLS classes of the components and option tables, from their field tables.

use volley::internals::components::{
    COMPONENTS, ComponentType, MissileComponent, STAGE_COMPONENTS,
};
use volley::internals::schema::{Access, Field, Kind, Record, Schema};
use volley::internals::script::OPTION_TABLES;

use super::prose;

fn capitalised(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..]
}

fn lua_type(kind: &Kind) -> String {
    match kind {
        Kind::Flag => "boolean".into(),
        Kind::Real(..) | Kind::Whole(..) => "number".into(),
        Kind::Entity => "integer|Entity".into(),
        Kind::Choice(choices) => {
            choices.iter().map(|choice| format!("{choice:?}")).collect::<Vec<_>>().join("|")
        }
        Kind::Any => "any".into(),
        Kind::Optional(kind) => lua_type(kind),
        Kind::Pair(kind) | Kind::List(kind) => format!("{}[]", lua_type(kind)),
        Kind::Table(kind) => format!("table<string, {}>", lua_type(kind)),
        Kind::Record(schema) if is_component(schema) => capitalised(schema.name) + "Fields",
        Kind::Record(schema) => capitalised(schema.name),
        _ => "string".into(),
    }
}

/// A class that scripts read, or with `is_given` one that they write, whose fields may be left out.
fn class<'a>(
    name: &str,
    doc: &str,
    fields: impl Iterator<Item = &'a Field>,
    is_given: bool,
) -> String {
    let mut text = format!("\n---{}\n---@class {name}\n", prose(doc));
    for field in fields.filter(|field| !is_given || field.access != Access::ReadOnly) {
        let mark = if is_given || matches!(field.kind, Kind::Optional(_)) { "?" } else { "" };
        text += &format!(
            "---@field {}{mark} {} {}\n",
            field.name,
            lua_type(&field.kind),
            prose(field.doc)
        );
    }
    text
}

fn is_component(schema: &Schema) -> bool {
    ComponentType::find(schema.name).is_some()
}

/// The records within a schema's fields, at any depth, but for components.
pub fn nested(schema: &Schema) -> Vec<&'static Schema> {
    fn within(kind: &Kind) -> Option<&'static Schema> {
        match kind {
            Kind::Record(schema) if !is_component(schema) => Some(schema),
            Kind::Optional(kind) | Kind::List(kind) | Kind::Table(kind) => within(kind),
            _ => None,
        }
    }
    let direct = schema.fields.iter().filter_map(|field| within(&field.kind));
    direct.flat_map(|inner| [inner].into_iter().chain(nested(inner))).collect()
}

pub fn file() -> String {
    let mut text = String::from(
        "---@meta\n-- Generated from the engine's field tables by its tests; do not edit.\n",
    );
    let type_of = |component: &ComponentType, suffix: &str| match component.schema.bare_field() {
        Some(field) => lua_type(&field.kind),
        None => capitalised(component.name()) + suffix,
    };
    for component in COMPONENTS.iter().chain(STAGE_COMPONENTS) {
        let Schema { doc, fields, .. } = component.schema;
        if component.schema.bare_field().is_none() {
            for (suffix, mark) in [("Component", ""), ("Fields", "?")] {
                text += &class(&type_of(component, suffix), doc, fields.iter(), mark == "?");
                // The runtime works it out, so it is in no field table.
                if component.is::<MissileComponent>() {
                    text += &format!("---@field angle{mark} number Its direction, in radians.\n");
                }
            }
        }
        for inner in nested(component.schema) {
            text += &class(&capitalised(inner.name), inner.doc, inner.fields.iter(), true);
        }
    }
    text += "\n---An entity's components. One that it lacks is nil.\n---@class Components\n";
    for component in COMPONENTS {
        text += &format!("---@field {} {}\n", component.name(), type_of(component, "Component"));
    }
    text += "\n---@class ComponentOverrides\n";
    for component in COMPONENTS {
        text +=
            &format!("---@field {}? {}|false\n", component.name(), type_of(component, "Fields"));
    }
    for (name, schema) in OPTION_TABLES {
        if *name == "FireOptions" {
            let fields = schema.fields.iter().chain(MissileComponent::SCHEMA.fields);
            text += &class("FireOptions: ComponentOverrides", schema.doc, fields, true);
            text += "---@field params? table<string, any> For the missile's own script.\n";
        } else {
            text += &class(name, schema.doc, schema.fields.iter(), true);
        }
    }
    text
}
