//! Custom properties as `params` and as overrides of a prefab.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Builder;
use super::element::{self, Element, ID};
use super::report::{Problem, Report};
use super::sources::Limit;
use crate::components::{COMPONENTS, ComponentType, Spec};
use crate::diagnostics::unknown;
use crate::scene::reader::Place;
use crate::schema::{Kind, Map, Text, Value};

const WHOLE: Kind = Kind::Whole(-9e15, 9e15);

/// Those that make terrain.
pub const TERRAIN: [&str; 3] = ["solid", "one_way", "prefab"];

/// The one of `TERRAIN` that a name is in another tool's style, such as `Solid` or `oneWay`.
pub fn restyled(name: &str) -> Option<&'static str> {
    let letters = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    TERRAIN.into_iter().find(|each| letters(each) == letters(name))
}

/// Each `<property>` by its name.
pub type Properties = BTreeMap<Text, Rc<Element>>;

pub fn of(holder: &Element) -> Properties {
    let all = holder.all("properties").flat_map(|all| all.all("property"));
    all.filter_map(|property| Some((property.get("name")?.into(), property.clone()))).collect()
}

/// A text of several lines stands between the tags.
pub fn text(property: &Element) -> &str {
    property.get("value").unwrap_or(&property.text)
}

/// The ids of the objects that a property refers to, at any depth.
pub fn references(property: &Element, ids: &mut impl Extend<u32>) {
    if property.get("type") == Some("object") {
        ids.extend(text(property).parse().ok());
    }
    property.children.iter().for_each(|inner| references(inner, ids));
}

/// Whether a name is one wrong key from a valid one, and so more likely that than another tool's.
pub fn is_misspelt<'a>(name: &str, valid: impl IntoIterator<Item = &'a str>) -> bool {
    let is_near =
        |each: &str| name.len().abs_diff(each.len()) <= 1 && strsim::osa_distance(name, each) == 1;
    valid.into_iter().any(is_near)
}

/// Warns once of each name, wherever it stands.
pub fn leave_out(properties: &Properties, holder: &str, report: &mut Report) {
    for (name, property) in properties {
        report.warn_of(&format!("property {name}"), &property.place, || {
            let advice = match restyled(name) {
                Some(ours) if ours == &**name => "; give it to a layer, a tile or an object".into(),
                Some(ours) => format!("; did you mean `{ours}`?"),
                None => String::new(),
            };
            format!("the property `{name}` means nothing on {holder}, and is left out{advice}")
        });
    }
}

/// The component and field that a name such as `health.max` sets. `None` is another tool's name.
pub fn field_of(name: &str) -> Result<Option<(&'static ComponentType, &str)>, String> {
    let Some((component, field)) = name.split_once('.') else { return Ok(None) };
    let names = || COMPONENTS.iter().map(ComponentType::name);
    match COMPONENTS.iter().find(|each| each.name() == component) {
        Some(found) => Ok(Some((found, field))),
        None if is_misspelt(component, names()) => Err(unknown("component", component, names())),
        None => Ok(None),
    }
}

impl Builder<'_> {
    /// `Value::None` for one that is not set.
    pub fn value(&mut self, property: &Element) -> Result<Value, Problem> {
        let (text, label) = (text(property), property.get("name").unwrap_or("item"));
        self.sources.spend(Limit::VALUES, 1 + (label.len() + text.len()) / 32)?;
        let refuse = |kind: Kind| property.problem(kind.refusal(label, format!("`{text:.40}`")));
        Ok(match property.get("type").unwrap_or_default() {
            "bool" => Value::Flag(element::flag(text).ok_or_else(|| refuse(Kind::Flag))?),
            "color" | "int" | "float" | "object" if text.is_empty() => Value::None,
            "color" => {
                Value::text(&element::color(text).ok_or_else(|| refuse(Kind::Color))?.to_string())
            }
            "int" => Value::Number(element::number(label, text, WHOLE)?),
            "float" => super::number(element::number(label, text, Kind::REAL)?),
            "object" => self.target(element::number(label, text, ID)?, property)?,
            "list" => Value::List(
                property.all("item").map(|item| self.value(item)).collect::<Result<_, _>>()?,
            ),
            "class" => {
                let mut table = Map::new();
                for (name, member) in of(property) {
                    table.insert(name, self.value(&member)?);
                }
                table.retain(|_, value| *value != Value::None);
                Value::Map(table)
            }
            _ => Value::text(text),
        })
    }

    fn target(&mut self, id: u32, property: &Element) -> Result<Value, Problem> {
        let target = self.targets.get(&id).filter(|_| id != 0).cloned();
        if let Some(Value::List(points)) = &target {
            self.sources.spend(Limit::VALUES, 3 * points.len())?;
        } else if target.is_none() && id != 0 {
            let message = format!(
                "a property is left out: object {id} must exist, and be a path or have a name"
            );
            self.report.warn(&property.place, message);
        }
        Ok(target.unwrap_or_default())
    }

    /// Lays one field on a spec. What it names is checked with the scene's names.
    pub fn override_field(
        &mut self,
        spec: &mut Spec,
        (component, field): (&ComponentType, &str),
        value: Value,
        place: &Place,
    ) -> Result<(), String> {
        let field = component.schema.writable_field(field)?;
        let label = component.schema.label(field);
        let value = self.report.findings.check(place, &field.kind, &label, value)?;
        let mut over = Spec::default();
        over.insert(component, Some(Map::from([(field.name.into(), value)])));
        *spec = spec.overridden_by(&over);
        Ok(())
    }
}
