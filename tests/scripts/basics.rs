use crate::support::{Game, assert_contains, assert_near};

#[test]
fn a_velocity_written_in_update_moves_the_entity_in_the_same_tick() {
    let script = "return { update = function(self, dt) self.vx = 1 / dt; print(self.age) end }";
    let mut game = Game::scripted("", script);
    game.run(1).expect(&[("a.transform.x", 1.0), ("a.velocity.vx", 60.0)]).run(60);
    assert_eq!((game.printed()[0], game.printed()[60]), ("0", "1"));
}

#[test]
fn a_wait_is_the_nearest_whole_number_of_ticks_and_at_least_one() {
    let script = "return { run = function()
        for _, seconds in ipairs({ 1, 0, -5, 0.026, 0.024 }) do wait(seconds); print(scene.tick) end
    end }";
    assert_eq!(Game::scripted("", script).run(70).printed(), ["61", "62", "63", "65", "66"]);
}

#[test]
fn defaults_fill_what_self_lacks_and_each_entity_has_its_own_tables() {
    let scene = r#"Scene(prefabs: {"p": (behaviour: (script: "a.lua"))}, entities: [(prefab: "p"), (prefab: "p")])"#;
    let script = "return { defaults = { list = {}, fire_rate = 2 },
        init = function(self) table.insert(self.list, self.id); print(#self.list, self.fire_rate) end }";
    assert_eq!(Game::new(scene, &[("a.lua", script)]).run(1).printed(), ["1\t2", "1\t2"]);
}

#[test]
fn spawn_runs_init_before_it_returns_and_the_entity_moves_in_that_tick() {
    let scene = r#"Scene(script: "stage.lua", prefabs: {"p": (behaviour: (script: "p.lua", params: {"a": 1, "b": 2}))})"#;
    let stage = "return { run = function()
        local new = spawn('p', { x = 10, vy = 60, name = 'new', params = { b = 3 } })
        print(new.ready, new.id, new.x, new.params.a, new.params.b, find('new') == new, find(1) == new)
    end }";
    let child = "return { init = function(self) self.ready = true end,
        update = function(self) self.vx = 120 end, run = function(self) print(self.age) end }";
    let mut game = Game::new(scene, &[("stage.lua", stage), ("p.lua", child)]);
    game.run(1).expect(&[
        ("new.transform.x", 12.0),
        ("new.transform.y", 1.0),
        ("new.behaviour.params.b", 3.0),
    ]);
    assert_eq!(game.printed(), ["true\t1\t10\t1\t3\ttrue\ttrue", "0"]);
}

#[test]
fn what_a_handler_spawns_starts_on_the_next_tick() {
    let script = "return { on_death = function(self) spawn('thing', { name = 'b', x = self.x, vx = 60 }) end }";
    let mut game = Game::scripted("health: (max: 1, current: 0), transform: (x: 5)", script);
    game.run(1).expect(&[("b.transform.x", 5.0)]).run(1).expect(&[("b.transform.x", 6.0)]);
}

#[test]
fn fire_sets_owner_and_team_and_returns_an_id_that_works_at_once() {
    let script = "return { run = function(self)
        local id = self:fire('shot', { angle = math.pi / 2, damage = 2.6, speed = 120, x = 7 })
        local shot = find(id)
        print(id, shot.missile.owner, shot.missile.from_player, shot.missile.damage, shot.x, shot.y, shot.vy)
        local child = find(shot:fire('shot'))
        print(child.missile.owner, child.missile.from_player, child.x)
    end }";
    let mut game = Game::scripted("team: Player, transform: (x: 1, y: 2)", script);
    assert_eq!(game.run(1).printed(), ["2\t1\ttrue\t3\t7\t2\t120", "1\ttrue\t7"]);
    assert_near(game.all("shot")[0]["transform"]["y"].as_f64().unwrap(), 4.0, 1e-4);
    assert_eq!(game.count("fired"), 2);
}

#[test]
fn aim_points_at_the_nearest_player_or_else_left() {
    let scene = r#"Scene(entities: [(behaviour: (script: "a.lua")),
        (name: "near", player: (), transform: (y: 10)), (name: "far", player: (), transform: (x: 50))])"#;
    let script = "return { run = function(self)
        for _, name in ipairs({ 'near', 'far' }) do print(math.deg(self:aim())); find(name):despawn() end
        print(math.deg(self:aim()))
    end }";
    assert_eq!(Game::new(scene, &[("a.lua", script)]).run(1).printed(), ["90", "0", "180"]);
}

#[test]
fn components_are_read_and_written_under_their_scene_names() {
    let script = "return { update = function(self)
        self.health.current = self.health.current - 4
        self.transform.x, self.velocity.vy, self.score, self.team = 9, 60, 5, 'Player'
        self.hitbox.radius = 3
        print(self.x, self.vy, self.missile, self.hitbox.width, self.team)
    end }";
    let mut game = Game::scripted("health: (max: 10), hitbox: (width: 1, height: 1)", script);
    game.run(1).expect(&[
        ("a.health.current", 6.0),
        ("a.transform.x", 9.0),
        ("a.transform.y", 1.0),
        ("a.score", 5.0),
    ]);
    assert_eq!(game.printed(), ["9\t60\tnil\tnil\tPlayer"]);
}

