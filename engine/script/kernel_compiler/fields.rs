//! Reading and assigning fields: the entity's own, and those of the tables that it reads.
//! `runtime/entity.lua` is what this has to agree with.

use super::choices::MAX_KEYS;
use super::components::component_named;
use super::vm::{MOTION, name};
use super::{CALLBACKS, Compiler, Outcome, Path, Value, dead_end};
use crate::script::kernel::graph::{Definition, Node};
use crate::script::kernel::op::Op;
use crate::script::kernel::word::{self, Name};
use crate::script::kernel::{FIRST_INPUT, Input, Kind, Shape, Source};
use crate::script::raw::View;

/// With the engine's, so many fit in a table of 32 nodes.
pub const MAX_POOL_FIELDS: usize = 24;

// No less than Luau counts for each of these.
const WORK_OF_A_METAMETHOD: i64 = 20;
const WORK_OF_AN_ENGINE_READ: i64 = 90;
/// Growing a table to 32 nodes.
pub(super) const WORK_OF_GROWTH: i64 = 200;
/// What the runtime does round `init`, `defaults` included.
pub(super) const WORK_OF_STARTING: i64 = 100 + 4 * MAX_POOL_FIELDS as i64 + WORK_OF_GROWTH;

/// One of the entity's own fields, as far as the code has got.
pub(super) struct Field {
    pub name: Name,
    pub value: Node,
    /// The mask of those that have assigned it.
    pub assigned: Node,
    /// The mask that last did, and what with.
    last: Option<(Node, Node)>,
    /// The source of the table or function that a pool's `init` has given it.
    pub object: Option<usize>,
}

impl Compiler<'_, '_> {
    fn name_in(&mut self, key: Value) -> Option<Name> {
        let key = self.scalar(key);
        Name::in_word(self.fixed(key)?)
    }

    fn field(&mut self, name: Name) -> usize {
        self.fields.iter().position(|field| field.name == name).unwrap_or_else(|| {
            let (_, value) = self.input(Input::Own(name));
            self.fields.push(Field { name, value, assigned: Node::NONE, last: None, object: None });
            self.fields.len() - 1
        })
    }

    /// What the entity's table holds, with no metamethod.
    fn raw_field(&mut self, path: &Path, name: Name) -> Node {
        let field = self.field(name);
        let Field { value, last, .. } = self.fields[field];
        last.filter(|(mask, _)| *mask == path.mask).map_or(value, |(_, value)| value)
    }

    fn set_raw_field(&mut self, path: &Path, name: Name, value: Node) {
        let field = self.field(name);
        let field = &mut self.fields[field];
        field.value = self.graph.select(path.mask, value, field.value);
        field.assigned = self.graph.or(field.assigned, path.mask);
        field.last = Some((path.mask, value));
    }

    /// Whether the script has a method of this name.
    fn has_method(&mut self, name: Name) -> bool {
        let methods = self.source(Source::Index(CALLBACKS, name::METHODS.word()));
        let listed = self.source(Source::Index(methods, name.word()));
        let listed = self.graph.define(Definition::Source(listed));
        self.fixed(listed) != Some(word::NIL)
    }

    fn own(&mut self, path: &mut Path, name: Name) -> Outcome<Value> {
        if let Some(index) = MOTION.iter().position(|it| *it == name) {
            return Ok(Value::Scalar(self.read_motion(path, index)));
        } else if name == name::AGE {
            self.dead_on(path);
            return Ok(Value::Scalar(self.age()));
        } else if self.kind != Kind::TableUpdate && [name::ID, name::PARAMS].contains(&name) {
            // An `update` that asks for these leaves them in its table.
            if self.kind == Kind::PoolUpdate {
                let present = self.graph.constant(word::TRUE);
                self.add(path, name, present);
            }
            path.work += WORK_OF_A_METAMETHOD;
            if name == name::PARAMS {
                return Ok(Value::Params);
            }
            let (_, id) = self.input(Input::Id);
            self.graph.assume_number(id);
            return Ok(Value::Scalar(id));
        }
        let (value, text) = (self.raw_field(path, name), self.names.show(name).into_owned());
        let (is_nil, held) = (self.graph.is(value, word::NIL), self.held_in(name, value));
        if [name::ID, name::PARAMS].contains(&name) {
            self.exit_where(path, is_nil, &format!("reads `self.{text}` for the first time"))?;
        } else if let Some(component) = component_named(&text) {
            self.exit_unless(path, is_nil, &format!("has a field of its own named `{text}`"))?;
            return self.component(path, component);
        } else if let Some(method) = self.script_method(name, &text) {
            path.work += WORK_OF_A_METAMETHOD;
            return Ok(self.select(is_nil, Value::Object(method), held));
        } else if self.vm.is_engine_field(&text) || self.has_method(name) {
            self.exit_where(
                path,
                is_nil,
                &format!("uses `self.{text}`, which is not one of its own fields"),
            )?;
        } else if is_nil != Node::NONE {
            path.work += WORK_OF_A_METAMETHOD / 4;
        }
        Ok(held)
    }

