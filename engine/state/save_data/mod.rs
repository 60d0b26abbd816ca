//! Save data: the plain values that a game keeps from one run to the next.

mod json;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::assets::Bytes;

/// As `SavedValue::size` counts.
pub const MAX_SAVE_BYTES: usize = 1 << 20;
pub const MAX_SAVE_DEPTH: usize = 32;
/// What a number counts for, and the least that any value does.
pub const BYTES_PER_VALUE: usize = 8;
/// The largest whole number that Lua holds exactly.
const MAX_WHOLE_KEY: f64 = 9_007_199_254_740_992.0;
/// How many bytes of memory each byte that is counted may take.
const MEMORY_PER_BYTE: usize = 4;

/// Lua's strings need not be UTF-8.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SavedKey {
    Whole(i64),
    Text(Bytes),
}

#[derive(Clone, Debug)]
pub enum SavedValue {
    Flag(bool),
    /// Never NaN.
    Number(f64),
    Text(Bytes),
    Table(Arc<SavedTable>),
}

/// One table has one form, so that Lua walks it in the same order wherever it has come from.
#[derive(Debug, Default, PartialEq)]
pub struct SavedTable {
    /// The values at 1, 2 and so on, up to the first gap.
    pub list: Vec<SavedValue>,
    pub fields: BTreeMap<SavedKey, SavedValue>,
}

/// A clone shares the values.
#[derive(Clone, Debug, Default)]
pub struct SaveData {
    values: Arc<BTreeMap<Bytes, SavedValue>>,
    size: usize,
}

impl SavedKey {
    pub fn whole(number: f64) -> Option<Self> {
        (number.fract() == 0.0 && number.abs() <= MAX_WHOLE_KEY)
            .then_some(Self::Whole(number as i64))
    }

    fn size(&self) -> usize {
        if let Self::Text(text) = self { text.len() } else { BYTES_PER_VALUE }
    }
}

impl SavedValue {
    pub fn table(mut fields: BTreeMap<SavedKey, Self>) -> Self {
        let list = (1..).map_while(|index| fields.remove(&SavedKey::Whole(index))).collect();
        Self::Table(Arc::new(SavedTable { list, fields }))
    }

    /// What it counts for against `MAX_SAVE_BYTES`.
    pub fn size(&self) -> usize {
        match self {
            Self::Flag(_) | Self::Number(_) => BYTES_PER_VALUE,
            Self::Text(text) => text.len().max(BYTES_PER_VALUE),
            Self::Table(table) => {
                let fields = table.fields.iter().map(|(key, value)| key.size() + value.size());
                BYTES_PER_VALUE + table.list.iter().map(Self::size).chain(fields).sum::<usize>()
            }
        }
    }
}

impl PartialEq for SavedValue {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Flag(ours), Self::Flag(theirs)) => ours == theirs,
            // 0 and -0 differ.
            (Self::Number(ours), Self::Number(theirs)) => ours.to_bits() == theirs.to_bits(),
            (Self::Text(ours), Self::Text(theirs)) => Arc::ptr_eq(ours, theirs) || ours == theirs,
            (Self::Table(ours), Self::Table(theirs)) => Arc::ptr_eq(ours, theirs) || ours == theirs,
            _ => false,
        }
    }
}

impl PartialEq for SaveData {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.values, &other.values) || self.values == other.values
    }
}

fn over_the_limit() -> String {
    format!("save data may take {} MB in all", MAX_SAVE_BYTES >> 20)
}

impl SaveData {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn get(&self, key: &[u8]) -> Option<&SavedValue> {
        self.values.get(key)
    }

    /// `None` deletes. After an `Err` nothing has changed.
    pub fn set(&mut self, key: &[u8], value: Option<SavedValue>) -> Result<(), String> {
        let size_of = |value: Option<&SavedValue>| value.map_or(0, |it| key.len() + it.size());
        let size = self.size - size_of(self.get(key)) + size_of(value.as_ref());
        if size > MAX_SAVE_BYTES {
            return Err(format!("{}, and this would make it {size} bytes", over_the_limit()));
        }
        if self.get(key) != value.as_ref() {
            let values = Arc::make_mut(&mut self.values);
            match value {
                Some(value) => values.insert(key.into(), value),
                None => values.remove(key),
            };
            self.size = size;
        }
        Ok(())
    }

    /// Roughly its share of the memory that it and its clones take.
    pub fn memory(&self) -> usize {
        self.size * MEMORY_PER_BYTE / Arc::strong_count(&self.values)
    }
}
