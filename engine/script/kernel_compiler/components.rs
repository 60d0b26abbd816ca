//! The fields of the entity's own components, such as `self.health.current`.
//! `runtime/components.lua` is what this has to agree with.

use super::vm::name;
use super::{Compiler, Outcome, Path, Value, dead_end};
use crate::components::COMPONENTS;
use crate::schema::{Color, Kind};
use crate::script::kernel::graph::{Definition, Node};
use crate::script::kernel::op::{Function, Op};
use crate::script::kernel::word::{self, Name};
use crate::script::kernel::{ComponentField, Input, Source, Write};

// No less than Luau counts for each of these.
const WORK_OF_A_HOST_CALL: i64 = 75;
const WORK_OF_SENDING_MOTION: i64 = 165;
const WORK_OF_A_COLOUR: i64 = 5;

/// What the call has done to the entity's components so far.
#[derive(Default)]
pub(super) struct Components {
    /// Each with the mask of those that make it.
    pub writes: Vec<(Node, Write<Node>)>,
    /// The world's value of each field that has been looked at.
    values: Vec<(ComponentField, Node)>,
    /// How many of `writes` the missile's speed and direction have caught up with.
    followed: usize,
}

/// The place in `COMPONENTS` of one that a kernel can use. A script may use most other names for
/// fields of its own.
pub(super) fn component_named(name: &str) -> Option<u8> {
    let index = COMPONENTS.iter().position(|it| it.name() == name)?;
    let is_usable =
        COMPONENTS[index].reserves_name && COMPONENTS[index].schema.bare_field().is_none();
    (is_usable && name != "velocity" || name == "sprite").then_some(index as u8)
}

fn known_field(component: &str, field: &str) -> ComponentField {
    ComponentField::find(component, field).expect("the engine has this field")
}

fn without_option(kind: Kind) -> Kind {
    if let Kind::Optional(kind) = kind { *kind } else { kind }
}

impl Compiler<'_, '_> {
    /// `self.health` and the like, once it is known that the table has no such key.
    pub(super) fn component(&mut self, path: &mut Path, component: u8) -> Outcome<Value> {
        let text = COMPONENTS[usize::from(component)].name();
        path.work += WORK_OF_A_HOST_CALL;
        let (_, has) = self.input(Input::Has(component));
        let has = self.graph.is(has, word::TRUE);
        let reason = format!("uses `self.{text}`, and has none or is a laser");
        self.exit_unless(path, has, &reason).map(|()| Value::Component(component))
    }

    fn value_of(&mut self, field: ComponentField) -> Node {
        let known = self.components.values.iter().find(|it| it.0 == field).map(|it| it.1);
        known.unwrap_or_else(|| self.input(Input::Field(field)).1)
    }

    fn set_value(&mut self, field: ComponentField, mask: Node, value: Node) {
        let old = self.value_of(field);
        let new = self.graph.select(mask, value, old);
        self.components.values.retain(|it| it.0 != field);
        self.components.values.push((field, new));
    }

    /// `in_step`: the world takes the script's motion, and the script goes on with that rounded.
    fn send_motion(&mut self, path: &mut Path) -> Outcome<()> {
        path.work += WORK_OF_SENDING_MOTION;
        self.exit_where(path, self.despawned, "uses a component after `despawn`")?;
        let is_sound = self.is_sound(self.motion);
        self.exit_unless(path, is_sound, "uses a component while its motion is not finite")?;
        let (rounded, zero) =
            (self.motion.map(|it| self.graph.unary(Op::Narrow, it)), self.graph.number(0.0));
        // The world would keep a zero of the other sign.
        for coordinate in &rounded[..2] {
            let is_zero = self.graph.binary(Op::EqualNumbers, *coordinate, zero);
            self.exit_where(path, is_zero, "uses its `transform` or `missile` where x or y is 0")?;
        }
        self.components.writes.push((path.mask, Write::Motion(rounded)));
        (0..4).try_for_each(|index| self.write_motion(path, index, rounded[index]))
    }

