use super::world;
use crate::support::Game;

const SETTINGS: &str = r#"gravity: (0, 900), prefabs: {
    "body": (physics: (), hitbox: (width: 10, height: 10)),
    "floor": (solid: (), hitbox: (width: 200, height: 10), transform: (y: 10)),
    "tile": (solid: (), hitbox: (width: 16, height: 16)),
},"#;

fn touches(game: &Game, side: &str) -> bool {
    game.entity("a")["physics"][side] == true
}

#[test]
fn a_body_lands_on_a_thin_floor_at_any_speed_and_rests() {
    for speed in [0, 6000, 600_000] {
        let entities = format!(
            r#"(prefab: "floor", hitbox: (height: 2)), (name: "a", prefab: "body", transform: (y: -70), velocity: (vy: {speed}))"#
        );
        let mut game = world(SETTINGS, &entities);
        game.run(90).expect(&[("a.transform.y", 4.0), ("a.velocity.vy", 0.0)]);
        assert!(touches(&game, "on_floor") && !touches(&game, "on_ceiling"));
    }
}

#[test]
fn a_body_never_snags_on_the_seams_of_a_floor_or_a_wall() {
    let floor: String = (-40..40)
        .map(|n| format!(r#"(prefab: "tile", transform: (x: {}, y: 1013.1)),"#, 16 * n))
        .collect();
    for speed in [60.0, -60.0, 37.3, 180.0] {
        let body = format!(
            r#"(name: "a", prefab: "body", transform: (y: 1000.1), velocity: (vx: {speed}))"#
        );
        world(SETTINGS, &format!("{floor} {body}"))
            .run(180)
            .expect(&[("a.transform.x", speed * 3.0), ("a.transform.y", 1000.1)]);
    }
    let wall: String = (0..40)
        .map(|n| format!(r#"(prefab: "tile", transform: (x: 13, y: {})),"#, 16 * n))
        .collect();
    let mut game = world(
        &SETTINGS.replace("(0, 900)", "(900, 0)"),
        &format!(r#"{wall} (name: "a", prefab: "body", velocity: (vy: 60))"#),
    );
    game.run(300).expect(&[("a.transform.x", 0.0), ("a.transform.y", 300.0)]);
    assert!(touches(&game, "on_right_wall"));
}

#[test]
fn boxes_that_meet_at_a_corner_do_not_push() {
    let body = |velocity: &str| {
        format!(
            r#"(prefab: "tile"), (name: "a", prefab: "body", physics: (responds_to_gravity: false), transform: (x: -13, y: -13), velocity: ({velocity}))"#
        )
    };
    world(SETTINGS, &body("")).run(5).expect(&[("a.transform.x", -13.0), ("a.transform.y", -13.0)]);
    world(SETTINGS, &body("vx: 60"))
        .run(5)
        .expect(&[("a.transform.x", -8.0), ("a.velocity.vx", 60.0)]);
    world(SETTINGS, &body("vx: 60, vy: -60"))
        .run(5)
        .expect(&[("a.transform.x", -8.0), ("a.transform.y", -18.0)]);
}

#[test]
fn a_moving_solid_carries_what_stands_on_it() {
    for (vx, vy) in [(60.0, 0.0), (0.0, 120.0), (-30.0, -120.0)] {
        let entities = format!(
            r#"(name: "lift", prefab: "floor", velocity: (vx: {vx}, vy: {vy})), (name: "a", prefab: "body")"#
        );
        let mut game = world(SETTINGS, &entities);
        let offset = game.run(40).get("a.transform.x") - game.get("lift.transform.x");
        for tick in 41..100 {
            let seconds = f64::from(tick) / 60.0;
            game.run(1).expect(&[
                ("a.transform.x", vx * seconds + offset),
                ("a.transform.y", vy * seconds),
            ]);
            assert!(touches(&game, "on_floor"));
        }
    }
}

#[test]
fn a_moving_solid_pushes_and_a_buried_body_comes_out() {
    let pushed = r#"(prefab: "floor"), (prefab: "tile", transform: (x: -20, y: -3), velocity: (vx: 60)), (name: "a", prefab: "body")"#;
    world(SETTINGS, pushed).run(60).expect(&[("a.transform.x", 53.0), ("a.transform.y", 0.0)]);
    world(SETTINGS, r#"(prefab: "floor"), (name: "a", prefab: "body", transform: (y: 6))"#)
        .run(2)
        .expect(&[("a.transform.y", 0.0)]);
}

#[test]
fn a_one_way_platform_is_passed_from_below_and_stood_on() {
    let jumper = r#"(name: "a", prefab: "body", transform: (y: 40), velocity: (vy: -400))"#;
    world(SETTINGS, &format!(r#"(prefab: "floor", solid: (one_way: true)), {jumper}"#))
        .run(90)
        .expect(&[("a.transform.y", 0.0)]);
    let mut blocked = world(SETTINGS, &format!(r#"(prefab: "floor"), {jumper}"#));
    assert!(touches(blocked.run(4).expect(&[("a.transform.y", 20.0)]), "on_ceiling"));
}

#[test]
fn triggers_and_entities_without_physics_are_not_stopped() {
    let entities = r#"(prefab: "floor", hitbox: (is_trigger: true)), (name: "a", prefab: "body"),
        (prefab: "floor", transform: (x: 500)), (name: "b", hitbox: (radius: 2), transform: (x: 500), velocity: (vy: 60))"#;
    let mut game = world(SETTINGS, entities);
    assert!(game.run(60).expect(&[("b.transform.y", 60.0)]).get("a.transform.y") > 400.0);
}

#[test]
fn a_thin_wall_stops_a_fast_missile_unless_it_passes_through_or_rebounds() {
    let against_wall = |more: &str| {
        let entities = format!(
            r#"(solid: (), hitbox: (width: 2, height: 99), transform: (x: 50)), (team: Player, hitbox: (radius: 5), transform: (x: 70)),
            (hitbox: (radius: 1), missile: (speed: 6000, {more})"#
        );
        let mut game = world("", &entities);
        (
            game.run(1).count("missiles"),
            game.count("hits"),
            game.json()["entities"][2]["missile"]["dir_x"].as_f64(),
        )
    };
    assert_eq!(against_wall(")"), (0, 0, None));
    assert_eq!(against_wall("through_solids: true)"), (0, 1, None));
    assert_eq!(against_wall("), physics: (rebound: 0.5)"), (1, 0, Some(-1.0)));
}

#[test]
fn a_rebounding_missile_hits_a_solid_of_the_other_team_once() {
    let brick = "solid: (), health: (max: 9), hitbox: (width: 10, height: 99)";
    for (pierce, missiles_left) in [(0, 0), (5, 1)] {
        let entities = format!(
            r#"(name: "foe", team: Monster, {brick}, transform: (x: 30)), (name: "own", team: Player, {brick}, transform: (x: -30)),
            (hitbox: (radius: 1), physics: (rebound: 1), missile: (from_player: true, speed: 600, damage: 2, pierce: {pierce}))"#
        );
        let mut game = world("", &entities);
        game.run(60).expect(&[("foe.health.current", 7.0), ("own.health.current", 9.0)]);
        assert_eq!((game.count("hits"), game.count("missiles")), (1, missiles_left));
    }
}

#[test]
fn a_solid_can_hurt_and_feel_the_body_that_it_stops() {
    let scene = format!(
        r#"Scene({SETTINGS} entities: [(prefab: "floor", contact: (interval: 9), behaviour: (script: "a.lua")), (name: "a", prefab: "body", health: (max: 5))])"#
    );
    let mut game = Game::new(
        &scene,
        &[("a.lua", "return { on_touch = function(self, other) print(other.id) end }")],
    );
    assert_eq!(game.run(60).expect(&[("a.health.current", 4.0)]).printed(), ["2"]);
}

#[test]
fn solid_bodies_stay_stacked_on_a_floor_and_on_a_lift() {
    for (vx, vy) in [(0.0, 0.0), (30.0, -30.0), (-30.0, 30.0)] {
        let entities = r#"(name: "a", prefab: "body", transform: (y: -30)),
            (name: "top", prefab: "body", solid: (), transform: (y: -20)),
            (prefab: "body", solid: (), transform: (y: -10)), (prefab: "body", solid: ()),
            (name: "lift", prefab: "floor")"#;
        let mut game = world(SETTINGS, entities);
        let moving = format!(r#""floor", velocity: (vx: {vx}, vy: {vy})"#);
        let scene =
            format!("Scene({SETTINGS} entities: [{}])", entities.replace(r#""floor""#, &moving));
        game.run(10).save("main.ron", scene).run(120);
        let (x, y) = (2.0 * vx, 2.0 * vy);
        game.expect(&[("top.transform.x", x), ("top.transform.y", y - 20.0)]);
        game.expect(&[("a.transform.x", x), ("a.transform.y", y - 30.0)]);
    }
}
