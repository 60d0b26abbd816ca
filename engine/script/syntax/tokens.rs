//! A file's tokens, without its comments. full_moon's lexer does not recurse, and reads on after
//! an error, so any text has them.

use std::ops::Range;

use full_moon::LuaVersion;
use full_moon::tokenizer::{
    InterpolatedStringKind, Lexer, LexerResult, Position, StringLiteralQuoteType, TokenType,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Name,
    Number,
    /// What is between a string's quotes, with any escapes as written.
    Text,
    /// The text before, between or after the values in an interpolated string.
    Piece,
    /// A keyword, an operator, or a character that Luau has no use for.
    Symbol,
}

/// Its text is a slice of the file's, and so knows where it is.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub line: u32,
}

impl Token<'_> {
    pub const END: Self = Self { kind: Kind::Symbol, text: "", line: 0 };

    /// Whether it is this name or symbol, and not a string that spells it.
    pub fn is(&self, code: &str) -> bool {
        self.text == code && matches!(self.kind, Kind::Name | Kind::Symbol)
    }

    pub fn is_any(&self, codes: &[&str]) -> bool {
        codes.iter().any(|code| self.is(code))
    }
}

pub(super) struct Stored {
    kind: Kind,
    span: Range<u32>,
    line: u32,
}

impl Stored {
    fn new(kind: Kind, (start, end): (Position, Position), quotes: usize) -> Self {
        let span = (start.bytes() + quotes) as u32..end.bytes().saturating_sub(quotes) as u32;
        Self { kind, span, line: start.line() as u32 }
    }

    pub fn within<'a>(&self, text: &'a str) -> Token<'a> {
        let text = text.get(self.span.start as usize..self.span.end as usize).unwrap_or_default();
        Token { kind: self.kind, text, line: self.line }
    }
}

pub(super) fn read(text: &str) -> Vec<Stored> {
    let (mut lexer, mut found) = (Lexer::new_lazy(text, LuaVersion::luau()), Vec::new());
    while let Some(result) = lexer.process_next() {
        let token = match result {
            LexerResult::Ok(token) | LexerResult::Recovered(token, _) => token,
            LexerResult::Fatal(errors) => {
                found.extend(errors.first().map(|it| Stored::new(Kind::Symbol, it.range(), 0)));
                continue;
            }
        };
        let (kind, quotes) = match token.token_type() {
            TokenType::Identifier { .. } => (Kind::Name, 0),
            TokenType::Number { .. } => (Kind::Number, 0),
            TokenType::Symbol { .. } => (Kind::Symbol, 0),
            TokenType::StringLiteral {
                quote_type: StringLiteralQuoteType::Brackets,
                multi_line_depth,
                ..
            } => (Kind::Text, multi_line_depth + 2),
            TokenType::StringLiteral { .. }
            | TokenType::InterpolatedString { kind: InterpolatedStringKind::Simple, .. } => {
                (Kind::Text, 1)
            }
            TokenType::InterpolatedString { .. } => (Kind::Piece, 1),
            _ => continue,
        };
        found.push(Stored::new(kind, (token.start_position(), token.end_position()), quotes));
    }
    found
}
