//! The docs are current, and their examples run.
//!
//! `UPDATE_DOCS=1 cargo test --release generated` writes the generated files again.

mod examples;
mod host_types;
mod lua_reference;
mod lua_types;
mod scene_reference;

use volley::internals::script::LIBRARY;

use crate::support::{Folder, Game, repository};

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
        // A module may share its name with a global, as `options` does.
        script += &format!(
            "local {0} = setmetatable(table.clone(require('volley.{0}')), {{ __index = _G['{0}'] }})\n",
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

#[test]
fn every_link_to_a_heading_finds_it() {
    let anchor = |line: &str| {
        let words = line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    for page in examples::pages() {
        let text = read(&page);
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let Some((target, wanted)) = link.split_once('#') else { continue };
            let path = std::path::Path::new(&page).with_file_name(target);
            let linked =
                if target.is_empty() { text.clone() } else { read(path.to_str().unwrap()) };
            let mut headings = linked.lines().filter(|line| line.starts_with('#'));
            assert!(headings.any(|line| anchor(line) == wanted), "{page} links to {link}");
        }
    }
}

/// These pages have tests of their own for their other examples, so `every_example_runs` skips them.
#[test]
fn the_commands_on_the_bulletml_and_co_op_pages_run() {
    let (bulletml, co_op) = (read("docs/bulletml.md"), read("docs/co-op.md"));
    let flower = bulletml.split("```xml").nth(1).unwrap().split("```").next().unwrap();
    let folder = Folder::with(&[("flower.xml", flower)]);
    let lines = bulletml.lines().chain(co_op.lines());
    for command in lines.filter_map(|line| line.strip_prefix("volley ")) {
        // These need a window, so only their flags are tried.
        let waits = command.starts_with("run") || command.starts_with("serve");
        folder.run(&format!("{command} {}", if waits { "--help" } else { "" })).ok();
    }
    assert!(folder.path("flower.png").is_file());
}
