//! Finds a file's numbers in its syntax tree, each with the place in the code where it is used.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use full_moon::ast::punctuated::Punctuated;
use full_moon::ast::{
    Ast, BinOp, Call, ElseIf, Expression, Field, FunctionArgs, FunctionBody, FunctionCall, Index,
    Parameter, Prefix, Return, Stmt, Suffix, TableConstructor, UnOp, Var,
};
use full_moon::node::Node;
use full_moon::tokenizer::{TokenReference, TokenType};
use full_moon::visitors::Visitor;

/// A label need not be longer, and one that grew with each level of nesting would be slow to make.
const MAX_KEYS: usize = 8;

/// The function that a call names.
#[derive(Clone, Default)]
pub struct Callee {
    /// What stands before the dot, such as `patterns`.
    pub holder: Option<String>,
    pub name: String,
}

/// Where a value goes.
#[derive(Clone, Default)]
pub struct Role {
    /// The call and the place among its arguments, from 0. A method's `self` counts.
    pub argument: Option<(Callee, usize)>,
    /// The variable that the statement sets, in parts, or the keyword that the statement has.
    pub target: Vec<String>,
    /// The keys that lead to it within the argument or the target. A list's are such as `[1]`.
    pub keys: Vec<String>,
    pub link: Link,
}

/// How a value is related to the argument or target that it is within.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Link {
    /// It is that value.
    #[default]
    Direct,
    /// It is added, multiplied or the like.
    Arithmetic,
    /// Its kind is not that value's, as in a comparison.
    Other,
    /// It is an index, or a bound of a loop.
    Counting,
}

impl Role {
    fn of(target: Vec<String>) -> Self {
        Self { target, ..Self::default() }
    }

    fn keyword(word: &str, link: Link) -> Self {
        Self { link, ..Self::of(vec![word.to_owned()]) }
    }

    fn through(&self, link: Link) -> Self {
        let link = match self.link {
            Link::Counting if link != Link::Counting => Link::Other,
            own if own > link => own,
            _ => link,
        };
        Self { link, ..self.clone() }
    }

    fn at(&self, key: String) -> Self {
        let mut role = self.clone();
        role.keys.extend((role.keys.len() < MAX_KEYS).then_some(key));
        role
    }
}

pub struct Found {
    pub span: Range<usize>,
    pub line: u32,
    pub role: Role,
    /// It is given a name outside any function.
    pub is_constant: bool,
    /// The place in `Reading::calls` of the outermost call that it is in.
    pub call: Option<usize>,
}

/// A use of a variable or a field.
pub struct Use {
    pub name: String,
    pub line: u32,
    pub role: Role,
    pub call: Option<usize>,
}

/// Each parameter's name and annotated type.
pub type Signature = Vec<(String, String)>;

#[derive(Default)]
pub struct Reading {
    pub numbers: Vec<Found>,
    pub uses: Vec<Use>,
    /// The bytes and lines of each call that is in no other of its statement.
    pub calls: Vec<(Range<usize>, RangeInclusive<u32>)>,
    /// What is given to each `require`, and the variable that takes the module.
    pub requires: Vec<(String, Option<String>)>,
    /// By the last part of their names.
    pub functions: BTreeMap<String, Signature>,
    depth: usize,
    is_naming: bool,
    call: Option<usize>,
}

pub fn read(ast: &Ast) -> Reading {
    let mut reading = Reading::default();
    reading.visit_ast(ast);
    reading.numbers.sort_by_key(|number| number.span.start);
    reading
}

fn name_of(token: &TokenReference) -> String {
    token.token().to_string()
}

fn line_of(token: &TokenReference) -> u32 {
    token.token().start_position().line() as u32
}

fn string_in(token: &TokenReference) -> Option<String> {
    match token.token_type() {
        TokenType::StringLiteral { literal, .. } => Some(literal.to_string()),
        _ => None,
    }
}

/// The names in a variable such as `self.health.max`.
fn parts_of(var: &Var) -> Vec<String> {
    let Var::Expression(chain) = var else { return var.tokens().map(name_of).collect() };
    let first = if let Prefix::Name(name) = chain.prefix() { Some(name) } else { None };
    let fields = chain.suffixes().filter_map(|suffix| match suffix {
        Suffix::Index(Index::Dot { name, .. }) => Some(name),
        _ => None,
    });
    first.into_iter().chain(fields).map(name_of).collect()
}

