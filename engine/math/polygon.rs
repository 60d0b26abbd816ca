//! Convex polygons, and when other shapes first overlap one.

use std::sync::Arc;

use super::sweep::enter_rounded_edge;
use super::{Aabb, DVec2, Shape, Vec2, first_contact};

pub const MAX_POINTS: usize = 64;
/// How far from its entity a point may be. Further out, `f32` bends a straight side.
pub const FARTHEST_POINT: f32 = 1_000_000.0;
/// A dent this shallow is a straight side whose points were rounded, and a shape this thin is a line.
const TOLERANCE: f64 = 0.01;

/// A convex polygon. Like a `Shape`, it is measured from its centre, which is its bounding box's.
#[derive(Clone, Debug, PartialEq)]
pub struct Polygon(Arc<Data>);

#[derive(Debug, PartialEq)]
struct Data {
    points: Box<[Vec2]>,
    faces: Box<[Face]>,
    centre: Vec2,
    half_size: Vec2,
}

/// One side of a polygon. They go clockwise on the screen, and each ends where the next starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Face {
    pub start: DVec2,
    /// A unit vector that points out.
    pub normal: DVec2,
}

impl Face {
    /// From the centre to the face's line, along its normal.
    #[inline]
    pub fn distance(&self) -> f64 {
        self.normal.dot(self.start)
    }
}

/// The normals of an upright box, with the floor's first.
const UPRIGHT: [DVec2; 4] = [DVec2::NEG_Y, DVec2::NEG_X, DVec2::X, DVec2::Y];

impl Polygon {
    /// The points may go round either way, and the first may be repeated at the end. `Err` says what
    /// is wrong, in words that follow the name of the list.
    pub fn new(points: &[Vec2]) -> Result<Self, String> {
        if !(3..=MAX_POINTS).contains(&points.len()) {
            return Err(format!("must have from 3 to {MAX_POINTS} points, not {}", points.len()));
        }
        let is_near = |point: &&Vec2| point.abs().cmple(Vec2::splat(FARTHEST_POINT)).all();
        if let Some(far) = points.iter().find(|point| !is_near(point)) {
            return Err(format!(
                "must lie within {FARTHEST_POINT} units of the entity, and ({}, {}) does not",
                far.x, far.y
            ));
        }
        let bounds = points.iter().fold(Aabb::EMPTY, |all, at| all.union(Aabb::spanning(*at, *at)));
        let centre = bounds.min.midpoint(bounds.max);
        let corners = convex_corners(points.iter().map(|at| at.as_dvec2()).collect())?;
        let faces = sides(&corners).map(|(start, end)| Face {
            start: start - centre.as_dvec2(),
            // Adding zero keeps -0 out of what scripts see.
            normal: -(end - start).normalize().perp() + 0.0,
        });
        let half_size = (bounds.max - centre).max(centre - bounds.min);
        Ok(Self(Arc::new(Data {
            points: points.into(),
            faces: faces.collect(),
            centre,
            half_size,
        })))
    }

    /// As they were given.
    pub fn points(&self) -> &[Vec2] {
        &self.0.points
    }

    /// Where its centre is among its `points`.
    pub fn centre(&self) -> Vec2 {
        self.0.centre
    }

    /// Its bounding box.
    pub fn bounds(&self) -> Shape {
        Shape { half_size: self.0.half_size, ..Shape::default() }
    }

    pub fn faces(&self) -> &[Face] {
        &self.0.faces
    }

    /// Clockwise on the screen, as seen from its centre.
    pub fn corners(&self) -> impl Iterator<Item = DVec2> + Clone {
        self.faces().iter().map(|face| face.start)
    }

    /// How far it reaches from its centre along a unit vector.
    pub fn reach(&self, direction: DVec2) -> f64 {
        self.corners().map(|corner| corner.dot(direction)).fold(f64::NEG_INFINITY, f64::max)
    }

    /// How far inside the nearest face a point is: 0 on the outline, and below 0 outside.
    pub fn depth(&self, point: DVec2) -> f64 {
        let depths = self.faces().iter().map(|face| face.normal.dot(face.start - point));
        depths.fold(f64::INFINITY, f64::min)
    }

    /// Where the centre of an upright box overlaps it: behind every one of these lines, each given
    /// as its normal and its distance from the centre.
    #[inline]
    pub fn grown_by(&self, half_size: DVec2) -> impl Iterator<Item = (DVec2, f64)> + Clone {
        let own = self.0.half_size.as_dvec2();
        let upright = UPRIGHT.into_iter().map(move |it| (it, it.abs().dot(own + half_size)));
        let slanted = self.faces().iter().filter(|it| it.normal.x != 0.0 && it.normal.y != 0.0);
        upright.chain(
            slanted.map(move |it| (it.normal, it.distance() + it.normal.abs().dot(half_size))),
        )
    }

