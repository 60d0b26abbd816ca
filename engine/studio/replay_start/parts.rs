//! Which of a script's callbacks a change reaches, as far as the text shows.
//!
//! A file is cut into parts: its top-level statements, and the fields of its top-level tables. A
//! change to one part reaches every part that mentions a name which that one defines.

use std::collections::BTreeSet;

use full_moon::ast::{Ast, Expression, Field, LastStmt, Stmt, TableConstructor, Var};
use full_moon::node::Node;
use full_moon::tokenizer::TokenType;

use crate::script::syntax::with_tree;

/// What the engine does with a part.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// `init` or `defaults`.
    Init,
    Run,
    /// With its place in the list, and its name if that is written out.
    Phase(usize, Option<String>),
    /// `update`, a handler, or code whose use cannot be told.
    Anytime,
    /// It is what `require` gives.
    Result,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Name {
    Variable(String),
    /// Of any table, in any file.
    Field(String),
    /// The last word of what is given to `require`.
    Module(String),
}

#[derive(Default)]
struct Part {
    /// Without comments or spacing.
    tokens: Vec<String>,
    defines: Vec<Name>,
    mentions: BTreeSet<Name>,
    role: Option<Role>,
}

#[derive(Default)]
pub struct Parts {
    parts: Vec<Part>,
    /// The variable that the file returns.
    returned: Option<String>,
}

/// What a change reaches within one file.
#[derive(Default)]
pub struct Reach {
    pub roles: BTreeSet<Role>,
    pub names: BTreeSet<Name>,
}

/// Each token's text, and whether it is a name.
fn tokens_of(node: &impl Node) -> Vec<(String, bool)> {
    let mut tokens: Vec<_> = node.tokens().map(|it| it.token()).collect();
    tokens.sort_by_key(|token| token.start_position().bytes());
    let is_name = |kind: &TokenType| matches!(kind, TokenType::Identifier { .. });
    tokens.into_iter().map(|token| (token.to_string(), is_name(token.token_type()))).collect()
}

fn names_in(node: &impl Node) -> Vec<String> {
    tokens_of(node).into_iter().filter_map(|(text, is_name)| is_name.then_some(text)).collect()
}

fn unquoted(token: &str) -> Option<&str> {
    token.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])
}

/// The last word of a module's name or path.
pub fn stem(module: &str) -> &str {
    let module = module.strip_suffix(".lua").unwrap_or(module);
    let module = module.strip_suffix("/init").unwrap_or(module);
    module.rsplit(['.', '/']).next().unwrap_or(module)
}

impl Part {
    fn of(node: &impl Node, defines: Vec<Name>, role: Option<Role>) -> Self {
        let (tokens, mut mentions) = (tokens_of(node), BTreeSet::new());
        let at = |index: usize| tokens.get(index).map_or("", |(text, _)| text);
        for (index, (text, is_name)) in tokens.iter().enumerate() {
            let (before, after) = (at(index.wrapping_sub(1)), at(index + 1));
            let is_required = [before, at(index.wrapping_sub(2))].contains(&"require");
            mentions.extend(match (before, after) {
                _ if !is_name => {
                    unquoted(text).filter(|_| is_required).map(|it| Name::Module(stem(it).into()))
                }
                ("." | ":", _) => Some(Name::Field(text.clone())),
                ("{" | ",", "=") => None,
                _ => Some(Name::Variable(text.clone())),
            });
        }
        Self { tokens: tokens.into_iter().map(|(text, _)| text).collect(), defines, mentions, role }
    }
}

fn role_of(key: &str) -> Option<Role> {
    match key {
        "init" | "defaults" => Some(Role::Init),
        "run" => Some(Role::Run),
        "update" | "phases" => Some(Role::Anytime),
        _ => key.starts_with("on_").then_some(Role::Anytime),
    }
}

fn written_name(phase: &Field) -> Option<String> {
    let Field::NoKey(Expression::TableConstructor(table)) = phase else { return None };
    table.fields().iter().find_map(|field| match &tokens_of(field)[..] {
        [(key, _), _, (name, _)] if key == "name" => unquoted(name).map(str::to_owned),
        _ => None,
    })
}

impl Parts {
    /// `None` for a file that cannot be parsed.
    pub fn of(text: &str) -> Option<Self> {
        with_tree(text, Self::of_tree)
    }

