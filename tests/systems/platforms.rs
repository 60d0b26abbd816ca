//! Bodies and solids that scripts move and resize.

use crate::support::Game;

/// The body `a` stands on `lift`. The stage runs `update` from tick 5 on.
fn game(lift: &str, update: &str) -> Game {
    let scene = format!(
        r#"Scene(gravity: (0, 900), script: "a.lua", entities: [
            (name: "a", physics: (), hitbox: (width: 10, height: 10), transform: (y: 200)),
            (name: "lift", hitbox: (width: 40, height: 10), transform: (y: 210), {lift}),
            (name: "hook")])"#
    );
    let script = format!(
        r#"return {{ update = function()
            local a, lift, hook, first = find("a"), find("lift"), find("hook"), scene.tick == 5
            if scene.tick >= 5 then {update} end
        end }}"#
    );
    Game::new(&scene, &[("a.lua", &script)])
}

const PLAIN: &str = "solid: ()";
const ONE_WAY: &str = "solid: (one_way: true)";

#[test]
fn feet_stay_on_a_platform_however_either_is_resized() {
    for (change, y) in [
        ("a.hitbox.height = 50", 180.0),
        ("a.hitbox.offset_y = 4", 196.0),
        ("set_component(a, 'hitbox', { radius = 9 })", 196.0),
        ("a.hitbox.height = 16 a.y -= 1", 197.0),
        ("a.hitbox.height = 16.6 a.y -= 3.3", 196.7),
        ("a.hitbox.height = 4.6 a.y += 2.7", 202.7),
        ("lift.hitbox.height = 16", 197.0),
    ] {
        for lift in [PLAIN, ONE_WAY] {
            let mut game = game(lift, &format!("if first then {change} end"));
            for ticks in [5, 20] {
                game.run(ticks).expect(&[("a.transform.x", 0.0), ("a.transform.y", y)]);
                assert_eq!(game.entity("a")["physics"]["on_floor"], true, "{change} on {lift}");
            }
        }
    }
}

#[test]
fn a_body_that_a_script_moves_below_a_one_way_top_drops() {
    for change in ["a.y += 1", "a.y += 0.001", "a.hitbox.height = 16 a.y += 0.01"] {
        let mut game = game(ONE_WAY, &format!("if first then {change} end"));
        assert!(game.run(30).get("a.transform.y") > 250.0, "{change}");
    }
}

#[test]
fn a_lift_that_is_moved_by_position_carries_its_rider() {
    let hung = r#"solid: (one_way: true), parent: (name: "hook", y: 210)"#;
    let loose = "solid: (), physics: (responds_to_gravity: false)";
    for (dx, dy) in [(3.0, 0.0), (0.0, 7.0), (-0.5, -12.0)] {
        for (lift, moved) in [(PLAIN, "lift"), (ONE_WAY, "lift"), (hung, "hook"), (loose, "lift")] {
            let mut game = game(lift, &format!("{moved}.x += {dx} {moved}.transform.y += {dy}"));
            game.run(24)
                .expect(&[("a.transform.x", 20.0 * dx), ("a.transform.y", 200.0 + 20.0 * dy)]);
            assert_eq!(game.entity("a")["physics"]["on_floor"], true, "{lift}");
        }
    }
}

#[test]
fn a_rider_whom_the_script_moves_with_the_lift_is_not_carried_twice() {
    for dy in [-2.0, 0.0, 2.0] {
        game(ONE_WAY, &format!("for _, e in {{ a, lift }} do e.x += 1 e.y += {dy} end"))
            .run(24)
            .expect(&[("a.transform.x", 20.0), ("a.transform.y", 200.0 + 20.0 * dy)]);
    }
}

#[test]
fn a_long_jump_leaves_the_rider_and_a_belt_that_is_put_back_still_carries() {
    let mut left = game(PLAIN, "lift.x = 300");
    assert!(left.run(30).expect(&[("a.transform.x", 0.0)]).get("a.transform.y") > 250.0);
    game(PLAIN, "lift.x, lift.vx = 0, 60").run(14).expect(&[("a.transform.x", 10.0)]);
}

#[test]
fn nothing_drops_through_when_it_is_moved_or_resized_before_its_first_tick() {
    for (change, y) in [("find('a').hitbox.height = 16", -3.0), ("self.y -= 2", -2.0)] {
        let scene = r#"Scene(gravity: (0, 900), entities: [(name: "a", physics: (), hitbox: (width: 10, height: 10)),
            (solid: (one_way: true), hitbox: (width: 40, height: 10), transform: (y: 10), behaviour: (script: "a.lua"))])"#;
        let script = format!("return {{ init = function(self) {change} end }}");
        Game::new(scene, &[("a.lua", &script)]).run(20).expect(&[("a.transform.y", y)]);
    }
}
