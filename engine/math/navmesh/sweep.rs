//! Cuts the space between obstacles into trapezoids, by sweeping a level line down the world.

use std::ops::Range;

use crate::math::{Collider, DVec2, Polygon};

/// Anything narrower is rounding.
pub const THIN: f64 = 1e-7;
/// Edges that cross by less do not count. Those of one long ramp would cross again and again.
const SLIGHT: f64 = 1e-3;

/// A line that is not level.
#[derive(Clone, Copy, PartialEq)]
pub struct Line {
    through: DVec2,
    /// How far it goes right for each unit down.
    pub slope: f64,
}

impl Line {
    fn upright(x: f64) -> Self {
        Self { through: DVec2::new(x, 0.0), slope: 0.0 }
    }

    #[inline]
    pub fn x_at(&self, y: f64) -> f64 {
        self.through.x + (y - self.through.y) * self.slope
    }
}

/// A trapezoid of free space.
pub struct Cell {
    /// Its top and bottom.
    pub levels: [f64; 2],
    /// Left and right.
    pub sides: [Line; 2],
    /// Those in its top and those in its bottom, each from left to right.
    pub portals: [Range<u32>; 2],
}

/// Where one cell's bottom opens into another's top.
pub struct Portal {
    pub y: f64,
    /// Left and right.
    pub ends: [f64; 2],
    /// Above and below.
    pub cells: [u32; 2],
}

/// A side of a grown obstacle.
#[derive(Clone, Copy)]
struct Edge {
    line: Line,
    levels: [f64; 2],
    /// 1 if the obstacle is on its right, and -1 if on its left.
    inward: i32,
}

#[derive(Default)]
pub struct Sweep {
    pub cells: Vec<Cell>,
    pub portals: Vec<Portal>,
    /// How many edges it has passed, counting each once for each slab.
    pub work: usize,
    /// The cells that reach down to the line, from left to right.
    open: Vec<u32>,
}

impl Sweep {
    /// The space within `bounds` where the centre of a box is clear of the obstacles. A round one
    /// counts as its bounding box, as it does for bodies.
    pub fn of<'a>(
        obstacles: impl Iterator<Item = Collider<'a>>,
        half_size: DVec2,
        [min, max]: [DVec2; 2],
    ) -> Self {
        let wall = |x, levels, inward| Edge { line: Line::upright(x), levels, inward };
        let mut edges = vec![wall(min.x, [min.y, max.y], -1), wall(max.x, [min.y, max.y], 1)];
        for Collider { shape, polygon, centre } in obstacles {
            let extent = shape.extent().as_dvec2();
            let (near, far) = polygon.map_or((-extent, extent), |polygon| {
                let widen = |(near, far): (DVec2, DVec2), at| (near.min(at), far.max(at));
                polygon.corners().fold((DVec2::INFINITY, DVec2::NEG_INFINITY), widen)
            });
            let (near, far) = (centre + near - half_size, centre + far + half_size);
            for upright in [wall(near.x, [near.y, far.y], 1), wall(far.x, [near.y, far.y], -1)] {
                match polygon {
                    Some(polygon) => add_side(&mut edges, polygon, centre, half_size, upright),
                    None => edges.push(upright),
                }
            }
        }
        let levels = edges.iter().flat_map(|edge| edge.levels).map(|y| y.clamp(min.y, max.y));
        let mut levels: Vec<f64> = levels.collect();
        levels.sort_unstable_by(f64::total_cmp);
        levels.dedup();
        edges.sort_by(|a, b| a.levels[0].total_cmp(&b.levels[0]));
        let (mut sweep, mut active) = (Self::default(), Vec::new());
        let mut waiting = edges.into_iter().peekable();
        for pair in levels.windows(2) {
            let mut top = pair[0];
            active.extend(std::iter::from_fn(|| waiting.next_if(|edge| edge.levels[0] <= top)));
            active.retain(|edge| edge.levels[1] > top);
            while top < pair[1] {
                let bottom = first_crossing(&mut active, top, pair[1]);
                sweep.add_slab(&mut active, top, bottom);
                top = bottom;
            }
        }
        sweep
    }

    /// No edge ends or crosses another between the two levels.
    fn add_slab(&mut self, edges: &mut [Edge], top: f64, bottom: f64) {
        self.work += edges.len();
        let middle = top.midpoint(bottom);
        sort_at(edges, middle);
        let above = std::mem::take(&mut self.open);
        // The count of obstacles starts at one, for all that is left of the bounds.
        let (mut depth, mut next) = (1, 0);
        for pair in edges.windows(2) {
            depth += pair[0].inward;
            let sides = [pair[0].line, pair[1].line];
            if depth > 0 || sides[1].x_at(middle) - sides[0].x_at(middle) <= THIN {
                continue;
            }
            let span = sides.map(|side| side.x_at(top));
            let span_of = |cell: &u32| self.cells[*cell as usize].sides.map(|side| side.x_at(top));
            next += above[next..].iter().take_while(|it| span_of(it)[1] <= span[0]).count();
            let met = above[next..].iter().take_while(|it| span_of(it)[0] < span[1]).count();
            let cell = match above[next..next + met] {
                [same] if self.cells[same as usize].sides == sides => same,
                ref others => self.add_cell(top, sides, others),
            };
            self.cells[cell as usize].levels[1] = bottom;
            self.open.push(cell);
        }
    }

    fn add_cell(&mut self, top: f64, sides: [Line; 2], above: &[u32]) -> u32 {
        let (cell, first) = (self.cells.len() as u32, self.portals.len() as u32);
        for &upper in above {
            let Cell { sides: [left, right], portals: [_, exits], .. } =
                &mut self.cells[upper as usize];
            let ends =
                [left.x_at(top).max(sides[0].x_at(top)), right.x_at(top).min(sides[1].x_at(top))];
            if ends[1] - ends[0] > THIN {
                let index = self.portals.len() as u32;
                *exits = if exits.start == exits.end { index } else { exits.start }..index + 1;
                self.portals.push(Portal { y: top, ends, cells: [upper, cell] });
            }
        }
        let portals = [first..self.portals.len() as u32, 0..0];
        self.cells.push(Cell { levels: [top; 2], sides, portals });
        cell
    }
}