    fn of_tree(tree: &Ast) -> Self {
        let mut parts = Self::default();
        if let Some(LastStmt::Return(last)) = tree.nodes().last_stmt() {
            match last.returns().iter().next() {
                Some(Expression::TableConstructor(table)) => parts.add_table(None, table),
                Some(Expression::Var(Var::Name(name))) => {
                    parts.returned = Some(name.token().to_string());
                    parts.parts.push(Part::of(last, Vec::new(), Some(Role::Result)));
                }
                _ => parts.parts.push(Part::of(last, Vec::new(), Some(Role::Result))),
            }
        }
        tree.nodes().stmts().for_each(|statement| parts.add_statement(statement));
        parts
    }

    fn add_statement(&mut self, statement: &Stmt) {
        let alone = |name: &String| vec![name.clone()];
        let (targets, value): (Vec<Vec<String>>, _) = match statement {
            Stmt::LocalFunction(it) => (vec![names_in(it.name())], None),
            Stmt::FunctionDeclaration(it) => (vec![names_in(it.name())], None),
            Stmt::LocalAssignment(it) => {
                (names_in(it.names()).iter().map(alone).collect(), it.expressions().iter().next())
            }
            Stmt::Assignment(it) => {
                (it.variables().iter().map(names_in).collect(), it.expressions().iter().next())
            }
            _ => return self.parts.push(Part::of(statement, Vec::new(), Some(Role::Anytime))),
        };
        match (&targets[..], value) {
            ([target], Some(Expression::TableConstructor(table))) if target.len() == 1 => {
                self.add_table(Some(&target[0]), table)
            }
            ([target], _) if target.len() > 1 => {
                self.add_field(Some(&target[0]), &target[1], statement, value)
            }
            _ => {
                let names = targets.into_iter().filter_map(|target| target.into_iter().next());
                self.parts.push(Part::of(statement, names.map(Name::Variable).collect(), None));
            }
        }
    }

    /// `holder` is the variable that it is given to, or `None` if it is returned.
    fn add_table(&mut self, holder: Option<&String>, table: &TableConstructor) {
        for (index, field) in table.fields().iter().enumerate() {
            if let Field::NameKey { key, value, .. } = field {
                self.add_field(holder, &key.token().to_string(), field, Some(value));
            } else {
                let defines = Vec::from_iter(holder.cloned().map(Name::Variable));
                let mut part = Part::of(field, defines, holder.is_none().then_some(Role::Result));
                part.tokens.push(index.to_string());
                self.parts.push(part);
            }
        }
    }

    fn add_field(
        &mut self,
        holder: Option<&String>,
        key: &str,
        node: &impl Node,
        value: Option<&Expression>,
    ) {
        let other = holder.filter(|holder| self.returned.as_ref() != Some(holder));
        if let (None, "phases", Some(Expression::TableConstructor(list))) = (other, key, value) {
            for (index, phase) in list.fields().iter().enumerate() {
                let role = Role::Phase(index, written_name(phase));
                self.parts.push(Part::of(phase, Vec::new(), Some(role)));
            }
            return;
        }
        let field = Name::Field(key.to_owned());
        let defines = other.cloned().map(Name::Variable).into_iter().chain([field.clone()]);
        let mut part = Part::of(node, defines.collect(), role_of(key).filter(|_| other.is_none()));
        // Its own name is no use of another table's field.
        if part.tokens.iter().filter(|token| *token == key).count() == 1 {
            part.mentions.remove(&field);
            part.mentions.remove(&Name::Variable(key.to_owned()));
        }
        self.parts.push(part);
    }

    /// What is reached by the differences from an older version, and by changed names of other files.
    pub fn reach(&self, older: &Self, elsewhere: &BTreeSet<Name>) -> Reach {
        let mut reach = Reach { roles: BTreeSet::new(), names: elsewhere.clone() };
        let take = |reach: &mut Reach, part: &Part| {
            reach.roles.extend(part.role.clone());
            reach.names.extend(part.defines.iter().cloned());
        };
        for (these, those) in [(self, older), (older, self)] {
            let known: BTreeSet<_> = those.parts.iter().map(|part| &part.tokens).collect();
            let changed = these.parts.iter().filter(|part| !known.contains(&part.tokens));
            changed.for_each(|part| take(&mut reach, part));
        }
        let mut rest: Vec<&Part> = self.parts.iter().collect();
        while let Some(at) = rest.iter().position(|part| !part.mentions.is_disjoint(&reach.names)) {
            take(&mut reach, rest.swap_remove(at));
        }
        reach
    }
}
