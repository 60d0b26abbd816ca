//! Expressions: how each uses its names, and what it gives.

use full_moon::ast::punctuated::Punctuated;
use full_moon::ast::{
    BinOp, Call, Expression, Field, FunctionArgs, Index, Prefix, Suffix, TableConstructor, UnOp,
    Var,
};
use full_moon::tokenizer::{TokenReference, TokenType};

use super::{Usage, Value, Walk, name_of};

/// A message need not repeat more than this of what stands before a name.
const MAX_PREFIX_BYTES: usize = 60;

fn literal(token: &TokenReference) -> Option<String> {
    match token.token_type() {
        TokenType::StringLiteral { literal, .. } => Some(literal.to_string()),
        _ => None,
    }
}

fn first_string(arguments: &FunctionArgs) -> Option<String> {
    match arguments {
        FunctionArgs::String(token) => literal(token),
        FunctionArgs::Parentheses { arguments, .. } => match arguments.iter().next()? {
            Expression::String(token) => literal(token),
            _ => None,
        },
        _ => None,
    }
}

/// How a suffix uses what stands before it.
fn usage_by(suffix: &Suffix) -> Usage {
    match suffix {
        Suffix::Index(Index::Dot { name, .. }) => Usage::Indexed(Some(name_of(name))),
        Suffix::Call(Call::MethodCall(call)) => Usage::Indexed(Some(name_of(call.name()))),
        Suffix::Index(_) => Usage::Indexed(None),
        _ => Usage::Called,
    }
}

/// How an operator uses its left and right operands.
fn usages_by(operator: &BinOp, of_result: Usage) -> (Usage, Usage) {
    match operator {
        BinOp::And(_) => (Usage::Tested, of_result),
        BinOp::Or(_) | BinOp::TwoEqual(_) | BinOp::TildeEqual(_) => (Usage::Tested, Usage::Tested),
        _ => (Usage::Operand, Usage::Operand),
    }
}

impl Walk {
    pub(super) fn values(&mut self, list: &Punctuated<Expression>) -> Vec<Value> {
        list.iter().map(|expression| self.expression(expression, Usage::Read)).collect()
    }

    pub(super) fn expression(&mut self, expression: &Expression, usage: Usage) -> Value {
        match expression {
            Expression::Var(var) => self.var(var, usage),
            Expression::FunctionCall(call) => self.chain(call.prefix(), call.suffixes(), usage),
            Expression::Parentheses { expression, .. }
            | Expression::TypeAssertion { expression, .. } => self.expression(expression, usage),
            Expression::TableConstructor(table) => self.table(table),
            Expression::Function(_) => self.field_value(&Value::Unknown, "", expression),
            Expression::BinaryOperator { lhs, binop, rhs } => {
                let (left, right) = usages_by(binop, usage);
                let is_plain = left == Usage::Operand;
                self.expression(lhs, left);
                self.expression(rhs, right);
                if is_plain { Value::Plain } else { Value::Unknown }
            }
            Expression::UnaryOperator { unop, expression } => {
                let is_not = matches!(unop, UnOp::Not(_));
                self.expression(expression, if is_not { Usage::Tested } else { Usage::Operand });
                Value::Plain
            }
            Expression::IfExpression(it) => {
                let others = it.else_if_expressions().into_iter().flatten();
                let others = others.map(|it| (it.binding(), it.condition(), it.expression()));
                let first = (it.binding(), it.condition(), it.if_expression());
                for (binding, condition, result) in std::iter::once(first).chain(others) {
                    self.branch(binding, condition, |walk| {
                        drop(walk.expression(result, usage.clone()))
                    });
                }
                self.expression(it.else_expression(), usage);
                Value::Unknown
            }
            Expression::InterpolatedString(it) => {
                it.expressions().for_each(|part| drop(self.expression(part, Usage::Read)));
                Value::Plain
            }
            Expression::Symbol(token) if matches!(&*name_of(token), "nil" | "...") => {
                Value::Unknown
            }
            _ => Value::Plain,
        }
    }

    /// An expression that becomes the field `name` of `holder`.
    pub(super) fn field_value(&mut self, holder: &Value, name: &str, value: &Expression) -> Value {
        let Expression::Function(function) = value else {
            return self.expression(value, Usage::Read);
        };
        self.function(holder, name, false, function.body());
        Value::Function
    }

    /// For `Usage::Written` it returns the table that is written to, and else the value.
    pub(super) fn var(&mut self, var: &Var, usage: Usage) -> Value {
        match var {
            Var::Name(name) if usage != Usage::Written => self.variable(name, usage),
            Var::Expression(it) => self.chain(it.prefix(), it.suffixes(), usage),
            _ => Value::Unknown,
        }
    }

