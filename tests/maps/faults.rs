use rand::{RngExt, SeedableRng};

use super::*;

#[track_caller]
fn assert_fault(loaded: Result<Scene, Vec<Fault>>, file: &str, line: u32, words: &str) {
    let faults = loaded.map(drop).expect_err(words);
    let first = &faults[0];
    assert!(first.message.contains(words) && (&*first.file, first.line) == (file, line), "{first}");
}

#[test]
fn what_is_damaged_or_would_play_otherwise_than_it_says_is_refused_at_its_line() {
    let object = |text: &str| group(&format!("\n{text}"));
    let solid = |attributes: &str, shape: &str| {
        object(&format!("<object {attributes}>{SOLID}{shape}</object>"))
    };
    let property = |name: &str, value: &str| {
        format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#)
    };
    let bat =
        |name, value| object(&format!(r#"<object type="bat">{}</object>"#, property(name, value)));
    let (tiles, parallax) =
        (layer("", ONE), |it: String| it.replacen('>', r#" parallaxx="2">"#, 1));
    let cases = [
        (
            tiles.replace(r#""csv""#, r#""base64" compression="lzma""#).replace(ONE, "AA"),
            3,
            "`lzma`",
        ),
        (tiles.replace("csv", "morse"), 3, "unknown encoding `morse`"),
        (parallax(layer(SOLID, ONE)), 3, "parallax"),
        (parallax(object(r#"<object type="coin"/>"#)), 4, "parallax"),
        (layer(&property("sold", "true"), ONE), 3, "did you mean `solid`"),
        (layer(&property("solid", "maybe"), ONE), 3, "must be a bool"),
        (layer(&property("prefab", "spiks"), ONE), 3, "did you mean `spikes`"),
        (layer("", "1,2"), 3, "calls for 12 cells, but it has 2"),
        (layer("", &ONE.replace('1', "x")), 3, "`x` is not a tile's number"),
        (object(r#"<object type="coin" x="1e39"/>"#), 4, "`x` must be"),
        (object(r#"<object template="lost.tx"/>"#), 4, "unknown template"),
        (solid("", r#"<polygon points="0,0 9,8 9,0 0,9"/>"#), 4, "sides must not cross"),
        (solid("", r#"<polygon points="0,0 4,4 9,9"/>"#), 4, "must have some area"),
        (solid("", r#"<polyline points="0,0 9,0"/>"#), 4, "curves and lines"),
        (solid(r#"width="4" height="5""#, "<ellipse/>"), 4, "or as a circle"),
        (bat("helth.max", "1"), 4, "`health`"),
        (bat("health.max", "many"), 4, "`health.max` must be"),
        ("<layer>".to_owned(), 3, "not valid XML"),
    ];
    for (body, line, words) in cases {
        assert_fault(load_with(&tmx(&body), &[]), MAP, line, words);
    }
    let isometric = tmx(&layer(SOLID, ONE)).replace("orthogonal", "isometric");
    assert_fault(load_with(&isometric, &[]), MAP, 3, "cells are not rectangles");
    assert_fault(load_with("{\"width\": 4}", &[]), MAP, 1, "needs `tilewidth`");
    assert_fault(load_with("{\"width\": 4,\n]", &[]), MAP, 2, "not valid JSON");
    assert_fault(load_with("{\n\"tilesets\": [4]}", &[]), MAP, 2, "Tiled writes `{...}` here");
    let gap = tmx(&tiles).replace(r#"firstgid="1""#, r#"firstgid="5""#);
    assert_fault(load_with(&gap, &[]), MAP, 3, "no tileset has tile number 1 (painted at column 0");
}

#[test]
fn a_fault_in_a_tileset_is_at_its_own_line() {
    let curve = format!(r#"<tile id="0">{}</tile>"#, group(CURVE));
    assert_fault(load_with_tiles(&layer(SOLID, ONE), &curve), TILES, 3, "curves and lines");
    assert_fault(load_with_tiles(&layer("", ONE), "<tile/>"), TILES, 3, "needs `id`");
}

#[test]
fn paths_stay_in_the_game_and_cannot_go_round() {
    let map = tmx(&layer("", ONE));
    for (source, words) in [
        ("../../cave.tsx", "outside the game's folder"),
        ("/cave.tsx", "outside the game's folder"),
        ("art/cav.tsx", "did you mean `scenes/art/cave.tsx`"),
        ("level.tmx", "is a map"),
    ] {
        assert_fault(load_with(&map.replace("art/cave.tsx", source), &[]), MAP, 2, words);
    }
    let outside = tileset("").replace("cave.png", "/cave.png");
    assert_fault(load_with(&map, &[(TILES, outside.as_bytes())]), TILES, 2, "outside the game's");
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
    let deep = r#"{"layers": ["#.repeat(1000) + &"]}".repeat(1000);
    assert_fault(load_with(&deep, &[]), MAP, 1, "nest over 64");
    assert_fault(load_with(&tmx(&"<group>".repeat(100_000)), &[]), MAP, 3, "nest over 64");
}

#[test]
fn no_mutation_of_a_map_panics() {
    let objects = r#"<objectgroup><object id="1" type="bat" gid="1" width="9" height="9"/>
        <object type="bat"><polyline points="0,0 1,1"/></object></objectgroup>"#;
    let shaped = r#"<tile id="0"><objectgroup><object width="8" height="8" rotation="90"/></objectgroup></tile>"#;
    let xml = [tmx(&(layer(SOLID, ONE) + objects)), tileset(shaped)];
    let json = [super::formats::JSON_MAP, super::formats::JSON_TILES].map(str::to_owned);
    let pieces =
        ["", "0", "-1", "7", "65536", "4294967295", "1e30", "\"", "<", "</data>", ",", "é"];
    let mut random = rand_pcg::Pcg32::seed_from_u64(1);
    let mut loaded = 0;
    for round in 0..1500 {
        let mut texts = if round % 5 < 3 { xml.clone() } else { json.clone() };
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
