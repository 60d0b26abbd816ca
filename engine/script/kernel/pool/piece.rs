//! Works out a kernel's results for some of a pool's rows, on any thread. `sweep` says when they take effect.

use std::collections::VecDeque;
use std::ops::Range;

use fearless_simd::dispatch;

use super::{Pool, Status};
use crate::script::kernel::machine::{LANES, Machine, RANDOM, vector_level};
use crate::script::kernel::motion::{Hint, MotionReader};
use crate::script::kernel::word::{self, NONE, Name, Word};
use crate::script::kernel::{BORN, ComponentReader, FIRST_INPUT, Kernel, StagedWrite};

/// The results for some rows, which are all newborn or all not.
#[derive(Default)]
pub(super) struct Piece {
    pub rows: Range<usize>,
    /// The motion of newborns. That of others is staged in `Sweep::motions`.
    pub newborns: Vec<[f64; 4]>,
    /// For each of the kernel's stores.
    pub stores: Vec<Vec<Word>>,
    /// Rows, each with a field that it gains.
    pub additions: VecDeque<(usize, Name)>,
    /// Rows, each with the exit that it took.
    pub failures: VecDeque<(usize, Word)>,
    pub despawns: VecDeque<usize>,
    pub writes: VecDeque<StagedWrite>,
    /// If the kernel draws: the random generator's state before each row, and after the last.
    pub states: Vec<Word>,
}

impl Piece {
    pub(super) fn state_before(&self, row: usize) -> Option<Word> {
        self.states.get(row - self.rows.start).copied()
    }
}

/// What a piece that is not of newborns has of its own, row for row.
pub(super) struct Older<'a> {
    pub reader: &'a MotionReader<'a>,
    pub first_slot: u32,
    pub hints: &'a mut [Hint],
    pub motions: &'a mut [[f32; 4]],
}

/// A kernel, its sources, and the world.
pub type Ready<'a> = (&'a Kernel, &'a [Word], ComponentReader<'a>);

thread_local! {
    static MACHINE: std::cell::RefCell<Machine> = Default::default();
}

impl Pool {
    /// It takes the random generator's state, and returns the one that the piece would leave.
    pub(super) fn work_out(
        &self,
        (piece, mut older): (&mut Piece, Option<Older>),
        (kernel, sources, reader): Ready,
        columns: &[Option<usize>],
        mut state: Word,
    ) -> Word {
        let rows = piece.rows.clone();
        piece.newborns.resize(if older.is_none() { rows.len() } else { 0 }, [0.0; 4]);
        piece.stores.resize_with(kernel.stores.len(), Vec::new);
        piece.stores.iter_mut().for_each(|store| store.resize(rows.len(), 0));
        piece.additions.clear();
        piece.failures.clear();
        piece.despawns.clear();
        piece.writes.clear();
        piece.states.clear();
        MACHINE.with_borrow_mut(|machine| {
            machine.load(&kernel.program, sources, rows.len());
            let mut first = rows.start;
            while first < rows.end {
                let status = &self.status[first..rows.end.min(first + LANES)];
                let mut block = first..first + status.len();
                first = block.end;
                if kernel.draws.is_none() && !status.contains(&Status::Live) {
                    continue;
                }
                let within = block.start - rows.start..block.end - rows.start;
                let motions = older.as_mut().map_or(&mut [][..], |it| {
                    let id_of = |lane: usize| {
                        (status[lane] == Status::Live).then(|| self.ids[block.start + lane])
                    };
                    let (slot, motions) = (it.first_slot + within.start as u32, &mut it.motions[within.clone()]);
                    it.reader.read(slot, &mut it.hints[within], motions, id_of);
                    motions
                });
                dispatch!(vector_level(), _ => self.gather(machine, block.clone(), motions, columns));
                let is_live = |lane: usize| status[lane] == Status::Live;
                let ids = self.ids[block.clone()].iter().enumerate();
                let ids = ids.map(|(lane, id)| is_live(lane).then_some(*id));
                let run = |machine: &mut Machine| {
                    machine.run((&kernel.program, kernel.draws), block.len(), state, is_live)
                };
                let right = kernel.run_with_components(machine, reader, ids, run);
                if let Some(draws) = kernel.draws {
                    piece.states.extend(&machine.lanes(RANDOM)[..right]);
                    let last = (0..right).rfind(|lane| is_live(*lane));
                    state = last.map_or(state, |lane| machine.state_after(draws, lane));
                    (first, block.end) = (block.start + right, block.start + right);
                }
                dispatch!(vector_level(), _ => self.scatter(machine, block, kernel, piece, motions));
            }
        });
        piece.states.extend(kernel.draws.map(|_| state));
        state
    }

    #[inline(always)]
    fn gather(
        &self,
        machine: &mut Machine,
        rows: Range<usize>,
        motions: &[[f32; 4]],
        columns: &[Option<usize>],
    ) {
        let newborn = rows.start.checked_sub(self.first_newborn());
        for field in 0..4 {
            let lanes = machine.lanes_mut(field);
            if let Some(first) = newborn {
                for (lane, motion) in lanes.iter_mut().zip(&self.newborns[first..][..rows.len()]) {
                    *lane = motion[field].to_bits();
                }
            } else {
                for (lane, motion) in lanes.iter_mut().zip(motions) {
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
    fn scatter(
        &self,
        machine: &Machine,
        rows: Range<usize>,
        kernel: &Kernel,
        piece: &mut Piece,
        motions: &mut [[f32; 4]],
    ) {
        let (count, offset) = (rows.len().min(LANES), rows.start - piece.rows.start);
        let [x, y, vx, vy] = kernel.motion;
        let (x, y, vx, vy) =
            (machine.lanes(x), machine.lanes(y), machine.lanes(vx), machine.lanes(vy));
        let narrow = |word: Word| f64::from_bits(word) as f32;
        if piece.newborns.is_empty() {
            let motion = &mut motions[..count];
            for lane in 0..count {
                motion[lane] =
                    [narrow(x[lane]), narrow(y[lane]), narrow(vx[lane]), narrow(vy[lane])];
            }
        } else {
            for (lane, motion) in piece.newborns[offset..][..count].iter_mut().enumerate() {
                *motion = [x[lane], y[lane], vx[lane], vy[lane]].map(f64::from_bits);
            }
        }
        for (store, staged) in kernel.stores.iter().zip(&mut piece.stores) {
            staged[offset..][..count].copy_from_slice(&machine.lanes(store.value)[..count]);
        }
        let any =
            |lanes: &[Word; LANES]| lanes[..count].iter().fold(NONE, |any, it| any | it) != NONE;
        let exits = machine.exits();
        let masks = kernel.additions.iter().map(|(_, mask)| *mask).chain(kernel.despawns);
        let mut masks = masks.chain(kernel.writes.iter().map(|(mask, _)| *mask));
        if !any(exits) && !masks.any(|mask| any(machine.lanes(mask))) {
            return;
        }
        for (lane, row) in rows.enumerate().filter(|(_, row)| self.status[*row] == Status::Live) {
            if exits[lane] != 0 {
                piece.failures.push_back((row, exits[lane]));
                continue;
            } else if kernel.despawns.is_some_and(|mask| machine.lanes(mask)[lane] != NONE) {
                piece.despawns.push_back(row);
            }
            piece.writes.extend(kernel.writes_of(machine, lane, self.ids[row]));
            let gained = kernel.additions.iter().filter(|it| machine.lanes(it.1)[lane] != NONE);
            piece.additions.extend(gained.map(|(name, _)| (row, *name)));
        }
    }
}
