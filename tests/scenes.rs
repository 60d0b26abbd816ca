//! Scene files: overrides, includes and faults.

use serde_json::json;
use volley::internals::sim::Start;

use crate::support::{Game, assert_contains};

#[test]
fn every_field_is_optional() {
    let settings = Game::new("Scene()", &[]).sim.world().scene().settings.clone();
    assert_eq!(
        (settings.size.to_array(), settings.tick_rate, settings.seed),
        ([960.0, 540.0], 60, 0)
    );
    assert_eq!((settings.gravity.to_array(), settings.terminal_velocity), ([0.0, 0.0], None));
    let expected = json!([{"id": 1, "name": null, "prefab": null,
        "transform": {"x": 0, "y": 0, "rotation": 0}, "velocity": {"vx": 0, "vy": 0}}]);
    assert_eq!(Game::new("(entities: [()])", &[]).json()["entities"], expected);
}

#[test]
fn overrides_go_field_by_field() {
    let scene = r#"Scene(prefabs: {
        "base": (team: Monster, score: 5, health: (max: 20), hitbox: (width: 2, height: 4, is_trigger: true),
                 physics: (max_speed: 9, drag: 0.5), behaviour: (script: "a.lua", params: {"a": 1, "b": [2, {"c": true}]})),
        "round": (prefab: "base", hitbox: (radius: 3), score: None, behaviour: (params: {"a": "one"})),
    }, entities: [(name: "a", prefab: "round", health: (max: 50), physics: (max_speed: None)),
                  (name: "b", prefab: "base", hitbox: (width: 7), health: (current: 3))])"#;
    let game = Game::new(scene, &[("a.lua", "return {}")]);
    let (a, b) = (game.entity("a"), game.entity("b"));
    assert_eq!(a["hitbox"], json!({"radius": 3, "offset_x": 0, "offset_y": 0, "is_trigger": true}));
    assert_eq!(
        a["behaviour"],
        json!({"script": "a.lua", "params": {"a": "one", "b": [2, {"c": true}]}})
    );
    assert_eq!(
        (&a["team"], a.get("score"), a["physics"].get("max_speed")),
        (&json!("Monster"), None, None)
    );
    assert_eq!(
        [&a["health"]["current"], &b["health"]["current"], &b["health"]["max"]],
        [50, 3, 20]
    );
    assert_eq!([&b["hitbox"]["width"], &b["hitbox"]["height"], &b["score"]], [7, 4, 5]);
}

#[test]
fn files_as_people_write_them_give_the_same_world() {
    let clean = "Scene(\n  entities: [(name: \"é\", team: Monster, velocity: (vx: 2), physics: (max_speed: 5),\n behaviour: (script: \"dé jà.lua\"))],\n)";
    let script = "return {\n  update = function(self)\n    self.vy = 3\n  end,\n}";
    let hash = |scene: &str, script: &str| Game::new(scene, &[("dé jà.lua", script)]).run(3).hash();
    let windows =
        |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n").replace("  ", "\t"));
    assert_eq!(hash(&windows(clean), &windows(script)), hash(clean, script));
    let wordy = r#"#![enable(implicit_some)] /* a comment */ Scene(entities: [Entity(name: Some("é"), team: Some(Monster),
        velocity: Some((vx: /* why */ 2.0, )), physics: Some((max_speed: Some(5.))), // more
        behaviour: (script: r"dé jà.lua"))])"#;
    assert_eq!(hash(wordy, script), hash(clean, script));

    let faults = Game::refused(&windows(&clean.replace("script:", "scrpt:")), &[]);
    assert_eq!((faults[0].line, faults[0].column), (3, 14));
    let broken = windows(&script.replace("3", "nil + 3"));
    assert_eq!(Game::new(clean, &[("dé jà.lua", &broken)]).step(1).fault().line, 3);
}

