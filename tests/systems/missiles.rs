use std::f64::consts::PI;

use super::world;
use crate::support::{Game, assert_near};

#[test]
fn velocity_is_speed_times_the_normalised_direction() {
    let mut game = world("", r#"(name: "a", missile: (speed: 300, dir_x: 5, dir_y: 5))"#);
    game.run(1).expect(&[("a.velocity.vx", 212.1), ("a.velocity.vy", 212.1)]);
    assert_near(game.get("a.missile.dir_x"), 0.5_f64.sqrt(), 1e-6);
}

#[test]
fn the_defaults_are_as_documented() {
    let missile = &world("", r#"(name: "a", missile: ())"#).entity("a")["missile"];
    let expected = serde_json::json!({"owner": 0, "from_player": false, "damage": 1, "speed": 0, "dir_x": 1,
        "dir_y": 0, "lifetime": 2, "turn_rate": 0, "homing": 0, "target": 0, "pierce": 0});
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&missile[field], value, "{field}");
    }
}

#[test]
fn a_two_second_lifetime_is_exactly_120_ticks_placed_or_fired() {
    let mut game = Game::scripted(
        "missile: ()",
        "return { run = function(self) self:fire('shot', { lifetime = 2 }) end }",
    );
    assert_eq!(game.run(119).count("missiles"), 2);
    assert_eq!(game.run(1).count("entities"), 0);
}

#[test]
fn a_new_lifetime_counts_from_when_it_is_set() {
    let script = "return { run = function(self) wait(1); self.missile.lifetime = 0.5 end,
        on_spent = function(self, reason) print(reason, scene.tick) end }";
    assert_eq!(Game::scripted("missile: ()", script).run(200).printed(), ["lifetime\t90"]);
}

