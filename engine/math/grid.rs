//! The broad phase: which boxes lie near this one?
//!
//! Each box goes in one cell of the level whose cells fit it, so one huge box costs the small ones
//! nothing. Cells are hashed, so neither does a distant one.

use std::cell::Cell;
use std::ops::ControlFlow;

use super::{Aabb, Vec2};

const LEVELS: usize = 12;
const SMALLEST_CELL: f32 = 2.0;
/// Up to this many boxes, looking at all is quicker than finding their cells.
const SCAN_UP_TO: usize = 8;
/// Passing over this many boxes or cells takes about as long as testing one pair of shapes.
const MISSES_PER_PAIR: usize = 16;
const END: u32 = u32::MAX;

#[derive(Default)]
struct Level {
    members: Vec<u32>,
    largest: Vec2,
    cells_per_unit: f32,
}

impl Level {
    #[inline]
    fn cell(&self, point: Vec2) -> [i32; 2] {
        // Shifting makes the cast round down on both sides of zero; far cells merge at the ends.
        const SHIFT: f64 = (1_u32 << 29) as f64;
        let index = |at: f32| (f64::from(at * self.cells_per_unit) + SHIFT) as i32;
        [index(point.x), index(point.y)]
    }
}

#[derive(Clone, Copy)]
struct Link {
    cell: [i32; 2],
    level: u32,
    next: u32,
    /// Encloses this box and all after it, so that passing close to a heap costs one test.
    rest: Aabb,
}

/// Rebuilt on every tick, in the memory that it already has.
pub struct Grid {
    boxes: Vec<Aabb>,
    links: Vec<Link>,
    heads: Vec<u32>,
    levels: [Level; LEVELS],
    used_levels: Vec<usize>,
    bounds: Aabb,
}

impl Default for Grid {
    fn default() -> Self {
        Self {
            boxes: Vec::new(),
            links: Vec::new(),
            heads: Vec::new(),
            levels: Default::default(),
            used_levels: Vec::new(),
            bounds: Aabb::EMPTY,
        }
    }
}

/// Cells grow fourfold from level to level, and a box is at most half as wide as its cell.
#[inline]
fn level_for(size: Vec2) -> usize {
    let halves = (size.max_element() * (2.0 / SMALLEST_CELL)) as u32;
    ((u32::BITS - halves.leading_zeros()).div_ceil(2) as usize).min(LEVELS - 1)
}

#[inline]
fn bucket([column, row]: [i32; 2], buckets: usize) -> usize {
    column.wrapping_add(row.wrapping_mul(0x9e3b)) as usize & (buckets - 1)
}

impl Grid {
    /// Replaces the contents. A box is known by its place in `boxes`.
    pub fn rebuild(&mut self, boxes: impl Iterator<Item = Aabb>) {
        self.boxes.clear();
        self.boxes.extend(boxes);
        self.bounds = self.boxes.iter().copied().fold(Aabb::EMPTY, Aabb::union);
        if self.boxes.len() <= SCAN_UP_TO {
            return;
        }
        for (index, level) in self.levels.iter_mut().enumerate() {
            level.members.clear();
            level.largest = Vec2::ZERO;
            level.cells_per_unit = 1.0 / (SMALLEST_CELL * (1_u32 << (2 * index)) as f32);
        }
        let buckets = (self.boxes.len() * 2).next_power_of_two();
        self.heads.clear();
        self.heads.resize(buckets, END);
        self.links.resize(
            self.boxes.len(),
            Link { cell: [0; 2], level: 0, next: END, rest: Aabb::EMPTY },
        );
        for (index, aabb) in self.boxes.iter().enumerate().rev() {
            let level_index = level_for(aabb.size());
            let level = &mut self.levels[level_index];
            level.members.push(index as u32);
            level.largest = level.largest.max(aabb.size());
            let cell = level.cell(aabb.min);
            let next = std::mem::replace(&mut self.heads[bucket(cell, buckets)], index as u32);
            let rest = self.links.get(next as usize).map_or(*aabb, |after| after.rest.union(*aabb));
            self.links[index] = Link { cell, level: level_index as u32, next, rest };
        }
        self.used_levels.clear();
        self.used_levels
            .extend((0..LEVELS).filter(|&index| !self.levels[index].members.is_empty()));
    }

    /// Encloses every box.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Visits each box that meets `area`, once. Boxes come in several runs, each in rising order,
    /// and `Break` skips the rest of the run: that is how a search leaves a heap early.
    /// It adds its work to `pairs`.
    #[inline]
    pub fn visit(
        &self,
        area: &Aabb,
        pairs: &Cell<usize>,
        mut visitor: impl FnMut(usize) -> ControlFlow<()>,
    ) {
        let mut work = 0;
        let cells = self.offer_near(area, |index, is_in_reach| {
            let meets = is_in_reach && self.boxes[index].meets(area);
            work += if meets { MISSES_PER_PAIR } else { 1 };
            if meets { visitor(index) } else { ControlFlow::Continue(()) }
        });
        pairs.set(pairs.get() + (work + cells) / MISSES_PER_PAIR);
    }

    /// Offers each box that it comes across, and says whether that is in a cell that `area` reaches.
    /// Returns how many cells it looked in.
    #[inline]
    fn offer_near(
        &self,
        area: &Aabb,
        mut offer: impl FnMut(usize, bool) -> ControlFlow<()>,
    ) -> usize {
        if !self.bounds.meets(area) {
            return 0;
        }
        if self.boxes.len() <= SCAN_UP_TO {
            let _ = (0..self.boxes.len()).try_for_each(|index| offer(index, true));
            return 0;
        }
        let mut cells = 0;
        for &level_index in &self.used_levels {
            let level = &self.levels[level_index];
            // A box's size was rounded when it was measured, so reach a little further.
            let [left, top] = level.cell(area.min - level.largest * 1.001);
            let [right, bottom] = level.cell(area.max);
            let span = |from: i32, to: i32| f64::from(to) - f64::from(from) + 1.0;
            if span(left, right) * span(top, bottom) > level.members.len() as f64 {
                let _ =
                    level.members.iter().rev().try_for_each(|&index| offer(index as usize, true));
                continue;
            }
            for row in i64::from(top)..i64::from(bottom) + 1 {
                for column in i64::from(left)..i64::from(right) + 1 {
                    cells += 1;
                    let cell = [column as i32, row as i32];
                    let mut index = self.heads[bucket(cell, self.heads.len())];
                    while let Some(link) = self.links.get(index as usize)
                        && link.rest.meets(area)
                    {
                        let here = link.cell == cell && link.level == level_index as u32;
                        if offer(index as usize, here).is_break() {
                            break;
                        }
                        index = link.next;
                    }
                }
            }
        }
        cells
    }

    #[inline]
    pub fn any_meets(&self, area: &Aabb, pairs: &Cell<usize>) -> bool {
        let mut found = false;
        self.visit(area, pairs, |_| {
            found = true;
            ControlFlow::Break(())
        });
        found
    }

    /// Visits every box that meets `area`, once.
    #[inline]
    pub fn for_each(&self, area: &Aabb, pairs: &Cell<usize>, mut visitor: impl FnMut(usize)) {
        self.visit(area, pairs, |index| {
            visitor(index);
            ControlFlow::Continue(())
        });
    }
}
