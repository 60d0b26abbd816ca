//! The hashes of the sample games, the benchmarks' loads and the cases, at several ticks.
//!
//! Only a change to play may change one. `UPDATE_PINS=1 cargo test --release pinned` writes them again.

use std::path::Path;

use serde_json::{Value as Json, json};

use crate::support::{Ran, repository, volley};

/// By tick, for each tick that the flags print.
fn hashes(folder: &Path, flags: &str) -> Json {
    let command = ["sim", "--no-entities"].into_iter().chain(flags.split_whitespace());
    let ran = Ran::of(volley().current_dir(folder).args(command));
    let states = ran.stdout.lines().map(|line| serde_json::from_str::<Json>(line).unwrap());
    let found: serde_json::Map<_, _> =
        states.map(|state| (state["tick"].to_string(), state["hash"].clone())).collect();
    assert!(!found.is_empty(), "{}", ran.stderr);
    found.into()
}

fn check(name: &str, found: Json) {
    let path = repository().join(format!("tests/pinned/{name}.json"));
    if std::env::var_os("UPDATE_PINS").is_some() {
        std::fs::write(&path, format!("{found:#}\n")).unwrap();
    }
    let pinned: Json = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    for (run, hashes) in pinned.as_object().unwrap() {
        assert_eq!(&found[run], hashes, "{run} plays differently");
    }
}

#[test]
fn the_sample_games_keep_their_hashes() {
    let mut found = json!({});
    for game in ["demo", "spellcards", "cavern", "dungeon"] {
        let flags = format!("scenes/{game}.ron --autopilot --ticks 3600 --every 600");
        found[game] = hashes(repository(), &flags);
    }
    check("games", found);
}

#[test]
fn the_benchmarks_loads_keep_their_hashes() {
    let (loads, game) =
        (repository().join("tests/benches/workloads"), tempfile::tempdir().unwrap());
    std::fs::create_dir(game.path().join("scripts")).unwrap();
    for file in std::fs::read_dir(&loads).unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), game.path().join("scripts").join(file.file_name())).unwrap();
    }
    let mut found = json!({});
    for load in ["curtain", "swarm", "tasks"] {
        let scene = std::fs::read_to_string(loads.join("scene.ron")).unwrap();
        let scene = scene.replace("WORKLOAD", load).replace("SCALE", "1");
        std::fs::write(game.path().join("main.ron"), scene).unwrap();
        found[load] = hashes(game.path(), "main.ron --ticks 120 --every 40");
    }
    check("loads", found);
}

#[test]
fn the_cases_keep_their_hashes() {
    let mut found = json!({});
    let cases = std::fs::read_dir(repository().join("tests/cases")).unwrap();
    let mut folders: Vec<_> = cases.map(|entry| entry.unwrap().path()).collect();
    folders.sort();
    for folder in folders {
        let expected = std::fs::read(folder.join("expected.json")).unwrap();
        let expected: Json = serde_json::from_slice(&expected).unwrap();
        let flags = expected["flags"].as_str().unwrap();
        let ticks = flags.split_whitespace().skip_while(|flag| *flag != "--ticks").nth(1).unwrap();
        let every = ticks.parse::<u32>().unwrap().div_ceil(3).max(1);
        found[folder.file_name().unwrap().to_str().unwrap()] =
            hashes(&folder, &format!("main.ron {flags} --every {every}"));
    }
    check("cases", found);
}
