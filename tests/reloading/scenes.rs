use serde_json::json;

use crate::support::{Game, assert_contains};

#[test]
fn only_the_fields_that_changed_are_set() {
    let scene = r#"Scene(entities: [(name: "a", transform: (x: 1, y: 1), velocity: (vx: 60), hitbox: (width: 1, height: 1), score: 3)])"#;
    let mut game = Game::new(scene, &[]);
    let edited = scene
        .replace("y: 1)", "y: 50)")
        .replace("width: 1, height: 1", "radius: 4")
        .replace("score: 3", "health: (max: 8)");
    game.run(9).save("main.ron", &edited).run(1);
    game.expect(&[
        ("a.transform.x", 11.0),
        ("a.transform.y", 50.0),
        ("a.hitbox.radius", 4.0),
        ("a.health.current", 8.0),
        ("a.id", 1.0),
    ]);
    assert_eq!(
        (game.entity("a").get("score"), game.entity("a")["hitbox"].get("width")),
        (None, None)
    );
    game.save("main.ron", edited.replace("velocity: (vx: 60),", ""))
        .run(1)
        .expect(&[("a.transform.x", 11.0)]);
}

#[test]
fn a_saved_prefab_reaches_what_was_spawned_except_where_that_overrode_it() {
    let prefabs = |number: u32| {
        format!(
            r#"Scene(prefabs: {{"shot": (missile: (speed: {number}, damage: {number})),
            "p": (velocity: (vx: {number}, vy: {number}), behaviour: (script: "p.lua", params: {{"a": {number}, "b": {number}}}))}})"#
        )
    };
    let stage = "return { run = function(self)
        spawn('p', { name = 'plain' }); spawn('p', { name = 'own', vx = 7, params = { b = 7 } })
        self:fire('shot'); self:fire('shot', { speed = 7 })
    end }";
    let script = "return { update = function(self) if scene.tick == 2 then print(self.params.a, self.params.b) end end }";
    let files = [("more.ron", &*prefabs(1)), ("stage.lua", stage), ("p.lua", script)];
    let mut game = Game::new(r#"Scene(include: ["more.ron"], script: "stage.lua")"#, &files);
    game.run(1).save("more.ron", prefabs(2)).run(1);
    game.expect(&[("plain.velocity.vx", 2.0), ("own.velocity.vx", 7.0), ("own.velocity.vy", 2.0)]);
    assert_eq!(game.printed(), ["2\t2", "2\t7"]);
    let shots: Vec<_> = game
        .all("shot")
        .iter()
        .map(|shot| json!([shot["velocity"]["vx"], shot["missile"]["damage"]]))
        .collect();
    assert_eq!(shots, [json!([2, 2]), json!([7, 2])]);
}

#[test]
fn added_entities_appear_deleted_ones_go_and_the_dead_stay_dead() {
    let scene = |entities: &str| {
        format!(r#"Scene(entities: [(name: "dead", health: (max: 0)), {entities}])"#)
    };
    let mut game = Game::new(
        &scene(r#"(score: 1), (score: 2), (name: "a"), (name: "b")"#),
        &[("c.lua", "return { init = function() print('c') end }")],
    );
    game.run(1)
        .save(
            "main.ron",
            scene(r#"(name: "c", behaviour: (script: "c.lua")), (name: "b"), (score: 2)"#),
        )
        .run(1);
    assert_eq!(
        (game.sim.world().ids(), game.printed(), game.count("kills")),
        (vec![3, 5, 6], vec!["c"], 1)
    );
}

#[test]
fn a_broken_scene_leaves_the_last_good_one_running() {
    let scene = |speed: &str| format!("Scene(entities: [(name: \"a\",\nvelocity: (vx: {speed}))])");
    let mut game = Game::new(&scene("60"), &[]);
    assert_eq!(
        game.save("main.ron", scene("NaN")).step(2).expect(&[("a.transform.x", 2.0)]).fault().line,
        2
    );
    assert_contains(&game.delete("main.ron").step(1).fault().message, "does not exist");
    game.save("main.ron", scene("120")).run(1).expect(&[("a.transform.x", 5.0)]);
}

#[test]
fn a_scene_may_be_saved_before_the_script_that_it_now_names() {
    let scene = |script: &str| {
        format!(
            r#"Scene(script: "{script}", prefabs: {{"thing": ()}}, entities: [(name: "a", behaviour: (script: "{script}"))])"#
        )
    };
    let mut game = Game::new(
        &scene("old.lua"),
        &[(
            "old.lua",
            "return { run = function(self) if self.id == 0 then spawn('thing') end end }",
        )],
    );
    assert_contains(
        &game.run(1).save("main.ron", scene("new.lua")).step(1).faults()[0].message,
        "unknown script",
    );
    game.save("new.lua", "return { init = function(self) print(self.id) end }").run(1);
    assert_eq!((game.printed(), game.count("entities")), (vec!["1", "0"], 1));
}

#[test]
fn settings_take_effect() {
    let scene = |settings: &str| {
        format!(r#"Scene({settings} entities: [(name: "a", physics: (), missile: (lifetime: 1))])"#)
    };
    let mut game = Game::new(&scene(""), &[]);
    game.run(30)
        .save("main.ron", scene("gravity: (0, 120), tick_rate: 120, game: (lives: 9),"))
        .run(10)
        .expect(&[("a.velocity.vy", 10.0)]);
    assert_eq!(game.json()["lives"], 9);
    assert!(game.run(49).has("a") && !game.run(1).has("a"), "half a second was left");
}

/// Each component is changed under a running entity, which then behaves as the new file says.
#[test]
fn the_action_components_survive_a_save() {
    let scene = |number: u32| {
        format!(
            r#"Scene(size: (500, 500), entities: [
            (name: "a", player: (), health: (max: 99), hitbox: (radius: 1), confine: (margin: {number}), graze: (radius: {number})),
            (name: "child", parent: (name: "a", x: {number}), tags: ["t{number}"]),
            (name: "spike", hitbox: (radius: 400), contact: (damage: {number}, interval: 0)),
            (name: "stepper", missile: (lifetime: 9), steps: [(after: 0.05, speed: {number})], cull: (margin: {number})),
            (name: "item", transform: (x: 20, y: 35), pickup: (magnet: {number}, speed: 60)),
            (name: "beam", transform: (x: 35), missile: (dir_x: 0, dir_y: 1), hitbox: (radius: 1, length: {number}), laser: ()),
            (name: "floor", solid: (), transform: (x: 900, y: 5), hitbox: (width: 99, height: {number})),
            (name: "body", transform: (x: 900), physics: (), hitbox: (radius: 1))])"#
        )
    };
    let mut game = Game::new(&scene(2), &[]);
    game.run(1).save("main.ron", scene(20)).run(3);
    game.expect(&[
        ("a.transform.x", 20.0),
        ("child.transform.x", 40.0),
        ("a.health.current", 37.0),
        ("stepper.missile.speed", 20.0),
    ]);
    game.expect(&[("item.velocity.vy", -60.0), ("a.graze.count", 1.0), ("body.transform.y", -6.0)]);
    assert_eq!((game.sim.world().tags().count("t20"), game.sim.world().tags().count("t2")), (1, 0));
}