/// The visitor comes to every statement, and each reads its own expressions.
impl Visitor for Reading {
    fn visit_function_body(&mut self, _: &FunctionBody) {
        self.depth += 1;
    }

    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        self.depth -= 1;
    }

    fn visit_else_if(&mut self, branch: &ElseIf) {
        self.expression(branch.condition(), &Role::keyword("elseif", Link::Other));
    }

    fn visit_return(&mut self, statement: &Return) {
        self.assign(std::iter::repeat(Vec::new()), statement.returns());
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        let named = |name: &TokenReference| vec![name_of(name)];
        let tested = |word| Role::keyword(word, Link::Other);
        match statement {
            Stmt::Assignment(it) => {
                self.assign(it.variables().iter().map(parts_of), it.expressions());
            }
            Stmt::LocalAssignment(it) => {
                self.assign(it.names().iter().map(named), it.expressions())
            }
            Stmt::ConstAssignment(it) => {
                self.assign(it.names().iter().map(named), it.expressions())
            }
            Stmt::CompoundAssignment(it) => {
                self.expression(it.rhs(), &Role::of(parts_of(it.lhs())).through(Link::Arithmetic));
            }
            Stmt::FunctionCall(it) => self.call(it, &Role::default()),
            Stmt::If(it) => self.expression(it.condition(), &tested("if")),
            Stmt::While(it) => self.expression(it.condition(), &tested("while")),
            Stmt::Repeat(it) => self.expression(it.until(), &tested("until")),
            Stmt::GenericFor(it) => {
                it.expressions().iter().for_each(|over| self.expression(over, &tested("for")));
            }
            Stmt::NumericFor(it) => {
                let bounds =
                    [("from", Some(it.start())), ("to", Some(it.end())), ("by", it.step())];
                let link = if it.step().is_some() { Link::Other } else { Link::Counting };
                for (word, bound) in bounds {
                    let role =
                        Role::keyword(&format!("{} {word}", name_of(it.index_variable())), link);
                    bound.into_iter().for_each(|bound| self.expression(bound, &role));
                }
            }
            Stmt::LocalFunction(it) => self.define(it.local_token(), it.name(), false, it.body()),
            Stmt::FunctionDeclaration(it) => {
                let method = it.name().method_name();
                if let Some(name) = method.or(it.name().names().iter().last()) {
                    self.define(it.function_token(), name, method.is_some(), it.body());
                }
            }
            _ => {}
        }
    }
}

impl Reading {
    /// `first` is the statement's first word, which has the annotations before it.
    fn define(
        &mut self,
        first: &TokenReference,
        name: &TokenReference,
        is_method: bool,
        body: &FunctionBody,
    ) {
        let comments: String = first.leading_trivia().map(ToString::to_string).collect();
        let type_of = |name: &str| {
            let annotated = comments.lines().find_map(|line| {
                let mut words = line.trim().strip_prefix("---@param")?.split_whitespace();
                (words.next()?.trim_end_matches('?') == name).then(|| words.next())?
            });
            annotated.unwrap_or_default().trim_end_matches('?').to_owned()
        };
        let names = body.parameters().iter().filter_map(|parameter| match parameter {
            Parameter::Name(name) => Some(name_of(name)),
            _ => None,
        });
        let names = is_method.then(|| "self".to_owned()).into_iter().chain(names);
        self.functions.insert(name_of(name), names.map(|it| (it.clone(), type_of(&it))).collect());
    }

    fn assign(
        &mut self,
        targets: impl Iterator<Item = Vec<String>>,
        values: &Punctuated<Expression>,
    ) {
        self.is_naming = self.depth == 0;
        targets.zip(values).for_each(|(target, value)| self.expression(value, &Role::of(target)));
        self.is_naming = false;
    }

    fn number(&mut self, first: &TokenReference, digits: &TokenReference, role: &Role) {
        self.numbers.push(Found {
            span: first.token().start_position().bytes()..digits.token().end_position().bytes(),
            line: line_of(digits),
            role: role.clone(),
            is_constant: self.is_naming,
            call: self.call,
        });
    }

    fn expression(&mut self, expression: &Expression, role: &Role) {
        match expression {
            Expression::Number(digits) => self.number(digits, digits, role),
            Expression::UnaryOperator { unop, expression } => match (unop, &**expression) {
                (UnOp::Minus(sign), Expression::Number(digits))
                    if sign.token().end_position() == digits.token().start_position() =>
                {
                    self.number(sign, digits, role);
                }
                _ => self.expression(expression, &role.through(Link::Arithmetic)),
            },
            Expression::BinaryOperator { lhs, binop, rhs } => {
                let role = match binop {
                    BinOp::And(_) | BinOp::Or(_) => role.clone(),
                    BinOp::Plus(_) | BinOp::Minus(_) | BinOp::Star(_) | BinOp::Slash(_) => {
                        role.through(Link::Arithmetic)
                    }
                    _ => role.through(Link::Other),
                };
                self.expression(lhs, &role);
                self.expression(rhs, &role);
            }
            Expression::Parentheses { expression, .. }
            | Expression::TypeAssertion { expression, .. } => self.expression(expression, role),
            Expression::IfExpression(it) => {
                let others = it.else_if_expressions().into_iter().flatten();
                let others = others.map(|it| (it.condition(), it.expression()));
                for (condition, result) in others.chain([(it.condition(), it.if_expression())]) {
                    self.expression(condition, &role.through(Link::Other));
                    self.expression(result, role);
                }
                self.expression(it.else_expression(), role);
            }
            Expression::InterpolatedString(it) => {
                it.expressions().for_each(|part| self.expression(part, &role.through(Link::Other)));
            }
            Expression::TableConstructor(table) => self.table(table, role),
            Expression::FunctionCall(call) => self.call(call, role),
            Expression::Var(Var::Name(name)) => self.used(name, role),
            Expression::Var(Var::Expression(it)) => self.chain(it.prefix(), it.suffixes(), role),
            _ => {}
        }
    }

