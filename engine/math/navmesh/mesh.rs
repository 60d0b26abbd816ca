//! The free space for one size of box: where a point is in it, and what that point can see.

use super::sweep::{Cell, Portal, Sweep, THIN};
use crate::math::{Aabb, BoxTree, Collider, DVec2};

/// A point of the free space, with its cell.
#[derive(Clone, Copy)]
pub struct Spot {
    pub at: DVec2,
    pub cell: u32,
}

pub struct Navmesh {
    pub(super) cells: Vec<Cell>,
    pub(super) portals: Vec<Portal>,
    /// By cell. There is a way between two cells if they have the same.
    regions: Vec<u32>,
    tree: BoxTree,
    /// What making it counts for.
    pub work: usize,
}

impl Cell {
    /// No other cell has a point that is inside it by this measure.
    #[inline]
    fn surrounds(&self, DVec2 { x, y }: DVec2) -> bool {
        let ([top, bottom], [left, right]) = (self.levels, &self.sides);
        top < y && y < bottom && left.x_at(y) + THIN < x && x < right.x_at(y) - THIN
    }

    /// A point of it that is near another, and as far from its outline as there is room for.
    pub(super) fn confine(&self, point: DVec2, margin: f64) -> DVec2 {
        let within = |at: f64, [low, high]: [f64; 2]| {
            let margin = margin.min((high - low) / 2.0);
            at.max(low + margin).min(high - margin)
        };
        let y = within(point.y, self.levels);
        DVec2::new(within(point.x, self.sides.map(|side| side.x_at(y))), y)
    }

    fn nearest_point(&self, to: DVec2) -> DVec2 {
        let confined = self.confine(to, 0.0);
        let slanted = self.sides.iter().filter(|side| side.slope != 0.0 && confined != to);
        let on_sides = slanted.map(|side| {
            let shift = (to.x - side.x_at(to.y)) * side.slope / (1.0 + side.slope * side.slope);
            let y = (to.y + shift).clamp(self.levels[0], self.levels[1]);
            DVec2::new(side.x_at(y), y)
        });
        on_sides.fold(
            confined,
            |a, b| {
                if b.distance_squared(to) < a.distance_squared(to) { b } else { a }
            },
        )
    }

    fn bounds(&self) -> Aabb {
        let [[a, b], [c, d]] = self.sides.map(|side| self.levels.map(|y| side.x_at(y)));
        Aabb::enclosing(DVec2::new(a.min(b), self.levels[0]), DVec2::new(c.max(d), self.levels[1]))
    }
}

