//! What each of Luau's instructions does to a path. `Bytecode.h` describes them.

use super::flow::{Flow, Frame};
use super::{Compiler, Outcome, Path, Value, dead_end};
use crate::script::kernel::Source;
use crate::script::kernel::graph::{Definition, Node};
use crate::script::kernel::op::{Function, Op};
use crate::script::kernel::word::{self, Word};
use crate::script::order::instructions::*;
use crate::script::raw::View;

/// Of the last word of a comparison with a constant.
const NOT_BIT: u32 = 1 << 31;
const IMPORT_BITS: u32 = 10;

impl<'lua> Compiler<'_, 'lua> {
    pub(super) fn instruction(
        &mut self,
        frame: Frame<'lua>,
        path: &mut Path,
        at: usize,
    ) -> Outcome<Flow> {
        let Some(word) = frame.proto.word(at) else { return dead_end("has no end") };
        let (op, [_, a, b, c]) = (word as u8, word.to_le_bytes().map(usize::from));
        let (d, extra) = (word.cast_signed() >> 16, frame.proto.word(at + 1).unwrap_or(0));
        let next = at + 1 + usize::from(has_second_word(op));
        let target = (at + 1).wrapping_add_signed(jump_distance(word).unwrap_or(0));
        let register = |index: usize| path.registers.get(index).copied().unwrap_or(Value::Entity);
        let (in_a, in_b, in_c) = (register(a), register(b), register(c));
        let branch = |mask, is_taken: bool| {
            Ok(if is_taken {
                Flow::Branch(mask, target, next)
            } else {
                Flow::Branch(mask, next, target)
            })
        };
        path.registers[a] = match op {
            // What follows a fast call does the same more slowly.
            NOP | FASTCALL | FASTCALL1 | FASTCALL2 | FASTCALL2K | FASTCALL3 => {
                return Ok(Flow::Go(next));
            }
            LOADNIL => self.constant(word::NIL),
            LOADB => {
                path.registers[a] = self.constant(word::of_flag(b != 0));
                return Ok(Flow::Go(next + c));
            }
            LOADN => Value::Scalar(self.graph.number(d.into())),
            LOADK => self.literal(frame, d as usize)?,
            LOADKX => self.literal(frame, extra as usize)?,
            MOVE => in_b,
            GETUPVAL => self.value_from(path, Source::Upvalue(frame.function, b))?,
            GETGLOBAL => self.import(frame, path, &[extra as usize])?,
            GETIMPORT if matches!(frame.proto.constant(d as usize), View::Nil) => {
                let part =
                    |index| (extra >> ((2 - index) * IMPORT_BITS)) as usize % (1 << IMPORT_BITS);
                self.import(frame, path, &Vec::from_iter((0..extra >> 30).map(part)))?
            }
            // Luau looked it up as the file loaded.
            GETIMPORT => match frame.proto.constant(d as usize) {
                View::Table(_) | View::Function(_) => {
                    self.value_from(path, Source::Constant(frame.function, d as usize))?
                }
                _ => self.literal(frame, d as usize)?,
            },
            GETTABLE => self.index(path, in_b, in_c)?,
            GETTABLEN => {
                let key = Value::Scalar(self.graph.number(c as f64 + 1.0));
                self.index(path, in_b, key)?
            }
            GETTABLEKS => {
                let key = self.literal(frame, extra as usize)?;
                self.index(path, in_b, key)?
            }
            SETTABLE => return self.assign(path, in_b, in_c, in_a).map(|()| Flow::Go(next)),
            SETTABLEKS => {
                let key = self.literal(frame, extra as usize)?;
                return self.assign(path, in_b, key, in_a).map(|()| Flow::Go(next));
            }
            NAMECALL => {
                let key = self.literal(frame, extra as usize)?;
                path.registers[a + 1] = in_b;
                self.method(path, in_b, key)?
            }
            CALL | CALLFB => return self.call_in(path, [a, b, c]).map(|()| Flow::Go(next)),
            RETURN => {
                path.work += 1;
                let end = if b == 0 { path.top } else { a + b - 1 };
                return Ok(Flow::Return(path.registers.get(a..end).unwrap_or_default().to_vec()));
            }
            JUMP | JUMPBACK | JUMPX => {
                path.work += i64::from(op != JUMP);
                return Ok(Flow::Go(target));
            }
            JUMPIF | JUMPIFNOT => return branch(self.is_truthy(in_a), op == JUMPIF),
            JUMPIFEQ | JUMPIFNOTEQ => {
                return branch(self.equal(path, in_a, register(extra as usize))?, op == JUMPIFEQ);
            }
            JUMPIFLE | JUMPIFNOTLE | JUMPIFLT | JUMPIFNOTLT => {
                let (left, right) =
                    (self.number(path, in_a)?, self.number(path, register(extra as usize))?);
                let test =
                    if matches!(op, JUMPIFLE | JUMPIFNOTLE) { Op::LessOrEqual } else { Op::Less };
                return branch(
                    self.graph.binary(test, left, right),
                    matches!(op, JUMPIFLE | JUMPIFLT),
                );
            }
            JUMPXEQKNIL | JUMPXEQKB | JUMPXEQKN | JUMPXEQKS => {
                let other = match op {
                    JUMPXEQKNIL => self.constant(word::NIL),
                    JUMPXEQKB => self.constant(word::of_flag(extra & 1 != 0)),
                    _ => self.literal(frame, extra as usize % (1 << 24))?,
                };
                return branch(self.equal(path, in_a, other)?, extra & NOT_BIT == 0);
            }
            ADD..=POW | IDIV => self.arithmetic(path, op, in_b, in_c)?,
            ADDK..=MODK | IDIVK => {
                let (op, right) =
                    (if op == IDIVK { IDIV } else { op - ADDK + ADD }, self.literal(frame, c)?);
                self.arithmetic(path, op, in_b, right)?
            }
            POWK => self.power(path, in_b, frame.proto.constant(c).number().unwrap_or(f64::NAN))?,
            SUBRK | DIVRK => {
                let left = self.literal(frame, b)?;
                self.arithmetic(path, if op == SUBRK { SUB } else { DIV }, left, in_c)?
            }
            AND | OR | ANDK | ORK => {
                let right = if matches!(op, AND | OR) { in_c } else { self.literal(frame, c)? };
                let (then, otherwise) =
                    if matches!(op, AND | ANDK) { (right, in_b) } else { (in_b, right) };
                let mask = self.is_truthy(in_b);
                self.select(mask, then, otherwise)
            }
            NOT => {
                let is_truthy = self.is_truthy(in_b);
                let mask = self.graph.not(is_truthy);
                Value::Scalar(self.graph.flag_of(mask))
            }
            MINUS => {
                let number = self.number(path, in_b)?;
                Value::Scalar(self.graph.unary(Op::Negate, number))
            }
            LENGTH => {
                let length = self.length(in_b)?;
                Value::Scalar(self.graph.number(length as f64))
            }
            FORNPREP => return branch(self.count(path, a, false)?, false),
            FORNLOOP => return branch(self.count(path, a, true)?, true),
            FORGPREP_INEXT if in_a == Value::NextItem => return Ok(Flow::Go(target)),
            FORGPREP => return self.go_over_list(path, a).map(|()| Flow::Go(target)),
            FORGLOOP if in_a == Value::NextItem => {
                return branch(self.next_item(path, a, extra as u8)?, true);
            }
            SETUPVAL => {
                let name = frame.proto.upvalue_names().get(b).map_or(&[][..], |name| name.bytes());
                return dead_end(format!(
                    "assigns `{}`, which its entities share",
                    String::from_utf8_lossy(name)
                ));
            }
            SETGLOBAL => return dead_end("assigns a global"),
            SETTABLEN => {
                let key = Value::Scalar(self.graph.number(c as f64 + 1.0));
                return self.assign(path, in_b, key, in_a).map(|()| Flow::Go(next));
            }
            SETLIST => {
                let end = if c == 0 { path.top } else { b + c - 1 };
                for (index, register) in (extra..).zip(b..end) {
                    let key = Value::Scalar(self.graph.number(index.into()));
                    self.assign(path, in_a, key, path.registers[register])?;
                }
                return Ok(Flow::Go(next));
            }
            NEWTABLE => self.new_table(path, (1 << b.min(16)) + i64::from(extra)),
            DUPTABLE => match frame.proto.constant(d as usize) {
                View::Table(template) => self.copy_table(path, template)?,
                _ => return dead_end("makes a table"),
            },
            NEWCLOSURE | DUPCLOSURE => return dead_end("makes a function"),
            CONCAT => return dead_end("joins strings"),
            FORGPREP_NEXT | FORGPREP_INEXT | FORGLOOP => {
                return dead_end("goes over a table");
            }
            _ => return dead_end("does what a kernel cannot"),
        };
        Ok(Flow::Go(next))
    }

    fn literal(&mut self, frame: Frame<'lua>, index: usize) -> Outcome<Value> {
        let word = match frame.proto.constant(index) {
            View::Text(text) => self.vm.name(self.names, text.bytes()).map(|name| name.word()),
            view @ (View::Nil | View::Flag(_) | View::Number(_)) => {
                Some(super::Vm::word_of(self.names, view))
            }
            _ => None,
        };
        word.map_or_else(
            || dead_end("has a constant that a kernel cannot hold"),
            |it| Ok(self.constant(it)),
        )
    }

    /// A global, and then fields of it. Their names are constants.
    fn import(&mut self, frame: Frame<'lua>, path: &mut Path, names: &[usize]) -> Outcome<Value> {
        let globals = Value::Object(self.source(Source::Globals(frame.function)));
        names.iter().try_fold(globals, |table, name| {
            let key = self.literal(frame, *name)?;
            self.index(path, table, key)
        })
    }

    fn call_in(&mut self, path: &mut Path, [a, b, c]: [usize; 3]) -> Outcome<()> {
        let end = if b == 0 { path.top } else { a + b };
        let (function, arguments) = (path.registers[a], path.registers[a + 1..end].to_vec());
        path.work += 1;
        let mut results = self.call(path, function, &arguments, c.checked_sub(1))?;
        if let Some(wanted) = c.checked_sub(1) {
            results.resize(wanted, self.constant(word::NIL));
        }
        path.top = a + results.len();
        if path.top > path.registers.len() {
            path.registers.resize(path.top, Value::Entity);
        }
        path.registers[a..path.top].copy_from_slice(&results);
        Ok(())
    }

    fn arithmetic(&mut self, path: &Path, op: u8, left: Value, right: Value) -> Outcome<Value> {
        let (left, right) = (self.number(path, left)?, self.number(path, right)?);
        let graph = &mut self.graph;
        Ok(Value::Scalar(match op {
            ADD => graph.binary(Op::Add, left, right),
            SUB => graph.binary(Op::Subtract, left, right),
            MUL => graph.binary(Op::Multiply, left, right),
            DIV => graph.binary(Op::Divide, left, right),
            POW => graph.call(Function::Caret, left, right, path.mask),
            _ => {
                let quotient = graph.binary(Op::Divide, left, right);
                let times = graph.unary(Op::Floor, quotient);
                let whole = graph.binary(Op::Multiply, times, right);
                if op == IDIV { times } else { graph.binary(Op::Subtract, left, whole) }
            }
        }))
    }

    /// Luau has short cuts for three constant powers, which round otherwise than C's function.
    fn power(&mut self, path: &Path, base: Value, power: f64) -> Outcome<Value> {
        let (base, graph) = (self.number(path, base)?, &mut self.graph);
        let (square, exponent) = (graph.binary(Op::Multiply, base, base), graph.number(power));
        Ok(Value::Scalar(match power {
            2.0 => square,
            3.0 => graph.binary(Op::Multiply, square, base),
            0.5 => graph.unary(Op::Sqrt, base),
            _ => graph.call(Function::Caret, base, exponent, path.mask),
        }))
    }

    pub(super) fn equal(&mut self, path: &Path, left: Value, right: Value) -> Outcome<Node> {
        let (left, right) = (self.scalar(left), self.scalar(right));
        if self.graph.is_number(left) || self.graph.is_number(right) {
            return Ok(self.graph.binary(Op::EqualNumbers, left, right));
        }
        let is_plain = |word: Word| word != word::OPAQUE;
        for (constant, other) in [(left, right), (right, left)] {
            if let Some(word) = self.graph.constant_in(constant).filter(|word| is_plain(*word)) {
                return Ok(self.graph.is(other, word));
            }
        }
        let opaque = [left, right].map(|node| self.graph.is(node, word::OPAQUE));
        let is_opaque = self.graph.or(opaque[0], opaque[1]);
        self.exit_where(
            path,
            is_opaque,
            "compares tables, functions or strings that it does not spell out",
        )?;
        let graph = &mut self.graph;
        let (numbers, is_number) =
            (graph.binary(Op::EqualNumbers, left, right), graph.unary(Op::IsNumber, left));
        let same = graph.binary(Op::SameBits, left, right);
        let others = graph.and_not(same, is_number);
        Ok(graph.or(numbers, others))
    }

    /// The mask of those for which a numeric `for` has another turn. Its registers are the limit,
    /// the step and the counter.
    fn count(&mut self, path: &mut Path, first: usize, steps: bool) -> Outcome<Node> {
        let mut numbers = [Node::NONE; 3];
        for (index, number) in numbers.iter_mut().enumerate() {
            *number = self.number(path, path.registers[first + index])?;
            if let Some(word) = self.fixed(*number).filter(|word| word::is_number(*word)) {
                *number = self.graph.constant(word);
            }
        }
        let ([limit, step, counter], graph) = (numbers, &mut self.graph);
        let counter = if steps { graph.binary(Op::Add, counter, step) } else { counter };
        path.registers[first..first + 3]
            .copy_from_slice(&[limit, step, counter].map(Value::Scalar));
        path.work += 1;
        let zero = graph.number(0.0);
        let rises = graph.binary(Op::Less, zero, step);
        let (below, above) = (
            graph.binary(Op::LessOrEqual, counter, limit),
            graph.binary(Op::LessOrEqual, limit, counter),
        );
        let (below, above) = (graph.and(rises, below), graph.and_not(above, rises));
        Ok(graph.or(below, above))
    }

    /// Begins `for ... in list`, as if the list had been given to `ipairs`.
    fn go_over_list(&mut self, path: &mut Path, first: usize) -> Outcome<()> {
        let list @ Value::Object(table) = path.registers[first] else {
            return dead_end("goes over a table");
        };
        let items = self.source(Source::Items(table));
        let items = self.graph.define(Definition::Source(items));
        if self.fixed(items).is_none() {
            return dead_end("goes over a table");
        }
        let none = Value::Scalar(self.graph.number(0.0));
        path.registers[first..first + 3].copy_from_slice(&[Value::NextItem, list, none]);
        Ok(())
    }

    /// The same as `count` for `ipairs`, whose registers are its function, the list, the counter and the variables.
    fn next_item(&mut self, path: &mut Path, first: usize, variables: u8) -> Outcome<Node> {
        let (list, counter) = (path.registers[first + 1], self.scalar(path.registers[first + 2]));
        let Some(counter) = self.graph.constant_in(counter).map(f64::from_bits) else {
            return dead_end("goes over a table");
        };
        path.work += 1;
        if counter >= self.length(list)? as f64 {
            return Ok(Node::NONE);
        }
        let key = Value::Scalar(self.graph.number(counter + 1.0));
        let (item, nil) = (self.index(path, list, key)?, self.constant(word::NIL));
        let is_hole = self.equal(path, item, nil)?;
        self.exit_where(path, is_hole, "goes over a list that has a hole")?;
        let values = [key, key, item].into_iter().chain(std::iter::repeat(nil));
        for (register, value) in
            path.registers[first + 2..].iter_mut().zip(values).take(1 + usize::from(variables))
        {
            *register = value;
        }
        Ok(Node::ALL)
    }
}
