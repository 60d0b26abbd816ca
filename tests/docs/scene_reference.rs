//! `docs/scene-reference.md`, from the field tables.

use volley::internals::components::{COMPONENTS, STAGE_COMPONENTS};
use volley::internals::scene::Settings;
use volley::internals::schema::{Access, Field, Kind, Record, Schema, Value};

use super::lua_types::nested;
use super::{prose, table_head, table_row};

fn takes(kind: &Kind) -> String {
    match kind {
        Kind::Record(schema) => format!("[{0}](#{0})", schema.name),
        Kind::Optional(kind @ Kind::Record(_)) => takes(kind),
        Kind::List(each) => format!("a list: each {}", takes(each)),
        Kind::Table(each) => format!("a table by name: each {}", takes(each)),
        other => other.describe(),
    }
}

fn default_of(schema: &Schema, field: &Field) -> String {
    match (field.access, &(schema.defaults)()[field.name], field.kind) {
        (Access::Required, ..) => "required".into(),
        (Access::ReadOnly, ..) => "read only".into(),
        (_, Value::None, _) => "none".into(),
        (_, Value::List(items), _) if items.is_empty() => "empty".into(),
        (_, Value::Map(items), _) if items.is_empty() => "empty".into(),
        (_, Value::List(pair), Kind::Pair(_)) => format!("`({}, {})`", pair[0], pair[1]),
        (_, Value::Text(word), Kind::Choice(_)) => format!("`{word}`"),
        (_, value, _) => format!("`{}`", value.to_json()),
    }
}

pub fn fields_table(schema: &Schema) -> String {
    let row = |field: &Field| {
        table_row(&[
            &format!("`{}`", field.name),
            &takes(&field.kind),
            &default_of(schema, field),
            &prose(field.doc),
        ])
    };
    table_head(&["field", "takes", "default", "meaning"])
        + &schema.fields.iter().map(row).collect::<String>()
}

/// A record and those within it.
fn sections(schema: &'static Schema) -> String {
    let section = |schema: &Schema| {
        let body = match schema.bare_field() {
            Some(field) => format!("It is written as a bare value, {}.\n", takes(&field.kind)),
            None => fields_table(schema),
        };
        format!("\n### {}\n\n{}\n\n{body}", schema.name, prose(schema.doc))
    };
    [schema].into_iter().chain(nested(schema)).map(section).collect()
}

pub fn page() -> String {
    let mut text = String::from(
        "# Scene reference\n\n<!-- Generated from the engine's field tables by its tests; do not edit. -->\n\n\
        Every field of a scene file. [Scenes](scenes.md) explains prefabs, entities and overrides.\n\n## Components\n",
    );
    text.extend(COMPONENTS.iter().map(|component| sections(component.schema)));
    text += "\n## Settings\n\nThese stand beside `prefabs` and `entities`, as do `game` and `camera`.\n";
    text += &sections(Settings::SCHEMA);
    text.extend(STAGE_COMPONENTS.iter().map(|component| sections(component.schema)));
    text
}
