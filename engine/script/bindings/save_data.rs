//! `save.get` and `save.set`. No metamethod runs, so no script can get in while the host is borrowed.

use std::collections::BTreeMap;
use std::ffi::c_void;

use mlua::{IntoLua, Lua, LuaString, Table, Value};

use super::Binder;
use crate::script::host::Host;
use crate::script::{order, watchdog};
use crate::state::{
    BYTES_PER_VALUE, MAX_SAVE_BYTES, MAX_SAVE_DEPTH, SaveData, SavedKey, SavedValue,
};

/// Against a script's work limit, for each `BYTES_PER_VALUE` that are copied.
const WORK_PER_VALUE: usize = 10;
const MAX_SHOWN_LETTERS: usize = 40;

/// Copies a value out of Lua.
struct Copier<'a> {
    host: &'a Host,
    /// No more than the value's size is taken from this, so the store has the last word.
    bytes_left: usize,
    /// The tables that the value being copied is in, and the keys that lead to it.
    tables: Vec<*const c_void>,
    keys: Vec<SavedKey>,
}

fn key_of(key: &Value) -> Option<SavedKey> {
    match key {
        Value::String(text) => Some(SavedKey::Text(text.as_bytes()[..].into())),
        _ => SavedKey::whole(number_of(key)?),
    }
}

fn number_of(value: &Value) -> Option<f64> {
    value.as_number().or(value.as_integer().map(|whole| whole as f64))
}

fn shown(text: &[u8]) -> String {
    String::from_utf8_lossy(text).chars().take(MAX_SHOWN_LETTERS).collect()
}

impl Copier<'_> {
    fn refuse<T>(&self, problem: &str) -> Result<T, String> {
        let step = |key: &SavedKey| match key {
            SavedKey::Whole(index) => format!("[{index}]"),
            SavedKey::Text(text) => format!(".{}", shown(text)),
        };
        let place: String = self.keys.iter().map(step).collect();
        Err(format!("`{}` cannot be saved, because it {problem}", &place[1..]))
    }

    fn spend(&mut self, bytes: usize) -> Result<(), String> {
        let Some(left) = self.bytes_left.checked_sub(bytes) else {
            self.keys.truncate(1);
            return self.refuse(&format!("is over the limit of {} MB", MAX_SAVE_BYTES >> 20));
        };
        self.bytes_left = left;
        Ok(())
    }

    fn value(&mut self, value: &Value) -> Result<SavedValue, String> {
        let length = value.as_string().map_or(0, |text| text.as_bytes().len());
        self.spend(length.max(BYTES_PER_VALUE))?;
        match (value, number_of(value)) {
            (_, Some(number)) if number.is_nan() => self.refuse("is NaN"),
            (_, Some(number)) => Ok(SavedValue::Number(number)),
            (Value::Boolean(flag), _) => Ok(SavedValue::Flag(*flag)),
            (Value::String(text), _) => Ok(SavedValue::Text(text.as_bytes()[..].into())),
            (Value::Table(table), _) => self.table(table),
            (other, _) => self.not_plain(&format!("a {}", other.type_name())),
        }
    }

    fn not_plain<T>(&self, what: &str) -> Result<T, String> {
        self.refuse(&format!("is {what}; save numbers, strings, booleans and tables of those"))
    }

    fn table(&mut self, table: &Table) -> Result<SavedValue, String> {
        let has =
            |table: &Table, key: Value| table.raw_get(key).is_ok_and(|it: Value| !it.is_nil());
        let vm = &self.host.vm;
        if vm.records.as_ref().is_some_and(|records| has(records, Value::Table(table.clone()))) {
            return self.not_plain("an entity");
        }
        // What a component or `game` shows is not in its table, which would be saved empty.
        let lock = table.metatable().and_then(|it| it.raw_get::<Value>("__metatable").ok());
        if lock.is_some_and(|lock| !lock.is_nil()) {
            return self.refuse("is not a plain table; copy the fields that you want into one");
        } else if self.tables.contains(&table.to_pointer()) {
            return self.refuse("is a table that it is inside of, which makes a cycle");
        } else if self.tables.len() == MAX_SAVE_DEPTH {
            return self.refuse(&format!("is over {MAX_SAVE_DEPTH} tables deep"));
        }
        self.check_keys(table)?;
        self.tables.push(table.to_pointer());
        let (mut fields, mut problem) = (BTreeMap::new(), None);
        let walked = order::for_each_field(vm.marks.as_ref(), table, |key, item| {
            self.keys.extend(key_of(&key));
            let item = self.value(&item).map_err(|it| problem = Some(it));
            let item = item.or(Err(mlua::Error::StackError))?;
            fields.extend(self.keys.pop().map(|key| (key, item)));
            Ok(())
        });
        self.tables.pop();
        walked.map_err(|error| problem.unwrap_or_else(|| error.to_string()))?;
        Ok(SavedValue::table(fields))
    }

    /// It looks at them all, since their order may follow addresses and the outcome must not.
    fn check_keys(&mut self, table: &Table) -> Result<(), String> {
        let (mut bytes, mut count, mut are_plain) = (0, 0, true);
        let walked = table.for_each(|key: Value, _: Value| {
            bytes += key.as_string().map_or(0, |text| text.as_bytes().len());
            are_plain &= key.is_string() || number_of(&key).and_then(SavedKey::whole).is_some();
            count += 1;
            Ok(())
        });
        watchdog::charge(count);
        walked.map_err(|error| error.to_string())?;
        if !are_plain {
            return self.refuse("has a key that is neither a string nor a whole number");
        }
        self.spend(bytes)
    }
}

