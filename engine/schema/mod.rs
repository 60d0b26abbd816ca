//! Field tables. One declaration drives scene loading, validation, Lua access, JSON, hashing,
//! the inspector, editor stubs and the reference pages.

mod color;
mod field_value;
mod kind;
mod record;
mod value;

pub use color::Color;
pub use field_value::FieldValue;
pub(crate) use field_value::choice;
pub use kind::{Access, Field, Kind, Named, Names, Schema};
pub use record::Record;
pub(crate) use record::record;
pub use value::{Map, Text, Value, weight_of};
