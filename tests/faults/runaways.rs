//! Scripts that never return or that eat memory.

use crate::support::{Folder, Game, assert_contains};

const SCENE: &str = r#"Scene(prefabs: {"thing": (), "shot": (missile: ())}, entities: [
    (name: "a", health: (max: 1), behaviour: (script: "a.lua")),
    (name: "other", behaviour: (script: "other.lua"))])"#;
const OTHER: &str = "return { update = function(self) self.x = self.x + 1 end }";
const TOO_LONG: &str = "ran too long";

fn script(callback: &str, body: &str) -> String {
    format!("return {{ {callback} = function(self)\n{body}\nend }}")
}

/// No clock is involved: these games have only the count of work.
#[track_caller]
fn assert_stopped(callback: &str, body: &str, message: &str) {
    let mut game = Game::new(SCENE, &[("a.lua", &script(callback, body)), ("other.lua", OTHER)]);
    let fault = game.step(3).fault();
    assert_eq!((&*fault.file, fault.line), ("scripts/a.lua", 2), "{body}\n{fault}");
    assert_contains(&fault.message, message);
    assert!(fault.to_string().lines().count() < 40, "{fault}");
    game.expect(&[("other.transform.x", 3.0)]);
    game.save("a.lua", script("update", "self.y = 7")).run(1).expect(&[("a.transform.y", 7.0)]);
}

macro_rules! stopped {
    ($($name:ident: $callback:literal, $body:literal => $message:expr;)*) => {$(
        #[test]
        fn $name() {
            assert_stopped($callback, $body, $message);
        }
    )*};
}

