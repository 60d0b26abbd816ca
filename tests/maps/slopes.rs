//! Tiled's polygons as solids.

use rand::{RngExt, SeedableRng};
use volley::internals::math::{Polygon, trig};

use super::*;

/// Each solid's corners in the world, in the order that its `points` has them.
fn outlines(scene: Scene) -> Vec<Vec<Vec2>> {
    let of = |entity: serde_json::Value| {
        assert!(entity["solid"].is_object());
        let pair = |x: &serde_json::Value, y: &serde_json::Value| {
            Vec2::from([x, y].map(|it| it.as_f64().unwrap() as f32))
        };
        let at = pair(&entity["transform"]["x"], &entity["transform"]["y"]);
        let points = entity["hitbox"]["points"].as_array().unwrap();
        points.iter().map(|point| at + pair(&point[0], &point[1])).collect()
    };
    entities(scene).into_iter().map(of).collect()
}

fn corners<const N: usize>(points: [(f32, f32); N]) -> Vec<Vec2> {
    points.map(Vec2::from).into()
}

#[test]
fn a_tiles_polygon_is_a_slope_that_flips_with_it() {
    let shape = r#"<object y="16"><polygon points="0,0 16,-8 16,0"/></object>"#;
    let tile = format!(r#"<tile id="0">{}</tile>"#, group(shape));
    let cells = "1,2147483649,1073741825,536870913, 0,0,0,0, 0,0,0,0";
    let body =
        layer("", cells) + &group(r#"<object gid="2147483649" y="64" width="32" height="32"/>"#);
    let scene = load_with_tiles(&body, &tile).unwrap();
    assert_eq!(scene.warnings, []);
    let expected = [
        [(0.0, 16.0), (16.0, 8.0), (16.0, 16.0)],
        [(32.0, 16.0), (16.0, 8.0), (16.0, 16.0)],
        [(32.0, 0.0), (48.0, 8.0), (48.0, 0.0)],
        [(64.0, 0.0), (56.0, 16.0), (64.0, 16.0)],
        [(32.0, 64.0), (0.0, 48.0), (0.0, 64.0)],
    ];
    assert_eq!(outlines(scene), expected.map(corners));
}

#[test]
fn a_polygon_or_a_turned_rectangle_is_solid_where_it_is_drawn() {
    let objects = format!(
        r#"{SOLID}<object x="10" y="20">{SLOPE}</object><object type="bat" x="10" y="20">{SLOPE}</object>
        <object width="30" height="40" rotation="36.869898"/>"#
    );
    let slope = corners([(10.0, 20.0), (14.0, 24.0), (10.0, 24.0)]);
    let turned = corners([(0.0, 0.0), (24.0, 18.0), (0.0, 50.0), (-24.0, 32.0)]);
    let found = outlines(load(&group(&objects)));
    assert_eq!(found[..2], [slope.clone(), slope]);
    assert!(found[2].iter().zip(turned).all(|(found, at)| found.distance(at) < 0.01), "{found:?}");
}

#[test]
fn the_pieces_of_a_concave_polygon_cover_it_once() {
    let mut random = rand_pcg::Pcg64::seed_from_u64(4);
    for case in 0..20 {
        let corner = |index: i32| {
            (trig::direction(f64::from(index) * 0.52) * random.random_range(20.0..90.0)).round()
        };
        let star: Vec<Vec2> = (0..12).map(corner).collect();
        let points: Vec<_> = star.iter().map(|at| format!("{},{}", at.x, at.y)).collect();
        let object = format!(r#"{SOLID}<object><polygon points="{}"/></object>"#, points.join(" "));
        let pieces = outlines(load(&group(&object)));
        let pieces: Vec<_> = pieces.iter().map(|it| Polygon::new(it).unwrap()).collect();
        for _ in 0..100 {
            let at = Vec2::from([0; 2].map(|_| random.random_range(-90.0..90.0)));
            let crosses = |(from, to): &(&Vec2, &Vec2)| {
                (from.y < at.y) != (to.y < at.y)
                    && from.lerp(**to, (at.y - from.y) / (to.y - from.y)).x > at.x
            };
            let inside = star.iter().zip(star.iter().cycle().skip(1)).filter(crosses).count() % 2;
            let holds = |piece: &&Polygon| piece.depth((at - piece.centre()).into()) > 0.0;
            assert_eq!(pieces.iter().filter(holds).count(), inside, "case {case}: {at}");
        }
    }
}
