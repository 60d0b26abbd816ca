//! The missiles of one script that have no table yet. Their fields are in columns, in id order.
//!
//! A row holds all that is needed to make the table that the missile would have had, down to the
//! order in which it gained its keys, since that decides the order of `pairs`.

mod sweep;

use std::collections::BTreeMap;
use std::sync::Arc;

use smallvec::SmallVec;

use super::StagedWrite;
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

/// A missile as it enters a pool.
pub struct Birth {
    pub id: EntityId,
    pub born: i32,
    pub motion: [f32; 4],
}

/// A missile as it leaves one for a table.
pub struct Row {
    pub origin: u32,
    pub params: Arc<Map>,
    pub fields: Vec<(Name, Word)>,
    /// Its x, y, vx and vy as its script has left them, if it was fired on this visit to Lua.
    pub unrounded: Option<[f64; 4]>,
    pub is_dead: bool,
}

/// The x, y, vx and vy of a pool's missiles, where they may be newer than the world's.
pub struct Motions<'a> {
    status: &'a [Status],
    loaded: &'a [[f32; 4]],
    unrounded: &'a [[f64; 4]],
}

impl Motions<'_> {
    #[inline(always)]
    pub fn get(&self, row: usize) -> Option<[f32; 4]> {
        if self.status[row] != Status::Live {
            return None;
        } else if let Some(motion) = self.loaded.get(row) {
            return Some(*motion);
        }
        let [x, y, vx, vy] =
            *self.unrounded.get((row + self.unrounded.len()).checked_sub(self.status.len())?)?;
        Some([x as f32, y as f32, vx as f32, vy as f32])
    }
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
    /// Whether `motion` has been filled on this visit to Lua. If not, the world's is as new.
    pub is_loaded: bool,
    pub motion: Vec<[f32; 4]>,
    /// For the last rows: a table keeps 64 bits until the end of the visit that made it.
    unrounded: Vec<[f64; 4]>,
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

    pub fn first_newborn(&self) -> usize {
        self.rows() - self.unrounded.len()
    }

    pub fn motions(&self) -> Motions<'_> {
        let loaded = if self.is_loaded { &self.motion[..self.first_newborn()] } else { &[] };
        Motions { status: &self.status, loaded, unrounded: &self.unrounded }
    }

    /// Whether any missile's motion may be newer than the world's.
    pub fn has_news(&self) -> bool {
        self.is_loaded || !self.unrounded.is_empty()
    }

    /// Rounds the motion of those that were fired on this visit, as a query does to tables. The
    /// rest must be loaded.
    pub fn round_newborns(&mut self) {
        let first = self.first_newborn();
        if first < self.rows() {
            self.keep_staged_for(None);
        }
        for (motion, unrounded) in self.motion[first..].iter_mut().zip(self.unrounded.drain(..)) {
            *motion = unrounded.map(|it| it as f32);
        }
    }

    /// The world has taken the news.
    pub fn end_visit(&mut self) {
        self.is_loaded = false;
        self.unrounded.clear();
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

    /// How many fields its missiles would have between them, with these too.
    pub fn count_fields_with(&self, more: impl Iterator<Item = Name>) -> usize {
        let own = |(key, _): &(Key, _)| if let Key::Own(name) = key { Some(name.0) } else { None };
        let mut all: SmallVec<[u32; 32]> = self.columns.iter().filter_map(own).collect();
        all.extend(more.map(|name| name.0));
        all.sort_unstable();
        all.dedup();
        all.len()
    }

    /// Adds missiles that are newer than all that it has. `param` reads one of their params.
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
        self.motion.extend(births.iter().map(|birth| birth.motion));
        self.unrounded.extend(births.iter().map(|birth| birth.motion.map(f64::from)));
        let rows = self.rows();
        self.status.resize(rows, Status::Live);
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
        self.unrounded.truncate(rows - self.first_newborn());
        self.ids.truncate(rows);
        self.born.truncate(rows);
        self.motion.truncate(rows);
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

    /// The missile has left the world.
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
        Row {
            origin: self.origins[row],
            params: self.params[row].clone(),
            fields,
            unrounded: row.checked_sub(self.first_newborn()).map(|index| self.unrounded[index]),
            is_dead: self.status[row] == Status::Dead,
        }
    }

    /// The missile now has a table in this slot.
    pub fn move_out(&mut self, row: usize, slot: u32) {
        self.status[row] = Status::Empty;
        self.empty_rows += 1;
        if row >= self.cursor {
            self.moved.insert(row, slot);
        }
    }

    /// Begins a tick. If that closes up the rows, it returns each one's new place.
    pub fn begin_tick(&mut self) -> Option<Vec<u32>> {
        self.cursor = 0;
        self.moved.clear();
        self.sweep.begin(std::mem::take(&mut self.was_disturbed));
        if self.empty_rows * MOST_EMPTY <= self.rows() || !self.unrounded.is_empty() {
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
        close_up(&mut self.motion, &status);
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
