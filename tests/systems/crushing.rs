//! Whatever moves a body, it never goes through a solid.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use volley::PlayerInput;

use crate::support::Game;

const SETTINGS: &str = r#"gravity: (0, 900), prefabs: {
    "body": (physics: (), hitbox: (width: 10, height: 10)),
    "crate": (prefab: "body", solid: ()),
    "slab": (solid: (), hitbox: (width: 200, height: 4)),
    "post": (solid: (), hitbox: (width: 4, height: 200)),
},"#;
/// The body `a` stands on it at the origin.
const FLOOR: &str = r#"(name: "floor", prefab: "slab", transform: (y: 7))"#;

/// `a` is entity 1, and prints the solid of each crush. `update` is a part of its script.
fn game(settings: &str, a: &str, others: &str, update: &str) -> Game {
    let scene = format!(
        r#"Scene({SETTINGS} {settings} entities: [
            (name: "a", prefab: "body", behaviour: (script: "a.lua"), {a}), {others}])"#
    );
    let script = format!(
        "return {{ on_crush = function(self, solid) print(solid.id) end,
            update = function(self) local tick = scene.tick {update} end }}"
    );
    Game::new(&scene, &[("a.lua", &script)])
}

fn flags(game: &Game) -> Vec<&'static str> {
    let physics = &game.entity("a")["physics"];
    let sides = ["on_floor", "on_ceiling", "on_left_wall", "on_right_wall"];
    sides.into_iter().filter(|side| physics[side] == true).collect()
}

#[track_caller]
fn stays(game: &mut Game, ticks: u32, x: f64, y: f64) {
    for _ in 0..ticks {
        game.run(1).expect(&[("a.transform.x", x), ("a.transform.y", y)]);
    }
}

#[test]
fn a_press_of_any_speed_leaves_a_body_on_any_floor_and_is_told_of_once() {
    for (speed, one_way) in [(0.2, false), (30.0, true), (700.0, false), (9000.0, false)] {
        let others = format!(
            r#"(prefab: "slab", transform: (y: -7.1), velocity: (vy: {speed})),
            (prefab: "slab", solid: (one_way: {one_way}), transform: (y: 7))"#
        );
        let mut game = game("", "", &others, "");
        stays(&mut game, 120, 0.0, 0.0);
        assert_eq!(game.printed(), ["2"], "at {speed}");
    }
}

