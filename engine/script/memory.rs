//! When Lua's garbage is collected, and how much may be left after.
//!
//! It is collected between ticks and whole. Bytes decide when, and they differ from one target to
//! another, so no script can see such a collection. Weak tables are emptied on fixed ticks.
//! Whatever more the limits force is recorded.

use legion::IntoQuery;
use mlua::Lua;

use super::Scripts;
use super::compile::HAS_WEAK_TABLES;
use super::creation_order::CreationOrder;
use super::raw::{self, Reach};
use super::watchdog::{self, HeapProfile};
use crate::components::Tick;
use crate::input::{Cause, Stop};
use crate::world::ScriptLink;

const MEGABYTE: usize = 1 << 20;
/// What all scripts may keep, beyond their entities' share.
const KEPT_LIMIT: usize = 256 * MEGABYTE;
const ENTITY_SHARE: usize = 3072;
const MOST_FOR_ENTITIES: usize = 2500 * MEGABYTE;
/// So much of what stopped scripts have left in other hands does not count against the rest.
const MOST_LEFT_BEHIND: usize = 512 * MEGABYTE;
/// The most that scripts can take during one tick, and that Lua can in all.
const GROWTH_LIMIT: usize = 640 * MEGABYTE;
/// A web page has 2 GB for everything.
const HARD_LIMIT: usize = if usize::BITS < 64 { 1500 } else { 4000 } * MEGABYTE;
/// A script is stopped this long before an allocation would fail, since stopping it allocates too.
const RESERVE: usize = 256 * MEGABYTE;
/// Where a recording says who is stopped, scripts may keep so many times as much, and take this much more.
const KEPT_FACTOR_IN_A_REPLAY: usize = 2;
const MORE_GROWTH_IN_A_REPLAY: usize = RESERVE / 4;
const LEAST_GARBAGE: usize = 2 * MEGABYTE;
/// Weak tables lose their entries on every so many ticks.
const WEAK_PERIOD: Tick = 300;

#[derive(Clone, Default)]
pub struct Collector {
    heap: HeapProfile,
    creation_order: CreationOrder,
    /// The bytes of objects made since the last collection.
    pub new_objects: usize,
    /// The garbage that the inspector's looking has made since, which must not hasten the next.
    pub unseen: usize,
    /// What the last collection left.
    left: usize,
}

impl Collector {
    /// Follows what its VM allocates and frees during `run`.
    pub fn follow<R>(&mut self, run: impl FnOnce() -> R) -> R {
        self.creation_order.follow(|| self.heap.follow(run))
    }

    fn is_due(&self, lua: &Lua, allowed: usize) -> bool {
        let kept = self.left.next_power_of_two().max(LEAST_GARBAGE);
        let full = self.left.next_multiple_of(32 * MEGABYTE).max(allowed);
        // Tables' slots are not among the objects, so the total is the net under the rule.
        let net = kept.saturating_mul(4).saturating_add(32 * MEGABYTE).min(full + 64 * MEGABYTE);
        let held = watchdog::memory_of(lua, None).saturating_sub(self.unseen);
        self.new_objects > kept / 2 || held > net
    }

    /// Returns the bytes that are left.
    fn collect(&mut self, lua: &Lua, reach: Reach) -> usize {
        // It fails only if it cannot allocate, and then what is left is too much.
        let _ = self.follow(|| raw::collect(lua, reach));
        (self.left, self.new_objects, self.unseen) = (watchdog::memory_of(lua, None), 0, 0);
        self.left
    }

    /// Sets how much Lua may take from here.
    fn make_room(&mut self, lua: &Lua, is_replay: bool) {
        let limit = (lua.used_memory() + GROWTH_LIMIT + RESERVE).min(HARD_LIMIT);
        let room = limit.saturating_sub(lua.used_memory() + RESERVE);
        let more = if is_replay { MORE_GROWTH_IN_A_REPLAY } else { 0 };
        self.heap.set_ceiling(watchdog::memory_of(lua, None) + room + more);
        // It fails only for a VM with another's allocator.
        let _ = lua.set_memory_limit(limit);
    }
}

impl Scripts {
    /// Call between ticks.
    pub fn collect_garbage(&mut self) {
        let entities = self.linked_entities();
        let share = ENTITY_SHARE.min(MOST_FOR_ENTITIES / entities.max(1));
        let left_behind = self.collector.heap.left_behind().min(MOST_LEFT_BEHIND);
        let (tick, is_replay) = {
            let host = self.host.borrow();
            (host.state.world.clock().tick, host.stops.is_complete())
        };
        let factor = if is_replay { KEPT_FACTOR_IN_A_REPLAY } else { 1 };
        let allowed = (KEPT_LIMIT + share * entities + left_behind).saturating_mul(factor);
        let given = |cause| {
            let stops = &self.host.borrow().stops;
            Vec::from_iter(stops.given_on(tick).filter(|it| it.cause == cause).map(|it| it.script))
        };
        let (was_forced, mut hoarders) = (!given(Cause::Collection).is_empty(), given(Cause::Kept));

        let empties_weak_tables = tick.is_multiple_of(WEAK_PERIOD)
            && self.lua.named_registry_value(HAS_WEAK_TABLES).unwrap_or(false);
        let reach = if empties_weak_tables { Reach::WeakEntries } else { Reach::Invisible };
        let is_over = (empties_weak_tables || self.collector.is_due(&self.lua, allowed))
            && self.collector.collect(&self.lua, reach) > allowed;
        if is_over || was_forced {
            self.note(tick, 0, Cause::Collection);
            let excess =
                self.collector.collect(&self.lua, Reach::Everything).saturating_sub(allowed);
            self.make_room();
            if excess > 0 && hoarders.is_empty() {
                let greediest: Option<_> = self.call("greediest", (share, excess, entities));
                hoarders = greediest.unwrap_or_default();
            }
            self.stop_hoarders(tick, hoarders);
        }
        self.make_room();
    }

    fn stop_hoarders(&mut self, tick: Tick, scripts: Vec<u32>) {
        if scripts.is_empty() {
            return;
        }
        scripts.iter().for_each(|script| self.note(tick, *script, Cause::Kept));
        let message = format!(
            "the script keeps too much memory (scripts may keep {} MB), and is stopped",
            KEPT_LIMIT / MEGABYTE
        );
        self.call::<()>("stop_hoarders", (&scripts[..], message));
        self.collector.collect(&self.lua, Reach::Everything);
        self.collector.heap.disown(&scripts.into_iter().collect());
    }

    fn note(&self, tick: Tick, script: u32, cause: Cause) {
        self.host.borrow_mut().stops.note(Stop { tick, script, steps: 0, cause });
    }

    pub(super) fn make_room(&mut self) {
        self.collector.make_room(&self.lua, self.host.borrow().stops.is_complete());
    }

    /// The bytes that Lua holds, garbage included.
    pub fn memory(&self) -> usize {
        watchdog::memory_of(&self.lua, None)
    }

    fn linked_entities(&self) -> usize {
        let world = &self.host.borrow().world;
        let mut query = world.query(<&ScriptLink>::query);
        query.iter_chunks(world.ecs()).map(|chunk| chunk.archetype().entities().len()).sum()
    }
}
