//! The orientations whose cells are not squares in rows.

use super::*;

/// Two cells by two, of 16 units, all painted.
fn load_as(orientation: &str, objects: &str) -> Scene {
    let body = layer("", "1,1,1,1") + &group(objects);
    let map = tmx(&body).replace(r#"width="4" height="3""#, r#"width="2" height="2""#);
    load_with(&map.replace(r#""orthogonal""#, orientation), &[]).unwrap()
}

#[test]
fn cells_lie_where_their_orientation_puts_them_and_are_drawn_from_the_back() {
    for (orientation, corners, size) in [
        (r#""isometric""#, [[8, 0], [0, 8], [16, 8], [8, 16]], [32, 32]),
        (r#""staggered""#, [[0, 0], [16, 0], [8, 8], [24, 8]], [40, 24]),
        (
            r#""staggered" staggeraxis="x" staggerindex="even""#,
            [[8, 0], [0, 8], [8, 16], [0, 24]],
            [24, 40],
        ),
        (r#""hexagonal" hexsidelength="8""#, [[0, 0], [16, 0], [8, 12], [24, 12]], [40, 28]),
        (r#""oblique" skewx="4""#, [[4, 0], [20, 0], [8, 16], [24, 16]], [40, 32]),
    ] {
        let scene = load_as(orientation, "");
        let found = Vec::from_iter(areas(&scene).iter().map(|[x, y, ..]| [*x as i32, *y as i32]));
        assert_eq!(found, corners, "{orientation}");
        assert_eq!(scene.settings.size.to_array().map(|side| side as i32), size, "{orientation}");
    }
}

#[test]
fn an_isometric_maps_objects_stand_where_they_are_seen() {
    let objects =
        r#"<object type="coin" x="32" y="16"><point/></object><object gid="1" x="32" y="32"/>"#;
    let scene = load_as(r#""isometric""#, objects);
    assert_eq!(areas(&scene)[4], [8.0, 16.0, 16.0, 16.0]);
    let coin = &entities(scene)[0]["transform"];
    assert_eq!([&coin["x"], &coin["y"]], [24, 24]);
}

#[test]
fn hexagons_turn_by_sixths() {
    let cells = ONE.replace('1', &(1 | 3 << 28).to_string());
    let scene =
        load_with(&tmx(&layer("", &cells)).replace("orthogonal", "hexagonal"), &[]).unwrap();
    let turned = stamps(&scene)[0];
    assert_eq!((turned.rotation.to_degrees().round(), turned.flips.diagonal), (180.0, false));
}
