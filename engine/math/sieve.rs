//! A quick "no" to whether a small box meets any of many others: one bit for each cell of a grid
//! that wraps round.

use super::{Aabb, Vec2};

const SIDE: usize = 512;
const WORD: usize = u32::BITS as usize;
/// Beyond this many cells from the origin, they are too coarse in `f32` to tell apart.
const FARTHEST: f32 = (1 << 21) as f32;

#[derive(Default)]
pub struct Sieve {
    bits: Vec<u32>,
    cells_per_unit: f32,
}

#[inline]
fn place_of(column: u32, row: u32) -> (usize, u32) {
    let bit = row as usize % SIDE * SIDE + column as usize % SIDE;
    (bit / WORD, 1 << (bit % WORD))
}

impl Sieve {
    /// Empties it. It will say "maybe" to any box that is wider than a cell.
    pub fn reset(&mut self, cell: f32) {
        self.bits.clear();
        self.bits.resize(SIDE * SIDE / WORD, 0);
        self.cells_per_unit = 1.0 / cell;
    }

    /// Left, top, right and bottom. Adding 1.5 × 2²³ leaves the nearest whole number in the low bits.
    #[inline]
    fn cells(&self, area: &Aabb) -> [u32; 4] {
        let corners = [area.min, area.max].map(|corner| {
            (corner * self.cells_per_unit).min(Vec2::splat(FARTHEST)).max(Vec2::splat(-FARTHEST))
        });
        [corners[0].x, corners[0].y, corners[1].x, corners[1].y]
            .map(|at| (at + (3 << 22) as f32).to_bits())
    }

    /// Adds a box if it covers no more cells than are `allowed`, and takes those off.
    #[inline]
    pub fn add(&mut self, area: &Aabb, allowed: &mut usize) -> Option<()> {
        let [left, top, right, bottom] = self.cells(area);
        let span = |from: u32, to: u32| (to.saturating_sub(from) as usize + 1).min(SIDE);
        let (columns, rows) = (span(left, right), span(top, bottom));
        *allowed = allowed.checked_sub(columns * rows)?;
        for row in (top..).take(rows) {
            for column in (left..).take(columns) {
                let (word, bit) = place_of(column, row);
                self.bits[word] |= bit;
            }
        }
        Some(())
    }

    /// False only if it meets none of the boxes.
    #[inline]
    pub fn may_meet(&self, area: &Aabb) -> bool {
        let [left, top, right, bottom] = self.cells(area);
        let Some(bits) = self.bits.first_chunk::<{ SIDE * SIDE / WORD }>() else { return true };
        let marked = |column: u32, row: u32| {
            let (word, bit) = place_of(column, row);
            bits[word] & bit
        };
        let is_wide = (right.wrapping_sub(left) | bottom.wrapping_sub(top)) > 1;
        is_wide
            | (marked(left, top)
                | marked(right, top)
                | marked(left, bottom)
                | marked(right, bottom)
                != 0)
    }
}
