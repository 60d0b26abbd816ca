//! The docs are current, and their examples run.
//!
//! `UPDATE_DOCS=1 cargo test --release generated` writes the generated files again.

mod examples;
mod host_types;
mod lua_reference;
mod lua_types;
mod scene_reference;

use volley::internals::script::LIBRARY;

use crate::support::{Game, repository};

fn read(path: &str) -> String {
    std::fs::read_to_string(repository().join(path)).unwrap_or_default().replace("\r\n", "\n")
}

/// A doc comment as one line.
fn prose(doc: &str) -> String {
    doc.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn table_row(cells: &[&str]) -> String {
    format!(
        "| {} |\n",
        cells.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | ")
    )
}

fn table_head(cells: &[&str]) -> String {
    table_row(cells) + &table_row(&vec!["---"; cells.len()])
}

#[test]
fn the_generated_files_are_current() {
    let generated = [
        ("engine/script/definitions/components.lua", lua_types::file()),
        ("engine/script/definitions/functions.lua", lua_reference::definitions()),
        ("engine/script/bindings/host.lua", host_types::file()),
        (".ci/volley.yml", lua_reference::linter_list()),
        ("docs/scene-reference.md", scene_reference::page()),
        ("docs/lua-reference.md", lua_reference::page()),
    ];
    for (path, text) in generated {
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(repository().join(path), &text).unwrap();
        }
        assert!(read(path) == text, "{path} is out of date: run this test with UPDATE_DOCS=1");
    }
}

#[test]
fn every_declared_function_exists() {
    let mut script = String::from(
        "return { run = function(self) local Entity, Task = self, self:task(function() end)\n",
    );
    for file in LIBRARY.files() {
        script += &format!(
            "local {0} = require('volley.{0}')\n",
            file.path().with_extension("").display()
        );
    }
    let names = lua_reference::function_names();
    for name in &names {
        script += &format!(
            "assert(type({}) == 'function', '{name} is missing')\n",
            name.replace(':', ".")
        );
    }
    Game::scripted("", &(script + "end }")).run(1);
    assert!(names.contains(&"move.sine") && names.contains(&"Entity:fire"));
}

#[test]
fn the_readme_links_every_page_and_every_link_leads_somewhere() {
    for page in examples::pages() {
        let (text, folder) = (read(&page), repository().join(&page).with_file_name(""));
        assert!(
            page == "README.md" || read("README.md").contains(&format!("({page})")),
            "the README does not link {page}"
        );
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(folder.join(target).exists(), "{page} links to {target}");
        }
    }
}
