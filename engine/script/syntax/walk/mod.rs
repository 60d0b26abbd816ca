//! Makes an outline from a syntax tree, in one pass that follows Lua's scopes.

mod expressions;
mod statements;

use full_moon::ast::{Ast, LastStmt};
use full_moon::tokenizer::TokenReference;

use super::{Access, Outline, Usage, Value};

/// A local that is in scope.
struct Local {
    /// Its place in `Outline::locals`.
    index: usize,
    value: Value,
    /// The access that gave it its value.
    source: Option<usize>,
}

#[derive(Default)]
struct Walk {
    outline: Outline,
    scope: Vec<Local>,
    tables: usize,
    /// Just past the last name that was met.
    position: usize,
    /// The accesses of the statement that is being read, without those of the statements in it.
    in_statement: Vec<usize>,
}

pub fn outline_of(ast: &Ast) -> Outline {
    let mut walk = Walk::default();
    ast.nodes().stmts().for_each(|statement| walk.statement(statement));
    if let Some(LastStmt::Return(last)) = ast.nodes().last_stmt() {
        let values = walk.as_statement(|walk| walk.values(last.returns()));
        walk.outline.returned = values.into_iter().next().unwrap_or_default();
    }
    walk.outline
}

fn name_of(token: &TokenReference) -> String {
    token.token().to_string()
}

impl Walk {
    fn new_table(&mut self) -> usize {
        self.tables += 1;
        self.tables
    }

    /// Gives a value of which nothing is known an identity, so that the fields set on it are known.
    fn identified(&mut self, value: Value) -> Value {
        if value == Value::Unknown { Value::Table(self.new_table()) } else { value }
    }

    fn meet(&mut self, name: &TokenReference) {
        self.position = self.position.max(name.token().end_position().bytes());
    }

    fn scoped(&mut self, body: impl FnOnce(&mut Self)) {
        let outer = self.scope.len();
        body(self);
        for local in self.scope.drain(outer..) {
            self.outline.locals[local.index].1.end = self.position;
        }
    }

    fn as_statement<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.in_statement);
        let result = body(self);
        let (own, all) =
            (std::mem::replace(&mut self.in_statement, outer), &mut self.outline.accesses);
        if let Some((first, last)) = own.first().zip(own.last()) {
            let lines =
                (all[*first].line.min(all[*last].line), all[*first].line.max(all[*last].line));
            own.iter().for_each(|index| all[*index].statement = lines);
        }
        result
    }

    fn declare(&mut self, name: String, value: Value, source: Option<usize>) {
        let value = self.identified(value);
        self.scope.push(Local { index: self.outline.locals.len(), value, source });
        self.outline.locals.push((name, self.position..usize::MAX));
    }

    fn declare_token(&mut self, name: &TokenReference, value: Value) {
        self.meet(name);
        self.declare(name_of(name), value, None);
    }

    /// Its place in `scope`.
    fn local(&self, name: &str) -> Option<usize> {
        self.scope.iter().rposition(|local| self.outline.locals[local.index].0 == name)
    }

    fn push(&mut self, access: Access) {
        self.in_statement.push(self.outline.accesses.len());
        self.outline.accesses.push(access);
    }

    /// Notes the use of a field, and returns its value.
    fn access(
        &mut self,
        holder: &Value,
        prefix: &str,
        name: &TokenReference,
        usage: Usage,
    ) -> Value {
        self.meet(name);
        let (start, end) = (name.token().start_position(), name.token().end_position());
        let (name, line) = (name_of(name), start.line() as u32);
        let value = match (self.outline.field(holder, &name), holder) {
            (_, Value::SelfOf(_)) if name == "params" => Value::Params,
            (Some(value), _) => value.clone(),
            (None, Value::Globals) => Value::Global(name.clone()),
            _ => Value::Unknown,
        };
        self.push(Access {
            holder: holder.clone(),
            name,
            prefix: prefix.to_owned(),
            is_method: false,
            usage,
            span: start.bytes()..end.bytes(),
            line,
            statement: (line, line),
            is_through_local: false,
        });
        value
    }

    /// Notes the use of a local or a global, and returns its value.
    fn variable(&mut self, name: &TokenReference, usage: Usage) -> Value {
        let Some(local) = self.local(&name_of(name)) else {
            return self.access(&Value::Globals, "", name, usage);
        };
        self.meet(name);
        if let Some(source) = self.scope[local].source {
            let line = name.token().start_position().line() as u32;
            let source = self.outline.accesses[source].clone();
            self.push(Access { usage, line, is_through_local: true, ..source });
        }
        self.scope[local].value.clone()
    }

    fn set_field(&mut self, holder: Value, name: String, value: Value) {
        let value = self.identified(value);
        self.outline.fields.entry(holder).or_default().insert(name, value);
    }

    fn set_variable(&mut self, name: &TokenReference, value: Value) {
        self.meet(name);
        match self.local(&name_of(name)) {
            Some(local) => {
                let value = self.identified(value);
                (self.scope[local].value, self.scope[local].source) = (value, None);
            }
            None => self.set_field(Value::Globals, name_of(name), value),
        }
    }

    /// The table may have fields that the text does not name.
    fn open(&mut self, value: &Value) {
        if let Value::Table(table) = value {
            self.outline.closed.remove(table);
        }
    }
}
