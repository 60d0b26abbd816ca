//! Runs a graph over a block of entities, one operation at a time.

use fearless_simd::{Level, dispatch};

use super::graph::{Definition, Graph, Node};
use super::op::Op;
use super::word::{NONE, Word};
use crate::math::pcg;

/// The entities in a block. A few dozen registers of this length fit in the nearest cache.
pub const LANES: usize = 128;
/// The lanes in the widest vector.
const WIDEST: usize = 8;

/// The first registers hold the inputs, which running leaves as they are.
pub type Register = usize;

/// The input that has the random generator's state as each entity's turn begins.
pub const RANDOM: Register = 5;
/// How often a block is run in search of those states.
const MOST_PASSES: usize = 4;

/// How a kernel uses up the random generator's states.
#[derive(Clone, Copy)]
pub struct Draws {
    /// Where it leaves how many each lane has.
    pub count: Register,
    /// How many every lane does.
    pub least: u8,
}

#[inline(always)]
fn skip_states(state: Word, count: u8) -> Word {
    (0..count).fold(state, |state, _| pcg::next(state))
}

enum Uniform {
    Constant(Word),
    Source(usize),
    Apply(Op, [usize; 3]),
}

enum Step {
    Apply(Op, Register, [Register; 3]),
    /// A mask, and the exit's number, from 1.
    Exit(Register, Word),
    /// The same, for a mask that is the same in every lane.
    UniformExit(Register, Word),
}

pub struct Program {
    /// What is the same in every lane is worked out once, and then spread over a register.
    uniforms: Vec<Uniform>,
    broadcasts: Vec<(Register, usize)>,
    steps: Vec<Step>,
    registers: usize,
}

/// By node, the last node that reads it, if it is needed at all.
fn last_readers(graph: &Graph, results: &[Node]) -> Vec<Option<usize>> {
    let mut readers = vec![None; graph.size()];
    results.iter().for_each(|node| readers[node.0] = Some(usize::MAX));
    for (index, entry) in graph.entries.iter().enumerate().rev() {
        let operands = match entry.definition {
            Definition::Exit(mask) => [mask; 3],
            Definition::Apply(_, operands) if readers[index].is_some() => operands,
            _ => continue,
        };
        readers[index].get_or_insert(index);
        operands.iter().for_each(|node| _ = readers[node.0].get_or_insert(index));
    }
    readers
}

impl Program {
    /// Also returns the register of each result.
    pub fn of(graph: &Graph, inputs: usize, results: &[Node]) -> (Self, Vec<Register>) {
        let mut program = Self {
            uniforms: Vec::new(),
            broadcasts: Vec::new(),
            steps: Vec::new(),
            registers: inputs,
        };
        let readers = last_readers(graph, results);
        // By node: its place among the uniforms, or else its register.
        let mut places = vec![0; graph.size()];
        let (mut free, mut exits) = (Vec::new(), 0);
        for (index, entry) in graph.entries.iter().enumerate() {
            if readers[index].is_none() {
                continue;
            }
            let mut add_uniform = |uniform| {
                program.uniforms.push(uniform);
                program.uniforms.len() - 1
            };
            places[index] = match entry.definition {
                Definition::Input(input) => input,
                Definition::Constant(word) => add_uniform(Uniform::Constant(word)),
                Definition::Source(source) => add_uniform(Uniform::Source(source)),
                Definition::Apply(op, operands) if entry.is_uniform => {
                    add_uniform(Uniform::Apply(op, operands.map(|node| places[node.0])))
                }
                Definition::Apply(op, operands) => {
                    let registers = operands.map(|node| program.register_of(graph, &places, node));
                    let result = free.pop().unwrap_or_else(|| program.add_register());
                    program.steps.push(Step::Apply(op, result, registers));
                    result
                }
                Definition::Exit(mask) => {
                    exits += 1;
                    let exit = if graph.entries[mask.0].is_uniform {
                        Step::UniformExit
                    } else {
                        Step::Exit
                    };
                    let mask = program.register_of(graph, &places, mask);
                    program.steps.push(exit(mask, exits));
                    0
                }
            };
            let operands = match entry.definition {
                Definition::Apply(_, operands) => operands,
                Definition::Exit(mask) => [mask; 3],
                _ => continue,
            };
            for Node(operand) in operands {
                let entry = &graph.entries[operand];
                let is_temporary =
                    !entry.is_uniform && matches!(entry.definition, Definition::Apply(..));
                if is_temporary
                    && readers[operand] == Some(index)
                    && !free.contains(&places[operand])
                {
                    free.push(places[operand]);
                }
            }
        }
        let registers = results.iter().map(|node| program.register_of(graph, &places, *node));
        let registers = registers.collect();
        (program, registers)
    }

    fn add_register(&mut self) -> Register {
        self.registers += 1;
        self.registers - 1
    }

    fn register_of(&mut self, graph: &Graph, places: &[usize], node: Node) -> Register {
        let place = places[node.0];
        if !graph.entries[node.0].is_uniform {
            return place;
        }
        let known = self.broadcasts.iter().find(|(_, uniform)| *uniform == place);
        known.map(|(register, _)| *register).unwrap_or_else(|| {
            let register = self.add_register();
            self.broadcasts.push((register, place));
            register
        })
    }
}

