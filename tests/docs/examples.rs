//! Runs the examples in the docs.
//!
//! A block after `<!-- file: PATH -->` is written there, and every scene of the page so far is
//! played. The `volley` commands in a `sh` block are run, or only parsed if they would not end.
//! A page whose examples need more than that has a test of its own, which includes the page.

use std::collections::BTreeSet;

use clap::Parser;
use volley::internals::assets::FileSource;
use volley::internals::commands::Cli;
use volley::internals::platform::disk::Folder as Disk;
use volley::internals::platform::game::Game;
use volley::internals::sim::{Autopilot, Sim};

use super::read;
use crate::support::{Folder, Ran, assert_contains, repository, skip};

const TICKS: u32 = 600;

pub fn pages() -> Vec<String> {
    let pages = Disk { root: repository().canonicalize().unwrap() }.list("docs");
    pages.into_iter().filter(|path| path.ends_with(".md")).chain(["README.md".into()]).collect()
}

struct Block<'a> {
    file: Option<&'a str>,
    language: &'a str,
    code: &'a str,
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let parts: Vec<&str> = page.split("```").collect();
    let pairs = parts.chunks_exact(2).map(|pair| {
        let (language, code) = pair[1].split_once('\n').unwrap();
        let marker = pair[0].trim_end().rsplit('\n').next().unwrap();
        Block {
            file: marker.strip_prefix("<!-- file: ").and_then(|rest| rest.strip_suffix(" -->")),
            language,
            code,
        }
    });
    pairs.collect()
}

/// Returns the files that it read.
fn play(folder: &Folder, scene: &str, page: &str) -> Vec<String> {
    let game = Game::at(&folder.path(scene)).unwrap();
    let mut sim = Sim::start(game.source, &game.start)
        .unwrap_or_else(|stalled| panic!("{page}: {}", stalled.faults[0]));
    for _ in 0..TICKS {
        let input = Autopilot::input(&sim.world(), 1);
        sim.step(&input.into());
    }
    if let Some(fault) = sim.faults().iter().next() {
        panic!("{page}: {fault}");
    }
    sim.files().known().keys().cloned().collect()
}

fn run_command(line: &str, folder: &Folder, page: &str) {
    let words: Vec<&str> = line.split(['#', '>', '|']).next().unwrap().split_whitespace().collect();
    if let Err(error) = Cli::try_parse_from(&words) {
        assert!(!error.use_stderr(), "{page}: {line}\n{error}");
    }
    let ends = matches!(words.get(1), Some(&("sim" | "new" | "check" | "test" | "dodge")))
        && !words.contains(&"--watch")
        || words.contains(&"--verify");
    if ends {
        let ran = folder.run(&words[1..].join(" "));
        assert_eq!(ran.status, 0, "{page}: {line}\n{}{}", ran.stdout, ran.stderr);
    }
}

fn run_page(page: &str, text: &str, folder: &Folder) {
    let (mut scenes, mut unread) = (BTreeSet::new(), BTreeSet::new());
    let blocks = blocks(text);
    for (index, &Block { file, language, code }) in blocks.iter().enumerate() {
        if let Some(file) = file {
            folder.write(file, code);
            unread.extend(
                ["scripts/", "scenes/"].iter().any(|top| file.starts_with(top)).then_some(file),
            );
            scenes.extend((file.starts_with("scenes/") && file.ends_with(".ron")).then_some(file));
            // A file may come just before one that the examples have named.
            let next = blocks.get(index + 1).and_then(|block| block.file);
            if next.is_some_and(|next| {
                let name = next.split_once('/').map_or(next, |(_, name)| name);
                !folder.path(next).exists()
                    && blocks[..=index].iter().any(|it| it.code.contains(name))
            }) {
                continue;
            }
            for read in scenes.iter().flat_map(|scene| play(folder, scene, page)) {
                unread.remove(&*read);
            }
        } else {
            assert!(
                ["sh", "text"].contains(&language),
                "{page} has an example that no test runs:\n{code}"
            );
            let commands =
                code.lines().filter(|line| language == "sh" && line.starts_with("volley"));
            commands.for_each(|line| run_command(line, folder, page));
        }
    }
    assert!(unread.is_empty(), "{page}: no scene uses {unread:?}");
}

#[test]
fn every_example_runs() {
    let tests = Disk { root: repository().join("tests").canonicalize().unwrap() };
    let test_sources: String = tests
        .list("")
        .iter()
        .filter(|path| path.ends_with(".rs"))
        .map(|path| read(&format!("tests/{path}")))
        .collect();
    for page in pages().into_iter().filter(|page| !test_sources.contains(&format!("../{page}\")")))
    {
        run_page(&page, &read(&page), &Folder::with(&[]));
    }
}

#[test]
fn the_tutorials_game_is_finished_and_bundled() {
    let Ok(font) = std::fs::read("/usr/share/fonts/truetype/dejavu/DejaVuSerif-Bold.ttf") else {
        return skip("fonts-dejavu-core is not installed");
    };
    let (folder, tutorial) = (Folder::with(&[]), read("docs/tutorial.md"));
    for Block { file, code, .. } in blocks(&tutorial) {
        file.inspect(|file| folder.write(file, code));
    }
    folder.write("scenes/fonts/title.ttf", font);
    run_page("docs/finishing.md", include_str!("../../docs/finishing.md"), &folder);

    folder.run("bundle scenes/title.ron -o wasp-nest").ok();
    let mut game = std::process::Command::new(folder.path("wasp-nest"));
    let flags = "--autopilot --ticks 7200 --save save.json".split(' ');
    Ran::of(game.current_dir(folder.root()).args(flags)).ok();
    assert_contains(&std::fs::read_to_string(folder.path("save.json")).unwrap(), "AAAAAAAA");
}
