//! `volley render`.

use super::*;
use crate::support::{Folder, assert_contains};

/// A red square that moves right by one unit a tick.
fn mover() -> Folder {
    let entities = r##"entities: [(transform: (x: 10, y: 50), velocity: (vx: 60),
        sprite: (shape: Square, size: 10, tint: "#f00"))]"##;
    Folder::with(&[("scenes/main.ron", &scene(entities))])
}

#[test]
fn a_png_shows_the_tick_at_any_width() {
    let folder = mover();
    folder.run("render scenes/main.ron --ticks 30 -o a.png").ok();
    assert_eq!(Picture::open(folder.path("a.png")).bounds(), Some([35, 45, 45, 55]));
    folder.run("render scenes/main.ron --ticks 0 --width 200 -o a.png").ok();
    assert_eq!(Picture::open(folder.path("a.png")).bounds(), Some([10, 90, 30, 110]));
}

#[test]
fn a_gif_plays_its_range_in_real_time_and_leaves_no_trace() {
    let folder = mover();
    folder.run("render scenes/main.ron --from 10 --ticks 70 -o a.gif").ok();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder =
        options.read_info(std::fs::File::open(folder.path("a.gif")).unwrap()).unwrap();
    let (mut screen, mut lefts) = (Picture(RgbaImage::new(100, 100)), Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        assert_eq!(frame.delay, 4);
        let changes = screen.0.pixels_mut().zip(frame.buffer.as_chunks().0);
        changes.filter(|(_, new)| new[3] > 0).for_each(|(old, new)| old.0 = *new);
        lefts.push(screen.bounds().unwrap()[0]);
    }
    assert_eq!((lefts.len(), lefts[0], lefts[5], lefts[25]), (26, 15, 27, 75));
    assert!(screen.bounds_of(|color| color != BLACK).unwrap()[0] >= 73);
}

#[test]
fn an_exposure_shows_the_path_since_it_began() {
    let folder = mover();
    folder.run("render scenes/main.ron --from 20 --ticks 70 --exposure -o a.png").ok();
    let picture = Picture::open(folder.path("a.png"));
    assert!(picture.at(50, 50)[0] > 40 && picture.at(80, 50) == RED);
    assert_eq!([picture.at(20, 50), picture.at(50, 46)], [BLACK; 2]);
}

#[test]
fn input_seed_and_phase_are_those_of_sim() {
    let stage = "return { phases = {
        { name = 'one', seconds = 9 },
        { name = 'two', run = function() find('p').y = math.random(20, 80) end } } }";
    let entities = r#"script: "a.lua", entities: [(name: "p", player: (speed: 60), transform: (x: 10, y: 5), sprite: (shape: Square, size: 10))]"#;
    let input = "[(tick: 1, move_x: 1)]";
    let folder = Folder::with(&[
        ("scenes/main.ron", &scene(entities)),
        ("scripts/a.lua", stage),
        ("in.ron", input),
    ]);
    let flags = "scenes/main.ron --ticks 20 --seed 7 --phase two --input in.ron";
    let y = folder.run(&format!("sim {flags} --json")).json()["entities"][0]["transform"]["y"]
        .as_u64()
        .unwrap() as u32;
    folder.run(&format!("render {flags} -o a.png")).ok();
    assert_eq!(Picture::open(folder.path("a.png")).bounds(), Some([25, y - 5, 35, y + 5]));
    assert!(y >= 20);
}

#[test]
fn a_failure_spoils_no_file_and_says_why() {
    let folder = mover();
    folder.write("a.png", "earlier");
    folder.write("scenes/bad.ron", "Scene(szie: (1, 1))");
    folder.write("taken.png/file", "");
    for (arguments, status, message) in [
        ("scenes/bad.ron -o a.png", 1, "did you mean `size`"),
        ("scenes/main.ron -o nowhere/a.png", 1, "cannot write nowhere/a.png"),
        ("scenes/main.ron -o taken.png", 1, "cannot write taken.png"),
        ("scenes/main.ron -o a.jpg", 2, ".png or .gif"),
        ("scenes/main.ron -o a.gif --from 6", 2, "later than --ticks"),
        ("scenes/main.ron -o a.png --from 1", 2, "--from is for"),
        ("scenes/main.ron -o a.png --width 9000", 2, "8192"),
    ] {
        let ran = folder.run(&format!("render --ticks 5 {arguments}"));
        assert_contains(&ran.stderr, message);
        assert_eq!(ran.status, status);
    }
    assert_eq!(std::fs::read(folder.path("a.png")).unwrap(), b"earlier");
    assert_eq!(std::fs::read_dir(folder.root()).unwrap().count(), 3);
}

#[test]
fn the_manuals_examples_run() {
    let page = include_str!("../../docs/looks.md");
    let files =
        [("scenes/main.ron", blocks(page, "ron")[0]), ("scripts/hud.lua", blocks(page, "lua")[0])];
    let folder = Folder::with(&files);
    folder.write("scenes/hills.png", png(&[GREEN], 1, 64));
    folder.write("scenes/hero.png", png(&[RED; 4], 4, 16));
    folder.write("scenes/zap.wav", wav(0.1, 100));
    folder.write("scenes/theme.ogg", TONE);
    for line in blocks(page, "sh")[0].lines() {
        assert_eq!(folder.run(line.strip_prefix("volley").unwrap()).ok().stderr, "");
    }
    let picture = Picture::open(folder.path("tick.png"));
    assert_eq!([picture.at(100, 270), picture.at(400, 510)], [RED, GREEN]);
    assert_eq!(picture.at(100, 21), [0x50, 0xe0, 0x80]);
}
