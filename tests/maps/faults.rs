use rand::{RngExt, SeedableRng};

use super::*;

const MAP: &str = "scenes/level.tmx";
const TILES: &str = "scenes/art/cave.tsx";
const ONE: &str = "1,0,0,0, 0,0,0,0, 0,0,0,0";

#[track_caller]
fn assert_fault(loaded: Result<Scene, Vec<Fault>>, file: &str, line: u32, words: &str) {
    let faults = loaded.map(drop).expect_err(words);
    let first = &faults[0];
    assert!(first.message.contains(words) && (&*first.file, first.line) == (file, line), "{first}");
}

#[test]
fn what_is_unsupported_or_wrong_in_a_map_is_named_at_its_line() {
    let object = |text: &str| format!("<objectgroup>\n{text}</objectgroup>");
    let property =
        |name: &str| format!(r#"<properties><property name="{name}" value="1"/></properties>"#);
    let tiles = layer("", ONE);
    let cases = [
        (tiles.replace(r#""csv""#, r#""base64" compression="zstd""#), 3, "`zstd` is not supported"),
        (tiles.replace(r#"encoding="csv""#, ""), 3, "XML tile layer format"),
        (tiles.replace("<layer", r#"<layer mode="multiply""#), 3, "`multiply` is not supported"),
        (tiles.replace("<layer", r#"<layer opacity="NaN""#), 3, "from 0 to 1"),
        (tiles.replace("<layer", r#"<layer wobble="1""#), 3, "`wobble`"),
        (layer(SOLID, ONE).replace("<layer", r#"<layer parallaxx="2""#), 3, "parallax"),
        (layer(&property("sold"), ONE), 3, "did you mean `solid`"),
        (layer(&property("solid"), ONE), 3, "must be a bool"),
        (layer("", "1,2"), 3, "calls for 12 cells, but it has 2"),
        (layer("", "\n1,0,0,0,\n0,0,9,0,\n0,0,0,0"), 5, "no tile 8 (painted at column 2, row 1)"),
        (layer("", &ONE.replace('1', "x")), 3, "`x` is not a tile's number"),
        (property("music"), 1, "`music`"),
        (object("<object><text>hi</text></object>"), 4, "`<text>`"),
        (object(r#"<object type="coim"/>"#), 4, "did you mean `coin`"),
        (object("<object/>"), 4, "needs a class"),
        (object(r#"<object type="coin" x="1e39"/>"#), 4, "`x` must be"),
        (object(r#"<object gid="77" type="coin"/>"#), 4, "no tile 76"),
        (object(r#"<object><polygon points="0,0 4,4 0,4"/></object>"#), 4, "slopes"),
        (object(r#"<object type="coin" width="4" height="4" rotation="30"/>"#), 4, "quarters"),
        (object(r#"<object type="coin" width="4" height="5"><ellipse/></object>"#), 4, "circle"),
        (
            object(&format!(r#"<object type="coin">{}</object>"#, property("a"))),
            4,
            "no `behaviour`",
        ),
        (
            object(&format!(r#"<object type="bat">{}</object>"#, property("helth.max"))),
            4,
            "`health`",
        ),
        (object("<object name=\"a\"/>\n<object name=\"a\"/>"), 5, "given twice"),
        ("<layer>".to_owned(), 3, "not valid XML"),
    ];
    for (body, line, words) in cases {
        assert_fault(load_with(&tmx(&body), &[]), MAP, line, words);
    }
    let isometric = tmx("").replace("orthogonal", "isometric");
    assert_fault(load_with(&isometric, &[]), MAP, 1, "`isometric` is not supported");
    assert_fault(load_with("{\"width\": 4}", &[]), MAP, 1, "JSON");
    let gap = tmx(&tiles).replace(r#"firstgid="1""#, r#"firstgid="5""#);
    assert_fault(load_with(&gap, &[]), MAP, 3, "no tileset has tile number 1");
}

#[test]
fn a_fault_in_a_tileset_is_at_its_own_line() {
    let painted = layer("", ONE);
    let slope = r#"<tile id="0"><objectgroup><object><polygon points="0,0 4,4 0,4"/></object></objectgroup></tile>"#;
    assert_fault(load_with_tiles(&painted, slope), TILES, 3, "upright rectangles");
    let lost = r#"<tile id="0"><animation><frame tileid="9" duration="1"/></animation></tile>"#;
    assert_fault(load_with_tiles(&painted, lost), TILES, 3, "no tile 9");
    let with_image = |bytes: &[u8]| load_with(&tmx(&painted), &[("scenes/art/cave.png", bytes)]);
    assert_fault(with_image(b"GIF89a"), TILES, 2, "not a whole PNG");
    assert_fault(with_image(&png(8, 8)), TILES, 2, "outside this image");
}

#[test]
fn paths_stay_in_the_game_and_cannot_go_round() {
    for (source, words) in [
        ("../../cave.tsx", "outside the game's folder"),
        ("/cave.tsx", "outside the game's folder"),
        ("art/cav.tsx", "did you mean `scenes/art/cave.tsx`"),
        ("level.tmx", "is a map"),
    ] {
        assert_fault(load_with(&tmx("").replace("art/cave.tsx", source), &[]), MAP, 2, words);
    }
    let map = tmx(r#"<objectgroup><object template="a.tx"/></objectgroup>"#);
    let cyclic = b"<template>\n<object template=\"a.tx\"/></template>";
    assert_fault(load_with(&map, &[("scenes/a.tx", cyclic)]), "scenes/a.tx", 2, "`template`");
}

#[test]
fn sizes_meet_limits_before_anything_is_unpacked() {
    let huge = layer("", ONE).replace(r#""4""#, r#""60000""#).replace(r#""3""#, r#""60000""#);
    assert_fault(load_with(&tmx(&huge), &[]), MAP, 3, "limit of 4194304 cells");
    // The start of a zlib stream of zeros, in which each further bit unpacks to over a hundred bytes.
    let bomb = "eNrswQEBAAAAgJD+r+4ICgAAAAAAAAAA".to_owned() + &"AAAA".repeat(500_000);
    let packed = layer("", &bomb).replace(r#""csv""#, r#""base64" compression="zlib""#);
    assert_fault(load_with(&tmx(&packed), &[]), MAP, 3, "calls for 12 cells, but it has more");
    let many = tileset("").replace(r#"tilecount="4""#, r#"tilecount="4000000000""#);
    assert_fault(load_with(&tmx(""), &[(TILES, many.as_bytes())]), TILES, 1, "`tilecount`");
    assert_fault(load_with(&tmx(&"<group>".repeat(100_000)), &[]), MAP, 3, "nest over 64");
}

#[test]
fn no_mutation_of_a_map_panics() {
    let objects = r#"<objectgroup><object id="1" type="bat" gid="1" width="9" height="9"/>
        <object type="bat"><polyline points="0,0 1,1"/></object></objectgroup>"#;
    let originals = [tmx(&(layer(SOLID, ONE) + objects)), tileset(r#"<tile id="1"/>"#)];
    let pieces =
        ["", "0", "-1", "7", "65536", "4294967295", "1e30", "\"", "<", "</data>", ",", "é"];
    let mut random = rand_pcg::Pcg32::seed_from_u64(1);
    let mut loaded = 0;
    for round in 0..1500 {
        let mut texts = originals.clone();
        let text = &mut texts[round % 2];
        let digits: Vec<_> = text.match_indices(char::is_numeric).map(|(at, _)| at).collect();
        let at = match round % 3 {
            0 => random.random_range(0..text.len()),
            _ => digits[random.random_range(0..digits.len())],
        };
        text.replace_range(at..=at, pieces[random.random_range(0..pieces.len())]);
        loaded += usize::from(load_with(&texts[0], &[(TILES, texts[1].as_bytes())]).is_ok());
    }
    assert!((100..1400).contains(&loaded), "{loaded} loaded");
}
