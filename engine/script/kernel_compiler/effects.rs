//! The calls that change the game and that a kernel can still stand for. Each leaves a result, which
//! takes effect in the entity's turn.

use super::{Compiler, Outcome, Path, Value, dead_end};
use crate::script::kernel::Kind;
use crate::script::kernel::graph::Node;
use crate::script::kernel::op::Op;

// No less than Luau counts for each of these.
const WORK_OF_DESPAWNING: i64 = 200;
const WORK_OF_A_FIELD_OF_THE_DEAD: i64 = 30;

/// The random generator, as far as the code has got.
pub(super) struct Generator {
    pub state: Node,
    /// How many states each entity has used up, the most that any could, and how many all have.
    pub count: Node,
    pub most: u8,
    pub least: u8,
}

impl Compiler<'_, '_> {
    /// `math.random`, in `script/random.rs`.
    pub(super) fn random(&mut self, path: &Path, limits: &[Node]) -> Outcome<Node> {
        let (state, one) = (self.generator.state, self.graph.number(1.0));
        let (drawn, states) = match *limits {
            [] => (self.graph.unary(Op::Fraction, state), 2),
            [most] => (self.random_between(path, [one, most])?, 1),
            [least, most] => (self.random_between(path, [least, most])?, 1),
            _ => return dead_end("calls `math.random` with too many arguments"),
        };
        let (graph, generator) = (&mut self.graph, &mut self.generator);
        let Some(most) = generator.most.checked_add(states) else {
            return dead_end("calls `math.random` too often");
        };
        let (after, more) = (
            (0..states).fold(state, |it, _| graph.unary(Op::NextState, it)),
            graph.number(states.into()),
        );
        let count = graph.binary(Op::Add, generator.count, more);
        *generator = Generator {
            state: graph.select(path.mask, after, state),
            count: graph.select(path.mask, count, generator.count),
            most,
            least: generator.least + if path.mask == Node::ALL { states } else { 0 },
        };
        Ok(drawn)
    }

    fn random_between(&mut self, path: &Path, limits: [Node; 2]) -> Outcome<Node> {
        let graph = &mut self.graph;
        let [least, most] = limits.map(|limit| graph.unary(Op::Trunc, limit));
        let [lowest, highest, one] = [-i32::MAX, i32::MAX, 1].map(|it| graph.number(it.into()));
        let in_order = [(lowest, least), (least, most), (most, highest)].into_iter().fold(
            Node::ALL,
            |all, (lower, higher)| {
                let holds = graph.binary(Op::LessOrEqual, lower, higher);
                graph.and(all, holds)
            },
        );
        let span = graph.binary(Op::Subtract, most, least);
        let count = graph.binary(Op::Add, span, one);
        let above = graph.binary(Op::Below, self.generator.state, count);
        let drawn = graph.binary(Op::Add, least, above);
        self.exit_unless(path, in_order, "calls `math.random` with limits that are out of range")?;
        Ok(drawn)
    }

    /// `Entity:despawn`. From then on the entity's motion is in the buffer, and not in its table.
    pub(super) fn despawn(&mut self, path: &mut Path) -> Outcome<Vec<Value>> {
        if self.kind != Kind::PoolUpdate {
            return dead_end("calls `despawn`");
        }
        path.work += WORK_OF_DESPAWNING;
        let is_sound = self.is_sound(self.motion);
        self.exit_unless(path, is_sound, "calls `despawn` with a motion that is not finite")?;
        self.despawned = self.graph.or(self.despawned, path.mask);
        Ok(Vec::new())
    }

    /// One of x, y, vx and vy as a script reads it.
    pub(super) fn read_motion(&mut self, path: &mut Path, index: usize) -> Node {
        let Some(dead) = self.dead_on(path) else { return self.motion[index] };
        let rounded = self.graph.unary(Op::Narrow, self.motion[index]);
        self.graph.select(dead, rounded, self.motion[index])
    }

    pub(super) fn write_motion(
        &mut self,
        path: &mut Path,
        index: usize,
        number: Node,
    ) -> Outcome<()> {
        if let Some(dead) = self.dead_on(path) {
            let (size, most) =
                (self.graph.unary(Op::Abs, number), self.graph.number(f32::MAX.into()));
            let is_finite = self.graph.binary(Op::LessOrEqual, size, most);
            let is_refused = self.graph.and_not(dead, is_finite);
            self.exit_where(path, is_refused, "assigns a motion that is not finite")?;
        }
        self.motion[index] = self.graph.select(path.mask, number, self.motion[index]);
        self.graph.assume_number(self.motion[index]);
        Ok(())
    }

    /// The mask of those that have called `despawn`, if a path that reads `self` may have any.
    pub(super) fn dead_on(&mut self, path: &mut Path) -> Option<Node> {
        (self.graph.and(path.mask, self.despawned) != Node::NONE).then(|| {
            path.work += WORK_OF_A_FIELD_OF_THE_DEAD;
            self.despawned
        })
    }
}
