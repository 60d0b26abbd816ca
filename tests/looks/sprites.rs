//! Shapes, sheets, and the looks of what has neither.

use volley::internals::components::SpriteComponent;
use volley::internals::schema::{Kind, Record};

use super::*;
use crate::support::assert_contains;

const SHEET: &str = r#"sheets: {
    "s": (image: "s.png", frame_size: (10, 10), animations: {
        "walk": (frames: [0, 1, 2], fps: 30), "die": (frames: [2, 3], fps: 30, looping: false)}),
    "whole": (image: "s.png", animations: {"other": (frames: [0])})},"#;

fn art() -> Vec<u8> {
    png(&[RED, GREEN, BLUE, WHITE], 2, 10)
}

fn settings(components: &str) -> String {
    format!("{SHEET}\nentities: [(name: \"a\", transform: (x: 50, y: 50), {components})]")
}

/// One entity in the middle of the screen.
#[track_caller]
fn lone(components: &str) -> Watched {
    Watched::new(&settings(components), &[("s.png", &art())])
}

#[track_caller]
fn scripted(components: &str, script: &str) -> Watched {
    let settings = settings(&format!("behaviour: (script: \"a.lua\"), {components}"));
    Watched::new(&settings, &[("s.png", &art()), ("a.lua", script.as_bytes())])
}

#[test]
fn every_shape_has_a_picture_of_its_own_that_takes_its_tint() {
    let Kind::Optional(Kind::Choice(shapes)) = SpriteComponent::SCHEMA.field("shape").unwrap().kind
    else {
        panic!("`shape` is a choice");
    };
    let mut seen = Vec::new();
    for shape in *shapes {
        let picture =
            lone(&format!("sprite: (shape: {shape}, size: 16, tint: \"#0f0\")")).picture();
        let [red, green, blue] = picture.light();
        assert!(green > red + 2000 && red == blue, "{shape}: {red} {green} {blue}");
        assert!(!seen.contains(&picture), "{shape} looks like another");
        assert_contains(include_str!("../../docs/looks.md"), &format!("`{shape}`"));
        seen.push(picture);
    }
}

#[test]
fn with_no_sprite_the_team_gives_the_colour_and_the_hitbox_the_size() {
    let [red, _, blue] = lone("team: Monster, hitbox: (radius: 10)").picture().light();
    assert!(red > blue);
    let [red, _, blue] = lone("player: (), hitbox: (radius: 10)").picture().light();
    assert!(blue > red);
    for (radius, more) in
        [(10, "team: Monster"), (30, "team: Monster"), (5, "missile: ()"), (20, "missile: ()")]
    {
        let picture = lone(&format!("{more}, hitbox: (radius: {radius})")).picture();
        let [left, _, right, _] = picture.bounds().unwrap();
        assert!(
            (2 * radius..=4 * radius).contains(&(right - left)),
            "{more} {radius}: {left} {right}"
        );
    }
    let wall = lone("solid: (), hitbox: (width: 60, height: 10, offset_y: 20)").picture();
    assert_eq!(wall.bounds(), Some([20, 65, 80, 75]));
    assert_eq!(lone("team: Monster").picture().bounds(), None);
    assert_eq!(lone("hitbox: (radius: 9), sprite: (hidden: true)").picture().bounds(), None);
}

