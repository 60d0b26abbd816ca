//! One fault, and how it is shown to a designer.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::{Deserialize, Serialize};

/// A generated file can be one enormous line, which no excerpt should repeat.
const MAX_EXCERPT_CHARS: usize = 400;
const MAX_MESSAGE_CHARS: usize = 2000;

/// Whether a fault stops something from running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Severity {
    Error,
    Warning,
}

/// Something wrong in a game's files or scripts. `Display` shows it with its source excerpt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// The file, relative to the game's folder.
    pub file: String,
    /// The line, counted from 1; 0 when the fault is about the whole file.
    pub line: u32,
    /// The column in characters, counted from 1; 0 when the fault is about the whole file.
    pub column: u32,
    /// The cause.
    pub message: String,
    pub(crate) severity: Severity,
    pub(crate) excerpt: String,
    /// How many characters of the excerpt are underlined.
    pub(crate) width: u32,
    /// Lua's call stack, innermost first.
    pub(crate) traceback: Vec<String>,
    /// How many entities met this fault.
    pub(crate) count: u32,
}

impl Fault {
    /// An error about a file as a whole.
    pub(crate) fn in_file(file: &str, message: impl AsRef<str>) -> Self {
        Self {
            file: file.to_owned(),
            line: 0,
            column: 0,
            message: message.as_ref().chars().take(MAX_MESSAGE_CHARS).collect(),
            severity: Severity::Error,
            excerpt: String::new(),
            width: 0,
            traceback: Vec::new(),
            count: 1,
        }
    }

    pub(crate) fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    fn underlined_bytes(&self) -> Range<usize> {
        let byte = |chars: u32| {
            let found = self.excerpt.char_indices().nth(chars as usize);
            found.map_or(self.excerpt.len(), |(offset, _)| offset)
        };
        let start = self.column.saturating_sub(1);
        byte(start)..byte(start.saturating_add(self.width))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(self.message.as_str()));
        group = if self.line == 0 {
            group.element(Origin::path(self.file.as_str()))
        } else if self.excerpt.is_empty() {
            group.element(Origin::path(self.file.as_str()).line(self.line as usize))
        } else {
            let snippet = Snippet::source(self.excerpt.as_str())
                .path(self.file.as_str())
                .line_start(self.line as usize)
                .annotation(AnnotationKind::Primary.span(self.underlined_bytes()));
            group.element(snippet)
        };
        if self.count > 1 {
            group = group.element(Level::NOTE.message(format!("{} entities", self.count)));
        }
        if !self.traceback.is_empty() {
            let frames = self.traceback.join("\n");
            group = group.element(Level::NOTE.with_name("traceback").message(frames));
        }
        out.write_str(&Renderer::plain().render(&[group]))
    }
}

impl std::error::Error for Fault {}

/// A file's text, from which faults take their line, column and excerpt.
#[derive(Clone, Copy)]
pub struct SourceText<'a> {
    pub file: &'a str,
    pub text: &'a str,
}

impl SourceText<'_> {
    /// An error that underlines a range of bytes.
    pub fn fault_at(&self, span: Range<usize>, message: impl AsRef<str>) -> Fault {
        let start = self.text.floor_char_boundary(span.start);
        let before = &self.text[..start];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line = self.text[line_start..].lines().next().unwrap_or_default();
        let end = self.text.floor_char_boundary(span.end.min(line_start + line.len())).max(start);
        Fault {
            line: before.matches('\n').count() as u32 + 1,
            column: before[line_start..].chars().count() as u32 + 1,
            width: self.text[start..end].chars().count() as u32,
            excerpt: line.chars().take(MAX_EXCERPT_CHARS).collect(),
            ..Fault::in_file(self.file, message)
        }
    }

    /// An error that underlines a whole line, counted from 1.
    pub fn fault_on_line(&self, line: u32, message: impl AsRef<str>) -> Fault {
        let found = (line as usize).checked_sub(1).and_then(|index| self.text.lines().nth(index));
        match found {
            Some(text) => self.fault_at(self.span_of(text.trim()), message),
            None => Fault { line, column: line.min(1), ..Fault::in_file(self.file, message) },
        }
    }

    /// Where a slice of this text lies in it.
    pub fn span_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        start..start + part.len()
    }
}
