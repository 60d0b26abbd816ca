//! A save reaches what the game has kept from before it.

use crate::support::{Game, assert_contains};

/// Runs `a.lua` with `lib.lua`, saves each file with `OLD` turned to `NEW`, and returns what the tick after prints.
fn after_save(script: &str, module: &str) -> String {
    let scene = r#"Scene(entities: [(name: "a", behaviour: (script: "a.lua"))])"#;
    let mut game = Game::new(scene, &[("a.lua", script), ("lib.lua", module)]);
    game.run(3);
    // Twice, since what one save leaves must also take the next.
    for word in ["BETWEEN", "NEW"] {
        game.save("a.lua", script.replace("OLD", word))
            .save("lib.lua", module.replace("OLD", word));
        game.run(2);
    }
    game.printed().last().unwrap().to_string()
}

fn keeping(head: &str, init: &str, shown: &str) -> String {
    format!(
        "local lib = require('lib') {head}
        return {{ init = function(self) {init} end, update = function(self) print({shown}) end }}"
    )
}

const CLASSES: &str = "local Base = {} Base.__index = Base
    function Base:word() return 'OLD' .. self.n end
    local Gun = setmetatable({}, Base) Gun.__index = Gun
    function Gun.new(n) Gun.made = (Gun.made or 0) + 1 return setmetatable({ n = n }, Gun) end
    function Gun:OLD() return 'added' end
    return Gun";

#[test]
fn a_kept_object_has_the_saved_methods_inherited_and_added_and_its_own_fields() {
    let shown = "self.gun:word(), self.gun:OLD(), getmetatable(self.gun) == lib";
    let script = keeping("", "self.gun = lib.new(7)", shown);
    assert_eq!(after_save(&script, CLASSES), "NEW7\tadded\ttrue");
}

#[test]
fn a_named_function_is_replaced_wherever_it_is_held() {
    let head = "local function patrol() return 'OLD' end";
    for (init, shown) in [
        ("self.state = patrol", "self.state(), self.state == patrol"),
        ("self.deep = { { patrol } }", "self.deep[1][1](), true"),
        ("self.params.state = patrol", "self.params.state(), true"),
        ("lib.held = patrol", "lib.held(), true"),
        ("self.by = { [patrol] = 'NEW' }", "self.by[patrol], true"),
        ("self.frozen = table.freeze({ patrol })", "self.frozen[1](), true"),
        ("self.call = lib.wrap(patrol)", "self.call(), true"),
        ("held = patrol", "held(), true"),
        (
            "self.next = coroutine.wrap(function(f) while true do coroutine.yield(f()) end end) self.next(patrol)",
            "self.next(), true",
        ),
    ] {
        let module = "return { wrap = function(f) return function() return f() end end }";
        assert_eq!(after_save(&keeping(head, init, shown), module), "NEW\ttrue", "{init}");
    }
}

#[test]
fn a_sleeping_task_calls_the_saved_code_even_of_the_state_that_it_is_in() {
    let script = "local function patrol() wait(0) print('OLD') end
        return { init = function(self) self:task(function() local state = patrol while true do state() end end) end }";
    assert_eq!(after_save(script, "return {}"), "NEW");
}

#[test]
fn an_object_made_of_closures_has_the_saved_methods_and_keeps_its_variables() {
    let module = "return { new = function(step) local n, it = 0, {}
        function it.add() n += step end
        it.word = function() return 'OLD' .. n end
        return it end }";
    let script = keeping("", "self.it = lib.new(10)", "self.it.add() or self.it.word()");
    assert_eq!(after_save(&script, module), "NEW70");
}

#[test]
fn a_kept_function_that_lacks_a_variable_of_the_saved_code_is_warned_of() {
    let script = |body: &str| {
        format!(
            "local function new(a, b)\n local function word() return {body} end\n return word end
            return {{ init = function(self) self.word = new(1, 2) end, update = function(self) self.vx = self.word() end }}"
        )
    };
    let mut game = Game::scripted("", &script("a"));
    let fault = game.run(1).save("a.lua", script("a + b")).step(1).fault();
    assert_contains(&fault.message, "`word` that was made before the save runs its old code");
    assert_eq!(
        (fault.line, game.sim.faults().has_errors(), game.get("a.velocity.vx")),
        (2, false, 1.0)
    );
}

#[test]
fn states_keep_their_identity_when_they_are_reordered_or_an_alias_moves() {
    let script = |states: &str, first: &str| {
        format!(
            "local states = {{ {states} }} local FIRST = states.{first}
            return {{ init = function(self) self.state = FIRST end,
                update = function(self) print(self.state == states.idle, self.state.enter()) end }}"
        )
    };
    let state =
        |name: &str, word: &str| format!("{name} = {{ enter = function() return '{word}' end }},");
    let mut game = Game::scripted("", &script(&(state("idle", "a") + &state("run", "b")), "idle"));
    game.run(1).save("a.lua", script(&(state("run", "c") + &state("idle", "d")), "run")).run(1);
    assert_eq!(game.printed(), ["true\ta", "true\td"]);
}

#[test]
fn data_follows_the_file_unless_play_has_changed_it() {
    let head = "local PATH, BAG = { 'OLD' }, { pocket = { coins = 0, word = 'OLD' } }";
    let init = "self.path, self.bag = PATH, BAG; BAG.pocket.coins = 5";
    let script = keeping(head, init, "self.path[1], self.bag.pocket.coins, BAG.pocket.coins");
    assert_eq!(after_save(&script, "return {}"), "NEW\t5\t0");
}

#[test]
fn a_variable_that_loads_as_nil_keeps_what_it_held() {
    let head = "local home; local count = 0; local get do local inner; function get(v) inner = inner or v return inner end end -- OLD";
    let init = "home, away, count = { x = 3 }, 4, 9; get(5)";
    let script = keeping(head, init, "home.x, away, get(), count");
    assert_eq!(after_save(&script, "return {}"), "3\t4\t5\t0");
}

#[test]
fn a_task_with_old_code_shares_the_files_variables_with_the_new() {
    let init = "self:task(function() while true do ticks, turns = (ticks or 0) + 1, (turns or 0) + 1; wait(0) end end)";
    assert_eq!(
        after_save(&keeping("local ticks -- OLD", init, "ticks, turns"), "return {}"),
        "7\t7"
    );
}

#[test]
fn a_definition_that_is_deleted_is_gone() {
    let script = |head: &str| format!("{head} return {{ update = function() print(speed) end }}");
    let mut game = Game::scripted("", &script("speed = 5"));
    assert_eq!(game.run(1).save("a.lua", script("")).run(1).printed(), ["5", "nil"]);
}
