//! Just enough of Lua's and RON's spelling to tell names and strings from comments.

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Lua,
    Ron,
}

/// Each holds a slice of the text, and so knows where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    /// A name, a keyword or a number.
    Word(&'a str),
    /// What is between a string's quotes, with any escapes as written.
    Text(&'a str),
    Mark(&'a str),
}

/// What is inside Lua's `[[...]]` or `[==[...]==]`, and what follows it.
fn long_brackets(text: &str) -> Option<(&str, &str)> {
    let after_bracket = text.strip_prefix('[')?;
    let after_level = after_bracket.trim_start_matches('=');
    let inside = after_level.strip_prefix('[')?;
    let close = format!("]{}]", &after_bracket[..after_bracket.len() - after_level.len()]);
    Some(up_to(inside, &close))
}

fn up_to<'a>(text: &'a str, end: &str) -> (&'a str, &'a str) {
    text.split_once(end).unwrap_or((text, ""))
}

fn quoted(text: &str, quote: char) -> (&str, &str) {
    let mut is_escaped = false;
    let closes = |letter: char| {
        let found = letter == quote && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        found
    };
    text.split_once(closes).unwrap_or((text, ""))
}

fn after_comment(text: &str, language: Language) -> Option<&str> {
    let (_, rest) = match (language, text.get(..2)?) {
        (Language::Lua, "--") => long_brackets(&text[2..]).unwrap_or_else(|| up_to(text, "\n")),
        (Language::Ron, "//") => up_to(text, "\n"),
        (Language::Ron, "/*") => up_to(&text[2..], "*/"),
        (Language::Ron, "#!") => up_to(text, "]"),
        _ => return None,
    };
    Some(rest)
}

pub fn tokens(text: &str, language: Language) -> Vec<Token<'_>> {
    let in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut found, mut text) = (Vec::new(), text.trim_start());
    while let Some(first) = text.chars().next() {
        let mut take = |token, (part, rest)| {
            let token: fn(_) -> _ = token;
            found.push(token(part));
            rest
        };
        let rest = if let Some(rest) = after_comment(text, language) {
            rest
        } else if let Some(parts) = long_brackets(text).filter(|_| language == Language::Lua) {
            take(Token::Text, parts)
        } else if matches!(first, '"' | '\'' | '`') {
            take(Token::Text, quoted(&text[1..], first))
        } else if in_word(first) {
            take(Token::Word, text.split_at(text.find(|it| !in_word(it)).unwrap_or(text.len())))
        } else {
            take(
                Token::Mark,
                text.split_at(if text.starts_with("..") { 2 } else { first.len_utf8() }),
            )
        };
        text = rest.trim_start();
    }
    found
}
