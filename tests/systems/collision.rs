use super::world;
use crate::support::Game;

const PREFABS: &str = r#"prefabs: {
    "target": (team: Monster, health: (max: 10), hitbox: (width: 10, height: 10), score: 7),
    "shot": (missile: (from_player: true, damage: 3), hitbox: (width: 2, height: 2)),
},"#;

fn hits(entities: &str, ticks: u32) -> u64 {
    world(PREFABS, entities).run(ticks).count("hits")
}

#[test]
fn nothing_tunnels_whichever_of_the_two_moves_and_whatever_their_shapes() {
    for thin in ["(width: 2, height: 50)", "(radius: 1)"] {
        for small in ["(width: 1, height: 1)", "(radius: 0.5)"] {
            let target = format!(r#"prefab: "target", hitbox: {thin}, transform: (x: 150)"#);
            let shot = format!(r#"prefab: "shot", hitbox: {small}"#);
            assert_eq!(hits(&format!("({target}), ({shot}, missile: (speed: 6000))"), 3), 1);
            assert_eq!(hits(&format!("({target}, velocity: (vx: -6000)), ({shot})"), 3), 1);
        }
    }
}

#[test]
fn the_earliest_contact_along_the_path_is_the_hit() {
    let entities = r#"(name: "far", prefab: "target", transform: (x: 80)), (name: "near", prefab: "target", transform: (x: 40)),
        (prefab: "shot", missile: (speed: 6000))"#;
    world(PREFABS, entities)
        .run(2)
        .expect(&[("near.health.current", 7.0), ("far.health.current", 10.0)]);
}

#[test]
fn touching_is_not_overlap() {
    for (place, expected) in [("x: 6", 0), ("x: 6, y: 6", 0), ("x: 5.99, y: 5.99", 1)] {
        assert_eq!(
            hits(&format!(r#"(prefab: "target"), (prefab: "shot", transform: ({place}))"#), 2),
            expected,
            "{place}"
        );
    }
    let sliding_past =
        r#"(prefab: "target"), (prefab: "shot", transform: (x: -20, y: 6), missile: (speed: 600))"#;
    assert_eq!(hits(sliding_past, 9), 0);
    let circles = r#"(prefab: "target", hitbox: (radius: 3)), (prefab: "shot", hitbox: (radius: 2), transform: (x: 3, y: 4))"#;
    assert_eq!(hits(circles, 2), 0);
}

#[test]
fn a_circle_misses_a_boxs_corner_and_offsets_move_the_shape() {
    assert_eq!(
        hits(
            r#"(prefab: "target"), (prefab: "shot", hitbox: (radius: 4), transform: (x: 8, y: 8))"#,
            1
        ),
        0
    );
    assert_eq!(
        hits(
            r#"(prefab: "target", hitbox: (offset_x: 50)), (prefab: "shot", transform: (x: 50))"#,
            1
        ),
        1
    );
}

#[test]
fn a_missile_hits_only_the_other_teams_hitboxes_that_are_not_missiles() {
    let others = r#"(prefab: "shot"), (prefab: "target", team: Player), (prefab: "target", team: None),
        (prefab: "target", hitbox: None), (prefab: "target", missile: (lifetime: 0.01), transform: (x: 500)),
        (prefab: "shot", transform: (x: 500))"#;
    assert_eq!(hits(others, 3), 0);
    assert_eq!(
        hits(
            r#"(prefab: "shot"), (prefab: "target", health: None, hitbox: (is_trigger: true))"#,
            3
        ),
        1
    );
}

#[test]
fn a_piercing_missile_hits_each_once_and_is_gone_on_hit_pierce_plus_one() {
    let inside = r#"(prefab: "target", hitbox: (radius: 99)), (prefab: "shot", missile: (pierce: 5, speed: 10))"#;
    assert_eq!(hits(inside, 30), 1);
    let row: String = (1..=4)
        .map(|n| format!(r#"(name: "t{n}", prefab: "target", transform: (x: {})),"#, 20 * n))
        .collect();
    for speed in [300, 60_000] {
        let mut game = world(
            PREFABS,
            &format!(r#"{row} (prefab: "shot", missile: (pierce: 2, speed: {speed}))"#),
        );
        game.run(30).expect(&[("t3.health.current", 7.0), ("t4.health.current", 10.0)]);
        assert_eq!((game.count("hits"), game.count("missiles")), (3, 0));
    }
}

#[test]
fn two_killing_hits_in_one_tick_make_one_death() {
    let scene = format!(
        r#"Scene({PREFABS} entities: [(prefab: "target", health: (max: 1), behaviour: (script: "a.lua")), (prefab: "shot"), (prefab: "shot")])"#
    );
    let mut game = Game::new(
        &scene,
        &[("a.lua", "return { on_death = function(self) print(self:alive()) end }")],
    );
    assert_eq!(game.run(3).printed(), ["false"]);
    assert_eq!(
        (game.count("kills"), game.count("entities"), &game.json()["score"]),
        (1, 0, &7.into())
    );
}

#[test]
fn there_is_no_invulnerability_unless_it_is_asked_for() {
    let shots = r#"(prefab: "shot"), (prefab: "shot")"#;
    assert_eq!(hits(&format!(r#"(prefab: "target"), {shots}"#), 1), 2);
    let mut graced =
        world(PREFABS, &format!(r#"(prefab: "target", health: (grace: 0.5)), {shots}"#));
    assert_eq!((graced.run(31).count("hits"), graced.run(1).count("hits")), (1, 2));
    let mut timed =
        world(PREFABS, &format!(r#"(prefab: "target", health: (invulnerable: 1)), {shots}"#));
    assert_eq!((timed.run(60).count("hits"), timed.run(1).count("hits")), (0, 2));
}

#[test]
fn in_a_heap_the_lowest_id_is_hit() {
    let heap: String = (0..40)
        .map(|n| format!(r#"(name: "t{n}", prefab: "target", transform: (x: {})),"#, 3 - n % 7))
        .collect();
    world(PREFABS, &format!(r#"{heap} (prefab: "shot")"#))
        .run(1)
        .expect(&[("t0.health.current", 7.0)]);
}

#[test]
fn contact_hurts_the_other_side_at_its_interval() {
    let entities = r#"(name: "spike", prefab: "target", contact: (damage: 2, interval: 0.5)),
        (name: "friend", prefab: "target"), (name: "foe", prefab: "target", team: Player)"#;
    let mut game = world(PREFABS, entities);
    game.run(30).expect(&[("foe.health.current", 8.0)]);
    game.run(1).expect(&[
        ("foe.health.current", 6.0),
        ("friend.health.current", 10.0),
        ("spike.health.current", 10.0),
    ]);
}

#[test]
fn on_touch_runs_when_a_contact_begins() {
    let scene = r#"Scene(entities: [(team: Player, hitbox: (radius: 5), behaviour: (script: "a.lua")),
        (hitbox: (radius: 5), transform: (x: 14.5, y: 1), velocity: (vx: -60)), (team: Player, hitbox: (radius: 5)),
        (hitbox: (radius: 1), transform: (y: -150), velocity: (vy: 6000))])"#;
    let script = "return { on_touch = function(self, other) print(other.id, scene.tick) end }";
    assert_eq!(Game::new(scene, &[("a.lua", script)]).run(60).printed(), ["4\t2", "2\t5"]);
}

#[test]
fn a_long_fight_reuses_legions_ids_but_never_ours() {
    let mut game = Game::scripted(
        "",
        "return { update = function(self) self:fire('shot', { count = 50, lifetime = 0.05 }) end }",
    );
    let mut handles = std::collections::HashSet::new();
    for _ in 0..200 {
        let world = game.run(1).sim.world();
        handles.extend(world.ids().into_iter().map(|id| world.entity(id).unwrap()));
    }
    assert_eq!(game.sim.world().next_id(), 10_002);
    assert!(handles.len() <= 151, "{} of legion's ids were used", handles.len());
}
