//! The Rust types that a field can have.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Color, Text, Value};
use crate::math::{StateHasher, Vec2};

pub trait FieldValue {
    fn to_value(&self) -> Value;
    /// The value has passed the field's check, so it has the right shape.
    fn from_value(value: &Value) -> Self;
    fn feed(&self, hasher: &mut StateHasher);
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl FieldValue for $type {
            fn to_value(&self) -> Value {
                Value::Number(*self as f64)
            }

            #[inline]
            fn from_value(value: &Value) -> Self {
                value.as_number().unwrap_or_default() as Self
            }

            #[inline]
            fn feed(&self, hasher: &mut StateHasher) {
                // Adding zero makes -0 and 0 one value.
                hasher.word((*self as f64 + 0.0).to_bits());
            }
        }
    )*};
}

numbers!(f32, f64, u8, i32, u32, i64, u64);

/// For types whose hash is that of their `Value`.
macro_rules! feed_by_value {
    () => {
        fn feed(&self, hasher: &mut StateHasher) {
            self.to_value().feed(hasher);
        }
    };
}

impl FieldValue for bool {
    fn to_value(&self) -> Value {
        Value::Flag(*self)
    }

    fn from_value(value: &Value) -> Self {
        *value == Value::Flag(true)
    }

    #[inline]
    fn feed(&self, hasher: &mut StateHasher) {
        hasher.word(u64::from(*self));
    }
}

impl FieldValue for Text {
    fn to_value(&self) -> Value {
        Value::Text(self.clone())
    }

    fn from_value(value: &Value) -> Self {
        value.as_text().cloned().unwrap_or_default()
    }

    feed_by_value!();
}

impl FieldValue for Color {
    fn to_value(&self) -> Value {
        Value::text(&self.to_string())
    }

    fn from_value(value: &Value) -> Self {
        value.as_text().and_then(|text| Self::parse(text)).unwrap_or_default()
    }

    feed_by_value!();
}

impl FieldValue for Vec2 {
    fn to_value(&self) -> Value {
        Value::List(vec![self.x.to_value(), self.y.to_value()])
    }

    fn from_value(value: &Value) -> Self {
        match *<Arc<[f32]>>::from_value(value) {
            [x, y] => Self::new(x, y),
            _ => Self::ZERO,
        }
    }

    feed_by_value!();
}

impl<T: FieldValue> FieldValue for Option<T> {
    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::None, T::to_value)
    }

    fn from_value(value: &Value) -> Self {
        (*value != Value::None).then(|| T::from_value(value))
    }

    #[inline]
    fn feed(&self, hasher: &mut StateHasher) {
        match self {
            Some(value) => value.feed(hasher),
            None => hasher.word(u64::MAX),
        }
    }
}

/// Lists and tables are shared, so that spawning copies none.
impl<T: FieldValue> FieldValue for Arc<[T]> {
    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }

    fn from_value(value: &Value) -> Self {
        match value {
            Value::List(items) => items.iter().map(T::from_value).collect(),
            _ => Self::default(),
        }
    }

    fn feed(&self, hasher: &mut StateHasher) {
        hasher.word(self.len() as u64);
        self.iter().for_each(|item| item.feed(hasher));
    }
}

impl<T: FieldValue> FieldValue for Arc<BTreeMap<Text, T>> {
    fn to_value(&self) -> Value {
        Value::Map(self.iter().map(|(key, item)| (key.clone(), item.to_value())).collect())
    }

    fn from_value(value: &Value) -> Self {
        let entries = value.as_map().into_iter().flatten();
        Arc::new(entries.map(|(key, item)| (key.clone(), T::from_value(item))).collect())
    }

    feed_by_value!();
}

impl FieldValue for Value {
    fn to_value(&self) -> Value {
        self.clone()
    }

    fn from_value(value: &Value) -> Self {
        value.clone()
    }

    fn feed(&self, hasher: &mut StateHasher) {
        match self {
            Self::None => hasher.word(u64::MAX),
            Self::Flag(flag) => flag.feed(hasher),
            Self::Number(number) => number.feed(hasher),
            Self::Text(text) => hasher.text(text),
            Self::List(items) => items.iter().for_each(|item| item.feed(hasher)),
            Self::Map(map) => map.iter().for_each(|(key, item)| {
                hasher.text(key);
                item.feed(hasher);
            }),
        }
    }
}

/// Declares an enum that designers write by a variant's name. The first variant is the default,
/// and `KIND` is the field's kind.
macro_rules! choice {
    ($(#[$meta:meta])* pub enum $type:ident { $first:ident $(, $variant:ident)* $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $type {
            #[default]
            $first,
            $($variant,)*
        }

        impl $type {
            pub(crate) const KIND: $crate::schema::Kind =
                $crate::schema::Kind::Choice(&[stringify!($first), $(stringify!($variant)),*]);
        }

        impl $crate::schema::FieldValue for $type {
            fn to_value(&self) -> $crate::schema::Value {
                $crate::schema::Value::text(match self {
                    Self::$first => stringify!($first),
                    $(Self::$variant => stringify!($variant),)*
                })
            }

            fn from_value(value: &$crate::schema::Value) -> Self {
                match value.as_text().map(|text| &**text) {
                    $(Some(stringify!($variant)) => Self::$variant,)*
                    _ => Self::$first,
                }
            }

            fn feed(&self, hasher: &mut $crate::math::StateHasher) {
                hasher.word(*self as u64);
            }
        }
    };
}

pub(crate) use choice;
