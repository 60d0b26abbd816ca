//! A record's fields, each with its kind.

use super::{Kind, Names};
use crate::diagnostics::unknown;
use crate::schema::{Map, Text, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Optional,
    /// It has no default.
    Required,
    /// The engine sets it.
    ReadOnly,
    /// Optional, and newer than the first release: it is hashed only when it is not at its default.
    Added,
}

#[derive(Debug)]
pub struct Field {
    pub name: &'static str,
    pub kind: Kind,
    pub access: Access,
    pub doc: &'static str,
}

#[derive(Debug)]
pub struct Schema {
    pub name: &'static str,
    #[cfg_attr(
        not(feature = "internals"),
        expect(dead_code, reason = "the tests write the docs from it")
    )]
    pub doc: &'static str,
    pub fields: &'static [Field],
    /// The names of the hidden fields that co-op sends.
    pub replicated: &'static [&'static str],
    /// Every field at its default.
    pub defaults: fn() -> Map,
}

impl Schema {
    /// The one field of a record that is written as a bare value, such as `score: 100`.
    pub fn bare_field(&self) -> Option<&'static Field> {
        self.fields.first().filter(|field| field.name == "value" && self.fields.len() == 1)
    }

    /// `Err` names the nearest field.
    pub fn field(&self, name: &str) -> Result<&'static Field, String> {
        self.fields.iter().find(|field| field.name == name).ok_or_else(|| {
            let names = self.fields.iter().map(|field| field.name);
            unknown(&format!("{} field", self.name), name, names)
        })
    }

    pub fn writable_field(&self, name: &str) -> Result<&'static Field, String> {
        match self.field(name)? {
            field if field.access == Access::ReadOnly => {
                Err(format!("`{}` can be read but not set", self.label(field)))
            }
            field => Ok(field),
        }
    }

    /// What messages call a field.
    pub fn label(&self, field: &Field) -> String {
        match self.bare_field() {
            Some(_) => self.name.to_owned(),
            None => format!("{}.{}", self.name, field.name),
        }
    }

    /// Checks the fields that are given, which need not be all.
    pub fn check_fields(&self, fields: Map, names: &dyn Names) -> Result<Map, String> {
        let check = |(name, value): (Text, Value)| {
            let field = self.writable_field(&name)?;
            Ok((name, field.kind.check(&self.label(field), value, names)?))
        };
        fields.into_iter().map(check).collect()
    }

    /// Checks that every field without a default is given.
    pub fn check_complete(&self, fields: &Map) -> Result<(), String> {
        let mut required = self.fields.iter().filter(|field| field.access == Access::Required);
        match required.find(|field| !fields.contains_key(field.name)) {
            Some(field) => Err(format!("`{}` needs `{}`", self.name, field.name)),
            None => Ok(()),
        }
    }
}
