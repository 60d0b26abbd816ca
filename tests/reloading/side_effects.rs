//! What a file's top level does to other modules is as in a fresh run, however often it is saved.

use crate::support::{Game, assert_contains};

const SCENE: &str = r#"Scene(script: "stage.lua", entities: [(behaviour: (script: "a.lua")), (behaviour: (script: "b.lua"))])"#;

fn start(module: &str, a: &str, b: &str) -> Game {
    let stage = "local lib = require('lib') return { update = function() print(lib.show()) end }";
    let files = [("stage.lua", stage), ("lib.lua", module), ("a.lua", a), ("b.lua", b)];
    Game::new(SCENE, &files)
}

fn script(top: &str, word: &str) -> String {
    format!("local lib = require('lib') {} return {{}}", top.replace("WORD", word))
}

fn shown(game: &mut Game) -> String {
    game.printed().last().unwrap().to_string()
}

const JOIN: &str =
    "local function join(list) local s = '' for _, f in ipairs(list) do s ..= f() end return s end";

#[test]
fn wraps_and_listeners_are_as_in_a_fresh_run_after_any_saves() {
    let listener = "lib.on(function() return 'WORD' end)";
    let modules = [
        (
            "return { show = function() return '.' end }",
            "local plain = lib.show function lib.show() return plain() .. 'WORD' end",
        ),
        (
            "local lib = { show = function() return '.' end }
            function lib.after(f) local g = lib.show lib.show = function() return g() .. f() end end return lib",
            "lib.after(function() return 'WORD' end)",
        ),
        (
            "local all = {} return { on = function(f) table.insert(all, f) end, show = function() return join(all) end }",
            listener,
        ),
        (
            "local all, n = {}, 0 return { on = function(f) n += 1 all[n] = f end, show = function() return join(all) .. n end }",
            listener,
        ),
        (
            "local by = {} return { on = function(f) by.hit = by.hit or {} table.insert(by.hit, f) end,
                show = function() return join(by.hit or {}) end }",
            listener,
        ),
        (
            "local set = {} return { on = function(f) set[f] = true end,
                show = function() local n = 0 for f in set do n += #f() end return n end }",
            listener,
        ),
    ];
    for (module, top) in modules {
        let module = format!("{JOIN} {module}");
        let mut game = start(&module, &script(top, "a"), &script(top, "b"));
        game.run(1);
        for (a, b) in [("aa", "b"), ("aa", "bb"), ("A", "bb"), ("aaa", "B"), ("a", "B")] {
            game.save("a.lua", script(top, a)).save("b.lua", script(top, b)).run(1);
            let mut fresh = start(&module, &script(top, a), &script(top, b));
            assert_eq!(shown(&mut game), shown(fresh.run(1)), "{module}");
        }
    }
}

const BUS: &str = "local all = {} return { on = function(word) table.insert(all, word) end,
    show = function() return table.concat(all) end }";

#[test]
fn what_play_has_registered_stays_and_what_the_file_no_longer_does_goes() {
    let b = "return { init = function() require('lib').on('b') end }";
    let mut game = start(BUS, &script("lib.on('a')", ""), b);
    assert_eq!(
        shown(game.run(1).save("a.lua", script("lib.on('1') lib.on('2')", "")).run(1)),
        "12b"
    );
    assert_eq!(shown(game.save("a.lua", script("", "")).run(1)), "b");
}

#[test]
fn a_refused_save_leaves_other_modules_as_they_were() {
    let top = "lib.on('WORD')";
    let mut game = start(BUS, &script(top, "a"), &script(top, "b"));
    for broken in [script("lib.on('x') error('no')", ""), "require('lib').on('x')".into()] {
        assert_eq!(shown(game.run(1).save("a.lua", broken).step(1)), "ab");
        assert_eq!(shown(game.save("a.lua", script(top, "a") + " ").run(1)), "ab");
    }
}

#[test]
fn a_change_that_cannot_be_told_apart_from_later_ones_is_warned_of() {
    let module = "local lib = { power = 1 } function lib.show() return lib.power end return lib";
    let top = "lib.power *= WORD";
    let mut game = start(module, &script(top, "2"), &script(top, "3"));
    assert_eq!(shown(game.run(1).save("a.lua", script(top, "2 ")).run(1)), "6");
    let fault = game.save("a.lua", script(top, "5")).step(1).fault();
    assert_contains(&fault.message, "`scripts/lib.lua`");
    assert_eq!((&*fault.file, game.sim.faults().has_errors()), ("scripts/a.lua", false));
    assert_eq!(shown(game.save("lib.lua", format!("{module} ")).run(1)), "15");
}
