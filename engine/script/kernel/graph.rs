//! A kernel as it is being compiled: each value is made once, from earlier ones, and there are no
//! branches. What is constant is folded, and what has been made before is used again.

use rustc_hash::FxHashMap;

use super::op::{Function, Op};
use super::word::{self, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node(pub(super) usize);

impl Node {
    /// The masks of no lane and of every lane.
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(1);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Definition {
    Constant(Word),
    /// The same for every entity, by its place among the kernel's sources.
    Source(usize),
    /// Each entity's own, by its place among the kernel's inputs.
    Input(usize),
    Apply(Op, [Node; 3]),
    /// The lanes of a mask have to run in Luau.
    Exit(Node),
}

pub(super) struct Entry {
    pub definition: Definition,
    /// It is the same in every lane.
    pub is_uniform: bool,
    is_number: bool,
}

pub struct Graph {
    pub(super) entries: Vec<Entry>,
    known: FxHashMap<Definition, Node>,
    has_used_libm: bool,
}

impl Default for Graph {
    fn default() -> Self {
        let mut graph =
            Self { entries: Vec::new(), known: FxHashMap::default(), has_used_libm: false };
        graph.constant(word::NONE);
        graph.constant(word::ALL);
        graph
    }
}

impl Graph {
    pub fn size(&self) -> usize {
        self.entries.len()
    }

    /// Whether it has called a function besides the sine and the cosine, if only to fold a constant.
    pub fn has_used_libm(&self) -> bool {
        self.has_used_libm
    }

    pub fn define(&mut self, definition: Definition) -> Node {
        if let Some(node) = self.known.get(&definition) {
            return *node;
        }
        let (is_uniform, is_number) = match definition {
            Definition::Constant(word) => (true, word::is_number(word)),
            Definition::Source(_) => (true, false),
            Definition::Input(_) | Definition::Exit(_) => (false, false),
            Definition::Apply(op, operands @ [_, b, c]) => (
                operands.iter().all(|node| self.entries[node.0].is_uniform),
                op.gives_number() || op == Op::Select && self.is_number(b) && self.is_number(c),
            ),
        };
        self.entries.push(Entry { definition, is_uniform, is_number });
        self.known.insert(definition, Node(self.entries.len() - 1));
        Node(self.entries.len() - 1)
    }

    pub fn definition(&self, node: Node) -> Definition {
        self.entries[node.0].definition
    }

    pub fn constant(&mut self, word: Word) -> Node {
        self.define(Definition::Constant(word))
    }

    pub fn number(&mut self, number: f64) -> Node {
        self.constant(word::of_number(number))
    }

    pub fn constant_in(&self, node: Node) -> Option<Word> {
        if let Definition::Constant(word) = self.definition(node) { Some(word) } else { None }
    }

    pub fn is_number(&self, node: Node) -> bool {
        self.entries[node.0].is_number
    }

    /// Notes that every lane in which it is no number has left.
    pub fn assume_number(&mut self, node: Node) {
        self.entries[node.0].is_number = true;
    }

    /// Says whether this adds an exit.
    pub fn exit(&mut self, mask: Node) -> bool {
        let size = self.size();
        mask != Node::NONE && self.define(Definition::Exit(mask)).0 == size
    }

    pub fn unary(&mut self, op: Op, a: Node) -> Node {
        self.apply(op, [a, a, a])
    }

    pub fn binary(&mut self, op: Op, a: Node, b: Node) -> Node {
        self.apply(op, [a, b, b])
    }

    pub fn select(&mut self, mask: Node, then: Node, otherwise: Node) -> Node {
        self.apply(Op::Select, [mask, then, otherwise])
    }

    /// Its result is rubbish outside the mask.
    pub fn call(&mut self, function: Function, a: Node, b: Node, mask: Node) -> Node {
        self.has_used_libm |= !matches!(function, Function::Sin | Function::Cos);
        let is_uniform = self.entries[a.0].is_uniform && self.entries[b.0].is_uniform;
        self.apply(Op::Call(function), [a, b, if is_uniform { Node::ALL } else { mask }])
    }

    pub fn and(&mut self, a: Node, b: Node) -> Node {
        self.binary(Op::And, a, b)
    }

    pub fn or(&mut self, a: Node, b: Node) -> Node {
        self.binary(Op::Or, a, b)
    }

    pub fn not(&mut self, mask: Node) -> Node {
        self.unary(Op::Not, mask)
    }

    pub fn and_not(&mut self, a: Node, b: Node) -> Node {
        let others = self.not(b);
        self.and(a, others)
    }

    /// The mask of the lanes that hold a word which is no number.
    pub fn is(&mut self, value: Node, word: Word) -> Node {
        if self.is_number(value) {
            return Node::NONE;
        }
        let word = self.constant(word);
        self.binary(Op::SameBits, value, word)
    }

    pub fn flag_of(&mut self, mask: Node) -> Node {
        let (yes, no) = (self.constant(word::TRUE), self.constant(word::FALSE));
        self.select(mask, yes, no)
    }

    fn apply(&mut self, op: Op, operands: [Node; 3]) -> Node {
        if let [Some(a), Some(b), Some(c)] = operands.map(|node| self.constant_in(node)) {
            return self.constant(op.apply([a, b, c]));
        }
        self.simplify(op, operands).unwrap_or_else(|| self.define(Definition::Apply(op, operands)))
    }

    fn operands_of(&self, node: Node, wanted: Op) -> Option<[Node; 3]> {
        match self.definition(node) {
            Definition::Apply(op, operands) if op == wanted => Some(operands),
            _ => None,
        }
    }

    fn are_opposite(&self, a: Node, b: Node) -> bool {
        let negates = |a, b| self.operands_of(a, Op::Not).is_some_and(|[inner, ..]| inner == b);
        negates(a, b) || negates(b, a)
    }

    /// Only masks and choices are simplified. Arithmetic stays as it was written.
    fn simplify(&mut self, op: Op, [a, b, c]: [Node; 3]) -> Option<Node> {
        match (op, a, b) {
            (Op::And, Node::NONE, _) | (Op::And, _, Node::NONE) => Some(Node::NONE),
            (Op::Or, Node::ALL, _) | (Op::Or, _, Node::ALL) => Some(Node::ALL),
            (Op::And, Node::ALL, other) | (Op::And, other, Node::ALL) => Some(other),
            (Op::Or, Node::NONE, other) | (Op::Or, other, Node::NONE) => Some(other),
            (Op::And | Op::Or, ..) if a == b => Some(a),
            (Op::And, ..) if self.are_opposite(a, b) => Some(Node::NONE),
            (Op::Or, ..) if self.are_opposite(a, b) => Some(Node::ALL),
            // The two ways out of a branch, meeting again.
            (Op::Or, ..) => {
                let ([before, one, _], [also_before, other, _]) =
                    (self.operands_of(a, Op::And)?, self.operands_of(b, Op::And)?);
                (before == also_before && self.are_opposite(one, other)).then_some(before)
            }
            (Op::Not, ..) => self.operands_of(a, Op::Not).map(|[inner, ..]| inner),
            (Op::Select, Node::ALL, _) => Some(b),
            (Op::Select, Node::NONE, _) => Some(c),
            (Op::Select, ..) if b == c => Some(b),
            (Op::Select, ..) => {
                self.operands_of(a, Op::Not).map(|[opposite, ..]| self.select(opposite, c, b))
            }
            (Op::IsNumber | Op::IsTruthy, ..) if self.is_number(a) => Some(Node::ALL),
            (Op::IsTruthy, ..) => {
                let [mask, then, otherwise] = self.operands_of(a, Op::Select)?;
                let (then, otherwise) = (self.unary(op, then), self.unary(op, otherwise));
                let (then, otherwise) = (self.and(mask, then), self.and_not(otherwise, mask));
                Some(self.or(then, otherwise))
            }
            _ => None,
        }
    }
}
