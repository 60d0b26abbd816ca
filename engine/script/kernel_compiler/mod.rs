//! Compiles a script's `update` or `init` to a kernel, from Luau's own bytecode and live closures.
//!
//! It follows every way through the function at once, each under the mask of the entities that take
//! it. Calls are inlined and loops unrolled. A way that comes to anything else ends in an exit, and
//! the entities that take it run in Luau.

mod builtins;
mod choices;
mod components;
mod effects;
mod fields;
mod flow;
mod instructions;
mod local_tables;
mod vm;

pub use fields::MAX_POOL_FIELDS;
use rustc_hash::FxHashMap;
pub use vm::{MOTION, Shared, Vm, name};

use super::kernel::graph::{Definition, Graph, Node};
use super::kernel::op::Op;
use super::kernel::word::{self, Name, Names, Word};
use super::kernel::{
    BORN, Draws, FIRST_INPUT, Input, Kernel, Kind, Obstacle, Program, RANDOM, Shape, Source, Store,
};
use super::maths;
use super::raw::{Proto, Table, View};

/// What a register holds.
#[derive(Clone, Copy, PartialEq)]
enum Value {
    Scalar(Node),
    /// A table or a function that is the same for every entity, by its source.
    Object(usize),
    /// One that differs between entities, by its place in `choices`.
    Choice(usize),
    /// A table that the call has made, by its place in `tables`.
    Table(usize),
    /// The function that `ipairs` gives.
    NextItem,
    Entity,
    /// One of the entity's own, by its place in `COMPONENTS`.
    Component(u8),
    /// `self.params` in a pool.
    Params,
}

/// One way through the code, and the entities that take it.
#[derive(Clone)]
struct Path {
    mask: Node,
    registers: Vec<Value>,
    /// The end of the results of a call that gives all that it has.
    top: usize,
    /// The most that Luau would have counted so far.
    work: i64,
}

/// A path cannot go on. Its reason follows "it".
struct DeadEnd(String);

type Outcome<T> = Result<T, DeadEnd>;

fn dead_end<T>(reason: impl Into<String>) -> Outcome<T> {
    Err(DeadEnd(reason.into()))
}

struct Compiler<'a, 'lua> {
    vm: &'a Vm<'lua>,
    names: &'a mut Names,
    kind: Kind,
    script: &'lua Table<'lua>,
    graph: Graph,
    sources: Vec<(Source, Shape)>,
    /// By source, what it is now.
    views: Vec<View<'lua>>,
    source_places: FxHashMap<Source, usize>,
    inputs: Vec<Input>,
    motion: [Node; 4],
    fields: Vec<fields::Field>,
    additions: Vec<(Name, Node)>,
    choices: Vec<choices::Choice>,
    tables: Vec<local_tables::LocalTable>,
    components: components::Components,
    generator: effects::Generator,
    /// The mask of those that have called `despawn`.
    despawned: Node,
    exits: Vec<Obstacle>,
    first_dead_end: Option<Obstacle>,
    /// The instruction being compiled.
    place: (&'lua Proto<'lua>, usize),
    /// How many have been, and how deep in calls it is.
    instructions: usize,
    depth: usize,
}

