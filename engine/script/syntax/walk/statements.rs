//! Statements, and the scopes that they make.

use full_moon::ast::luau::IfConditionBinding;
use full_moon::ast::punctuated::Punctuated;
use full_moon::ast::{
    Assignment, Block, Expression, FunctionBody, FunctionDeclaration, Index, LastStmt, Parameter,
    Stmt, Suffix, Var,
};
use full_moon::tokenizer::TokenReference;

use super::{Usage, Value, Walk, name_of};

/// The handlers whose second parameter is an entity.
const MEET_ANOTHER: [&str; 3] = ["on_hit", "on_touch", "on_graze"];

impl Walk {
    fn statements(&mut self, block: &Block) {
        block.stmts().for_each(|statement| self.statement(statement));
        if let Some(LastStmt::Return(last)) = block.last_stmt() {
            self.as_statement(|walk| walk.values(last.returns()));
        }
    }

    fn block(&mut self, block: &Block) {
        self.scoped(|walk| walk.statements(block));
    }

    pub(super) fn statement(&mut self, statement: &Stmt) {
        self.as_statement(|walk| match statement {
            Stmt::Assignment(it) => walk.assignment(it),
            Stmt::CompoundAssignment(it) => {
                walk.var(it.lhs(), Usage::Operand);
                walk.expression(it.rhs(), Usage::Operand);
            }
            Stmt::LocalAssignment(it) => walk.locals(it.names(), it.expressions()),
            Stmt::ConstAssignment(it) => walk.locals(it.names(), it.expressions()),
            Stmt::LocalFunction(it) => walk.local_function(it.name(), it.body()),
            Stmt::ConstFunction(it) => walk.local_function(it.name(), it.body()),
            Stmt::FunctionDeclaration(it) => walk.declaration(it),
            Stmt::FunctionCall(it) => drop(walk.chain(it.prefix(), it.suffixes(), Usage::Read)),
            Stmt::Do(it) => walk.block(it.block()),
            Stmt::While(it) => walk.branch(None, it.condition(), |walk| walk.block(it.block())),
            Stmt::Repeat(it) => walk.scoped(|walk| {
                walk.statements(it.block());
                walk.expression(it.until(), Usage::Tested);
            }),
            Stmt::If(it) => {
                walk.branch(it.binding(), it.condition(), |walk| walk.block(it.block()));
                for it in it.else_if().into_iter().flatten() {
                    walk.as_statement(|walk| {
                        walk.branch(it.binding(), it.condition(), |walk| walk.block(it.block()));
                    });
                }
                it.else_block().into_iter().for_each(|block| walk.block(block));
            }
            Stmt::NumericFor(it) => walk.scoped(|walk| {
                for bound in [it.start(), it.end()].into_iter().chain(it.step()) {
                    walk.expression(bound, Usage::Operand);
                }
                walk.declare_token(it.index_variable(), Value::Plain);
                walk.statements(it.block());
            }),
            Stmt::GenericFor(it) => walk.scoped(|walk| {
                let over: Vec<Value> =
                    it.expressions().iter().map(|it| walk.expression(it, Usage::Operand)).collect();
                for (index, name) in it.names().iter().enumerate() {
                    let is_entity = index == 1 && over.contains(&Value::Entities);
                    walk.declare_token(
                        name,
                        if is_entity { Value::Entity } else { Value::Unknown },
                    );
                }
                walk.statements(it.block());
            }),
            _ => {}
        });
    }

    /// A condition, and the code that it guards.
    pub(super) fn branch(
        &mut self,
        binding: Option<&IfConditionBinding>,
        condition: &Expression,
        body: impl FnOnce(&mut Self),
    ) {
        self.scoped(|walk| {
            let value = walk.expression(condition, Usage::Tested);
            if let Some(binding) = binding {
                walk.declare_token(binding.name(), value);
            }
            body(walk);
        });
    }

    fn locals(&mut self, names: &Punctuated<TokenReference>, values: &Punctuated<Expression>) {
        names.iter().for_each(|name| self.meet(name));
        let mut read = |expression| {
            let before = self.outline.accesses.len();
            let value = self.expression(expression, Usage::Read);
            let last = self.outline.accesses.len().checked_sub(1).filter(|last| *last >= before);
            let is_whole = |last: &usize| {
                let access = &self.outline.accesses[*last];
                access.usage == Usage::Read && access.span.end == self.position
            };
            (value, last.filter(|_| matches!(expression, &Expression::Var(_))).filter(is_whole))
        };
        let mut values = values.iter().map(&mut read).collect::<Vec<_>>().into_iter();
        for name in names {
            let (value, source) = values.next().unwrap_or_default();
            self.declare(name_of(name), value, source);
        }
    }

    fn assignment(&mut self, assignment: &Assignment) {
        let mut values = assignment.expressions().iter();
        for target in assignment.variables() {
            let field = match target {
                Var::Expression(it) => match it.suffixes().last() {
                    Some(Suffix::Index(Index::Dot { name, .. })) => Some(name_of(name)),
                    _ => None,
                },
                _ => None,
            };
            let holder = self.var(target, Usage::Written);
            let value = values.next().map_or(Value::Unknown, |value| {
                self.field_value(&holder, field.as_deref().unwrap_or_default(), value)
            });
            match (target, field) {
                (Var::Name(name), _) => self.set_variable(name, value),
                (_, Some(field)) => self.set_field(holder, field, value),
                _ => self.open(&holder),
            }
        }
        values.for_each(|extra| drop(self.expression(extra, Usage::Read)));
    }

    fn local_function(&mut self, name: &TokenReference, body: &FunctionBody) {
        self.declare_token(name, Value::Function);
        self.function(&Value::Unknown, &name_of(name), false, body);
    }

    fn declaration(&mut self, declaration: &FunctionDeclaration) {
        let method = declaration.name().method_name();
        let names: Vec<_> = declaration.name().names().iter().chain(method).collect();
        let Some((last, path)) = names.split_last() else { return };
        let (mut holder, mut prefix) = (Value::Unknown, String::new());
        for (index, name) in path.iter().enumerate() {
            let usage = Usage::Indexed(Some(name_of(names[index + 1])));
            holder = match index {
                0 => self.variable(name, usage),
                _ => self.access(&holder, &prefix, name, usage),
            };
            prefix = format!("{}.", name_of(name));
        }
        if path.is_empty() {
            self.set_variable(last, Value::Function);
        } else {
            self.access(&holder, &prefix, last, Usage::Written);
            self.set_field(holder.clone(), name_of(last), Value::Function);
        }
        self.function(&holder, &name_of(last), method.is_some(), declaration.body());
    }

    /// A function that is the field `name` of `holder`.
    pub(super) fn function(
        &mut self,
        holder: &Value,
        name: &str,
        is_method: bool,
        body: &FunctionBody,
    ) {
        let own_self = match holder {
            Value::Table(table) => Value::SelfOf(Some(*table)),
            Value::Unknown | Value::Entity => Value::SelfOf(None),
            Value::SelfOf(_) => holder.clone(),
            _ => Value::Unknown,
        };
        self.scoped(|walk| {
            if is_method {
                walk.declare("self".to_owned(), own_self.clone(), None);
            }
            for (index, parameter) in (usize::from(is_method)..).zip(body.parameters()) {
                let Parameter::Name(parameter) = parameter else { continue };
                let value = match index {
                    _ if name_of(parameter) == "self" => own_self.clone(),
                    1 if MEET_ANOTHER.contains(&name) => Value::Entity,
                    _ => Value::Unknown,
                };
                walk.declare_token(parameter, value);
            }
            walk.statements(body.block());
        });
    }
}
