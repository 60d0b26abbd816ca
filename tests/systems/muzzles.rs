//! The way from a firer out to where its missile starts.

use volley::PlayerInput;

use crate::support::Game;

const WALL: &str = "(solid: (), hitbox: (width: 2, height: 99), transform: (x: 15))";

/// A player at the origin fires once: by `fire` with these options, or else by its weapon.
fn fired(shot: &str, options: Option<&str>, others: &str) -> Game {
    let scene = format!(
        r#"Scene(prefabs: {{
            "plain": (missile: (speed: 60), hitbox: (radius: 2), behaviour: (script: "shot.lua")),
            "shot": (prefab: "plain", {shot}),
            "foe": (team: Monster, health: (max: 9), hitbox: (radius: 3)),
        }}, entities: [(player: (weapon: "shot", cooldown: 9), behaviour: (script: "a.lua")), {others}])"#
    );
    let fire =
        options.map_or(String::new(), |options| format!("self:fire('shot', {{ {options} }})"));
    let script = format!("return {{ run = function(self) {fire} end }}");
    let spent = "return { on_spent = function(self, why) print(why, math.round(self.x)) end }";
    let mut game = Game::new(&scene, &[("a.lua", &script), ("shot.lua", spent)]);
    if options.is_none() {
        game.input = PlayerInput::default().holding("fire");
    }
    game.run(2);
    game
}

fn foe(name: &str, x: i32) -> String {
    format!(r#"(name: "{name}", prefab: "foe", transform: (x: {x})),"#)
}

#[test]
fn a_shot_is_spent_at_the_face_of_a_wall_on_the_way() {
    for options in [None, Some("radius = 30")] {
        let mut game = fired("", options, &(foe("behind", 30) + WALL));
        assert_eq!(game.expect(&[("behind.health.current", 9.0)]).printed(), ["solid\t12"]);
    }
    let wide = fired("hitbox: (radius: 15)", None, WALL);
    assert_eq!(wide.printed(), ["solid\t0"]);
    assert_eq!(fired("", Some("count = 4, radius = 30"), WALL).count("missiles"), 3);
}

#[test]
fn a_weapon_hits_at_point_blank_the_nearest_first() {
    let foes = foe("far", 30) + &foe("near", 10);
    let mut game = fired("", None, &foes);
    game.expect(&[("near.health.current", 8.0), ("far.health.current", 9.0)]);
    assert_eq!(game.printed(), ["hit\t5"]);
    let mut pierced = fired("missile: (pierce: 5)", None, &foes);
    pierced.expect(&[("near.health.current", 8.0), ("far.health.current", 8.0)]);
    fired("", None, &(foes + WALL))
        .expect(&[("near.health.current", 8.0), ("far.health.current", 9.0)]);
    let block = r#"(name: "block", prefab: "foe", solid: (), transform: (x: 15))"#;
    for options in [None, Some("radius = 30")] {
        fired("", options, block).expect(&[("block.health.current", 8.0)]);
    }
}

#[test]
fn a_missile_that_rebounds_comes_back_off_a_wall_on_the_way() {
    for radius in [2, 15] {
        let game = fired(&format!("physics: (rebound: 1), hitbox: (radius: {radius})"), None, WALL);
        let shot = &game.all("shot")[0];
        assert!(
            shot["transform"]["x"].as_f64().unwrap() < 14.0 && shot["missile"]["dir_x"] == -1,
            "{shot}"
        );
    }
}

#[test]
fn what_is_not_in_the_way_stops_nothing() {
    let beside = "(solid: (), hitbox: (width: 2, height: 99), transform: (x: -2))";
    let round = "(solid: (), hitbox: (width: 20, height: 20))";
    let one_way = WALL.replace("solid: ()", "solid: (one_way: true)");
    for (shot, options, others) in [
        ("missile: (through_solids: true)", None, WALL),
        ("", None, &one_way),
        ("", None, beside),
        ("", None, &foe("back", -4)),
        ("", Some("radius = 30"), round),
        ("", Some("radius = 30"), &foe("within the ring", 10)),
        ("", Some("x = 1, radius = 29"), WALL),
    ] {
        let game = fired(shot, options, others);
        assert_eq!(game.all("shot")[0]["transform"]["x"], 32, "{others}");
    }
}