/// `None` if the script has no such function of its own.
pub fn compile<'lua>(
    vm: &Vm<'lua>,
    names: &mut Names,
    script: &'lua Table<'lua>,
    kind: Kind,
) -> Option<Kernel> {
    let callback = if kind == Kind::PoolInit { name::INIT } else { name::UPDATE };
    let callbacks = script.get(&vm.key(name::CALLBACKS)).table()?;
    let proto = callbacks.get(&vm.key(callback)).function()?.proto()?;
    let mut graph = Graph::default();
    let motion = [0, 1, 2, 3].map(|register| graph.define(Definition::Input(register)));
    motion.iter().for_each(|node| graph.assume_number(*node));
    let (state, count) = (graph.define(Definition::Input(RANDOM)), graph.number(0.0));
    let mut compiler = Compiler {
        vm,
        names,
        kind,
        script,
        graph,
        sources: Vec::new(),
        views: Vec::new(),
        source_places: FxHashMap::default(),
        inputs: Vec::new(),
        motion,
        fields: Vec::new(),
        additions: Vec::new(),
        choices: Vec::new(),
        tables: Vec::new(),
        components: Default::default(),
        generator: effects::Generator { state, count, most: 0, least: 0 },
        despawned: Node::NONE,
        exits: Vec::new(),
        first_dead_end: None,
        place: (proto, 0),
        instructions: 0,
        depth: 0,
    };
    let start = Obstacle { line: proto.first_line as u32, ..compiler.obstacle("") };
    let (script, callbacks) = (compiler.source(Source::Script), name::CALLBACKS.word());
    let callbacks = compiler.source(Source::Index(script, callbacks));
    let function = compiler.source(Source::Index(callbacks, callback.word()));
    debug_assert_eq!(function, FUNCTION);
    let mut arguments = vec![Value::Entity];
    if kind != Kind::PoolInit {
        let (one, rate) = (compiler.graph.number(1.0), compiler.number_from(Source::Rate));
        arguments.push(Value::Scalar(compiler.graph.binary(Op::Divide, one, rate)));
    }
    let work = if kind == Kind::PoolInit { fields::WORK_OF_STARTING } else { 0 };
    let mut path = Path { mask: Node::ALL, registers: Vec::new(), top: 0, work };
    let outcome = compiler.inline(&mut path, function, &arguments, Some(0));
    let refusal = outcome.err().map(|DeadEnd(reason)| {
        compiler
            .first_dead_end
            .take()
            .unwrap_or(Obstacle { reason: reason.into(), ..start.clone() })
    });
    let refusal = refusal.or_else(|| {
        let reason = "needs the maths of the release that made this recording".into();
        (maths::uses_system_maths() && compiler.graph.has_used_libm())
            .then(|| Obstacle { reason, ..start.clone() })
    });
    Some(compiler.finish(start, refusal))
}

/// The places among every kernel's sources of the script's callbacks, and of the function.
const CALLBACKS: usize = 1;
pub const FUNCTION: usize = 2;