#[test]
fn includes_give_their_prefabs_and_are_relative_to_the_file_that_names_them() {
    let files = [
        (
            "parts/a.ron",
            r#"Scene(include: ["../b.ron"], size: (1, 1), entities: [()], prefabs: {"a": (prefab: "b")})"#,
        ),
        ("b.ron", r#"Scene(prefabs: {"b": (score: 3)})"#),
    ];
    let game =
        Game::new(r#"Scene(include: ["parts/a.ron", "b.ron"], entities: [(prefab: "a")])"#, &files);
    assert_eq!((game.count("entities"), &game.all("a")[0]["score"]), (1, &json!(3)));
    assert_eq!(game.sim.world().scene().settings.size.x, 960.0);
}

/// Each scene has its fault on line 2.
#[test]
fn a_fault_names_its_line_and_its_rule() {
    let entity = |text: &str| format!("entities: [({text})]");
    let cases = [
        (entity("velocty: (vx: 1)"), "unknown component `velocty`; did you mean `velocity`?"),
        (entity("velocity: (vz: 1)"), "unknown velocity field `vz`; did you mean `vx`?"),
        (entity("velocity: (vx: NaN)"), "`velocity.vx` must be a finite number"),
        (entity("velocity: (vx: -inf)"), "`velocity.vx` must be a finite number"),
        (
            entity("velocity: (vx: \"fast\")"),
            "`velocity.vx` must be a finite number (f32), not \"fast\"",
        ),
        (entity("velocity: (1, 2)"), "`velocity` must be written as `(vx: ...)`"),
        (entity("velocity: (vx: 1, vx: 2)"), "`vx` is given twice"),
        (entity("missile: (speed: 1e39)"), "`missile.speed` must be a finite number, 0 or more"),
        (entity("missile: (damage: -1)"), "`missile.damage` must be a whole number from 0"),
        (entity("missile: (damage: 1.5)"), "`missile.damage` must be a whole number"),
        (
            entity("missile: (lifetime: -1)"),
            "`missile.lifetime` must be a finite number, 0 or more",
        ),
        (entity("missile: (dir_x: 0)"), "cannot be (0, 0)"),
        (entity("hitbox: (width: 1)"), "either `width` and `height`, or `radius`"),
        (
            entity("hitbox: (width: 1, height: 1, radius: 1)"),
            "either `width` and `height`, or `radius`",
        ),
        (entity("hitbox: (radius: -1)"), "above 0"),
        (entity("health: (current: 1)"), "`health` needs `max`"),
        (entity("physics: (on_floor: true)"), "can be read but not set"),
        (entity("team: Monstre"), "did you mean `Monster`?"),
        (entity("prefab: \"drome\""), "unknown prefab `drome`; did you mean `drone`?"),
        (entity("player: (weapon: \"drone\")"), "it has no `missile`"),
        (entity("parent: (name: \"nobody\")"), "unknown entity `nobody`"),
        (entity("behaviour: (script: \"sin.lua\")"), "did you mean `scripts/sine.lua`?"),
        (entity("behaviour: (script: \"../../x.lua\")"), "outside the game's folder"),
        (
            entity("behaviour: (script: \"sine.lua\", params: {\"a\": NaN})"),
            "must be a finite number",
        ),
        ("entities: [(name: \"a\"), (name: \"a\")]".into(), "the name `a` is given twice"),
        ("tick_rate: 0".into(), "`tick_rate` must be a whole number from 1"),
        ("tickrate: 60".into(), "did you mean `tick_rate`?"),
        ("size: (0, 1)".into(), "above 0"),
        ("prefabs: {\"a\": (), \"a\": ()}".into(), "`a` is given twice"),
        ("prefabs: {\"a\": (prefab: \"a\")}".into(), "prefab `a` extends itself: a -> a"),
        ("size: (1 1)".into(), "not valid RON"),
    ];
    let files = [("sine.lua", "return {}"), ("more.ron", r#"Scene(prefabs: {"drone": ()})"#)];
    for (line, message) in cases {
        let faults = Game::refused(&format!("Scene(include: [\"more.ron\"],\n{line},\n)"), &files);
        assert_eq!(
            (faults.len(), &*faults[0].file, faults[0].line),
            (1, "scenes/main.ron", 2),
            "{line}: {faults:?}"
        );
        assert_contains(&faults[0].message, message);
    }
}

#[test]
fn a_fault_deep_in_an_included_prefab_shows_its_excerpt() {
    let included =
        format!("Scene(prefabs: {{\"a\": (hitbox: ({}    radius: true,\n))}})", "\n".repeat(39));
    let shown =
        Game::refused(r#"Scene(include: ["more.ron"])"#, &[("more.ron", &included)])[0].to_string();
    assert_contains(&shown, "--> scenes/more.ron:40:13");
    assert_contains(&shown, "40 |     radius: true,\n   |             ^^^^");
}

#[test]
fn one_pass_finds_several_faults() {
    let faults =
        Game::refused("Scene(\nsize: 3,\nentities: [(scor: 1),\n(missile: (speed: -1))])", &[]);
    assert_eq!(faults.iter().map(|fault| fault.line).collect::<Vec<_>>(), [2, 3, 4]);
}

#[test]
fn includes_that_loop_clash_or_leave_are_refused() {
    let refused = |other: &str| {
        Game::refused(
            r#"Scene(include: ["other.ron"], prefabs: {"a": ()})"#,
            &[("other.ron", other)],
        )
        .remove(0)
        .message
    };
    assert_contains(
        &refused(r#"Scene(include: ["main.ron"])"#),
        "scenes/main.ron -> scenes/other.ron -> scenes/main.ron",
    );
    assert_contains(
        &refused(r#"Scene(prefabs: {"a": ()})"#),
        "prefab `a` is given twice: also in scenes/main.ron",
    );
    assert_contains(&refused(r#"Scene(include: ["/etc/x.ron"])"#), "outside the game's folder");
    assert_contains(
        &refused(r#"Scene(include: ["othr.ron"])"#),
        "did you mean `scenes/other.ron`?",
    );
    assert_contains(&refused(" \n"), "the file is empty");
    assert_contains(&refused(&"[".repeat(100_000)), "nest over 64 deep");
}

#[test]
fn a_file_that_is_not_utf8_says_so() {
    let files: [(&str, &[u8]); 2] =
        [("a.lua", b"return {}\n-- caf\xe9"), ("b.ron", b"\xff\xfeS\0")];
    let start = |scene| Game::start(scene, &files, Start::scene("scenes/main.ron"));
    let fault = start(r#"Scene(script: "a.lua")"#).unwrap().fault();
    assert_eq!((&*fault.file, fault.line), ("scripts/a.lua", 2));
    assert_contains(&fault.message, "not UTF-8");
    assert_contains(&start(r#"Scene(include: ["b.ron"])"#).err().unwrap()[0].message, "not UTF-8");
}