#[test]
fn turn_rate_curves_it_and_the_direction_stays_a_unit() {
    let mut game =
        world("", r#"(name: "a", missile: (speed: 100, turn_rate: 1.5707964, lifetime: 999))"#);
    game.run(60).expect(&[("a.velocity.vx", 0.0), ("a.velocity.vy", 100.0)]);
    game.run(20_000);
    assert_near(
        game.get("a.missile.dir_x").powi(2) + game.get("a.missile.dir_y").powi(2),
        1.0,
        1e-6,
    );
}

#[test]
fn homing_turns_at_its_rate_toward_its_target_or_else_the_nearest_enemy() {
    let entities = r#"(team: Player, hitbox: (radius: 1), transform: (y: 900)), (team: Player, hitbox: (radius: 1), transform: (y: -500)),
        (team: Monster, hitbox: (radius: 1), transform: (y: 9)),
        (name: "nearest", missile: (homing: 1)), (name: "chosen", missile: (homing: 1, target: 1)),
        (name: "lost", missile: (homing: 1, target: 99)), (name: "on_top", missile: (homing: 1, target: 3), transform: (y: 9))"#;
    let mut game = world("", entities);
    game.run(30);
    for (name, angle) in [("nearest", -0.5), ("chosen", 0.5), ("lost", -0.5), ("on_top", 0.0)] {
        assert_near(game.get(&format!("{name}.missile.dir_y")), libm::sin(angle), 1e-4);
    }
    assert_near(game.run(80).get("chosen.missile.dir_y"), 1.0, 1e-6);
}

#[test]
fn speed_and_direction_follow_gravity() {
    let mut game = world("gravity: (0, 40),", r#"(name: "a", missile: (speed: 30), physics: ())"#);
    game.run(60).expect(&[
        ("a.missile.speed", 50.0),
        ("a.missile.dir_y", 0.8),
        ("a.velocity.vx", 30.0),
    ]);
}

#[test]
fn acceleration_stops_at_the_speed_limits() {
    let entities = r#"(name: "up", missile: (acceleration: 60, max_speed: 40)), (name: "stop", missile: (speed: 9, acceleration: -60)),
        (name: "down", missile: (speed: 100, acceleration: -60, min_speed: 55))"#;
    let mut game = world("", entities);
    game.run(30).expect(&[("up.velocity.vx", 30.0), ("down.velocity.vx", 70.0)]);
    game.run(60).expect(&[
        ("up.velocity.vx", 40.0),
        ("down.velocity.vx", 55.0),
        ("stop.velocity.vx", 0.0),
    ]);
}

#[test]
fn steps_stop_it_aim_it_and_split_it() {
    let entities = r#"(player: (), transform: (x: 30, y: 500)), (name: "a", missile: (speed: 60, lifetime: 9, owner: 7), steps: [
        (after: 0.5, speed: 0), (after: 0.5, aim: true, speed: 120), (after: 0.5, split: "shard", count: 3, spread: 3.1415927)])"#;
    let mut game = world(r#"prefabs: {"shard": (missile: (speed: 60))},"#, entities);
    game.run(60).expect(&[("a.transform.x", 30.0), ("a.missile.speed", 0.0)]);
    game.run(30).expect(&[("a.transform.x", 30.0), ("a.transform.y", 60.0)]);
    let shards = game.run(1).all("shard");
    let place = |axis: &str| {
        shards
            .iter()
            .map(|shard| shard["transform"][axis].as_f64().unwrap().round())
            .collect::<Vec<_>>()
    };
    assert_eq!((place("x"), place("y")), (vec![31.0, 30.0, 29.0], vec![60.0, 61.0, 60.0]));
    assert!(!game.has("a") && shards[0]["missile"]["owner"] == 7);
}

/// The angle in degrees, the speed and the distance out of each missile that `call` fires.
fn fired_by(call: &str) -> Vec<(i64, i64, i64)> {
    let script = format!(
        "local patterns = require('volley.patterns') return {{ init = function(self) {call} end }}"
    );
    let read = |shot: &serde_json::Value| {
        let number = |component: &str, field: &str| shot[component][field].as_f64().unwrap();
        let angle =
            libm::atan2(number("missile", "dir_y"), number("missile", "dir_x")) * 180.0 / PI;
        let out = libm::hypot(number("transform", "x"), number("transform", "y"));
        (
            (angle.round() as i64).rem_euclid(360),
            number("missile", "speed") as i64,
            out.round() as i64,
        )
    };
    Game::scripted("", &script).run(0).all("shot").iter().map(read).collect()
}

#[test]
fn rings_fans_and_stacks_take_one_call() {
    assert_eq!(
        fired_by("patterns.ring(self, 'shot', 4, { radius = 5 })"),
        [0, 90, 180, 270].map(|angle| (angle, 60, 5))
    );
    assert_eq!(
        fired_by("patterns.fan(self, 'shot', 3, math.pi / 3)"),
        [150, 180, 210].map(|angle| (angle, 60, 0))
    );
    assert_eq!(
        fired_by("patterns.stack(self, 'shot', 3, 10, { angle = 0 })"),
        [60, 70, 80].map(|speed| (0, speed, 0))
    );
    assert_eq!(
        fired_by("self:fire('shot', { count = 0 }); self:fire('shot', { dir_x = 0, dir_y = -3 })"),
        [(270, 60, 0)]
    );
}

#[test]
fn a_spiral_turns_until_it_is_cancelled() {
    let script = "return { run = function(self)
        local spiral = require('volley.patterns').spiral(self, 'shot', 2, math.pi / 2, 0.5)
        wait(0.75)
        spiral:cancel()
    end }";
    let shots = Game::scripted("", script).run(200).all("shot");
    let headings: Vec<_> = shots
        .iter()
        .map(|shot| shot["missile"]["dir_y"].as_f64().unwrap().round() as i32)
        .collect();
    assert_eq!(headings, [0, 0, 1, -1]);
}

#[test]
fn more_shots_than_the_queue_holds_keep_their_ids_and_order() {
    let script = "return { run = function(self)
        for n = 1, 5000 do assert(self:fire('shot', { damage = n }) == n + 1) end
        print(find(4321).missile.damage, spawn('thing').id)
    end }";
    assert_eq!(Game::scripted("", script).run(1).printed(), ["4320\t5002"]);
}