    fn table(&mut self, constructor: &TableConstructor) -> Value {
        let number = self.new_table();
        let table = Value::Table(number);
        self.outline.closed.insert(number);
        for field in constructor.fields() {
            match field {
                Field::NameKey { key, value, .. } => {
                    let value = self.field_value(&table, &name_of(key), value);
                    self.set_field(table.clone(), name_of(key), value);
                }
                Field::ExpressionKey { key, value, .. } => {
                    self.expression(key, Usage::Read);
                    let value = self.expression(value, Usage::Read);
                    match &**key {
                        Expression::String(key) => {
                            self.set_field(table.clone(), literal(key).unwrap_or_default(), value);
                        }
                        _ => self.open(&table),
                    }
                }
                Field::NoKey(value) => drop(self.expression(value, Usage::Read)),
                _ => {}
            }
        }
        table
    }

    /// A name or a bracketed expression, and the indexing and calls that follow it.
    pub(super) fn chain<'a>(
        &mut self,
        first: &Prefix,
        suffixes: impl Iterator<Item = &'a Suffix>,
        usage: Usage,
    ) -> Value {
        let mut suffixes = suffixes.peekable();
        let usage_before = |next: Option<&&Suffix>| next.map_or(usage.clone(), |it| usage_by(it));
        let first_usage = usage_before(suffixes.peek());
        // `path` is the chain so far, for as long as it is only names.
        let (mut value, mut path) = match first {
            Prefix::Name(name) => (self.variable(name, first_usage), Some(name_of(name))),
            Prefix::Expression(inner) => (self.expression(inner, first_usage), None),
            _ => (Value::Unknown, None),
        };
        while let Some(suffix) = suffixes.next() {
            let usage = usage_before(suffixes.peek());
            let is_target = usage == Usage::Written;
            let before = path.take().filter(|path| path.len() <= MAX_PREFIX_BYTES);
            let prefix =
                |mark| before.as_ref().map_or(String::new(), |path| format!("{path}{mark}"));
            let next = match suffix {
                Suffix::Index(Index::Dot { name, .. }) => {
                    path = before.as_ref().map(|path| format!("{path}.{}", name_of(name)));
                    self.access(&value, &prefix('.'), name, usage)
                }
                Suffix::Index(Index::Brackets { expression, .. }) => {
                    self.expression(expression, Usage::Read);
                    if value == Value::Entities { Value::Entity } else { Value::Unknown }
                }
                Suffix::Call(Call::MethodCall(call)) => {
                    self.access(&value, &prefix(':'), call.name(), Usage::Called);
                    self.outline.accesses.last_mut().into_iter().for_each(|it| it.is_method = true);
                    self.call(&Value::Unknown, call.args())
                }
                Suffix::Call(Call::AnonymousCall(arguments)) => self.call(&value, arguments),
                _ => value.clone(),
            };
            if !is_target {
                value = next;
            }
        }
        value
    }

    fn call(&mut self, callee: &Value, arguments: &FunctionArgs) -> Value {
        let callee = if let Value::Global(name) = callee { name } else { "" };
        let usage = if matches!(callee, "type" | "typeof") { Usage::Tested } else { Usage::Read };
        let values = match arguments {
            FunctionArgs::Parentheses { arguments, .. } => {
                arguments.iter().map(|it| self.expression(it, usage.clone())).collect()
            }
            FunctionArgs::TableConstructor(table) => vec![self.table(table)],
            _ => Vec::new(),
        };
        match (callee, &values[..]) {
            ("require", _) => first_string(arguments).map_or(Value::Unknown, Value::Module),
            ("find" | "spawn" | "nearest", _) => Value::Entity,
            ("find_all" | "players", _) | ("pairs" | "ipairs", [Value::Entities]) => {
                Value::Entities
            }
            ("setmetatable", [table, metatable]) => self.instance(table, metatable),
            _ => {
                // The function may add to a table that it is given.
                values.iter().for_each(|value| self.open(value));
                Value::Unknown
            }
        }
    }

    /// What `setmetatable` gives.
    fn instance(&mut self, table: &Value, metatable: &Value) -> Value {
        self.open(table);
        let class = self.outline.field(metatable, "__index").unwrap_or(metatable);
        if let Value::Table(class) | Value::SelfOf(Some(class)) = *class {
            self.outline.instances.push((table.clone(), class));
        }
        table.clone()
    }
}
