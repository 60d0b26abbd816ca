//! Pictures in the HUD, the playfield, and pixel art.

use super::*;
use crate::support::{Folder, Window, assert_contains};

const PLAYFIELD: &str = r##"playfield: (x: 10, y: 20, width: 50, height: 70, surround: "#00f"),"##;

#[track_caller]
fn with_sheet(settings: &str, init: &str) -> Watched {
    let script = format!("return {{ init = function() {init} end }}");
    let image = png(&[RED, GREEN, BLUE, WHITE], 2, 10);
    let sheet = r#"sheets: {"s": (image: "s.png", frame_size: (10, 10))}"#;
    let settings = format!("script: \"a.lua\", {sheet}, {settings}");
    Watched::new(&settings, &[("a.lua", script.as_bytes()), ("s.png", &image)])
}

#[test]
fn the_hud_shows_images_and_rows_of_icons() {
    let bounds =
        |init: &str, color| with_sheet("", init).run(1).picture().bounds_of(|it| it == color);
    assert_eq!(bounds("hud.image('a', 's', { x = 5 })", RED), Some([5, 0, 15, 10]));
    let corner = "hud.image('a', 's', { anchor = 'BottomRight', frame = 1, size = 30 })";
    assert_eq!(bounds(corner, GREEN), Some([70, 70, 100, 100]));
    assert_eq!(bounds("hud.icons('a', 's', 3)", RED), Some([0, 0, 34, 10]));
    assert_eq!(bounds("hud.icons('a', 's', 2.5, { spacing = 0 })", RED), Some([0, 0, 25, 10]));
    assert_eq!(bounds("hud.icons('a', 's', 5, { width = 34 })", RED), Some([0, 0, 34, 22]));
    assert_eq!(bounds("hud.icons('a', 's', -1)", RED), None);

    let lives = "hud.icons('a', 's', 3, { anchor = 'TopRight', max = 4 }); hud.icons('a', 's', 1)";
    let picture = with_sheet("", lives).run(1).picture();
    assert_eq!(picture.bounds_of(|it| it == RED), Some([54, 0, 64, 10]));
    assert!((30..100).contains(&picture.at(95, 5)[0]));
    assert!(
        with_sheet("", "hud.icons('a', 'Heart', 2)").run(1).picture().bounds().unwrap()[2] > 35
    );
    for (init, message) in [
        ("hud.image('a', 'Hart')", "did you mean `Heart`?"),
        ("hud.image('a', 's', { frame = 9 })", "no frame 9"),
        ("hud.icons('a', 's', 101)", "`count` must be at most 100"),
    ] {
        assert_contains(&with_sheet("", init).game.fault().message, message);
    }
}

#[test]
fn the_world_is_clipped_to_the_playfield_and_the_hud_is_not() {
    let entities = r#"camera: (x: 200), entities: [
        (transform: (x: 200, y: 0), sprite: (sheet: "s", size: 20, layer: 1000)),
        (transform: (x: 250, y: 70), sprite: (sheet: "s", frame: 1, size: 20))]"#;
    let init = "hud.image('panel', 's', { anchor = 'TopRight', frame = 3, layer = -1000 })
        hud.image('label', 's', { anchor = 'World', x = 250, y = 30, tint = '#800' })
        print(camera.width, camera.height, draw.screen_size())";
    let mut game = with_sheet(&format!("{PLAYFIELD} {entities}"), init);
    let picture = game.run(1).picture();
    let bounds = |color| picture.bounds_of(|it| it == color).unwrap();
    assert_eq!([RED, GREEN].map(bounds), [[10, 20, 20, 30], [50, 80, 60, 90]]);
    assert_eq!([BLACK, BLUE].map(bounds), [[10, 20, 60, 90], [0, 0, 100, 100]]);
    assert_eq!([WHITE, [136, 0, 0]].map(bounds), [[90, 0, 100, 10], [55, 45, 60, 55]]);
    assert_eq!(game.game.printed(), ["50\t70\t100\t100"]);
    assert_eq!(game.list().pick((200.0, 0.0).into(), 0.0), Some(1));
}

#[test]
fn the_camera_edges_and_culling_go_by_the_playfield() {
    let entities = r#"entities: [(name: "ship", velocity: (vx: 600, vy: 600), confine: (margin: 0)),
        (name: "stray", transform: (x: 40, y: 9), velocity: (vx: 60), cull: (margin: 0))]"#;
    let mut game = with_sheet(&format!("{PLAYFIELD} {entities}"), "");
    game.run(30).game.expect(&[("ship.transform.x", 50.0), ("ship.transform.y", 70.0)]);
    assert!(!game.game.has("stray"));

    let followed = r#"camera: (follow: "e"), entities: [(name: "e", transform: (x: 50, y: 99), sprite: (sheet: "s"))]"#;
    let picture = with_sheet(&format!("{PLAYFIELD} {followed}"), "").run(1).picture();
    assert_eq!(picture.bounds_of(|it| it == RED), Some([30, 84, 40, 90]));

    let scene = "Scene(size: (60, 80), playfield: (x: 20, y: 5, width: 60, height: 80))";
    let folder = Folder::with(&[("a.ron", scene)]);
    folder.run("render a.ron --ticks 1 -o a.png").ok();
    assert_eq!(Picture::open(folder.path("a.png")).0.dimensions(), (100, 90));
}

