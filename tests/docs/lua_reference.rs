//! `docs/lua-reference.md`, from the annotations that editors read.

use volley::internals::script::{LIBRARY, OPTION_TABLES};

use super::scene_reference::fields_table;
use super::{prose, read, table_head, table_row};

/// A run of `---` lines, with the line of code after it.
#[derive(Default)]
struct Declaration {
    doc: String,
    tags: Vec<(String, String)>,
    code: String,
}

fn declarations(source: &str) -> Vec<Declaration> {
    let (mut found, mut current) = (Vec::new(), Declaration::default());
    for line in source.lines() {
        match line.strip_prefix("---").map(|rest| (rest, rest.strip_prefix('@'))) {
            Some((_, Some(tag))) => current
                .tags
                .extend(tag.split_once(' ').map(|(name, rest)| (name.into(), rest.into()))),
            Some((words, None)) => current.doc += &format!("{words} "),
            None if current.doc.is_empty() && current.tags.is_empty() => {}
            None => found.push(Declaration { code: line.into(), ..std::mem::take(&mut current) }),
        }
    }
    found
}

/// Splits a type, which may hold spaces within brackets or after a colon, from the words after it.
fn split_type(text: &str) -> (&str, &str) {
    let mut depth = 0;
    let end = text.char_indices().find(|&(at, letter)| {
        depth += i32::from("(<{".contains(letter)) - i32::from(")>}".contains(letter));
        letter == ' ' && depth == 0 && !text[..at].ends_with([':', ','])
    });
    end.map_or((text, ""), |(at, _)| (&text[..at], &text[at + 1..]))
}

impl Declaration {
    fn tagged<'a>(&'a self, wanted: &'a str) -> impl Iterator<Item = &'a str> {
        self.tags.iter().filter(move |(name, _)| name == wanted).map(|(_, rest)| &**rest)
    }

    /// Each `@param` or `@field` as a name, a type and a meaning.
    fn named<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = (&'a str, &'a str, &'a str)> {
        self.tagged(tag)
            .filter_map(|rest| rest.split_once(' '))
            .map(|(name, rest)| (name, split_type(rest).0, split_type(rest).1))
    }

    fn function_name(&self) -> Option<&str> {
        Some(self.code.strip_prefix("function ")?.split_once('(')?.0)
    }

    fn function_entry(&self, name: &str) -> String {
        let parameters: Vec<_> =
            self.named("param").map(|(name, kind, _)| format!("{name}: {kind}")).collect();
        let results: Vec<_> = self.tagged("return").map(|rest| split_type(rest).0).collect();
        let arrow =
            if results.is_empty() { String::new() } else { format!(" -> {}", results.join(", ")) };
        let mut text =
            format!("\n**`{name}({}){arrow}`**\n\n{}\n", parameters.join(", "), prose(&self.doc));
        let returned = self.tagged("return").filter_map(|rest| split_type(rest).1.split_once(' '));
        let notes = self
            .named("param")
            .map(|(name, _, meaning)| (name.trim_end_matches('?'), meaning))
            .chain(returned);
        let notes: String = notes
            .filter(|(_, meaning)| !meaning.is_empty())
            .map(|(name, meaning)| format!("- `{name}`: {meaning}\n"))
            .collect();
        if !notes.is_empty() {
            text += &format!("\n{notes}");
        }
        text
    }

    fn entry(&self) -> String {
        let global =
            self.code.split_once(" = ").map(|(name, _)| name).filter(|name| !name.contains(' '));
        let class = self.tagged("class").next().and_then(|rest| {
            rest.trim_start_matches("(exact) ").trim_start_matches("(partial) ").split(':').next()
        });
        let rows = self.named("field").filter(|(name, ..)| !name.starts_with('['));
        let rows: String = rows
            .map(|(name, kind, meaning)| {
                table_row(&[&format!("`{name}`"), &format!("`{kind}`"), meaning])
            })
            .collect();
        let paragraphs = [
            prose(&self.doc) + "\n",
            if rows.is_empty() {
                "\n".into()
            } else {
                table_head(&["field", "type", "meaning"]) + &rows
            },
        ];
        let body: String = paragraphs
            .iter()
            .filter(|text| *text != "\n")
            .map(|text| format!("\n{text}"))
            .collect();
        match (self.function_name(), global.or(class)) {
            (Some(name), _) => self.function_entry(name),
            (_, Some(name)) => format!("\n### {name}\n{body}"),
            _ if self.code.ends_with(" = {}") => body,
            _ => String::new(),
        }
    }
}

/// Each source of declarations, with its heading.
fn sources() -> Vec<(String, String)> {
    let mut modules: Vec<_> = LIBRARY.files().collect();
    modules.sort_by_key(|file| file.path());
    let modules = modules.into_iter().map(|file| {
        (
            format!("`require(\"volley.{}\")`", file.path().with_extension("").display()),
            file.contents_utf8().unwrap().to_owned(),
        )
    });
    [("Built in".to_owned(), read("engine/script/definitions/volley.lua"))]
        .into_iter()
        .chain(modules)
        .collect()
}

pub fn function_names() -> Vec<String> {
    let all = sources().into_iter().flat_map(|(_, source)| declarations(&source));
    all.filter_map(|each| each.function_name().map(str::to_owned)).collect()
}

pub fn page() -> String {
    let mut text = String::from(
        "# Lua reference\n\n<!-- Generated from the annotations in engine/script/ by the tests; do not edit. -->\n\n\
        Every name that scripts get. [Scripts](scripts.md) explains how they fit together, and the\n\
        [scene reference](scene-reference.md) has the fields of the components, `game` and `camera`.\n",
    );
    for (heading, source) in sources() {
        text += &format!("\n## {heading}\n");
        let mut under_a_class = false;
        for declaration in declarations(&source) {
            let is_global_function =
                declaration.function_name().is_some_and(|name| !name.contains([':', '.']));
            if is_global_function && under_a_class {
                text += "\n### Functions\n";
            }
            under_a_class = declaration.function_name().is_none() || !is_global_function;
            text += &declaration.entry();
        }
    }
    text += "\n## Option tables\n";
    for (name, schema) in OPTION_TABLES {
        text += &format!("\n### {name}\n\n{}\n\n{}", prose(schema.doc), fields_table(schema));
    }
    text
}
