use crate::support::{Game, assert_near};

fn running(body: &str) -> Game {
    let libraries = "local move, ease, formations = require('volley.move'), require('volley.ease'), require('volley.formations')";
    Game::scripted("", &format!("{libraries} return {{ run = function(self) {body} end }}"))
}

fn at(x: f64, y: f64) -> [(&'static str, f64); 2] {
    [("a.transform.x", x), ("a.transform.y", y)]
}

#[test]
fn linear_sine_and_zigzag_keep_their_course() {
    running("move.linear(self, 60)").run(60).expect(&at(-60.0, 0.0));
    let wave = "self, { speed = 60, amplitude = 40, period = 4, seconds = 4 }); print(scene.tick";
    running(&format!("move.sine({wave})"))
        .run(30)
        .expect(&at(-30.0, 28.28))
        .run(150)
        .expect(&at(-180.0, -40.0));
    let mut zigzag = running(&format!("move.zigzag({wave})"));
    zigzag.run(30).expect(&at(-30.0, 20.0)).run(150).expect(&at(-180.0, -40.0));
    assert_eq!(zigzag.run(99).printed(), ["241"]);
}

#[test]
fn to_arrives_on_time_with_each_easing_and_stops() {
    for (easing, halfway) in [
        ("linear", 50.0),
        ("accelerate", 25.0),
        ("decelerate", 75.0),
        ("smooth", 50.0),
        ("overshoot", 108.75),
    ] {
        let mut game = running(&format!("move.to(self, 100, -100, 1, ease.{easing})"));
        game.run(30)
            .expect(&at(halfway, -halfway))
            .run(30)
            .expect(&at(100.0, -100.0))
            .run(9)
            .expect(&at(100.0, -100.0));
    }
}

#[test]
fn follow_turns_toward_its_target_no_faster_than_it_may() {
    let mut game = running(
        "self.vx = 1; move.follow(self, { target = spawn('thing', { y = 9000 }), turn_rate = 1, speed = 10 })",
    );
    game.run(30)
        .expect(&[("a.velocity.vx", 8.776), ("a.velocity.vy", 4.794)])
        .run(99)
        .expect(&[("a.velocity.vy", 10.0)]);
}

#[test]
fn orbit_circles_a_moving_centre() {
    let mut game =
        running("move.orbit(self, spawn('thing', { x = -10, vx = 60 }), { rate = math.pi })");
    game.run(30).expect(&at(20.0, 10.0)).run(30).expect(&at(40.0, 0.0));
}

#[test]
fn a_path_goes_through_its_points_at_an_even_speed() {
    let mut game = running(
        "move.path(self, { { 100, 0 }, { x = 100, y = 100 }, { 0, 100 } }, { speed = 60 }); print(math.abs(math.round(self.x)), math.round(self.y))",
    );
    let mut nearest_to_corner = f64::MAX;
    for _ in 0..290 {
        game.run(1);
        assert_near(libm::hypot(game.get("a.velocity.vx"), game.get("a.velocity.vy")), 60.0, 0.5);
        nearest_to_corner = nearest_to_corner
            .min(libm::hypot(game.get("a.transform.x") - 100.0, game.get("a.transform.y") - 100.0));
    }
    assert!(nearest_to_corner < 0.6);
    assert_eq!(game.run(60).printed(), ["0\t100"]);
}

fn places(game: &Game) -> Vec<(i64, i64)> {
    let axis = |thing: &serde_json::Value, axis: &str| {
        thing["transform"][axis].as_f64().unwrap().round() as i64
    };
    game.all("thing").iter().map(|thing| (axis(thing, "x"), axis(thing, "y"))).collect()
}

#[test]
fn formations_place_and_number_their_members() {
    let mut line = running(
        "print(formations.line('thing', 3, 10, 1, { x = 5, params = { a = 1 } })[3].params.index)",
    );
    assert_eq!((places(line.run(1)), line.printed()), (vec![(5, 0), (15, 1), (25, 2)], vec!["3"]));
    assert_eq!(
        places(running("formations.v('thing', 4, 10, 5, {})").run(1)),
        [(0, 0), (10, -5), (10, 5), (20, -10)]
    );
    assert_eq!(
        places(running("formations.stagger('thing', 3, 0.5, { vx = 60 })").run(70)),
        [(70, 0), (40, 0), (10, 0)]
    );
    let mut serpent = running(
        "local head = formations.serpent('thing', 'thing', 2, 0.25, { vx = 60 })[1]; wait(1); head:despawn()",
    );
    assert_eq!(places(serpent.run(60)), [(60, 0), (45, 0), (30, 0)]);
    assert_eq!(places(serpent.run(1)), []);
}

#[test]
fn a_smooth_path_never_goes_back_on_points_that_only_go_forward() {
    for points in [
        "{ { 30, 0 }, { 30, 0 }, { 60, 0 }, { 60, 0 } }",
        "{ { 0, 0 }, { 1, 0 }, { 90, 0 }, { 90.5, 0 } }",
        "{ { 80, 0 }, { 82, 0.5 }, { 160, 40 } }",
    ] {
        let mut game = running(&format!("move.path(self, {points}, {{ speed = 60 }})"));
        let across: Vec<f64> = (0..200).map(|_| game.run(1).get("a.transform.x")).collect();
        assert!(across.windows(2).all(|pair| pair[1] > pair[0]), "{points}: {across:?}");
    }
}

#[test]
fn a_smooth_path_turns_at_its_point_and_not_beyond() {
    let mut game = running("move.path(self, { { 90, 0 }, { 80, 0 } }, { speed = 60 })");
    let furthest = (0..100).map(|_| game.run(1).get("a.transform.x")).fold(0.0, f64::max);
    assert_near(furthest, 90.0, 0.01);
}
