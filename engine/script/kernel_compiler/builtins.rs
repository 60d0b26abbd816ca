//! Calls, and the functions of Lua and of the engine that a kernel can stand for.
//! `runtime/kernels.lua` names them. Luau's `lmathlib.cpp` is what the arithmetic has to agree with.

use std::f64::consts::PI;

use super::vm::name;
use super::{Compiler, Outcome, Path, Value, dead_end};
use crate::components::MAX_SEATS;
use crate::script::kernel::graph::{Definition, Node};
use crate::script::kernel::op::{Function, Op};
use crate::script::kernel::word;
use crate::script::kernel::{Shape, Source};

const RADIANS_PER_DEGREE: f64 = PI / 180.0;
/// C's conversion of a larger exponent to an integer differs between processors.
const MAX_EXPONENT: f64 = 1e9;
// No less than Luau counts for each.
const WORK_OF_AN_ENGINE_CALL: i64 = 200;
const WORK_OF_A_CANDIDATE: i64 = 50;
const WORK_OF_AIMING: i64 = 50;
const WORK_OF_A_BUILTIN: i64 = 3;

impl<'lua> Compiler<'_, 'lua> {
    pub(super) fn builtin_name(&self, function: usize) -> Option<&'lua str> {
        let Shape::Builtin(address) = self.sources[function].1 else { return None };
        self.vm.handles.builtins.get(&address).map(|name| &**name)
    }

    pub(super) fn call(
        &mut self,
        path: &mut Path,
        function: Value,
        arguments: &[Value],
        wanted: Option<usize>,
    ) -> Outcome<Vec<Value>> {
        let function = match function {
            Value::Object(function) => function,
            Value::Choice(choice) => {
                let call =
                    |it: &mut Self, way: &mut Path, one| it.call(way, one, arguments, wanted);
                return self.either_way(path, choice, wanted, call);
            }
            _ => return dead_end("calls a function that a field holds, or what is none"),
        };
        if matches!(self.sources[function].1, Shape::LuaFunction(_)) {
            return self.inline(path, function, arguments, wanted);
        }
        path.work += WORK_OF_A_BUILTIN;
        match (self.builtin_name(function), arguments) {
            (Some("assert"), [condition, ..]) => {
                let holds = self.is_truthy(*condition);
                self.exit_unless(path, holds, "fails an `assert`").map(|()| arguments.to_vec())
            }
            (Some("ipairs"), [list @ Value::Object(_)]) => {
                self.length(*list)?;
                Ok(vec![Value::NextItem, *list, Value::Scalar(self.graph.number(0.0))])
            }
            (Some("type"), [value]) => Ok(vec![self.type_of(path, *value)?]),
            (Some("aim"), [Value::Entity]) => Ok(vec![Value::Scalar(self.aim(path)?)]),
            (Some("nearest"), [Value::Entity, tag]) => {
                Ok(vec![self.nearest(path, function, *tag)?])
            }
            (Some("despawn"), [Value::Entity]) => self.despawn(path),
            (Some(pure @ "pure"), [] | [_] | [_, _]) => {
                let mut words = [word::NIL; 2];
                for (word, argument) in words.iter_mut().zip(arguments) {
                    let node = self.scalar(*argument);
                    match self.fixed(node).filter(|word| *word != word::OPAQUE) {
                        Some(fixed) => *word = fixed,
                        None => return self.refuse(function, pure),
                    }
                }
                path.work += WORK_OF_AN_ENGINE_CALL;
                Ok(vec![self.value_from(path, Source::Call(function, words))?])
            }
            (Some(name), _) if name.starts_with("math.") => {
                let numbers = arguments.iter().map(|argument| self.number(path, *argument));
                let numbers = numbers.collect::<Outcome<Vec<_>>>()?;
                if name == "math.random" {
                    return Ok(vec![Value::Scalar(self.random(path, &numbers)?)]);
                }
                match self.math(path, &name["math.".len()..], &numbers)? {
                    Some(results) => Ok(results.into_iter().map(Value::Scalar).collect()),
                    None => dead_end(format!("calls `{name}`")),
                }
            }
            (name, _) => self.refuse(function, name.unwrap_or("a function of Lua's own")),
        }
    }

    /// It goes by the name that the script has used, if it can tell.
    fn refuse<T>(&self, function: usize, otherwise: &str) -> Outcome<T> {
        let by_key = |key| word::Name::in_word(key).map(|name| self.names.show(name).into_owned());
        let by_code = || {
            Some(
                String::from_utf8_lossy(self.views[function].function()?.proto()?.name())
                    .into_owned(),
            )
        };
        let name = if let Source::Index(_, key) = self.sources[function].0 {
            by_key(key)
        } else {
            by_code()
        };
        dead_end(
            name.filter(|it| !it.is_empty())
                .map_or(format!("calls {otherwise}"), |it| format!("calls `{it}`")),
        )
    }

    fn type_of(&mut self, path: &Path, value: Value) -> Outcome<Value> {
        let node = self.scalar(value);
        let is_opaque = self.graph.is(node, word::OPAQUE);
        self.exit_where(path, is_opaque, "asks for the type of a table, a function or a string")?;
        let graph = &mut self.graph;
        let (is_true, is_false) = (graph.is(node, word::TRUE), graph.is(node, word::FALSE));
        let kinds = [
            (graph.or(is_true, is_false), name::BOOLEAN),
            (graph.is(node, word::NIL), name::NIL),
            (graph.unary(Op::IsNumber, node), name::NUMBER),
        ];
        let string = graph.constant(name::STRING.word());
        Ok(Value::Scalar(kinds.into_iter().fold(string, |otherwise, (mask, kind)| {
            let kind = graph.constant(kind.word());
            graph.select(mask, kind, otherwise)
        })))
    }

    /// `Entity:aim`, in `runtime/api/entities.lua`.
    fn aim(&mut self, path: &mut Path) -> Outcome<Node> {
        path.work += WORK_OF_AIMING;
        let [x, y] = [0, 1].map(|index| self.read_motion(path, index));
        let is_sound = self.is_sound([x, y, x, y]);
        self.exit_unless(path, is_sound, "aims from a position that is not finite")?;
        let mut best = [f64::INFINITY, -1.0, 0.0].map(|number| self.graph.number(number));
        for seat in 0..MAX_SEATS {
            let [to_x, to_y] = [2 * seat, 2 * seat + 1].map(|index| {
                let source = self.source(Source::PlayerCoordinate(index));
                self.graph.define(Definition::Source(source))
            });
            let is_unknown = self.graph.is(to_x, word::UNKNOWN);
            if seat == 0 {
                self.exit_where(path, is_unknown, "is the first on its tick to call `aim`")?;
            }
            let graph = &mut self.graph;
            let (dx, dy) =
                (graph.binary(Op::Subtract, to_x, x), graph.binary(Op::Subtract, to_y, y));
            let squares = (graph.binary(Op::Multiply, dx, dx), graph.binary(Op::Multiply, dy, dy));
            let distance = graph.binary(Op::Add, squares.0, squares.1);
            let is_nearer = graph.binary(Op::Less, distance, best[0]);
            for (best, found) in best.iter_mut().zip([distance, dx, dy]) {
                *best = graph.select(is_nearer, found, *best);
            }
        }
        Ok(self.graph.call(Function::Atan2, best[2], best[1], path.mask))
    }

    /// `nearest(self, tag)`, among those that `few_with` in `runtime/api/queries.lua` lists.
    fn nearest(&mut self, path: &mut Path, function: usize, tag: Value) -> Outcome<Value> {
        let tag = self.scalar(tag);
        let Some(tag) = self.fixed(tag).filter(|it| word::Name::in_word(*it).is_some()) else {
            return dead_end("calls `nearest` with a tag that it works out");
        };
        let list = self.source(Source::Call(function, [tag, word::NIL]));
        let Ok(length) = self.length(Value::Object(list)) else {
            return dead_end(
                "calls `nearest` for a tag that over four entities have, or missiles with scripts",
            );
        };
        let item = |it: &mut Self, index: usize| {
            it.source(Source::Index(list, word::of_number(index as f64)))
        };
        let is_settled = item(self, 1);
        let is_settled = self.graph.define(Definition::Source(is_settled));
        let is_settled = self.graph.is(is_settled, word::TRUE);
        self.exit_unless(
            path,
            is_settled,
            "is the first to call `nearest` since its target has moved",
        )?;
        let [x, y] = [0, 1].map(|index| self.read_motion(path, index));
        let is_sound = self.is_sound([x, y, x, y]);
        self.exit_unless(path, is_sound, "calls `nearest` from a position that is not finite")?;
        path.work += WORK_OF_AN_ENGINE_CALL;
        let (mut nearest, mut least) = (self.constant(word::NIL), None);
        for first in (2..length).step_by(3) {
            path.work += WORK_OF_A_CANDIDATE;
            let candidate = item(self, first);
            // One whose fields a kernel reads runs in Luau, and so is never its own nearest.
            self.source(Source::Index(candidate, name::ID.word()));
            let squares = [(first + 1, x), (first + 2, y)].map(|(index, own)| {
                let other = item(self, index);
                let (other, own) = (
                    self.graph.define(Definition::Source(other)),
                    self.graph.unary(Op::Narrow, own),
                );
                let apart = self.in_f32(Op::Subtract, other, own);
                self.in_f32(Op::Multiply, apart, apart)
            });
            let distance = self.in_f32(Op::Add, squares[0], squares[1]);
            let is_nearer = least.map_or(Node::ALL, |it| self.graph.binary(Op::Less, distance, it));
            least = Some(self.graph.select(is_nearer, distance, least.unwrap_or(distance)));
            nearest = self.select(is_nearer, Value::Object(candidate), nearest);
        }
        Ok(nearest)
    }

    /// For two `f32`s, rounding the `f64` result gives just what their own arithmetic does.
    pub(super) fn in_f32(&mut self, op: Op, a: Node, b: Node) -> Node {
        let result = self.graph.binary(op, a, b);
        self.graph.unary(Op::Narrow, result)
    }

    /// `None` for a function that is not pure, or for arguments that are too few or too many.
    fn math(&mut self, path: &Path, name: &str, numbers: &[Node]) -> Outcome<Option<Vec<Node>>> {
        let graph = &mut self.graph;
        let [zero, one, infinity] = [0.0, 1.0, f64::INFINITY].map(|number| graph.number(number));
        let result = match (name, numbers) {
            ("abs", &[x]) => graph.unary(Op::Abs, x),
            ("floor", &[x]) => graph.unary(Op::Floor, x),
            ("ceil", &[x]) => graph.unary(Op::Ceil, x),
            ("round", &[x]) => graph.unary(Op::Round, x),
            ("sqrt", &[x]) => graph.unary(Op::Sqrt, x),
            ("min" | "max", &[first, ref rest @ ..]) => {
                let op = if name == "min" { Op::Min } else { Op::Max };
                rest.iter().fold(first, |best, next| graph.binary(op, best, *next))
            }
            ("deg" | "rad", &[x]) => {
                let factor = graph.number(RADIANS_PER_DEGREE);
                graph.binary(if name == "deg" { Op::Divide } else { Op::Multiply }, x, factor)
            }
            ("sign", &[x]) => {
                let (is_above, is_below) =
                    (graph.binary(Op::Less, zero, x), graph.binary(Op::Less, x, zero));
                let minus_one = graph.number(-1.0);
                let rest = graph.select(is_below, minus_one, zero);
                graph.select(is_above, one, rest)
            }
            ("clamp", &[x, least, most]) => {
                let (raised, is_range) =
                    (graph.binary(Op::Max, x, least), graph.binary(Op::LessOrEqual, least, most));
                self.exit_unless(
                    path,
                    is_range,
                    "calls `math.clamp` with its limits the wrong way round",
                )?;
                self.graph.binary(Op::Min, raised, most)
            }
            ("lerp", &[from, to, share]) => {
                let span = graph.binary(Op::Subtract, to, from);
                let part = graph.binary(Op::Multiply, span, share);
                let (between, is_whole) =
                    (graph.binary(Op::Add, from, part), graph.binary(Op::EqualNumbers, share, one));
                graph.select(is_whole, to, between)
            }
            ("map", &[x, from, to, new_from, new_to]) => {
                let [along, new_span, span] = [(x, from), (new_to, new_from), (to, from)]
                    .map(|(a, b)| graph.binary(Op::Subtract, a, b));
                let scaled = graph.binary(Op::Multiply, along, new_span);
                let part = graph.binary(Op::Divide, scaled, span);
                graph.binary(Op::Add, new_from, part)
            }
            ("isnan", &[x]) => {
                let is_itself = graph.binary(Op::EqualNumbers, x, x);
                let mask = graph.not(is_itself);
                graph.flag_of(mask)
            }
            ("isinf" | "isfinite", &[x]) => {
                let size = graph.unary(Op::Abs, x);
                let mask = graph.binary(
                    if name == "isinf" { Op::EqualNumbers } else { Op::Less },
                    size,
                    infinity,
                );
                graph.flag_of(mask)
            }
            ("modf", &[x]) => {
                let (whole, size) = (graph.unary(Op::Trunc, x), graph.unary(Op::Abs, x));
                let (rest, is_infinite) = (
                    graph.binary(Op::Subtract, x, whole),
                    graph.binary(Op::EqualNumbers, size, infinity),
                );
                let rest = graph.select(is_infinite, zero, rest);
                return Ok(Some(vec![whole, graph.binary(Op::CopySign, rest, x)]));
            }
            ("frexp", &[x]) => {
                let parts = [Function::Mantissa, Function::Exponent]
                    .map(|part| graph.call(part, x, x, path.mask));
                return Ok(Some(parts.to_vec()));
            }
            ("ldexp", &[x, exponent]) => {
                let (size, most) = (graph.unary(Op::Abs, exponent), graph.number(MAX_EXPONENT));
                let is_small = graph.binary(Op::Less, size, most);
                self.exit_unless(path, is_small, "calls `math.ldexp` with a huge exponent")?;
                self.graph.call(Function::Ldexp, x, exponent, path.mask)
            }
            ("log", &[x, base]) => {
                let [is_two, is_ten] = [2.0, 10.0].map(|special| {
                    let special = graph.number(special);
                    graph.binary(Op::EqualNumbers, base, special)
                });
                let [binary, decimal, natural, of_base] = [
                    (Function::Log2, x),
                    (Function::Log10, x),
                    (Function::Log, x),
                    (Function::Log, base),
                ]
                .map(|(function, of)| graph.call(function, of, of, path.mask));
                let ratio = graph.binary(Op::Divide, natural, of_base);
                let rest = graph.select(is_ten, decimal, ratio);
                graph.select(is_two, binary, rest)
            }
            ("atan" | "atan2", &[y, x]) => graph.call(Function::Atan2, y, x, path.mask),
            ("pow", &[x, power]) => graph.call(Function::Pow, x, power, path.mask),
            ("fmod", &[x, divisor]) => graph.call(Function::Fmod, x, divisor, path.mask),
            (_, &[x]) => {
                let function = match name {
                    "sin" => Function::Sin,
                    "cos" => Function::Cos,
                    "tan" => Function::Tan,
                    "asin" => Function::Asin,
                    "acos" => Function::Acos,
                    "atan" => Function::Atan,
                    "sinh" => Function::Sinh,
                    "cosh" => Function::Cosh,
                    "tanh" => Function::Tanh,
                    "exp" => Function::Exp,
                    "log" => Function::Log,
                    "log10" => Function::Log10,
                    _ => return Ok(None),
                };
                graph.call(function, x, x, path.mask)
            }
            _ => return Ok(None),
        };
        Ok(Some(vec![result]))
    }
}
