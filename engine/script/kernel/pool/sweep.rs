//! Runs a kernel over a pool. Results are staged, and take effect only as each missile's turn
//! comes, so Lua that runs in between sees the pool as it would have seen tables.

use std::collections::VecDeque;
use std::ops::Range;

use fearless_simd::dispatch;

use super::{Key, Pool, Status};
use crate::components::EntityId;
use crate::script::kernel::machine::{LANES, Machine, vector_level};
use crate::script::kernel::word::{self, NONE, Name, Names, Word};
use crate::script::kernel::{BORN, FIRST_INPUT, Input, Kernel};
use crate::systems::blocks::{BLOCK, in_blocks};

/// After results have been thrown away, staging starts from one block of lanes and grows so.
const GROWTH: usize = 4;

/// The results for some rows, which are all newborn or all not.
#[derive(Default)]
struct Piece {
    rows: Range<usize>,
    motion: Vec<[f32; 4]>,
    unrounded: Vec<[f64; 4]>,
    /// For each of the kernel's stores.
    stores: Vec<Vec<Word>>,
    /// Rows, each with a field that it gains.
    additions: VecDeque<(usize, Name)>,
    /// Rows, each with the exit that it took.
    failures: VecDeque<(usize, Word)>,
}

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
    /// For `init`.
    spare: Piece,
}

impl Sweep {
    pub fn begin(&mut self, was_disturbed: bool) {
        (self.staged, self.stored) = (0, 0);
        self.reach = if was_disturbed { LANES } else { usize::MAX };
    }
}

