//! The entities of one script that have no table yet. Their fields are in columns, in id order.
//!
//! A row holds all that is needed to make the table that the entity would have had, down to the
//! order in which it gained its keys, since that decides the order of `pairs`.

mod piece;
mod sweep;

use std::collections::BTreeMap;
use std::sync::Arc;

use smallvec::SmallVec;

use super::StagedWrite;
use super::motion::Hint;
use super::word::{NIL, Name, Word};
use crate::components::EntityId;
use crate::schema::Map;
use crate::world::Scratch;

/// The rows are closed up when one in so many is empty.
const MOST_EMPTY: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Live,
    /// It has been cleared, and has yet to leave the world.
    Dead,
    /// It has left the world, or has been given a table.
    Empty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Key {
    Own(Name),
    /// A copy of what `params` has.
    Param(Name),
}

/// An entity as it enters a pool.
pub struct Birth {
    pub id: EntityId,
    pub born: i32,
    pub motion: [f32; 4],
}

/// An entity as it leaves one for a table.
pub struct Row {
    pub origin: u32,
    pub params: Arc<Map>,
    pub fields: Vec<(Name, Word)>,
    /// Its x, y, vx and vy as its script has left them, if its table would still be held open.
    pub unrounded: Option<[f64; 4]>,
    /// Otherwise the same, if they are newer than the world's.
    pub motion: Option<[f32; 4]>,
    pub is_dead: bool,
}

#[derive(Clone, Default)]
pub struct Pool {
    pub script: usize,
    /// How many have left the world since Lua was last told.
    pub departed: u32,
    /// Those that have called `despawn` since the world was last told.
    pub despawned: Vec<EntityId>,
    /// What they have written to their components since then.
    pub writes: Vec<StagedWrite>,
    /// The rows before this have had their turn on this tick.
    pub cursor: usize,
    /// By row, the slots of those that have been given a table and have yet to have their turn.
    pub moved: BTreeMap<usize, u32>,
    /// The x, y, vx and vy of the last rows, which were born on this visit to Lua. A table keeps 64
    /// bits until the end of the visit that made it.
    newborns: Vec<[f64; 4]>,
    /// How many of those a query has rounded, as it does to tables.
    rounded: usize,
    hints: Vec<Hint>,
    ids: Vec<EntityId>,
    born: Vec<i32>,
    status: Vec<Status>,
    /// Lua's number for the scope that each was fired in.
    origins: Vec<u32>,
    params: Vec<Arc<Map>>,
    /// Each is 0 for no fields, or a place in `histories` from 1.
    shapes: Vec<u32>,
    /// A shape is an earlier one and the key that was then added.
    histories: Vec<(u32, Name)>,
    columns: Vec<(Key, Vec<Word>)>,
    /// How many names there were when the columns of params were filled.
    names_known: usize,
    empty_rows: usize,
    /// Results that were worked out ahead on the last tick were thrown away.
    was_disturbed: bool,
    sweep: Scratch<sweep::Sweep>,
}

impl Pool {
    pub fn rows(&self) -> usize {
        self.ids.len()
    }

    pub fn is_empty(&self) -> bool {
        self.empty_rows == self.rows() && self.departed == 0 && self.moved.is_empty()
    }

    pub fn id(&self, row: usize) -> Option<EntityId> {
        self.ids.get(row).copied()
    }

    #[inline(always)]
    pub fn status(&self, row: usize) -> Status {
        self.status[row]
    }

    pub fn find(&self, id: EntityId) -> Option<usize> {
        self.ids.binary_search(&id).ok().filter(|row| self.status[*row] != Status::Empty)
    }

    pub fn members(&self) -> impl Iterator<Item = (EntityId, u32)> {
        let rows = (0..self.rows()).filter(|row| self.status[*row] != Status::Empty);
        rows.map(|row| (self.ids[row], self.origins[row]))
    }

