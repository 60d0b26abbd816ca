//! Capsules sweep what they turn across.

use crate::support::Game;

const BEAM: &str =
    "missile: (lifetime: 99), laser: (interval: 0.1), hitbox: (radius: 1, length: 400)";
const BLADE: &str = "team: Monster, contact: (interval: 0.1), hitbox: (radius: 1, length: 400)";

/// How often `a` hurts a small target in so many ticks. The stage's `update` turns it.
fn hits(a: &str, update: &str, target: (f32, f32), ticks: u32) -> f64 {
    let scene = format!(
        r#"Scene(script: "a.lua", entities: [(name: "hub"), (name: "a", {a}),
            (name: "b", team: Player, health: (max: 99), hitbox: (radius: 1), transform: (x: {}, y: {}))])"#,
        target.0, target.1
    );
    let script = format!(
        r#"return {{ update = function() local a, hub, angle = find("a"), find("hub"), scene.tick * math.pi / 10 {update} end }}"#
    );
    99.0 - Game::new(&scene, &[("a.lua", &script)]).run(ticks).get("b.health.current")
}

#[test]
fn a_turn_is_swept_whatever_makes_it() {
    let held = r#"parent: (name: "hub", rotate: true)"#;
    for (a, update) in [
        (BEAM.replace("99", "99, turn_rate: 18.849556"), ""),
        (BEAM.replace("99", "99, turn_rate: -18.849556"), ""),
        (BEAM.into(), "a.missile.dir_x, a.missile.dir_y = math.cos(angle), math.sin(angle)"),
        (BEAM.into(), "a.transform.rotation = angle"),
        (format!("{BEAM}, {held}"), "hub.transform.rotation = angle"),
        (BLADE.into(), "a.transform.rotation = angle"),
        (BLADE.into(), "a.transform.rotation = angle % (2 * math.pi) a.x = scene.tick % 2"),
        (format!("{BLADE}, {held}"), "hub.transform.rotation = angle"),
        (
            "team: Monster, contact: ()".into(),
            "set_component(a, 'hitbox', { radius = 1, length = 400 }) a.transform.rotation = angle",
        ),
    ] {
        assert_eq!(hits(&a, update, (-300.0, 50.0), 100), 5.0, "{a}: {update}");
    }
}

#[test]
fn a_turn_reaches_as_far_as_the_tip_and_no_further() {
    let turn = "a.transform.rotation = scene.tick < 3 and -0.7 or 0.7";
    for (target, expected) in
        [((401.9, 0.0), 1.0), ((402.1, 0.0), 0.0), ((-2.1, 0.0), 0.0), ((200.0, 180.0), 0.0)]
    {
        assert_eq!(hits(BLADE, turn, target, 5), expected, "{target:?}");
    }
}

#[test]
fn over_a_quarter_turn_is_a_jump_and_so_is_a_turn_made_on_the_way_somewhere_else() {
    let turn_by = |angle: &str| format!("a.transform.rotation = scene.tick < 3 and 0 or {angle}");
    assert_eq!(hits(BLADE, &turn_by("math.pi / 2"), (200.0, 200.0), 5), 1.0);
    assert_eq!(hits(BLADE, &turn_by("1.6"), (200.0, 200.0), 5), 0.0);
    let moved = turn_by("1.5") + " a.x = scene.tick < 3 and -500 or 0";
    assert_eq!(hits(BLADE, &moved, (200.0, 200.0), 5), 0.0);
    let shield = r#"team: Monster, contact: (), hitbox: (radius: 5), parent: (name: "hub", x: 50, rotate: true)"#;
    assert_eq!(
        hits(shield, "hub.transform.rotation = scene.tick < 3 and 0 or math.pi", (0.0, 0.0), 5),
        0.0
    );
}

#[test]
fn a_beam_sweeps_its_first_turn_but_not_its_first_aim() {
    assert_eq!(hits(&BEAM.replace("99", "99, turn_rate: 30"), "", (300.0, 60.0), 1), 1.0);
    assert_eq!(hits(BEAM, "a.transform.rotation = 0.5", (300.0, 60.0), 3), 0.0);
}

#[test]
fn a_flail_is_swept_even_if_its_parent_is_moved_by_position() {
    let flail = r#"team: Monster, contact: (interval: 0.1), hitbox: (radius: 5), parent: (name: "hub", x: 200, rotate: true)"#;
    let update = "hub.transform.rotation = angle hub.y = scene.tick % 2";
    assert_eq!(hits(flail, update, (-196.0, 31.0), 100), 5.0);
}
