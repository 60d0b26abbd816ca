//! Values to and from Lua. No metamethod runs, so no script can get in while the host is borrowed.

use mlua::{Lua, Table};

use super::host::Host;
use super::{order, watchdog};
use crate::schema::{Map, Text, Value};

const MAX_DEPTH: usize = 16;
/// In a component's value, which must be whole.
const MAX_ITEMS: usize = 100_000;
const MAX_TEXT_BYTES: usize = 1 << 20;
/// In a view, which is cut off.
const MAX_SHOWN_ITEMS: usize = 200;
const MAX_SHOWN_BYTES: usize = 1000;
const CUT_OFF: &str = "...";

struct Conversion<'a> {
    records: Option<&'a Table>,
    marks: Option<&'a Table>,
    items_left: usize,
    bytes_left: usize,
    is_view: bool,
    was_cut: bool,
}

impl Host {
    /// An entity becomes its id, and what has no value of ours becomes text such as `<function>`.
    pub(super) fn value_of(&self, value: &mlua::Value) -> Result<Value, String> {
        match self.convert(value, MAX_ITEMS, false) {
            (value, false) => Ok(value),
            (Value::Text(_), _) => Err("the text is over the limit of 1 MB".into()),
            _ => Err(format!(
                "the table is cyclic, over {MAX_DEPTH} deep or has over {MAX_ITEMS} items or 1 MB of text"
            )),
        }
    }

    /// Like `value_of`, but cut off when large or cyclic, and with only finite numbers.
    pub(super) fn view_of(&self, value: &mlua::Value) -> Value {
        self.convert(value, MAX_SHOWN_ITEMS, true).0
    }

    /// A view of each of a table's named fields, or of as many as a view shows.
    pub(super) fn view_of_fields(&self, table: &Table) -> Map {
        let mut fields = Map::new();
        let _ = order::for_each_field(self.vm.marks.as_ref(), table, |key, value| {
            watchdog::charge(5);
            let is_short = |key: &&mlua::LuaString| key.as_bytes().len() <= MAX_SHOWN_BYTES;
            if let Some(key) = key.as_string().filter(is_short)
                && fields.len() < MAX_SHOWN_ITEMS
            {
                fields.insert(key.to_string_lossy().into(), self.view_of(&value));
            }
            Ok(())
        });
        fields
    }

    fn convert(&self, value: &mlua::Value, items: usize, is_view: bool) -> (Value, bool) {
        let mut conversion = Conversion {
            records: self.vm.records.as_ref(),
            marks: self.vm.marks.as_ref(),
            items_left: items,
            bytes_left: MAX_TEXT_BYTES,
            is_view,
            was_cut: false,
        };
        let value = conversion.value(value, 0);
        watchdog::charge((items - conversion.items_left) as i64 * 20);
        (value, conversion.was_cut)
    }
}

impl Conversion<'_> {
    fn value(&mut self, value: &mlua::Value, depth: usize) -> Value {
        match value {
            mlua::Value::Nil => Value::None,
            mlua::Value::Boolean(flag) => Value::Flag(*flag),
            mlua::Value::Integer(number) => Value::Number(*number as f64),
            mlua::Value::Number(number) if self.is_view && !number.is_finite() => {
                Value::text(&number.to_string())
            }
            mlua::Value::Number(number) => Value::Number(*number),
            mlua::Value::String(text) => Value::Text(self.text(text)),
            mlua::Value::Table(table) => self.table(table, depth),
            other => Value::text(&format!("<{}>", other.type_name())),
        }
    }

    fn text(&mut self, text: &mlua::LuaString) -> Text {
        let bytes = text.as_bytes();
        let kept = if self.is_view { bytes.len().min(MAX_SHOWN_BYTES) } else { bytes.len() };
        self.was_cut |= kept > self.bytes_left;
        let kept = kept.min(self.bytes_left);
        self.bytes_left -= kept;
        watchdog::charge(kept as i64 / 8);
        String::from_utf8_lossy(&bytes[..kept]).into()
    }

    fn table(&mut self, table: &Table, depth: usize) -> Value {
        if let Some(Ok(Some::<Table>(record))) = self.records.map(|records| records.raw_get(table))
        {
            return record.raw_get("id").map_or(Value::None, Value::Number);
        }
        if depth == MAX_DEPTH {
            self.was_cut = true;
            return Value::text(CUT_OFF);
        }
        let (mut list, mut map) = (Vec::new(), Map::new());
        let walked = order::for_each_field(self.marks, table, |key, item| {
            self.items_left = self.items_left.checked_sub(1).ok_or(mlua::Error::StackError)?;
            match key {
                mlua::Value::Integer(index) if index as usize == list.len() + 1 => {
                    list.push(self.value(&item, depth + 1))
                }
                mlua::Value::Integer(index) => {
                    drop(map.insert(index.to_string().into(), self.value(&item, depth + 1)))
                }
                mlua::Value::String(key) => {
                    drop(map.insert(self.text(&key), self.value(&item, depth + 1)))
                }
                _ => {}
            }
            Ok(())
        });
        if walked.is_err() {
            self.was_cut = true;
            map.insert(CUT_OFF.into(), Value::text(CUT_OFF));
        }
        if map.is_empty() && !list.is_empty() {
            return Value::List(list);
        }
        map.extend((1_usize..).zip(list).map(|(index, item)| (index.to_string().into(), item)));
        Value::Map(map)
    }
}

impl mlua::IntoLua for Value {
    fn into_lua(self, lua: &Lua) -> mlua::Result<mlua::Value> {
        match self {
            Self::None => Ok(mlua::Value::Nil),
            Self::Flag(flag) => flag.into_lua(lua),
            Self::Number(number) => number.into_lua(lua),
            Self::Text(text) => (*text).into_lua(lua),
            Self::List(items) => items.into_lua(lua),
            Self::Map(map) => {
                let present = map.iter().filter(|(_, item)| **item != Self::None);
                lua.create_table_from(present.map(|(key, item)| (&**key, item.clone())))
                    .map(mlua::Value::Table)
            }
        }
    }
}
