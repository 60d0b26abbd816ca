//! Reads one RON file's values by their kinds, noting every fault on the way.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use super::node::{Node, Shape};
use crate::assets::{resolve, script_path};
use crate::diagnostics::{Fault, SourceText};
use crate::schema::{Kind, Map, Named, Names, Schema, Text, Value};

/// Enough to fix in one sitting; finding each one's line takes a pass over the file.
const MAX_FAULTS: usize = 50;

/// A place in a file, kept for a fault that may be found later.
#[derive(Clone, Debug)]
pub struct Place {
    file: Arc<str>,
    text: Arc<str>,
    span: Range<usize>,
}

impl Place {
    pub fn whole(file: &str, text: &Arc<str>) -> Self {
        Self { file: file.into(), text: text.clone(), span: 0..text.len() }
    }

    /// Another place in the same file.
    pub fn part(&self, span: Range<usize>) -> Self {
        Self { span, ..self.clone() }
    }

    pub fn fault(&self, message: impl AsRef<str>) -> Fault {
        SourceText { file: &self.file, text: &self.text }.fault_at(self.span.clone(), message)
    }

    pub fn file(&self) -> &str {
        &self.file
    }
}

/// What a value refers to, which can be checked only once every file is read.
pub enum Target {
    Name(Named),
    Script,
    File,
}

pub struct Reference {
    pub target: Target,
    /// A name, or a path from the game's folder.
    pub name: Text,
    pub place: Place,
}

/// What reading has turned up, besides the values.
#[derive(Default)]
pub struct Findings {
    pub faults: Vec<Fault>,
    pub references: Vec<Reference>,
    /// Where each record of a table is written, by a label such as `sheets.hero`.
    pub entries: BTreeMap<String, Place>,
}

impl Findings {
    pub fn is_full(&self) -> bool {
        self.faults.len() >= MAX_FAULTS
    }

    pub fn fault(&mut self, place: &Place, message: impl AsRef<str>) {
        if !self.is_full() {
            self.faults.push(place.fault(message));
        }
    }

    pub fn add(&mut self, fault: Fault) {
        if !self.is_full() && !self.faults.contains(&fault) {
            self.faults.push(fault);
        }
    }

    /// Checks a value, notes what it refers to, and returns the value to keep.
    pub fn check(
        &mut self,
        place: &Place,
        kind: &Kind,
        label: &str,
        value: Value,
    ) -> Result<Value, String> {
        let checked = kind.check(label, value, &CheckedLater)?;
        let Value::Text(text) = &checked else { return Ok(checked) };
        let (target, name): (_, Text) = match *kind {
            Kind::Optional(kind) => return self.check(place, kind, label, checked),
            Kind::Name(what) => (Target::Name(what), text.clone()),
            Kind::Script => (Target::Script, script_path(text)?.into()),
            Kind::File => (Target::File, resolve(&place.file, text)?.into()),
            _ => return Ok(checked),
        };
        let kept = if matches!(target, Target::File) { Value::Text(name.clone()) } else { checked };
        self.references.push(Reference { target, name, place: place.clone() });
        Ok(kept)
    }
}

/// One `name: value` of a struct or map.
pub struct Entry<'a> {
    pub name: String,
    /// The name as it stands in the file.
    pub key: &'a str,
    pub node: Node<'a>,
}

/// A method that returns `None` has noted a fault.
pub struct Reader<'a> {
    pub file: Arc<str>,
    pub text: &'a Arc<str>,
    pub findings: &'a mut Findings,
}

/// Lets `Kind::check` pass a name that becomes a `Reference`.
struct CheckedLater;

impl Names for CheckedLater {
    fn check_name(&self, _what: Named, _name: &str) -> Result<(), String> {
        Ok(())
    }
}