    /// What a field's word stands for. All of a pool's missiles that have a table or a function
    /// there have the same one.
    fn held_in(&mut self, name: Name, word: Node) -> Value {
        let object = match self.kind {
            Kind::TableUpdate => None,
            Kind::PoolInit => {
                self.fields.iter().find(|it| it.name == name).and_then(|it| it.object)
            }
            Kind::PoolUpdate => {
                let script = self.source(Source::Script);
                let shared = self.source(Source::Index(script, name::SHARED.word()));
                let object = self.source(Source::Index(shared, name.word()));
                (self.sources[object].1 != Shape::Scalar).then_some(object)
            }
        };
        let Some(object) = object else { return Value::Scalar(word) };
        let is_object = self.graph.is(word, word::OPAQUE);
        self.select(is_object, Value::Object(object), Value::Scalar(word))
    }

    /// The source of the script's own method of this name.
    fn script_method(&mut self, name: Name, text: &str) -> Option<usize> {
        (!self.vm.is_engine_field(text) && self.has_method(name)).then_some(())?;
        let returned = self.source(Source::Index(CALLBACKS, name::RETURNED.word()));
        let method = self.source(Source::Index(returned, name.word()));
        matches!(self.sources[method].1, Shape::LuaFunction(_)).then_some(method)
    }

    /// Assigns a field in a pool, where it may be new.
    fn add(&mut self, path: &mut Path, name: Name, value: Node) {
        let old = self.raw_field(path, name);
        let is_nil = self.graph.is(old, word::NIL);
        let gains = self.graph.and(path.mask, is_nil);
        if gains != Node::NONE {
            path.work += WORK_OF_A_METAMETHOD / 4;
            self.additions.push((name, gains));
        }
        self.set_raw_field(path, name, value);
    }

    pub(super) fn index(&mut self, path: &mut Path, table: Value, key: Value) -> Outcome<Value> {
        match table {
            Value::Object(table) => return self.index_shared(path, table, key),
            Value::Table(table) => return self.index_local(table, key),
            Value::Choice(choice) => {
                let index = |it: &mut Self, way: &mut Path, one| Ok(vec![it.index(way, one, key)?]);
                return Ok(self.either_way(path, choice, Some(1), index)?[0]);
            }
            _ => {}
        }
        let Some(name) = self.name_in(key) else {
            let methods = self.source(Source::Index(CALLBACKS, name::METHODS.word()));
            let methods = self.views[methods].table().filter(|_| table == Value::Entity);
            let names = methods.and_then(|it| self.text_keys(it)).filter(|it| !it.is_empty());
            if let Some(names) = names {
                let key = self.scalar(key);
                return self.look_up(path, table, key, names);
            }
            return dead_end("reads a field whose name it works out");
        };
        let input = match (table, self.kind) {
            (Value::Entity, _) => return self.own(path, name),
            (Value::Component(it), _) => {
                return self.read_component(path, it, name).map(Value::Scalar);
            }
            (Value::Params, _) => Input::Param(name),
            (Value::Scalar(node), Kind::TableUpdate) => match self.graph.definition(node) {
                Definition::Input(register @ FIRST_INPUT..)
                    if !matches!(self.inputs[register - FIRST_INPUT], Input::Field(_)) =>
                {
                    Input::Within(register, name)
                }
                _ => return dead_end("reads a field of a value that it has chosen"),
            },
            _ => return dead_end("reads a field of one of its fields"),
        };
        let (_, node) = self.input(input);
        if let Input::Within(register, _) = input {
            let is_params = self.inputs[register - FIRST_INPUT] == Input::Own(name::PARAMS);
            path.work += if is_params { WORK_OF_A_METAMETHOD } else { WORK_OF_AN_ENGINE_READ };
            self.exit_if_unknown(path, node)?;
        }
        Ok(Value::Scalar(node))
    }

    fn index_shared(&mut self, path: &mut Path, table: usize, key: Value) -> Outcome<Value> {
        let View::Table(view) = self.views[table] else {
            return dead_end("reads a field of a function");
        };
        let key = self.scalar(key);
        if let Some(key) = self.graph.constant_in(key).filter(|key| *key != word::OPAQUE) {
            path.work += match self.sources[table].1 {
                Shape::Table => 0,
                Shape::Entity => WORK_OF_A_METAMETHOD,
                _ => WORK_OF_AN_ENGINE_READ,
            };
            return self.value_from(path, Source::Index(table, key));
        }
        let mut likely = Vec::new();
        if !self.graph.is_number(key) && self.sources[table].1 == Shape::Table {
            likely = self.text_keys(view).unwrap_or_default();
        }
        let is_list = likely.is_empty() || !matches!(view.at(1), View::Nil);
        let count = if is_list { self.length(Value::Object(table)).unwrap_or(0) } else { 0 };
        if likely.len() + count <= MAX_KEYS {
            likely.extend((1..=count).map(|index| word::of_number(index as f64)));
        }
        self.look_up(path, Value::Object(table), key, likely)
    }

