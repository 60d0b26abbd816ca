use volley::{PlayerInput, VelocityComponent};

use super::world;
use crate::support::Game;

#[test]
fn a_velocity_is_two_f32() {
    assert_eq!(size_of::<VelocityComponent>(), 8);
}

#[test]
fn position_gains_velocity_times_dt() {
    let mut game = world("tick_rate: 125,", r#"(name: "a", velocity: (vx: 200))"#);
    assert!(
        (game.run(2).get("a.transform.x") - 3.2).abs() < 1e-5,
        "two ticks at 125 Hz are 0.016 s"
    );
}

#[test]
fn a_player_is_no_faster_on_a_diagonal_and_is_on_the_players_team() {
    let mut game = world("", r#"(name: "a", player: (speed: 250)), (name: "b", player: ())"#);
    game.input = PlayerInput::default().moving(1.0, -1.0);
    game.run(1).expect(&[("a.velocity.vx", 176.8), ("a.velocity.vy", -176.8)]);
    game.input = PlayerInput::default().moving(0.5, 0.0);
    game.run(1).expect(&[
        ("a.velocity.vx", 125.0),
        ("b.velocity.vx", 100.0),
        ("b.velocity.vy", 0.0),
    ]);
    assert_eq!(game.entity("a")["team"], "Player");
}

#[test]
fn under_gravity_input_sets_only_vx() {
    let mut game = world("gravity: (0, 600),", r#"(name: "a", player: (), physics: ())"#);
    game.input = PlayerInput::default().moving(1.0, -1.0);
    game.run(3).expect(&[("a.velocity.vx", 200.0), ("a.velocity.vy", 30.0)]);
}

#[test]
fn a_weapon_fires_along_the_rotation_from_30_ahead_and_then_cools_down() {
    let prefabs = r#"prefabs: {"shot": (missile: (speed: 60, lifetime: 9))},"#;
    let mut game = world(
        prefabs,
        r#"(player: (weapon: "shot", cooldown: 0.5), transform: (x: 5, rotation: 1.5707964))"#,
    );
    game.input = PlayerInput::default().holding("fire");
    let shot = &game.run(1).all("shot")[0];
    assert_eq!(shot["transform"]["y"], 31);
    assert_eq!(
        (&shot["missile"]["owner"], &shot["missile"]["from_player"]),
        (&1.into(), &true.into())
    );
    assert_eq!(game.run(29).count("fired"), 1);
    assert_eq!(game.run(1).count("fired"), 2);
}

#[test]
fn gravity_and_the_terminal_clamp_are_for_responders_only() {
    let entities = r#"(name: "jumps", physics: (), velocity: (vx: 900, vy: -2000)), (name: "falls", physics: ()),
        (name: "floats", physics: (responds_to_gravity: false), velocity: (vy: 2000)), (name: "plain")"#;
    let mut game = world("gravity: (0, 600), terminal_velocity: (600, 900),", entities);
    game.run(1).expect(&[
        ("jumps.velocity.vx", 600.0),
        ("jumps.velocity.vy", -900.0),
        ("falls.velocity.vy", 10.0),
    ]);
    game.run(200).expect(&[
        ("falls.velocity.vy", 900.0),
        ("floats.velocity.vy", 2000.0),
        ("plain.velocity.vy", 0.0),
    ]);
}

#[test]
fn drag_is_per_sixtieth_of_a_second_and_stops_a_slow_axis() {
    let entities = r#"(name: "a", physics: (drag: 0.95), velocity: (vx: 100, vy: 0.1)), (name: "b", physics: (), velocity: (vx: 0.05))"#;
    let mut game = world("", entities);
    game.run(1).expect(&[("a.velocity.vx", 95.0)]);
    assert_eq!((game.get("a.velocity.vy"), game.get("b.velocity.vx")), (0.0, 0.05));
    world("tick_rate: 120,", entities).run(2).expect(&[("a.velocity.vx", 95.0)]);
}

#[test]
fn max_speed_limits_the_magnitude() {
    let mut game =
        world("", r#"(name: "a", physics: (max_speed: 500), velocity: (vx: 600, vy: 800))"#);
    game.run(1).expect(&[("a.velocity.vx", 300.0), ("a.velocity.vy", 400.0)]);
}

#[test]
fn a_bouncing_body_reflects_and_stays_inside() {
    let body = r#"(name: "a", physics: (bounce: true), hitbox: (radius: 5), transform: (x: 90, y: 50), velocity: (vx: 600))"#;
    let mut game = world("size: (100, 100),", body);
    game.run(1).expect(&[("a.transform.x", 90.0), ("a.velocity.vx", -600.0)]);
    for _ in 0..100 {
        assert!((5.0..=95.0).contains(&game.run(1).get("a.transform.x")));
    }
}

#[test]
fn a_bouncing_body_that_starts_outside_comes_in_without_jitter() {
    let entities = r#"(name: "in", physics: (bounce: true), transform: (x: -50, y: 9), velocity: (vx: 60)),
        (name: "out", physics: (bounce: true), transform: (x: -50, y: 9), velocity: (vx: -60))"#;
    let mut game = world("", entities);
    for tick in 1..=100 {
        game.run(1).expect(&[
            ("in.transform.x", f64::from(tick - 50)),
            ("out.transform.x", f64::from(tick - 52)),
        ]);
    }
}

#[test]
fn the_world_stays_finite_at_the_largest_speeds() {
    let entities = r#"(name: "a", physics: (), velocity: (vx: 3e38), hitbox: (radius: 3e38), team: Player),
        (name: "b", missile: (speed: 3e38, acceleration: 3e38, homing: 3e38, lifetime: 99), transform: (y: -3e38))"#;
    let mut game = world("gravity: (3e38, 0), tick_rate: 1,", entities);
    game.run(5);
    for path in
        ["a.transform.x", "a.velocity.vx", "b.transform.x", "b.velocity.vx", "b.missile.dir_x"]
    {
        assert!(game.get(path).is_finite());
    }
}

#[test]
fn only_what_asks_is_removed_for_leaving_and_only_after_it_has_entered() {
    let entities = r#"(name: "stays", velocity: (vx: -600)),
        (name: "culled", cull: (margin: 20), transform: (x: 200, y: 50), velocity: (vx: -600))"#;
    let mut game = world("size: (100, 100),", entities);
    assert!(game.run(21).has("culled"));
    assert!(!game.run(2).has("culled") && game.has("stays"));
    assert_eq!(game.count("kills"), 0);
}

#[test]
fn a_confined_entity_stays_on_a_scrolling_screen() {
    let settings = "size: (1000, 100), camera: (width: 100, vx: 60),";
    let mut game = world(
        settings,
        r#"(name: "a", confine: (margin: 10), transform: (x: 20, y: 50), velocity: (vy: 600))"#,
    );
    game.run(60).expect(&[("a.transform.x", 70.0), ("a.transform.y", 90.0)]);
}

#[test]
fn the_camera_follows_within_the_world_and_is_not_in_the_hash() {
    let entity = r#"(name: "a", transform: (x: 500, y: 10))"#;
    let mut game =
        world(r#"size: (1000, 500), camera: (width: 100, height: 100, follow: "a"),"#, entity);
    let corner = game.run(200).sim.world().view().min;
    assert_eq!((corner.x.round(), corner.y), (450.0, 0.0));
    assert_eq!(game.hash(), world("size: (1000, 500),", entity).run(200).hash());
}

#[test]
fn writing_a_position_is_a_jump_that_sweeps_nothing() {
    let scene = r#"Scene(entities: [(team: Monster, hitbox: (radius: 5), transform: (x: 50)),
        (name: "a", missile: (from_player: true), hitbox: (radius: 1), behaviour: (script: "a.lua"))])"#;
    let mut game = Game::new(
        scene,
        &[("a.lua", "return { update = function(self) self.x = 100 - self.x end }")],
    );
    assert_eq!(game.run(9).expect(&[("a.transform.x", 100.0)]).count("hits"), 0);
}

#[test]
fn the_camera_starts_on_a_hero_that_a_script_makes_or_moves_and_later_glides() {
    let scene = |entities: &str| {
        format!(
            r#"Scene(size: (9000, 100), script: "a.lua", camera: (width: 100, follow: "hero"),
                prefabs: {{"hero": (tags: ["hero"])}}, entities: [{entities}])"#
        )
    };
    let placed = scene(r#"(prefab: "hero", transform: (x: 700))"#);
    assert_eq!(Game::new(&placed, &[("a.lua", "return {}")]).sim.world().view().min.x, 650.0);
    for (scene, start, ticks) in [
        (scene(""), "spawn('hero', { x = 5000 })", 1),
        (scene(""), "wait(0.1) spawn('hero', { x = 5000 })", 7),
        (placed, "find_all('hero')[1].x = 5000", 1),
    ] {
        let script = format!(
            "return {{ run = function() {start} wait(0) find_all('hero')[1].x = 6000 end }}"
        );
        let mut game = Game::new(&scene, &[("a.lua", &script)]);
        assert_eq!(game.run(ticks).sim.world().view().min.x, 4950.0, "{start}");
        assert_eq!(game.run(1).sim.world().view().min.x.round(), 5050.0, "{start}");
    }
}
