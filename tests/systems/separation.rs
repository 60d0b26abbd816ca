//! Crowds that ease apart.

use legion::IntoQuery;
use volley::internals::components::{Identity, SeparationComponent, TransformComponent};
use volley::internals::math::Vec2;

use super::world;
use crate::support::Game;

const PREFABS: &str = r#"prefabs: {
    "ghost": (separation: (radius: 16), transform: (x: 500, y: 500)),
    "body": (prefab: "ghost", physics: (), hitbox: (width: 10, height: 10)),
    "wall": (solid: (), hitbox: (width: 2, height: 400), transform: (y: 500)),
},"#;

fn heap(prefab: &str, count: usize) -> String {
    format!(r#"(prefab: "{prefab}"),"#).repeat(count)
}

/// In id order.
fn places(game: &Game) -> Vec<Vec2> {
    let world = game.sim.world();
    let mut query = <(&Identity, &TransformComponent, &SeparationComponent)>::query();
    let mut all: Vec<_> =
        query.iter(world.ecs()).map(|(it, at, _)| (it.id, Vec2::new(at.x, at.y))).collect();
    all.sort_by_key(|(id, _)| *id);
    all.into_iter().map(|(_, place)| place).collect()
}

fn nearest_pair(places: &[Vec2]) -> f32 {
    let pairs = (0..places.len()).flat_map(|a| (0..a).map(move |b| places[a].distance(places[b])));
    pairs.fold(f32::INFINITY, f32::min)
}

#[test]
fn a_heap_on_one_point_settles_in_about_two_seconds_and_then_rests() {
    for (prefab, count, rate) in
        [("ghost", 2, 60), ("body", 30, 30), ("body", 30, 240), ("ghost", 200, 60)]
    {
        let mut game = world(&format!("tick_rate: {rate}, {PREFABS}"), &heap(prefab, count));
        let settled = places(game.run(2 * rate));
        assert!(nearest_pair(&settled) > 15.2, "{count}: {}", nearest_pair(&settled));
        let widest = 16.0 * (count as f32).sqrt();
        assert!(settled.iter().all(|at| at.distance(Vec2::splat(500.0)) < widest), "{count}");
        assert_eq!(places(game.run(2 * rate)), places(game.run(5)), "{count}");
        assert!(nearest_pair(&places(&game)) > 15.9, "{count}");
    }
}

#[test]
fn two_part_along_their_line_to_the_larger_radius_and_keep_their_velocities() {
    for (more, apart, firm) in [
        ("", 16.0, false),
        ("separation: (radius: 20)", 20.0, false),
        ("separation: (radius: 100, strength: 0)", 100.0, true),
    ] {
        let entities = format!(
            r#"(name: "a", prefab: "ghost"), (name: "b", prefab: "ghost", transform: (x: 504), {more})"#
        );
        let mut game = world(PREFABS, &entities);
        assert!(game.run(1).get("a.transform.x") > 493.0);
        game.run(90).expect(&[("a.transform.y", 500.0), ("a.velocity.vx", 0.0)]);
        let found = ["a.transform.x", "b.transform.x"].map(|path| game.get(path));
        assert!((found[1] - found[0] - apart).abs() < 0.2, "{more}: {found:?}");
        assert_eq!(found[1] == 504.0, firm, "{more}");
    }
}

#[test]
fn nothing_is_pushed_into_a_solid() {
    let walls = r#"(prefab: "wall", transform: (x: 479)), (prefab: "wall", transform: (x: 521)),"#;
    // Enough bodies for the solids to be put in a table.
    for (prefab, count, room) in [("body", 300, 15.01), ("body", 40, 15.01), ("ghost", 40, 20.0)] {
        let mut game = world(PREFABS, &(heap(prefab, count) + walls));
        for _ in 0..40 {
            let between = places(game.run(1)).into_iter().filter(|at| (at.y - 500.0).abs() < 150.0);
            assert!(between.map(|at| (at.x - 500.0).abs()).all(|out| out <= room), "{prefab}");
        }
        assert!(places(&game).iter().any(|at| (at.x - 500.0).abs() > room - 0.1), "{prefab}");
    }
}

#[test]
fn bodies_under_gravity_spread_along_the_floor() {
    let floor = "(solid: (), hitbox: (width: 900, height: 10), transform: (x: 500, y: 510))";
    let mut game = world(&format!("gravity: (0, 900), {PREFABS}"), &(heap("body", 8) + floor));
    for _ in 0..120 {
        assert!(places(game.run(1)).iter().all(|at| at.y == 500.0));
    }
    assert!(nearest_pair(&places(&game)) > 15.5);
}

#[test]
fn a_crowd_that_cannot_spread_still_comes_to_rest() {
    let walls = r#"(prefab: "wall", transform: (x: 460)), (prefab: "wall", transform: (x: 540)),
        (prefab: "wall", hitbox: (width: 99, height: 2), transform: (x: 500, y: 460)),
        (prefab: "wall", hitbox: (width: 99, height: 2), transform: (x: 500, y: 540))"#;
    let mut game = world(PREFABS, &(heap("body", 45) + walls));
    let (before, after) = (places(game.run(400)), places(game.run(1)));
    assert!(before.iter().zip(&after).all(|(a, b)| a.distance(*b) < 0.02));
    assert!(nearest_pair(&after) > 5.0, "{}", nearest_pair(&after));
}

#[test]
fn the_order_of_storage_changes_nothing() {
    let tagged =
        r#"(prefab: "ghost"), (prefab: "ghost", score: 1), (prefab: "ghost", health: (max: 1)),"#;
    let [plain, mixed] = [heap("ghost", 90), tagged.repeat(30)].map(|all| world(PREFABS, &all));
    let [plain, mixed] = [plain, mixed].map(|mut game| places(game.run(30)));
    assert_eq!(plain, mixed);
}
