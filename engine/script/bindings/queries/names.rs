//! `self.name` and `self.prefab`, which give way to a script's own fields of those names.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use mlua::BorrowedStr;

use super::Binder;
use crate::components::{EntityId, Identity};
use crate::script::syntax::{Kind, Syntax, Token};

/// Where one version of a file means its own field, and not the engine's.
struct OwnField {
    text: Arc<str>,
    is_on_self: bool,
    /// For each line that names the field: whether it is of something on which the file sets it.
    lines: BTreeMap<u32, bool>,
}

/// Whether the tokens after a field make it the target of an assignment, alone or in a list.
fn is_assigned(after: &[Token]) -> bool {
    let mut is_in_list = false;
    for (index, token) in after.iter().enumerate() {
        let follows_name = index > 0 && after[index - 1].kind == Kind::Name;
        match token.kind {
            Kind::Symbol if token.is("=") => return true,
            Kind::Symbol if token.is("..=") => return index == 0,
            Kind::Symbol if token.is(",") => is_in_list = true,
            Kind::Symbol if token.is(".") && is_in_list => {}
            Kind::Name if is_in_list && !follows_name => {}
            _ => return false,
        }
    }
    false
}

impl OwnField {
    fn read(syntax: &Syntax, field: &str) -> Self {
        let tokens: Vec<Token> = syntax.windows().map(|[token]| token).collect();
        let (mut uses, mut assigned, mut nesting) = (Vec::new(), BTreeSet::new(), Vec::new());
        for (index, token) in tokens.iter().enumerate() {
            // A table's `{ a = self.name, b = 1 }` looks like a list of targets.
            if token.is_any(&["{", "function", "do", "if"]) {
                nesting.push(token.text);
            } else if token.is("}") {
                while nesting.pop().is_some_and(|opened| opened != "{") {}
            } else if token.is("end") {
                nesting.pop_if(|opened| *opened != "{");
            }
            let after = match &tokens[index + 1..] {
                [dot, name, after @ ..] if dot.is(".") && name.is(field) => after,
                [open, name, close, after @ ..]
                    if open.is("[")
                        && name.kind == Kind::Text
                        && name.text == field
                        && close.is("]") =>
                {
                    after
                }
                _ => continue,
            };
            uses.push((tokens[index + 2].line, token.text));
            if nesting.last() != Some(&"{") && is_assigned(after) {
                assigned.insert(token.text);
            }
        }
        let mut lines = BTreeMap::new();
        for (line, holder) in uses {
            // `row.name = self.name` reads the engine's, and `e.name = e.name or ""` does not.
            *lines.entry(line).or_insert(true) &= assigned.contains(holder);
        }
        Self { text: syntax.text.clone(), is_on_self: assigned.contains("self"), lines }
    }
}

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    let files: RefCell<[BTreeMap<String, OwnField>; 2]> = RefCell::default();
    binder.function(
        "is_own_field",
        move |host, (path, line, field): (BorrowedStr, Option<i64>, BorrowedStr)| {
            let Some(syntax) = host.vm.syntax(&path) else { return false };
            let files = &mut files.borrow_mut()[usize::from(&*field == "name")];
            if files.get(&*path).is_none_or(|known| !Arc::ptr_eq(&known.text, &syntax.text)) {
                files.insert(path.to_owned(), OwnField::read(&syntax, &field));
            }
            let own = &files[&*path];
            line.and_then(|line| own.lines.get(&(line as u32)).copied()).unwrap_or(own.is_on_self)
        },
    )?;
    // A saved scene may have given it another prefab than the one that Lua knows.
    binder.function("prefab_of", |host, (id, known): (EntityId, u32)| {
        let prefab = host.world.get(id).map_or(known, |identity: &Identity| identity.prefab);
        host.world.prefabs().get(prefab).map(|blueprint| blueprint.name.to_string())
    })
}
