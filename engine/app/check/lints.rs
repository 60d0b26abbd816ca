//! Faults that can be read from the text, on lines that no run may reach.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::tokens::Token::{self, Mark, Text, Word};
use super::tokens::{Language, tokens};
use crate::diagnostics::{Fault, SourceText, unknown};
use crate::scene::Scene;

/// Finding a fault's line takes a pass over its file.
const MAX_PER_FILE: usize = 50;
/// Those that may stand before a bracket.
const KEYWORDS: [&str; 21] = [
    "and", "or", "not", "if", "elseif", "else", "then", "do", "end", "while", "until", "repeat",
    "in", "return", "function", "nil", "true", "false", "break", "continue", "type",
];

/// Each token with the one before it and the one after.
fn in_context<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = [Token<'a>; 3]> {
    let at = |index: usize| tokens.get(index).copied().unwrap_or(Mark(""));
    (0..tokens.len()).map(move |index| [at(index.wrapping_sub(1)), at(index), at(index + 1)])
}

/// Names that are only ever called or indexed, so that nothing in the file can have set them.
pub fn unknown_globals(source: SourceText, globals: &[String]) -> Vec<Fault> {
    let tokens = tokens(source.text, Language::Lua);
    let (mut used, mut may_be_set) = (BTreeSet::new(), BTreeSet::new());
    for [before, token, after] in in_context(&tokens) {
        match (before, token, after) {
            (Mark("." | ":"), ..) => {}
            (Word("function"), Word(name), Mark("(")) | (Word("local"), Word(name), _) => {
                may_be_set.insert(name);
            }
            (_, Word(name), Mark("(" | ".")) => drop(used.insert(name)),
            (_, Word(name), _) => drop(may_be_set.insert(name)),
            _ => {}
        }
    }
    let is_unknown = |name: &&&str| {
        !(name.starts_with(|first: char| first.is_numeric())
            || KEYWORDS.contains(name)
            || globals.iter().any(|known| known == **name))
    };
    // With `_G`, any name may have been set.
    if used.contains("_G") || may_be_set.contains("_G") {
        return Vec::new();
    }
    let known = || globals.iter().map(String::as_str).chain(may_be_set.iter().copied());
    let unknowns = used.difference(&may_be_set).filter(is_unknown).take(MAX_PER_FILE);
    unknowns
        .map(|name| {
            source.fault_at(source.span_of(name), unknown("name", name, known())).into_warning()
        })
        .collect()
}

/// Names written in `spawn("...")` or `:fire("...")` that none of the script's scenes has.
pub fn unknown_prefabs(source: SourceText, scenes: &[&Scene]) -> Vec<Fault> {
    let tokens = tokens(source.text, Language::Lua);
    let prefabs: BTreeSet<&str> =
        scenes.iter().flat_map(|scene| scene.prefabs.keys()).map(|name| &**name).collect();
    let named = tokens.windows(5).filter_map(|window| match *window {
        [before, Word(call), Mark("("), Text(name), Mark("," | ")")] => match (before, call) {
            (Mark(":"), "fire") => Some(name),
            (Mark("." | ":"), _) => None,
            (_, "spawn") => Some(name),
            _ => None,
        },
        _ => None,
    });
    named
        .filter(|name| !prefabs.contains(name) && !name.contains(['\\', '{']))
        .take(MAX_PER_FILE)
        .map(|name| source.fault_at(source.span_of(name), unknown("prefab", name, &prefabs)))
        .collect()
}

/// Prefabs that no string in any scene or script names, and that no run has made.
pub fn unused_prefabs(
    texts: &BTreeMap<String, Arc<str>>,
    scenes: &[&Scene],
    made: &BTreeSet<String>,
) -> Vec<Fault> {
    let (mut named, mut beginnings, mut endings) = (BTreeSet::new(), Vec::new(), Vec::new());
    for (path, text) in texts {
        let language = if path.ends_with(".lua") { Language::Lua } else { Language::Ron };
        for [before, token, after] in in_context(&tokens(text, language)) {
            match (before, token, after) {
                (_, Text(_), Mark(":")) if language == Language::Ron => {}
                (_, Text(part), Mark("..")) if !part.is_empty() => beginnings.push(part),
                (Mark(".."), Text(part), _) if !part.is_empty() => endings.push(part),
                (_, Text(name), _) => {
                    named.insert(name);
                    let template = name.split_once(['%', '{']).map(|(start, _)| start);
                    beginnings.extend(template.filter(|start| !start.is_empty()));
                }
                _ => {}
            }
        }
    }
    named.extend(
        scenes.iter().flat_map(|scene| &scene.entities).filter_map(|it| it.prefab.as_deref()),
    );
    let is_used = |name: &str| {
        named.contains(name)
            || made.contains(name)
            || beginnings.iter().any(|start| name.starts_with(start))
            || endings.iter().any(|end| name.ends_with(end))
    };
    let prefabs = scenes.iter().flat_map(|scene| {
        scene.prefab_places.iter().filter(|(name, _)| !is_used(name)).take(MAX_PER_FILE)
    });
    prefabs
        .map(|(name, place)| place.fault(format!("prefab `{name}` is never used")).into_warning())
        .collect()
}
