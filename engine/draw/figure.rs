//! Shapes that the renderers work out for each pixel, so they are sharp at any size. The sums here
//! are those of the window's fragment shader.

use crate::math::Vec2;
use crate::schema::Color;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    pub geometry: Geometry,
    pub tint: Color,
    pub glow: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Geometry {
    /// A rectangle with round corners, or so a circle, filled from its edge in to `thickness`.
    Box { half: Vec2, radius: f32, thickness: f32 },
    /// Part of a polygon, clockwise from its instance's position, and never turned. Each of the
    /// polygon's own edges has its bit in `outer`, and is smoothed. A pixel on any other edge
    /// belongs to just one of the two triangles.
    Triangle { corners: [Vec2; 3], outer: u8 },
}

impl Geometry {
    /// `border` is how far in it is filled; all the way with `None`.
    pub fn rounded(half: Vec2, radius: f32, border: Option<f32>) -> Self {
        let least = half.min_element();
        let thickness = border.filter(|border| *border < least).unwrap_or(2.0 * least);
        Self::Box { half, radius: radius.min(least), thickness }
    }

    /// The part of a polygon between three of its points.
    pub fn triangle(points: &[Vec2], [a, b, c]: [usize; 3]) -> Self {
        let is_clockwise = (points[b] - points[a]).perp_dot(points[c] - points[a]) > 0.0;
        let order = if is_clockwise { [a, b, c] } else { [a, c, b] };
        let is_outer =
            |at: usize| [1, points.len() - 1].contains(&order[at].abs_diff(order[(at + 1) % 3]));
        let outer = (0..3).map(|at| u8::from(is_outer(at)) << at).sum();
        Self::Triangle { corners: order.map(|at| points[at]), outer }
    }

    /// How much it covers of the pixel at a point, which counts from its instance's position.
    #[inline]
    pub fn coverage(&self, point: Vec2, heading: Vec2, zoom: f32) -> f32 {
        match *self {
            Self::Box { half, radius, thickness } => {
                let local = Vec2::new(point.dot(heading), heading.perp_dot(point));
                let beyond = local.abs() - half + radius;
                let outside = beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0);
                let within = 0.5 - (outside - radius) * zoom;
                within.clamp(0.0, 1.0) - (within - thickness * zoom).clamp(0.0, 1.0)
            }
            Self::Triangle { corners, outer } => {
                let of_edge = |at: usize| {
                    edge_coverage(
                        corners[at],
                        corners[(at + 1) % 3],
                        outer >> at & 1 == 1,
                        point,
                        zoom,
                    )
                };
                of_edge(0) * of_edge(1) * of_edge(2)
            }
        }
    }

    /// A convex polygon round it, from its instance's position.
    pub fn hull(&self, heading: Vec2) -> [Vec2; 4] {
        match *self {
            Self::Box { half, .. } => {
                let other = half * Vec2::new(1.0, -1.0);
                [half, other, -half, -other].map(|corner| heading.rotate(corner))
            }
            Self::Triangle { corners: [a, b, c], .. } => [a, b, c, c],
        }
    }
}

#[inline]
fn edge_coverage(from: Vec2, to: Vec2, is_outer: bool, point: Vec2, zoom: f32) -> f32 {
    // Both triangles at an edge take its ends in the same order, so that they round alike.
    let is_swapped = (from.y, from.x) > (to.y, to.x);
    let (first, second) = if is_swapped { (to, from) } else { (from, to) };
    let side = (second - first).perp_dot(point - first);
    if !is_outer {
        return f32::from((side >= 0.0) != is_swapped);
    }
    let within = if is_swapped { -side } else { side } / first.distance(second);
    (0.5 + within * zoom).clamp(0.0, 1.0)
}
