//! A field's value when its type is not known at compile time.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub type Text = Arc<str>;
pub type Map = BTreeMap<Text, Value>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Value {
    #[default]
    None,
    Flag(bool),
    Number(f64),
    Text(Text),
    List(Vec<Value>),
    Map(Map),
}

/// Their sizes with 64-bit pointers, so that a limit falls in one place on every target.
const KEY_WEIGHT: usize = 16;
const VALUE_WEIGHT: usize = 32;
const _: () = assert!(
    usize::BITS < 64 || (size_of::<Text>() == KEY_WEIGHT && size_of::<Value>() == VALUE_WEIGHT)
);

/// About how many bytes a map takes, for the limits on memory.
pub fn weight_of(map: &Map) -> usize {
    map.iter().map(|(key, value)| KEY_WEIGHT + key.len() + value.weight()).sum()
}

impl Value {
    /// See `weight_of`.
    pub fn weight(&self) -> usize {
        VALUE_WEIGHT
            + match self {
                Self::Text(text) => text.len(),
                Self::List(items) => items.iter().map(Self::weight).sum(),
                // A tree's smallest node has room for eleven.
                Self::Map(map) => weight_of(map) + 256,
                _ => 0,
            }
    }

    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn as_text(&self) -> Option<&Text> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_map(&self) -> Option<&Map> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    /// Fields that are `None` are left out, and numbers are as short as they can be.
    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Self::None => serde_json::Value::Null,
            Self::Flag(flag) => (*flag).into(),
            Self::Number(number) if *number as i64 as f64 == *number && number.abs() < 1e18 => {
                (*number as i64).into()
            }
            Self::Number(number) if f64::from(*number as f32) == *number => {
                (*number as f32).to_string().parse().unwrap_or(*number).into()
            }
            Self::Number(number) => (*number).into(),
            Self::Text(text) => (&**text).into(),
            Self::List(items) => items.iter().map(Self::to_json).collect(),
            Self::Map(map) => {
                let present = map.iter().filter(|(_, value)| **value != Self::None);
                present.map(|(key, value)| (&**key, value.to_json())).collect()
            }
        }
    }
}

/// A short form for messages.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => out.write_str("nothing"),
            Self::Flag(flag) => write!(out, "{flag}"),
            Self::Number(number) if !number.is_finite() => write!(out, "{number}"),
            Self::Number(_) => write!(out, "{}", self.to_json()),
            Self::Text(text) => write!(out, "{:?}", text.chars().take(60).collect::<String>()),
            Self::List(_) => out.write_str("a list"),
            Self::Map(_) => out.write_str("a table"),
        }
    }
}
