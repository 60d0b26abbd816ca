//! The trees, rays and fields, each against a plain search.

use volley::internals::math::navmesh::{Field, Navmesh};
use volley::internals::math::{
    Aabb, BoxTree, Collider, DVec2, PointTree, Polygon, Ray, Shape, Vec2, first_contact_of, trig,
};

use super::Dice;

impl Dice {
    fn point(&mut self, side: f32) -> Vec2 {
        Vec2::new(self.between(0.0, side), self.between(0.0, side))
    }

    fn polygon(&mut self, radius: f32) -> Polygon {
        let (count, start) = (3 + self.below(4), self.between(0.0, 6.0));
        let stretch = Vec2::new(self.between(0.3, 1.0), self.between(0.3, 1.0)) * radius;
        let corner = |at: usize| {
            trig::direction(start + at as f32 * std::f32::consts::TAU / count as f32) * stretch
        };
        Polygon::new(&(0..count).map(corner).collect::<Vec<_>>()).unwrap()
    }
}

#[test]
fn a_box_tree_finds_what_a_list_does_and_stays_shallow() {
    let (mut dice, mut tree, mut list) = (Dice::new(1), BoxTree::from_iter([]), vec![None; 3000]);
    for turn in 0..6000 {
        // At first they come in a line, which is the worst order.
        let (id, at) = match turn < list.len() {
            true => (turn, Vec2::splat(turn as f32)),
            false => (dice.below(list.len()), dice.point(3000.0)),
        };
        list[id] = (turn < 3000 || dice.below(4) > 0).then(|| Aabb::around(at, dice.point(4.0)));
        tree.set(id as u64, list[id]);
        let (area, mut found) = (Aabb::around(at, Vec2::splat(9.0)), Vec::new());
        let work = tree.for_each(&area, |id| found.push(id as usize));
        assert!(work < 100, "{work}");
        if turn % 20 == 0 {
            found.sort_unstable();
            let wanted = (0..list.len()).filter(|id| list[*id].is_some_and(|it| it.meets(&area)));
            assert_eq!(found, wanted.collect::<Vec<_>>());
        }
    }
}

/// The choice that homing has always made: the first of the nearest, from each range's middle to
/// the side of the point sought and then the other.
fn first_nearest(points: &mut [Vec2], axis: usize, to: Vec2, best: &mut (f32, Vec2)) {
    points.sort_by(|a, b| a[axis].total_cmp(&b[axis]).then(a[1 - axis].total_cmp(&b[1 - axis])));
    let (before, rest) = points.split_at_mut(points.len() / 2);
    let Some((split, after)) = rest.split_first_mut() else { return };
    if split.distance_squared(to) < best.0 {
        *best = (split.distance_squared(to), *split);
    }
    for side in if to[axis] < split[axis] { [before, after] } else { [after, before] } {
        first_nearest(side, 1 - axis, to, best);
    }
}

#[test]
fn homing_chooses_among_equally_near_targets_as_it_always_has() {
    let (mut dice, mut tree) = (Dice::new(2), PointTree::default());
    for round in 0..60 {
        let mut place = |at: usize| match round % 3 {
            0 => dice.point(12.0).round(),
            1 => trig::direction(at as f32) * 300.0,
            _ => Vec2::splat(at as f32 * 1e5),
        };
        let mut points: Vec<Vec2> = (0..1 + round * 3).map(&mut place).collect();
        tree.rebuild(points.iter().copied());
        for side in [1e-9, 14.0, 14.0, 14.0, 14.0, 500.0, 1e7, 1e12] {
            let (to, mut best) = (dice.point(side * 2.0).round() / 2.0, (f32::INFINITY, Vec2::NAN));
            first_nearest(&mut points, 0, to, &mut best);
            assert_eq!(tree.nearest(to), Some(best.1));
        }
    }
}

#[test]
fn a_ray_stops_at_the_first_point_that_a_shape_contains() {
    let (mut dice, mut hits) = (Dice::new(3), 0);
    for round in 0..600 {
        let polygon = (round % 3 == 0).then(|| dice.polygon(40.0));
        let shape = match &polygon {
            Some(polygon) => polygon.bounds(),
            None if round % 3 == 1 => {
                Shape::capsule(dice.point(80.0) - 40.0, dice.between(2.0, 20.0))
            }
            None => Shape::rectangle(dice.point(60.0) + 2.0),
        };
        let collider = Collider { shape, polygon: polygon.as_ref(), centre: DVec2::splat(50.0) };
        let ray = Ray::between(dice.point(100.0).into(), dice.point(100.0).into());
        let (hit, at) = (ray.hit(&collider), |distance: f64| ray.start + ray.direction * distance);
        let clear = hit.map_or(ray.length, |hit| hit.distance - 1e-4);
        assert!(
            (0..300)
                .all(|step| clear < 0.0 || !collider.contains(at(clear * f64::from(step) / 299.0)))
        );
        if let Some(hit) = hit {
            hits += 1;
            assert!(hit.point.distance(at(hit.distance)) < 1e-6 && hit.normal.is_normalized());
            assert!(ray.reaches(&collider.bounds()).unwrap() <= hit.distance);
            assert!(collider.contains(hit.point - hit.normal * 1e-5));
            assert!(hit.starts_inside || !collider.contains(hit.point + hit.normal * 1e-5));
        }
    }
    assert!(hits > 200);
}