thread_local! {
    static MACHINE: std::cell::RefCell<Machine> = Default::default();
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
            Input::Id | Input::Within(..) => None,
        };
        kernel.inputs.iter().map(column_for).collect()
    }

    fn work_out(
        &self,
        piece: &mut Piece,
        kernel: &Kernel,
        sources: &[Word],
        columns: &[Option<usize>],
    ) {
        let (rows, is_newborn) = (piece.rows.clone(), piece.rows.start >= self.first_newborn());
        piece.motion.resize(if is_newborn { 0 } else { rows.len() }, [0.0; 4]);
        piece.unrounded.resize(if is_newborn { rows.len() } else { 0 }, [0.0; 4]);
        piece.stores.resize_with(kernel.stores.len(), Vec::new);
        piece.stores.iter_mut().for_each(|store| store.resize(rows.len(), 0));
        piece.additions.clear();
        piece.failures.clear();
        MACHINE.with_borrow_mut(|machine| {
            machine.load(&kernel.program, sources, rows.len());
            for first in rows.clone().step_by(LANES) {
                let block = first..rows.end.min(first + LANES);
                if self.status[block.clone()].contains(&Status::Live) {
                    dispatch!(vector_level(), _ => self.gather(machine, block.clone(), columns));
                    machine.run(&kernel.program, block.len());
                    dispatch!(vector_level(), _ => self.scatter(machine, block, kernel, piece));
                }
            }
        });
    }

    #[inline(always)]
    fn gather(&self, machine: &mut Machine, rows: Range<usize>, columns: &[Option<usize>]) {
        let newborn = rows.start.checked_sub(self.first_newborn());
        for field in 0..4 {
            let lanes = machine.lanes_mut(field);
            if let Some(first) = newborn {
                for (lane, motion) in lanes.iter_mut().zip(&self.unrounded[first..][..rows.len()]) {
                    *lane = motion[field].to_bits();
                }
            } else {
                for (lane, motion) in lanes.iter_mut().zip(&self.motion[rows.clone()]) {
                    *lane = f64::from(motion[field]).to_bits();
                }
            }
        }
        for (lane, born) in machine.lanes_mut(BORN).iter_mut().zip(&self.born[rows.clone()]) {
            *lane = f64::from(*born).to_bits();
        }
        for (register, column) in (FIRST_INPUT..).zip(columns) {
            let lanes = &mut machine.lanes_mut(register)[..rows.len()];
            match column {
                Some(column) => lanes.copy_from_slice(&self.columns[*column].1[rows.clone()]),
                None => {
                    for (lane, id) in lanes.iter_mut().zip(&self.ids[rows.clone()]) {
                        *lane = word::of_number(*id as f64);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn scatter(&self, machine: &Machine, rows: Range<usize>, kernel: &Kernel, piece: &mut Piece) {
        let (count, offset) = (rows.len().min(LANES), rows.start - piece.rows.start);
        let [x, y, vx, vy] = kernel.motion;
        let (x, y, vx, vy) =
            (machine.lanes(x), machine.lanes(y), machine.lanes(vx), machine.lanes(vy));
        let narrow = |word: Word| f64::from_bits(word) as f32;
        if piece.unrounded.is_empty() {
            let motion = &mut piece.motion[offset..][..count];
            for lane in 0..count {
                motion[lane] =
                    [narrow(x[lane]), narrow(y[lane]), narrow(vx[lane]), narrow(vy[lane])];
            }
        } else {
            for (lane, motion) in piece.unrounded[offset..][..count].iter_mut().enumerate() {
                *motion = [x[lane], y[lane], vx[lane], vy[lane]].map(f64::from_bits);
            }
        }
        for (store, staged) in kernel.stores.iter().zip(&mut piece.stores) {
            staged[offset..][..count].copy_from_slice(&machine.lanes(store.value)[..count]);
        }
        let any =
            |lanes: &[Word; LANES]| lanes[..count].iter().fold(NONE, |any, it| any | it) != NONE;
        let exits = machine.exits();
        if !any(exits) && !kernel.additions.iter().any(|(_, mask)| any(machine.lanes(*mask))) {
            return;
        }
        for (lane, row) in rows.enumerate().filter(|(_, row)| self.status[*row] == Status::Live) {
            if exits[lane] != 0 {
                piece.failures.push_back((row, exits[lane]));
                continue;
            }
            let gained = kernel.additions.iter().filter(|it| machine.lanes(it.1)[lane] != NONE);
            piece.additions.extend(gained.map(|(name, _)| (row, *name)));
        }
    }

    /// Lets some of a piece's results take effect. What it puts in a row that is not live is never read.
    fn store(&mut self, piece: &mut Piece, rows: Range<usize>, names: &[Name]) {
        let within = rows.start - piece.rows.start..rows.end - piece.rows.start;
        match rows.start.checked_sub(self.first_newborn()) {
            Some(first) => self.unrounded[first..][..rows.len()]
                .copy_from_slice(&piece.unrounded[within.clone()]),
            None => self.motion[rows.clone()].copy_from_slice(&piece.motion[within.clone()]),
        }
        for (name, staged) in names.iter().zip(&piece.stores) {
            let column = self.own_column(*name);
            self.columns[column].1[rows.clone()].copy_from_slice(&staged[within.clone()]);
        }
        while let Some((row, name)) = piece.additions.pop_front_if(|(row, _)| *row < rows.end) {
            self.shapes[row] = self.shape_with(self.shapes[row], name);
        }
    }

    /// Runs `init` on the rows from one on, and says whether it could for all. If not, it has not.
    pub fn run_init(
        &mut self,
        first: usize,
        kernel: &Kernel,
        sources: &[Word],
        names: &Names,
    ) -> bool {
        let columns = self.columns_for(kernel, names);
        let mut piece = std::mem::take(&mut self.sweep.spare);
        piece.rows = first..self.rows();
        self.work_out(&mut piece, kernel, sources, &columns);
        let worked = piece.failures.is_empty();
        if worked {
            let names = Vec::from_iter(kernel.stores.iter().map(|store| store.name));
            self.store(&mut piece, first..self.rows(), &names);
        }
        self.sweep.spare = piece;
        worked
    }

    /// Throws away what has been staged, unless it was with this version of the kernel.
    pub fn keep_staged_for(&mut self, version: Option<u64>) {
        if self.sweep.stored < self.sweep.staged && version != Some(self.sweep.version) {
            self.was_disturbed = true;
            self.sweep.begin(true);
        }
    }

    /// Works out the results of some rows from the cursor on.
    pub fn stage(&mut self, kernel: &Kernel, sources: &[Word], names: &Names, version: u64) {
        let columns = self.columns_for(kernel, names);
        let mut sweep = std::mem::take(&mut *self.sweep);
        let end = self.rows().min(self.cursor.saturating_add(sweep.reach.max(LANES)));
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
        let work = |_, piece| self.work_out(piece, kernel, sources, &columns);
        in_blocks(sweep.pieces[..sweep.staged].iter_mut(), work, drop);
        *self.sweep = sweep;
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

    /// Gives their turns to the missiles before an id, none of which is past `next_stop`. Returns
    /// how many calls that stands for.
    pub fn advance_to(&mut self, id: EntityId) -> usize {
        if self.id(self.cursor).is_none_or(|next| next >= id) {
            return 0;
        }
        let (first, end) =
            (self.cursor, self.cursor + self.ids[self.cursor..].partition_point(|it| *it < id));
        let mut sweep = std::mem::take(&mut *self.sweep);
        while self.cursor < end && sweep.stored < sweep.staged {
            let piece = &mut sweep.pieces[sweep.stored];
            let rows = self.cursor..end.min(piece.rows.end);
            self.cursor = rows.end;
            sweep.stored += usize::from(rows.end == piece.rows.end);
            self.store(piece, rows, &sweep.names);
        }
        *self.sweep = sweep;
        self.status[first..self.cursor].iter().filter(|status| **status == Status::Live).count()
    }

    /// Passes the row at the cursor, which is not live. Returns its slot, if it has one to run.
    pub fn pass(&mut self) -> Option<u32> {
        self.cursor += 1;
        let Sweep { pieces, staged, stored, .. } = &mut *self.sweep;
        *stored += usize::from(*stored < *staged && pieces[*stored].rows.end == self.cursor);
        self.moved.remove(&(self.cursor - 1))
    }
}
