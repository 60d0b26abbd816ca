//! The text that the running scripts were compiled from, and faults placed within it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use super::syntax::{Syntax, SyntaxCache};
use crate::assets::script_path;
use crate::diagnostics::{Fault, SourceText};

/// The standard library: `require("volley.move")` is `move.lua` here.
pub static LIBRARY: include_dir::Dir =
    include_dir::include_dir!("$CARGO_MANIFEST_DIR/engine/script/library/volley");
pub const LIBRARY_PREFIX: &str = "volley/";
/// Endless recursion leaves thousands, all alike.
const MAX_FRAMES: usize = 20;

/// A saved file takes its place here only once it has loaded.
#[derive(Clone, Default)]
pub struct Sources(pub BTreeMap<String, Arc<str>>);

/// Which text of each file is to run. It lasts from scene to scene.
#[derive(Clone, Default)]
pub struct Saves {
    /// Saved files that could not be loaded yet.
    pub waiting: BTreeSet<String>,
    pub last_good: BTreeMap<String, Arc<str>>,
}

/// Splits `file:line` off the front of a message or a traceback's frame.
pub fn split_place(text: &str) -> Option<(&str, u32, &str)> {
    let (file, rest) = text.split_once(':')?;
    let digits = rest.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(rest.len());
    Some((file, rest[..digits].parse().ok()?, rest[digits..].trim_start_matches([':', ' '])))
}

/// Luau's words for the limits that it meets name neither the limit nor the likely cause.
fn explained(message: &str) -> &str {
    match message {
        "not enough memory" => super::watchdog::REFUSED,
        "stack overflow" | "C stack overflow" => {
            "stack overflow: calls nest too deeply, and the script is stopped. Does a function call itself for ever?"
        }
        other => other,
    }
}

/// `lib.patterns`, `lib/patterns` and `lib/patterns.lua` are all `scripts/lib/patterns.lua`.
/// The second path is for when that is missing: `scripts/lib/patterns/init.lua`.
pub fn module_path(name: &str) -> Result<(String, Option<String>), String> {
    let stem = name.strip_suffix(".lua").unwrap_or(name);
    let file = if stem.contains(['/', '\\']) {
        format!("{stem}.lua")
    } else {
        format!("{}.lua", stem.replace('.', "/"))
    };
    if file.starts_with(LIBRARY_PREFIX) {
        return Ok((file, None));
    }
    let path = script_path(&file)?;
    let in_folder = path.strip_suffix(".lua").map(|folder| format!("{folder}/init.lua"));
    Ok((path, in_folder))
}

impl Sources {
    pub fn text<'a>(&'a self, path: &'a str) -> SourceText<'a> {
        SourceText { file: path, text: self.0.get(path).map_or("", |text| text) }
    }

    /// The file that `require` gives for a name, if it is here or in the standard library.
    pub fn module(&self, name: &str, parsed: &SyntaxCache) -> Option<Rc<Syntax>> {
        let (path, in_folder) = module_path(name).ok()?;
        if let Some(file) = path.strip_prefix(LIBRARY_PREFIX) {
            return Some(parsed.get(&path, &LIBRARY.get_file(file)?.contents_utf8()?.into()));
        }
        let (path, text) =
            self.0.get_key_value(&path).or_else(|| self.0.get_key_value(&in_folder?))?;
        Some(parsed.get(path, text))
    }

    /// A fault from what Lua said. It lies where the message says if that is one of the game's
    /// files, and else on the innermost such frame. `assigned` names a field whose bad value was
    /// noticed later: the fault then moves to where that is next assigned.
    pub fn fault(
        &self,
        parsed: &SyntaxCache,
        script: &str,
        message: &str,
        traceback: &str,
        assigned: Option<&str>,
    ) -> Fault {
        let is_ours = |file: &str| file.starts_with("runtime/") || file.starts_with(LIBRARY_PREFIX);
        let is_theirs = |file: &str| self.0.contains_key(file);
        let frames: Vec<_> = traceback
            .lines()
            .filter_map(split_place)
            .filter(|(file, ..)| is_theirs(file))
            .take(MAX_FRAMES)
            .collect();
        let (mut place, mut message) = (None, message);
        while let Some((file, line, rest)) =
            split_place(message).filter(|(file, ..)| is_ours(file) || is_theirs(file))
        {
            place = is_theirs(file).then_some((file, line)).or(place);
            message = rest;
        }
        let innermost = frames.first().map(|(file, line, _)| (*file, *line));
        let (file, mut line) = place.or(innermost).unwrap_or((script, 1));
        if let Some((field, text)) = assigned.zip(self.0.get(file)) {
            let lines = parsed.get(file, text).lines_assigning(field);
            line = lines
                .iter()
                .find(|number| **number >= line)
                .or(lines.first())
                .copied()
                .unwrap_or(line);
        }
        let message = message.split("\nstack traceback:").next().unwrap_or_default();
        let mut fault = self.text(file).fault_on_line(line, explained(message));
        fault.traceback = frames
            .iter()
            .map(|(file, line, name)| format!("{file}:{line} {name}").trim_end().to_owned())
            .collect();
        if assigned.is_some() {
            fault.traceback = vec![format!("{file}:{line}")];
        }
        fault
    }
}
