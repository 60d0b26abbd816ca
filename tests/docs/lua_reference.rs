//! `docs/lua-reference.md`, from the annotations that editors read.

use volley::internals::script::declarations::{Declaration, declarations, split_type};
use volley::internals::script::{LIBRARY, OPTION_TABLES, api_files};

use super::scene_reference::fields_table;
use super::{prose, read, table_head, table_row};

/// How the reference shows a declaration.
trait Entry {
    fn doc(&self) -> String;
    fn function_entry(&self, name: &str) -> String;
    fn entry(&self) -> String;
}

impl Entry for Declaration<'_> {
    fn doc(&self) -> String {
        let words: Vec<_> =
            self.comment.iter().copied().filter(|line| !line.starts_with('@')).collect();
        prose(&words.join(" "))
    }

    fn function_entry(&self, name: &str) -> String {
        let parameters: Vec<_> =
            self.named("param").map(|(name, kind, _)| format!("{name}: {kind}")).collect();
        let results: Vec<_> = self.tagged("return").map(|rest| split_type(rest).0).collect();
        let arrow =
            if results.is_empty() { String::new() } else { format!(" -> {}", results.join(", ")) };
        let mut text =
            format!("\n**`{name}({}){arrow}`**\n\n{}\n", parameters.join(", "), self.doc());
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
            self.doc() + "\n",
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
        match (self.function().map(|(name, _)| name), global.or(class)) {
            (Some(name), _) => self.function_entry(name),
            (_, Some(name)) => format!("\n### {name}\n{body}"),
            _ if self.code.ends_with(" = {}") => body,
            _ => String::new(),
        }
    }
}

const VALUES: &str = "engine/script/definitions/volley.lua";

fn library() -> Vec<(String, &'static str)> {
    let mut modules: Vec<_> = LIBRARY.files().collect();
    modules.sort_by_key(|file| file.path());
    let name = |path: &std::path::Path| path.with_extension("").display().to_string();
    modules.into_iter().map(|file| (name(file.path()), file.contents_utf8().unwrap())).collect()
}

fn functions_in(source: &str) -> Vec<Declaration<'_>> {
    declarations(source).into_iter().filter(|each| each.function().is_some()).collect()
}

fn built_in_functions() -> Vec<Declaration<'static>> {
    api_files().iter().flat_map(|file| functions_in(file.contents_utf8().unwrap())).collect()
}

pub fn function_names() -> Vec<&'static str> {
    let library = library().into_iter().flat_map(|(_, source)| functions_in(source));
    built_in_functions().into_iter().chain(library).map(|each| each.function().unwrap().0).collect()
}

/// `definitions/functions.lua`, for editors.
pub fn definitions() -> String {
    let mut text = String::from(
        "---@meta\n--# selene: allow(unused_variable, unscoped_variables, incorrect_standard_library_use)\n\
        -- Generated from runtime/api/ by the engine's tests; do not edit.\n\n\
        ---@class Entity\nlocal Entity = {}\n\n---@class Task\nlocal Task = {}\n",
    );
    for declaration in built_in_functions() {
        let (name, parameters) = declaration.function().unwrap();
        text += &format!(
            "\n---{}\nfunction {name}({parameters}) end\n",
            declaration.comment.join("\n---")
        );
    }
    text
}

/// The globals that selene allows.
pub fn linter_list() -> String {
    const ATAN: &str = "  math.atan:\n    args:\n      - type: number\n      - type: number\n        required: false\n";
    let (values, functions) = (read(VALUES), built_in_functions());
    let values =
        declarations(&values).into_iter().filter_map(|it| Some(it.code.split_once(" = ")?.0));
    let functions = functions.iter().map(|each| each.function().unwrap().0);
    let mut names: Vec<_> =
        values.chain(functions).filter(|name| !name.contains([':', '.'])).collect();
    names.sort_unstable();
    let entries: String = names.iter().map(|name| format!("  {name}:\n    any: true\n")).collect();
    format!(
        "# The globals that selene allows. Generated by the tests; do not edit.\nbase: luau\nglobals:\n{entries}{ATAN}"
    )
}

pub fn page() -> String {
    let mut text = String::from(
        "# Lua reference\n\n<!-- Generated from the annotations in engine/script/ by the tests; do not edit. -->\n\n\
        Every name that scripts get. [Scripts](scripts.md) explains how they fit together, and the\n\
        [scene reference](scene-reference.md) has the fields of the components, `game` and `camera`.\n",
    );
    text += "\n## Tables and values\n";
    text.extend(declarations(&read(VALUES)).iter().map(Entry::entry));
    text += "\n## Functions\n";
    for source in api_files().iter().map(|file| file.contents_utf8().unwrap()) {
        let heading = source.lines().next().unwrap().trim_matches(['-', ' ', '.']);
        text += &format!("\n### {heading}\n");
        text.extend(functions_in(source).iter().map(Entry::entry));
    }
    for (name, source) in library() {
        text += &format!("\n## `require(\"volley.{name}\")`\n");
        text.extend(declarations(source).iter().map(Entry::entry));
    }
    text += "\n## Option tables\n";
    for (name, schema) in OPTION_TABLES {
        text += &format!("\n### {name}\n\n{}\n\n{}", prose(schema.doc), fields_table(schema));
    }
    text
}
