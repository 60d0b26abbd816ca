use volley::internals::scene::map::{Flips, Layer};

use super::*;

fn seen(layer: &Layer, left: f32) -> Vec<Stamp> {
    let mut stamps = Vec::new();
    let view = Aabb { min: Vec2::new(left, 0.0), max: Vec2::new(left + 64.0, 48.0) };
    layer.visit(view, |stamp| stamps.push(stamp));
    stamps
}

fn corners(stamps: &[Stamp]) -> Vec<[f32; 2]> {
    stamps.iter().map(|stamp| stamp.area.min.to_array()).collect()
}

#[test]
fn tiles_keep_their_place_picture_and_flips() {
    let map = load(&layer("", "0,4,0,0, 0,0,0,0, 0,0,0,2684354562")).map.unwrap();
    let stamps = seen(&map.layers[0], 0.0);
    assert_eq!(corners(&stamps), [[16.0, 0.0], [48.0, 32.0]]);
    let sources: Vec<_> = stamps.iter().map(|each| map.frame(each.tile, 0.0).source.min).collect();
    assert_eq!(sources, [Vec2::new(16.0, 16.0), Vec2::new(16.0, 0.0)]);
    assert_eq!(stamps[1].flips, Flips { diagonal: true, horizontal: true, vertical: false });
    assert_eq!(corners(&seen(&map.layers[0], 40.0)), [[48.0, 32.0]]);
}

#[test]
fn animations_loop() {
    let frames = r#"<tile id="0"><animation><frame tileid="0" duration="100"/><frame tileid="1" duration="50"/></animation></tile>"#;
    let map = load_with_tiles(&layer("", ONE), frames).unwrap().map.unwrap();
    let tile = seen(&map.layers[0], 0.0)[0].tile;
    let lefts = [0.0, 0.099, 0.12, 0.16].map(|seconds| map.frame(tile, seconds).source.min.x);
    assert_eq!(lefts, [0.0, 0.0, 16.0, 0.0]);
}