#[test]
fn a_missiles_speed_and_direction_follow_its_velocity_and_the_other_way() {
    let script = "return { run = function(self)
        self.vx, self.vy = 30, 40
        print(self.missile.speed)
        self.missile.speed = 100
        print(math.round(self.vx))
        wait(0)
        self.vx, self.vy = 0, 0
        wait(0)
        self.missile.speed = 10
        self.missile.dir_x, self.missile.dir_y = 0, 0
        self.missile.dir_x, self.missile.dir_y = -4, 3
    end }";
    let mut game = Game::scripted("missile: (speed: 1)", script);
    game.run(2).expect(&[("a.missile.speed", 0.0), ("a.missile.dir_x", 0.6)]);
    game.run(1).expect(&[("a.velocity.vx", -8.0), ("a.velocity.vy", 6.0)]);
    assert_eq!(game.printed(), ["50", "60"]);
}

#[test]
fn names_that_are_not_the_first_components_are_the_scripts_own() {
    let script = "return { run = function(self)
        print(self.parent, self.damage, self.count)
        self.parent, self.sprite, self.steps, self.tags, self.fire = 1, 2, 3, 4, 5
        print(self.parent + self.sprite + self.steps + self.tags + self.fire)
    end }";
    assert_eq!(Game::scripted("", script).run(1).printed(), ["nil\tnil\tnil", "15"]);
}

#[test]
fn a_handler_sees_its_hit_and_does_not_undo_the_ticks_movement() {
    let scene = r#"Scene(entities: [
        (name: "a", team: Monster, hitbox: (radius: 9), health: (max: 9), velocity: (vy: 60), behaviour: (script: "a.lua")),
        (missile: (from_player: true, damage: 2), hitbox: (radius: 1)),
        (missile: (from_player: true, damage: 3), hitbox: (radius: 1))])"#;
    let script = "return { update = function() end,
        on_hit = function(self, other, damage) print(other.id, other.missile.damage, damage, self.health.current, self.y) end }";
    let mut game = Game::new(scene, &[("a.lua", script)]);
    game.run(1).expect(&[("a.transform.y", 1.0)]);
    assert_eq!(game.printed(), ["2\t2\t2\t7\t1", "3\t3\t3\t4\t1"]);
}

#[test]
fn tasks_run_first_then_updates_in_id_order() {
    let scene = r#"Scene(script: "a.lua", prefabs: {"p": (behaviour: (script: "a.lua"))}, entities: [(prefab: "p"), (prefab: "p")])"#;
    let script = "return { run = function(self) print('run', self.id) end, update = function(self) print('update', self.id) end }";
    let expected = ["run\t1", "run\t2", "run\t0", "update\t0", "update\t1", "update\t2"];
    assert_eq!(Game::new(scene, &[("a.lua", script)]).run(1).printed(), expected);
}

#[test]
fn tasks_end_with_their_entity() {
    let script = "return { run = function(self)
        self:task(function() wait(0.5); print('woke') end)
        self:task(function() wait_until(function() return scene.tick > 20 end); print('woke') end)
        wait(0.1)
        self.health.current = 0
        wait(0)
        print('woke')
    end }";
    let mut game = Game::scripted("health: (max: 1)", script);
    assert!(game.run(60).printed().is_empty());
    assert_eq!(game.count("kills"), 1);
}

#[test]
fn a_dead_entity_stays_itself_and_using_it_harms_nothing() {
    let script = "return { run = function(self)
        local old = spawn('thing', { x = 4, health = { max = 3 } })
        local health = old.health
        old:despawn(); old:despawn()
        print(old:alive(), find(old.id))
        wait(0)
        for _ = 1, 10000 do spawn('thing', { health = { max = 3 } }) end
        old.vx, old.health.current, health.current, old.score = 99, -1, -1, 2
        old:despawn(); old:task(function() print('woke') end)
        print(old:alive(), old.id, old.x, old.health.current, old.missile, old:fire('shot'))
    end }";
    let mut game = Game::scripted("", script);
    assert_eq!(game.run(5).printed(), ["false\tnil", "false\t2\t4\t0\tnil\t0"]);
    assert_eq!((game.count("entities"), game.count("kills")), (10_001, 0));
    assert!(game.all("thing").iter().all(|thing| thing["velocity"]["vx"] == 0));
}

#[test]
fn modules_load_once_and_each_file_has_its_own_globals() {
    let scene = r#"Scene(script: "a.lua")"#;
    let script = "shared = 1
        local first, second = require('lib.b'), require('lib/b.lua')
        return { run = function() print(first == second, shared, first.peek()) end }";
    let module = "print('loaded'); return { peek = function() return shared end }";
    assert_eq!(
        Game::new(scene, &[("a.lua", script), ("lib/b.lua", module)]).run(1).printed(),
        ["loaded", "true\t1\tnil"]
    );
}

#[test]
fn scripts_reach_no_file_process_or_clock_and_cannot_change_the_libraries() {
    let script = "return { run = function()
        print(os, io, debug, loadstring, load, dofile, getfenv, setfenv, collectgarbage, gcinfo, newproxy)
        print((pcall(function() math.pi = 3 end)), (pcall(function() getmetatable('').__index = {} end)))
        print(tostring({}), tostring(print), select(2, pcall(require, '../../outside')))
    end }";
    let mut game = Game::scripted("", script);
    let printed = game.run(1).printed();
    assert_eq!(printed[..2], [["nil"; 11].join("\t"), "false\tfalse".to_owned()]);
    assert_contains(
        printed[2],
        "table: 1\tfunction: 2\t`../../outside.lua` is outside the game's folder",
    );
}
