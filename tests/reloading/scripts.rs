use crate::support::{Game, assert_contains};

fn moving(speed: &str) -> String {
    format!("return {{ update = function(self) self.vx = {speed} end }}")
}

#[test]
fn callbacks_are_replaced_while_self_is_kept_and_defaults_fill_in() {
    let first = "return { defaults = { a = 1 }, init = function(self) print('init'); self.a = 5 end, update = function(self) self.vx = 1 end }";
    let second = "return { defaults = { a = 1, b = 2 }, init = function() print('init') end, update = function(self) self.vx = self.a * self.b end }";
    let mut game = Game::scripted("", first);
    game.run(60)
        .save("a.lua", second)
        .run(1)
        .expect(&[("a.velocity.vx", 10.0), ("a.transform.x", 1.17)]);
    game.save("a.lua", "return { run = function(self) self.vy = self.vx end }")
        .run(1)
        .expect(&[("a.velocity.vy", 10.0)]);
    game.save("a.lua", moving("self.vy + self.a")).run(1).expect(&[("a.velocity.vx", 15.0)]);
    assert_eq!(game.printed(), ["init"]);
}

#[test]
fn a_module_at_any_depth_reloads_what_needs_it_and_nothing_else() {
    let scene =
        r#"Scene(script: "stage.lua", entities: [(name: "a", behaviour: (script: "a.lua"))])"#;
    let a = format!("local b = require('b') {}", moving("b.speed + require('late')"));
    let files = [
        ("stage.lua", "return { run = function() print('stage') end }"),
        ("a.lua", &*a),
        ("b.lua", "return { speed = require('c') }"),
        ("c.lua", "return 1"),
        ("late.lua", "return 0"),
    ];
    let mut game = Game::new(scene, &files);
    game.run(1).save("c.lua", "return 2").run(1).expect(&[("a.velocity.vx", 2.0)]);
    game.save("late.lua", "return 10").run(1).expect(&[("a.velocity.vx", 12.0)]);

    game.save("c.lua", "return (").step(5).expect(&[("a.velocity.vx", 12.0)]);
    assert_eq!(game.fault().file, "scripts/c.lua");
    game.save("a.lua", a.replace("b.speed", "-b.speed")).step(1).expect(&[("a.velocity.vx", 8.0)]);
    assert_eq!(game.fault().file, "scripts/c.lua");
    game.save("c.lua", "return 3").run(1).expect(&[("a.velocity.vx", 7.0)]);
    assert_eq!(game.printed(), ["stage"]);
}

#[test]
fn the_last_good_version_runs_through_anything_broken_empty_or_missing() {
    let good = "return { run = function(self) print('run'); while true do self.vx = self.vx + 1; wait(0) end end }";
    let mut game = Game::scripted("", good);
    game.run(1);
    for (broken, message) in [
        ("return {", "Expected"),
        ("", "empty"),
        ("error('no')", "no"),
        ("x = 1", "must end with `return`"),
    ] {
        assert_contains(&game.save("a.lua", broken).step(1).fault().message, message);
    }
    assert_contains(&game.delete("a.lua").step(1).fault().message, "does not exist");
    game.save("a.lua", good).run(1).save("a.lua", good).run(1).expect(&[("a.velocity.vx", 8.0)]);
    assert_eq!(game.printed(), ["run"]);
}

#[test]
fn a_script_may_be_saved_before_the_module_that_it_now_needs() {
    let mut game = Game::scripted("", &moving("1"));
    game.run(1).save("a.lua", format!("local speed = require('new') {}", moving("speed")));
    assert_contains(&game.step(1).fault().message, "unknown module `scripts/new.lua`");
    game.save("new.lua", "return 7").run(1).expect(&[("a.velocity.vx", 7.0)]);
    game.save("a.lua", moving("2"))
        .run(1)
        .delete("new.lua")
        .run(1)
        .expect(&[("a.velocity.vx", 2.0)]);
}

#[test]
fn a_save_revives_the_failed_and_a_changed_init_does_not_double() {
    let scene = r#"Scene(prefabs: {"p": (behaviour: (script: "a.lua")), "part": ()}, entities: [(name: "a", prefab: "p"), (prefab: "p")])"#;
    let script = |init: &str, update: &str| {
        format!(
            "return {{ init = function(self) print(self.id); spawn('part'); {init} end, update = function(self) {update} end }}"
        )
    };
    let mut game = Game::new(scene, &[("a.lua", &script("", "assert(self.id ~= 1)"))]);
    assert_eq!(game.step(3).fault().line, 1);
    game.save("a.lua", script("self.n = 4", "self.vx = self.n or 0"))
        .run(1)
        .expect(&[("a.velocity.vx", 4.0)]);
    assert_eq!((game.printed(), game.all("part").len()), (vec!["1", "2", "1"], 2));
}

