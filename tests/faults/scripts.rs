//! Mistakes in scripts, and what is said of them.

use crate::support::{Game, assert_contains};

#[test]
fn a_value_that_is_not_a_finite_f32_is_named_and_undone() {
    for callback in ["init", "update", "run"] {
        for field in ["x", "y", "vx", "vy"] {
            for value in ["0 / 0", "1e39", "-math.huge", "'fast'", "nil", "{}"] {
                let script = format!(
                    "return {{ {callback} = function(self)\nself.{field} = {value}\nend }}"
                );
                let mut game =
                    Game::scripted("transform: (x: 1, y: 2), velocity: (vx: 60)", &script);
                let fault = game.step(3).fault();
                assert_eq!((&*fault.file, fault.line), ("scripts/a.lua", 2), "{script}");
                assert_contains(&fault.message, &format!("`{field}` of entity 1 (\"a\")"));
                game.expect(&[
                    ("a.transform.x", 4.0),
                    ("a.transform.y", 2.0),
                    ("a.velocity.vx", 60.0),
                ]);
            }
        }
    }
}

#[test]
fn wait_outside_a_task_says_where_it_belongs() {
    for body in [
        "update = function() wait(1) end",
        "init = function() wait_until(print) end",
        "run = function() coroutine.wrap(function() wait(1) end)() end",
    ] {
        let fault = Game::scripted("", &format!("return {{\n{body} }}")).step(1).fault();
        assert_contains(&fault.message, "works only in `run` or a task");
        assert_eq!(fault.line, 2);
    }
}

#[test]
fn the_sleeping_tasks_of_a_monster_that_is_shot_never_wake() {
    let scene = r#"Scene(entities: [
        (team: Monster, health: (max: 1), hitbox: (radius: 5), transform: (x: 20), behaviour: (script: "a.lua")),
        (missile: (from_player: true, speed: 60), hitbox: (radius: 1))])"#;
    let script = "return { run = function(self)
        local nap = self:task(function() wait(1); print('slept') end)
        self:task(function() nap:join(); print('joined') end)
        self:task(function() wait_for('bye'); print('heard') end)
        wait(1); print('ran')
    end, on_death = function() print('died'); emit('bye') end }";
    assert_eq!(Game::new(scene, &[("a.lua", script)]).run(120).printed(), ["died"]);
}

#[test]
fn a_cyclic_or_deep_table_is_passed_printed_and_refused_without_a_crash() {
    let tables = [
        "local t = {}; t.t = t; t[1] = t",
        "local t = {}; for _ = 1, 100000 do t = { t } end",
        "local t = {}; for _ = 1, 60 do t = { t, t } end",
        "local t = table.create(90000, string.rep('x', 2^20))",
    ];
    for table in tables {
        let scene = r#"Scene(script: "a.lua", prefabs: {"p": (behaviour: (script: "p.lua"))})"#;
        let script = format!(
            "return {{ run = function(self) {table}
                print(t)
                local new = spawn('p', {{ name = 'new', params = {{ t = t }} }})
                print(new.params.t == t)
                print(pcall(set_component, new, 'behaviour', {{ params = {{ t = t }} }}))
                print(pcall(load_scene, nil, {{ t = t }}))
            end }}"
        );
        let mut game = Game::new(scene, &[("a.lua", &script), ("p.lua", "return {}")]);
        let printed = game.run(2).printed();
        assert!(printed[0].len() <= 10_000);
        assert_eq!(printed[1], "true");
        printed[2..4].iter().for_each(|line| assert_contains(line, "false\tthe table is cyclic"));
        assert_contains(&game.entity("new").to_string(), "...");
    }
}

#[test]
fn a_table_too_deep_to_copy_into_self_is_a_fault() {
    let script =
        "local t = {}; for _ = 1, 100000 do t = { t } end\nreturn { defaults = { t = t } }";
    assert_contains(&Game::scripted("", script).step(1).fault().message, "stack overflow");
}

#[test]
fn a_script_that_5000_entities_share_is_reported_once_with_a_count() {
    let scene = r#"Scene(script: "stage.lua", prefabs: {"p": (behaviour: (script: "p.lua"))})"#;
    let stage = "return { run = function() for _ = 1, 5000 do spawn('p') end end }";
    for callback in ["update", "run"] {
        for body in ["error('entity ' .. self.id)", "while true do end", "self.vx = 0 / 0"] {
            let script = format!("return {{ {callback} = function(self)\n{body}\nend }}");
            let mut game = Game::new(scene, &[("stage.lua", stage), ("p.lua", &script)]);
            assert_eq!(game.step(3).fault().line, 2, "{script}");
            assert_eq!(game.json()["errors"][0]["count"], 5000, "{script}");
        }
    }
}

#[test]
fn no_way_of_making_text_shows_an_address() {
    let script = "return { run = function(self)
        local t, f = {}, function() end
        print(string.format('%*', t), ('%d %* %*'):format(1, f, coroutine.running()))
        print(`{t} {self} {buffer.create(1)}`, string.format('%5.1f %s%%', 2, 'x'))
    end }";
    let expected = ["table: 1\t1 function: 2 thread: 3", "table: 1 entity 1 buffer: 4\t  2.0 x%"];
    assert_eq!(Game::scripted("", script).run(1).printed(), expected);
}

#[test]
fn the_guarded_library_gives_the_results_and_errors_that_it_always_did() {
    let script = "return { run = function()
        local list = { 3, 1, 2 }
        table.insert(list, 1, 9); table.sort(list); table.insert(list, 0)
        print(table.remove(list, 1), table.concat(table.move(list, 1, 3, 2), ','), table.find(list, 9))
        print(('hello'):find('l', 1, true), ('a=1'):match('(%w)=(%w)'))
        print(pcall(function() wait(0); return 1, nil, 3 end))
        print(xpcall(error, string.upper, 'x'))
        print(select(2, pcall(function() table.move() end)))
        local text, words, at = string.rep('word ', 40000), 0, 1
        while true do
            local _, last = text:find('%a+', at)
            if not last then break end
            words, at = words + 1, last + 1
        end
        print(words)
    end }";
    let mut game = Game::scripted("", script);
    let printed = game.run(2).printed();
    assert_eq!(printed[..4], ["1\t2,2,3,9\t4", "3\ta\t1", "true\t1\tnil\t3", "false\tX"]);
    assert_contains(printed[4], "scripts/a.lua:8: missing argument #1 to 'move'");
    assert_eq!(printed[5], "40000");
}

#[test]
fn a_long_pattern_makes_only_its_own_steps_costly() {
    let script = "return { run = function()
        local long = ('a?'):rep(100)
        string.find('a', long); pcall(string.find, 'a', long .. '[')
        for _ = 1, 2e6 do end
    end }";
    Game::scripted("", script).run(1);
}

#[test]
fn lines_that_end_in_a_lone_carriage_return_are_lines() {
    let scene = "// A comment.\rScene(script: \"a.lua\")\r";
    let script = "-- Another.\rreturn { run = function()\rerror('here')\rend }";
    assert_eq!(Game::new(scene, &[("a.lua", script)]).step(1).fault().line, 3);
}