    /// Like `first_contact`, for a shape whose centre is at `start` as seen from this one's.
    pub fn first_contact(&self, shape: &Shape, start: DVec2, travel: DVec2) -> Option<f64> {
        if shape.radius == 0.0 {
            return enter(self.grown_by(shape.half_size.into()), start, travel);
        }
        if self.depth(start) >= 0.0 {
            return Some(0.0);
        }
        let ends = self.corners().zip(self.corners().cycle().skip(1));
        let times = ends.filter_map(|(from, to)| {
            enter_rounded_edge(shape, (to - from) / 2.0, start - from.midpoint(to), travel)
        });
        times.reduce(f64::min)
    }

    /// The same, for another polygon.
    fn first_contact_with(&self, other: &Self, start: DVec2, travel: DVec2) -> Option<f64> {
        let own =
            self.faces().iter().map(|it| (it.normal, it.distance() + other.reach(-it.normal)));
        let others =
            other.faces().iter().map(|it| (-it.normal, it.distance() + self.reach(-it.normal)));
        enter(own.chain(others), start, travel)
    }
}

/// `first_contact` for any two hitboxes. Where there is a polygon, it stands in for the shape.
#[inline]
pub fn first_contact_of(
    a: (&Shape, Option<&Polygon>),
    b: (&Shape, Option<&Polygon>),
    start: DVec2,
    travel: DVec2,
) -> Option<f64> {
    match (a, b) {
        ((a, None), (b, None)) => first_contact(a, b, start, travel),
        ((a, None), (_, Some(b))) => b.first_contact(a, start, travel),
        ((_, Some(a)), (b, None)) => a.first_contact(b, -start, -travel),
        ((_, Some(a)), (_, Some(b))) => b.first_contact_with(a, start, travel),
    }
}

/// When a point first gets behind all the lines.
fn enter(lines: impl Iterator<Item = (DVec2, f64)>, start: DVec2, travel: DVec2) -> Option<f64> {
    let (mut enter, mut leave) = (f64::NEG_INFINITY, 1.0_f64);
    for (normal, distance) in lines {
        let (gap, approach) = (normal.dot(start) - distance, -normal.dot(travel));
        if approach < 0.0 {
            leave = leave.min(gap / approach);
        } else if gap >= 0.0 {
            let time = (approach > 0.0).then(|| gap / approach)?;
            if time > enter {
                enter = time;
            }
        }
    }
    Some(enter.max(0.0)).filter(|time| *time < leave)
}

fn sides(corners: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// The corners clockwise, without the points that lie along a side.
fn convex_corners(mut points: Vec<DVec2>) -> Result<Vec<DVec2>, String> {
    let origin = points[0];
    let farthest = points.iter().map(|point| *point - origin);
    let along = farthest.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    let along = along.unwrap_or_default().normalize_or_zero();
    if points.iter().all(|point| along.perp_dot(*point - origin).abs() <= TOLERANCE) {
        return Err("must enclose some area, but these lie on one line".into());
    }
    if sides(&points).map(|(from, to)| (from - origin).perp_dot(to - origin)).sum::<f64>() < 0.0 {
        points.reverse();
    }
    // Each point, with how far it stands out from the line between its neighbours.
    let bulges = |points: &[DVec2]| -> Vec<(f64, bool)> {
        let bulge = |index: usize| {
            let [before, at, after] =
                [points.len() - 1, 0, 1].map(|it| points[(index + it) % points.len()]);
            let is_between = (at - before).dot(after - at) >= 0.0;
            ((at - before).perp_dot((after - before).normalize_or_zero()), is_between)
        };
        (0..points.len()).map(bulge).collect()
    };
    let is_on_a_side =
        |(bulge, is_between): &(f64, bool)| *is_between && (-TOLERANCE..=1e-9).contains(bulge);
    while let Some(index) = bulges(&points).iter().position(is_on_a_side)
        && points.len() > 3
    {
        points.remove(index);
    }
    let is_within = |point: &DVec2| {
        sides(&points).all(|(from, to)| (to - from).normalize().perp_dot(*point - from) >= -1e-9)
    };
    let is_repeated = |index: usize| points[..index].contains(&points[index]);
    let advice = "Give the corners in order, and make a hollow shape from several hitboxes";
    if let Some(dent) = bulges(&points).iter().position(|(bulge, _)| *bulge <= 0.0) {
        let Vec2 { x, y } = points[dent].as_vec2();
        Err(format!("must make a convex polygon, but it turns inward at ({x}, {y}). {advice}"))
    } else if (0..points.len()).any(is_repeated) || !points.iter().all(is_within) {
        Err(format!("must make a convex polygon, but its sides cross. {advice}"))
    } else {
        Ok(points)
    }
}
