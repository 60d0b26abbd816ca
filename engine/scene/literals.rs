//! The numbers written in a prefab or an entity, with their places, so that they can be rewritten.

use std::ops::Range;

use super::node::{Node, Shape};
use crate::components::{ComponentType, Spec};
use crate::diagnostics::SourceText;
use crate::schema::{Kind, Map, Value};

/// A number as it stands in a file.
#[derive(Clone, Debug)]
pub struct Literal {
    /// Its bytes in the file's text, with its sign.
    pub span: Range<usize>,
    pub label: String,
    /// What it may be: `Whole`, `Real` or, if that is not known, `Any`.
    pub kind: Kind,
}

/// A prefab or an entity, as it is written.
pub struct Written<'a> {
    source: SourceText<'a>,
    entries: Vec<(String, Node<'a>)>,
}

fn entries(node: Node) -> Vec<(String, Node)> {
    if let Shape::Entries(entries) = node.shape() { entries } else { Vec::new() }
}

fn entry<'a>(node: Node<'a>, name: &str) -> Option<Node<'a>> {
    entries(node).into_iter().find(|(key, _)| key == name).map(|(_, value)| value)
}

impl<'a> Written<'a> {
    pub fn prefab(source: SourceText<'a>, name: &str) -> Option<Self> {
        let node = entry(entry(Node::parse(source).ok()?, "prefabs")?, name)?;
        Some(Self { source, entries: entries(node) })
    }

    /// By its place among the scene's `entities`.
    pub fn entity(source: SourceText<'a>, index: usize) -> Option<Self> {
        let Shape::Items(items) = entry(Node::parse(source).ok()?, "entities")?.shape() else {
            return None;
        };
        Some(Self { source, entries: entries(*items.get(index)?) })
    }

    /// The prefab that it extends.
    pub fn base(&self) -> Option<String> {
        let (_, node) = self.entries.iter().find(|(key, _)| key == "prefab")?;
        if let Shape::Text(name) = node.shape() { Some(name) } else { None }
    }

    /// Each component with the fields that are given, or with `None` if it is removed.
    fn components(
        &self,
    ) -> impl Iterator<Item = (&'static ComponentType, Option<Vec<(String, Node<'a>)>>)> {
        self.entries.iter().filter_map(|(name, node)| {
            let component = ComponentType::find(name)?;
            let fields = match component.schema.bare_field() {
                _ if matches!(node.shape(), Shape::None) => None,
                Some(field) => Some(vec![(field.name.to_owned(), *node)]),
                None => Some(entries(*node)),
            };
            Some((component, fields))
        })
    }

    /// Its components with `mark` for every value. Merged, these tell who gives each field.
    fn marked(&self, mark: &Value) -> Spec {
        let mut spec = Spec::default();
        for (component, fields) in self.components() {
            let marked = |(name, node): (String, Node)| {
                let kind = component.schema.field(&name).map(|field| field.kind);
                let value = match (kind, node.shape()) {
                    (_, Shape::None) => Value::None,
                    (Ok(Kind::Table(_)), _) => Value::Map(
                        entries(node).into_iter().map(|it| (it.0.into(), mark.clone())).collect(),
                    ),
                    _ => mark.clone(),
                };
                (name.into(), value)
            };
            spec.insert(component, fields.map(|it| it.into_iter().map(marked).collect::<Map>()));
        }
        spec
    }

    /// Those in the fields that have `mark` in `merged`.
    fn literals(&self, merged: &Spec, mark: &Value) -> Vec<Literal> {
        let mut found = Vec::new();
        for (component, fields) in self.components() {
            for (name, node) in fields.unwrap_or_default() {
                let Ok(field) = component.schema.field(&name) else { continue };
                let label = component.schema.label(field);
                match merged.fields(component.name()).and_then(|fields| fields.get(field.name)) {
                    Some(Value::Map(marks)) => {
                        for (key, node) in entries(node) {
                            if marks.get(&*key) == Some(mark) {
                                self.gather(node, Kind::Any, format!("{name}.{key}"), &mut found);
                            }
                        }
                    }
                    Some(it) if it == mark => self.gather(node, field.kind, label, &mut found),
                    _ => {}
                }
            }
        }
        found
    }

    fn gather(&self, node: Node<'a>, kind: Kind, label: String, found: &mut Vec<Literal>) {
        if let Ok(Some(inner)) = ron::from_str::<Option<Node>>(node.text) {
            return self.gather(inner, kind, label, found);
        }
        match (kind, node.shape()) {
            (Kind::Optional(kind), _) => self.gather(node, *kind, label, found),
            (Kind::Whole(..) | Kind::Real(..) | Kind::Any, Shape::Number(_)) => {
                found.push(Literal { span: self.source.span_of(node.text), label, kind });
            }
            (_, Shape::Items(items)) => {
                for (place, item) in (1..).zip(items) {
                    self.gather(item, kind.within(""), format!("{label}[{place}]"), found);
                }
            }
            (_, Shape::Entries(entries)) => {
                for (key, item) in entries {
                    self.gather(item, kind.within(&key), format!("{label}.{key}"), found);
                }
            }
            _ => {}
        }
    }
}

/// The literals of each link in a chain, where each extends the next. Those that an earlier link
/// or `over` overrides are left out, since they have no effect.
pub fn in_effect(chain: &[Written], over: &Spec) -> Vec<Vec<Literal>> {
    let links = || chain.iter().enumerate().map(|(at, link)| (Value::Number(at as f64), link));
    let merged = links()
        .rev()
        .fold(Spec::default(), |base, (mark, link)| base.overridden_by(&link.marked(&mark)))
        .overridden_by(over);
    links().map(|(mark, link)| link.literals(&merged, &mark)).collect()
}