#[test]
fn a_sheet_is_framed_tinted_scaled_mirrored_and_moved() {
    let picture = lone(r#"sprite: (sheet: "s", frame: 2, scale: 2, offset_x: 5)"#).picture();
    assert_eq!(picture.bounds_of(|color| color == BLUE), Some([45, 40, 65, 60]));
    assert_eq!(picture.bounds(), Some([45, 40, 65, 60]));
    assert_eq!(lone(r##"sprite: (sheet: "s", frame: 3, tint: "#0f0")"##).at(50, 50), GREEN);
    assert_eq!(lone(r#"sprite: (sheet: "s", opacity: 0.5)"#).at(50, 50), [128, 0, 0]);
    for (more, top_left) in [("", RED), ("flip_x: true", GREEN), ("flip_y: true", BLUE)] {
        assert_eq!(lone(&format!(r#"sprite: (sheet: "whole", {more})"#)).at(45, 45), top_left);
    }
}

#[test]
fn facing_turns_the_picture() {
    let top_left = |more: &str, facing: &str| {
        lone(&format!(r#"{more}, sprite: (sheet: "whole", {facing})"#)).run(1).at(45, 45)
    };
    assert_eq!(top_left("missile: (dir_x: 0, dir_y: 1)", ""), BLUE);
    assert_eq!(top_left("missile: (dir_x: 0, dir_y: 1)", "facing: Fixed"), RED);
    assert_eq!(top_left("velocity: (vy: 1)", ""), RED);
    assert_eq!(top_left("velocity: (vy: 1)", "facing: Travel"), BLUE);
    assert_eq!(top_left("velocity: (vx: -1)", "facing: Sideways"), GREEN);
    assert_eq!(top_left("score: 0", "spin: 188.5"), WHITE);
    let turns = "return { init = function(self) self.transform.rotation = math.pi end }";
    assert_eq!(scripted(r#"sprite: (sheet: "whole")"#, turns).run(1).at(45, 45), WHITE);
    let stops = "return { run = function(self) self.vx = -1; wait(0.05); self.vx = 0 end }";
    let mut walker = scripted(r#"sprite: (sheet: "whole", facing: Sideways)"#, stops);
    assert_eq!(walker.run(10).at(45, 45), GREEN);
}

#[test]
fn animations_loop_or_hold_and_start_over_only_when_they_change() {
    let script = r#"return { update = function(self)
        self.sprite.animation = scene.tick < 8 and "walk" or "die" end }"#;
    let mut game = scripted(r#"sprite: (sheet: "s")"#, script);
    let frames: Vec<Rgb> = (0..12).map(|_| game.run(1).at(50, 50)).collect();
    assert_eq!(frames, [RED, GREEN, GREEN, BLUE, BLUE, RED, RED, BLUE, WHITE, WHITE, WHITE, WHITE]);
}

#[test]
fn layers_and_then_ids_decide_what_is_in_front_and_glow_adds() {
    let pair = |first: &str, second: &str| {
        let one = |more| format!("(transform: (x: 50, y: 50), sprite: (shape: Square, {more}))");
        Watched::new(&format!("entities: [{}, {}]", one(first), one(second)), &[]).at(50, 50)
    };
    assert_eq!(pair(r##"tint: "#f00""##, r##"tint: "#0f0""##), GREEN);
    assert_eq!(pair(r##"tint: "#f00", layer: 1"##, r##"tint: "#0f0""##), RED);
    assert_eq!(pair(r##"tint: "#f00""##, r##"tint: "#0f0", glow: true"##), [255, 255, 0]);
}

#[test]
fn the_hurt_flash_and_the_invulnerable_blink() {
    let hurts = "return { run = function(self) wait(0.05); damage(self, 1) end }";
    let mut game = scripted(r#"health: (max: 9), sprite: (sheet: "s")"#, hurts);
    let greens: Vec<u8> = (0..15).map(|_| game.run(1).at(50, 50)[1]).collect();
    assert!(
        greens[2] == 0 && greens[3] > 150 && greens[5] < greens[3] && greens[14] == 0,
        "{greens:?}"
    );
    let mut calm = scripted(r#"health: (max: 9), sprite: (sheet: "s", flash: false)"#, hurts);
    assert_eq!(calm.run(4).at(50, 50), RED);

    let mut game = lone(r#"health: (max: 9, invulnerable: 0.25), sprite: (sheet: "s")"#);
    let dim: Vec<bool> = (0..30).map(|_| game.run(1).at(50, 50) != RED).collect();
    assert!(dim[..15].contains(&true) && dim[..15].contains(&false) && !dim[15..].contains(&true));
}

#[test]
fn a_straight_laser_warns_thinly_and_a_curved_one_follows_its_path() {
    let mut game = lone("missile: (), laser: (warning: 0.5), hitbox: (radius: 6, length: 30)");
    let [_, top, right, bottom] = game.run(5).picture().bounds().unwrap();
    assert!(bottom - top <= 4 && right >= 80, "{top} {bottom} {right}");
    let picture = game.run(30).picture();
    let [_, top, _, bottom] = picture.bounds().unwrap();
    assert!(bottom - top >= 12 && picture.at(65, 50) == WHITE, "{top} {bottom}");

    let mut game =
        lone("missile: (speed: 120, turn_rate: 6), laser: (trail: 1), hitbox: (radius: 3)");
    let picture = game.run(45).picture();
    // It has flown three quarters of the way round (50, 70).
    assert!(picture.at(69, 70)[0] > 200 && picture.at(49, 90)[0] > 200);
    assert_eq!(picture.at(50, 70), BLACK);
}

#[test]
fn saved_sprites_and_images_show_at_once_and_a_broken_image_keeps_the_old() {
    let mut game = lone(r#"sprite: (sheet: "s")"#);
    game.save("main.ron", scene(&settings(r#"sprite: (sheet: "s", frame: 1)"#)));
    assert_eq!(game.run(1).at(50, 50), GREEN);
    assert_eq!(game.save("s.png", png(&[WHITE; 4], 2, 10)).run(1).at(50, 50), WHITE);
    assert_eq!(game.save("s.png", "not a picture").step(1).at(50, 50), WHITE);
    let fault = game.game.fault();
    assert_eq!((&*fault.file, fault.line), ("scenes/main.ron", 3));
    assert_contains(&fault.message, "`scenes/s.png`: the file is not a whole PNG");
    assert_eq!(game.save("s.png", art()).run(1).at(50, 50), GREEN);
}

#[test]
fn wrong_names_and_frames_are_faults_with_a_line() {
    for (components, message) in [
        (r#"sprite: (sheet: "hole")"#, "did you mean `whole`"),
        ("sprite: (shape: Orbb)", "did you mean `Orb`"),
        (r#"sprite: (sheet: "s", animation: "wlak")"#, "did you mean `walk`"),
        (r#"sprite: (sheet: "s", animation: "other")"#, "of sheet `s`"),
        (r#"sprite: (sheet: "s", frame: 4)"#, "its frames are 0 to 3"),
        (r#"sprite: (sheet: "s", shape: Orb)"#, "not both"),
        (r#"sprite: (animation: "walk")"#, "needs a `sheet`"),
        (r#"effects: (on_death: "explsion")"#, "did you mean `explosion`"),
    ] {
        let faults = start(&scene(&settings(components)), &[("s.png", &art())]).err().unwrap();
        assert_contains(&faults[0].message, message);
        assert_eq!(faults[0].line, 6);
    }
    let small = png(&[RED], 1, 10);
    let faults = start(&scene(SHEET), &[("s.png", &small)]).err().unwrap();
    assert_contains(&faults[0].message, "animation `die`: sheet `s` has no frame 3");
    let script = "return { init = function(self)\nself.sprite.animation = 'other' end }";
    let fault = scripted(r#"sprite: (sheet: "s")"#, script).step(1).game.fault();
    assert_eq!(fault.line, 2);
    assert_contains(&fault.message, "of sheet `s`");
}

#[test]
fn a_missiles_animation_starts_over_as_any_other_does() {
    let script = r#"return { update = function(self)
        self.sprite.animation = "die"
        self.sprite.animation = (scene.tick < 6 or scene.tick > 10) and "walk" or "die" end }"#;
    let frames = |more: &str| {
        let mut game =
            scripted(&format!(r#"sprite: (sheet: "s", animation: "walk"), {more}"#), script);
        game.run(5);
        (0..11).map(|_| game.run(1).at(50, 50)).collect::<Vec<_>>()
    };
    for more in ["", "missile: ()", "missile: (), health: (max: 1)"] {
        let expected = [BLUE, WHITE, WHITE, WHITE, WHITE, RED, GREEN, GREEN, BLUE, BLUE, RED];
        assert_eq!(frames(more), expected, "{more}");
    }
}

#[test]
fn a_body_faces_the_way_that_it_tries_to_go() {
    let top_left = |facing: &str, gravity: u32, others: &str, (x, y)| {
        let settings = format!(
            r#"{SHEET} gravity: (0, {gravity}), prefabs: {{"block": (solid: (), hitbox: (width: 20, height: 20), sprite: (hidden: true))}},
            entities: [(player: (), physics: (), hitbox: (width: 20, height: 20), transform: (x: 50, y: 50),
                sprite: (sheet: "whole", facing: {facing})), (prefab: "block", transform: (x: 50, y: 70)), {others}]"#
        );
        let mut game = Watched::new(&settings, &[("s.png", &art())]);
        game.game.input = volley::PlayerInput::default().moving(x, y);
        game.run(3).at(45, 45)
    };
    let wall = r#"(prefab: "block", transform: (x: 30, y: 50))"#;
    assert_eq!(top_left("Sideways", 900, wall, (-1.0, 0.0)), GREEN);
    assert_eq!(top_left("Travel", 900, wall, (-1.0, 0.0)), WHITE);
    assert_eq!(top_left("Travel", 0, wall, (0.0, 1.0)), BLUE);
    assert_eq!(top_left("Travel", 900, wall, (0.0, 0.0)), RED);
    let ram = r#"(prefab: "block", transform: (x: 30, y: 50), velocity: (vx: 6))"#;
    assert_eq!(top_left("Sideways", 900, ram, (0.0, 0.0)), RED);
}
