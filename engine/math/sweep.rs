//! When two moving shapes first overlap.
//!
//! One shape shrinks to a point and the other grows by it, which leaves a ray against a rounded
//! polygon. The arithmetic is `f64`, so that no `f32` input overflows or loses a thin wall.

use super::{DVec2, Shape};

/// The share of `travel`, from 0 up to 1, after which `a` first overlaps `b`. `start` is `a`'s
/// centre as seen from `b`'s, and `travel` its movement as seen from `b`. Touching is not overlap.
pub fn first_contact(a: &Shape, b: &Shape, start: DVec2, travel: DVec2) -> Option<f64> {
    let half = a.half_size.as_dvec2() + b.half_size.as_dvec2();
    let radius = f64::from(a.radius) + f64::from(b.radius);
    if radius == 0.0 {
        return enter_box(start, travel, half);
    }
    let sides = [half.with_y(0.0), half.with_x(0.0), a.half_spine.into(), b.half_spine.into()];
    enter_rounded_sum(sides, radius, start, travel)
}

/// `first_contact` between a shape that has a radius and a line, given from its middle to one end.
pub(super) fn enter_rounded_edge(
    shape: &Shape,
    half_edge: DVec2,
    start: DVec2,
    travel: DVec2,
) -> Option<f64> {
    let half = shape.half_size.as_dvec2();
    let sides = [half.with_y(0.0), half.with_x(0.0), shape.half_spine.into(), half_edge];
    enter_rounded_sum(sides, shape.radius.into(), start, travel)
}

#[inline]
fn enter_rounded_sum(sides: [DVec2; 4], radius: f64, start: DVec2, travel: DVec2) -> Option<f64> {
    let mut edges = [DVec2::ZERO; 4];
    let mut count = 0;
    for side in sides.into_iter().filter(|side| *side != DVec2::ZERO) {
        edges[count] = side;
        count += 1;
    }
    enter_rounded_polygon(start, travel, &edges[..count], radius)
}

/// The polygon is every sum of `edges`, each scaled by -1 to 1.
fn enter_rounded_polygon(start: DVec2, travel: DVec2, edges: &[DVec2], radius: f64) -> Option<f64> {
    let within = |edge: &DVec2| {
        let reach: f64 = edges.iter().map(|other| edge.perp_dot(*other).abs()).sum();
        edge.perp_dot(start).abs() < reach
    };
    if !edges.is_empty() && edges.iter().all(within) {
        return Some(0.0);
    }
    let mut earliest = f64::INFINITY;
    for signs in 0..1_u32 << edges.len() {
        let negated = |index: usize| signs >> index & 1 == 1;
        let signed = |(index, edge): (usize, &DVec2)| if negated(index) { -*edge } else { *edge };
        let corner: DVec2 = edges.iter().enumerate().map(signed).sum();
        earliest =
            enter_circle(start - corner, travel, radius).map_or(earliest, |t| t.min(earliest));
        for (_, edge) in edges.iter().enumerate().filter(|(index, _)| negated(*index)) {
            let length = edge.length();
            let unrotate = DVec2::new(edge.x, -edge.y) / length;
            let from = unrotate.rotate(start - corner - *edge);
            let entry = enter_box(from, unrotate.rotate(travel), DVec2::new(length, radius));
            earliest = entry.map_or(earliest, |t| t.min(earliest));
        }
    }
    earliest.is_finite().then_some(earliest)
}

fn enter_box(start: DVec2, travel: DVec2, half: DVec2) -> Option<f64> {
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for axis in 0..2 {
        if travel[axis] == 0.0 {
            if start[axis].abs() >= half[axis] {
                return None;
            }
        } else {
            let near = half[axis].copysign(-travel[axis]);
            enter = enter.max((near - start[axis]) / travel[axis]);
            leave = leave.min((-near - start[axis]) / travel[axis]);
        }
    }
    (enter < leave).then_some(enter)
}

fn enter_circle(start: DVec2, travel: DVec2, radius: f64) -> Option<f64> {
    if start.length_squared() < radius * radius {
        return Some(0.0);
    }
    let approach = -start.dot(travel);
    let travel_squared = travel.length_squared();
    let miss = start.perp_dot(travel);
    let depth = radius * radius * travel_squared - miss * miss;
    if approach <= 0.0 || depth <= 0.0 {
        return None;
    }
    let time = (approach - depth.sqrt()) / travel_squared;
    (time < 1.0).then_some(time.max(0.0))
}
