//! Follows every way through a function, and joins the ways that meet.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::fields::WORK_OF_GROWTH;
use super::{Compiler, DeadEnd, Outcome, Path, Value, dead_end};
use crate::script::kernel::graph::Node;
use crate::script::kernel::word::NIL;
use crate::script::kernel::{Kind, Shape};
use crate::script::order::instructions::{FORGLOOP, FORNLOOP};
use crate::script::raw::Proto;
use crate::script::watchdog::SHORT_CALL;

const MAX_DEPTH: usize = 12;
/// These keep compiling to about a millisecond, and a block's registers within the cache.
const MAX_INSTRUCTIONS: usize = 6000;
const MAX_NODES: usize = 3000;
/// How often a loop is unrolled if its entities may leave it at different times.
const MAX_UNEVEN_TURNS: u32 = 8;

/// What comes after an instruction.
pub(super) enum Flow {
    /// The word at which the path goes on.
    Go(usize),
    /// Where a mask holds, the first word, and else the second.
    Branch(Node, usize, usize),
    Return(Vec<Value>),
}

/// A function that is being inlined.
#[derive(Clone, Copy)]
pub(super) struct Frame<'lua> {
    /// The source of its closure.
    pub function: usize,
    pub proto: &'lua Proto<'lua>,
}

fn is_for_loop(word: u32) -> bool {
    matches!(word as u8, FORNLOOP | FORGLOOP)
}

impl<'lua> Compiler<'_, 'lua> {
    /// Calls a Lua function, for so many results or for all.
    pub(super) fn inline(
        &mut self,
        path: &mut Path,
        function: usize,
        arguments: &[Value],
        wanted: Option<usize>,
    ) -> Outcome<Vec<Value>> {
        let is_lua = matches!(self.sources[function].1, Shape::LuaFunction(_));
        let Some(proto) =
            self.views[function].function().and_then(|it| it.proto()).filter(|_| is_lua)
        else {
            return dead_end("calls what is no function of the game's");
        };
        if proto.is_vararg != 0 {
            return dead_end("calls a function that takes `...`");
        } else if self.depth == MAX_DEPTH {
            return dead_end(format!("nests calls over {MAX_DEPTH} deep"));
        }
        let nil = self.constant(NIL);
        let mut registers = arguments.to_vec();
        registers.truncate(proto.parameter_count.into());
        registers.resize(proto.stack_size.into(), nil);
        let (caller, entered) = (self.place, Path { registers, top: 0, ..*path });
        self.depth += 1;
        let returns = self.follow(Frame { function, proto }, entered);
        self.depth -= 1;
        self.place = caller;
        self.come_back(path, returns, wanted)
    }

    /// Joins the ways that a path has split into, whose registers are their results. Those that do
    /// not come back have taken exits, so its mask can stay as it is.
    pub(super) fn come_back(
        &mut self,
        path: &mut Path,
        mut returns: Vec<Path>,
        wanted: Option<usize>,
    ) -> Outcome<Vec<Value>> {
        let nil = self.constant(NIL);
        let count = wanted.or(returns.first().map(|it| it.registers.len())).unwrap_or(0);
        if wanted.is_none() && returns.iter().any(|it| it.registers.len() != count) {
            return dead_end("calls a function that does not always return as many values");
        }
        returns.iter_mut().for_each(|it| it.registers.resize(count, nil));
        let Some(returned) = self.join(returns) else {
            path.mask = Node::NONE;
            return dead_end("never returns");
        };
        path.work = returned.work;
        Ok(returned.registers)
    }

    /// The last to arrive are joined first, which undoes the branches from the innermost out.
    fn join(&mut self, paths: Vec<Path>) -> Option<Path> {
        paths.into_iter().rev().reduce(|mut joined, path| {
            for (register, value) in joined.registers.iter_mut().zip(path.registers) {
                *register = self.select(path.mask, value, *register);
            }
            joined.mask = self.graph.or(path.mask, joined.mask);
            joined.work = joined.work.max(path.work);
            joined
        })
    }

    /// Returns each path that reaches a `return`, with the results as its registers.
    fn follow(&mut self, frame: Frame<'lua>, entered: Path) -> Vec<Path> {
        // The earliest goes first, so a loop has ended for all before anything after it begins.
        let mut waiting = BTreeMap::from([(0, vec![entered])]);
        // By the word that jumps back: the mask that last did, and how often that has changed.
        let mut turns: FxHashMap<usize, (Node, u32)> = FxHashMap::default();
        let mut returns = Vec::new();
        while let Some((at, paths)) = waiting.pop_first() {
            let Some(mut path) = self.join(paths) else { continue };
            self.place = (frame.proto, at);
            self.instructions += 1;
            let flow = self.instruction(frame, &mut path, at).and_then(|flow| {
                let is_long = self.instructions > MAX_INSTRUCTIONS || self.graph.size() > MAX_NODES;
                let growth = if self.additions.is_empty() || self.kind == Kind::PoolInit {
                    0
                } else {
                    WORK_OF_GROWTH
                };
                if is_long || path.work + growth > SHORT_CALL {
                    dead_end("does too much")
                } else {
                    Ok(flow)
                }
            });
            let (mask, taken, other) = match flow {
                Ok(Flow::Go(next)) => (Node::ALL, next, next),
                Ok(Flow::Branch(mask, taken, other)) => (mask, taken, other),
                Ok(Flow::Return(registers)) => {
                    returns.push(Path { registers, ..path });
                    continue;
                }
                Err(DeadEnd(reason)) => {
                    self.abandon(path.mask, &reason);
                    continue;
                }
            };
            let ways = [
                (self.graph.and(path.mask, mask), taken),
                (self.graph.and_not(path.mask, mask), other),
            ];
            let is_fork = ways.iter().all(|(mask, _)| *mask != Node::NONE);
            for (way, next) in ways.into_iter().filter(|(mask, _)| *mask != Node::NONE) {
                if next <= at {
                    let (last, uneven) = turns.entry(at).or_insert((way, 0));
                    let is_counted = frame.proto.word(at).is_some_and(is_for_loop);
                    *uneven += u32::from(if is_counted { is_fork } else { *last != way });
                    *last = way;
                    if *uneven >= MAX_UNEVEN_TURNS {
                        self.abandon(way, &format!("loops over {MAX_UNEVEN_TURNS} times"));
                        continue;
                    }
                }
                let registers = if is_fork {
                    path.registers.clone()
                } else {
                    std::mem::take(&mut path.registers)
                };
                waiting.entry(next).or_default().push(Path { mask: way, registers, ..path });
            }
        }
        returns
    }

    pub(super) fn abandon(&mut self, mask: Node, reason: &str) {
        if mask != Node::NONE {
            let obstacle = self.obstacle(reason);
            self.exits.extend(self.graph.exit(mask).then(|| obstacle.clone()));
            self.first_dead_end.get_or_insert(obstacle);
        }
    }
}
