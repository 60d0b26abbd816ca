//! A fine grid over the field, with each point crossed out that a danger has passed over.

use std::collections::VecDeque;
use std::ops::Range;

use glam::Vec4;

use super::danger::{Danger, Paths};
use super::wall::Wall;
use crate::math::{Aabb, Vec2};

const SPACING: f32 = 2.0;
const MAX_POINTS: f32 = 300_000.0;
/// A block of points that is longer than this is halved, and a half is skipped if nothing is near.
const SMALL_BLOCK: usize = 8;

/// Points from edge to edge of the field, row by row.
pub struct Map {
    corner: Vec2,
    pub spacing: Vec2,
    width: usize,
    height: usize,
    is_clear: Vec<bool>,
}

/// Columns and rows.
type Block = [Range<usize>; 2];

impl Map {
    pub fn new(field: Aabb) -> Self {
        let spacing = SPACING.max((field.size().element_product() / MAX_POINTS).sqrt());
        let gaps = (field.size() / spacing).ceil().max(Vec2::ONE).min(Vec2::splat(MAX_POINTS));
        let (width, height) = (gaps.x as usize + 1, gaps.y as usize + 1);
        let spacing = (field.size() / gaps).max(Vec2::splat(1e-6));
        Self { corner: field.min, spacing, width, height, is_clear: vec![true; width * height] }
    }

    fn at(&self, x: usize, y: usize) -> Vec2 {
        self.corner + Vec2::new(x as f32, y as f32) * self.spacing
    }

    pub fn place(&self, index: usize) -> Vec2 {
        self.at(index % self.width, index / self.width)
    }

    pub fn has_clear_point(&self) -> bool {
        self.is_clear.contains(&true)
    }

    /// Clears each point that is clear in another map of the same field.
    pub fn unite(&mut self, other: &Self) {
        self.is_clear.iter_mut().zip(&other.is_clear).for_each(|(own, other)| *own |= other);
    }

    fn block_within(&self, area: &Aabb) -> Block {
        let [low, high] = [area.min, area.max].map(|it| (it - self.corner) / self.spacing);
        // The cast rounds down, and stops at 0.
        let span =
            |low: f32, high: f32, most| (low + 0.999) as usize..((high + 1.0) as usize).min(most);
        [span(low.x, high.x, self.width), span(low.y, high.y, self.height)]
    }

    pub fn cross_out_wall(&mut self, wall: &Wall) {
        let [columns, rows] = self.block_within(&wall.bounds);
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let is_held = wall.holds(self.at(x, y));
            self.is_clear[y * self.width + x] &= !is_held;
        }
    }

    pub fn cross_out(&mut self, danger: &Danger) {
        self.cross_out_within(danger, self.block_within(&danger.bounds));
    }

    fn cross_out_within(&mut self, danger: &Danger, [columns, rows]: Block) {
        let has_clear = |y: usize| self.is_clear[y * self.width..][columns.clone()].contains(&true);
        if columns.is_empty() || !rows.clone().any(has_clear) {
            return;
        }
        if columns.len().max(rows.len()) > SMALL_BLOCK {
            let last = self.at(columns.end - 1, rows.end - 1);
            let middle = self.at(columns.start, rows.start).midpoint(last);
            if danger.clearance(middle, middle) <= middle.distance(last) {
                let longer = usize::from(rows.len() > columns.len());
                let mut halves = [[columns.clone(), rows.clone()], [columns, rows]];
                let split = halves[0][longer].start.midpoint(halves[0][longer].end);
                (halves[0][longer].end, halves[1][longer].start) = (split, split);
                halves.into_iter().for_each(|half| self.cross_out_within(danger, half));
            }
            return;
        }
        for (x, y) in rows.flat_map(|y| columns.clone().step_by(4).map(move |x| (x, y))) {
            let mut paths = Paths::splat(self.at(x, y), Vec2::ZERO);
            paths.from.x += Vec4::new(0.0, 1.0, 2.0, 3.0) * self.spacing.x;
            paths.to = paths.from;
            let clearances = danger.clearances(&paths, Vec4::ONE).to_array();
            let points = self.is_clear[y * self.width + x..].iter_mut().take(columns.end - x);
            points.zip(clearances).for_each(|(is_clear, clearance)| *is_clear &= clearance > 0.0);
        }
    }

    /// The point itself is among them.
    fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> {
        let round = |at: usize, most: usize| at.saturating_sub(1)..most.min(at + 2);
        let (width, rows) = (self.width, round(index / self.width, self.height));
        rows.flat_map(move |y| round(index % width, width).map(move |x| y * width + x))
    }

    /// Each group of clear points that adjoin, largest first, as its deepest point and all of them.
    pub fn regions(&self) -> Vec<(usize, Vec<usize>)> {
        let all = 0..self.is_clear.len();
        let mut depths: Vec<u32> =
            self.is_clear.iter().map(|it| u32::from(*it) * u32::MAX).collect();
        let mut queue: VecDeque<usize> = all.clone().filter(|index| depths[*index] == 0).collect();
        while let Some(index) = queue.pop_front() {
            for next in self.neighbours(index) {
                if depths[next] == u32::MAX {
                    depths[next] = depths[index] + 1;
                    queue.push_back(next);
                }
            }
        }
        let (mut is_left, mut regions) = (self.is_clear.clone(), Vec::new());
        for first in all {
            if !std::mem::take(&mut is_left[first]) {
                continue;
            }
            let (mut region, mut done) = (vec![first], 0);
            while let Some(&index) = region.get(done) {
                region
                    .extend(self.neighbours(index).filter(|it| std::mem::take(&mut is_left[*it])));
                done += 1;
            }
            region.sort_unstable();
            let depth = region.iter().map(|index| depths[*index]).max();
            let deepest: Vec<_> = region.iter().filter(|it| Some(depths[**it]) == depth).collect();
            regions.push((*deepest[deepest.len() / 2], region));
        }
        regions.sort_by_key(|(_, region)| std::cmp::Reverse(region.len()));
        regions
    }

    /// A region, as runs of points within a row.
    pub fn strips(&self, region: &[usize]) -> Vec<Aabb> {
        let runs = region.chunk_by(|a, b| a + 1 == *b && b % self.width != 0);
        let strip =
            |run: &[usize]| Aabb { min: self.place(run[0]), max: self.place(run[run.len() - 1]) };
        runs.map(|run| strip(run).grown(self.spacing / 2.0)).collect()
    }

    /// About so many clear points, spread evenly.
    pub fn samples(&self, count: usize) -> impl Iterator<Item = Vec2> {
        let clear = || (0..self.is_clear.len()).filter(|index| self.is_clear[*index]);
        let every = (clear().count() / count).isqrt().max(2);
        let is_chosen = move |index: &usize| {
            (index % self.width).is_multiple_of(every) && (index / self.width).is_multiple_of(every)
        };
        clear().filter(is_chosen).take(2 * count).map(|index| self.place(index))
    }
}
