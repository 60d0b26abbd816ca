use std::process::Command;

use crate::support::{Folder, Ran, assert_contains, skip};

#[test]
fn a_new_game_is_clean_and_passes_its_tests() {
    let folder = Folder::with(&[("game/notes.txt", "mine")]);
    assert_contains(&folder.run("new game").ok().stdout, "volley run scenes/main.ron");
    assert_contains(&folder.run("check game").ok().stdout, "0 errors, 0 warnings");
    assert_contains(&folder.run("test game").ok().stdout, "4 passed, 0 failed");
}

#[test]
fn it_overwrites_nothing_and_then_writes_nothing() {
    let folder = Folder::with(&[("game/scripts/stage.lua", "mine")]);
    let ran = folder.run("new game");
    assert_eq!(ran.status, 1);
    assert_contains(&ran.stderr, "stage.lua exists already");
    assert_eq!(std::fs::read_to_string(folder.path("game/scripts/stage.lua")).unwrap(), "mine");
    assert_eq!(std::fs::read_dir(folder.path("game")).unwrap().count(), 1);
}

#[test]
fn each_built_in_game_can_be_written_out_whole_and_alone() {
    let folder = Folder::with(&[]);
    for name in ["demo", "spellcards", "cavern", "dungeon"] {
        folder.run(&format!("new {name} --game {name}")).ok();
        let report = folder.run(&format!("check {name} --seconds 1 --json")).ok().json();
        let scenes = report["runs"].as_array().unwrap().iter().map(|run| run["scene"].to_string());
        scenes.for_each(|scene| assert_contains(&scene, name));
        folder.run(&format!("test {name}")).ok();
    }
}

#[test]
fn the_language_server_is_clean_on_a_new_game_and_flags_a_wrong_argument_to_fire() {
    if Command::new("lua-language-server").arg("--version").output().is_err() {
        return skip("lua-language-server is not on PATH");
    }
    let folder = Folder::with(&[]);
    folder.run("new game").ok();
    let wrong = "---@param self Entity\nreturn function(self)\n  self:fire(\"pellet\", { angle = \"left\" })\n  self:fire(7)\nend\n";
    folder.write("game/scripts/wrong.lua", wrong);
    let mut server = Command::new("lua-language-server");
    server
        .arg("--check")
        .arg(folder.path("game"))
        .args(["--checklevel=Warning", "--check_format=json"]);
    server.arg("--logpath").arg(folder.path("log")).arg("--metapath").arg(folder.path("meta"));
    let ran = Ran::of(&mut server);
    let report = std::fs::read_to_string(folder.path("log/check.json")).expect(&ran.stdout);
    let report: serde_json::Map<_, _> = serde_json::from_str(&report).unwrap();
    assert!(report.keys().all(|file| file.ends_with("wrong.lua")), "{report:#?}");
    let problems = report.values().flat_map(|problems| problems.as_array().unwrap());
    let mut lines: Vec<_> =
        problems.map(|it| it["range"]["start"]["line"].as_u64().unwrap() + 1).collect();
    lines.sort_unstable();
    assert_eq!(lines, [3, 4], "{report:#?}");
}
