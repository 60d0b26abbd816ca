//! Luau says that a nil value was called, and not which. This looks along the line for a name that
//! nothing defines and that is nearly the name of a function.

use std::collections::{BTreeMap, BTreeSet};

use super::sources::{Sources, is_letter};
use crate::diagnostics::{Fault, closest};

/// A hint is not worth reading more of a game, or of a line, than this.
const MAX_READ_BYTES: usize = 1 << 20;
const MAX_LINE_BYTES: usize = 300;

#[derive(Default)]
pub struct Slips {
    /// The functions that scripts are given, without their tables' names.
    pub built_in: Vec<String>,
    /// By file and line, since thousands of entities may fail on one.
    hints: BTreeMap<(String, String), Option<String>>,
}

/// Each name that a `(` follows, and whether that is where its function is defined.
fn calls(text: &str) -> impl Iterator<Item = (&str, bool)> {
    text.split_inclusive('(').filter_map(|piece| {
        let before = piece.strip_suffix('(')?;
        let name = &before[before.trim_end_matches(is_letter).len()..];
        let lead = before.trim_end_matches(|it| is_letter(it) || it == '.' || it == ':');
        (!name.is_empty()).then_some((name, lead.ends_with("function ")))
    })
}

impl Slips {
    /// Adds a hint to a fault that is a call of nothing.
    pub fn explain(&mut self, sources: &Sources, fault: &mut Fault) {
        let text = sources.text(&fault.file).text;
        if fault.message.starts_with("attempt to call ")
            && let Some(line) = text.lines().nth((fault.line as usize).saturating_sub(1))
            && line.len() <= MAX_LINE_BYTES
            && let Some(hint) = (self.hints.entry((fault.file.clone(), line.to_owned())))
                .or_insert_with(|| hint(&self.built_in, sources, &fault.file, line))
        {
            fault.message += hint;
        }
    }
}

fn hint(built_in: &[String], sources: &Sources, file: &str, line: &str) -> Option<String> {
    let mut bytes = 0;
    let texts = sources.0.values().take_while(|text| {
        bytes += text.len();
        bytes <= MAX_READ_BYTES
    });
    let library = super::LIBRARY.files().filter_map(|file| file.contents_utf8());
    let defined = texts.map(|text| &**text).chain(library).flat_map(calls);
    let known: BTreeSet<&str> = (defined.filter_map(|(name, defines)| defines.then_some(name)))
        .chain(built_in.iter().map(String::as_str))
        .collect();
    let is_only_called = |name: &str| {
        sources.lines_with(file, name).all(|(_, rest)| rest[name.len()..].starts_with('('))
    };
    let strangers = calls(line).map(|(name, _)| name).filter(|name| !known.contains(name));
    strangers.filter(|name| is_only_called(name)).find_map(|name| {
        closest(name, &known).map(|meant| format!("; is `{name}` a slip for `{meant}`?"))
    })
}
