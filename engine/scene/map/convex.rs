//! Outlines as the convex polygons that slopes are made of.

use super::number;
use super::outline::{MAX_CORNERS, around, rounded};
use crate::components::{HitboxComponent, Spec, TransformComponent};
use crate::math::{Polygon, Vec2};
use crate::schema::{FieldValue, Value};

/// Edges that swap places by less than this many units only meet.
const OVERLAP: f32 = 0.01;

/// A piece that may yet go on to the right: the edges above and below it, and its left end.
type Open = ([usize; 2], f32);

/// The convex pieces that fill a closed outline. The cuts are upright, so that no slanted face is
/// hidden inside it. `Err` says why there are none.
pub fn pieces(outline: &[Vec2]) -> Result<Vec<Vec<Vec2>>, String> {
    let mut points: Vec<Vec2> = outline.iter().copied().map(rounded).collect();
    points.dedup();
    points
        .truncate(points.len() - usize::from(points.len() > 1 && points.first() == points.last()));
    if points.len() > MAX_CORNERS {
        return Err(format!(
            "a solid polygon has at most {MAX_CORNERS} corners; draw it as several"
        ));
    }
    if is_convex(&points) {
        return Ok(vec![points]);
    }
    let ends = |edge: usize| (points[edge], points[(edge + 1) % points.len()]);
    let point_on = |edge: usize, x: f32| {
        let (from, to) = ends(edge);
        let share = (f64::from(x) - f64::from(from.x)) / (f64::from(to.x) - f64::from(from.x));
        Vec2::new(x, from.as_dvec2().lerp(to.as_dvec2(), share).y as f32)
    };
    let mut cuts: Vec<f32> = points.iter().map(|point| point.x).collect();
    cuts.sort_by(f32::total_cmp);
    cuts.dedup();
    let (mut found, mut open) = (Vec::new(), Vec::<Open>::new());
    for (index, &left) in cuts.iter().enumerate() {
        let right = cuts.get(index + 1).copied().unwrap_or(left);
        let spans = |edge: &usize| (ends(*edge).0.x <= left) != (ends(*edge).1.x <= left);
        let mut edges: Vec<usize> = (0..points.len()).filter(spans).collect();
        let heights = |edge: &usize| Vec2::new(point_on(*edge, left).y, point_on(*edge, right).y);
        edges.sort_by(|a, b| heights(a).element_sum().total_cmp(&heights(b).element_sum()));
        if edges.windows(2).any(|it| (heights(&it[0]) - heights(&it[1])).max_element() > OVERLAP) {
            return Err("a solid polygon's sides must not cross".into());
        }
        let pairs = edges.as_chunks().0;
        for ([top, bottom], from) in open.extract_if(.., |(pair, _)| !pairs.contains(pair)) {
            let corners = [(top, from), (top, left), (bottom, left), (bottom, from)];
            found.push(corners.map(|(edge, x)| point_on(edge, x)).to_vec());
        }
        for pair in pairs {
            if open.iter().all(|(known, _)| known != pair) {
                open.push((*pair, left));
            }
        }
    }
    // A sliver is too thin to be a hitbox, or to let a body in.
    found.retain(|piece| is_convex(piece));
    if found.is_empty() {
        Err("a solid polygon must have some area, and be under 2,000,000 units across".into())
    } else {
        Ok(found)
    }
}

fn about(centre: Vec2, corners: &[Vec2]) -> Vec<Vec2> {
    corners.iter().map(|corner| *corner - centre).collect()
}

fn middle(corners: &[Vec2]) -> Vec2 {
    let area = around(corners.iter().copied());
    area.min.midpoint(area.max)
}

fn is_convex(corners: &[Vec2]) -> bool {
    Polygon::new(&about(middle(corners), corners)).is_ok()
}

/// Gives an entity that is at `position` a hitbox with these corners.
pub fn set_points(spec: &mut Spec, position: Vec2, corners: &[Vec2]) {
    let points = about(position, corners).iter().map(Vec2::to_value).collect();
    spec.set::<HitboxComponent>("points", Value::List(points));
}

/// The position and hitbox of an entity that fills a convex piece, unless scaling has flattened it.
pub fn filling(corners: &[Vec2]) -> Option<Spec> {
    let (mut spec, centre) = (Spec::default(), middle(corners));
    spec.set::<TransformComponent>("x", number(centre.x));
    spec.set::<TransformComponent>("y", number(centre.y));
    set_points(&mut spec, centre, corners);
    is_convex(corners).then_some(spec)
}
