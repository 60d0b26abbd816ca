//! What hints need to know of a file: the names that it defines, and those that it uses.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// What an expression gives, as far as the text shows.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    #[default]
    Unknown,
    Function,
    /// A number, a string or a boolean.
    Plain,
    /// The table of the file's globals.
    Globals,
    /// A global that the file had not set, such as `math`.
    Global(String),
    /// What `require` gives for this name.
    Module(String),
    /// Something that may have fields, numbered within the file.
    Table(usize),
    /// The `self` of the functions in that table, or of those that are in none.
    SelfOf(Option<usize>),
    Entity,
    /// A list of entities.
    Entities,
    /// `self.params`.
    Params,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Usage {
    Called,
    /// With the key, if that is a name.
    Indexed(Option<String>),
    /// Of arithmetic, `..`, `#`, `<` or a loop, where nil is an error.
    Operand,
    /// As a condition or with `==`, where nil is expected.
    Tested,
    Read,
    Written,
}

/// One use of a global or of a field.
#[derive(Clone, Debug)]
pub struct Access {
    pub holder: Value,
    pub name: String,
    /// What is written before the name, such as `math.` or `self:`. Empty after a call or a `[]`.
    pub prefix: String,
    pub is_method: bool,
    pub usage: Usage,
    /// The name's bytes.
    pub span: Range<usize>,
    pub line: u32,
    /// The first and last lines on which its statement has a name.
    pub statement: (u32, u32),
    /// It is the use of a local that was set from this name. `span` is where it was set.
    pub is_through_local: bool,
}

pub type Fields = BTreeMap<String, Value>;

#[derive(Default)]
pub struct Outline {
    pub accesses: Vec<Access>,
    /// The fields that the file sets, by what holds them.
    pub fields: BTreeMap<Value, Fields>,
    /// Each local's name, and the bytes within which it can be seen.
    pub locals: Vec<(String, Range<usize>)>,
    /// The tables that have no field but those in `fields`.
    pub closed: BTreeSet<usize>,
    /// Each value that is given a metatable, with the table in which it then finds its methods.
    pub instances: Vec<(Value, usize)>,
    pub returned: Value,
}

impl Outline {
    pub fn fields_of(&self, holder: &Value) -> impl Iterator<Item = (&String, &Value)> + use<'_> {
        self.fields.get(holder).into_iter().flatten()
    }

    pub fn field(&self, holder: &Value, name: &str) -> Option<&Value> {
        self.fields.get(holder)?.get(name)
    }

    pub fn is_closed(&self, value: &Value) -> bool {
        matches!(value, Value::Table(table) if self.closed.contains(table))
    }

    pub fn locals_at(&self, byte: usize) -> impl Iterator<Item = &String> {
        self.locals.iter().filter(move |(_, seen)| seen.contains(&byte)).map(|(name, _)| name)
    }
}
