//! What a field may hold. Scenes, scripts and the inspector are all checked here.

mod table;

pub use table::{Access, Field, Schema};

use super::{Color, Value};
use crate::diagnostics::unknown;

/// The largest whole number that Lua and JSON hold exactly.
const MAX_EXACT: f64 = 9_007_199_254_740_991.0;
const MAX_REAL: f64 = f32::MAX as f64;

/// Things that a scene declares and a field refers to by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Named {
    Prefab,
    /// A prefab that has a `missile`.
    Missile,
    Sheet,
    /// An animation of any sheet.
    Animation,
    /// An effect or a sound.
    Effect,
    Sound,
    Font,
    /// A key or a gamepad's button.
    Key,
    /// A direction or a button.
    Action,
}

/// Knows which names exist.
pub trait Names {
    /// `Err` holds the message for a name that does not exist.
    fn check_name(&self, what: Named, name: &str) -> Result<(), String>;
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Flag,
    /// A finite number within inclusive bounds.
    Real(f64, f64),
    /// A whole number within inclusive bounds.
    Whole(f64, f64),
    /// An entity's id, or 0 for nobody.
    Entity,
    Text,
    Color,
    Choice(&'static [&'static str]),
    Name(Named),
    /// A path under `scripts/`.
    Script,
    /// A path relative to the scene file that names it. It is kept relative to the game.
    File,
    /// Numbers, text, flags, and lists and tables of those.
    Any,
    /// `(x, y)`.
    Pair(&'static Kind),
    Optional(&'static Kind),
    List(&'static Kind),
    /// Values by name: `{"name": value}`.
    Table(&'static Kind),
    Record(&'static Schema),
}

impl Kind {
    pub const REAL: Self = Self::Real(-MAX_REAL, MAX_REAL);
    pub const NON_NEGATIVE: Self = Self::Real(0.0, MAX_REAL);
    pub const POSITIVE: Self = Self::Real(f32::MIN_POSITIVE as f64, MAX_REAL);
    pub const SHARE: Self = Self::Real(0.0, 1.0);
    pub const COUNT: Self = Self::Whole(0.0, i32::MAX as f64);
    pub const NATURAL: Self = Self::Whole(0.0, MAX_EXACT);

    /// The rule in words, to follow "must be".
    pub fn describe(&self) -> String {
        match *self {
            Self::Flag => "true or false".into(),
            Self::Real(min, MAX_REAL) if min == -MAX_REAL => "a finite number (f32)".into(),
            Self::Real(0.0, MAX_REAL) => "a finite number, 0 or more".into(),
            Self::Real(min, MAX_REAL) if min > 0.0 && min < 1e-30 => {
                "a finite number above 0".into()
            }
            Self::Real(min, MAX_REAL) => format!("a finite number, {min} or more"),
            Self::Real(min, max) => format!("a number from {min} to {max}"),
            Self::Whole(min, _) if min == -MAX_EXACT => "a whole number".into(),
            Self::Whole(min, max) => format!("a whole number from {min} to {max}"),
            Self::Entity => "an entity's id".into(),
            Self::Text => "text in quotes".into(),
            Self::Color => "a colour such as \"#ff8800\"".into(),
            Self::Choice(choices) => format!("one of {}", choices.join(", ")),
            Self::Name(_) => "a name in quotes".into(),
            Self::Script => "a path under scripts/, in quotes".into(),
            Self::File => "a path in quotes".into(),
            Self::Any => "a finite number, text, true, false, a list or a table".into(),
            Self::Pair(each) => format!("a pair (x, y), each {}", each.describe()),
            Self::Optional(kind) => format!("{}, or none", kind.describe()),
            Self::List(_) => "a list".into(),
            Self::Table(_) => "a table of named values".into(),
            Self::Record(schema) => format!("the fields of a {}", schema.name),
        }
    }

    /// The bounds of a numeric kind.
    pub fn bounds(&self) -> Option<(f64, f64)> {
        match *self {
            Self::Real(min, max) | Self::Whole(min, max) => Some((min, max)),
            Self::Entity => Some((0.0, MAX_EXACT)),
            Self::Optional(kind) => kind.bounds(),
            _ => None,
        }
    }

    /// The kind of an item of a list, or of the value that a table or record has at `key`.
    pub fn within(self, key: &str) -> Self {
        match self {
            Self::Optional(kind) => kind.within(key),
            Self::Pair(each) | Self::List(each) | Self::Table(each) => *each,
            Self::Record(schema) => schema.field(key).map_or(Self::Any, |field| field.kind),
            _ => Self::Any,
        }
    }

    /// The message for a value that breaks this kind's rule.
    pub fn refusal(&self, label: &str, found: impl std::fmt::Display) -> String {
        format!("`{label}` must be {}, not {found}", self.describe())
    }

    /// Checks a value that a script or the inspector gave. A fraction is rounded where a whole
    /// number is wanted. `label` names the field in the message.
    pub fn check(&self, label: &str, value: Value, names: &dyn Names) -> Result<Value, String> {
        let each = |kind: &Kind, items: Vec<Value>| {
            let checked = items.into_iter().map(|item| kind.check(label, item, names));
            checked.collect::<Result<_, _>>().map(Value::List)
        };
        let within =
            |number: f64| self.bounds().is_some_and(|(min, max)| min <= number && number <= max);
        match (*self, value) {
            (Self::Optional(_), Value::None) => Ok(Value::None),
            (Self::Optional(kind), value) => kind.check(label, value, names),
            (Self::Real(..), Value::Number(number)) if within(number) => Ok(Value::Number(number)),
            (Self::Whole(..) | Self::Entity, Value::Number(number)) if within(number) => {
                Ok(Value::Number(number.round()))
            }
            (Self::Any, Value::Number(number)) => {
                Self::REAL.check(label, Value::Number(number), names)
            }
            (Self::Any, value)
            | (Self::Flag, value @ Value::Flag(_))
            | (Self::Text | Self::Script | Self::File, value @ Value::Text(_)) => Ok(value),
            (Self::Color, Value::Text(text)) if Color::parse(&text).is_some() => {
                Ok(Value::Text(text))
            }
            (Self::Choice(choices), Value::Text(text)) if choices.contains(&&*text) => {
                Ok(Value::Text(text))
            }
            (Self::Choice(choices), Value::Text(text)) => Err(unknown(label, &text, choices)),
            (Self::Name(what), Value::Text(name)) => {
                names.check_name(what, &name).map(|()| Value::Text(name))
            }
            (Self::Pair(kind), Value::List(items)) if items.len() == 2 => each(kind, items),
            (Self::List(kind), Value::List(items)) => each(kind, items),
            // Lua has one empty table for both.
            (Self::List(_), Value::Map(map)) if map.is_empty() => Ok(Value::List(Vec::new())),
            (Self::Table(kind), Value::Map(map)) => {
                let check = |(key, value)| Ok((key, kind.check(label, value, names)?));
                map.into_iter().map(check).collect::<Result<_, _>>().map(Value::Map)
            }
            (Self::Record(schema), Value::Map(map)) => {
                let fields = schema.check_fields(map, names)?;
                schema.check_complete(&fields).map(|()| Value::Map(fields))
            }
            (_, value) => Err(self.refusal(label, value)),
        }
    }
}
