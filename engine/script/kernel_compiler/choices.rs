//! Tables and functions that differ between entities, such as `STATES[self.state]`. Each of the
//! candidates is compiled under the mask of those that have chosen it.

use super::{Compiler, DeadEnd, Outcome, Path, Value, dead_end};
use crate::script::kernel::graph::Node;
use crate::script::kernel::op::Op;
use crate::script::kernel::word::{self, Word};
use crate::script::raw::Table;

/// A table that has no more keys can be indexed by one that differs between entities.
pub(super) const MAX_KEYS: usize = 32;
const MAX_CANDIDATES: usize = 2 * MAX_KEYS;

#[derive(Clone, Copy)]
pub(super) struct Choice {
    mask: Node,
    /// Where the mask holds, and elsewhere.
    values: [Value; 2],
    pub scalar: Node,
    candidates: usize,
}

impl<'lua> Compiler<'_, 'lua> {
    pub(super) fn select(&mut self, mask: Node, then: Value, otherwise: Value) -> Value {
        if mask == Node::ALL || then == otherwise {
            return then;
        } else if mask == Node::NONE {
            return otherwise;
        }
        let values = [then, otherwise];
        let [then, otherwise] = values.map(|value| self.scalar(value));
        let scalar = self.graph.select(mask, then, otherwise);
        let count =
            |value| if let Value::Choice(at) = value { self.choices[at].candidates } else { 1 };
        let candidates = count(values[0]) + count(values[1]);
        if matches!(values, [Value::Scalar(_), Value::Scalar(_)]) || candidates > MAX_CANDIDATES {
            return Value::Scalar(scalar);
        }
        self.choices.push(Choice { mask, values, scalar, candidates });
        Value::Choice(self.choices.len() - 1)
    }

    /// Does something with both halves of a choice, for so many results or for all.
    pub(super) fn either_way(
        &mut self,
        path: &mut Path,
        choice: usize,
        wanted: Option<usize>,
        mut act: impl FnMut(&mut Self, &mut Path, Value) -> Outcome<Vec<Value>>,
    ) -> Outcome<Vec<Value>> {
        let Choice { mask, values, .. } = self.choices[choice];
        let masks = [self.graph.and(path.mask, mask), self.graph.and_not(path.mask, mask)];
        let mut returns = Vec::new();
        for (mask, value) in masks.into_iter().zip(values).filter(|it| it.0 != Node::NONE) {
            let mut way = Path { mask, registers: Vec::new(), ..*path };
            match act(self, &mut way, value) {
                Ok(registers) => returns.push(Path { registers, ..way }),
                Err(DeadEnd(reason)) => self.abandon(way.mask, &reason),
            }
        }
        self.come_back(path, returns, wanted)
    }

    /// A table's keys that are strings, unless it has too many.
    pub(super) fn text_keys(&mut self, table: &'lua Table<'lua>) -> Option<Vec<Word>> {
        let mut texts = Vec::from_iter(table.keys().into_iter().flatten().map(|it| it.bytes()));
        texts.sort_unstable();
        (texts.len() <= MAX_KEYS).then_some(())?;
        texts.into_iter().map(|text| Some(self.vm.name(self.names, text)?.word())).collect()
    }

    /// `table[key]`, for a key that is likely to be one of these.
    pub(super) fn look_up(
        &mut self,
        path: &mut Path,
        table: Value,
        key: Node,
        likely: Vec<Word>,
    ) -> Outcome<Value> {
        let (mut chosen, mut is_listed, before) = (None, Node::NONE, path.work);
        for word in likely {
            let constant = self.graph.constant(word);
            let is_chosen = match word::is_number(word) {
                true => self.graph.binary(Op::EqualNumbers, key, constant),
                false => self.graph.is(key, word),
            };
            // Reading a shared table can go wrong only for all alike.
            let reader = if table == Value::Entity { is_chosen } else { Node::ALL };
            let mask = self.graph.and(path.mask, reader);
            let mut way = Path { mask, registers: Vec::new(), top: 0, work: before };
            if let Ok(item) = self.index(&mut way, table, Value::Scalar(constant)) {
                chosen = Some(self.select(is_chosen, item, chosen.unwrap_or(item)));
                (is_listed, path.work) =
                    (self.graph.or(is_listed, is_chosen), path.work.max(way.work));
            }
        }
        let Some(chosen) = chosen else {
            return dead_end(format!(
                "looks something up in what is no table of up to {MAX_KEYS} items"
            ));
        };
        self.exit_unless(path, is_listed, "looks up what is not there")?;
        Ok(chosen)
    }
}
