use std::process::Command;

use crate::support::{Folder, Ran, assert_contains};

#[test]
fn a_bundle_plays_the_same_game_with_no_other_file() {
    let game = Folder::with(&[
        ("scenes/a.ron", r#"Scene(script: "a.lua")"#),
        ("scenes/b.ron", r#"Scene(include: ["../parts/p.ron"], entities: [(prefab: "p")])"#),
        ("parts/p.ron", r#"Scene(prefabs: {"p": (velocity: (vx: 60))})"#),
        ("scripts/a.lua", "return { run = function() wait(0.1); load_scene(require('late')) end }"),
        ("scripts/late.lua", "return 'b.ron'"),
        ("diary.txt", "not for players"),
    ]);
    let expected = game.run("sim scenes/a.ron --ticks 30 --json").ok().json();
    assert_eq!(expected["entities"][0]["prefab"], "p");
    assert_contains(&game.run("bundle scenes/a.ron -o out.exe").ok().stdout, "5 files");
    assert_eq!(game.run("bundle scenes/a.ron -o scripts/a.lua").status, 2);

    let elsewhere = Folder::with(&[]);
    let bundle = elsewhere.path("game.exe");
    std::fs::rename(game.path("out.exe"), &bundle).unwrap();
    drop(game);
    let play = |arguments: &[&str]| {
        Ran::of(
            Command::new(&bundle)
                .env_remove("DISPLAY")
                .env_remove("WAYLAND_DISPLAY")
                .args(arguments),
        )
    };
    assert_eq!(play(&["--ticks", "30", "--json"]).ok().json(), expected);
    assert_contains(&play(&[]).ok().stdout, "tick 3600");
}

#[test]
fn a_game_with_a_fault_is_not_bundled() {
    let game = Folder::with(&[
        ("scenes/a.ron", r#"Scene(script: "a.lua")"#),
        ("scripts/a.lua", "return {"),
    ]);
    let ran = game.run("bundle scenes/a.ron -o out");
    assert_eq!((ran.status, game.path("out").exists()), (1, false));
    assert_contains(&ran.stderr, "scripts/a.lua:1");
}
