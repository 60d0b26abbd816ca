use crate::support::{Game, assert_contains};

#[test]
fn a_failure_has_its_file_line_excerpt_and_traceback_and_stops_only_its_entity() {
    let scene = r#"Scene(prefabs: {"p": (behaviour: (script: "a.lua"))}, entities: [(name: "a", prefab: "p"), (name: "b", prefab: "p")])"#;
    let script = "local helper = require('helper')\nlocal A = {}\nfunction A.update(self)\n  self.vx = self.vx + helper.push(self)\nend\nreturn A";
    let helper = "local H = {}\nfunction H.push(self)\n  return self.id == 1 and self.age > 0 and self.missing.field or 60\nend\nreturn H";
    let mut game = Game::new(scene, &[("a.lua", script), ("helper.lua", helper)]);
    game.step(3).expect(&[
        ("a.velocity.vx", 60.0),
        ("a.transform.x", 3.0),
        ("b.velocity.vx", 180.0),
    ]);
    let shown = game.fault().to_string();
    for part in [
        "--> scripts/helper.lua:3:3",
        "3 |   return self.id == 1",
        "scripts/a.lua:4 function update",
    ] {
        assert_contains(&shown, part);
    }
}

/// Each statement is on line 3 of a script.
#[test]
fn a_mistake_in_a_call_has_the_calls_line_and_the_nearest_name() {
    let cases = [
        ("self:fire('shto')", "unknown prefab `shto`; did you mean `shot`?"),
        (
            "self:fire('shot', { angel = 1 })",
            "unknown `fire` option `angel`; did you mean `angle`?",
        ),
        ("self:fire('shot', { speed = -1 })", "`speed` must be a finite number, 0 or more, not -1"),
        ("self:fire('shot', { angle = 0 / 0 })", "`angle` must be a finite number"),
        ("self:fire('shot', { from_player = 1 })", "must be true or false"),
        ("self:fire('shot', 3)", "must be a table, not 3"),
        ("self:fire('thing')", "has no `missile`"),
        ("self.fire('shot')", "call it with a colon"),
        ("spawn('thing', { vz = 1 })", "unknown `spawn` option `vz`"),
        ("spawn('thing', { x = 'left' })", "`x` must be a finite number (f32), not \"left\""),
        ("spawn('thing', { hitbox = { width = 1 } })", "either `width` and `height`"),
        ("self.health.curent = 1", "did you mean `current`?"),
        ("print(self.health.curent)", "did you mean `current`?"),
        (
            "self.health.max = -1",
            "`health.max` must be a finite number, 0 or more, not -1, on entity 1 (\"a\")",
        ),
        ("self.health = 5", "`health` is a component"),
        ("self.age = 5", "can be read but not set"),
        ("wait(self.params.typo)", "`wait` takes seconds"),
        ("input.held('fier')", "did you mean `fire`?"),
        ("require('volley.mvoe')", "did you mean `volley.move`?"),
        ("require('volley.move').sine(self, { sped = 1 })", "did you mean `speed`?"),
        ("require('b')", "unknown module `scripts/b.lua`"),
        ("load_scene('mian.ron')", "did you mean `scenes/main.ron`?"),
        ("error({})", "a table value in place of a message"),
    ];
    for (statement, message) in cases {
        let mut game = Game::scripted(
            "health: (max: 1)",
            &format!("return {{\nrun = function(self)\n{statement}\nend }}"),
        );
        let fault = game.step(2).fault();
        assert_eq!((&*fault.file, fault.line), ("scripts/a.lua", 3), "{statement}: {fault}");
        assert_contains(&fault.message, message);
        assert_eq!((game.count("entities"), game.count("fired")), (1, 0), "{statement}");
    }
}

#[test]
fn a_script_of_the_wrong_shape_says_just_that() {
    let cases = [
        ("local M = {}\nfunction M.update() end\n", 2, "must end with `return` and its table"),
        (
            "local M = {}\nfunction M.udpate() end\nreturn M",
            2,
            "never uses `udpate`; did you mean `update`?",
        ),
        ("return {\nupdate = 3 }", 2, "`update` must be a function, not 3"),
        ("return { run = print,\nphases = {} }", 2, "either `run` or `phases`"),
        ("return { phases = { { name = 'a',\nsecond = 3 } } }", 2, "did you mean `seconds`?"),
        ("return {\nphases = { { run = print } } }", 2, "phase 1 needs a `name`"),
        ("\nspawn('thing')\nreturn {}", 2, "while a file is loading"),
        ("return {\nupdate = function( end }", 2, "Expected identifier"),
    ];
    for (script, line, message) in cases {
        let fault = Game::scripted("", script).step(1).fault();
        assert_eq!(fault.line, line, "{fault}");
        assert_contains(&fault.message, message);
    }
    Game::scripted(
        "",
        "local M = {}\nfunction M.gun() end\nfunction M.init() M.gun() end\nreturn M",
    )
    .run(1);
}

#[test]
fn modules_that_require_each_other_show_the_cycle() {
    let files = [
        ("a.lua", "require('b') return {}"),
        ("b.lua", "require('c')"),
        ("c.lua", "\nrequire('b')"),
    ];
    let fault = Game::new(r#"Scene(script: "a.lua")"#, &files).fault();
    assert_eq!((&*fault.file, fault.line), ("scripts/c.lua", 2));
    assert_contains(&fault.message, "scripts/b.lua -> scripts/c.lua -> scripts/b.lua");
}