/// Adds one side of a grown polygon: its slanted faces, with what they leave of its box's side.
fn add_side(edges: &mut Vec<Edge>, polygon: &Polygon, centre: DVec2, half: DVec2, upright: Edge) {
    let Edge { levels: [mut top, mut bottom], inward, .. } = upright;
    for (face, end) in polygon.faces().iter().zip(polygon.corners().cycle().skip(1)) {
        if face.normal.x * f64::from(inward) >= 0.0 || face.normal.y == 0.0 {
            continue;
        }
        let [a, b] = [face.start, end].map(|at| centre + at + half.copysign(face.normal));
        let line = Line { through: a, slope: (end.x - face.start.x) / (end.y - face.start.y) };
        let levels = [a.y.min(b.y), a.y.max(b.y)];
        edges.push(Edge { line, levels, inward });
        if face.normal.y < 0.0 {
            top = top.max(levels[1]);
        } else {
            bottom = bottom.min(levels[0]);
        }
    }
    edges.push(Edge { levels: [top, bottom], ..upright });
}

/// From left to right. Where two meet, an obstacle begins before the other ends.
fn sort_at(edges: &mut [Edge], y: f64) {
    edges.sort_by(|a, b| a.line.x_at(y).total_cmp(&b.line.x_at(y)).then(b.inward.cmp(&a.inward)));
}

/// The first level below `top` at which two edges cross, or else `bottom`. Those two are
/// side by side until then.
fn first_crossing(edges: &mut [Edge], top: f64, bottom: f64) -> f64 {
    if edges.iter().all(|edge| edge.line.slope == 0.0) {
        return bottom;
    }
    let y = (top + SLIGHT).next_up();
    sort_at(edges, y);
    let closing = edges.windows(2).filter(|pair| {
        let [a, b] = [pair[0].line, pair[1].line];
        a.slope > b.slope && a.x_at(bottom) - b.x_at(bottom) > SLIGHT
    });
    let level = |pair: &[Edge]| {
        let [a, b] = [pair[0].line, pair[1].line];
        y + (b.x_at(y) - a.x_at(y)) / (a.slope - b.slope)
    };
    closing.map(level).fold(bottom, f64::min)
}
