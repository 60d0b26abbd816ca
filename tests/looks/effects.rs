//! Particles and shaking.

use volley::PlayerInput;
use volley::internals::events::{Cue, Event};
use volley::internals::world::MAX_CUES_PER_TICK;

use super::*;
use crate::support::assert_contains;

fn played(game: &Watched) -> Vec<&str> {
    let names = game.game.events.iter().filter_map(|event| match event {
        Event::Cue(Cue::Effect { name, .. }) => Some(&**name),
        _ => None,
    });
    names.collect()
}

fn shooting(shot: &str, monster: &str) -> Watched {
    let settings = format!(
        r#"prefabs: {{"shot": (missile: (speed: 300), hitbox: (radius: 2), {shot})}},
        entities: [
            (transform: (y: 50), player: (weapon: "shot", cooldown: 9), hitbox: (radius: 2), sprite: (hidden: true)),
            (transform: (y: 50), pickup: (), hitbox: (radius: 2)),
            (transform: (x: 60, y: 50), team: Monster, health: (max: 1), hitbox: (radius: 8), {monster})]"#
    );
    let mut game = Watched::new(&settings, &[]);
    game.game.input = PlayerInput::default().holding("fire");
    game
}

#[test]
fn a_fight_has_effects_unasked_and_they_end() {
    let mut game = shooting("", "");
    assert_ne!(game.run(12).at(60, 50), BLACK);
    assert_eq!(played(&game), ["sparkle", "spark", "explosion"]);
    assert_eq!(game.run(60).picture().light(), [0; 3]);
}

#[test]
fn a_prefab_chooses_its_effects_with_no_lua() {
    let mut game = shooting(
        r#"effects: (on_fire: "puff", on_impact: None)"#,
        r#"effects: (on_hit: "exhaust", on_death: "blast")"#,
    );
    assert_eq!(played(game.run(12)), ["puff", "sparkle", "exhaust", "blast"]);
}

#[test]
fn particles_fly_fall_and_change_on_a_save() {
    let effect = |tint: &str| {
        format!(
            r#"effects: {{"e": (particles: [(count: 1, shape: Square, tint: "{tint}", size: (4, 4),
                speed: (60, 60), spread: 0, drag: 1, gravity: 160, lifetime: (30, 30))])}}"#
        )
    };
    let script =
        "return { run = function() play_effect('e', { x = 80, y = 10, angle = math.pi }) end }";
    let mut game = Watched::scripted(&effect("#f00"), script);
    assert_eq!(game.run(30).picture().bounds(), Some([48, 28, 52, 32]));
    assert_eq!(game.at(50, 30), RED);
    game.save("main.ron", scene(&format!("script: \"a.lua\", {}", effect("#00f"))));
    assert_eq!(game.run(1).at(49, 31), BLUE);
}

#[test]
fn an_effect_takes_the_place_and_colour_of_the_entity_that_plays_it() {
    let entities = r##"entities: [(transform: (x: 20, y: 70), sprite: (tint: "#0f0", hidden: true), behaviour: (script: "a.lua"))]"##;
    let script = b"return { run = function(self) self.x = 30; play_effect('sparkle') end }";
    let picture = Watched::new(entities, &[("a.lua", script)]).run(2).picture();
    let ([left, top, right, bottom], [red, green, _]) =
        (picture.bounds().unwrap(), picture.light());
    assert!(left > 15 && right < 45 && top > 55 && bottom < 85 && green > red);
}

#[test]
fn a_trail_streams_out_behind() {
    let entities = r#"entities: [(transform: (x: 70, y: 50), effects: (trail: "exhaust"))]"#;
    let [left, top, right, bottom] =
        Watched::new(entities, &[]).run(20).picture().bounds().unwrap();
    assert!(left < 58 && right < 78 && top > 40 && bottom < 60, "{left} {top} {right} {bottom}");
}

#[test]
fn a_shake_moves_the_world_but_not_the_hud_and_dies_away() {
    let script =
        "return { run = function() shake_screen(8, 0.25); hud.bar('b', 1, { width = 20 }) end }";
    let mut game = Watched::scripted("", script);
    let shifts: Vec<f32> = (0..20).map(|_| game.run(1).list().corner.abs().max_element()).collect();
    assert!(shifts[..5].iter().any(|it| *it > 2.0) && shifts.iter().all(|it| *it <= 8.0));
    assert_eq!(shifts[15..], [0.0; 5]);
    assert_eq!(Watched::scripted("", script).run(1).picture().bounds(), Some([0, 0, 20, 10]));
}

#[test]
fn a_flood_of_effects_is_capped_and_the_same_in_every_run() {
    let script = "return { update = function() for _ = 1, 1000 do play_effect('blast') end end }";
    let frame = || {
        let mut game = Watched::scripted("", script);
        assert_eq!(played(game.run(2)).len(), 2 * MAX_CUES_PER_TICK as usize);
        game.list().batches.remove(0).instances
    };
    let particles = frame();
    assert!((1000..=20_000).contains(&particles.len()));
    assert!(particles == frame());
}

#[test]
fn wrong_calls_are_errors_on_their_line() {
    for (call, message) in [
        ("play_effect('blsat')", "did you mean `blast`"),
        ("play_effect('blast', { sclae = 2 })", "did you mean `scale`"),
        ("play_sound('zap')", "unknown sound `zap`"),
        ("play_music(3)", "`music` must be a name"),
        ("shake_screen(0 / 0)", "`strength` must be a finite number"),
        ("hud.text('a', nil)", "`text` must be text"),
        ("hud.text('a', 'b', { anchor = 'Centre' })", "did you mean `Center`"),
        ("hud.bar('a', 'full')", "`share` must be a finite number"),
        ("hud.txet('a', 'b')", "did you mean `text`"),
        ("hud.text('a', string.rep('x', 1001))", "at most 1000 characters"),
        ("for i = 1, 501 do hud.text('k' .. i, i) end", "limit of 500"),
    ] {
        let script = format!("return {{ run = function()\n{call}\nend }}");
        let fault = Watched::scripted("", &script).step(1).game.fault();
        assert_contains(&fault.message, message);
        assert_eq!(fault.line, 2, "{call}");
    }
}

#[test]
fn a_lasers_sheet_or_shape_is_stretched_along_its_beam() {
    let beam = |sprite: &str| {
        let settings = format!(
            r#"sheets: {{"s": (image: "s.png")}}, entities: [(transform: (x: 50, y: 10), sprite: ({sprite}),
                missile: (speed: 0, dir_x: 0, dir_y: 1), laser: (warning: 0.5), hitbox: (radius: 6, length: 80))]"#
        );
        Watched::new(&settings, &[("s.png", &png(&[RED, GREEN], 2, 2))])
    };
    let mut sheet = beam(r#"sheet: "s""#);
    assert!(sheet.run(1).at(50, 80) != BLACK && sheet.at(54, 80) == BLACK, "a thin line warns");
    let open = sheet.run(40).picture();
    let seen =
        [(54, 6), (46, 45), (54, 55), (46, 94), (58, 50), (50, 98)].map(|(x, y)| open.at(x, y));
    assert_eq!(seen, [RED, RED, GREEN, GREEN, BLACK, BLACK]);
    for shape in ["shape: Bolt", "shape: Block"] {
        assert_ne!(beam(shape).run(41).at(50, 70), BLACK, "{shape}");
    }
}
