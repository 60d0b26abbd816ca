//! legion's handle for each of our ids.
//!
//! Entities that are made together mostly go together, so neighbouring ids share an entry and a
//! ring of missiles costs one trip to memory.

use std::collections::hash_map::Entry;

use legion::Entity;
use rustc_hash::FxHashMap;

use crate::components::EntityId;

const RUN: usize = 7;

/// Its clone is a plain copy, where legion's `Entity::clone` looks in a thread-local table.
#[derive(Clone, Copy, Default)]
struct Run([Option<Entity>; RUN]);

#[derive(Clone, Default)]
pub struct Handles {
    runs: FxHashMap<EntityId, Run>,
    count: usize,
}

#[inline]
fn place_of(id: EntityId) -> (EntityId, usize) {
    (id / RUN as EntityId, (id % RUN as EntityId) as usize)
}

impl Handles {
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn get(&self, id: EntityId) -> Option<Entity> {
        let (run, index) = place_of(id);
        self.runs.get(&run)?.0[index]
    }

    /// Returns the handle that the id had.
    #[inline]
    pub fn insert(&mut self, id: EntityId, entity: Entity) -> Option<Entity> {
        let (run, index) = place_of(id);
        let old = self.runs.entry(run).or_default().0[index].replace(entity);
        self.count += usize::from(old.is_none());
        old
    }

    /// Like `insert` for each, and quicker if the ids follow each other.
    #[inline]
    pub fn extend(&mut self, new: impl Iterator<Item = (EntityId, Entity)>) {
        let mut new = new.map(|(id, entity)| (place_of(id), entity)).peekable();
        while let Some(&((run, _), _)) = new.peek() {
            let Run(handles) = self.runs.entry(run).or_default();
            while let Some(((_, index), entity)) = new.next_if(|((next, _), _)| *next == run) {
                self.count += usize::from(handles[index].replace(entity).is_none());
            }
        }
    }

    #[inline]
    pub fn remove(&mut self, id: EntityId) -> Option<Entity> {
        let (run, index) = place_of(id);
        let Entry::Occupied(mut run) = self.runs.entry(run) else { return None };
        let old = run.get_mut().0[index].take()?;
        if run.get().0.iter().all(Option::is_none) {
            run.remove();
        }
        self.count -= 1;
        Some(old)
    }

    /// In no order.
    pub fn ids(&self) -> impl Iterator<Item = EntityId> {
        self.runs.iter().flat_map(|(run, handles)| {
            let taken = (0..).zip(&handles.0).filter(|(_, handle)| handle.is_some());
            taken.map(move |(index, _): (EntityId, _)| run * RUN as EntityId + index)
        })
    }
}
