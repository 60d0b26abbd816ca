//! A mistake costs no progress, and keeps no good save out.

use crate::support::{Game, assert_contains};

const STAGE: &str =
    r#"Scene(script: "stage.lua", prefabs: {"hero": (player: (), health: (max: 1))})"#;

fn stage(init: &str, update: &str) -> String {
    format!(
        "return {{ init = function(self) print('init') require('volley.rules').keep_players(self, 'hero') {init} end,
        update = function(self) {update} end }}"
    )
}

#[test]
fn a_typo_or_an_endless_loop_that_is_mended_keeps_the_hero_and_the_tasks_of_init() {
    for typo in ["math.coss(1)", "while true do end"] {
        let mut game = Game::new(STAGE, &[("stage.lua", &stage("", ""))]);
        let hero = game.run(5).all("hero")[0]["id"].clone();
        game.save("stage.lua", stage("", typo)).step(5).fault();
        game.save("stage.lua", format!("-- mended\n{}", stage(" ", "game.score = 1"))).run(5);
        assert_eq!((game.printed(), &game.all("hero")[0]["id"]), (vec!["init"], &hero));
        game.save("stage.lua", stage("", "if scene.tick == 20 then damage(players()[1], 1) end"));
        assert_ne!(game.run(120).all("hero")[0]["id"], hero, "the next life has begun");
    }
}

#[test]
fn init_runs_again_only_for_the_failed_and_only_if_it_failed_or_has_changed() {
    let mut game = Game::new(STAGE, &[("stage.lua", &stage("", ""))]);
    let (init, update) = ("self.speed = 2", "game.score = self.speed * 2");
    game.run(1).save("stage.lua", stage(init, "")).run(1);
    assert_eq!(game.printed().len(), 1, "it is healthy");
    game.save("stage.lua", stage(init, update)).step(1).fault();
    game.save("stage.lua", stage(init, update) + " ").run(1);
    assert_eq!((game.printed().len(), game.all("hero").len()), (2, 1));

    let files = [("stage.lua", &*stage("require('lib').go()", "")), ("lib.lua", "return {}")];
    let mut game = Game::new(STAGE, &files);
    game.step(1).save("lib.lua", "return { go = function() end }").run(1);
    assert_eq!((game.printed().len(), game.all("hero").len()), (2, 1));
}

#[test]
fn a_task_that_failed_starts_over_and_one_that_was_woken_meanwhile_goes_on() {
    let script = |call: &str| {
        format!(
            "local function blink() print('blink') wait(0.1) {call}('on') wait(99) end
            return {{ init = function(self) print('init') self.blinking = self:task(blink)
                self:task(function() print(wait_for('ping')) print(self.blinking:done()) end) end }}"
        )
    };
    let scene = r#"Scene(script: "stage.lua", entities: [(behaviour: (script: "a.lua"))])"#;
    let stage = "return { run = function() wait(0.2) emit('ping', 'heard') end }";
    let mut game = Game::new(scene, &[("a.lua", &script("prnt")), ("stage.lua", stage)]);
    assert_eq!(game.step(20).printed(), ["init", "blink"]);
    game.save("a.lua", script("print")).run(10);
    assert_eq!(game.printed()[2..], ["blink", "heard", "false", "on"]);
}

#[test]
fn the_last_good_version_outlasts_a_change_of_scene() {
    let stage =
        "local lib = require('lib') return { update = function() game.score += lib.step end,
        run = function() wait(0.1) load_scene() end }";
    for (file, broken) in [
        ("stage.lua", "return {"),
        ("stage.lua", "x = 1"),
        ("lib.lua", "error('no')"),
        ("lib.lua", ""),
    ] {
        let mut game =
            Game::new(STAGE, &[("stage.lua", stage), ("lib.lua", "return { step = 1 }")]);
        let fault = game.run(1).save(file, broken).step(29).fault();
        assert_eq!((fault.file, &game.json()["score"]), (format!("scripts/{file}"), &30.into()));
        game.save("stage.lua", stage).save("lib.lua", "return { step = 2 }").run(10);
        assert_eq!(game.json()["score"], 50);
    }
}

#[test]
fn a_script_broken_while_another_scene_plays_comes_back_as_it_was() {
    let going = |step: u32, to: &str| {
        format!(
            "return {{ run = function() game.score += {step} wait(0.1) load_scene('{to}') end }}"
        )
    };
    for broken in ["return {", "return 5", ""] {
        let (first, second) = (going(1, "b.ron"), going(10, "main.ron"));
        let files =
            [("stage.lua", &*first), ("b.lua", &second), ("b.ron", r#"Scene(script: "b.lua")"#)];
        let mut game = Game::new(STAGE, &files);
        let fault = game.run(10).save("stage.lua", broken).step(7).fault();
        assert_eq!((&*fault.file, &game.json()["score"]), ("scripts/stage.lua", &12.into()));
        assert_eq!(game.save("stage.lua", going(100, "b.ron")).run(1).json()["score"], 112);
    }
}

#[test]
fn a_broken_file_keeps_no_other_save_out() {
    let scene = r#"Scene(script: "boss.lua", entities: [(behaviour: (script: "other.lua"))])"#;
    let boss = |name: &str| {
        format!(
            "local n = require('tuning').{name} + 0 return {{ update = function() game.score = n end }}"
        )
    };
    let first = boss("a");
    let files =
        [("boss.lua", &*first), ("other.lua", "return {}"), ("tuning.lua", "return { a = 1 }")];
    let mut game = Game::new(scene, &files);
    game.run(1).save("other.lua", "return {").step(1).save("boss.lua", boss("b")).step(1);
    assert_eq!(game.faults().len(), 2);
    // Neither of these two works with the other's old version.
    let fault = game.save("tuning.lua", "return { b = 2 }").step(1).fault();
    assert_eq!((&*fault.file, &game.json()["score"]), ("scripts/other.lua", &2.into()));

    let fault = game
        .save("other.lua", "return {} ")
        .save("tuning.lua", "while true do end")
        .step(1)
        .fault();
    assert_contains(&fault.message, "ran too long");
}

#[test]
fn the_last_good_version_of_a_pattern_outlasts_a_change_of_scene() {
    let scene = r#"Scene(script: "stage.lua", prefabs: {"shot": (missile: ())},
        entities: [(team: Monster, behaviour: (script: "p.xml", params: {"bullet": "shot"}))])"#;
    let pattern = r#"<bulletml><action label="top"><fire><bullet/></fire></action></bulletml>"#;
    let stage = "return { run = function() wait(0.1) load_scene() end }";
    let mut game = Game::new(scene, &[("stage.lua", stage), ("p.xml", pattern)]);
    let fault = game.run(3).save("p.xml", "<bulletml").step(7).fault();
    assert_eq!((&*fault.file, game.count("fired")), ("scripts/p.xml", 2));
}
