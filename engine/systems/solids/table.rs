//! For a crowd of bodies: the solids near each part of the world, found with one look-up.

use crate::math::{Aabb, Vec2};

/// The widest area that it answers for.
const REACH: f32 = 48.0;
const SMALLEST_CELL: f32 = 16.0;
/// With fewer bodies, or with more cells or entries than this for each, it saves too little.
const LEAST_BODIES: usize = 256;
const CELLS_PER_BODY: usize = 2;
const ENTRIES_PER_BODY: usize = 16;
/// More are a heap, which the grid passes by at no cost.
const MOST_IN_CELL: usize = 64;

/// A cell lists each box that meets any small area whose top left corner is in that cell.
#[derive(Default)]
pub struct Table {
    /// What it was made from. Most solids never move, so it is seldom made again.
    boxes: Vec<Aabb>,
    made_for: usize,
    is_in_use: bool,
    origin: Vec2,
    cells_per_unit: f32,
    /// Columns and rows.
    size: [usize; 2],
    /// Where each cell's entries start, and where the last one's end. Empty if there were too many.
    starts: Vec<u32>,
    entries: Vec<u32>,
}

impl Table {
    /// Makes it answer nothing until the next `update`.
    pub fn set_aside(&mut self) {
        self.is_in_use = false;
    }

    pub fn update(&mut self, boxes: impl Iterator<Item = Aabb> + Clone, bodies: usize) {
        if bodies < LEAST_BODIES {
            return;
        }
        let bodies = bodies.next_power_of_two();
        if bodies != self.made_for || !boxes.clone().eq(self.boxes.iter().copied()) {
            (self.boxes, self.made_for) = (boxes.collect(), bodies);
            self.starts.clear();
            self.fill();
        }
        self.is_in_use = !self.starts.is_empty();
    }

    fn fill(&mut self) {
        // A little more than `REACH`, since an area's size is rounded when it is measured.
        let reached = |area: &Aabb| Aabb { min: area.min - REACH * 1.001, max: area.max };
        let all = self.boxes.iter().map(reached).fold(Aabb::EMPTY, Aabb::union);
        if self.boxes.is_empty() || all.min.abs().max(all.max.abs()).max_element() > 1e6 {
            return;
        }
        let cell = (all.size().element_product() / (self.made_for * CELLS_PER_BODY) as f32).sqrt();
        (self.origin, self.cells_per_unit) = (all.min, 1.0 / cell.max(SMALLEST_CELL));
        self.size = (all.size() * self.cells_per_unit).to_array().map(|cells| cells as usize + 1);
        let spans: Vec<_> = self
            .boxes
            .iter()
            .map(reached)
            .map(|it| (self.cell(it.min), self.cell(it.max)))
            .collect();
        let counts = spans.iter().map(|(from, to)| (to[0] - from[0] + 1) * (to[1] - from[1] + 1));
        let count: usize = counts.sum();
        if count > self.made_for * ENTRIES_PER_BODY {
            return;
        }
        let columns = self.size[0];
        let cells = |&(from, to): &([usize; 2], [usize; 2])| {
            (from[1]..=to[1]).flat_map(move |row| row * columns + from[0]..=row * columns + to[0])
        };
        self.starts.resize(columns * self.size[1] + 1, 0);
        spans.iter().flat_map(cells).for_each(|cell| self.starts[cell] += 1);
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.entries.resize(count, 0);
        for (index, span) in (0..).zip(&spans) {
            for cell in cells(span) {
                self.starts[cell] -= 1;
                self.entries[self.starts[cell] as usize] = index;
            }
        }
    }

    /// The nearest, for a point outside.
    #[inline]
    fn cell(&self, point: Vec2) -> [usize; 2] {
        let at = (point - self.origin) * self.cells_per_unit;
        [0, 1].map(|axis| (at[axis] as u32 as usize).min(self.size[axis] - 1))
    }

    /// The boxes that meet an area, if it can tell, and how many it has to look at.
    #[inline]
    pub fn meeting(&self, area: &Aabb) -> Option<(impl Iterator<Item = usize>, usize)> {
        if !(self.is_in_use && area.size().cmple(Vec2::splat(REACH)).all()) {
            return None;
        }
        let [column, row] = self.cell(area.min);
        let cell = row * self.size[0] + column;
        let entries = &self.entries[self.starts[cell] as usize..self.starts[cell + 1] as usize];
        let indexes = entries.iter().map(|index| *index as usize);
        let meeting = indexes.filter(|index| self.boxes[*index].meets(area));
        (entries.len() <= MOST_IN_CELL).then_some((meeting, entries.len()))
    }
}
