//! A struct and its field table, from one declaration.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Map, Schema, Value};

/// A struct declared with [`record!`].
pub trait Record: Clone + Default {
    const SCHEMA: &'static Schema;

    /// The fields of its `replicated` block, as a tuple.
    type Replicated: Serialize + DeserializeOwned + PartialEq;

    fn replicated(&self) -> Self::Replicated;

    fn set_replicated(&mut self, values: Self::Replicated);

    /// `None` for a field that does not exist.
    fn get(&self, field: &str) -> Value;

    /// Sets a field to a value that has passed its kind's check.
    fn set(&mut self, field: &str, value: &Value);

    fn to_map(&self) -> Map {
        Self::SCHEMA.fields.iter().map(|field| (field.name.into(), self.get(field.name))).collect()
    }

    fn set_all(&mut self, fields: &Map) {
        fields.iter().for_each(|(name, value)| self.set(name, value));
    }

    /// The defaults, but for the fields given.
    fn from_map(fields: &Map) -> Self {
        let mut record = Self::default();
        record.set_all(fields);
        record
    }
}

/// Declares a struct with its field table. Each field is `name: Type = default => kind`, with
/// `[Required]`, `[ReadOnly]` or `[Added]` before the name where that applies. Its doc comment is
/// shown to designers.
///
/// Two blocks may follow, of fields that are the engine's own. They are in no table, so designers
/// and the hash never see them. Co-op sends those in `replicated { }` to guests, and a guest works
/// out those in `state { }` for itself.
macro_rules! record {
    (
        $(#[doc = $doc:literal])+
        $(#[non_exhaustive $($marker:tt)?])?
        pub struct $type:ident as $name:literal {
            $(
                $(#[doc = $field_doc:literal])+
                $([$access:ident])? $field:ident: $field_type:ty = $default:expr => $kind:expr,
            )*
        }
        $(replicated { $($(#[$sent_meta:meta])* $sent:ident: $sent_type:ty,)+ })?
        $(state { $($(#[$state_meta:meta])* $state:ident: $state_type:ty,)+ })?
    ) => {
        $(#[doc = $doc])+
        $(#[non_exhaustive $($marker)?])?
        #[derive(Clone, Debug, PartialEq)]
        pub struct $type {
            $($(#[doc = $field_doc])+ pub $field: $field_type,)*
            $($($(#[$sent_meta])* pub(crate) $sent: $sent_type,)+)?
            $($($(#[$state_meta])* pub(crate) $state: $state_type,)+)?
        }

        impl Default for $type {
            fn default() -> Self {
                Self {
                    $($field: $default,)*
                    $($($sent: Default::default(),)+)?
                    $($($state: Default::default(),)+)?
                }
            }
        }

        impl $crate::schema::Record for $type {
            const SCHEMA: &'static $crate::schema::Schema = &$crate::schema::Schema {
                name: $name,
                doc: concat!($($doc),+),
                fields: &[$($crate::schema::Field {
                    name: stringify!($field),
                    kind: $kind,
                    access: [$($crate::schema::Access::$access,)? $crate::schema::Access::Optional][0],
                    doc: concat!($($field_doc),+),
                }),*],
                replicated: &[$($(stringify!($sent)),+)?],
                defaults: || $crate::schema::Record::to_map(&Self::default()),
            };

            type Replicated = ($($($sent_type,)+)?);

            #[allow(clippy::unused_unit, reason = "most records replicate no field")]
            fn replicated(&self) -> Self::Replicated {
                ($($(Clone::clone(&self.$sent),)+)?)
            }

            fn set_replicated(&mut self, values: Self::Replicated) {
                ($($(self.$sent,)+)?) = values;
            }

            fn get(&self, field: &str) -> $crate::schema::Value {
                match field {
                    $(stringify!($field) => $crate::schema::FieldValue::to_value(&self.$field),)*
                    _ => $crate::schema::Value::None,
                }
            }

            #[inline]
            fn set(&mut self, field: &str, value: &$crate::schema::Value) {
                match field {
                    $(stringify!($field) => self.$field = $crate::schema::FieldValue::from_value(value),)*
                    _ => {}
                }
            }
        }

        impl $crate::schema::FieldValue for $type {
            fn to_value(&self) -> $crate::schema::Value {
                $crate::schema::Value::Map($crate::schema::Record::to_map(self))
            }

            fn from_value(value: &$crate::schema::Value) -> Self {
                value.as_map().map($crate::schema::Record::from_map).unwrap_or_default()
            }

            #[inline]
            fn feed(&self, hasher: &mut $crate::math::StateHasher) {
                $({
                    let is_added = false $(|| $crate::schema::Access::$access == $crate::schema::Access::Added)?;
                    let default = || -> $field_type { $default };
                    if !is_added {
                        $crate::schema::FieldValue::feed(&self.$field, hasher);
                    } else if self.$field != default() {
                        hasher.word($crate::math::StateHasher::named(stringify!($field)).finish());
                        $crate::schema::FieldValue::feed(&self.$field, hasher);
                    }
                })*
            }
        }
    };
}

pub(crate) use record;
