//! Runs a kernel over a pool. Results are staged, and take effect only as each entity's turn
//! comes, so Lua that runs in between sees the pool as it would have seen tables.

use std::cell::Cell;
use std::ops::Range;

use smallvec::SmallVec;

use super::piece::{Older, Piece, Ready};
use super::{Key, Pool, Status};
use crate::components::EntityId;
use crate::script::kernel::machine::LANES;
use crate::script::kernel::motion::MotionReader;
use crate::script::kernel::word::{Name, Names, Word};
use crate::script::kernel::{Input, Kernel};
use crate::systems::blocks::{BLOCK, in_blocks};

/// After results have been thrown away, staging starts from one block of lanes and grows so.
const GROWTH: usize = 4;

#[derive(Default)]
pub struct Sweep {
    /// The first `staged` are in use, and of those the first `stored` have taken effect.
    pieces: Vec<Piece>,
    staged: usize,
    stored: usize,
    /// The fields that the kernel stores, and its `version`.
    names: Vec<Name>,
    version: u64,
    /// How many rows to stage next.
    reach: usize,
    /// By row, the motion that the kernel has left. It takes effect as the cursor passes.
    motions: Vec<[f32; 4]>,
    /// Whether any was staged on this visit to Lua.
    has_motions: bool,
    /// For `init`.
    spare: Piece,
}

impl Sweep {
    pub fn begin(&mut self, was_disturbed: bool) {
        (self.staged, self.stored) = (0, 0);
        self.reach = if was_disturbed { LANES } else { usize::MAX };
    }

    pub fn results(&self) -> &[[f32; 4]] {
        if self.has_motions { &self.motions } else { &[] }
    }

    pub fn end_visit(&mut self) {
        self.has_motions = false;
    }
}

impl Pool {
    /// Makes the columns that a kernel reads, and returns the place of each input's.
    fn columns_for(&mut self, kernel: &Kernel, names: &Names) -> Vec<Option<usize>> {
        // A string that was no name may be one now.
        if std::mem::replace(&mut self.names_known, names.count()) != names.count() {
            self.columns.retain(|(key, _)| matches!(key, Key::Own(_)));
        }
        let column_for = |input: &Input| match *input {
            Input::Own(name) => Some(self.own_column(name)),
            Input::Param(name) => self.column(Key::Param(name)).or_else(|| {
                let key = names.show(name);
                let values = self.params.iter().map(|params| names.word_of(params.get(&*key)));
                self.columns.push((Key::Param(name), values.collect()));
                Some(self.columns.len() - 1)
            }),
            Input::Id | Input::Within(..) | Input::Has(_) | Input::Field(_) => None,
        };
        kernel.inputs.iter().map(column_for).collect()
    }

    /// Lets some of a piece's results take effect. What it puts in a row that is not live is never read.
    fn store(
        &mut self,
        piece: &mut Piece,
        rows: Range<usize>,
        names: &[Name],
        random: &Cell<Word>,
    ) {
        let within = rows.start - piece.rows.start..rows.end - piece.rows.start;
        if let Some(first) = rows.start.checked_sub(self.first_newborn()) {
            self.newborns[first..][..rows.len()].copy_from_slice(&piece.newborns[within.clone()]);
            self.round(first..first + rows.len());
        }
        for (name, staged) in names.iter().zip(&piece.stores) {
            let column = self.own_column(*name);
            self.columns[column].1[rows.clone()].copy_from_slice(&staged[within.clone()]);
        }
        while let Some((row, name)) = piece.additions.pop_front_if(|(row, _)| *row < rows.end) {
            self.shapes[row] = self.shape_with(self.shapes[row], name);
        }
        let (end, mut row) = (self.id(rows.end).unwrap_or(EntityId::MAX), rows.start);
        while let Some(write @ (id, _)) = piece.writes.pop_front_if(|(id, _)| *id < end) {
            while self.ids[row] < id {
                row += 1;
            }
            if self.ids[row] == id && self.status[row] == Status::Live {
                self.writes.push(write);
            }
        }
        while let Some(row) = piece.despawns.pop_front_if(|row| *row < rows.end) {
            if self.status[row] == Status::Live {
                self.status[row] = Status::Dead;
                self.despawned.push(self.ids[row]);
            }
        }
        random.set(piece.state_before(rows.end).unwrap_or(random.get()));
    }

    /// Runs `init` on the rows from one on, and takes back those from the first that needs Luau.
    pub fn run_init(
        &mut self,
        first: usize,
        ready @ (kernel, ..): Ready,
        names: &Names,
        random: &Cell<Word>,
    ) {
        let columns = self.columns_for(kernel, names);
        let mut piece = std::mem::take(&mut self.sweep.spare);
        piece.rows = first..self.rows();
        self.work_out((&mut piece, None), ready, &columns, random.get());
        let end = piece.failures.front().map_or(self.rows(), |(row, _)| *row);
        let names: SmallVec<[Name; 8]> = kernel.stores.iter().map(|store| store.name).collect();
        self.store(&mut piece, first..end, &names, random);
        self.take_back(end);
        self.sweep.spare = piece;
    }

