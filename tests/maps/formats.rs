//! One map, in each of the forms that Tiled has saved it in.

use std::io::Write;

use super::*;

const CELLS: &str = "0,1,2,0, 0,0,0,0, 0,0,0,0";

pub const JSON_MAP: &str = r##"{"type": "map", "version": "1.10", "orientation": "orthogonal",
  "width": 4, "height": 3, "tilewidth": 16, "tileheight": 16, "infinite": false,
  "tilesets": [{"firstgid": 1, "source": "art\/cave.tsx"}],
  "layers": [{"type": "group", "offsetx": 3, "visible": true, "layers": [
    {"type": "tilelayer", "x": 0, "y": 0, "width": 4, "height": 3, "data": [0,1,2,0, 0,0,0,0, 0,0,0,0]}]},
    {"type": "objectgroup", "objects": [
      {"id": 1, "name": "", "type": "bat", "x": 5, "y": 6, "width": 8, "height": 8, "ellipse": true,
       "properties": [{"name": "speed", "type": "float", "value": 0.1},
         {"name": "route", "type": "object", "value": 2},
         {"name": "loot", "type": "class", "value": {"n": 2, "rare": true}},
         {"name": "cries", "type": "list", "value": [{"type": "color", "value": "#ff0000"}]}]},
      {"id": 2, "x": 1, "y": 1, "polyline": [{"x": 0, "y": 0}, {"x": 2.5, "y": 0}]}]}]}"##;
pub const JSON_TILES: &str = r#"{"type": "tileset", "name": "cave", "tilewidth": 16, "tileheight": 16,
  "image": "cave.png", "imagewidth": 32, "imageheight": 32, "columns": 2, "tilecount": 4,
  "tiles": [{"id": 1, "properties": [{"name": "solid", "type": "bool", "value": true}]}]}"#;

#[track_caller]
fn assert_same(found: Result<Scene, Vec<Fault>>, expected: &Scene) {
    let found = found.unwrap();
    assert!(!expected.entities.is_empty() && !stamps(expected).is_empty());
    assert_eq!((&found.entities, stamps(&found)), (&expected.entities, stamps(expected)));
    assert_eq!(found.warnings, []);
    assert!(picture(found) == picture(expected.clone()));
}

#[test]
fn json_gives_what_xml_does() {
    let objects = group(
        r##"<object id="1" type="bat" x="5" y="6" width="8" height="8"><ellipse/><properties>
          <property name="speed" type="float" value="0.1"/><property name="route" type="object" value="2"/>
          <property name="loot" type="class"><properties><property name="n" type="int" value="2"/>
            <property name="rare" type="bool" value="true"/></properties></property>
          <property name="cries" type="list"><item type="color" value="#ff0000"/></property>
        </properties></object><object id="2" x="1" y="1"><polyline points="0,0 2.5,0"/></object>"##,
    );
    let body = format!(r#"<group offsetx="3">{}</group>{objects}"#, layer("", CELLS));
    let expected = load_with_tiles(&body, &format!(r#"<tile id="1">{SOLID}</tile>"#)).unwrap();
    let old_tiles = r#"{"tilewidth": 16, "tileheight": 16, "image": "cave.png",
        "tiles": {"1": {"terrain": [0, 0, 0, 0]}}, "tileproperties": {"1": {"solid": "true"}}}"#;
    let chunked = JSON_MAP.replace(
        r#""data": [0,1,2,0, 0,0,0,0, 0,0,0,0]"#,
        r#""encoding": "base64", "chunks": [{"x": 1, "y": 0, "width": 2, "height": 1, "data": "AQAAAAIAAAA="}]"#,
    );
    for (map, tiles) in [(JSON_MAP, JSON_TILES), (JSON_MAP, old_tiles), (&chunked, JSON_TILES)] {
        assert_same(load_with(map, &[(TILES, tiles.as_bytes())]), &expected);
    }
}

#[test]
fn every_form_of_cells_gives_what_csv_does() {
    let csv = layer(SOLID, CELLS);
    let packed = |form: &str, cells| layer(SOLID, cells).replace(r#"encoding="csv""#, form);
    for body in [
        packed(r#"encoding="base64" compression="zstd""#, "KLUv/SAwYAAAAAAAAAEAAAACAAAAIwEAAA=="),
        packed(r#"encoding="base64" compression="zlib""#, "\n  eJxjYGBgYARi\n  JgbiAAAArAAE\n"),
        packed("", r#"<tile/><tile gid="1"/><tile gid="2"/>"#),
        layer(SOLID, "0,1,<!-- a note -->2,0, 0,0,0,0, 0,0,0,0,"),
        csv.replace(r#" width="4" height="3""#, ""),
    ] {
        assert_same(load_with(&tmx(&body), &[]), &load(&csv));
    }
}

#[test]
fn the_oldest_files_load() {
    let body = layer(SOLID, "0,1,4,0, 0,0,0,0, 0,0,0,0");
    let old = format!(
        "<!DOCTYPE map SYSTEM 'map.dtd'>{}",
        tmx(&body.replace(r#" type="bool""#, ""))
            .replace(r#"version="1.10" "#, r#"xmlns="tiled" "#)
    );
    let tiles = br#"<tileset name="cave" tilewidth="16" tileheight="16"><image source="cave.png"/></tileset>"#;
    assert_same(load_with(&old, &[(TILES, tiles)]), &load(&body));

    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    zipped.write_all(old.as_bytes()).unwrap();
    assert_same(load_with("", &[(MAP, &zipped.finish().unwrap())]), &load(&body));

    let data = base64::Engine::encode(&base64::prelude::BASE64_STANDARD, png(32, 32));
    let embedded = tileset("").replace(
        r#"source="cave.png" width="32" height="32"/>"#,
        &format!(r#"format="png"><data encoding="base64">{data}</data></image>"#),
    );
    assert_same(load_with(&old, &[(TILES, embedded.as_bytes())]), &load(&body));
}

#[test]
fn other_text_encodings_give_what_utf_8_does() {
    let body = layer("", CELLS) + &group(r#"<object name="épée"/>"#);
    let latin = format!("<?xml version='1.0' encoding='ISO-8859-1'?>{}", tmx(&body));
    let wide = format!("\u{feff}{}", tmx(&body));
    for bytes in [
        Vec::from_iter(latin.chars().map(|letter| letter as u8)),
        wide.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        assert_same(load_with("", &[(MAP, &bytes)]), &load(&body));
    }
}