impl<'lua> Compiler<'_, 'lua> {
    fn obstacle(&self, reason: &str) -> Obstacle {
        let (proto, at) = self.place;
        let file = String::from_utf8_lossy(proto.source().get(1..).unwrap_or_default());
        Obstacle { file: file.into(), line: proto.line(at), reason: reason.into() }
    }

    /// Sends those of a path's entities that are in a mask to Luau.
    fn exit_where(&mut self, path: &Path, mask: Node, reason: &str) -> Outcome<()> {
        if mask == Node::ALL {
            return dead_end(reason);
        }
        let mask = self.graph.and(path.mask, mask);
        if self.graph.exit(mask) {
            self.exits.push(self.obstacle(reason));
        }
        Ok(())
    }

    fn exit_unless(&mut self, path: &Path, mask: Node, reason: &str) -> Outcome<()> {
        let others = self.graph.not(mask);
        self.exit_where(path, others, reason)
    }

    fn source(&mut self, source: Source) -> usize {
        if let Some(place) = self.source_places.get(&source) {
            return *place;
        }
        let view = self.vm.find(source, self.script, &self.views, &mut Vec::new());
        self.sources.push((source, self.vm.shape_of(view)));
        self.views.push(view.unwrap_or(View::Other));
        self.source_places.insert(source, self.sources.len() - 1);
        self.sources.len() - 1
    }

    /// For a source that is always a number.
    fn number_from(&mut self, source: Source) -> Node {
        let place = self.source(source);
        let node = self.graph.define(Definition::Source(place));
        self.graph.assume_number(node);
        node
    }

    fn value_from(&mut self, path: &Path, source: Source) -> Outcome<Value> {
        let place = self.source(source);
        let node = match self.sources[place].1 {
            Shape::Scalar => self.graph.define(Definition::Source(place)),
            Shape::Exactly(word) => self.graph.constant(word),
            _ => return Ok(Value::Object(place)),
        };
        let may_be_unknown = match source {
            Source::Index(table, key) => {
                self.sources[table].1 != Shape::Table || Name::in_word(key).is_none()
            }
            _ => matches!(source, Source::Length(_) | Source::Call(..)),
        };
        if may_be_unknown {
            self.exit_if_unknown(path, node)?;
        }
        Ok(Value::Scalar(node))
    }

    fn exit_if_unknown(&mut self, path: &Path, node: Node) -> Outcome<()> {
        let is_unknown = self.graph.is(node, word::UNKNOWN);
        self.exit_where(path, is_unknown, "reads something that only Luau could at that moment")
    }

    /// What a scalar is now, if it is the same for every entity. The kernel then depends on that.
    fn fixed(&mut self, node: Node) -> Option<Word> {
        match self.graph.definition(node) {
            Definition::Constant(word) => Some(word),
            Definition::Source(place) if !matches!(self.views[place], View::Other) => {
                let word = Vm::word_of(self.names, self.views[place]);
                (word != word::OPAQUE).then(|| self.sources[place].1 = Shape::Exactly(word))?;
                Some(word)
            }
            _ => None,
        }
    }

    fn constant(&mut self, word: Word) -> Value {
        Value::Scalar(self.graph.constant(word))
    }

    /// A table or a function is then only something that is true.
    fn scalar(&mut self, value: Value) -> Node {
        match value {
            Value::Scalar(node) => node,
            Value::Choice(choice) => self.choices[choice].scalar,
            _ => self.graph.constant(word::OPAQUE),
        }
    }

    fn number(&mut self, path: &Path, value: Value) -> Outcome<Node> {
        let node = self.scalar(value);
        let is_number = self.graph.unary(Op::IsNumber, node);
        self.exit_unless(path, is_number, "needs a number, and has something else")?;
        if path.mask == Node::ALL {
            self.graph.assume_number(node);
        }
        Ok(node)
    }

    fn is_truthy(&mut self, value: Value) -> Node {
        let node = self.scalar(value);
        self.graph.unary(Op::IsTruthy, node)
    }

    /// The mask of the lanes whose x, y, vx and vy the world can surely hold.
    fn is_sound(&mut self, [x, y, vx, vy]: [Node; 4]) -> Node {
        let [x, y, vx, vy] = [x, y, vx, vy].map(|node| self.graph.unary(Op::Abs, node));
        let (place, speed) = (self.graph.binary(Op::Add, x, y), self.graph.binary(Op::Add, vx, vy));
        let (sum, most) =
            (self.graph.binary(Op::Add, place, speed), self.graph.number(f32::MAX.into()));
        self.graph.binary(Op::LessOrEqual, sum, most)
    }

    fn age(&mut self) -> Node {
        let born = self.graph.define(Definition::Input(BORN));
        let (tick, rate) = (self.number_from(Source::Tick), self.number_from(Source::Rate));
        let (ticks, none) = (self.graph.binary(Op::Subtract, tick, born), self.graph.number(0.0));
        self.graph.assume_number(born);
        let ticks = self.graph.binary(Op::Max, ticks, none);
        self.graph.binary(Op::Divide, ticks, rate)
    }

    fn input(&mut self, input: Input) -> (usize, Node) {
        let known = self.inputs.iter().position(|known| *known == input);
        self.inputs.extend(known.is_none().then_some(input));
        let register = FIRST_INPUT + known.unwrap_or(self.inputs.len() - 1);
        (register, self.graph.define(Definition::Input(register)))
    }

    fn finish(mut self, start: Obstacle, refusal: Option<Obstacle>) -> Kernel {
        let is_sound = self.is_sound(self.motion);
        let is_bad = self.graph.not(is_sound);
        if self.graph.exit(is_bad) {
            let reason = "leaves a position or a velocity that is not finite".into();
            self.exits.push(Obstacle { reason, ..start.clone() });
        }
        self.fields.retain(|field| field.assigned != Node::NONE);
        let mut results = self.motion.to_vec();
        results.extend([self.generator.count, self.despawned]);
        results.extend(self.fields.iter().flat_map(|field| [field.value, field.assigned]));
        results.extend(self.additions.iter().map(|(_, mask)| *mask));
        for (mask, write) in &self.components.writes {
            results.push(*mask);
            write.map(|node| results.push(node));
        }
        let (program, registers) =
            Program::of(&self.graph, FIRST_INPUT + self.inputs.len(), &results);
        let (stored, added) = registers[6..].split_at(2 * self.fields.len());
        let mut written = added[self.additions.len()..].iter().copied();
        let mut next = || written.next().unwrap_or_default();
        let writes =
            self.components.writes.iter().map(|(_, write)| (next(), write.map(|_| next())));
        let stores = self.fields.iter().zip(stored.as_chunks().0);
        let stores = stores.map(|(field, &[value, mask])| Store { name: field.name, value, mask });
        let draws = Draws { count: registers[4], least: self.generator.least };
        Kernel {
            writes: writes.collect(),
            draws: (self.generator.most > 0).then_some(draws),
            despawns: (self.despawned != Node::NONE).then_some(registers[5]),
            shares: self.fields.iter().filter_map(|it| Some((it.name, it.object?))).collect(),
            program,
            sources: self.sources,
            inputs: self.inputs,
            motion: [registers[0], registers[1], registers[2], registers[3]],
            stores: stores.collect(),
            additions: self.additions.iter().zip(added).map(|(it, mask)| (it.0, *mask)).collect(),
            exits: self.exits,
            refusal,
            start,
        }
    }
}
