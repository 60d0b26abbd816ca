//! The text that the running scripts were compiled from, and faults placed within it.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::diagnostics::{Fault, SourceText};

/// Endless recursion leaves thousands, all alike.
const MAX_FRAMES: usize = 20;

/// A saved file takes its place here only once it has loaded.
#[derive(Clone, Default)]
pub struct Sources(pub BTreeMap<String, Arc<str>>);

/// Splits `file:line` off the front of a message or a traceback's frame.
fn split_place(text: &str) -> Option<(&str, u32, &str)> {
    let (file, rest) = text.split_once(':')?;
    let digits = rest.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(rest.len());
    Some((file, rest[..digits].parse().ok()?, rest[digits..].trim_start_matches([':', ' '])))
}

/// Luau's words for the limits that it meets name neither the limit nor the likely cause.
fn explained(message: &str) -> &str {
    match message {
        "not enough memory" => super::memory::REFUSED,
        "stack overflow" | "C stack overflow" => {
            "stack overflow: calls nest too deeply, and the script is stopped. Does a function call itself for ever?"
        }
        other => other,
    }
}

pub fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn is_word_at(line: &str, at: usize, word: &str) -> bool {
    !line[..at].ends_with(is_letter) && !line[at + word.len()..].starts_with(is_letter)
}

impl Sources {
    pub fn text<'a>(&'a self, path: &'a str) -> SourceText<'a> {
        SourceText { file: path, text: self.0.get(path).map_or("", |text| text) }
    }

    /// The lines, from 1, on which a word stands outside a comment, once for each time.
    pub fn lines_with<'a>(
        &'a self,
        path: &'a str,
        word: &'a str,
    ) -> impl Iterator<Item = (u32, &'a str)> {
        (1..).zip(self.text(path).text.lines()).flat_map(move |(number, line)| {
            let code = line.split("--").next().unwrap_or_default();
            let found = code.match_indices(word).filter(move |(at, _)| is_word_at(code, *at, word));
            found.map(move |(at, _)| (number, &code[at..]))
        })
    }

    /// A fault from what Lua said. It lies where the message says if that is one of the game's
    /// files, and else on the innermost such frame. `assigned` names a field whose bad value was
    /// noticed later: the fault then moves to where that is next assigned.
    pub fn fault(
        &self,
        script: &str,
        message: &str,
        traceback: &str,
        assigned: Option<&str>,
    ) -> Fault {
        let is_ours = |file: &str| file.starts_with("runtime/") || file.starts_with("volley/");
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
        if let Some(field) = assigned {
            let assigns = |(_, rest): &(u32, &str)| rest.contains('=') && !rest.contains("==");
            let lines: Vec<u32> =
                self.lines_with(file, field).filter(assigns).map(|(number, _)| number).collect();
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
