//! A piece of RON that still knows where it is.
//!
//! serde's own data model loses positions, so each level is read as raw slices of the file and
//! opened on demand. That also lets one pass report many faults.

use std::fmt;

use ron::value::RawValue;
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::diagnostics::{Fault, SourceText};

const MAX_NESTING: usize = 64;

#[derive(Clone, Copy)]
pub struct Node<'a> {
    /// A slice of the file.
    pub text: &'a str,
}

pub enum Shape<'a> {
    None,
    Flag(bool),
    Number(f64),
    Text(String),
    /// A bare word, such as `Monster`.
    Word(&'a str),
    /// `[a, b]` or `(a, b)`; `()` is empty.
    Items(Vec<Node<'a>>),
    /// `(name: value)` or `{"name": value}`, with any repeats.
    Entries(Vec<(String, Node<'a>)>),
    Other,
}

fn options() -> ron::Options {
    // ron counts two levels for each of ours.
    ron::Options::default().with_recursion_limit(2 * MAX_NESTING)
}

impl<'a> Node<'a> {
    /// Checks a whole file's syntax.
    pub fn parse(source: SourceText<'a>) -> Result<Self, Fault> {
        options().from_str(source.text).map_err(|error| {
            let message = match error.code {
                ron::Error::ExceededRecursionLimit => {
                    format!("values nest over {MAX_NESTING} deep")
                }
                code => format!("not valid RON: {code}"),
            };
            let end = error.span.end;
            let line = source.text.split('\n').nth(end.line.saturating_sub(1));
            let at = line.map_or(source.text.len(), |line| {
                let column = line.char_indices().nth(end.col.saturating_sub(1));
                source.span_of(line).start + column.map_or(line.len(), |(offset, _)| offset)
            });
            // A file that stops short is faulted at its last word, not on the blank after it.
            let at = at.min(source.text.trim_end().len());
            source.fault_at(at..at + 1, message)
        })
    }

    /// `Some(x)` has the shape of `x`.
    pub fn shape(self) -> Shape<'a> {
        let shape = options().from_str_seed(self.text, ShapeOf(self.text));
        shape.unwrap_or(Shape::Other)
    }

    /// Where `key`, whose value is `value`, is written within this node.
    pub fn key_text(self, key: &str, value: Self) -> &'a str {
        let before = &self.text[..value.text.as_ptr().addr() - self.text.as_ptr().addr()];
        let near = before.floor_char_boundary(before.len().saturating_sub(key.len() + 200));
        before[near..].rfind(key).map_or(value.text, |at| &before[near + at..][..key.len()])
    }
}

impl<'a> Deserialize<'a> for Node<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(deserializer).map(|raw| Self { text: raw.trim().get_ron() })
    }
}

/// Reads one level of the text that it holds.
#[derive(Clone, Copy)]
struct ShapeOf<'a>(&'a str);

impl<'a> de::DeserializeSeed<'a> for ShapeOf<'a> {
    type Value = Shape<'a>;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Shape<'a>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for ShapeOf<'a> {
    type Value = Shape<'a>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a RON value")
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Shape<'a>, E> {
        Ok(Shape::Flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Shape<'a>, E> {
        Ok(Shape::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Shape<'a>, E> {
        Ok(Shape::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Shape<'a>, E> {
        Ok(Shape::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Shape<'a>, E> {
        Ok(Shape::Text(text.to_owned()))
    }

    fn visit_none<E>(self) -> Result<Shape<'a>, E> {
        Ok(Shape::None)
    }

    fn visit_some<D: Deserializer<'a>>(self, inner: D) -> Result<Shape<'a>, D::Error> {
        Node::deserialize(inner).map(Node::shape)
    }

    fn visit_unit<E>(self) -> Result<Shape<'a>, E> {
        Ok(if self.0.starts_with('(') { Shape::Items(Vec::new()) } else { Shape::Word(self.0) })
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<Shape<'a>, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Shape::Items)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Shape<'a>, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = map.next_key_seed(self)? {
            let Shape::Text(key) = key else { return Err(de::Error::custom("a key must be text")) };
            entries.push((key, map.next_value()?));
        }
        Ok(Shape::Entries(entries))
    }
}