const SIDE: f64 = 300.0;

/// The shortest paths by trying every pair of corners.
struct Corners<'a> {
    obstacles: &'a [Collider<'a>],
    body: Shape,
    /// Each with its distance from the goal.
    reached: Vec<(DVec2, f64)>,
}

impl<'a> Corners<'a> {
    fn is_clear(&self, from: DVec2, to: DVec2) -> bool {
        let meets = |it: &Collider| {
            first_contact_of(
                (&self.body, None),
                (&it.shape, it.polygon),
                from - it.centre,
                to - from,
            )
        };
        self.obstacles.iter().all(|obstacle| meets(obstacle).is_none())
    }

    fn new(obstacles: &'a [Collider], half: Vec2, goal: DVec2) -> Self {
        let body = Shape::rectangle(half * 2.0 - 1e-4);
        let mut all = Self { obstacles, body, reached: Vec::new() };
        let signs = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(DVec2::from);
        let mut open = Vec::new();
        for Collider { shape, polygon, centre } in obstacles {
            let of_box = signs.map(|sign| sign * shape.half_size.as_dvec2()).to_vec();
            let corners = polygon.map_or(of_box, |polygon| polygon.corners().collect());
            let grown =
                corners.iter().flat_map(|at| signs.map(|it| centre + at + it * half.as_dvec2()));
            let is_free = |at: &DVec2| {
                *at == at.clamp(DVec2::ZERO, DVec2::splat(SIDE)) && all.is_clear(*at, *at)
            };
            open.extend(grown.filter(is_free).map(|at| (at, f64::INFINITY)));
        }
        open.push((goal, 0.0));
        while let Some((at, distance)) = open.pop_if(|(_, it)| it.is_finite()) {
            for (other, best) in &mut open {
                if distance + at.distance(*other) < *best && all.is_clear(at, *other) {
                    *best = distance + at.distance(*other);
                }
            }
            all.reached.push((at, distance));
            open.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
        all
    }

    fn shortest(&self, from: DVec2) -> Option<f64> {
        let seen = self.reached.iter().filter(|(at, _)| self.is_clear(from, *at));
        seen.map(|(at, distance)| distance + at.distance(from)).reduce(f64::min)
    }
}

#[test]
fn a_field_gives_the_shortest_path_whatever_was_asked_before() {
    let (mut found, mut cut_off) = (0, 0);
    for seed in 0..60 {
        let mut dice = Dice::new(seed);
        let polygons: Vec<_> = (0..seed % 3 / 2 * 8).map(|_| dice.polygon(45.0)).collect();
        // A third of the worlds are of tiles, where corners line up.
        let round = |at: Vec2| if seed % 3 == 0 { (at / 20.0).ceil() * 20.0 } else { at };
        let mut obstacles = Vec::new();
        for index in 0..22 {
            let (polygon, size) = (polygons.get(index), round(dice.point(70.0) + 1.0));
            let shape = polygon.map_or(Shape::rectangle(size), Polygon::bounds);
            let centre = (round(dice.point(280.0)) + size / 2.0).into();
            obstacles.push(Collider { shape, polygon, centre });
        }
        let half = if seed % 3 == 0 { Vec2::splat(5.5) } else { dice.point(9.0) + 1.0 };
        let mut mesh =
            Navmesh::new(obstacles.iter().copied(), half.into(), [DVec2::ZERO, DVec2::splat(SIDE)]);
        let goal = mesh.nearest(dice.point(300.0).into(), 0).unwrap();
        let goal = mesh.snapped(goal, 1.0);
        let (corners, mut field) =
            (Corners::new(&obstacles, half, goal.at), Field::new(&mesh, goal));
        for turn in 0..40 {
            let asked = round(dice.point(280.0)).as_dvec2();
            let from = mesh.nearest(asked, turn).unwrap();
            assert!(corners.is_clear(from.at, from.at), "seed {seed}");
            assert_eq!(from.at == asked, corners.is_clear(asked, asked), "seed {seed}");
            let wanted = corners.shortest(from.at);
            assert_eq!(mesh.region(from) == mesh.region(goal), wanted.is_some(), "seed {seed}");
            if from.at == asked {
                assert_eq!(mesh.is_clear(from, goal, &mut 0), corners.is_clear(from.at, goal.at));
            }
            let Some(wanted) = wanted else {
                cut_off += 1;
                continue;
            };
            let (length, first) = field.shortest(&mesh, from, f64::INFINITY).unwrap();
            assert!((length - wanted).abs() < 0.01, "seed {seed}: {length} and not {wanted}");
            let mut fresh = Field::new(&mesh, goal);
            assert_eq!(fresh.shortest(&mesh, from, length - 1.0), None);
            assert_eq!(field.shortest(&mesh, from, length - 1.0), None);
            assert_eq!(fresh.work_for(length - 1.0), field.work_for(length - 1.0));
            assert_eq!(fresh.shortest(&mesh, from, length + 1.0), Some((length, first)));
            assert_eq!(fresh.work_for(length), field.work_for(length));
            found += 1;
        }
    }
    assert!(found > 1000 && cut_off > 50, "{found} and {cut_off}");
}