#[test]
fn a_script_that_never_loaded_starts_on_its_first_good_save() {
    let mut game = Game::scripted("", "return {");
    game.step(2).save("a.lua", "return { x").step(1).fault();
    game.save("a.lua", moving("3")).run(1).expect(&[("a.velocity.vx", 3.0)]);
}

const WAVES: &str = r#"Scene(script: "stage.lua", prefabs: {
    "carrier": (team: Monster, health: (max: 1), score: 9, behaviour: (script: "carrier.lua")),
    "drone": (), "kept": (), "shot": (missile: (lifetime: 99)),
})"#;
const CARRIER: &str = "return { run = function(self) spawn('drone'); self:fire('shot'); self.health.current = self.params.health end,
    on_death = function() spawn('drone'); print('death') end }";

#[test]
fn a_run_starts_over_and_what_it_spawned_at_any_depth_goes_first() {
    let stage = |version: u32| {
        format!(
            "return {{ init = function(self) spawn('kept'); self:task(function() while true do wait(1); print('task') end end) end,
            run = function() spawn('carrier', {{ params = {{ health = 1 }} }}); spawn('carrier', {{ params = {{ health = 0 }} }}) end }} -- {version}"
        )
    };
    let mut game = Game::new(WAVES, &[("stage.lua", &stage(0)), ("carrier.lua", CARRIER)]);
    for version in 1..=5 {
        game.run(2).save("stage.lua", stage(version));
    }
    game.run(60);
    assert_eq!(
        ["kept", "carrier", "drone", "shot"].map(|prefab| game.all(prefab).len()),
        [1, 1, 3, 12]
    );
    assert_eq!(
        (game.count("kills"), &game.json()["score"]),
        (6, &54.into()),
        "only the six that died"
    );
    assert_eq!(game.printed().iter().filter(|line| **line == "task").count(), 1);
}

#[test]
fn a_phase_starts_over_by_name_clearing_its_missiles_and_only_its_own() {
    let wave = |name: &str| {
        format!(
            "{{ name = '{name}', seconds = 1, run = function() print('{name}'); spawn('carrier', {{ params = {{ health = 1 }} }}) end }},"
        )
    };
    let stage = |names: &[&str]| {
        format!(
            "return {{ phases = {{ {} }} }}",
            names.iter().map(|name| wave(name)).collect::<String>()
        )
    };
    let mut game = Game::new(
        WAVES,
        &[("stage.lua", &stage(&["one", "two", "three"])), ("carrier.lua", CARRIER)],
    );
    game.run(100).save("stage.lua", stage(&["new", "one", "two", "three"])).run(60);
    assert_eq!(game.printed(), ["one", "two", "two"]);
    assert_eq!(["carrier", "drone", "shot"].map(|prefab| game.all(prefab).len()), [2, 2, 2]);
    assert_eq!(game.run(1).printed()[3], "three");
}

#[test]
fn a_phase_puts_its_entity_back_as_it_began() {
    let boss = |speed: u32| {
        format!(
            "return {{ phases = {{ {{ name = 'enter', seconds = 1, run = function(self) self.vx = 60 end }},
            {{ name = 'fight', health = 50, run = function(self) self.vy = {speed}; wait(0.1); damage(self, 20); self:fire('shot') end }} }} }}"
        )
    };
    let mut game = Game::scripted("", &boss(60));
    game.run(90)
        .expect(&[("a.transform.y", 30.0), ("a.health.current", 30.0)])
        .save("a.lua", boss(120));
    game.run(1).expect(&[
        ("a.transform.x", 61.0),
        ("a.transform.y", 2.0),
        ("a.health.current", 50.0),
    ]);
    assert_eq!(game.count("missiles"), 0);
}

#[test]
fn missiles_in_flight_finish_their_old_run() {
    let script = |word: &str| {
        format!(
            "return {{ run = function() print('{word} begins'); wait(0.5); print('{word} ends') end }}"
        )
    };
    let mut game = Game::scripted("missile: ()", &script("old"));
    assert_eq!(
        game.run(9).save("a.lua", script("new")).run(60).printed(),
        ["old begins", "old ends"]
    );
}

#[test]
fn a_thousand_saves_leave_one_handler_and_flat_memory() {
    let script = |version: u32| {
        format!(
            "local move = require('volley.move') return {{ on_hit = function() print('hit') end,
            run = function(self) spawn('thing'); self:task(function() wait({version} + 999) end); move.sine(self) end }}"
        )
    };
    let mut game = Game::scripted("", &script(0));
    let mut least_memory = |versions: std::ops::Range<u32>| {
        versions
            .map(|version| game.save("a.lua", script(version)).run(1).sim.lua_memory())
            .min()
            .unwrap()
    };
    let (early, late) = (least_memory(1..300).max(least_memory(300..600)), least_memory(600..1000));
    assert!(late < early + 20_000, "Lua's memory grew from {early} to {late}");
    game.save("a.lua", script(0).replace("move.sine(self)", "damage(self, 1)")).run(2);
    assert_eq!((game.printed(), game.count("entities")), (vec!["hit"], 2));
}