    /// How many it has, counting those that have left the world and have yet to be removed.
    pub fn population(&self) -> usize {
        self.rows() - self.empty_rows
    }

    pub fn first_newborn(&self) -> usize {
        self.rows() - self.newborns.len()
    }

    /// By row, the motion of those that have had their turns on this visit and are no newborns.
    /// It is rubbish for any that is not live.
    pub fn results(&self) -> &[[f32; 4]] {
        let results = self.sweep.results();
        &results[..results.len().min(self.cursor)]
    }

    /// Each live one's id and motion.
    pub fn newborns(&self) -> impl Iterator<Item = (EntityId, [f32; 4])> {
        let rows = (self.first_newborn()..).zip(&self.newborns);
        let live = rows.filter(|(row, _)| self.status[*row] == Status::Live);
        live.map(|(row, motion)| (self.ids[row], motion.map(|it| it as f32)))
    }

    pub fn round_newborns(&mut self) {
        if self.rounded < self.newborns.len() {
            self.keep_staged_for(None);
            let first = std::mem::replace(&mut self.rounded, self.newborns.len());
            self.round(first..self.rounded);
        }
    }

    /// Rounds those of some newborns that a query has come after.
    fn round(&mut self, newborns: std::ops::Range<usize>) {
        for motion in
            self.newborns.iter_mut().take(newborns.end.min(self.rounded)).skip(newborns.start)
        {
            *motion = motion.map(|it| f64::from(it as f32));
        }
    }

    /// The world has taken the results and the newborns.
    pub fn end_visit(&mut self) {
        self.sweep.end_visit();
        self.newborns.clear();
        self.rounded = 0;
    }

    fn shape_with(&mut self, shape: u32, name: Name) -> u32 {
        let known = self.histories.iter().position(|history| *history == (shape, name));
        1 + known.unwrap_or_else(|| {
            self.histories.push((shape, name));
            self.histories.len() - 1
        }) as u32
    }

    fn column(&self, key: Key) -> Option<usize> {
        self.columns.iter().position(|(known, _)| *known == key)
    }

    fn own_column(&mut self, name: Name) -> usize {
        self.column(Key::Own(name)).unwrap_or_else(|| {
            self.columns.push((Key::Own(name), vec![NIL; self.rows()]));
            self.columns.len() - 1
        })
    }

    /// How many fields its entities would have between them, with these too.
    pub fn count_fields_with(&self, more: impl Iterator<Item = Name>) -> usize {
        let own = |(key, _): &(Key, _)| if let Key::Own(name) = key { Some(name.0) } else { None };
        let mut all: SmallVec<[u32; 32]> = self.columns.iter().filter_map(own).collect();
        all.extend(more.map(|name| name.0));
        all.sort_unstable();
        all.dedup();
        all.len()
    }

    /// Adds entities that are newer than all that it has. `param` reads one of their params.
    pub fn push(
        &mut self,
        births: &[Birth],
        (origin, params): (u32, &Arc<Map>),
        defaults: &[(Name, Word)],
        param: impl Fn(Name) -> Word,
    ) {
        let mut shape = 0;
        for (name, _) in defaults {
            self.own_column(*name);
            shape = self.shape_with(shape, *name);
        }
        self.ids.extend(births.iter().map(|birth| birth.id));
        self.born.extend(births.iter().map(|birth| birth.born));
        self.newborns.extend(births.iter().map(|birth| birth.motion.map(f64::from)));
        let rows = self.rows();
        self.status.resize(rows, Status::Live);
        self.hints.resize(rows, Hint::default());
        self.origins.resize(rows, origin);
        self.params.resize(rows, params.clone());
        self.shapes.resize(rows, shape);
        for (key, column) in &mut self.columns {
            let value = match *key {
                Key::Own(name) => defaults.iter().find(|it| it.0 == name).map_or(NIL, |it| it.1),
                Key::Param(name) => param(name),
            };
            column.resize(rows, value);
        }
    }

