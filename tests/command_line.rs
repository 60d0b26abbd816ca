//! `volley` and `volley sim`, as a user runs them.

use serde_json::json;

use crate::support::{Folder, Ran, assert_contains, volley};

fn game() -> Folder {
    Folder::with(&[
        (
            "scenes/levels/one.ron",
            r#"Scene(script: "a.lua", entities: [(name: "p", player: (speed: 60))])"#,
        ),
        (
            "scripts/a.lua",
            "return { run = function() print('hello'); game.score = math.random(1e6) end }",
        ),
    ])
}

#[test]
fn results_go_to_stdout_and_print_to_stderr() {
    let ran = game().run("sim scenes/levels/one.ron --ticks 60 --json").ok();
    let state = ran.json();
    assert_eq!(
        (&state["tick"], &state["errors"], &*ran.stderr),
        (&json!(60), &json!([]), "hello\n")
    );
    assert_eq!(
        state["counts"],
        json!({"entities": 1, "missiles": 0, "fired": 0, "hits": 0, "kills": 0})
    );
    assert_eq!(
        (state["hash"].as_str().unwrap().len(), &state["entities"][0]["name"]),
        (16, &json!("p"))
    );
    let summary = game().run("sim scenes/levels/one.ron --ticks 60").ok().stdout;
    assert_contains(&summary, &format!("tick 60, hash {}", state["hash"].as_str().unwrap()));
}

#[test]
fn every_prints_a_line_each_k_ticks_and_the_last() {
    let ticks = |flags: &str| {
        let lines = game()
            .run(&format!("sim scenes/levels/one.ron --no-entities {flags}"))
            .ok()
            .json_lines();
        assert!(lines.iter().all(|line| line.get("entities").is_none()));
        lines.iter().map(|line| line["tick"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(ticks("--ticks 6 --every 3 --json"), [3, 6]);
    assert_eq!(ticks("--ticks 7 --every 3"), [3, 6, 7]);
    assert_eq!(ticks("--ticks 0 --json"), [0]);
}

#[test]
fn the_working_directory_never_matters_but_the_seed_does() {
    let folder = game();
    let hash = |from: &str, arguments: &str| {
        let mut command = volley();
        command
            .current_dir(folder.path(from))
            .args(["sim", "--ticks", "2", "--json"])
            .args(arguments.split(' '));
        Ran::of(&mut command).ok().json()["hash"].clone()
    };
    let expected = hash("", "scenes/levels/one.ron");
    assert_eq!(
        [hash("scenes/levels", "one.ron"), hash("scripts", "../scenes/levels/one.ron")],
        [expected.clone(), expected.clone()]
    );
    assert_ne!(hash("", "scenes/levels/one.ron --seed 1"), expected);
}

#[test]
fn a_scene_outside_any_scenes_folder_has_its_own_folder_as_its_game() {
    let folder = Folder::with(&[
        ("toy/main.ron", r#"Scene(script: "a.lua")"#),
        ("toy/scripts/a.lua", "print('found') return {}"),
    ]);
    assert_eq!(folder.run("sim toy/main.ron --ticks 1").ok().stderr, "found\n");
}

#[test]
fn input_entries_hold_until_the_next() {
    let folder = game();
    folder.write("input.ron", "[(tick: 3, move_x: 1, fire: true), (tick: 8, move_y: -1)]");
    let state =
        folder.run("sim scenes/levels/one.ron --ticks 9 --json --input input.ron").ok().json();
    assert_eq!(state["entities"][0]["transform"], json!({"x": 5, "y": -2, "rotation": 0}));
    for (input, message) in [
        ("[(tick: 1,\nfier: true)]", "did you mean `fire`?"),
        ("[(tick: 2),\n(tick: 1)]", "ticks must rise"),
    ] {
        folder.write("input.ron", input);
        let ran = folder.run("sim scenes/levels/one.ron --ticks 9 --input input.ron --json");
        assert_eq!((ran.status, &ran.json()["errors"][0]["line"]), (1, &2.into()));
        assert_contains(&ran.stderr, message);
        assert_contains(&ran.stderr, "input.ron:2:");
    }
}

#[test]
fn faults_exit_with_1_and_a_wrong_command_line_with_2() {
    let folder = game();
    for wrong in
        ["sim", "sim x.ron", "sim x.ron --ticks -1", "sim x.ron --ticks 1 --every 0", "smi"]
    {
        assert_eq!(folder.run(wrong).status, 2, "{wrong}");
    }
    let missing = folder.run("sim scenes/levels/two.ron --ticks 1 --json");
    assert_eq!(
        (missing.status, &missing.json()["errors"][0]["file"]),
        (1, &json!("scenes/levels/two.ron"))
    );

    folder.write("scripts/a.lua", "return {\nupdate = function() error('oh no') end }");
    let failed = folder.run("sim scenes/levels/one.ron --ticks 9 --json");
    let (state, error) = (failed.json(), failed.json()["errors"][0].clone());
    assert_eq!(
        (failed.status, &state["tick"], failed.stderr.matches("error: oh no").count()),
        (1, &json!(9), 1)
    );
    assert_eq!(
        json!([error["file"], error["line"], error["message"]]),
        json!(["scripts/a.lua", 2, "oh no"])
    );

    folder.write("scripts/a.lua", "return { udpate = print }");
    let warned = folder.run("sim scenes/levels/one.ron --ticks 1 --json").ok().json();
    assert_contains(warned["warnings"][0]["message"].as_str().unwrap(), "did you mean `update`?");
}

#[test]
fn the_profile_shows_systems_and_names_the_most_costly_script() {
    let folder = Folder::with(&[
        (
            "main.ron",
            r#"Scene(script: "light.lua", entities: [(behaviour: (script: "heavy.lua"))])"#,
        ),
        ("scripts/light.lua", "return {}"),
        (
            "scripts/heavy.lua",
            "return { update = function(self) for n = 1, 2e6 do self.sum = math.sin(n) end end }",
        ),
    ]);
    let table = folder.run("sim main.ron --ticks 3 --profile").ok().stdout;
    assert_contains(&table, "%  collision\n");
    assert_contains(&table, "The most costly script is scripts/heavy.lua.");
}

#[test]
fn with_no_display_the_autopilot_plays_the_demo() {
    let ran = Ran::of(volley().current_dir(Folder::with(&[]).root())).ok();
    assert_contains(&ran.stderr, "no display");
    assert_contains(&ran.stdout, "tick 3600, hash ");
}

#[test]
fn an_input_file_that_misspells_a_later_scenes_button_is_told_so() {
    let folder = Folder::with(&[
        ("scenes/title.ron", "Scene()"),
        ("scenes/later.ron", r#"Scene(keys: {"dash": ["C"]})"#),
        ("input.ron", "[(tick: 10, dahs: true)]"),
    ]);
    let ran = folder.run("sim scenes/title.ron --ticks 20 --input input.ron");
    assert_eq!(ran.status, 1);
    assert_contains(&ran.stderr, "did you mean `dash`?");
}
