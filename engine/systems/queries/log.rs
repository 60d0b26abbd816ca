//! What each entity last asked, which the studio draws. Nothing in the game reads it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::components::{EntityId, Tick};
use crate::math::Vec2;
use crate::world::World;

/// Of each kind, for one entity on one tick.
const MOST_QUERIES: usize = 64;
const MOST_FOUND: usize = 64;
/// An entity that has gone is forgotten within so many ticks.
const TIDY_TICKS: Tick = 256;

#[derive(Clone, Copy, Debug)]
pub struct CastRay {
    pub ends: [Vec2; 2],
    /// The point and the normal.
    pub hit: Option<[Vec2; 2]>,
}

#[derive(Clone, Debug)]
pub struct Search {
    /// The centre and radius, of a `find_near`.
    pub circle: Option<(Vec2, f32)>,
    pub found: SmallVec<[EntityId; 4]>,
}

impl Search {
    pub fn new(circle: Option<(Vec2, f32)>, found: &[EntityId]) -> Self {
        Self { circle, found: found[..found.len().min(MOST_FOUND)].into() }
    }
}

/// The queries of one kind on the last tick that had any.
#[derive(Clone, Debug)]
pub struct Last<T> {
    pub tick: Tick,
    pub queries: SmallVec<[T; 1]>,
}

impl<T> Default for Last<T> {
    fn default() -> Self {
        Self { tick: 0, queries: SmallVec::new() }
    }
}

impl<T> Last<T> {
    pub fn note(&mut self, tick: Tick, query: T) {
        if std::mem::replace(&mut self.tick, tick) != tick {
            self.queries.clear();
        }
        if self.queries.len() < MOST_QUERIES {
            self.queries.push(query);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Asked {
    pub rays: Last<CastRay>,
    pub searches: Last<Search>,
    /// Each target's id, or 0, and its position. The way is worked out again when it is wanted.
    pub paths: Last<(EntityId, Vec2)>,
}

#[derive(Clone, Default)]
pub struct QueryLog {
    entities: FxHashMap<EntityId, Asked>,
    tidied_on: Tick,
}

impl QueryLog {
    pub fn of(&self, id: EntityId) -> Option<&Asked> {
        self.entities.get(&id)
    }

    /// Where to note an entity's queries.
    #[inline]
    pub fn entry(&mut self, world: &World, id: EntityId) -> &mut Asked {
        if world.clock().tick.abs_diff(self.tidied_on) >= TIDY_TICKS {
            self.tidied_on = world.clock().tick;
            self.entities.retain(|id, _| world.is_alive(*id));
        }
        self.entities.entry(id).or_default()
    }
}
