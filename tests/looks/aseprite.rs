//! Sheets as Aseprite exports them.

use super::sheets::painted;
use super::*;
use crate::support::{Folder, assert_contains};

const COLORS: [Rgb; 4] = [RED, GREEN, BLUE, WHITE];
const SHEET: &str = r#"aseprite: "art/hero.json""#;

/// One line of JSON. `kept` is the part of a canvas of 20 by 20 that trimming has left.
fn frame([x, y, w, h]: [u32; 4], kept: [u32; 4], duration: u32) -> String {
    let ([left, top, width, height], trimmed) = (kept, kept != [0, 0, 20, 20]);
    format!(
        r#"{{ "frame": {{ "x": {x}, "y": {y}, "w": {w}, "h": {h} }}, "rotated": false, "trimmed": {trimmed}, "spriteSourceSize": {{ "x": {left}, "y": {top}, "w": {width}, "h": {height} }}, "sourceSize": {{ "w": 20, "h": 20 }}, "duration": {duration} }}"#
    )
}

/// The four colours, for so many milliseconds each.
fn row(durations: [u32; 4]) -> Vec<String> {
    (0..)
        .zip(durations)
        .map(|(at, time)| frame([20 * at, 0, 20, 20], [0, 0, 20, 20], time))
        .collect()
}

/// In the array layout. The frames are from line 2, and `more` is 3 lines after the last.
fn export(frames: &[String], more: &str) -> String {
    let meta = r#""app": "https://www.aseprite.org/", "format": "RGBA8888", "scale": "1""#;
    format!(
        "{{ \"frames\": [\n{}\n], \"meta\": {{ {meta},\n\"image\": \"hero.png\", \"size\": {{ \"w\": 80, \"h\": 20 }},\n{more} }} }}\n",
        frames.join(",\n")
    )
}