stopped! {
    a_loop_in_init: "init", "while true do end" => TOO_LONG;
    a_loop_in_update: "update", "repeat until false" => TOO_LONG;
    a_loop_in_run: "run", "for _ = 1, math.huge do end" => TOO_LONG;
    a_loop_in_pcall: "update", "while true do pcall(function() while true do end end) end" => TOO_LONG;
    a_loop_in_an_error_handler: "run", "local function f() while true do xpcall(f, f) end end f()" => TOO_LONG;
    a_loop_in_a_coroutine: "update", "while true do coroutine.resume(coroutine.create(function() while true do end end)) end" => TOO_LONG;
    a_loop_in_a_comparison: "run", "table.sort({ 1, 2, 3 }, function() while true do end end)" => TOO_LONG;
    a_loop_in_tostring: "run", "print(setmetatable({}, { __tostring = function() while true do end end }))" => TOO_LONG;
    recursion: "update", "local function f() return 1 + f() end f()" => "stack overflow";
    recursion_in_a_task: "run", "local function f() return 1 + f() end f()" => "stack overflow";
    recursion_through_the_library: "run", "local function f() string.gsub('x', '.', f) end f()" => "stack overflow";
    recursion_through_coroutines: "run", "local function f() coroutine.wrap(f)() end f()" => "stack overflow";
    a_string_that_doubles: "update", "local s = 'x' while true do s = s .. s end" => "memory";
    a_table_that_grows: "run", "local t = {} while true do t[#t + 1] = {} end" => "memory";
    one_huge_allocation: "run", "local s = string.rep('x', 1e9)" => "more memory than Lua may take";
    an_exponential_pattern: "run", "string.find(('a'):rep(60), ('a?'):rep(60) .. ('a'):rep(60) .. 'b')" => TOO_LONG;
    a_huge_character_class: "run", "string.match(('a'):rep(2^22), '[' .. ('b'):rep(2^18) .. 'a]*')" => TOO_LONG;
    a_quadratic_plain_find: "run", "string.find(('a'):rep(2^23), ('a'):rep(2^22) .. 'b', 1, true)" => TOO_LONG;
    a_quadratic_split: "run", "string.split(('a'):rep(2^23), ('a'):rep(2^22) .. 'b')" => TOO_LONG;
    a_huge_empty_replacement: "run", "string.gsub(('a'):rep(2^20), '(b?)', ('%1'):rep(2^20))" => TOO_LONG;
    next_over_an_emptied_table: "run", "local t = table.create(2^20) t.last = 1 while next(t) do end" => TOO_LONG;
    a_huge_move: "run", "table.move({}, 1, 2^31 - 2, 1)" => TOO_LONG;
    a_huge_move_under_pcall: "run", "while true do pcall(table.move, {}, '-1e9', '1e9', 1) end" => TOO_LONG;
    find_in_a_loop: "run", "local s = ('a'):rep(2^20) while true do s:find('b', 1, true) end" => TOO_LONG;
    rep_in_a_loop: "run", "while true do string.rep('a', 2^20) end" => TOO_LONG;
    gsub_in_a_loop: "run", "local s = ('a'):rep(2^20) while true do s:gsub('b', '') end" => TOO_LONG;
    sort_in_a_loop: "run", "local t = table.create(1e5, 1) while true do table.sort(t) end" => TOO_LONG;
    concat_in_a_loop: "run", "local t = table.create(1e6, '') while true do table.concat(t) end" => TOO_LONG;
    clone_in_a_loop: "run", "local t = table.create(1e5, 1) while true do table.clone(t) end" => TOO_LONG;
    table_find_in_a_loop: "run", "local t = table.create(1e6, 1) while true do table.find(t, 2) end" => TOO_LONG;
    maxn_in_a_loop: "run", "local t = table.create(1e5, 1) while true do table.maxn(t) end" => TOO_LONG;
    shifting_in_a_loop: "run", "local t = table.create(1e5, 1) while true do table.insert(t, 1, table.remove(t, 1)) end" => TOO_LONG;
    utf8_in_a_loop: "run", "local s = ('a'):rep(2^20) while true do utf8.len(s); utf8.offset(s, 2^20) end" => TOO_LONG;
    buffers_in_a_loop: "run", "local b = buffer.create(2^22) while true do buffer.fill(b, 0, 1); buffer.copy(b, 1, b, 0, 2^21) end" => TOO_LONG;
    failing_pcall_in_a_loop: "update", "while true do pcall(error) end" => TOO_LONG;
    failing_xpcall_in_a_loop: "run", "while true do xpcall(error, error) end" => TOO_LONG;
    failing_resume_in_a_loop: "run", "while true do coroutine.resume(coroutine.create(error)) end" => TOO_LONG;
    missing_modules_in_a_loop: "run", "for n = 1, math.huge do pcall(require, 'm' .. n) end" => TOO_LONG;
    printing_in_a_loop: "run", "while true do print(self) end" => TOO_LONG;
    tasks_that_start_tasks: "run", "local function f() self:task(f) end f()" => TOO_LONG;
    tasks_without_end: "run", "while true do self:task(print) end" => "50000 tasks";
    firing_in_a_loop: "run", "while true do self:fire('shot', { count = 1000 }) end" => "200000 entities in one tick";
    spawning_in_a_loop: "run", "while true do spawn('thing') end" => "200000 entities in one tick";
    huge_names: "update", "local s = ('n'):rep(2^20) for _ = 1, 150 do spawn('thing', { name = s }) end" => "256 MB in all";
    a_huge_value_for_each_shot: "run", "self:fire('shot', { count = 10000, tags = { ('t'):rep(2^19) } })" => "256 MB in all";
}

#[test]
fn a_loop_at_the_top_of_a_file() {
    let mut game = Game::new(SCENE, &[("a.lua", "\nwhile true do end"), ("other.lua", OTHER)]);
    assert_eq!(game.step(2).fault().line, 2);
    game.expect(&[("other.transform.x", 2.0)]);
}

#[test]
fn handlers_that_feed_themselves() {
    let scripts = [
        (
            "run = function(self) damage(self, 0) end, on_hit = function(self) damage(self, 0) end",
            TOO_LONG,
        ),
        ("run = function() emit('x') end, on_event = function() emit('x') end", "stack overflow"),
        (
            "update = function() emit('x') end, on_event = function() emit('x'); emit('x') end",
            "stack overflow",
        ),
    ];
    for (callbacks, message) in scripts {
        let script = format!("return {{ {callbacks} }}");
        let mut game = Game::new(SCENE, &[("a.lua", &script), ("other.lua", OTHER)]);
        assert_contains(&game.step(2).fault().message, message);
        game.expect(&[("other.transform.x", 2.0)]);
    }
}

