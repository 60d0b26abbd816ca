//! Bodies among polygon solids.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use volley::internals::math::{DVec2, Vec2};

use super::polygons::{box_corners, distance, random_points};
use super::world;
use crate::support::{Game, assert_near};

const GRAVITY: &str = "gravity: (0, 900),";
const BODY: &str = r#"name: "a", hitbox: (width: 10, height: 10)"#;
/// It rises to the right, by a half.
const RAMP: &str = "hitbox: (points: [(0, 0), (400, -200), (400, 0)])";

fn polygon(points: &[(f64, f64)], more: &str) -> String {
    format!("(solid: ({more}), hitbox: (points: {points:?})),")
}

fn flag(game: &Game, name: &str) -> bool {
    game.entity("a")["physics"][name] == true
}

fn place(game: &Game) -> DVec2 {
    let at = game.entity("a")["transform"].clone();
    DVec2::new(at["x"].as_f64().unwrap(), at["y"].as_f64().unwrap())
}

/// Ground as tiles make it: for each step between heights, a triangle with blocks under it.
fn tiled(heights: &[f64]) -> String {
    let column = |(index, ends): (usize, &[f64])| {
        let (left, low, high) = (index as f64 * 16.0, ends[0].max(ends[1]), ends[0].min(ends[1]));
        let peak = if ends[0] < ends[1] { left } else { left + 16.0 };
        let top = polygon(&[(left, low), (left + 16.0, low), (peak, high)], "");
        let (x, y) = (left + 8.0, low + 50.0);
        let block =
            format!("(solid: (), hitbox: (width: 16, height: 100), transform: (x: {x}, y: {y})),");
        if low == high { block } else { top + &block }
    };
    heights.windows(2).enumerate().map(column).collect()
}

/// A body that a script keeps at one pace, as input does.
fn steered(settings: &str, solids: &str, at: DVec2, update: &str) -> Game {
    let scene = format!(
        r#"Scene({settings} entities: [{solids} ({BODY}, physics: (), behaviour: (script: "a.lua"),
            transform: (x: {:?}, y: {:?}))])"#,
        at.x, at.y
    );
    Game::new(&scene, &[("a.lua", &format!("return {{ update = function(self) {update} end }}"))])
}

#[test]
fn a_body_walks_over_any_hills_at_its_own_pace_and_never_leaves_the_floor() {
    let mut random = Pcg64::seed_from_u64(2);
    for case in 0..24 {
        let mut heights = vec![1000.0; 3];
        while heights.len() < 24 {
            let rise = [0.0, 4.0, 8.0, 16.0, 19.0][random.random_range(0..5)];
            let rise = if random.random() { rise } else { -rise };
            (0..random.random_range(1..4))
                .for_each(|_| heights.push(heights[heights.len() - 1] + rise));
        }
        let is_mirrored = case % 2 == 1;
        if is_mirrored {
            heights.reverse();
        }
        let pace: f64 = [60.0, 240.0, 960.0, random.random_range(50.0..500.0)][case / 2 % 4];
        let width = 16.0 * (heights.len() - 1) as f64;
        let (start, pace) = if is_mirrored { (width - 11.0, -pace) } else { (11.0, pace) };
        let update = format!("if scene.tick > 1 then self.vx = {pace} end");
        let mut game = steered(GRAVITY, &tiled(&heights), DVec2::new(start, 995.0), &update);
        let ground = |x: f64| {
            let index = (x / 16.0) as usize;
            heights[index] + (heights[index + 1] - heights[index]) * (x / 16.0).fract()
        };
        for tick in 0..((width - 40.0) / pace.abs() * 60.0) as u32 {
            let at = place(game.run(1));
            let seam = ((at.x + 5.0) / 16.0).floor() * 16.0;
            let top = [at.x - 5.0, at.x + 5.0, seam.max(at.x - 5.0)].map(ground);
            let expected = DVec2::new(
                start + pace * f64::from(tick) / 60.0,
                top[0].min(top[1]).min(top[2]) - 5.0,
            );
            assert!(at.distance(expected) < 0.05, "case {case}: {at} is not {expected}");
            assert!(flag(&game, "on_floor"), "case {case}: {at}");
            assert!(
                !flag(&game, "on_left_wall") && !flag(&game, "on_right_wall"),
                "case {case}: {at}"
            );
            assert_eq!(game.get("a.velocity.vy"), 0.0, "case {case}: {at}");
        }
    }
}

#[test]
fn a_body_lands_on_a_slope_and_stays_where_it_landed() {
    for more in ["", "rebound: 0.01"] {
        let entities = format!(
            "(solid: (), {RAMP}), ({BODY}, physics: ({more}), transform: (x: 95, y: -55.1))"
        );
        let mut game = world(GRAVITY, &entities);
        let landed = place(game.run(30));
        assert!(landed.distance(DVec2::new(95.0, -55.0)) < 0.01, "{landed}");
        assert!(place(game.run(300)) == landed && flag(&game, "on_floor"));
    }
}

