//! One number in one version of a file, and the file with another value in its place.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::notation::Notation;
use crate::assets::{Bytes, Content, Save, text_of};
use crate::scene::literals::Literal;
use crate::schema::Kind;
use crate::script::syntax::Syntax;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// How many points of dragging double a number.
const POINTS_TO_DOUBLE: f64 = 100.0;
/// Small whole numbers step no more slowly than this, for each point.
const SLOWEST_WHOLE: f64 = 0.1;

/// A file as it is on the disk, and as the engine reads it.
pub struct File {
    pub path: String,
    pub bytes: Bytes,
    pub text: Arc<str>,
    /// Where each line begins, in `text` and in `bytes`. Within a line the two are alike.
    lines: Vec<(usize, usize)>,
}

impl File {
    /// `None` unless it is text.
    pub fn of(path: &str, content: &Content) -> Option<Arc<Self>> {
        let (text, bytes) = (text_of(path, content).ok()?, content.clone().ok()?);
        let mut in_bytes =
            if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        let (mut in_text, mut lines) = (0, Vec::new());
        for line in text.split('\n') {
            lines.push((in_text, in_bytes));
            let is_crlf = bytes[in_bytes + line.len()..].starts_with(b"\r\n");
            in_text += line.len() + 1;
            in_bytes += line.len() + 1 + usize::from(is_crlf);
        }
        Some(Arc::new(Self { path: path.to_owned(), bytes, text, lines }))
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }
}

#[derive(Clone)]
pub struct Number {
    pub label: String,
    pub file: Arc<File>,
    pub line: u32,
    /// In the file's bytes.
    pub span: Range<usize>,
    pub value: f64,
    in_text: Range<usize>,
    kind: Kind,
    notation: Notation,
}

impl Number {
    pub(super) fn new(file: &Arc<File>, Literal { span, label, kind }: Literal) -> Option<Self> {
        let (value, notation) = Notation::read(file.text.get(span.clone())?)?;
        let line = file.lines.partition_point(|(start, _)| *start <= span.start);
        let (in_text, in_bytes) = file.lines[line - 1];
        let start = in_bytes + span.start - in_text;
        let (file, line) = (file.clone(), line as u32);
        Some(Self {
            label,
            file,
            line,
            span: start..start + span.len(),
            value,
            in_text: span,
            kind,
            notation,
        })
    }

    /// What is before it on its line, the literal itself, and what is after it.
    pub fn in_line(&self) -> [&str; 3] {
        let (text, start) = (&self.file.text, self.file.lines[self.line as usize - 1].0);
        let after = text[self.in_text.end..].split('\n').next().unwrap_or_default();
        [&text[start..self.in_text.start], &text[self.in_text.clone()], after]
    }

    /// Whether a fraction is of no use where it stands.
    pub fn is_whole(&self) -> bool {
        matches!(self.kind, Kind::Whole(..)) || self.notation.is_whole()
    }

    pub fn range(&self) -> RangeInclusive<f64> {
        let (min, max) = self.kind.bounds().or(Kind::REAL.bounds()).unwrap_or_default();
        // The least number above 0 is no value to drag to, and takes 40 digits to write.
        let min = if min > 0.0 { min.max(0.1_f64.powi(self.decimals() as i32)) } else { min };
        (min * 1e15).round() / 1e15..=max
    }

    /// How many decimals a drag gives it: enough for two digits, and for those that it has. One
    /// that is written whole stays so unless fractions are known to be of use.
    pub fn decimals(&self) -> usize {
        if self.is_whole() || self.notation.looks_whole() && matches!(self.kind, Kind::Any) {
            return 0;
        }
        let size = if self.value == 0.0 { 0.1 } else { self.value.abs() };
        let for_two_digits = (0..15).find(|places| size * 10_f64.powi(*places) >= 9.999_999);
        (for_two_digits.unwrap_or(15) as usize).max(self.notation.decimals)
    }

    /// How much it changes for each point that it is dragged.
    pub fn speed(&self) -> f64 {
        let step = 0.1_f64.powi(self.decimals() as i32);
        let slowest = if self.value == 0.0 && step < 1.0 { step } else { step * SLOWEST_WHOLE };
        (self.value.abs() / POINTS_TO_DOUBLE).max(slowest)
    }

    /// The nearest value that it may have.
    pub fn allowed(&self, value: f64) -> f64 {
        let (min, max) = self.kind.bounds().or(Kind::REAL.bounds()).unwrap_or_default();
        match value {
            _ if value == self.value || value.is_nan() => self.value,
            _ if self.is_whole() => value.round().clamp(min.ceil(), max.floor()),
            _ => value.clamp(min, max),
        }
    }

    /// A value in the notation that this number has.
    pub fn written(&self, value: f64) -> String {
        match self.allowed(value) {
            value if value == self.value => self.in_line()[1].to_owned(),
            value => self.notation.write(value),
        }
    }

    /// Reads a number that was typed, in any notation.
    pub fn parse(typed: &str) -> Option<f64> {
        Notation::read(typed.trim()).map(|(value, _)| value)
    }

    /// The file with another value here, and every other byte as it was.
    pub fn with(&self, value: f64) -> Save {
        let (mut literal, [before, ..]) = (self.written(value), self.in_line());
        let is_negative = literal.starts_with('-');
        if is_negative && self.is_base_of_power() {
            // `-2 ^ n` would negate the power.
            literal = format!("({literal})");
        } else if is_negative && before.ends_with('-')
            || !is_negative && before.ends_with(|last: char| last.is_alphanumeric() || last == '_')
        {
            // `a--1` would begin a comment, and `return1` is a name.
            literal.insert(0, ' ');
        }
        let bytes = &self.file.bytes;
        let parts = [&bytes[..self.span.start], literal.as_bytes(), &bytes[self.span.end..]];
        Save { path: self.file.path.clone(), content: Ok(parts.concat().into()) }
    }

    fn is_base_of_power(&self) -> bool {
        let rest = &self.file.text[self.in_text.end..];
        // Only a comment can stand between the two, so most numbers need no lexer.
        rest.trim_start().starts_with(['^', '-'])
            && Syntax::new(rest.into()).windows().next().is_some_and(|[next]| next.is("^"))
    }
}