#[test]
fn on_death_that_spawns_two_of_itself_that_die_at_once() {
    let scene = r#"Scene(prefabs: {"p": (health: (max: 1, current: 0), behaviour: (script: "p.lua"))},
        entities: [(prefab: "p")])"#;
    let script = "return { on_death = function()\nspawn('p'); spawn('p')\nend }";
    let mut game = Game::new(scene, &[("p.lua", script)]);
    while game.step(1).faults().is_empty() {
        assert!(game.sim.tick() < 30);
    }
    assert_eq!(game.fault().line, 2);
    assert_contains(
        &game.fault().message,
        "scripts/p.lua is stopped: a script may spawn or fire 200000",
    );
    assert_eq!(game.step(2).count("entities"), 0);
}

#[test]
fn init_that_spawns_itself() {
    let scene =
        r#"Scene(prefabs: {"p": (behaviour: (script: "p.lua"))}, entities: [(prefab: "p")])"#;
    let mut game = Game::new(scene, &[("p.lua", "return { init = function() spawn('p') end }")]);
    assert_contains(&game.step(2).fault().message, "stack overflow");
}

#[test]
fn behaviours_that_give_way_to_each_other_for_ever() {
    for callback in ["init", "run", "update"] {
        let swap = |to| {
            script(callback, &format!("set_component(self, 'behaviour', {{ script = '{to}' }})"))
        };
        let (a, b) = (swap("b.lua"), swap("a.lua"));
        let mut game = Game::new(SCENE, &[("a.lua", &a), ("b.lua", &b), ("other.lua", OTHER)]);
        game.step(2).expect(&[("other.transform.x", 2.0)]);
        // Once a tick is no fault.
        assert_eq!(
            game.faults().is_empty(),
            callback == "update",
            "{callback}: {:?}",
            game.faults()
        );
    }
}

#[test]
fn a_slow_leak_stops_the_script_that_has_it_and_frees_its_memory() {
    for keeper in ["kept", "self", "require('store')"] {
        let script = format!(
            "local kept = {{}}\nreturn {{ update = function(self) table.insert({keeper}, buffer.create(2^23)) end }}"
        );
        let files = [("a.lua", &*script), ("other.lua", OTHER), ("store.lua", "return {}")];
        let mut game = Game::new(SCENE, &files);
        let fault = game.step(70).fault();
        assert_eq!((&*fault.file, fault.line), ("scripts/a.lua", 2));
        assert_contains(&fault.message, "keeps too much memory");
        assert!(game.sim.lua_memory() < 20 << 20, "{keeper}: {}", game.sim.lua_memory());
        game.expect(&[("other.transform.x", 70.0)]);
        game.save("a.lua", OTHER).run(1).expect(&[("a.transform.x", 1.0)]);
    }
}

#[test]
fn a_leak_into_another_entity_ends_with_its_script_and_harms_no_other() {
    let script =
        "return { update = function() table.insert(find('other'), buffer.create(2^23)) end }";
    let mut game = Game::new(SCENE, &[("a.lua", script), ("other.lua", OTHER)]);
    assert_eq!(game.step(120).fault().file, "scripts/a.lua");
    game.expect(&[("other.transform.x", 120.0)]);
}

#[test]
fn garbage_is_no_leak() {
    let mut game = Game::scripted("", &script("update", "self.latest = buffer.create(2^23)"));
    assert!(game.run(100).sim.lua_memory() < 100 << 20);
}

/// What the count cannot see is left to the binary's clock.
#[test]
fn operators_that_are_slow_for_huge_operands() {
    let bodies = [
        "local s = ('a'):rep(2^23) local a, b = s .. 'a', s .. 'b' while a < b do end",
        "local t = table.create(2^21) while true do for _ in t do end table.clear(t) end",
        "local s = (' '):rep(2^20) .. '1' while s + 0 == 1 do end",
        "string.find(('('):rep(2^22), '%b()')",
    ];
    std::thread::scope(|scope| {
        for body in bodies {
            scope.spawn(move || {
                let a = script("run", body);
                let files =
                    [("scenes/s.ron", SCENE), ("scripts/a.lua", &a), ("scripts/other.lua", OTHER)];
                let state = Folder::with(&files).run("sim scenes/s.ron --ticks 3 --json").json();
                assert_contains(&state["errors"][0]["message"].to_string(), TOO_LONG);
                assert_eq!(
                    (&state["errors"][0]["line"], &state["entities"][1]["transform"]["x"]),
                    (&2.into(), &3.into())
                );
            });
        }
    });
}