    /// A missile's speed and direction, after `MissileComponent::follow` for each motion sent.
    fn course(&mut self) -> [Node; 3] {
        let course = ["speed", "dir_x", "dir_y"].map(|field| known_field("missile", field));
        let velocity = ["vx", "vy"].map(|field| known_field("velocity", field));
        while let Some(&(mask, write)) = self.components.writes.get(self.components.followed) {
            self.components.followed += 1;
            let Write::Motion([_, _, vx, vy]) = write else { continue };
            let ([old_vx, old_vy], graph) = (velocity.map(|it| self.value_of(it)), &mut self.graph);
            let same =
                [(vx, old_vx), (vy, old_vy)].map(|it| graph.binary(Op::EqualNumbers, it.0, it.1));
            let is_same = graph.and(same[0], same[1]);
            let squares = [vx, vy].map(|it| graph.binary(Op::Multiply, it, it));
            let sum = graph.binary(Op::Add, squares[0], squares[1]);
            let (length, zero) = (graph.unary(Op::Sqrt, sum), graph.number(0.0));
            let (changes, moves) =
                (graph.and_not(mask, is_same), graph.binary(Op::Less, zero, length));
            let turns = graph.and(changes, moves);
            let [x, y] = [vx, vy].map(|it| graph.binary(Op::Divide, it, length));
            for (field, (mask, value)) in
                course.into_iter().zip([(changes, length), (turns, x), (turns, y)])
            {
                let rounded = self.graph.unary(Op::Narrow, value);
                self.set_value(field, mask, rounded);
            }
            self.set_value(velocity[0], mask, vx);
            self.set_value(velocity[1], mask, vy);
        }
        course.map(|field| self.value_of(field))
    }

    /// Any change to a missile makes its velocity its speed times its direction.
    fn follow_missile(&mut self, path: &mut Path) -> Outcome<()> {
        let [speed, x, y] = self.course();
        for (index, field, part) in [(2, "vx", x), (3, "vy", y)] {
            let rounded = self.in_f32(Op::Multiply, part, speed);
            self.set_value(known_field("velocity", field), path.mask, rounded);
            self.write_motion(path, index, rounded)?;
        }
        let is_sound = self.is_sound(self.motion);
        self.exit_unless(path, is_sound, "makes its missile too fast")
    }

    pub(super) fn read_component(
        &mut self,
        path: &mut Path,
        component: u8,
        key: Name,
    ) -> Outcome<Node> {
        let (component, key) =
            (COMPONENTS[usize::from(component)].name(), self.names.show(key).into_owned());
        path.work += WORK_OF_A_HOST_CALL;
        if matches!(component, "transform" | "missile") {
            self.send_motion(path)?;
        }
        match (component, &*key) {
            ("transform", "x") => return Ok(self.motion[0]),
            ("transform", "y") => return Ok(self.motion[1]),
            ("missile", "speed" | "dir_x" | "dir_y") => _ = self.course(),
            ("missile", "angle") => {
                let ([_, x, y], zero) = (self.course(), self.graph.number(0.0));
                let y = self.graph.binary(Op::Add, y, zero);
                return Ok(self.graph.call(Function::Atan2, y, x, path.mask));
            }
            _ => {}
        }
        let is_scalar = |it: &ComponentField| {
            matches!(
                without_option(it.field().kind),
                Kind::Flag | Kind::Real(..) | Kind::Whole(..) | Kind::Entity
            )
        };
        match ComponentField::find(component, &key).filter(is_scalar) {
            Some(field) => Ok(self.value_of(field)),
            None => dead_end(format!("reads `self.{component}.{key}`, which is no number or flag")),
        }
    }

