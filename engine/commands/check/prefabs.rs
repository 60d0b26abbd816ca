//! Prefabs that scripts name and no scene has, and prefabs that nothing names.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::diagnostics::{self, Fault, SourceText};
use crate::scene::Scene;
use crate::script::syntax::{Kind, Syntax, Value};

/// Finding a fault's line takes a pass over its file.
const MAX_PER_FILE: usize = 50;

/// Whether the file has a `fire` of its own, which may take something other than a prefab.
pub fn defines_fire(syntax: &Syntax) -> bool {
    let mut fields = syntax.outline().into_iter().flat_map(|outline| outline.fields.values());
    fields.any(|fields| fields.get("fire") == Some(&Value::Function))
}

/// Names written in `spawn("...")` or `:fire("...")` that none of the script's scenes has.
pub fn unknown(path: &str, syntax: &Syntax, scenes: &[&Scene], fire_is_shared: bool) -> Vec<Fault> {
    let Some(outline) = syntax.outline() else { return Vec::new() };
    let has_own_spawn = outline.field(&Value::Globals, "spawn").is_some();
    let calls = outline.accesses.iter().filter(|access| match (&access.holder, &*access.name) {
        (Value::Globals, "spawn") => !has_own_spawn,
        (Value::Entity | Value::SelfOf(None), "fire") => access.is_method,
        (_, "fire") => access.is_method && !fire_is_shared,
        _ => false,
    });
    let calls: BTreeSet<usize> = calls.map(|access| access.span.start).collect();
    let source = SourceText { file: path, text: &syntax.text };
    let named = syntax.windows().filter_map(|[callee, first, second, third]| {
        let is_whole = first.is("(") && third.is_any(&[",", ")"]);
        let argument = if is_whole { second } else { first };
        let is_call = calls.contains(&source.span_of(callee.text).start);
        (is_call && argument.kind == Kind::Text).then_some(argument.text)
    });
    let prefabs: BTreeSet<&str> =
        scenes.iter().flat_map(|scene| scene.prefabs.keys()).map(|name| &**name).collect();
    let fault = |name| {
        source.fault_at(source.span_of(name), diagnostics::unknown("prefab", name, &prefabs))
    };
    named
        .filter(|name| !prefabs.contains(name) && !name.contains('\\'))
        .take(MAX_PER_FILE)
        .map(fault)
        .collect()
}

/// The strings of a game, and the parts from which it puts strings together.
#[derive(Default)]
struct Strings {
    whole: BTreeSet<String>,
    beginnings: BTreeSet<String>,
    endings: BTreeSet<String>,
}

impl Strings {
    fn add(&mut self, text: &str) {
        self.beginnings.extend(text.split_once(['%', '{']).map(|(start, _)| start.to_owned()));
        self.whole.insert(text.to_owned());
    }

    fn add_lua(&mut self, syntax: &Syntax) {
        for [token, next] in syntax.windows() {
            if token.kind == Kind::Piece || token.kind == Kind::Text && next.is("..") {
                self.beginnings.insert(token.text.to_owned());
            }
            if next.kind == Kind::Piece || next.kind == Kind::Text && token.is("..") {
                self.endings.insert(next.text.to_owned());
            }
            if token.kind == Kind::Text {
                self.add(token.text);
            }
        }
    }

    /// A map's keys are left out, since that is where prefabs are defined.
    fn add_ron(&mut self, value: &ron::Value) {
        match value {
            ron::Value::String(text) => self.add(text),
            ron::Value::Map(map) => map.values().for_each(|item| self.add_ron(item)),
            ron::Value::Seq(items) => items.iter().for_each(|item| self.add_ron(item)),
            ron::Value::Option(Some(item)) => self.add_ron(item),
            _ => {}
        }
    }

    fn may_name(&self, name: &str) -> bool {
        let is_part = |(at, _): (usize, char)| {
            self.beginnings.contains(&name[..at]) || self.endings.contains(&name[at..])
        };
        [&self.whole, &self.beginnings, &self.endings].iter().any(|set| set.contains(name))
            || name.char_indices().skip(1).any(is_part)
    }
}

/// Prefabs that no string in any scene or script names, and that no run has made.
pub fn unused<'a>(
    scripts: impl Iterator<Item = &'a Syntax>,
    scene_texts: impl Iterator<Item = Arc<str>>,
    scenes: &[&Scene],
    made: &BTreeSet<String>,
) -> Vec<Fault> {
    let mut strings = Strings::default();
    scripts.for_each(|syntax| strings.add_lua(syntax));
    for text in scene_texts {
        // A scene that cannot be read has a fault of its own, and may use any prefab.
        let Ok(value) = ron::from_str(&text) else { return Vec::new() };
        strings.add_ron(&value);
    }
    let placed =
        scenes.iter().flat_map(|scene| &scene.entities).filter_map(|it| it.prefab.as_deref());
    placed.for_each(|name| strings.add(name));
    let is_used = |name: &str| made.contains(name) || strings.may_name(name);
    let prefabs = scenes.iter().flat_map(|scene| {
        scene.prefab_places.iter().filter(|(name, _)| !is_used(name)).take(MAX_PER_FILE)
    });
    prefabs
        .map(|(name, place)| place.fault(format!("prefab `{name}` is never used")).into_warning())
        .collect()
}