#[test]
fn a_jump_leaves_a_slope_and_a_body_falls_from_its_end() {
    let ramp = format!("(solid: (), {RAMP}),");
    let jump = "self.vx = -60 if scene.tick == 10 then self.vy = -200 end";
    let mut game = steered(GRAVITY, &ramp, DVec2::new(195.0, -105.0), jump);
    assert!(flag(game.run(9), "on_floor") && !flag(game.run(1), "on_floor"));
    assert!(place(game.run(10)).y < -115.0);
    let mut game = steered(GRAVITY, &ramp, DVec2::new(395.0, -205.0), "self.vx = 60");
    assert!(flag(game.run(9), "on_floor") && !flag(game.run(3), "on_floor"));
    assert!(game.get("a.velocity.vy") > 0.0);
}

#[test]
fn a_steep_face_is_a_wall_and_two_hold_a_body_up() {
    let steep = polygon(&[(100.0, 0.0), (150.0, -100.0), (150.0, 0.0)], "");
    let solids = steep.clone() + &polygon(&[(0.0, 0.0), (200.0, 0.0), (99.0, 9.0)], "");
    for start in [DVec2::new(50.0, -5.0), DVec2::new(125.0, -90.0)] {
        let mut game = steered(GRAVITY, &solids, start, "self.vx = 120");
        game.run(60);
        for _ in 0..10 {
            game.run(1).expect(&[("a.transform.x", 95.0), ("a.transform.y", -5.0)]);
            assert!(flag(&game, "on_floor") && flag(&game, "on_right_wall"));
        }
    }
    let valley = steep + &polygon(&[(100.0, 0.0), (50.0, -100.0), (50.0, 0.0)], "");
    let mut game = steered(GRAVITY, &valley, DVec2::new(125.0, -90.0), "");
    assert!(!flag(game.run(15), "on_floor"));
    game.run(60).expect(&[
        ("a.transform.x", 100.0),
        ("a.transform.y", -15.0),
        ("a.velocity.vy", 0.0),
    ]);
    assert!(flag(&game, "on_floor"));
}

#[test]
fn a_ceiling_stops_a_climb_and_crushes_nothing() {
    let solids = format!(
        "(solid: (), {RAMP}), (solid: (), hitbox: (width: 900, height: 10), transform: (y: -65)),"
    );
    let mut game = steered(GRAVITY, &solids, DVec2::new(55.0, -35.0), "self.vx = 120");
    game.run(60).expect(&[
        ("a.transform.x", 95.0),
        ("a.transform.y", -55.0),
        ("a.velocity.vx", 0.0),
    ]);
    assert!(flag(&game, "on_floor") && flag(&game, "on_right_wall"));
}

#[test]
fn with_no_gravity_a_body_slides_along_a_wall_of_tiles() {
    let heights: Vec<_> = (0..20).map(|step| 1000.0 - 16.0 * f64::from(step)).collect();
    for (vx, vy) in [(120.0, 0.0), (120.0, 60.0), (120.0, -120.0)] {
        let update = format!("self.vx, self.vy = {vx}, {vy}");
        let mut game = steered("", &tiled(&heights), DVec2::new(11.0, 979.0), &update);
        let along = (vx - vy) / 2.0 * 2.0;
        game.run(120).expect(&[("a.transform.x", 11.0 + along), ("a.transform.y", 979.0 - along)]);
    }
}

#[test]
fn a_one_way_slope_bears_a_body_from_above_only() {
    let ramp = format!("(solid: (one_way: true), {RAMP}),");
    let jump =
        "if scene.tick == 1 then self.vy = -500 end if scene.tick == 100 then self.y += 1 end";
    let mut game = steered(GRAVITY, &ramp, DVec2::new(95.0, 30.0), jump);
    game.run(99).expect(&[("a.transform.x", 95.0), ("a.transform.y", -55.0)]);
    assert!(place(game.run(40)).y > 30.0);
    let floor = ramp + "(solid: (), hitbox: (width: 2000, height: 10), transform: (y: 5)),";
    let walk = |x, update| place(steered(GRAVITY, &floor, DVec2::new(x, -5.0), update).run(60));
    assert_near(walk(-25.0, "self.vx = 120").y, -55.0, 0.01);
    assert!(walk(420.0, "self.vx = -480").distance(DVec2::new(-60.0, -5.0)) < 0.01);
}

