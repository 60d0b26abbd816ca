//! Polygon hitboxes: their geometry, what is refused, and what meets them.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use volley::internals::math::{DVec2, Polygon, Shape, Vec2, first_contact_of, trig};

use super::world;
use crate::support::{Game, assert_contains, assert_near};

/// Points on an ellipse, which are always convex, going round either way.
pub fn random_points(random: &mut Pcg64, size: f32) -> Vec<Vec2> {
    let count = random.random_range(3..9);
    let mut vector = |low: f32| Vec2::from([0; 2].map(|_| random.random_range(low..1.0) * size));
    let (radii, middle) = (vector(0.2), vector(-1.0) / 4.0);
    let (first, way) = (random.random_range(0.0..7.0), [1.0, -1.0][random.random_range(0..2)]);
    let point = |index: u32| {
        let share = (f64::from(index) + random.random_range(0.0..0.7)) / f64::from(count);
        middle + trig::direction(first + way * share * std::f64::consts::TAU) * radii
    };
    (0..count).map(point).collect()
}

fn sides(corners: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// How far apart two convex outlines are, by brute force. Below 0, that is how deep they overlap.
pub fn distance(a: &[DVec2], b: &[DVec2]) -> f64 {
    let axes = sides(a).chain(sides(b)).filter_map(|(from, to)| (to - from).perp().try_normalize());
    let gap_along = |axis: DVec2| {
        let least = |of: &[DVec2], axis| of.iter().map(|it| it.dot(axis)).fold(f64::MAX, f64::min);
        least(a, axis) + least(b, -axis)
    };
    let gap = axes.flat_map(|axis| [axis, -axis]).map(gap_along).fold(f64::MIN, f64::max);
    if gap <= 0.0 {
        return gap;
    }
    let to_sides = |points: &[DVec2], outline: &[DVec2]| {
        let pairs = points.iter().flat_map(|point| sides(outline).map(move |side| (*point, side)));
        let distances = pairs.map(|(point, (from, to))| {
            let share = (point - from).dot(to - from) / (to - from).length_squared().max(1e-30);
            point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
        });
        distances.fold(f64::MAX, f64::min)
    };
    to_sides(a, b).min(to_sides(b, a))
}

pub fn box_corners(centre: DVec2, half: DVec2) -> Vec<DVec2> {
    [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
        .map(|signs| centre + half * DVec2::from(signs))
        .into()
}

fn about_centre(polygon: &Polygon) -> Vec<DVec2> {
    polygon.points().iter().map(|point| point.as_dvec2() - polygon.centre().as_dvec2()).collect()
}

#[test]
fn a_sweep_against_a_polygon_agrees_with_stepping_along_it() {
    let (mut random, mut met) = (Pcg64::seed_from_u64(1), 0);
    for case in 0..600 {
        let polygon = Polygon::new(&random_points(&mut random, 40.0)).unwrap();
        let other = Polygon::new(&random_points(&mut random, 15.0)).unwrap();
        let mut vector = |size: f32| Vec2::from([0; 2].map(|_| random.random_range(-size..size)));
        let (start, end, size) = (vector(70.0).as_dvec2(), vector(70.0).as_dvec2(), vector(20.0));
        let (shape, own) = match case % 5 {
            0 => (Shape::default(), None),
            1 => (Shape::rectangle(size.abs()), None),
            2 => (Shape::circle(size.x.abs()), None),
            3 => (Shape::capsule(size * 2.0, 3.0), None),
            _ => (other.bounds(), Some(&other)),
        };
        let core = match (own, shape.half_spine.as_dvec2()) {
            (Some(own), _) => about_centre(own),
            (_, DVec2::ZERO) => box_corners(DVec2::ZERO, shape.half_size.into()),
            (_, spine) => vec![spine, -spine],
        };
        let apart = |time: f64| {
            let moved: Vec<_> = core.iter().map(|point| *point + start.lerp(end, time)).collect();
            distance(&moved, &about_centre(&polygon)) - f64::from(shape.radius)
        };
        let pair = ((&shape, own), (&polygon.bounds(), Some(&polygon)));
        let found = first_contact_of(pair.0, pair.1, start, end - start);
        let swapped = first_contact_of(pair.1, pair.0, -start, start - end);
        assert_near(found.unwrap_or(2.0), swapped.unwrap_or(2.0), 1e-9);
        match found {
            Some(0.0) => assert!(apart(0.0) < 1e-4, "case {case}"),
            Some(time) => assert!(apart(time).abs() < 1e-4, "case {case}"),
            None => {}
        }
        let until = found.unwrap_or(1.0);
        let is_clear = (0..=16).all(|step| apart(until * f64::from(step) / 16.0) > -1e-4);
        assert!(is_clear || until == 0.0, "case {case}");
        met += usize::from(found.is_some());
    }
    assert!((200..500).contains(&met), "{met}");
}

#[test]
fn points_that_make_no_convex_polygon_are_refused_with_their_line() {
    let many: String = (0..65).map(|n| format!("({n}, {}),", n * n)).collect();
    for (points, message) in [
        ("(0, 0), (9, 0)", "`hitbox.points` must have from 3 to 64 points, not 2"),
        (&many, "not 65"),
        ("(0, 0), (5, 5), (9, 9)", "lie on one line"),
        ("(1, 1), (1, 1), (1, 1)", "lie on one line"),
        ("(0, 0), (9, 0), (9, 9), (5, 2), (0, 9)", "turns inward at (5, 2)"),
        ("(0, 9), (5, 2), (9, 9), (9, 0), (0, 0)", "turns inward at (5, 2)"),
        ("(0, 0), (9, 9), (9, 0), (0, 9)", "must make a convex polygon"),
        ("(0, -10), (6, 8), (-9, -3), (9, -3), (-6, 8)", "its sides cross"),
        ("(0, 0), (9, 0), (0, 9), (0, 0), (9, 0), (0, 9)", "its sides cross"),
        ("(0, 0), (9, 0), (0, 3e9)", "within 1000000 units"),
        ("(0, 0), (9, 0), (0, 9, 1)", "must be a pair"),
    ] {
        let scene = format!("Scene(entities: [(solid: (),\nhitbox: (points: [{points}]))])");
        let fault = &Game::refused(&scene, &[])[0];
        assert_contains(&fault.message, message);
        assert_eq!(fault.line, 2, "{points}");
    }
    let two = "Scene(entities: [(hitbox: (radius: 1, points: [(0, 0), (9, 0), (0, 9)]))])";
    assert_contains(&Game::refused(two, &[])[0].message, "needs either");
}

#[test]
fn repeated_points_and_rounded_ones_along_a_side_are_no_corners() {
    let points = [(0.0, 0.0), (1.0, 0.334), (3.0, 1.0), (3.0, 1.0), (0.0, 1.0), (0.0, 0.0)];
    assert_eq!(Polygon::new(&points.map(Vec2::from)).unwrap().faces().len(), 3);
}

#[test]
fn a_script_reads_and_sets_points_and_a_bad_list_changes_nothing() {
    let script = "return { init = function(self)
        self.hitbox.points = { { 0, 0 }, { 8, 0 }, { 0, 6 } }
        print(self.hitbox.width, #self.hitbox.points, self.hitbox.points[3][2])
        print(pcall(function() self.hitbox.points = { { 0, 0 }, { 1, 1 }, { 2, 2 } } end))
        print(self.hitbox.points[2][1])
        self.hitbox.radius = 3
        print(self.hitbox.points)
    end }";
    let mut game = Game::scripted("hitbox: (width: 4, height: 4)", script);
    let printed = game.run(1).printed();
    assert_eq!([printed[0], printed[2], printed[3]], ["nil\t3\t6", "8", "nil"]);
    assert_contains(printed[1], "lie on one line");
}

#[test]
fn a_missile_meets_the_polygon_and_not_its_bounding_box() {
    let entities = r#"
        (solid: (), hitbox: (points: [(0, 0), (100, -100), (100, 0)]), transform: (x: 100, y: 200)),
        (name: "shot", missile: (speed: 60), hitbox: (radius: 1), transform: (x: 100, y: 150))"#;
    let mut game = world("", entities);
    assert!(game.run(48).has("shot"));
    assert!(!game.run(1).has("shot"));
}
