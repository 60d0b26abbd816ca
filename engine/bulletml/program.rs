//! A compiled pattern.

use super::{Channel, Expression};
use crate::diagnostics::{Fault, SourceText};

#[derive(Debug, Default)]
pub struct Pattern {
    pub path: String,
    pub(super) text: String,
    /// Its root has `type="horizontal"`.
    pub is_horizontal: bool,
    pub(super) ops: Vec<Op>,
    /// Where each labelled action starts in `ops`.
    pub(super) actions: Vec<usize>,
    /// Where the emitter's scripts start.
    pub tops: Vec<usize>,
    pub fires: Vec<Fire>,
    pub bullets: Vec<Bullet>,
}

impl Pattern {
    pub fn fault(&self, line: u32, message: impl AsRef<str>) -> Fault {
        SourceText { file: &self.path, text: &self.text }.fault_on_line(line, message)
    }
}

#[derive(Debug)]
pub enum Op {
    /// Runs when the script's clock has come.
    Command(Command, u32),
    // The rest close something, which takes no turn of the clock.
    /// Goes back to this op unless the innermost `repeat` is done.
    Again(usize),
    Return,
    /// A bullet's next action starts no earlier than the next frame.
    NextAction,
}

#[derive(Debug)]
pub enum Command {
    /// An empty action.
    Nothing,
    Wait(Number),
    Repeat(Number),
    Call(Reference),
    Fire(Reference),
    /// A `changeDirection` or a `changeSpeed`, or an `accel` with up to two channels.
    Change {
        term: Number,
        changes: Box<[(Channel, Setting)]>,
    },
    Vanish,
}

#[derive(Debug)]
pub struct Number {
    pub expression: Expression,
    pub line: u32,
}

/// An action, fire or bullet, by its index.
#[derive(Debug)]
pub struct Reference {
    pub index: usize,
    /// `None` when it is written in place, and so keeps the parameters in force.
    pub params: Option<Box<[Number]>>,
}

/// What a direction or a speed is measured from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Base {
    Aim,
    Absolute,
    Relative,
    Sequence,
}

#[derive(Debug)]
pub struct Setting {
    pub base: Base,
    pub value: Number,
}

/// A direction and a speed, where given.
pub type Launch = [Option<Setting>; 2];

#[derive(Debug)]
pub struct Fire {
    pub line: u32,
    pub(super) launch: Launch,
    pub(super) bullet: Reference,
}

#[derive(Debug)]
pub struct Bullet {
    pub label: Option<String>,
    pub(super) launch: Launch,
    /// Where its actions start, if it has any.
    pub(super) start: Option<usize>,
}

impl Fire {
    /// Its index in `Pattern::bullets`.
    pub fn bullet(&self) -> usize {
        self.bullet.index
    }
}