    /// Throws away what has been staged with random numbers, unless they are the next from this state.
    pub fn keep_draws_from(&mut self, state: Option<Word>) {
        let next = self.sweep.pieces[..self.sweep.staged].get(self.sweep.stored);
        if next.and_then(|it| it.state_before(self.cursor)).is_some_and(|it| Some(it) != state) {
            self.keep_staged_for(None);
        }
    }

    /// Throws away what has been staged, unless it was with this version of the kernel.
    pub fn keep_staged_for(&mut self, version: Option<u64>) {
        if self.sweep.stored < self.sweep.staged && version != Some(self.sweep.version) {
            self.was_disturbed = true;
            self.sweep.begin(true);
        }
    }

    /// Works out the results of some rows from the cursor on, none of them from the id `limit` on.
    /// `state` is the random generator's, and `first_slot` is that of the pool's first row.
    pub fn stage(
        &mut self,
        (ready @ (kernel, ..), version): (Ready, u64),
        (motion_reader, first_slot): (&MotionReader, u32),
        names: &Names,
        limit: EntityId,
        state: Word,
    ) {
        let columns = self.columns_for(kernel, names);
        let mut sweep = std::mem::take(&mut *self.sweep);
        let end = self.rows().min(self.cursor.saturating_add(sweep.reach.max(LANES)));
        let end = self.cursor + self.ids[self.cursor..end].partition_point(|id| *id < limit);
        (sweep.staged, sweep.stored, sweep.version) = (0, 0, version);
        sweep.reach = sweep.reach.max(LANES).saturating_mul(GROWTH);
        sweep.names.clear();
        sweep.names.extend(kernel.stores.iter().map(|store| store.name));
        let (mut first, newborn) = (self.cursor, self.first_newborn());
        while first < end {
            if sweep.staged == sweep.pieces.len() {
                sweep.pieces.push(Piece::default());
            }
            let last = (first + BLOCK).min(if first < newborn { newborn.min(end) } else { end });
            sweep.pieces[sweep.staged].rows = first..last;
            (sweep.staged, first) = (sweep.staged + 1, last);
        }
        sweep.motions.resize(newborn, [0.0; 4]);
        sweep.has_motions = true;
        let mut all_hints = std::mem::take(&mut self.hints);
        let first = self.cursor.min(newborn);
        let (mut hints, mut motions) = (&mut all_hints[first..], &mut sweep.motions[first..]);
        let pieces = sweep.pieces[..sweep.staged].iter_mut().map(|piece| {
            let (first_slot, rows) = (first_slot + piece.rows.start as u32, ..piece.rows.len());
            let own = motions.split_off_mut(rows).zip(hints.split_off_mut(rows));
            let older =
                |(motions, hints)| Older { reader: motion_reader, first_slot, hints, motions };
            (piece, own.map(older))
        });
        let work = |state, piece| self.work_out(piece, ready, &columns, state);
        if kernel.draws.is_some() {
            pieces.fold(state, work);
        } else {
            in_blocks(pieces, |_, piece| work(state, piece), drop);
        }
        (*self.sweep, self.hints) = (sweep, all_hints);
    }

    /// The first row from the cursor on whose results cannot simply be stored, and its exit if it has one.
    pub fn next_stop(&mut self) -> (usize, Option<Word>) {
        let Sweep { pieces, staged, stored, .. } = &mut *self.sweep;
        let mut stop = (self.cursor, None);
        for piece in &mut pieces[*stored..*staged] {
            while piece
                .failures
                .pop_front_if(|(row, _)| self.status[*row] != Status::Live)
                .is_some()
            {}
            if let Some((row, exit)) = piece.failures.front() {
                stop = (*row, Some(*exit));
                break;
            }
            stop = (piece.rows.end, None);
        }
        let moved = self.moved.first_key_value().map(|(row, _)| *row);
        moved.filter(|row| *row < stop.0).map_or(stop, |row| (row, None))
    }

    /// Gives their turns to the entities before an id, none of which is past `next_stop`. Returns
    /// how many calls that stands for.
    pub fn advance_to(&mut self, id: EntityId, random: &Cell<Word>) -> usize {
        if self.id(self.cursor).is_none_or(|next| next >= id) {
            return 0;
        }
        let end = self.cursor + self.ids[self.cursor..].partition_point(|it| *it < id);
        let mut calls = 0;
        let mut sweep = std::mem::take(&mut *self.sweep);
        while self.cursor < end && sweep.stored < sweep.staged {
            let piece = &mut sweep.pieces[sweep.stored];
            let rows = self.cursor..end.min(piece.rows.end);
            self.cursor = rows.end;
            sweep.stored += usize::from(rows.end == piece.rows.end);
            let is_live = |status: &Status| u16::from(*status == Status::Live);
            calls += usize::from(self.status[rows.clone()].iter().map(is_live).sum::<u16>());
            self.store(piece, rows, &sweep.names, random);
        }
        *self.sweep = sweep;
        calls
    }

    /// Passes the row at the cursor, which is not live. Returns its slot, if it has one to run.
    pub fn pass(&mut self) -> Option<u32> {
        self.cursor += 1;
        let Sweep { pieces, staged, stored, .. } = &mut *self.sweep;
        *stored += usize::from(*stored < *staged && pieces[*stored].rows.end == self.cursor);
        self.moved.remove(&(self.cursor - 1))
    }
}