    /// The value, for those whose value the field would take.
    fn checked(&mut self, path: &mut Path, kind: Kind, value: Value) -> Outcome<Node> {
        let node = self.scalar(value);
        let is_good = match without_option(kind) {
            Kind::Flag => {
                let [yes, no] = [word::TRUE, word::FALSE].map(|flag| self.graph.is(node, flag));
                self.graph.or(yes, no)
            }
            Kind::Real(least, most) => {
                let [least, most] = [least, most].map(|it| self.graph.number(it));
                let above = self.graph.binary(Op::LessOrEqual, least, node);
                let below = self.graph.binary(Op::LessOrEqual, node, most);
                self.graph.and(above, below)
            }
            _ => {
                path.work += WORK_OF_A_COLOUR;
                self.is_colour(node, 0)
            }
        };
        let reason = "gives a component a bad value, or a colour that is not spelled out";
        self.exit_unless(path, is_good, reason).map(|()| node)
    }

    /// The mask of those that have a colour which the code spells out, or chooses among.
    fn is_colour(&mut self, node: Node, depth: usize) -> Node {
        const MOST_CHOICES: usize = 4;
        match self.graph.definition(node) {
            Definition::Apply(Op::Select, [mask, then, otherwise]) if depth < MOST_CHOICES => {
                let [then, otherwise] = [then, otherwise].map(|it| self.is_colour(it, depth + 1));
                self.graph.select(mask, then, otherwise)
            }
            _ => match self.fixed(node).and_then(Name::in_word) {
                Some(text) if Color::parse(&self.names.show(text)).is_some() => Node::ALL,
                _ => Node::NONE,
            },
        }
    }

    /// `set_direction` keeps the axes that it has been given on a tick, and a new angle forgets them.
    fn set_angle(&mut self, path: &mut Path, angle: Node) -> Outcome<()> {
        let state = self.source(Source::State);
        let [set_on, now] = [name::DIRECTION_TICK, name::START_TICK]
            .map(|key| self.number_from(Source::Index(state, key.word())));
        let is_kept = self.graph.binary(Op::EqualNumbers, set_on, now);
        self.exit_where(
            path,
            is_kept,
            "sets its angle on a tick on which a `dir_x` or `dir_y` was set",
        )?;
        for (field, function) in [("dir_x", Function::Cos), ("dir_y", Function::Sin)] {
            let part = self.graph.call(function, angle, angle, path.mask);
            let rounded = self.graph.unary(Op::Narrow, part);
            self.set_value(known_field("missile", field), path.mask, rounded);
        }
        Ok(())
    }

    /// Only fields that no rule ties to others, so that the world cannot refuse a value that is in range.
    pub(super) fn assign_component(
        &mut self,
        path: &mut Path,
        component: u8,
        key: Name,
        value: Value,
    ) -> Outcome<()> {
        let (component, key) =
            (COMPONENTS[usize::from(component)].name(), self.names.show(key).into_owned());
        let field = ComponentField::find(component, &key);
        let kind = match (component, &*key, field.map(|it| without_option(it.field().kind))) {
            ("missile", "angle", _) | ("transform", "rotation", _) => Some(Kind::REAL),
            ("missile", "dir_x" | "dir_y", _) => None,
            ("missile", _, kind @ Some(Kind::Real(..))) => kind,
            ("sprite", _, kind @ Some(Kind::Real(..) | Kind::Flag | Kind::Color)) => kind,
            _ => None,
        };
        let Some(kind) = kind else { return dead_end(format!("assigns `self.{component}.{key}`")) };
        path.work += WORK_OF_A_HOST_CALL;
        let value = self.checked(path, kind, value)?;
        if component != "sprite" {
            self.send_motion(path)?;
        }
        if component == "missile" {
            self.course();
        }
        let write = match (field, component, &*key) {
            (None, ..) => self.set_angle(path, value).map(|()| Write::MissileAngle(value))?,
            (_, "transform", _) => Write::Rotation(value),
            (_, "missile", "speed") => Write::MissileSpeed(value),
            (Some(field), ..) => Write::Field(field, value),
        };
        self.components.writes.push((path.mask, write));
        if let Some(field) = field.filter(|_| !matches!(kind, Kind::Color)) {
            let kept = if matches!(kind, Kind::Flag) {
                value
            } else {
                self.graph.unary(Op::Narrow, value)
            };
            self.set_value(field, path.mask, kept);
        }
        if component == "missile" { self.follow_missile(path) } else { Ok(()) }
    }
}