#[test]
fn a_crush_lasts_until_the_press_has_left_and_the_next_is_told_of_again() {
    let others = format!(r#"(name: "press", prefab: "slab", transform: (y: -12)), {FLOOR}"#);
    let by_velocity = r#"find("press").vy = (tick - 1) % 24 < 12 and 60 or -60 self.vy = 0"#;
    let by_position = r#"find("press").y += (tick - 1) % 24 < 12 and 1 or -1"#;
    for update in [by_velocity, by_position] {
        let mut game = game("", "", &others, update);
        for tick in 1..=48 {
            stays(&mut game, 1, 0.0, 0.0);
            if (6..=18).contains(&(tick % 24)) {
                assert_eq!(flags(&game), ["on_floor", "on_ceiling"], "on tick {tick}");
            } else if !(4..=19).contains(&(tick % 24)) {
                assert_eq!(flags(&game), ["on_floor"], "on tick {tick}");
            }
        }
        assert_eq!(game.printed(), ["2", "2"]);
    }
}

#[test]
fn a_press_made_of_tiles_is_one_crush() {
    let tile = |n: i32| {
        let (x, y) = (n % 12 * 2 - 11, -8 - n / 12 * 2);
        format!(
            "(solid: (), hitbox: (width: 2, height: 2), transform: (x: {x}, y: {y}), velocity: (vy: 45)),"
        )
    };
    let mut game = game("", "", &((0..48).map(tile).collect::<String>() + FLOOR), "");
    stays(&mut game, 60, 0.0, 0.0);
    assert_eq!(game.printed().len(), 1);
}

#[test]
fn a_crushed_body_can_walk_out_but_not_jump() {
    let others = format!(
        r#"(name: "press", prefab: "slab", hitbox: (width: 40), transform: (y: -8), velocity: (vy: 60)), {FLOOR}"#
    );
    let update =
        r#"if tick == 5 then find("press").vy = 0 end if tick == 9 then self.vy = -300 end"#;
    let mut game = game("", "player: (speed: 60)", &others, update);
    stays(&mut game, 20, 0.0, 0.0);
    game.input = PlayerInput::default().moving(1.0, 0.0);
    game.run(30).expect(&[("a.transform.x", 30.0), ("a.transform.y", 0.0)]);
    assert_eq!(flags(&game), ["on_floor"]);
}

#[test]
fn a_lift_does_not_carry_a_body_through_a_ceiling() {
    for one_way in [false, true] {
        let others = format!(
            r#"(prefab: "slab", solid: (one_way: {one_way}), hitbox: (height: 20), transform: (y: 15), velocity: (vy: -60)),
            (prefab: "slab", transform: (y: -17))"#
        );
        let mut game = game("", "", &others, "");
        stays(game.run(10), 25, 0.0, -10.0);
        assert_eq!((flags(&game), game.printed()), (vec!["on_floor", "on_ceiling"], vec!["2"]));
        assert!((0..30).all(|_| game.run(1).get("a.transform.y") > -10.01));
    }
}

#[test]
fn two_rams_hold_a_body_where_they_meet() {
    let ram = r#"prefab: "post", hitbox: (width: 30)"#;
    let others = format!(
        "({ram}, transform: (x: -24), velocity: (vx: 60)), ({ram}, transform: (x: 36), velocity: (vx: -60)), {FLOOR}"
    );
    let mut game = game("", "", &others, "");
    stays(game.run(10), 30, 6.0, 0.0);
    assert_eq!(flags(&game), ["on_floor", "on_left_wall", "on_right_wall"]);
    assert_eq!(game.printed().len(), 1);
}

#[test]
fn a_snug_fit_is_no_crush() {
    let cabin = r#"(prefab: "slab", transform: (y: 7), velocity: (vx: 13, vy: -47.3)),
        (prefab: "slab", transform: (y: -7), velocity: (vx: 13, vy: -47.3))"#;
    let mut game = game("", "", cabin, "self.vy = tick % 2 * -200");
    assert!(game.run(300).expect(&[("a.transform.y", -236.5)]).printed().is_empty());
}

#[test]
fn a_ram_drives_a_row_of_crates_to_a_wall() {
    let others = format!(
        r#"(name: "b", prefab: "crate", transform: (x: 12)), (name: "c", prefab: "crate", transform: (x: 22)),
        (prefab: "post", transform: (x: -9), velocity: (vx: 42)), (prefab: "post", transform: (x: 59)), {FLOOR}"#
    );
    let mut game = game("", "solid: ()", &others, "");
    assert!(
        game.run(40)
            .expect(&[("a.transform.x", 26.0), ("c.transform.x", 46.0)])
            .printed()
            .is_empty()
    );
    stays(game.run(10), 8, 32.0, 0.0);
    game.expect(&[("b.transform.x", 42.0), ("c.transform.x", 52.0)]);
    assert_eq!(game.printed(), ["4"]);
}

#[test]
fn a_stack_that_is_lifted_to_a_ceiling_stays_in_order() {
    let others = r#"(name: "b", prefab: "crate", transform: (y: -10)), (prefab: "slab", transform: (y: -27)),
        (prefab: "slab", hitbox: (height: 40), transform: (y: 25), velocity: (vy: -60))"#;
    let mut game = game("", "solid: ()", others, "");
    stays(game.run(10), 30, 0.0, -10.0);
    game.expect(&[("b.transform.x", 0.0), ("b.transform.y", -20.0)]);
    assert_eq!(game.printed(), ["4"]);
}

#[test]
fn a_solid_that_appears_or_grows_does_not_push_a_body_through_the_floor() {
    let others = format!(
        r#"(name: "door", prefab: "slab", hitbox: (width: 80, height: 80), transform: (y: -60)), {FLOOR}"#
    );
    let mut slammed = game("", "", &others, r#"if tick == 5 then find("door").y = -25 end"#);
    slammed.run(10).expect(&[("a.transform.x", -45.0), ("a.transform.y", 0.0)]);
    let mut piston = game("", "", &others, r#"find("door").hitbox.height += 2"#);
    stays(&mut piston, 40, 0.0, 0.0);
    assert_eq!(piston.printed(), ["2"]);
}

#[test]
fn a_body_that_starts_in_a_corner_comes_out_of_both_solids() {
    let others = format!(r#"(prefab: "post", transform: (x: 7)), {FLOOR}"#);
    let mut game = game("", "transform: (x: 2, y: 2)", &others, "");
    stays(&mut game, 5, 0.0, 0.0);
    assert!(game.printed().is_empty());
}

#[test]
fn a_body_that_grows_under_a_low_ceiling_is_crushed_on_its_feet() {
    for (height, one_way) in [(16.0, false), (16.0, true), (60.0, false)] {
        let others = format!(
            r#"(prefab: "slab", transform: (y: -9)), (prefab: "slab", solid: (one_way: {one_way}), transform: (y: 7))"#
        );
        let mut game =
            game("", "", &others, &format!("if tick == 5 then self.hitbox.height = {height} end"));
        stays(game.run(4), 20, 0.0, 5.0 - height / 2.0);
        assert_eq!((flags(&game), game.printed()), (vec!["on_floor", "on_ceiling"], vec!["2"]));
    }
}

#[test]
fn the_screens_edge_takes_a_body_through_no_solid() {
    let floor = r#"(prefab: "slab", solid: (one_way: true), transform: (y: 7))"#;
    let mut sinking = game("camera: (x: -50, y: -20, vy: 90),", "confine: ()", floor, "");
    stays(&mut sinking, 60, 0.0, 0.0);
    assert_eq!((flags(&sinking), sinking.printed()), (vec!["on_floor", "on_ceiling"], vec!["2"]));

    let ram = format!(r#"(prefab: "post", transform: (x: 7), velocity: (vx: -60)), {FLOOR}"#);
    let mut rammed = game("camera: (x: -10, y: -50),", "confine: ()", &ram, "");
    assert_eq!(rammed.run(20).expect(&[("a.transform.x", -20.0)]).printed(), ["2"]);
}

#[test]
fn a_bounce_off_the_worlds_edge_stops_at_a_solid() {
    let a = "physics: (bounce: true, responds_to_gravity: false), transform: (x: 10, y: 50), velocity: (vx: -3000)";
    let mut game = game("", a, r#"(prefab: "post", transform: (x: 22))"#, "");
    assert!(game.run(1).expect(&[("a.transform.x", 15.0)]).printed().is_empty());
}

#[test]
fn no_body_leaves_a_closed_room_whatever_moves_in_it() {
    let walls = r#"(prefab: "slab", transform: (y: 42)), (prefab: "slab", transform: (y: -42)),
        (prefab: "post", transform: (x: 42)), (prefab: "post", transform: (x: -42)),"#;
    let update = "if tick % 7 == 0 then self.vx, self.vy = math.random(-400, 400), math.random(-400, 100) end
        if tick % 31 == 0 then self.hitbox.height = math.random(6, 14) end";
    let mut crushes = 0;
    for seed in 0..60 {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut others = format!(
            r#"{walls} (name: "b", prefab: "crate", transform: (x: 20)), (name: "c", prefab: "crate", transform: (x: -20)),"#
        );
        for _ in 0..5 {
            let [width, height, x, y] = [2.0..60.0, 2.0..60.0, -150.0..150.0, 80.0..150.0]
                .map(|it| random.random_range(it));
            let (x, y): (f32, f32) = [(x, y), (x, -y), (y, x), (-y, x)][random.random_range(0..4)];
            let (pace, one_way) = (random.random_range(0.5..4.0), random.random_bool(0.2));
            others += &format!(
                "(solid: (one_way: {one_way}), hitbox: (width: {width}, height: {height}), transform: (x: {x}, y: {y}), velocity: (vx: {}, vy: {})),",
                -x * pace,
                -y * pace
            );
        }
        let camera = format!("seed: {seed}, camera: (x: -99, y: -99, vx: {}),", seed % 3 * 40);
        let mut game = game(&camera, "confine: ()", &others, update);
        for tick in 1..=150 {
            let world = game.run(1).sim.world();
            for (name, limit) in [("a", 37.05), ("b", 35.05), ("c", 35.05)] {
                let place = world.position(world.names().find(name).next().unwrap()).unwrap();
                assert!(
                    place.abs().max_element() < limit,
                    "{name} at {place}, seed {seed}, tick {tick}"
                );
            }
        }
        crushes += game.printed().len();
    }
    assert!(crushes > 60, "{crushes}");
}