#[test]
fn a_straight_laser_warns_and_then_hits_at_its_interval() {
    let entities = r#"(name: "a", team: Player, health: (max: 9), hitbox: (radius: 2), transform: (x: 4, y: 200)),
        (name: "beyond", team: Player, health: (max: 9), hitbox: (radius: 2), transform: (y: 306)),
        (missile: (dir_x: 0, dir_y: 1), hitbox: (radius: 3, length: 300), laser: (warning: 1, interval: 0.5))"#;
    let mut game = world("", entities);
    game.run(60).expect(&[("a.health.current", 9.0)]).run(1).expect(&[("a.health.current", 8.0)]);
    game.run(100).expect(&[("a.health.current", 7.0), ("beyond.health.current", 9.0)]);
}

#[test]
fn a_curved_laser_hurts_along_its_trail() {
    let crossing = |laser: &str| {
        let entities = format!(
            r#"(team: Player, hitbox: (radius: 1), transform: (x: 60, y: -40), velocity: (vy: 60)),
            (missile: (speed: 240), hitbox: (radius: 2), laser: ({laser}))"#
        );
        world("", &entities).run(60).count("hits")
    };
    assert_eq!((crossing("trail: 1"), crossing("trail: 0.1")), (1, 0));
}

#[test]
fn a_near_miss_grazes_once() {
    let scene = r#"Scene(entities: [
        (name: "a", player: (), hitbox: (radius: 2), graze: (radius: 20, score: 5), behaviour: (script: "a.lua")),
        (missile: (speed: 60), hitbox: (radius: 1), transform: (x: -50, y: 15)),
        (missile: (speed: 60), hitbox: (radius: 1), transform: (x: -50, y: 25)),
        (missile: (from_player: true), hitbox: (radius: 1))])"#;
    let mut game = Game::new(
        scene,
        &[("a.lua", "return { on_graze = function(self, missile) print(missile.id) end }")],
    );
    assert_eq!(game.run(100).expect(&[("a.graze.count", 1.0)]).printed(), ["2"]);
    assert_eq!((game.count("hits"), &game.json()["score"]), (0, &5.into()));
}

#[test]
fn cleared_missiles_become_items_that_a_player_draws_in_and_collects() {
    let scene = r#"Scene(script: "stage.lua",
        prefabs: {"shot": (missile: (lifetime: 9)), "star": (pickup: (magnet: 500), score: 10, hitbox: (radius: 2))},
        entities: [(player: (), hitbox: (radius: 2), transform: (x: 300), behaviour: (script: "a.lua"))])"#;
    let stage = "return { run = function(self)
        self:fire('shot', { count = 5, radius = 10 }); self:fire('shot', { x = 200 }); self:fire('shot', { from_player = true })
        print(clear_missiles({ into = 'star', radius = 50 }))
    end }";
    let player = "return { on_touch = function(self, item) print(item.score) end }";
    let mut game = Game::new(scene, &[("stage.lua", stage), ("a.lua", player)]);
    assert_eq!((game.run(1).all("star").len(), game.count("missiles")), (5, 2));
    assert_eq!(game.run(100).printed(), ["5", "10", "10", "10", "10", "10"]);
    assert_eq!((game.all("star").len(), &game.json()["score"]), (0, &50.into()));
}

#[test]
fn saved_steps_go_on_from_where_a_missile_has_got_to() {
    let scene = |speed: u32| {
        format!(
            r#"Scene(entities: [(name: "a", missile: (lifetime: 9),
                steps: [(after: 0.5, turn: 3.1415927), (after: 0.5, speed: {speed})])])"#
        )
    };
    let mut game = Game::new(&scene(10), &[]);
    game.run(45).save("main.ron", scene(20)).run(16);
    game.expect(&[("a.missile.speed", 20.0), ("a.missile.dir_x", -1.0)]);
}
