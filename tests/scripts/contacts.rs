//! What a script hears of solids and touches, and a player that its script moves.

use volley::PlayerInput;

use crate::support::{Folder, Game};

const BODY: &str = r#"name: "a", hitbox: (width: 10, height: 10), behaviour: (script: "a.lua")"#;

fn game(settings: &str, entities: &str, callbacks: &str) -> Game {
    let scene = format!("Scene({settings} entities: [{entities}])");
    Game::new(&scene, &[("a.lua", &format!("return {{ {callbacks} }}"))])
}

#[test]
fn a_script_hears_once_of_each_solid_that_stops_its_body() {
    let entities = format!(
        "(solid: (), hitbox: (width: 200, height: 10), transform: (y: 10)),
        (solid: (), hitbox: (points: [(20, 5), (60, -25), (60, 5)])),
        (solid: (), hitbox: (width: 10, height: 200), transform: (x: 55)),
        ({BODY}, physics: ())"
    );
    let callbacks = "update = function(self) self.vx = 70 end,
        on_blocked = function(self, solid, it)
          print(string.format('%d %s %.1f %.1f', solid.id, it.side, it.normal_x, it.normal_y))
        end";
    let mut game = game("gravity: (0, 900),", &entities, callbacks);
    let heard = ["1 bottom 0.0 -1.0", "2 bottom -0.6 -0.8", "3 right -1.0 0.0"];
    assert_eq!(game.run(90).printed(), heard);
}

#[test]
fn a_touch_ends_when_the_two_part_or_the_other_is_removed() {
    let zone = |x: u32| format!("(hitbox: (width: 10, height: 10), transform: (x: {x})),");
    let entities = format!("{} {} ({BODY}, team: Player, velocity: (vx: 60))", zone(20), zone(60));
    let on_end =
        "on_touch_end = function(self, other, id) print(scene.tick, other and other.id, id) end";
    let on_touch = "on_touch = function(self, other) if other.id == 2 then other:despawn() end end";
    assert_eq!(game("", &entities, on_end).run(90).printed(), ["31\t1\t1", "71\t2\t2"]);
    let mut removing = game("", &entities, &format!("{on_end}, {on_touch}"));
    assert_eq!(removing.run(90).printed(), ["31\t1\t1", "52\tnil\t2"]);
}

#[test]
fn a_player_that_does_not_move_keeps_its_seat_and_its_scripts_velocity() {
    let entities = format!("({BODY}, player: (moves: false), velocity: (vy: 30))");
    let mut game = game("", &entities, "");
    game.input = PlayerInput::default().moving(1.0, 0.0);
    game.run(60).expect(&[("a.transform.x", 0.0), ("a.transform.y", 30.0), ("a.player.seat", 1.0)]);
}

#[test]
fn slopes_crowds_and_contacts_play_the_same_after_any_rewind() {
    let bodies = r#"(prefab: "ball"),"#.repeat(12);
    let scene = format!(
        r#"Scene(gravity: (0, 900), prefabs: {{ "ball": (physics: (), separation: (), hitbox: (radius: 5),
            velocity: (vx: 90), team: Monster, behaviour: (script: "a.lua")) }},
        entities: [{bodies} (solid: (), hitbox: (points: [(-300, 90), (400, -50), (400, 90)]))])"#
    );
    let script = "return { on_blocked = function(self) self.vy = -150 end,
        on_touch_end = function() game.score += 1 end }";
    let folder = Folder::with(&[("main.ron", &scene), ("scripts/a.lua", script)]);
    let played = folder.run("sim main.ron --ticks 90 --json --record a.rec").ok();
    assert!(played.json()["score"].as_u64().unwrap() > 12);
    folder.run("replay a.rec --verify --jumps 6").ok();
}