    /// Of a list that all entities share. The kernel then depends on it.
    pub(super) fn length(&mut self, list: Value) -> Outcome<usize> {
        if let Value::Object(list) = list {
            let length = self.source(Source::Length(list));
            let length = self.graph.define(Definition::Source(length));
            if let Some(length) = self.fixed(length) {
                return Ok(f64::from_bits(length) as usize);
            }
        }
        dead_end("goes over what is not a plain list that all its entities share")
    }

    /// What `table:key()` calls.
    pub(super) fn method(&mut self, path: &mut Path, table: Value, key: Value) -> Outcome<Value> {
        let Some(name) = self.name_in(key) else { return dead_end("calls a method") };
        let text = self.names.show(name).into_owned();
        match table {
            Value::Object(_) | Value::Choice(_) => return self.index(path, table, key),
            Value::Entity
                if !MOTION.contains(&name)
                    && ![name::AGE, name::ID, name::PARAMS].contains(&name) => {}
            _ => return dead_end(format!("calls `{text}`")),
        }
        let methods = self.source(Source::Methods);
        let engines = self.source(Source::Index(methods, name.word()));
        let function = self.script_method(name, &text).unwrap_or(engines);
        if !matches!(self.sources[function].1, Shape::LuaFunction(_))
            && self.builtin_name(function).is_none()
        {
            return dead_end(format!("calls `{text}`"));
        }
        let own = self.raw_field(path, name);
        let is_nil = self.graph.is(own, word::NIL);
        self.exit_unless(path, is_nil, &format!("calls its own field `{text}`"))?;
        path.work += WORK_OF_A_METAMETHOD;
        Ok(Value::Object(function))
    }

    /// Whether a field of a pool's missiles can be given a table or a function.
    fn share(&mut self, name: Name, value: Value) -> bool {
        let (Kind::PoolInit, Value::Object(object)) = (self.kind, value) else { return false };
        // Each entity would have been given a list of its own.
        let is_new = matches!(self.sources[object], (Source::Call(..), Shape::Table));
        let field = self.field(name);
        !is_new && *self.fields[field].object.get_or_insert(object) == object
    }

    pub(super) fn assign(
        &mut self,
        path: &mut Path,
        table: Value,
        key: Value,
        value: Value,
    ) -> Outcome<()> {
        if let Value::Table(table) = table {
            return self.assign_local(path, table, key, value);
        }
        let Some(name) = self.name_in(key) else {
            return dead_end("changes a list, or a field whose name it works out");
        };
        let text = self.names.show(name).into_owned();
        if let Value::Component(component) = table {
            return self.assign_component(path, component, name, value);
        } else if table != Value::Entity {
            return dead_end(format!("assigns `{text}` of another table than `self`"));
        } else if let Some(index) = MOTION.iter().position(|it| *it == name) {
            let number = self.number(path, value)?;
            return self.write_motion(path, index, number);
        } else if [name::AGE, name::ID, name::PARAMS].contains(&name) {
            return dead_end(format!("assigns `self.{text}`"));
        }
        let (is_shared, value) = (self.share(name, value), self.scalar(value));
        if !is_shared {
            let is_opaque = self.graph.is(value, word::OPAQUE);
            let reason = format!("puts a table, a function or a new string in `self.{text}`");
            self.exit_where(path, is_opaque, &reason)?;
        }
        // The bits of a NaN depend on the instructions that made it.
        let (is_number, is_itself) = (
            self.graph.unary(Op::IsNumber, value),
            self.graph.binary(Op::EqualNumbers, value, value),
        );
        let is_nan = self.graph.and_not(is_number, is_itself);
        self.exit_where(path, is_nan, &format!("puts NaN in `self.{text}`"))?;

        let old = self.raw_field(path, name);
        let is_new = self.graph.is(old, word::NIL);
        if self.vm.is_engine_field(&text) {
            self.exit_where(
                path,
                is_new,
                &format!("assigns `self.{text}`, which is not one of its own fields"),
            )?;
        }
        if self.kind == Kind::TableUpdate {
            self.exit_where(path, is_new, &format!("adds the field `self.{text}`"))?;
            self.set_raw_field(path, name, value);
        } else {
            let is_nil = self.graph.is(value, word::NIL);
            self.exit_where(path, is_nil, &format!("removes the field `self.{text}`"))?;
            self.add(path, name, value);
        }
        Ok(())
    }
}