#[derive(Clone)]
#[repr(align(64))]
struct Block([Word; LANES]);

impl Default for Block {
    fn default() -> Self {
        Self([0; LANES])
    }
}

#[derive(Default)]
pub struct Machine {
    registers: Vec<Block>,
    uniforms: Vec<Word>,
    exits: Box<Block>,
}

impl Machine {
    /// Readies it for any number of blocks of up to so many lanes.
    pub fn load(&mut self, program: &Program, sources: &[Word], lanes: usize) {
        if self.registers.len() < program.registers {
            self.registers.resize(program.registers, Block::default());
        }
        self.uniforms.clear();
        for uniform in &program.uniforms {
            self.uniforms.push(match uniform {
                Uniform::Constant(word) => *word,
                Uniform::Source(source) => sources[*source],
                Uniform::Apply(op, operands) => op.apply(operands.map(|at| self.uniforms[at])),
            });
        }
        let lanes = lanes.min(LANES).next_multiple_of(WIDEST);
        for (register, uniform) in &program.broadcasts {
            self.registers[*register].0[..lanes].fill(self.uniforms[*uniform]);
        }
    }

    #[inline(always)]
    pub fn lanes(&self, register: Register) -> &[Word; LANES] {
        &self.registers[register].0
    }

    #[inline(always)]
    pub fn lanes_mut(&mut self, register: Register) -> &mut [Word; LANES] {
        &mut self.registers[register].0
    }

    /// By lane: the number of the first exit that it took, or 0 if its results are good.
    #[inline(always)]
    pub fn exits(&self) -> &[Word; LANES] {
        &self.exits.0
    }

    fn run_once(&mut self, program: &Program, lanes: usize) {
        dispatch!(vector_level(), _ => self.run_steps(&program.steps, lanes));
    }

    /// If it draws, the random generator is handed on from each lane that `has_turn` to the next. How
    /// much each draws is a guess until it has run. Returns how many lanes began with the right state.
    pub fn run(
        &mut self,
        (program, draws): (&Program, Option<Draws>),
        lanes: usize,
        first_state: Word,
        has_turn: impl Fn(usize) -> bool,
    ) -> usize {
        let Some(draws) = draws else {
            self.run_once(program, lanes);
            return lanes;
        };
        let mut counts: [u8; LANES] =
            std::array::from_fn(
                |lane| if lane < lanes && has_turn(lane) { draws.least } else { 0 },
            );
        let mut right = lanes;
        for _ in 0..MOST_PASSES {
            let mut state = first_state;
            for (before, count) in self.registers[RANDOM].0[..lanes].iter_mut().zip(counts) {
                (*before, state) = (state, skip_states(state, count));
            }
            self.run_once(program, lanes);
            right = lanes;
            for lane in (0..lanes).rev().filter(|lane| has_turn(*lane)) {
                let count = self.draws_of(draws, lane);
                right = if std::mem::replace(&mut counts[lane], count) == count {
                    right
                } else {
                    lane + 1
                };
            }
            if right == lanes {
                break;
            }
        }
        right
    }

    #[inline(always)]
    fn draws_of(&self, draws: Draws, lane: usize) -> u8 {
        f64::from_bits(self.lanes(draws.count)[lane]) as u8
    }

    /// Where a lane leaves the random generator.
    #[inline(always)]
    pub fn state_after(&self, draws: Draws, lane: usize) -> Word {
        skip_states(self.lanes(RANDOM)[lane], self.draws_of(draws, lane))
    }

    #[inline(always)]
    fn run_steps(&mut self, steps: &[Step], lanes: usize) {
        // A few lanes of rubbish cost less than finishing each loop one lane at a time.
        let lanes = if lanes < WIDEST { lanes } else { lanes.next_multiple_of(WIDEST).min(LANES) };
        self.exits.0[..lanes].fill(0);
        for step in steps {
            match *step {
                Step::Apply(op, result, [a, b, c]) => {
                    let (before, rest) = self.registers.split_at_mut(result);
                    let Some((results, after)) = rest.split_first_mut() else { continue };
                    let operand = |at: usize| match before.get(at) {
                        Some(block) => &block.0[..],
                        None => &after[at - result - 1].0[..],
                    };
                    op.apply_to_lanes(
                        &mut results.0[..lanes],
                        [operand(a), operand(b), operand(c)],
                    );
                }
                Step::UniformExit(mask, _) if self.registers[mask].0[0] == NONE => {}
                Step::Exit(mask, number) | Step::UniformExit(mask, number) => {
                    for (exit, mask) in
                        self.exits.0[..lanes].iter_mut().zip(&self.registers[mask].0)
                    {
                        *exit = if *exit == 0 { mask & number } else { *exit };
                    }
                }
            }
        }
    }
}

thread_local! {
    /// Keeps this thread to the instructions that every processor of its kind has, which is how
    /// that path is tested.
    pub static BASELINE_VECTORS: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// The widest vector instructions that this processor has.
pub(super) fn vector_level() -> Level {
    static DETECTED: std::sync::LazyLock<Level> = std::sync::LazyLock::new(Level::new);
    if BASELINE_VECTORS.get() { Level::baseline() } else { *DETECTED }
}