/// Pictures of odd and even sizes at fractions of a unit, with text and a turned sprite.
const SCENERY: &str = r#"(transform: (x: 60.5, y: 20.25), sprite: (sheet: "s", size: 7)),
    (transform: (x: 70.3, y: 20.5), sprite: (sheet: "s", frame: 1)),
    (transform: (x: 65.7, y: 40.1, rotation: 0.6), sprite: (sheet: "s", frame: 2)),"#;

/// Each frame at three times its size, four to a tick, with its camera's left edge.
fn frames(game: &mut Watched, ticks: u32) -> Vec<(f32, Picture)> {
    let mut frames = Vec::new();
    for between in (0..ticks).flat_map(|_| [0.25, 0.5, 0.75, 1.0]) {
        let mut list = DrawList::default();
        game.run(u32::from(between == 0.25));
        game.artist.draw(&game.game.sim.world(), between, &mut list);
        let pixels = rasterize(&list, 300, 300).unwrap().take();
        frames.push((list.corner.x, Picture(RgbaImage::from_raw(300, 300, pixels).unwrap())));
    }
    frames
}

#[test]
fn pixel_art_moves_by_whole_pixels_as_the_camera_glides() {
    let label = "hud.text('t', 'Inn', { anchor = 'World', x = 64.6, y = 70.2, size = 14 })";
    let differing = |pixel_art: bool| {
        let settings = format!("pixel_art: {pixel_art}, camera: (vx: 47), entities: [{SCENERY}]");
        let frames = frames(&mut with_sheet(&settings, label), 6);
        let (start, first) = &frames[0];
        assert!(frames.last().unwrap().0 - start > 3.0 && first.bounds().is_some());
        let differs = |(corner, frame): &&(f32, Picture)| {
            let shift = (corner - start).round() as u32 * 3;
            (0..300).any(|y| {
                (0..270).any(|x| frame.at(x, y) != first.at((x + shift) / 3 * 3, y / 3 * 3))
            })
        };
        frames.iter().filter(differs).count()
    };
    assert_eq!([differing(true), differing(false)], [0, 24]);
}

#[test]
fn in_pixel_art_a_followed_hero_keeps_still_on_the_screen() {
    let scene = r##"Scene(size: (5000, 100), pixel_art: true, script: "a.lua", camera: (width: 100, follow: "e"),
        sheets: {"s": (image: "s.png")},
        entities: [(name: "e", transform: (x: 200, y: 50), velocity: (vx: 47), sprite: (sheet: "s"))])"##;
    let game = start(scene, &[("a.lua", b"return {}"), ("s.png", &png(&[RED], 1, 7))]).unwrap();
    let frames = frames(Watched { game, artist: Artist::default() }.run(120), 6);
    let hero = |frame: &Picture| frame.bounds_of(|it| it == RED).unwrap();
    assert!(frames.iter().all(|(_, frame)| hero(frame) == hero(&frames[0].1)));
    assert!(frames.is_sorted_by(|a, b| a.0 <= b.0) && frames[23].0 - frames[0].0 > 3.0);
}

#[test]
fn pixel_art_is_scaled_by_a_whole_number() {
    let scene = r##"Scene(size: (80, 60), pixel_art: true, background: "#0f0")"##;
    let folder = Folder::with(&[("a.ron", scene)]);
    folder.run("render a.ron --ticks 1 --width 200 -o a.png").ok();
    assert_eq!(Picture::open(folder.path("a.png")).bounds(), Some([20, 15, 180, 135]));
    let Some(window) = Window::open(folder, "run a.ron") else { return };
    window.until("it is three times its size", |it| it.find(GREEN) == Some([80, 10, 320, 190]));
}

#[test]
fn a_polygon_solid_is_drawn_in_its_shape_and_can_be_picked() {
    let ramp = r#"entities: [(transform: (x: 50, y: 50), solid: (), hitbox: (points: [(-40, 30), (40, 30), (40, -30)]))]"#;
    let mut game = with_sheet(ramp, "");
    let picture = game.run(1).picture();
    assert!(
        picture.at(70, 60) != BLACK && picture.at(30, 40) == BLACK && picture.at(70, 82) == BLACK
    );
    assert_eq!(game.list().pick((70.0, 60.0).into(), 0.0), Some(1));
    assert!(Picture::of(&game.list().ghost(0.5)).at(70, 60) < picture.at(70, 60));
}
