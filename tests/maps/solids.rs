use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn tile_with(id: u32, name: &str, kind: &str, value: &str) -> String {
    format!(
        r#"<tile id="{id}"><properties><property name="{name}" type="{kind}" value="{value}"/></properties></tile>"#
    )
}

#[test]
fn a_solid_layer_becomes_few_unseen_rectangles() {
    let scene = load(&layer(SOLID, "1,0,0,0, 2,0,0,0, 1,2,3,4"));
    assert_eq!(boxes(scene.clone()), [[0.0, 0.0, 16.0, 32.0], [0.0, 32.0, 64.0, 16.0]]);
    for entity in entities(scene) {
        assert_eq!(entity["solid"]["one_way"], false);
        assert_eq!(entity["sprite"]["hidden"], true);
    }
}

#[test]
fn tiles_say_what_they_are() {
    let tiles = tile_with(0, "solid", "bool", "true")
        + &tile_with(1, "one_way", "bool", "true")
        + &tile_with(2, "prefab", "string", "spikes");
    let cells = "2,2,0,4, 2,2,0,4, 1,1,3,3";
    let made = entities(load_with_tiles(&layer("", cells), &tiles).unwrap());
    let kinds: Vec<_> = made
        .iter()
        .map(|each| (each["prefab"].as_str(), each["solid"]["one_way"].as_bool()))
        .collect();
    let (floor, ledge) = ((None, Some(false)), (None, Some(true)));
    assert_eq!(kinds, [(Some("spikes"), None), floor, ledge, ledge]);
    assert_eq!(made[0]["hitbox"]["width"], 32);

    let decor = layer(&SOLID.replace("true", "false"), cells);
    assert_eq!(load_with_tiles(&decor, &tiles).unwrap().entities, []);
}

#[test]
fn collision_rectangles_flip_with_their_tile() {
    let slab = r#"<tile id="0"><objectgroup><object x="0" y="0" width="16" height="4"/></objectgroup></tile>"#;
    let (upside_down, turned) = (1 | 1 << 30, 1 | 1 << 29);
    let cells = format!("1,1,0,0, {upside_down},0,0,0, 0,0,{turned},0");
    let found = boxes(load_with_tiles(&layer("", &cells), slab).unwrap());
    assert_eq!(found, [[0.0, 28.0, 16.0, 4.0], [0.0, 0.0, 32.0, 4.0], [32.0, 32.0, 4.0, 16.0]]);
}

#[test]
fn a_hidden_group_passes_on_its_offset_and_is_still_solid() {
    let inner = layer("", "1,0,0,0, 0,0,0,0, 0,0,0,0");
    let scene =
        load(&format!(r#"<group visible="0" offsetx="5" offsety="7">{SOLID}{inner}</group>"#));
    assert!(scene.map.as_ref().unwrap().layers.is_empty());
    assert_eq!(boxes(scene), [[5.0, 7.0, 16.0, 16.0]]);
}

#[test]
fn packed_and_infinite_layers_read_like_csv() {
    let expected = [[16.0, 0.0, 32.0, 16.0]];
    for (compression, cells) in [
        ("", "AAAAAAEAAAACAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"),
        (r#"compression="zlib""#, "eJxjYGBgYARiJgbiAAAArAAE"),
        (r#"compression="gzip""#, "H4sIAAAAAAACA2NgYGBgBGImBuIAADipWF0wAAAA"),
    ] {
        let packed = layer(SOLID, cells).replace(r#""csv""#, &format!(r#""base64" {compression}"#));
        assert_eq!(boxes(load(&packed)), expected);
    }
    let chunks = r#"<chunk x="1" y="0" width="2" height="1">1,2</chunk>"#;
    let infinite = tmx(&layer(SOLID, chunks)).replace("<map ", r#"<map infinite="1" "#);
    let scene = load_with(&infinite, &[]).unwrap();
    assert_eq!(scene.settings.size.to_array(), [48.0, 16.0]);
    assert_eq!(boxes(scene), expected);
}

#[test]
fn outlines_with_only_square_corners_are_cut_into_rectangles() {
    let step = r#"<polygon points="0,0 4,0 4,8 16,8 16,16 0,16"/>"#;
    let expected = [[0.0, 0.0, 4.0, 8.0], [0.0, 8.0, 16.0, 8.0]];
    assert_eq!(boxes(load(&group(&format!("{SOLID}<object>{step}</object>")))), expected);
    let shaped = |shape: &str| {
        let tile = format!(r#"<tile id="0">{}</tile>"#, group(shape));
        boxes(load_with_tiles(&layer("", ONE), &tile).unwrap())
    };
    assert_eq!(shaped(&format!("<object>{step}</object>")), expected);
    assert_eq!(
        shaped(r#"<object x="4" width="16" height="4" rotation="90"/>"#),
        [[0., 0., 4., 16.]]
    );
}

#[test]
fn an_infinite_maps_world_holds_all_that_is_painted() {
    let painted = |x: i32, y: i32, more: &str| {
        let chunk = format!(r#"<chunk x="{x}" y="{y}" width="2" height="1">1,2</chunk>"#);
        let map = tmx(&layer("", &chunk)).replace("<map ", r#"<map infinite="1" "#);
        let scene = format!(r#"Scene(map: "level.tmx", {more})"#);
        let world = world_of(load_with(&map, &[("scenes/main.ron", scene.as_bytes())]).unwrap());
        [world.scene().bounds(), world.view()].map(|it| [it.min.x, it.min.y, it.max.x, it.max.y])
    };
    assert_eq!(painted(-1, 2, ""), [[-16.0, 0.0, 16.0, 48.0]; 2]);
    assert_eq!(painted(20, -5, ""), [[0.0, -80.0, 352.0, 48.0]; 2]);
    assert_eq!(painted(-1, -1, "camera: (width: 10, height: 10)")[1], [0.0, 0.0, 10.0, 10.0]);
    assert_eq!(painted(-1, -1, "size: (90, 90)"), [[0.0, 0.0, 90.0, 90.0]; 2]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn rectangles_cover_each_painted_cell_once(cells in prop::array::uniform12(0_usize..2)) {
        let found = boxes(load(&layer(SOLID, &cells.map(|cell| cell.to_string()).join(","))));
        for (index, cell) in cells.into_iter().enumerate() {
            let (x, y) = ((index % 4 * 16 + 8) as f64, (index / 4 * 16 + 8) as f64);
            let covers = |[left, top, width, height]: &&[f64; 4]| {
                (*left..left + width).contains(&x) && (*top..top + height).contains(&y)
            };
            prop_assert_eq!(found.iter().filter(covers).count(), cell);
        }
    }
}
