//! Names that nothing defines, on lines that no run may reach.

use std::collections::BTreeSet;

use super::builtins::{Builtins, Live};
use super::names::Context;
use crate::diagnostics::Fault;
use crate::script::sources::Sources;
use crate::script::syntax::{Access, Kind, SyntaxCache, Usage, Value};

/// Each takes a pass over the names that are valid, and its fault a pass over the file.
const MAX_SUSPECTS_PER_FILE: usize = 200;

/// Every field that any file sets, and every string, which may become one.
fn fields_set(game: &Sources, parsed: &SyntaxCache) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for (path, text) in &game.0 {
        let syntax = parsed.get(path, text);
        let outline = syntax.outline();
        let fields = outline.into_iter().flat_map(|outline| outline.fields.values());
        names.extend(fields.flat_map(|fields| fields.keys().cloned()));
        for [token] in syntax.windows() {
            let may_be_set =
                token.kind == Kind::Text || token.kind == Kind::Name && outline.is_none();
            if may_be_set && !names.contains(token.text) {
                names.insert(token.text.to_owned());
            }
        }
    }
    names
}

/// Warnings for some of a game's files, each of which comes with whether entities run it.
/// `params` are the names that scenes give to scripts, which those may copy to any table.
pub fn unknown_names(
    game: &Sources,
    parsed: &SyntaxCache,
    builtins: &Builtins,
    files: &[(&str, bool)],
    params: BTreeSet<String>,
) -> Vec<Fault> {
    let mut fields_set = fields_set(game, parsed);
    fields_set.extend(params);
    let mut faults = Vec::new();
    for &(path, is_script) in files {
        let Some(syntax) = game.0.get(path).map(|text| parsed.get(path, text)) else { continue };
        let Some(outline) = syntax.outline() else { continue };
        let module = &|name: &str| game.module(name, parsed);
        let context = Context { outline, is_script, builtins, live: &Live::default(), module };
        let source = game.text(path);
        for access in suspects(&context, &fields_set).take(MAX_SUSPECTS_PER_FILE) {
            // Only the engine's own names are all known, and elsewhere a near miss is the evidence.
            let is_sure = matches!(access.holder, Value::Globals | Value::Global(_))
                && access.usage != Usage::Read;
            if let Some(unknown) = context.unknown(access).filter(|it| it.has_remedy || is_sure) {
                faults.push(source.fault_at(access.span.clone(), unknown.message).into_warning());
            }
        }
    }
    faults
}

/// The first use of each name that may be unknown. A file that tests for a name knows that it may
/// be missing, as a library does that is written for several Luas.
fn suspects<'a>(
    context: &'a Context,
    fields_set: &'a BTreeSet<String>,
) -> impl Iterator<Item = &'a Access> {
    let accesses = &context.outline.accesses;
    let key = |access: &'a Access| (&access.holder, &access.name);
    let tested: BTreeSet<_> =
        accesses.iter().filter(|it| it.usage == Usage::Tested).map(key).collect();
    let uses_g = accesses.iter().any(|it| it.holder == Value::Globals && it.name == "_G");
    let may_be_set = move |access: &Access| match access.holder {
        Value::Globals => uses_g && fields_set.contains(&access.name),
        Value::Global(_) => false,
        _ => fields_set.contains(&access.name),
    };
    let mut seen = BTreeSet::new();
    let mut accesses: Vec<&Access> = accesses.iter().filter(|it| !it.is_through_local).collect();
    accesses.sort_by_key(|access| access.usage == Usage::Read);
    accesses.into_iter().filter(move |access| {
        // A field that is only passed on may well be meant to be nil, and one of an unknown table be there.
        let is_checked = match &access.holder {
            _ if access.usage == Usage::Written => false,
            Value::Globals | Value::Global(_) | Value::Module(_) => true,
            _ if access.usage == Usage::Read => false,
            Value::SelfOf(_) | Value::Entity => true,
            holder => context.outline.is_closed(holder),
        };
        is_checked
            && !context.is_plainly_known(access)
            && !may_be_set(access)
            && !tested.contains(&key(access))
            && seen.insert((key(access), member(access)))
    })
}

/// `os.time` and `os.exit` each have advice of their own.
fn member(access: &Access) -> Option<&str> {
    match &access.usage {
        Usage::Indexed(Some(member)) if super::habits::for_name(&access.name, None).is_some() => {
            Some(member)
        }
        _ => None,
    }
}
