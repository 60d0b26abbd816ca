//! Tiled maps, from their files to a world.

mod art;
mod faults;
mod formats;
mod grids;
mod left_out;
mod objects;
mod published;
mod slopes;
mod solids;

use std::io::Cursor;
use std::sync::Arc;

use volley::internals::assets::{Files, Image, MemorySource};
use volley::internals::diagnostics::Fault;
use volley::internals::draw::{Artist, rasterize};
use volley::internals::math::{Aabb, Vec2};
use volley::internals::scene::map::Stamp;
use volley::internals::scene::{self, Scene};
use volley::internals::sim::Start;
use volley::internals::state::populate;
use volley::internals::world::World;

use crate::support::Game;

const SCENE: &str = r#"Scene(map: "level.tmx", prefabs: {
    "coin": (hitbox: (radius: 4), score: 5),
    "spikes": (contact: ()),
    "bat": (health: (max: 3), behaviour: (script: "bat.lua", params: {"speed": 1, "kept": true})),
})"#;
const MAP: &str = "scenes/level.tmx";
const TILES: &str = "scenes/art/cave.tsx";
const ONE: &str = "1,0,0,0, 0,0,0,0, 0,0,0,0";
const SLOPE: &str = r#"<polygon points="0,0 4,4 0,4"/>"#;
const CURVE: &str = r#"<object width="4" height="5"><ellipse/></object>"#;
const SOLID: &str = r#"<properties><property name="solid" type="bool" value="true"/></properties>"#;

fn png(width: u32, height: u32) -> Vec<u8> {
    plain_image(width, height, [255, 0, 255], image::ImageFormat::Png)
}

fn plain_image(width: u32, height: u32, color: [u8; 3], format: image::ImageFormat) -> Vec<u8> {
    let pixels = image::RgbImage::from_pixel(width, height, image::Rgb(color));
    let mut bytes = Cursor::new(Vec::new());
    pixels.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// Four tiles of 16 pixels; `more` starts on line 3.
fn tileset(more: &str) -> String {
    format!(
        r#"<tileset name="cave" tilewidth="16" tileheight="16" tilecount="4" columns="2">
<image source="cave.png" width="32" height="32"/>
{more}</tileset>"#
    )
}

/// Four cells by three; `body` starts on line 3.
fn tmx(body: &str) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="4" height="3" tilewidth="16" tileheight="16">
<tileset firstgid="1" source="art/cave.tsx"/>
{body}</map>"#
    )
}

fn layer(properties: &str, cells: &str) -> String {
    format!(
        r#"<layer width="4" height="3">{properties}<data encoding="csv">{cells}</data></layer>"#
    )
}

/// Loads a game in which `files` replace or add to the usual ones.
fn load_with(map: &str, files: &[(&str, &[u8])]) -> Result<Scene, Vec<Fault>> {
    let (tileset, image) = (tileset(""), png(32, 32));
    let usual: [(&str, &[u8]); 5] = [
        ("scenes/main.ron", SCENE.as_bytes()),
        ("scenes/level.tmx", map.as_bytes()),
        ("scenes/art/cave.tsx", tileset.as_bytes()),
        ("scenes/art/cave.png", &image),
        ("scripts/bat.lua", b"return {}"),
    ];
    let source = MemorySource::from_iter(usual.iter().chain(files).copied());
    scene::load("scenes/main.ron", &mut Files::new(Arc::new(source)))
}

fn load(body: &str) -> Scene {
    load_with(&tmx(body), &[]).unwrap()
}

fn load_with_tiles(body: &str, tiles: &str) -> Result<Scene, Vec<Fault>> {
    load_with(&tmx(body), &[("scenes/art/cave.tsx", tileset(tiles).as_bytes())])
}

fn group(objects: &str) -> String {
    format!("<objectgroup>{objects}</objectgroup>")
}

/// Left, top, width and height of each entity.
fn boxes(scene: Scene) -> Vec<[f64; 4]> {
    let of = |entity: serde_json::Value| {
        let number = |component: &str, field: &str| entity[component][field].as_f64().unwrap();
        let (width, height) = (number("hitbox", "width"), number("hitbox", "height"));
        let centre = |axis, offset| number("transform", axis) + number("hitbox", offset);
        [
            centre("x", "offset_x") - width / 2.0,
            centre("y", "offset_y") - height / 2.0,
            width,
            height,
        ]
    };
    entities(scene).into_iter().map(of).collect()
}

/// Every stamp, layer by layer.
fn stamps(scene: &Scene) -> Vec<Stamp> {
    let (mut stamps, view) = (Vec::new(), Aabb::around(Vec2::ZERO, Vec2::splat(1000.0)));
    for layer in &scene.map.as_ref().unwrap().layers {
        layer.visit(view, |stamp| stamps.push(stamp));
    }
    stamps
}