    fn used(&mut self, name: &TokenReference, role: &Role) {
        let (line, role) = (line_of(name), role.clone());
        self.uses.push(Use { name: name_of(name), line, role, call: self.call });
    }

    fn table(&mut self, table: &TableConstructor, role: &Role) {
        let mut place = 0;
        for field in table.fields() {
            let (key, value): (String, &Expression) = match field {
                Field::NameKey { key, value, .. } => (name_of(key), value),
                Field::ExpressionKey { key, value, .. } => match &**key {
                    Expression::String(key) => (string_in(key).unwrap_or_default(), value),
                    Expression::Number(key) => (format!("[{}]", name_of(key)), value),
                    _ => ("[]".to_owned(), value),
                },
                Field::NoKey(value) => {
                    place += 1;
                    (format!("[{place}]"), value)
                }
                _ => continue,
            };
            self.expression(value, &role.at(key));
        }
    }

    fn call(&mut self, call: &FunctionCall, role: &Role) {
        let outer = self.call;
        if outer.is_none()
            && let Some((start, end)) = call.range()
        {
            self.call = Some(self.calls.len());
            self.calls.push((start.bytes()..end.bytes(), start.line() as u32..=end.line() as u32));
        }
        self.chain(call.prefix(), call.suffixes(), role);
        self.call = outer;
    }

    /// A name or a bracketed expression, and the indexing and calls that follow it.
    fn chain<'a>(
        &mut self,
        first: &'a Prefix,
        suffixes: impl Iterator<Item = &'a Suffix>,
        role: &Role,
    ) {
        let (mut holder, mut last) = (None, None);
        match first {
            Prefix::Name(name) => last = Some(name),
            Prefix::Expression(inner) => self.expression(inner, &role.through(Link::Other)),
            _ => {}
        }
        for suffix in suffixes {
            let (before, name) = (holder.take(), last.take());
            match suffix {
                Suffix::Index(Index::Dot { name: field, .. }) => {
                    (holder, last) = (name, Some(field))
                }
                Suffix::Index(Index::Brackets { expression, .. }) => {
                    self.expression(expression, &role.through(Link::Counting));
                }
                Suffix::Call(Call::MethodCall(call)) => {
                    let callee = Callee { holder: None, name: name_of(call.name()) };
                    self.arguments(callee, 1, call.args(), role);
                }
                Suffix::Call(Call::AnonymousCall(arguments)) => {
                    let name = name.map(name_of).unwrap_or_default();
                    self.arguments(
                        Callee { holder: before.map(name_of), name },
                        0,
                        arguments,
                        role,
                    );
                }
                _ => {}
            }
        }
        last.into_iter().for_each(|name| self.used(name, role));
    }

    fn arguments(&mut self, callee: Callee, first: usize, arguments: &FunctionArgs, outer: &Role) {
        let is_named =
            outer.argument.is_some() || !outer.target.is_empty() || !outer.keys.is_empty();
        let role = |place: usize| match (callee.holder.as_deref(), &*callee.name) {
            (Some("table"), "freeze") | (None, "setmetatable") => outer.clone(),
            // `math.random(1, 6)` and `math.rad(30)` are best known by where their results go.
            (Some("math"), _) if is_named => outer.through(Link::Other),
            _ => Role {
                argument: Some((callee.clone(), first + place)),
                target: outer.target.clone(),
                ..Role::default()
            },
        };
        let text = match arguments {
            FunctionArgs::Parentheses { arguments, .. } => {
                for (place, argument) in arguments.iter().enumerate() {
                    self.expression(argument, &role(place));
                }
                match arguments.iter().next() {
                    Some(Expression::String(text)) => text,
                    _ => return,
                }
            }
            FunctionArgs::TableConstructor(table) => return self.table(table, &role(0)),
            FunctionArgs::String(text) => text,
            _ => return,
        };
        if callee.holder.is_none() && callee.name == "require" {
            self.requires.extend(string_in(text).map(|name| (name, outer.target.last().cloned())));
        }
    }
}
