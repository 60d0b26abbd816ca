//! Starting a scene with params and at a phase, from a script, a command or a test.

use crate::support::{Folder, Game, assert_contains};

const FIGHT: &str =
    r#"Scene(script: "fight.lua", prefabs: {"boss": (behaviour: (script: "boss.lua"))})"#;
const STAGE: &str = "return { phases = {
    { name = 'waves', seconds = 9, run = function(self) print('waves', self.params.ship) end },
    { name = 'boss', seconds = 9, run = function(self) print('boss', self.params.ship); spawn('boss') end },
} }";
const BOSS: &str = "return { phases = {
    { name = 'fan', seconds = 9, run = function() print('fan') end },
    { name = 'frost', seconds = 9, run = function() print('frost'); game.score = math.random(1e6) end },
} }";

fn title(options: &str) -> String {
    format!(
        "return {{ init = function()\nload_scene('fight.ron', {{ ship = 'aya' }}, {options})\nend }}"
    )
}

fn from_title(options: &str, fight: &str) -> Game {
    let title = title(options);
    let files =
        [("title.lua", &*title), ("fight.ron", fight), ("fight.lua", STAGE), ("boss.lua", BOSS)];
    Game::new(r#"Scene(script: "title.lua")"#, &files)
}

#[test]
fn load_scene_starts_at_a_phase() {
    assert_eq!(from_title("{}", FIGHT).run(3).printed(), ["waves\taya"]);
    assert_eq!(from_title("{ phase = 'boss' }", FIGHT).run(3).printed(), ["boss\taya", "fan"]);
    assert_eq!(
        from_title("{ phase = 'boss/frost' }", FIGHT).run(3).printed(),
        ["boss\taya", "frost"]
    );
}

#[test]
fn the_phase_waits_with_a_scene_that_is_broken() {
    let mut game = from_title("{ phase = 'boss' }", "Scene(");
    game.step(2).save("fight.ron", FIGHT);
    assert_eq!(game.run(3).printed(), ["boss\taya", "fan"]);
}

#[test]
fn a_wrong_phase_or_option_is_an_error_on_the_line_of_the_call() {
    for (options, words) in [
        (
            "{ phase = 'boss/frots' }",
            "in scenes/fight.ron: unknown phase `frots`; did you mean `frost`?",
        ),
        ("{ phas = 'boss' }", "did you mean `phase`?"),
        ("{ phase = 2 }", "must be text"),
    ] {
        let fault = from_title(options, FIGHT).step(2).fault();
        assert_contains(&fault.message, words);
        assert_eq!((&*fault.file, fault.line), ("scripts/title.lua", 2));
    }
}

#[test]
fn a_recording_follows_the_game_to_the_phase() {
    let folder = Folder::with(&[
        ("scenes/title.ron", r#"Scene(script: "title.lua")"#),
        ("scenes/fight.ron", FIGHT),
        ("scripts/title.lua", &title("{ phase = 'boss/frost' }")),
        ("scripts/fight.lua", STAGE),
        ("scripts/boss.lua", BOSS),
    ]);
    let played = folder.run("sim scenes/title.ron --ticks 70 --json --record r.rec").ok().json();
    assert_eq!(folder.run("replay r.rec --verify --jumps 3 --json").ok().json(), played);
    let direct =
        folder.run("sim scenes/fight.ron --ticks 70 --json --phase boss/frost").ok().json();
    assert!(played["score"] == direct["score"] && played["score"] != 0);
}

fn with_stage(body: &str) -> Folder {
    let script = format!("return {{ init = function(self) {body} end }}");
    Folder::with(&[("scenes/a.ron", r#"Scene(script: "a.lua")"#), ("scripts/a.lua", &script)])
}

#[test]
fn a_param_is_a_number_a_flag_json_or_else_text() {
    let folder = with_stage("print(type(self.params.it), self.params.it)");
    for (given, printed) in [
        ("5", "number\t5"),
        ("-.5", "number\t-0.5"),
        ("false", "boolean\tfalse"),
        ("aya", "string\taya"),
        ("nan", "string\tnan"),
        ("a=b,c", "string\ta=b,c"),
        ("", "string\t"),
        ("\"007\"", "string\t007"),
        ("{\"a\":[1,2]}", "table\t{\"a\":[1,2]}"),
    ] {
        let ran = folder.run(&format!("sim scenes/a.ron --ticks 1 --param it={given}")).ok();
        assert_eq!(ran.stderr, format!("{printed}\n"));
    }
    let deep = format!("it={}{}", "[".repeat(16), "]".repeat(16));
    for (given, words) in [
        ("it", "KEY=VALUE"),
        ("=1", "KEY=VALUE"),
        ("it=[1,", "it is not JSON"),
        ("it=1e39", "must be a finite number"),
        ("it=1 --param it=2", "gives `it` twice"),
        (&deep, "over 15 deep"),
    ] {
        let ran = folder.run(&format!("sim scenes/a.ron --ticks 1 --param {given}"));
        assert_contains(&ran.stderr, words);
        assert_eq!(ran.status, 2);
    }
}

#[test]
fn every_command_that_plays_a_scene_takes_params() {
    let folder = with_stage("game.score = self.params.a + self.params.b");
    folder.write(
        "tests/t.lua",
        "local test = require('volley.test')
        test.case('given', 'a.ron', function() test.equal(game.score, 3) end)
        test.case('own', { scene = 'a.ron', params = { b = 10 } }, function() test.equal(game.score, 11) end)",
    );
    for command in [
        "render scenes/a.ron --ticks 1 --width 16 -o a.png",
        "balance scenes/a.ron --seeds 1 --seconds 1",
        "serve scenes/a.ron --bind 127.0.0.1:0 --ticks 1",
        "check --seconds 1",
        "test",
        "sim scenes/a.ron --ticks 1 --record r.rec",
    ] {
        assert_eq!(folder.run(command).status, 1, "{command}");
        folder.run(&format!("{command} --param a=1 --param b=2")).ok();
    }
    assert_eq!(folder.run("replay r.rec --verify --json").ok().json()["score"], 3);
}
