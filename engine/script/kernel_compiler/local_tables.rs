//! Tables that a call makes and then drops, such as `{ x = 1, y = 2 }`. Only their values are kept.

use super::{Compiler, Outcome, Path, Value, Vm, dead_end};
use crate::script::kernel::graph::Node;
use crate::script::kernel::word::{self, Name, Word};
use crate::script::raw::{Table, View};

// No less than Luau counts for the bytes of each, with all that growing takes.
const WORK_OF_A_TABLE: i64 = 10;
const WORK_OF_A_KEY: i64 = 24;

pub(super) struct LocalTable {
    /// Of those that have made it.
    mask: Node,
    fields: Vec<(Word, Value)>,
}

impl<'lua> Compiler<'_, 'lua> {
    /// With room for so many keys.
    pub(super) fn new_table(&mut self, path: &mut Path, room: i64) -> Value {
        path.work += WORK_OF_A_TABLE + WORK_OF_A_KEY * room / 4;
        self.tables.push(LocalTable { mask: path.mask, fields: Vec::new() });
        Value::Table(self.tables.len() - 1)
    }

    /// Luau puts a constructor's keys, and its constants, in a table that it then copies.
    pub(super) fn copy_table(
        &mut self,
        path: &mut Path,
        template: &'lua Table<'lua>,
    ) -> Outcome<Value> {
        let Some(keys) = self.text_keys(template) else { return dead_end("makes a large table") };
        let (table, room) = (self.tables.len(), template.room());
        self.new_table(path, room as i64);
        for key in keys {
            let view = self.vm.view_of(key).key().map_or(View::Nil, |key| template.get(&key));
            if let View::Text(text) = view {
                self.vm.name(self.names, text.bytes());
            }
            let value = self.constant(Vm::word_of(self.names, view));
            self.tables[table].fields.push((key, value));
        }
        Ok(Value::Table(table))
    }

    fn local_key(&mut self, key: Value) -> Outcome<Word> {
        let key = self.scalar(key);
        let is_plain = |key: &Word| Name::in_word(*key).is_some() || f64::from_bits(*key) > 0.0;
        self.fixed(key)
            .filter(is_plain)
            .map_or_else(|| dead_end("works out a key of a table that it has made"), Ok)
    }

    pub(super) fn index_local(&mut self, table: usize, key: Value) -> Outcome<Value> {
        let key = self.local_key(key)?;
        let found = self.tables[table].fields.iter().find(|it| it.0 == key).map(|it| it.1);
        Ok(found.unwrap_or_else(|| self.constant(word::NIL)))
    }

    pub(super) fn assign_local(
        &mut self,
        path: &mut Path,
        table: usize,
        key: Value,
        value: Value,
    ) -> Outcome<()> {
        let (old, key) = (self.index_local(table, key)?, self.local_key(key)?);
        let mask = if path.mask == self.tables[table].mask { Node::ALL } else { path.mask };
        let (value, fields) = (self.select(mask, value, old), &mut self.tables[table].fields);
        fields.retain(|it| it.0 != key);
        fields.push((key, value));
        path.work += WORK_OF_A_KEY;
        Ok(())
    }
}
