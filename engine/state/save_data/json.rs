//! Save data as JSON, for its file and for recordings. Both must open for ever.
//!
//! Whatever JSON has a form for is written in that form. The rest is marked with square brackets:
//!
//! | in Lua | in JSON |
//! | --- | --- |
//! | the key 7, in a table that is not a list | `"[7]"` |
//! | a key that begins with `[` | the same, after another `[` |
//! | a key that is not UTF-8 | `"[bytes BASE64]"` |
//! | a string that is not UTF-8 | `{"[bytes]": "BASE64"}` |
//! | an infinity | `{"[number]": "inf"}` or `"-inf"` |

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::value::RawValue;
use serde_json::{Value as Json, json};

use super::{
    BYTES_PER_VALUE, MAX_SAVE_BYTES, MAX_SAVE_DEPTH, SaveData, SavedKey, SavedValue, over_the_limit,
};

const BYTES: &str = "[bytes]";
const NUMBER: &str = "[number]";

impl SaveData {
    /// With a line for each key.
    pub fn to_json(&self) -> String {
        let line = |(key, value): (&crate::assets::Bytes, _)| {
            format!("\n  {}: {}", json!(name_of_text(key)), to_json(value))
        };
        format!("{{{}\n}}\n", self.values.iter().map(line).collect::<Vec<_>>().join(","))
    }

    /// `Err` says what is wrong with it.
    pub fn from_json(bytes: &[u8]) -> Result<Self, String> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let whole: BTreeMap<String, &RawValue> =
            serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
        let (mut data, mut values_left) = (Self::default(), MAX_SAVE_BYTES / BYTES_PER_VALUE);
        for (name, raw) in whole {
            let SavedKey::Text(key) = key_of(&name) else {
                return Err(format!("the key {name} is not text"));
            };
            data.set(&key, read(raw, 0, &mut values_left)?).map_err(|_| over_the_limit())?;
        }
        Ok(data)
    }
}

fn name_of_text(key: &[u8]) -> String {
    match std::str::from_utf8(key) {
        Ok(text) if text.starts_with('[') => format!("[{text}"),
        Ok(text) => text.to_owned(),
        Err(_) => format!("[bytes {}]", BASE64_STANDARD.encode(key)),
    }
}

fn key_of(name: &str) -> SavedKey {
    let marked = || {
        let inner = name.strip_prefix('[')?;
        if inner.starts_with('[') {
            return Some(SavedKey::Text(inner.as_bytes().into()));
        }
        let inner = inner.strip_suffix(']')?;
        match inner.strip_prefix("bytes ") {
            Some(coded) => Some(SavedKey::Text(BASE64_STANDARD.decode(coded).ok()?.into())),
            None => SavedKey::whole(inner.parse().ok()?),
        }
    };
    marked().unwrap_or_else(|| SavedKey::Text(name.as_bytes().into()))
}

fn to_json(value: &SavedValue) -> Json {
    match value {
        SavedValue::Flag(flag) => json!(flag),
        SavedValue::Number(number) if number.is_infinite() => json!({NUMBER: number.to_string()}),
        SavedValue::Number(number) => match SavedKey::whole(*number) {
            Some(SavedKey::Whole(whole)) if (whole as f64).to_bits() == number.to_bits() => {
                json!(whole)
            }
            _ => json!(number),
        },
        SavedValue::Text(bytes) => match std::str::from_utf8(bytes) {
            Ok(text) => json!(text),
            Err(_) => json!({BYTES: BASE64_STANDARD.encode(bytes)}),
        },
        SavedValue::Table(table) if table.fields.is_empty() && !table.list.is_empty() => {
            table.list.iter().map(to_json).collect()
        }
        SavedValue::Table(table) => {
            let list = (1..).zip(&table.list).map(|(index, item)| (format!("[{index}]"), item));
            let fields = table.fields.iter().map(|(key, item)| match key {
                SavedKey::Whole(index) => (format!("[{index}]"), item),
                SavedKey::Text(text) => (name_of_text(text), item),
            });
            list.chain(fields).map(|(name, item)| (name, to_json(item))).collect()
        }
    }
}

fn parse<'a, T: serde::Deserialize<'a>>(raw: &'a RawValue) -> Result<T, String> {
    serde_json::from_str(raw.get()).map_err(|error| error.to_string())
}

/// `null` is nil. Numbers are read from their text, since serde_json may miss the last bit.
fn read(
    raw: &RawValue,
    depth: usize,
    values_left: &mut usize,
) -> Result<Option<SavedValue>, String> {
    *values_left = values_left.checked_sub(1).ok_or_else(over_the_limit)?;
    let plain = |value| Ok(Some(value));
    let items: Vec<(SavedKey, &RawValue)> = match raw.get().as_bytes()[0] {
        b'n' => return Ok(None),
        b't' | b'f' => return plain(SavedValue::Flag(parse(raw)?)),
        b'"' => return plain(SavedValue::Text(parse::<String>(raw)?.as_bytes().into())),
        b'[' => (1..).map(SavedKey::Whole).zip(parse::<Vec<_>>(raw)?).collect(),
        b'{' => {
            let fields: BTreeMap<String, &RawValue> = parse(raw)?;
            if let Some((name, raw)) = fields.first_key_value().filter(|_| fields.len() == 1)
                && [BYTES, NUMBER].contains(&&**name)
            {
                return read_marked(name, &parse::<String>(raw)?).map(Some);
            }
            fields.into_iter().map(|(name, raw)| (key_of(&name), raw)).collect()
        }
        _ => return plain(SavedValue::Number(raw.get().parse().or(Err("a number is wrong"))?)),
    };
    if depth == MAX_SAVE_DEPTH {
        return Err(format!("its tables are over {MAX_SAVE_DEPTH} deep"));
    }
    let mut fields = BTreeMap::new();
    for (key, raw) in items {
        fields.extend(read(raw, depth + 1, values_left)?.map(|value| (key, value)));
    }
    plain(SavedValue::table(fields))
}

fn read_marked(mark: &str, text: &str) -> Result<SavedValue, String> {
    let value = match (mark, text) {
        (BYTES, _) => BASE64_STANDARD.decode(text).ok().map(|it| SavedValue::Text(it.into())),
        (_, "inf") => Some(SavedValue::Number(f64::INFINITY)),
        (_, "-inf") => Some(SavedValue::Number(f64::NEG_INFINITY)),
        _ => None,
    };
    value.ok_or_else(|| format!("the value of a {mark} is wrong"))
}