/// Left, top, width and height of each stamp.
fn areas(scene: &Scene) -> Vec<[f32; 4]> {
    let of = |Stamp { area, .. }| [area.min.x, area.min.y, area.size().x, area.size().y];
    stamps(scene).into_iter().map(of).collect()
}

/// The scene as it starts, at a pixel to a unit.
fn picture(scene: Scene) -> image::RgbaImage {
    let list = Artist::default().picture(&world_of(scene));
    let (width, height) = (list.size.x as u32, list.size.y as u32);
    image::RgbaImage::from_raw(width, height, rasterize(&list, width, height).unwrap().take())
        .unwrap()
}

fn world_of(scene: Scene) -> World {
    let mut world = World::empty(Arc::new(scene), 0, 1);
    populate(&mut world);
    world
}

fn entities(scene: Scene) -> Vec<serde_json::Value> {
    let world = world_of(scene);
    world.ids().into_iter().map(|id| world.entity_json(id)).collect()
}

#[test]
fn the_map_gives_the_size_unless_the_scene_does() {
    assert_eq!(load("").settings.size.to_array(), [64.0, 48.0]);
    let sized = br#"Scene(map: "level.tmx", size: (960, 540))"#;
    let scene = load_with(&tmx(""), &[("scenes/main.ron", sized)]).unwrap();
    assert_eq!(scene.settings.size.to_array(), [960.0, 540.0]);
}

#[test]
fn every_file_of_the_map_is_a_source() {
    let sources = Vec::from_iter(load(&layer("", ONE)).sources);
    let expected =
        ["scenes/art/cave.png", "scenes/art/cave.tsx", "scenes/level.tmx", "scenes/main.ron"];
    assert_eq!(sources, expected);
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let note = "<objectgroup><object type=\"bat\"><properties><property name=\"say\">a\nb</property>\
                </properties></object></objectgroup>";
    let clean = tmx(&(layer(SOLID, "\n0,0,0,0,\n1,0,0,0,\n1,1,1,1\n") + note));
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let tiles = saved(&tileset(""));
    let windows = load_with(&saved(&clean), &[("scenes/art/cave.tsx", tiles.as_bytes())]).unwrap();
    assert_eq!(windows.entities.len(), 3);
    assert_eq!(windows.entities, load_with(&clean, &[]).unwrap().entities);
}

#[test]
fn the_manuals_example_loads() {
    let page = include_str!("../../docs/maps.md");
    let block = |kind: &str| page.split(kind).nth(1).unwrap().split("```").next().unwrap();
    let files: [(&str, &[u8]); 2] =
        [("scenes/main.ron", block("```ron").as_bytes()), ("scenes/cave.png", &png(32, 32))];
    let made = entities(load_with(block("```xml"), &files).unwrap());
    assert_eq!(made[0]["hitbox"]["width"], 96);
    assert_eq!(made[1]["name"], "hero");
    assert_eq!(made[2]["health"]["current"], 30);
}

#[test]
fn images_decode_or_say_why_not() {
    let image = Image::decode(&png(3, 2)).unwrap();
    assert_eq!((image.width, image.height, &image.rgba[..4]), (3, 2, &[255, 0, 255, 255][..]));
    for format in ["jpeg", "gif", "bmp", "webp"].map(image::ImageFormat::from_extension) {
        let image = Image::decode(&plain_image(3, 2, [255; 3], format.unwrap())).unwrap();
        assert_eq!((image.width, &image.rgba[..4]), (3, &[255; 4][..]), "{format:?}");
    }
    assert!(Image::decode(b"<svg/>").unwrap_err().contains("save it as a PNG"));
    assert!(Image::decode(&png(8193, 1)).unwrap_err().contains("limit of 8192"));
    assert!(Image::decode(&png(3, 2)[..40]).unwrap_err().contains("not a whole PNG"));
}

#[test]
fn a_running_game_takes_a_saved_tileset_and_keeps_the_last_good_one() {
    let scene = r#"Scene(map: "level.tmx", gravity: (0, 980), entities: [
        (name: "crate", physics: (), hitbox: (width: 8, height: 8), transform: (x: 30))])"#;
    let solid = |id: u32| tileset(&format!(r#"<tile id="{id}">{SOLID}</tile>"#));
    let files = [
        ("level.tmx", tmx(&layer("", "0,0,0,0, 1,1,1,1, 2,2,2,2")).into_bytes()),
        ("art/cave.tsx", solid(0).into_bytes()),
        ("art/cave.png", png(32, 32)),
    ];
    let mut game = Game::start(scene, &files, Start::scene("scenes/main.ron")).unwrap();
    game.run(30).expect(&[("crate.transform.y", 12.0)]);
    game.save("art/cave.tsx", "<tileset").step(30).expect(&[("crate.transform.y", 12.0)]);
    assert_eq!(game.fault().file, "scenes/art/cave.tsx");
    game.save("art/cave.tsx", solid(1)).run(30).expect(&[("crate.transform.y", 28.0)]);
}
