//! A record's fields on the wire. Its field table numbers them, and checks what arrives.

use serde::{Deserialize, Serialize};

use super::Refusal;
use crate::schema::{Map, Named, Names, Schema, Text, Value};

/// Deeper than any field that is sent.
const MAX_DEPTH: u32 = 6;

/// A `Value` is laid flat, because decoding a nested one would let its sender choose our stack's depth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Token {
    None,
    Flag(bool),
    Whole(i32),
    Single(f32),
    Double(f64),
    Text(Text),
    /// So many values follow.
    List(u32),
    /// So many keys follow, each before its value.
    Map(u32),
}

/// Some of a record's fields, each by its place in the table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fields(Vec<(u8, Vec<Token>)>);

/// An entity may outlive the prefab or sheet that it names, and whatever uses a name allows for it.
struct AnyName;

impl Names for AnyName {
    fn check_name(&self, _what: Named, _name: &str) -> Result<(), String> {
        Ok(())
    }
}

impl Fields {
    /// The fields for which `value_of` has a value.
    pub fn of(schema: &Schema, value_of: impl Fn(&str) -> Option<Value>) -> Self {
        let packed = (0..).zip(schema.fields).filter_map(|(index, field)| {
            let mut tokens = Vec::new();
            flatten(&value_of(field.name)?, &mut tokens);
            Some((index, tokens))
        });
        Self(packed.collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn check(&self, schema: &Schema) -> Result<Map, Refusal> {
        let check = |(index, tokens): &(u8, Vec<Token>)| {
            let field = schema.fields.get(usize::from(*index)).ok_or("an unknown field")?;
            let value = build(&mut tokens.iter(), MAX_DEPTH).ok_or("a broken value")?;
            Ok((field.name.into(), field.kind.check(field.name, value, &AnyName)?))
        };
        self.0.iter().map(check).collect()
    }
}

fn flatten(value: &Value, out: &mut Vec<Token>) {
    out.push(match *value {
        Value::None => Token::None,
        Value::Flag(flag) => Token::Flag(flag),
        Value::Number(number) if f64::from(number as i32) == number => Token::Whole(number as i32),
        Value::Number(number) if f64::from(number as f32) == number => Token::Single(number as f32),
        Value::Number(number) => Token::Double(number),
        Value::Text(ref text) => Token::Text(text.clone()),
        Value::List(ref items) => Token::List(items.len() as u32),
        Value::Map(ref map) => Token::Map(map.len() as u32),
    });
    match value {
        Value::List(items) => items.iter().for_each(|item| flatten(item, out)),
        Value::Map(map) => map.iter().for_each(|(key, item)| {
            out.push(Token::Text(key.clone()));
            flatten(item, out);
        }),
        _ => {}
    }
}

fn build(tokens: &mut std::slice::Iter<Token>, depth: u32) -> Option<Value> {
    let deeper = depth.checked_sub(1)?;
    Some(match *tokens.next()? {
        Token::None => Value::None,
        Token::Flag(flag) => Value::Flag(flag),
        Token::Whole(number) => Value::Number(number.into()),
        Token::Single(number) => Value::Number(number.into()),
        Token::Double(number) => Value::Number(number),
        Token::Text(ref text) => Value::Text(text.clone()),
        Token::List(count) => {
            Value::List((0..count).map(|_| build(tokens, deeper)).collect::<Option<_>>()?)
        }
        Token::Map(count) => {
            let entry = |_| Some((build(tokens, 1)?.as_text()?.clone(), build(tokens, deeper)?));
            Value::Map((0..count).map(entry).collect::<Option<_>>()?)
        }
    })
}
