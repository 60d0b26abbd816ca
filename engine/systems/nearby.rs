//! Which missiles may be near something that they could meet.
//!
//! Collision would have to read every missile again to know that. So the pass that moves them
//! tests each against a guess: where its targets were on the last tick, and a margin. Collision
//! uses the answers only if the guess has turned out to cover the targets, so it changes no result.

use legion::storage::{Archetype, ArchetypeIndex};

use crate::math::{Aabb, Vec2};
use crate::world::{Scratch, World};

/// Rows in a strip, each of which has a bit in the strip's mask.
pub const STRIP: usize = u64::BITS as usize;
/// How far targets may go in a tick and stay within the guess.
const MARGIN: f32 = 12.0;

#[derive(Default)]
pub struct Nearby {
    /// By the missiles' team. `None` until collision has run.
    pub guess: Option<[Aabb; 2]>,
    /// Each archetype that has masks, with its rows and the place of its first mask.
    archetypes: Vec<(ArchetypeIndex, usize, usize)>,
    masks: Vec<u64>,
}

impl Nearby {
    /// Borrows the world's.
    pub fn take(world: &mut World) -> Self {
        std::mem::take(&mut **world.singleton_mut::<Scratch<Self>>())
    }

    pub fn put_back(self, world: &mut World) {
        **world.singleton_mut::<Scratch<Self>>() = self;
    }

    pub fn clear(&mut self) {
        self.archetypes.clear();
        self.masks.clear();
    }

    /// Adds the masks of an archetype's next rows, of which it has so many in all.
    pub fn add(&mut self, archetype: ArchetypeIndex, rows: usize, masks: &[u64]) {
        if self.archetypes.last().is_none_or(|last| last.0 != archetype) {
            self.archetypes.push((archetype, rows, self.masks.len()));
        }
        self.masks.extend(masks);
    }

    /// Hears where the targets really are. It drops the masks if the guess was wrong, and guesses again.
    pub fn check(&mut self, sides: &[Aabb; 2]) {
        let covers =
            |guess: [Aabb; 2]| guess.iter().zip(sides).all(|(it, side)| it.union(*side) == *it);
        if !self.guess.is_some_and(covers) {
            self.clear();
        }
        self.guess = Some(sides.map(|side| side.grown(Vec2::splat(MARGIN))));
    }

    /// A set bit for each row that may be near. `None` if any may be.
    pub fn masks_of(&self, archetype: &Archetype) -> Option<&[u64]> {
        let key = (archetype.index(), archetype.entities().len());
        let (_, rows, first) = self.archetypes.iter().find(|it| (it.0, it.1) == key)?;
        Some(&self.masks[*first..][..rows.div_ceil(STRIP)])
    }
}

/// The first row from `row` on whose bit is set, or else `end`, which is no later than the last.
#[inline]
pub fn next_marked(masks: &[u64], mut row: usize, end: usize) -> usize {
    while row < end {
        match masks[row / STRIP] >> (row % STRIP) {
            0 => row = (row + 1).next_multiple_of(STRIP),
            bits => return end.min(row + bits.trailing_zeros() as usize),
        }
    }
    end
}
