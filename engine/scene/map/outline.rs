//! Shapes as the upright rectangles that solids are made of.

use super::art::{Flips, area_at};
use crate::math::{Aabb, Vec2};
use crate::scene::reader::Place;

/// Cutting an outline up takes time by the square of this.
pub const MAX_CORNERS: usize = 256;
/// An edge that leans by less than this many units is upright.
const LEAN: f32 = 0.01;

pub const ONLY_POLYGONS: &str =
    "curves and lines cannot be solid; draw it with rectangles or polygons";

/// Convex parts of a tile, in shares of its size.
#[derive(Default)]
pub struct Pieces {
    pub rectangles: Vec<Aabb>,
    pub polygons: Vec<Vec<Vec2>>,
}

impl Pieces {
    pub fn count(&self) -> usize {
        self.rectangles.len() + self.polygons.len()
    }
}

/// The shapes from Tiled's collision editor, in shares of the tile's size.
#[derive(Default)]
pub struct Collision {
    pub rectangles: Vec<Aabb>,
    /// The boxes round the shapes that rectangles cannot make, with where each is written.
    pub others: Vec<(Aabb, Place)>,
    /// The convex pieces of those.
    pub polygons: Vec<Vec<Vec2>>,
    /// The first of those that has no such pieces, with the reason.
    pub unusable: Option<(Place, String)>,
}

impl Collision {
    pub fn is_empty(&self) -> bool {
        self.rectangles.is_empty() && self.others.is_empty()
    }

    /// The rectangles, and the box round each other shape.
    pub fn boxes(&self) -> impl Iterator<Item = Aabb> {
        self.rectangles.iter().copied().chain(self.others.iter().map(|(area, _)| *area))
    }
}

pub fn has_area(area: Aabb) -> bool {
    area.size().min_element() > 0.0
}

pub fn corners(Aabb { min, max }: Aabb) -> [Vec2; 4] {
    [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
}

pub fn around(points: impl IntoIterator<Item = Vec2>) -> Aabb {
    let boxes = points.into_iter().map(|point| Aabb::spanning(point, point));
    boxes.reduce(Aabb::union).unwrap_or(area_at(Vec2::ZERO, Vec2::ZERO))
}

/// So that neighbours meet exactly, whatever turned or scaled them.
pub fn rounded(point: Vec2) -> Vec2 {
    (point * 256.0).round() / 256.0
}

/// The rectangles that fill a closed outline, if all its edges are level or upright.
pub fn rectangles(outline: &[Vec2]) -> Option<Vec<Aabb>> {
    let points: Vec<Vec2> = outline.iter().copied().map(rounded).collect();
    let edges = || points.iter().zip(points.iter().cycle().skip(1));
    if points.len() > MAX_CORNERS
        || edges().any(|(from, to)| (to - from).abs().min_element() > LEAN)
    {
        return None;
    }
    let mut levels: Vec<f32> = points.iter().map(|point| point.y).collect();
    levels.sort_by(f32::total_cmp);
    levels.dedup_by(|next, kept| *next - *kept <= LEAN);
    let mut pieces = Vec::new();
    for band in levels.windows(2) {
        let middle = band[0].midpoint(band[1]);
        let crossing = edges().filter(|(from, to)| (from.y < middle) != (to.y < middle));
        let mut sides: Vec<f32> = crossing.map(|(from, _)| from.x).collect();
        sides.sort_by(f32::total_cmp);
        let inside = |[left, right]: &[f32; 2]| {
            Aabb::spanning(Vec2::new(*left, band[0]), Vec2::new(*right, band[1]))
        };
        pieces.extend(sides.as_chunks().0.iter().map(inside).filter(|piece| has_area(*piece)));
    }
    Some(merge(pieces, false))
}

/// Where a share of a tile lies when the tile is drawn over `area`.
pub fn part_of(area: Aabb, share: Aabb, flips: Flips) -> Aabb {
    Aabb::spanning(point_of(area, share.min, flips), point_of(area, share.max, flips))
}

/// The same, for one point.
pub fn point_of(area: Aabb, share: Vec2, flips: Flips) -> Vec2 {
    let Vec2 { x, y } = if flips.diagonal { Vec2::new(share.y, share.x) } else { share };
    let mirrored = |along: f32, flip: bool| if flip { 1.0 - along } else { along };
    let point = Vec2::new(mirrored(x, flips.horizontal), mirrored(y, flips.vertical));
    area.min + rounded(point * area.size())
}

/// Joins rectangles into rows, and rows of one width into blocks. Every row of a one-way solid is
/// a floor of its own, so those stay rows.
pub fn merge(mut pieces: Vec<Aabb>, one_way: bool) -> Vec<Aabb> {
    for (along, across) in [(0, 1), (1, 0)].into_iter().take(if one_way { 1 } else { 2 }) {
        let band = |piece: &Aabb| (piece.min[across], piece.max[across]);
        pieces.sort_by(|a, b| {
            let order = (band(a), a.min[along]).partial_cmp(&(band(b), b.min[along]));
            order.unwrap_or(std::cmp::Ordering::Equal)
        });
        pieces.dedup_by(|next, kept| {
            let joins = band(next) == band(kept) && next.min[along] <= kept.max[along];
            if joins {
                *kept = kept.union(*next);
            }
            joins
        });
    }
    pieces
}