impl<'a> Reader<'a> {
    pub fn root(&mut self) -> Option<Node<'a>> {
        let parsed = Node::parse(SourceText { file: "", text: self.text });
        parsed
            .map_err(|fault| {
                self.findings.faults.push(Fault { file: self.file.to_string(), ..fault })
            })
            .ok()
    }

    pub fn place(&self, part: &str) -> Place {
        let span = SourceText { file: &self.file, text: self.text }.span_of(part);
        Place { file: self.file.clone(), text: self.text.clone(), span }
    }

    pub fn fault<T>(&mut self, part: &str, message: impl AsRef<str>) -> Option<T> {
        self.findings.fault(&self.place(part), message);
        None
    }

    fn or_fault<T>(&mut self, part: &str, result: Result<T, String>) -> Option<T> {
        result.map_or_else(|message| self.fault(part, message), Some)
    }

    /// The entries of a struct or map. `example` shows the form that `label` should have.
    pub fn entries(
        &mut self,
        node: Node<'a>,
        label: &str,
        example: &str,
    ) -> Option<Vec<Entry<'a>>> {
        let entries = match node.shape() {
            Shape::Entries(entries) => entries,
            Shape::Items(items) if items.is_empty() => Vec::new(),
            _ => return self.fault(node.text, format!("`{label}` must be written as `{example}`")),
        };
        let mut seen = BTreeSet::new();
        let unique = entries.into_iter().filter_map(|(name, value)| {
            let key = node.key_text(&name, value);
            if !seen.insert(name.clone()) {
                return self.fault(key, format!("`{name}` is given twice in `{label}`"));
            }
            Some(Entry { name, key, node: value })
        });
        Some(unique.collect())
    }

    pub fn items(&mut self, node: Node<'a>, label: &str) -> Option<Vec<Node<'a>>> {
        match node.shape() {
            Shape::Items(items) => Some(items),
            _ => self.fault(node.text, format!("`{label}` must be a list: `[..., ...]`")),
        }
    }

    /// The fields that are given of a record, which need not be all.
    pub fn fields(&mut self, node: Node<'a>, schema: &Schema) -> Option<Map> {
        let example = format!("({}: ...)", schema.fields.first().map_or("", |field| field.name));
        let entries = self.entries(node, schema.name, &example)?;
        self.all(entries, |reader, entry| {
            let field = reader.or_fault(entry.key, schema.writable_field(&entry.name))?;
            Some((field.name.into(), reader.value(entry.node, &field.kind, &schema.label(field))?))
        })
    }

    /// Reads every item, even after one has failed, so that all their faults are noted.
    fn all<I, T, C: FromIterator<T>>(
        &mut self,
        items: Vec<I>,
        mut read: impl FnMut(&mut Self, I) -> Option<T>,
    ) -> Option<C> {
        let results: Vec<_> = items.into_iter().map(|item| read(self, item)).collect();
        results.into_iter().collect()
    }

    pub fn value(&mut self, node: Node<'a>, kind: &Kind, label: &str) -> Option<Value> {
        if self.findings.is_full() {
            return None;
        }
        let list = |reader: &mut Self, items, each: &Kind| {
            reader.all(items, |reader, item| reader.value(item, each, label)).map(Value::List)
        };
        let table = |reader: &mut Self, each: &Kind| {
            let entries = reader.entries(node, label, "{\"name\": ...}")?;
            let read = |reader: &mut Self, entry: Entry<'a>| {
                let label = format!("{label}.{}", entry.name);
                let value = reader.value(entry.node, each, &label)?;
                if matches!(each, Kind::Record(_)) {
                    reader.findings.entries.insert(label, reader.place(entry.node.text));
                }
                Some((entry.name.into(), value))
            };
            reader.all(entries, read).map(Value::Map)
        };
        let plain = match (*kind, node.shape()) {
            (Kind::Optional(_) | Kind::Any, Shape::None) => return Some(Value::None),
            (Kind::Optional(kind), _) => return self.value(node, kind, label),
            (Kind::Pair(each), Shape::Items(items)) if items.len() == 2 => {
                return list(self, items, each);
            }
            (Kind::List(each), Shape::Items(items)) => return list(self, items, each),
            (Kind::Any, Shape::Items(items)) => return list(self, items, kind),
            (Kind::Any, Shape::Entries(_)) => return table(self, kind),
            (Kind::Table(each), _) => return table(self, each),
            (Kind::Record(schema), _) => {
                let fields = self.fields(node, schema)?;
                return self.or_fault(
                    node.text,
                    schema.check_complete(&fields).map(|()| Value::Map(fields)),
                );
            }
            (Kind::Whole(..) | Kind::Entity, Shape::Number(number)) if number.fract() != 0.0 => {
                None
            }
            (Kind::Choice(_), Shape::Word(word)) => Some(Value::text(word)),
            (_, Shape::Flag(flag)) => Some(Value::Flag(flag)),
            (_, Shape::Number(number)) => Some(Value::Number(number)),
            (_, Shape::Text(text)) => Some(Value::text(&text)),
            _ => None,
        };
        let Some(plain) = plain else {
            let found: String =
                node.text.lines().next().unwrap_or_default().chars().take(40).collect();
            return self.fault(node.text, kind.refusal(label, format!("`{found}`")));
        };
        let checked = self.findings.check(&self.place(node.text), kind, label, plain);
        self.or_fault(node.text, checked)
    }
}