impl Navmesh {
    /// Where the centre of a box may be within `bounds`, which are the least and greatest corners.
    pub fn new<'a>(
        obstacles: impl Iterator<Item = Collider<'a>>,
        half_size: DVec2,
        bounds: [DVec2; 2],
    ) -> Self {
        let Sweep { cells, portals, work, .. } = Sweep::of(obstacles, half_size, bounds);
        let mut regions = vec![u32::MAX; cells.len()];
        let mut reached = Vec::new();
        for first in 0..cells.len() as u32 {
            reached.push(first);
            while let Some(cell) = reached.pop() {
                if regions[cell as usize] == u32::MAX {
                    regions[cell as usize] = first;
                    let exits = cells[cell as usize].portals.iter().cloned().flatten();
                    reached.extend(exits.flat_map(|portal| portals[portal as usize].cells));
                }
            }
        }
        let tree = (0..).zip(cells.iter().map(Cell::bounds)).collect();
        Self { work: work / 8 + 4 * cells.len(), cells, portals, regions, tree }
    }

    #[inline]
    pub fn region(&self, spot: Spot) -> u32 {
        self.regions[spot.cell as usize]
    }

    /// The free point that is nearest. `guess` is a cell to try first, and changes no result.
    #[inline]
    pub fn nearest(&mut self, to: DVec2, guess: u32) -> Option<Spot> {
        if self.cells.get(guess as usize).is_some_and(|cell| cell.surrounds(to)) {
            return Some(Spot { at: to, cell: guess });
        }
        self.search(to, f64::INFINITY, |cell, _| Some(cell.nearest_point(to)))
    }

    /// The point of a region that is nearest, if it is `to` itself or lies within an area.
    pub fn nearest_within(
        &mut self,
        to: DVec2,
        region: u32,
        [min, max]: [DVec2; 2],
    ) -> Option<Spot> {
        let corners = [min, max, min.with_x(max.x), max.with_x(min.x)];
        let reach = corners.iter().fold(0.0, |most, at| at.distance_squared(to).max(most));
        self.search(to, reach, |cell, its_region| {
            let nearest = cell.nearest_point(to);
            let is_within = nearest == to || nearest.cmpge(min).all() && nearest.cmple(max).all();
            // By a slope, only a corner of the area may be free.
            let free_corner = || corners.into_iter().find(|corner| cell.surrounds(*corner));
            is_within.then_some(nearest).or_else(free_corner).filter(|_| its_region == region)
        })
    }

    /// The nearest of the points that the cells offer, up to the square of a distance.
    #[inline(never)]
    fn search(
        &mut self,
        to: DVec2,
        reach: f64,
        offer: impl Fn(&Cell, u32) -> Option<DVec2>,
    ) -> Option<Spot> {
        let mut best = None;
        let measure = |bounds: &Aabb| Some(bounds.distance_squared(to));
        self.tree.search((reach, u64::MAX), measure, |(_, cell), last| {
            let offered = offer(&self.cells[cell as usize], self.regions[cell as usize]);
            if let Some(at) = offered.filter(|at| (at.distance_squared(to), cell) <= *last) {
                *last = (at.distance_squared(to), cell);
                best = Some(Spot { at, cell: cell as u32 });
            }
        });
        best
    }

    /// The point of its cell that stands for all that lie in one square with a spot.
    pub fn snapped(&self, spot: Spot, side: f64) -> Spot {
        let middle = ((spot.at / side).floor() + 0.5) * side;
        Spot { at: self.cells[spot.cell as usize].confine(middle, 0.5), ..spot }
    }

    /// The same for a large square, which has many cells: the free point nearest its middle, if the
    /// spot can see that.
    pub fn snapped_in_view(&mut self, spot: Spot, side: f64, work: &mut usize) -> Spot {
        let middle = ((spot.at / side).floor() + 0.5) * side;
        let inside = self
            .nearest(middle, spot.cell)
            .map(|free| Spot { at: self.cells[free.cell as usize].confine(free.at, 0.5), ..free });
        inside.filter(|it| self.is_clear(spot, *it, work)).unwrap_or(self.snapped(spot, side))
    }

    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    /// Whether the straight way is free. The cell of `to` may be `u32::MAX`, for not known. It adds
    /// the cells that it crosses to `work`.
    #[inline]
    pub fn is_clear(&self, from: Spot, to: Spot, work: &mut usize) -> bool {
        let way = to.at - from.at;
        let (side, slope) = (usize::from(way.y > 0.0), way.x / way.y);
        let mut index = from.cell;
        while index != to.cell {
            *work += 1;
            let cell = &self.cells[index as usize];
            let y = cell.levels[side];
            if (to.at.y - y) * way.y <= 0.0 {
                return cell.confine(to.at, 0.0) == to.at;
            }
            let x = from.at.x + (y - from.at.y) * slope;
            let exits = self.exits(cell, side);
            match exits.get(exits.partition_point(|portal| portal.ends[1] < x)) {
                Some(portal) if portal.ends[0] <= x => index = portal.cells[side],
                _ => return false,
            }
        }
        true
    }

    /// The portals in a cell's top, which is side 0, or in its bottom.
    #[inline]
    pub(super) fn exits(&self, cell: &Cell, side: usize) -> &[Portal] {
        &self.portals[cell.portals[side].start as usize..cell.portals[side].end as usize]
    }

    /// Whether a path can bend round a portal's left end, which is 0, or its right.
    pub(super) fn is_corner(&self, portal: &Portal, end: usize) -> bool {
        let [above, below] = portal.cells.map(|cell| self.cells[cell as usize].sides[end]);
        let recedes = if end == 0 { below.slope < above.slope } else { below.slope > above.slope };
        recedes || (above.x_at(portal.y) - below.x_at(portal.y)).abs() > THIN
    }

    /// A point that stands off from such a corner, as far as there is room.
    pub(super) fn clear_of_corner(&self, portal: &Portal, end: usize, margin: f64) -> DVec2 {
        let (inward, [left, right]) = ([1.0, -1.0][end], portal.ends);
        let x = portal.ends[end] + inward * margin.min((right - left) / 2.0);
        let cells = portal.cells.map(|cell| &self.cells[cell as usize]);
        let [above, below] = cells.map(|cell| cell.sides[end].x_at(portal.y) * inward);
        let (wider, at) = (cells[usize::from(below < above)], DVec2::new(x, portal.y));
        wider.confine(at, margin)
    }
}