fn tag(fields: &str) -> String {
    format!(r##""frameTags": [{{ "name": "t", {fields}, "color": "#000000ff" }}]"##)
}

const FORWARD: &str = r#""from": 0, "to": 3, "direction": "forward""#;

/// A tick is 100 milliseconds.
fn settings(sheet: &str, sprite: &str) -> String {
    format!(
        "tick_rate: 10, sheets: {{\"s\": ({sheet})}}, entities: [(transform: (x: 50, y: 50), sprite: (sheet: \"s\", {sprite}))]"
    )
}

#[track_caller]
fn watch(json: &str, art: &[u8], sheet: &str, sprite: &str) -> Watched {
    Watched::new(
        &settings(sheet, sprite),
        &[("art/hero.json", json.as_bytes()), ("art/hero.png", art)],
    )
}

/// The frame on show after each of the next ticks.
fn frames_shown(game: &mut Watched, ticks: usize) -> String {
    let shown = |_| {
        let color = game.step(1).at(50, 50);
        COLORS.iter().position(|it| *it == color).unwrap().to_string()
    };
    (0..ticks).map(shown).collect()
}

/// The frames of animation `t`, a tenth of a second apart from its start.
#[track_caller]
fn played(json: &str, animations: &str) -> String {
    let sheet = format!("{SHEET}, animations: {{{animations}}}");
    let files = [("art/hero.json", json.as_bytes()), ("art/hero.png", &png(&COLORS, 4, 20))];
    let game =
        start(&scene(&settings(&sheet, "")), &files).unwrap_or_else(|it| panic!("{}", it[0]));
    let world = game.sim.world();
    let animation = &world.scene().settings.sheets["s"].animations["t"];
    let mark = |time: f64| match animation.has_ended_at(time) {
        true => ["a", "b", "c", "d"][animation.frame_at(time) as usize].to_owned(),
        false => animation.frame_at(time).to_string(),
    };
    (0..12).map(|tenths| mark(f64::from(tenths) / 10.0)).collect()
}

#[test]
fn tags_play_in_every_direction_for_ever_or_so_many_times() {
    // A letter is a frame that is held after the end: `b` is frame 1.
    for (from, to, direction, repeat, expected) in [
        (1, 3, "forward", "", "123123123123"),
        (1, 3, "reverse", "", "321321321321"),
        (0, 3, "pingpong", "", "012321012321"),
        (0, 3, "pingpong_reverse", "", "321012321012"),
        (1, 2, "pingpong", "", "121212121212"),
        (2, 2, "pingpong", "", "222222222222"),
        (1, 3, "forward", r#""0""#, "123123123123"),
        (1, 3, "forward", r#""1""#, "123ddddddddd"),
        (1, 3, "reverse", "2", "321321bbbbbb"),
        (1, 3, "pingpong", r#""1""#, "123ddddddddd"),
        (1, 3, "pingpong", r#""2""#, "12321bbbbbbb"),
        (1, 3, "pingpong_reverse", r#""3""#, "3212321bbbbb"),
        (2, 2, "pingpong", r#""3""#, "222ccccccccc"),
    ] {
        let repeat =
            if repeat.is_empty() { String::new() } else { format!(r#", "repeat": {repeat}"#) };
        let tag =
            tag(&format!(r#""from": {from}, "to": {to}, "direction": "{direction}"{repeat}"#));
        assert_eq!(played(&export(&row([100; 4]), &tag), ""), expected, "{tag}");
    }
}

#[test]
fn each_frame_has_its_own_time_and_the_scene_can_change_a_tag() {
    let frames = row([100, 300, 50, 150]);
    let json = export(&frames, &tag(FORWARD));
    assert_eq!(played(&json, ""), "011123011123");
    assert_eq!(played(&json, r#""t": (looping: false)"#), "011123dddddd");
    assert_eq!(played(&json, r#""t": (fps: 5)"#), "001122330011");
    assert_eq!(played(&json, r#""t": (frames: [1, 0])"#), "111011101110");
    assert_eq!(played(&export(&frames, r#""frameTags": []"#), r#""t": ()"#), "011123011123");
    let there_and_back = export(&frames, &tag(r#""from": 0, "to": 1, "direction": "pingpong""#));
    assert_eq!(played(&there_and_back, r#""t": (looping: false)"#), "01110aaaaaaa");
}

#[test]
fn both_layouts_and_files_as_people_save_them_show_the_same() {
    let frames = row([100, 200, 100, 100]);
    let array = export(&frames, &tag(FORWARD));
    let hash = |names: [&str; 4]| {
        let entries = names.iter().zip(&frames).map(|(name, it)| format!("\"{name}\": {it}"));
        let json = export(&Vec::from_iter(entries), &tag(FORWARD));
        json.replacen('[', "{", 1).replacen("\n]", "\n}", 1)
    };
    let at = |path: &str| array.replace("hero.png", path);
    for (json, sheet) in [
        (array.clone(), SHEET),
        (hash(["hero 8.ase", "hero 9.ase", "hero 10.ase", "hero 11.ase"]), SHEET),
        (hash(["3", "2", "1", "0"]), SHEET),
        (hash(["hero"; 4]), SHEET),
        (format!("\u{feff}{}", array.replace('\n', "\r\n")), r#"aseprite: "art\\hero.json""#),
        (at(r"..\\art\\hero.png"), SHEET),
        (at(r"C:\\Users\\artist\\hero.png"), SHEET),
        (at("/home/artist/hero.png"), SHEET),
        (at("lost.png"), r#"aseprite: "art/hero.json", image: "art/hero.png""#),
    ] {
        let mut game = watch(&json, &png(&COLORS, 4, 20), sheet, r#"animation: "t""#);
        assert_eq!(frames_shown(game.run(3), 10), "0112301123", "{json}");
    }
}

#[test]
fn trimmed_padded_and_merged_frames_are_drawn_where_they_were_on_the_canvas() {
    let art = painted(80, 20, &[([0, 0, 80, 20], BLUE), ([31, 7, 6, 4], RED), ([4, 4, 2, 8], RED)]);
    let frames = [
        frame([31, 7, 6, 4], [12, 2, 6, 4], 100),
        // The same pixels, from elsewhere on the canvas.
        frame([31, 7, 6, 4], [0, 16, 6, 4], 100),
        // With an inner padding of 3.
        frame([1, 1, 8, 14], [2, 10, 2, 8], 100),
        frame([0, 0, 0, 0], [0, 0, 0, 0], 100),
    ];
    let json = export(&frames, r#""layers": []"#);
    for (sprite, expected) in [
        ("frame: 0", Some([52, 42, 58, 46])),
        ("frame: 1", Some([40, 56, 46, 60])),
        ("frame: 2", Some([42, 50, 44, 58])),
        ("frame: 3", None),
        ("frame: 0, flip_x: true", Some([42, 42, 48, 46])),
        ("frame: 0, size: 40", Some([54, 34, 66, 42])),
    ] {
        let picture = watch(&json, &art, SHEET, sprite).picture();
        assert_eq!(
            [picture.bounds(), picture.bounds_of(|it| it == RED)],
            [expected; 2],
            "{sprite}"
        );
    }
    // The canvas is stretched to 40 by 20, from (40, 40).
    let laser = "missile: (dir_x: 1), laser: (), hitbox: (radius: 10, length: 20), sprite";
    let settings = settings(SHEET, "").replace("sprite", laser);
    let files = [("art/hero.json", json.as_bytes()), ("art/hero.png", &art)];
    let [left, top, right, bottom] =
        Watched::new(&settings, &files).run(1).picture().bounds().unwrap();
    assert!(
        (left, right) == (64, 76) && top >= 41 && bottom <= 47,
        "{left} {top} {right} {bottom}"
    );
}

#[test]
fn a_slices_pivot_holds_from_key_to_key() {
    let slice = |name: &str, keys: &[(u32, &str)]| {
        let bounds = r#""bounds": {"x": 2, "y": 4, "w": 9, "h": 9 }"#;
        let keys =
            keys.iter().map(|(frame, more)| format!(r#"{{ "frame": {frame}, {bounds}{more} }}"#));
        format!(r#"{{ "name": "{name}", "keys": [{}] }}"#, Vec::from_iter(keys).join(", "))
    };
    let (feet, hand) = (r#", "pivot": {"x": 8, "y": 16 }"#, r#", "pivot": {"x": -2, "y": 0 }"#);
    let corner = |slices: &[&str], sheet: &str, frame: u32| {
        let json = export(&row([100; 4]), &format!(r#""slices": [{}]"#, slices.join(", ")));
        let (art, sprite) = (png(&COLORS, 4, 20), format!("frame: {frame}"));
        let [left, top, ..] = watch(&json, &art, sheet, &sprite).picture().bounds().unwrap();
        (left, top)
    };
    let (plain, moving) = (slice("hit", &[(0, "")]), slice("feet", &[(1, feet), (3, hand)]));
    let corners = [0, 1, 2, 3].map(|frame| corner(&[&plain, &moving], SHEET, frame));
    assert_eq!(corners, [(40, 30), (40, 30), (40, 30), (50, 46)]);
    assert_eq!(corner(&[&plain], SHEET, 0), (40, 40));
    assert_eq!(corner(&[&moving, &slice("Pivot", &[(0, hand)])], SHEET, 0), (50, 46));
    assert_eq!(corner(&[&moving], &format!("{SHEET}, pivot: (1, 1)"), 0), (49, 49));
}

#[test]
fn a_bad_export_is_one_fault_with_its_file_line_and_cause() {
    let good = export(&row([100, 101, 102, 103]), &tag(FORWARD));
    let art = png(&COLORS, 4, 20);
    let refused = |json: &[u8], sheet: &str| {
        let files = [("art/hero.json", json), ("art/hero.png", &art)];
        let mut faults =
            start(&scene(&settings(sheet, r#"animation: "t""#)), &files).err().unwrap();
        assert_eq!(faults.len(), 1, "{faults:#?}");
        faults.remove(0)
    };
    for (old, new, line, message) in [
        ("101 },", "101 }", 4, "not valid JSON: expected `,`"),
        ("102", "-5", 4, "expected a whole number, 0 or more"),
        ("102", "0", 4, "frame 2 has a `duration` of 0"),
        (r#", "duration": 101"#, "", 3, "missing field `duration`"),
        (
            r#""x": 60"#,
            r#""x": 61"#,
            5,
            "frame 3 reaches outside `scenes/art/hero.png`, which is 80 × 20",
        ),
        (r#""x": 60"#, r#""x": 65535"#, 5, "frame 3 reaches outside"),
        (r#""rotated": false"#, r#""rotated": true"#, 2, "frame 0 is rotated"),
        (r#"{ "w": 20"#, r#"{ "w": 0"#, 2, "frame 0 has no width"),
        ("hero.png", "heor.png", 7, "did you mean `scenes/art/hero.png`"),
        ("hero.png", "../../../hero.png", 7, "outside the game's folder"),
        (r#""to": 3"#, r#""to": 4"#, 8, "tag `t` goes to frame 4, but the frames are 0 to 3"),
        (r#""from": 0"#, r#""from": 9"#, 8, "`from` may not be after `to`"),
        ("forward", "sideways", 8, "`pingpong_reverse`"),
        (r#""to": 3"#, r#""to": 3, "repeat": "often""#, 8, r#"a `repeat` of "often""#),
        (r#""frames""#, r#""tiles""#, 8, "missing field `frames`"),
        (&good, r#"{ "frames": {}, "meta": {} }"#, 1, "1 to 65535 frames, not 0"),
    ] {
        let fault = refused(good.replacen(old, new, 1).as_bytes(), SHEET);
        assert_contains(&fault.message, message);
        assert_eq!((&*fault.file, fault.line), ("scenes/art/hero.json", line), "{message}");
    }
    assert_contains(&refused(b"\x80\0\0\0\xe0\xa5\x01\0", SHEET).message, "Aseprite's own file");
    let nameless = good.replace(r#""image": "hero.png","#, "");
    let with = |animation: &str| format!("{SHEET}, animations: {{{animation}}}");
    for (json, sheet, message) in [
        (&good, r#"aseprite: "art/heor.json""#, "did you mean `scenes/art/hero.json`"),
        (&good, &with(r#""tt": (looping: false)"#), "unknown tag `tt`"),
        (&good, &with(r#""u": (frames: [4])"#), "has no frame 4"),
        (&nameless, SHEET, "needs `image`"),
    ] {
        let fault = refused(json.as_bytes(), sheet);
        assert_contains(&fault.message, message);
        assert_eq!((&*fault.file, fault.line), ("scenes/main.ron", 2), "{message}");
    }
}

#[test]
fn overlapping_tags_and_sheets_cannot_multiply_frames_without_limit() {
    let frames = vec![row([100; 4]).remove(0); 1000];
    let refused = |tags: usize, sheets: usize| {
        let tags = (0..tags).map(|name| format!(r#"{{"name": "{name}", "from": 0, "to": 999}}"#));
        let json =
            export(&frames, &format!(r#""frameTags": [{}]"#, Vec::from_iter(tags).join(",")));
        let sheets = String::from_iter((0..sheets).map(|name| format!("\"{name}\": ({SHEET}),")));
        let files = [("art/hero.json", json.as_bytes()), ("art/hero.png", &png(&COLORS, 4, 20))];
        start(&scene(&format!("sheets: {{{sheets}}}")), &files).err().map(|mut it| it.remove(0))
    };
    assert_eq!(refused(100, 2), None);
    for (tags, sheets, file) in [(1000, 1, "scenes/art/hero.json"), (100, 9, "scenes/main.ron")] {
        let fault = refused(tags, sheets).unwrap();
        assert_contains(&fault.message, "over the limit of 1000000 frames");
        assert_eq!(fault.file, file);
    }
}

#[test]
fn a_repeated_tag_and_an_image_of_another_size_are_warned_of() {
    let tags = tag(FORWARD).replace("}]", r#"}, { "name": "t", "from": 2, "to": 2 }]"#);
    let art = png(&[COLORS, COLORS].concat(), 4, 20);
    let mut game = watch(&export(&row([100; 4]), &tags), &art, SHEET, r#"animation: "t""#);
    assert_eq!(frames_shown(game.step(2), 4), "0123");
    let json = game.game.json();
    let warnings = json["warnings"].to_string();
    assert_contains(&warnings, "an earlier tag has its name");
    assert_contains(&warnings, "exported for an image of 80 × 20");
    assert_eq!(json["errors"].to_string(), "[]");
}

#[test]
fn exporting_again_shows_at_once_and_half_an_export_keeps_the_old() {
    let json = export(&row([100; 4]), &tag(r#""from": 0, "to": 0"#));
    let mut game = watch(&json, &png(&COLORS, 4, 20), SHEET, r#"animation: "t""#);
    let third = export(&row([100; 4]), &tag(r#""from": 2, "to": 2"#));
    assert_eq!(game.save("art/hero.json", &third).run(1).at(50, 50), BLUE);
    assert_eq!(game.save("art/hero.png", png(&[GREEN; 4], 4, 20)).run(1).at(50, 50), GREEN);
    assert_eq!(game.save("art/hero.json", &third[..200]).step(1).at(50, 50), GREEN);
    assert_eq!(game.game.fault().file, "scenes/art/hero.json");
    game.save("art/hero.json", third.replace("hero.png", "new.png")).step(1);
    assert_contains(&game.game.fault().message, "`scenes/art/new.png`");
    assert_eq!(game.save("art/new.png", png(&[WHITE; 4], 4, 20)).run(1).at(50, 50), WHITE);
}

#[test]
fn the_manuals_examples_run_and_replay_exactly() {
    let page = include_str!("../../docs/sheets.md");
    let tags = r#""frameTags": [{ "name": "idle", "from": 0, "to": 0 },
        { "name": "slash", "from": 1, "to": 3, "repeat": "1" }]"#;
    let folder = Folder::with(&[
        ("scenes/main.ron", blocks(page, "ron")[0]),
        ("scripts/knight.lua", blocks(page, "lua")[0]),
        ("scenes/knight.json", &export(&row([100; 4]), tags)),
    ]);
    folder.write("scenes/hero.png", png(&COLORS, 4, 20));
    folder.write("scenes/coin.png", painted(72, 18, &[([0, 0, 72, 18], GREEN)]));
    let ran = folder.run("sim scenes/main.ron --ticks 90 --record a.rec").ok();
    assert_contains(&(ran.stdout + &ran.stderr), "the blade lands\nslash has ended\n");
    folder.run("check scenes/main.ron").ok();
    for (ticks, color) in [(45, WHITE), (60, RED)] {
        folder.run(&format!("render scenes/main.ron --ticks {ticks} -o a.png")).ok();
        let picture = Picture::open(folder.path("a.png"));
        assert_eq!([picture.at(100, 100), picture.at(200, 86)], [color, GREEN]);
    }
    std::fs::remove_dir_all(folder.path("scenes")).unwrap();
    folder.run("replay a.rec --verify --jumps 8").ok();
}