#[test]
fn a_moving_slope_carries_pushes_and_crushes() {
    for (vx, vy) in [(50.0, 0.0), (-50.0, 40.0), (0.0, -70.0), (30.0, 200.0)] {
        let ramp = format!(r#"(name: "ramp", solid: (), {RAMP}, behaviour: (script: "b.lua"))"#);
        let scene = format!(
            "Scene({GRAVITY} entities: [{ramp}, ({BODY}, physics: (), transform: (x: 95, y: -55))])"
        );
        let script = format!(
            "return {{ update = function(self) if scene.tick == 2 then self.vx, self.vy = {vx}, {vy} end end }}"
        );
        let mut game = Game::new(&scene, &[("b.lua", &script)]);
        game.run(61).expect(&[("a.transform.x", 95.0 + vx), ("a.transform.y", vy - 55.0)]);
        assert!(flag(&game, "on_floor"));
    }
    let press = "(solid: (), hitbox: (points: [(-50, 0), (50, 0), (50, 20), (-50, 10)]),
        transform: (y: -50), velocity: (vy: 30))";
    let scene = format!(
        r#"Scene({GRAVITY} entities: [{press}, (solid: (), hitbox: (width: 200, height: 10), transform: (y: 10)),
            ({BODY}, physics: (), behaviour: (script: "a.lua"))])"#
    );
    let mut game =
        Game::new(&scene, &[("a.lua", "return { on_crush = function() print('crushed') end }")]);
    game.run(75).expect(&[("a.transform.x", 0.0), ("a.transform.y", 0.0)]);
    assert_eq!(game.printed(), ["crushed"]);
}

#[test]
fn a_body_that_is_put_in_a_slope_or_grows_into_one_comes_out_on_top() {
    let ramp = format!("(solid: (), {RAMP}),");
    for (y, update, top) in [(-45.0, "", -55.0), (-55.0, "self.hitbox.height = 30", -65.0)] {
        let mut game = steered(GRAVITY, &ramp, DVec2::new(95.0, y), update);
        game.run(3).expect(&[("a.transform.x", 95.0), ("a.transform.y", top)]);
    }
    let mut game = steered(GRAVITY, &ramp, DVec2::new(95.0, -55.0), "self.x -= 1");
    game.run(20).expect(&[("a.transform.x", 75.0), ("a.transform.y", -45.0)]);
}

#[test]
fn a_missile_rebounds_by_the_true_normal() {
    let entities = format!(
        r#"(solid: (), {RAMP}), (name: "a", missile: (speed: 100, lifetime: 9), hitbox: (radius: 1),
        physics: (rebound: 1), transform: (x: 50, y: -50))"#
    );
    world("", &entities).run(60).expect(&[("a.velocity.vx", 60.0), ("a.velocity.vy", -80.0)]);
}

#[test]
fn no_body_ends_inside_a_polygon_or_passes_through_one() {
    let (mut random, mut stops) = (Pcg64::seed_from_u64(3), 0);
    for case in 0..60 {
        let origin = Vec2::splat([0.0, 3000.0][case % 2]);
        let mut outline = |_| {
            let middle = origin + Vec2::from([0; 2].map(|_| random.random_range(-70.0..70.0)));
            let points = random_points(&mut random, 45.0);
            points.iter().map(|at| (*at + middle).as_dvec2()).collect::<Vec<_>>()
        };
        let gap =
            |at: DVec2, outline: &[DVec2]| distance(&box_corners(at, DVec2::splat(5.0)), outline);
        let mut outlines: Vec<_> = (0..14).map(&mut outline).collect();
        outlines.retain(|outline| gap(origin.into(), outline) > 0.0);
        let as_solid =
            |it: &Vec<DVec2>| polygon(&it.iter().map(|at| (at.x, at.y)).collect::<Vec<_>>(), "");
        let solids: String = outlines.iter().map(as_solid).collect();
        // Thin walls close the room, so that passing through anything soon shows.
        let room = box_corners(origin.into(), DVec2::splat(100.0));
        let wall = |index: usize| {
            let (from, to) = (room[index], room[(index + 1) % 4]);
            as_solid(&vec![from, to, from.midpoint(to).lerp(origin.into(), 0.02)])
        };
        let solids = solids + &(0..4).map(wall).collect::<String>();
        let speed = [100, 600, 30_000][case % 3];
        let update = format!(
            "self.physics.rebound = {} if math.random() < 0.2 then
                self.vx, self.vy = math.random(-{speed}, {speed}), math.random(-{speed}, {speed}) end",
            if case % 5 == 0 { 0.8 } else { 0.0 }
        );
        let settings = if case % 4 < 2 { GRAVITY } else { "" };
        let mut game = steered(settings, &solids, origin.into(), &update);
        let mut last = origin.as_dvec2();
        for tick in 0..80 {
            let at = place(game.run(1));
            assert!(
                (at - origin.as_dvec2()).abs().max_element() < 95.01,
                "case {case}, tick {tick}"
            );
            assert!(outlines.iter().all(|it| gap(at, it) > -0.01), "case {case}, tick {tick}");
            let is_stopped = ["on_floor", "on_ceiling", "on_left_wall", "on_right_wall"]
                .iter()
                .any(|name| flag(&game, name));
            // What nothing has turned has gone straight.
            let is_clear = |it: &Vec<DVec2>| distance(&[last, at], it) > 0.0;
            assert!(is_stopped || outlines.iter().all(is_clear), "case {case}, tick {tick}");
            (last, stops) = (at, stops + u32::from(is_stopped));
        }
    }
    assert!(stops > 1000, "{stops}");
}
