//! The annotations above the engine's and the standard library's Lua functions, which are the one
//! place where each is declared. These are the engine's own files, in one style, so lines will do.

use std::fmt::Write;

/// A run of `---` lines, with the line of code after it.
#[derive(Default)]
pub struct Declaration<'a> {
    pub comment: Vec<&'a str>,
    pub code: &'a str,
    /// Of the code, from 0.
    line: usize,
}

pub fn declarations(source: &str) -> Vec<Declaration<'_>> {
    let (mut found, mut comment) = (Vec::new(), Vec::new());
    for (line, text) in source.lines().map(str::trim_start).enumerate() {
        match text.strip_prefix("---") {
            Some(words) => comment.push(words),
            None if comment.is_empty() => {}
            None => {
                found.push(Declaration { comment: std::mem::take(&mut comment), code: text, line })
            }
        }
    }
    found
}

/// Splits a type, which may hold spaces within brackets or after a colon, from the words after it.
pub fn split_type(text: &str) -> (&str, &str) {
    let mut depth = 0;
    let end = text.char_indices().find(|&(at, letter)| {
        depth += i32::from("(<{".contains(letter)) - i32::from(")>}".contains(letter));
        letter == ' ' && depth == 0 && !text[..at].ends_with([':', ','])
    });
    end.map_or((text, ""), |(at, _)| (&text[..at], &text[at + 1..]))
}

impl<'a> Declaration<'a> {
    /// What follows each `@tag`.
    pub fn tagged(&self, tag: &'a str) -> impl Iterator<Item = &'a str> {
        let rest =
            move |line: &&'a str| line.strip_prefix('@')?.strip_prefix(tag)?.strip_prefix(' ');
        self.comment.iter().filter_map(rest)
    }

    /// Each `@param` or `@field` as a name, a type and a meaning.
    pub fn named(&self, tag: &'a str) -> impl Iterator<Item = (&'a str, &'a str, &'a str)> {
        self.tagged(tag)
            .filter_map(|rest| rest.split_once(' '))
            .map(|(name, rest)| (name, split_type(rest).0, split_type(rest).1))
    }

    /// A function's name as scripts write it, and its parameters.
    pub fn function(&self) -> Option<(&'a str, &'a str)> {
        let (name, rest) = self.code.strip_prefix("function ")?.split_once('(')?;
        Some((name.trim_start_matches("api."), rest.split_once(')')?.0))
    }
}

/// The types that Lua's `type` may give for a value of a declared one. Empty means any.
fn lua_types(declared: &str) -> Vec<&'static str> {
    let mut types = Vec::new();
    let mut rest = declared.trim_end_matches('?');
    while !rest.is_empty() {
        // Only a function or a table has a `|` within it, and it stands last.
        let is_whole =
            rest.starts_with("fun(") || rest.starts_with("table<") || rest.starts_with('(');
        let (first, others) = rest.split_once('|').filter(|_| !is_whole).unwrap_or((rest, ""));
        types.push(match first {
            "any" | "T" => return Vec::new(),
            "number" | "integer" => "number",
            "string" => "string",
            "boolean" => "boolean",
            _ if first == "function" || first.starts_with("fun(") => "function",
            _ => "table",
        });
        rest = others;
    }
    types
}

/// The fields of one of the classes that scripts write, each with its Lua type.
pub fn fields_of(class: &str) -> Vec<(&'static str, &'static str)> {
    let is_it =
        |it: &Declaration| it.tagged("class").any(|it| it.split([' ', ':']).any(|it| it == class));
    let found = declarations(include_str!("definitions/volley.lua")).into_iter().find(is_it);
    let fields = found.iter().flat_map(|class| class.named("field"));
    let typed = |(name, declared, _): (&'static str, _, _)| {
        Some((name.trim_end_matches('?'), *lua_types(declared).first()?))
    };
    fields.filter_map(typed).collect()
}

/// The first release took any arguments to these, so games may rely on that: they only warn.
const LENIENT: &str = "Entity:aim Entity:alive Entity:despawn Entity:fire Entity:task Task:cancel \
    Task:done Task:join bulletml clear_missiles count damage emit find find_all hud.bar hud.clear \
    hud.remove hud.text input.held input.joined input.move input.pressed input.released load_scene \
    nearest play_effect play_music play_sound players send set_component shake_screen spawn suggest \
    wait wait_for wait_until \
    ease.accelerate ease.decelerate ease.linear ease.overshoot ease.smooth formations.line \
    formations.serpent formations.stagger formations.v move.angle move.distance move.follow \
    move.linear move.orbit move.path move.sine move.to move.zigzag options.read patterns.fan \
    patterns.ring patterns.spiral patterns.stack rules.keep_players rules.lose \
    rules.wait_for_clear rules.win test.autopilot test.case test.equal test.input test.near \
    test.next_scene test.step test.step_until";

/// Parameters that catch what a caller gives beyond the declared ones.
const EXTRAS: [&str; 3] = ["extra_1", "extra_2", "extra_3"];

/// The source with checks on each declared function's arguments. They stand on the function's own
/// line, so they cost no call and move no line. The chunk's second argument is `runtime.arguments`.
pub fn with_checks(source: &str) -> String {
    let mut lines: Vec<String> = source.lines().map(str::to_owned).collect();
    for declaration in declarations(source) {
        let Some((name, parameters)) = declaration.function() else { continue };
        let is_lenient = LENIENT.split(' ').any(|lenient| lenient == name);
        let shown = name.rsplit(':').next().unwrap_or(name);
        let line = &mut lines[declaration.line];
        if !parameters.ends_with("...") {
            let count = parameters.split(',').filter(|it| !it.is_empty()).count();
            line.pop();
            let _ = write!(
                line,
                "{}{}) if {} ~= nil then arguments.too_many('{shown}', {count}, {is_lenient}) end",
                if count == 0 { "" } else { ", " },
                EXTRAS.join(", "),
                EXTRAS.join(" ~= nil or "),
            );
        }
        for (marked, declared, _) in declaration.named("param") {
            let (parameter, types) = (marked.trim_end_matches('?'), lua_types(declared));
            if types.is_empty() {
                continue;
            }
            let is_optional = marked.ends_with('?') || declared.ends_with('?');
            let tests = types.iter().map(|kind| format!("type({parameter}) ~= '{kind}'"));
            let tests: Vec<_> = is_optional
                .then(|| format!("{parameter} ~= nil"))
                .into_iter()
                .chain(tests)
                .collect();
            let expected = match declared.trim_end_matches('?') {
                "Entity" => "an entity".to_owned(),
                _ => format!("a {}", types.join(" or a ")),
            };
            let _ = write!(
                line,
                " if {} then arguments.wrong('{shown}', '{parameter}', '{expected}', {parameter}, {is_lenient}) end",
                tests.join(" and "),
            );
        }
    }
    format!("local _, arguments = ...; {}", lines.join("\n"))
}