impl Host {
    fn copy_to_save(&self, key: &[u8], value: &Value) -> Result<Option<SavedValue>, String> {
        if value.is_nil() {
            return Ok(None);
        }
        let keys = vec![SavedKey::Text(key[..key.len().min(4 * MAX_SHOWN_LETTERS)].into())];
        let mut copier =
            Copier { host: self, bytes_left: MAX_SAVE_BYTES, tables: Vec::new(), keys };
        let copy = copier.value(value);
        charge_for(key.len() + MAX_SAVE_BYTES - copier.bytes_left);
        copy.map(Some)
    }

    /// The save data that has each of a table's fields.
    pub(in crate::script) fn save_data_of(&self, table: &Table) -> Result<SaveData, String> {
        let mut data = SaveData::default();
        for pair in table.pairs::<Value, Value>() {
            let (key, value) = pair.map_err(|error| error.to_string())?;
            let key = key.as_string().ok_or("the keys of `save` must be strings")?.as_bytes();
            data.set(&key, self.copy_to_save(&key, &value)?)?;
        }
        Ok(data)
    }
}

fn charge_for(bytes: usize) {
    watchdog::charge((bytes / BYTES_PER_VALUE * WORK_PER_VALUE) as i64);
}

impl IntoLua for SavedValue {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        match self {
            Self::Flag(flag) => Ok(Value::Boolean(flag)),
            Self::Number(number) => Ok(Value::Number(number)),
            Self::Text(text) => lua.create_string(text).map(Value::String),
            Self::Table(saved) => {
                let table = lua.create_table_with_capacity(saved.list.len(), saved.fields.len())?;
                for (index, item) in (1..).zip(&saved.list) {
                    table.raw_seti(index, item.clone())?;
                }
                for (key, item) in &saved.fields {
                    let key = match key {
                        SavedKey::Whole(index) => Self::Number(*index as f64),
                        SavedKey::Text(text) => Self::Text(text.clone()),
                    };
                    table.raw_set(key, item.clone())?;
                }
                Ok(Value::Table(table))
            }
        }
    }
}

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    binder.function("save_get", |host, key: LuaString| {
        let value = host.save_data.get(&key.as_bytes()).cloned();
        charge_for(value.as_ref().map_or(0, SavedValue::size));
        value
    })?;
    binder.fallible("save_set", |host, (key, value): (LuaString, Value)| {
        let key = key.as_bytes();
        let value = host.copy_to_save(&key, &value)?;
        // A value that is refused leaves the old one, which may be large, to be measured again.
        charge_for(host.save_data.get(&key).map_or(0, SavedValue::size) / WORK_PER_VALUE);
        let stored = host.save_data.set(&key, value);
        stored.map_err(|why| format!("`{}` cannot be saved: {why}", shown(&key)))?;
        host.save_data_sets += 1;
        Ok(())
    })
}
