//! Reading Lua without running it, with full_moon.
//!
//! Whatever changes play reads only tokens, which every file has. An outline is for hints, and a
//! file that has none still runs.

mod outline;
mod stack;
mod tokens;
mod walk;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

pub use outline::{Access, Outline, Usage, Value};
pub use stack::on_large_stack;
pub use tokens::{Kind, Token};

/// Parsing more would hold up a tick, and a file this long is data.
pub const MAX_PARSED_BYTES: usize = 256 << 10;
/// One version of one file. Each reading of it is made when it is first asked for.
pub struct Syntax {
    pub text: Arc<str>,
    tokens: OnceCell<Vec<tokens::Stored>>,
    outline: OnceCell<Option<Outline>>,
}

impl Syntax {
    pub fn new(text: Arc<str>) -> Self {
        Self { text, tokens: OnceCell::new(), outline: OnceCell::new() }
    }

    /// Each token, with the `N - 1` that follow it. Past the end of the file those are empty.
    pub fn windows<const N: usize>(&self) -> impl Iterator<Item = [Token<'_>; N]> {
        let stored = self.tokens.get_or_init(|| tokens::read(&self.text));
        let at = |index: usize| stored.get(index).map_or(Token::END, |it| it.within(&self.text));
        (0..stored.len()).map(move |first| std::array::from_fn(|offset| at(first + offset)))
    }

    /// The lines on which a word is a name or a whole string, once for each time.
    pub fn lines_with(&self, word: &str) -> impl Iterator<Item = u32> {
        self.windows().filter(move |[token]| token.text == word).map(|[token]| token.line)
    }

    /// The lines that assign to a field of this name.
    pub fn lines_assigning(&self, field: &str) -> Vec<u32> {
        let mut lines = Vec::new();
        // A list of targets ends with the next `=` on its line.
        let mut named_on = None;
        for [token] in self.windows() {
            let is_comparison = matches!(token.text, "==" | "~=" | "<=" | ">=");
            if token.text == field {
                named_on = Some(token.line);
            } else if token.kind == Kind::Symbol && token.text.ends_with('=') {
                lines.extend(named_on.take().filter(|line| *line == token.line && !is_comparison));
            }
        }
        lines
    }

    /// Each `name` in `self:name(...)`.
    pub fn methods_called(&self) -> impl Iterator<Item = &str> {
        self.windows().filter_map(|[receiver, colon, name, next]| {
            let has_arguments = next.kind == Kind::Text || next.is_any(&["(", "{", "<"]);
            (receiver.is("self") && colon.is(":") && has_arguments).then_some(name.text)
        })
    }

    /// Each `name` in `function Table:name`, with the line on which that function begins.
    pub fn methods_defined(&self) -> impl Iterator<Item = (&str, u32)> {
        let mut began_on = None;
        self.windows().filter_map(move |[token, next]| {
            if token.is("function") {
                began_on = Some(token.line);
            } else if token.kind != Kind::Name && !token.is(".") {
                return began_on.take().filter(|_| token.is(":")).map(|line| (next.text, line));
            }
            None
        })
    }

    /// `None` for a file that is very long, or that either Luau or full_moon refuses.
    pub fn outline(&self) -> Option<&Outline> {
        self.outline.get_or_init(|| with_tree(&self.text, walk::outline_of)).as_ref()
    }
}

/// full_moon recurses with no limit, and with large frames. So it is given only what is within
/// Luau's limit on nesting, and a stack of its own.
pub fn with_tree<T: Send>(text: &str, read: fn(&full_moon::ast::Ast) -> T) -> Option<T> {
    // A web page has no such stack, and its players need no hints.
    if cfg!(target_os = "emscripten") {
        return None;
    }
    // Luau stops reading at a NUL, and so says nothing of what follows one.
    if text.len() > MAX_PARSED_BYTES || text.contains('\0') {
        return None;
    }
    on_large_stack(|| {
        mlua::chunk::Compiler::new().set_optimization_level(0).compile(text).ok()?;
        Some(read(&full_moon::parse(text).ok()?))
    })?
}

/// The last version of each file that has been read.
#[derive(Clone, Default)]
pub struct SyntaxCache(RefCell<BTreeMap<String, Rc<Syntax>>>);

impl SyntaxCache {
    pub fn get(&self, path: &str, text: &Arc<str>) -> Rc<Syntax> {
        let mut files = self.0.borrow_mut();
        match files.get(path) {
            Some(known) if Arc::ptr_eq(&known.text, text) || known.text == *text => known.clone(),
            _ => {
                let syntax = Rc::new(Syntax::new(text.clone()));
                files.insert(path.to_owned(), syntax.clone());
                syntax
            }
        }
    }
}