    /// Takes back the rows of the last `push` from this one on.
    pub fn take_back(&mut self, rows: usize) {
        self.newborns.truncate(rows - self.first_newborn());
        self.ids.truncate(rows);
        self.born.truncate(rows);
        self.hints.truncate(rows);
        self.status.truncate(rows);
        self.origins.truncate(rows);
        self.params.truncate(rows);
        self.shapes.truncate(rows);
        self.columns.iter_mut().for_each(|(_, column)| column.truncate(rows));
    }

    pub fn kill(&mut self, row: usize) {
        self.status[row] = Status::Dead;
        // What was staged after it counts on its drawing random numbers.
        self.keep_draws_from(None);
    }

    /// The entity has left the world.
    pub fn remove(&mut self, row: usize) {
        self.status[row] = Status::Empty;
        self.empty_rows += 1;
        self.departed += 1;
    }

    pub fn read(&self, row: usize) -> Row {
        let earlier = |shape: &u32| Some(self.histories.get((*shape as usize).checked_sub(1)?)?.0);
        let shapes = std::iter::successors(Some(self.shapes[row]), earlier).filter(|it| *it != 0);
        let field = |shape: u32| {
            let (_, name) = self.histories[shape as usize - 1];
            Some((name, self.columns[self.column(Key::Own(name))?].1[row]))
        };
        let mut fields: Vec<_> = shapes.filter_map(field).collect();
        fields.reverse();
        let newborn = row.checked_sub(self.first_newborn());
        let result = self.results().get(row).filter(|_| self.status[row] == Status::Live);
        Row {
            origin: self.origins[row],
            params: self.params[row].clone(),
            fields,
            unrounded: newborn.filter(|index| *index >= self.rounded).map(|it| self.newborns[it]),
            motion: newborn.map(|it| self.newborns[it].map(|it| it as f32)).or(result.copied()),
            is_dead: self.status[row] == Status::Dead,
        }
    }

    /// The entity now has a table in this slot.
    pub fn move_out(&mut self, row: usize, slot: u32) {
        self.status[row] = Status::Empty;
        self.empty_rows += 1;
        if row >= self.cursor {
            self.moved.insert(row, slot);
        }
    }

    /// All have tables now, and Lua gives them their turns. Returns how many have yet to have one.
    pub fn give_up_turns(&mut self) -> usize {
        // What was staged counts on their drawing random numbers here.
        self.keep_staged_for(None);
        std::mem::take(&mut self.moved).len()
    }

    /// Begins a tick. If that closes up the rows, it returns each one's new place.
    pub fn begin_tick(&mut self) -> Option<Vec<u32>> {
        self.cursor = 0;
        self.moved.clear();
        self.sweep.begin(std::mem::take(&mut self.was_disturbed));
        if self.empty_rows * MOST_EMPTY <= self.rows() || !self.newborns.is_empty() {
            return None;
        }
        let status = std::mem::take(&mut self.status);
        let mut kept = 0;
        let places = Vec::from_iter(status.iter().map(|status| {
            let is_kept = u32::from(*status != Status::Empty);
            kept += is_kept;
            kept - is_kept
        }));
        fn close_up<T>(column: &mut Vec<T>, status: &[Status]) {
            let mut status = status.iter();
            column.retain(|_| status.next() != Some(&Status::Empty));
            column.shrink_to(column.len() * 2);
        }
        close_up(&mut self.ids, &status);
        close_up(&mut self.born, &status);
        close_up(&mut self.hints, &status);
        close_up(&mut self.origins, &status);
        close_up(&mut self.params, &status);
        close_up(&mut self.shapes, &status);
        self.columns.iter_mut().for_each(|(_, column)| close_up(column, &status));
        self.status = status;
        self.status.retain(|status| *status != Status::Empty);
        self.empty_rows = 0;
        if self.ids.is_empty() {
            self.columns.clear();
            self.histories.clear();
        }
        Some(places)
    }
}