#[test]
fn groups_multiply_tint_opacity_and_parallax() {
    let inner =
        layer("", ONE).replace("<layer", r#"<layer opacity="0.5" parallaxx="0.5" offsetx="40""#);
    let group =
        format!(r##"<group tintcolor="#ff8000" parallaxx="0.5" mode="add">{inner}</group>"##);
    let map = load(&group).map.unwrap();
    assert_eq!((map.layers[0].tint.0, map.layers[0].additive), ([255, 128, 0, 128], true));
    // The middle of the view is at 132, and the layer keeps up with three quarters of that.
    assert_eq!(corners(&seen(&map.layers[0], 100.0)), [[139.0, 0.0]]);
}

#[test]
fn layers_above_the_objects_are_in_front() {
    let (tiles, coin) = (layer("", ONE), r#"<objectgroup><object type="coin"/></objectgroup>"#);
    let fronts = |body: &str| {
        Vec::from_iter(load(body).map.unwrap().layers.iter().map(|each| each.in_front))
    };
    assert_eq!(fronts(&format!("{tiles}{coin}{tiles}{coin}{tiles}")), [false, false, true]);
    assert_eq!(fronts(&tiles), [false]);
}

#[test]
fn image_layers_repeat_and_classless_tile_objects_are_art() {
    let map = load(
        r#"<imagelayer repeatx="1"><image source="art/cave.png" width="32" height="32" trans="ff00ff"/></imagelayer>
        <objectgroup><object gid="1" x="8" y="40" width="32" height="32"/></objectgroup>"#,
    );
    assert_eq!(map.entities, []);
    let map = map.map.unwrap();
    assert_eq!(corners(&seen(&map.layers[0], -40.0)), [[-64.0, 0.0], [-32.0, 0.0], [0.0, 0.0]]);
    assert_eq!(corners(&seen(&map.layers[1], 0.0)), [[8.0, 8.0]]);
    let alpha = |layer| map.images[map.frame(seen(layer, 0.0)[0].tile, 0.0).image].rgba[3];
    assert_eq!((alpha(&map.layers[0]), alpha(&map.layers[1])), (0, 255));
}

#[test]
fn a_tall_tile_from_a_collection_stands_on_its_cell() {
    let tiles = r#"<tileset name="trees" tilewidth="16" tileheight="40" tilecount="1" columns="0">
        <grid orientation="orthogonal" width="1" height="1"/><tileoffset x="2" y="0"/>
        <tile id="0"><image source="tree.png" width="16" height="40"/></tile></tileset>"#;
    let files: [(&str, &[u8]); 2] =
        [("scenes/art/cave.tsx", tiles.as_bytes()), ("scenes/art/tree.png", &png(16, 40))];
    let map = load_with(&tmx(&layer("", ONE)), &files).unwrap().map.unwrap();
    assert_eq!(corners(&seen(&map.layers[0], 0.0)), [[2.0, -24.0]]);
}

#[test]
fn a_tile_object_has_its_tiles_size_unless_it_is_scaled_and_then_so_is_its_offset() {
    let objects =
        group(r#"<object gid="1" y="16"/><object gid="1" y="64" width="64" height="32"/>"#);
    let scene = load_with_tiles(&objects, r#"<tileoffset x="2" y="1"/>"#).unwrap();
    assert_eq!(areas(&scene), [[2.0, 1.0, 16.0, 16.0], [8.0, 34.0, 64.0, 32.0]]);
    let fitted = tileset("").replace("<tileset", r#"<tileset fillmode="preserve-aspect-fit""#);
    let scene = load_with(&tmx(&objects), &[(TILES, fitted.as_bytes())]).unwrap();
    assert_eq!(areas(&scene)[1], [16.0, 32.0, 32.0, 32.0]);
}

#[test]
fn the_bit_that_turns_hexagons_does_nothing_to_a_square() {
    let with_bit = load(&layer("", &ONE.replace('1', &(1 | 1 << 28).to_string())));
    assert_eq!(stamps(&with_bit), stamps(&load(&layer("", ONE))));
}

#[test]
fn a_tile_object_is_drawn_turned_about_its_corner_and_faded() {
    let turned = r#"<object gid="1" x="20" y="10" width="30" height="4" rotation="90"/>"#;
    let faded = r#"<object gid="1" x="40" y="16" opacity="0.5"/>"#;
    let map = tmx(&group(&[turned, faded].concat()))
        .replace("<map", r##"<map backgroundcolor="#000000""##);
    let picture = picture(load_with(&map, &[]).unwrap());
    let reds = [(22, 38), (22, 8), (30, 8), (48, 8)].map(|(x, y)| picture.get_pixel(x, y).0[0]);
    assert_eq!(reds, [255, 0, 0, 128]);
}

#[test]
fn overlapping_tiles_of_different_images_keep_their_order() {
    let tiles = r#"<tileset><tile id="0"><image source="red.png"/></tile>
        <tile id="1"><image source="blue.png"/></tile></tileset>"#;
    let [red, blue] =
        [[255, 0, 0], [0, 0, 255]].map(|it| plain_image(32, 16, it, image::ImageFormat::Png));
    let files =
        [(TILES, tiles.as_bytes()), ("scenes/art/red.png", &red), ("scenes/art/blue.png", &blue)];
    let object = |at: u32| format!(r#"<object gid="{}" x="{}" y="16"/>"#, 1 + at % 2, 16 * at);
    for body in
        [layer("", "1,2,1,2, 0,0,0,0, 0,0,0,0"), group(&String::from_iter((0..4).map(object)))]
    {
        let picture = picture(load_with(&tmx(&body), &files).unwrap());
        assert_eq!([8, 24, 40, 56].map(|x| picture.get_pixel(x, 8).0[0]), [255, 0, 255, 0]);
    }
}
