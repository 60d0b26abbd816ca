//! A Lua value in 64 bits. A number is itself, and the rest lie among the NaNs that no sum gives.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::schema::Value;

/// A Lua value, or a mask: `ALL` where something holds and `NONE` where it does not.
pub type Word = u64;

pub const NONE: Word = 0;
pub const ALL: Word = !0;

pub const NIL: Word = 0x7ffc << 48;
pub const FALSE: Word = NIL + 1;
pub const TRUE: Word = NIL + 2;
/// A table, a function, or a string that is no `Name`. In a pool, it is what the script's `shared`
/// has for that field.
pub const OPAQUE: Word = NIL + 3;
/// What cannot be read without an effect on the game.
pub const UNKNOWN: Word = NIL + 4;
const FIRST_NAME: Word = NIL + 5;

/// A string that some kernel mentions, by its place in `Names`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(pub u32);

impl Name {
    pub fn word(self) -> Word {
        FIRST_NAME + Word::from(self.0)
    }

    pub fn in_word(word: Word) -> Option<Self> {
        (!is_number(word) && word >= FIRST_NAME).then(|| Self((word - FIRST_NAME) as u32))
    }
}

#[inline(always)]
pub fn is_number(word: Word) -> bool {
    word >> 48 != NIL >> 48
}

/// A script can make a NaN of any bits. Kernels store none, so theirs never show.
#[inline(always)]
pub fn of_number(number: f64) -> Word {
    if number.is_nan() { f64::NAN } else { number }.to_bits()
}

pub fn of_flag(flag: bool) -> Word {
    if flag { TRUE } else { FALSE }
}

#[derive(Clone, Default)]
pub struct Names {
    texts: Vec<Arc<[u8]>>,
    by_text: FxHashMap<Arc<[u8]>, Name>,
    /// By the address of Lua's string, which is kept for as long as the VM.
    by_address: FxHashMap<usize, Name>,
}

impl Names {
    pub fn count(&self) -> usize {
        self.texts.len()
    }

    pub fn find(&self, text: &[u8]) -> Option<Name> {
        self.by_text.get(text).copied()
    }

    pub fn at(&self, address: usize) -> Option<Name> {
        self.by_address.get(&address).copied()
    }

    pub fn add(&mut self, text: &[u8], address: usize) -> Name {
        let name = Name(self.texts.len() as u32);
        self.by_address.insert(address, name);
        self.texts.push(text.into());
        self.by_text.insert(text.into(), name);
        name
    }

    pub fn bytes(&self, name: Name) -> &[u8] {
        &self.texts[name.0 as usize]
    }

    pub fn show(&self, name: Name) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(name))
    }

    /// One of the `params` that the world holds, as Lua would get it.
    pub fn word_of(&self, value: Option<&Value>) -> Word {
        match value {
            None | Some(Value::None) => NIL,
            Some(Value::Flag(flag)) => of_flag(*flag),
            Some(Value::Number(number)) => of_number(*number),
            Some(Value::Text(text)) => self.find(text.as_bytes()).map_or(OPAQUE, Name::word),
            Some(Value::List(_) | Value::Map(_)) => OPAQUE,
        }
    }

    pub fn value_of(&self, word: Word) -> Value {
        match (word, Name::in_word(word)) {
            (_, Some(name)) => Value::text(&self.show(name)),
            (FALSE | TRUE, _) => Value::Flag(word == TRUE),
            _ if is_number(word) => Value::Number(f64::from_bits(word)),
            _ => Value::None,
        }
    }
}
