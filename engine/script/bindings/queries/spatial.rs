//! The queries that go by place, for `runtime/api/queries.lua`, which has checked their arguments.

use std::cell::Cell;

use mlua::{BString, Buffer, Either, LuaString};

use super::Binder;
use crate::components::{EntityId, Tick};
use crate::math::{DVec2, Ray, Vec2};
use crate::script::binder::WORK_PER_CALL;
use crate::script::host::Host;
use crate::script::shared_buffer::SharedBuffer;
use crate::script::slot::{OPEN_FOR_UPDATE, Slot};
use crate::script::watchdog;
use crate::systems::queries::{Asked, Asker, CastRay, Few, Positions, Search};

const CELL: usize = size_of::<f64>();

impl Positions for SharedBuffer<Slot> {
    fn count(&self) -> usize {
        self.cells().len()
    }

    fn get(&self, slot: usize) -> Option<Vec2> {
        self.cells().get(slot).map(|slot| Vec2::from_slice(&slot.get().motion))
    }
}

impl Host {
    /// Asks about the world with every move that Lua has reported, and charges for it. The
    /// question is given the last tag that Lua has sent.
    #[inline]
    fn ask<R>(&mut self, question: impl FnOnce(&mut Asker, &str) -> R) -> R {
        let mut asker = self.state.systems.queries.ask(&mut self.state.world, &self.vm.hot);
        let cells = self.vm.moves.cells();
        let end = cells[0].replace(CELL as f64) as usize / CELL;
        let moves = cells[1..end].as_chunks().0.iter();
        asker.follow(moves.map(|[slot, id]| (slot.get() as usize, id.get() as EntityId)));
        let answer = question(&mut asker, &self.vm.query_tag);
        watchdog::charge(asker.work as i64);
        answer
    }

    /// Notes a query for the studio, if that is looking.
    #[inline]
    fn log(&mut self, id: EntityId, note: impl FnOnce(&mut Asked, Tick)) {
        if self.logs_queries {
            let world = &self.state.world;
            note(self.state.systems.query_log.entry(world, id), world.clock().tick);
        }
    }

    /// The id of the entity that asks, and five numbers.
    #[inline]
    fn sent(&self) -> (EntityId, [f64; 5]) {
        let cells = self.vm.results.cells().first_chunk::<6>();
        let [id, rest @ ..] = cells.map_or([0.0; 6], |cells| cells.each_ref().map(Cell::get));
        (id as EntityId, rest)
    }

    /// The id, or 0. It is minus infinity if they are not few. If some have their positions in their
    /// tables, and Lua has not reported those, it gives their slots and returns minus their count.
    #[inline]
    fn nearest_of_few(&mut self) -> f64 {
        let (except, [x, y, has_reported, ..]) = self.sent();
        let (slots, results) = (self.vm.hot.cells(), self.vm.results.cells());
        let few = self.state.systems.queries.few(&mut self.state.world, &self.vm.query_tag);
        let Some(few) = few else { return f64::NEG_INFINITY };
        let (to, mut best, mut open) = (DVec2::new(x, y).as_vec2(), (f32::INFINITY, 0), 0);
        for member in few.iter().filter(|member| member.id != except) {
            let slot = slots.get(member.slot).filter(|_| member.slot != 0).map(Cell::get);
            if slot.is_some_and(|slot| slot.hold >= OPEN_FOR_UPDATE) && has_reported == 0.0 {
                results[open].set(member.slot as f64);
                open += 1;
            }
            let at = slot.map_or(member.stored_at, |slot| Vec2::from_slice(&slot.motion));
            if at.distance_squared(to) < best.0 || best.1 == 0 {
                best = (at.distance_squared(to), member.id);
            }
        }
        if open > 0 { -(open as f64) } else { best.1 as f64 }
    }

    #[inline]
    fn give(&self, numbers: impl IntoIterator<Item = f64>) {
        self.vm.results.cells().iter().zip(numbers).for_each(|(cell, number)| cell.set(number));
    }

    /// Their count if they fit in the buffer, and otherwise all of them as `f64`.
    fn give_ids(&self, ids: &[EntityId]) -> Either<usize, BString> {
        let numbers = ids.iter().map(|id| *id as f64);
        if ids.len() > self.vm.results.cells().len() {
            return Either::Right(numbers.flat_map(f64::to_le_bytes).collect());
        }
        self.give(numbers);
        Either::Left(ids.len())
    }
}

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    binder.with_lua("share_queries", |lua, host, (moves, results): (Buffer, Buffer)| {
        host.vm.moves = SharedBuffer::new(lua, moves)?;
        SharedBuffer::new(lua, results).map(|shared| host.vm.results = shared)
    })?;
    // Tags are text, so one that is not can match nothing.
    binder.function("use_tag", |host, tag: LuaString| {
        // A kernel leaves the last tag as it is, so changing it must count for nothing.
        watchdog::overlook_call(WORK_PER_CALL);
        host.vm.query_tag = String::from_utf8_lossy(&tag.as_bytes()).into();
    })?;
    binder.function("follow_moves", |host, ()| host.ask(|_, _| ()))?;
    binder.function("nearest_of_few", |host, ()| host.nearest_of_few())?;
    // Each one's id, x and y, and whether a first query has been made, after which `nearest` changes nothing.
    binder.function("list_few", |host, ()| {
        let mut few = Few::default();
        let list = few.with(&host.vm.query_tag, &host.world, 0).map(|members| {
            let numbers = members.iter().flat_map(|member| {
                let at = host.vm.hot.get(member.slot).unwrap_or(member.stored_at).as_dvec2();
                [member.id as f64, at.x, at.y]
            });
            Vec::from_iter(numbers)
        });
        (list, host.world.changes_mut().is_some())
    })?;
    binder.function("nearest", |host, ()| {
        let (except, [x, y, ..]) = host.sent();
        host.ask(|it, tag| it.nearest(tag, except, DVec2::new(x, y).as_vec2())).unwrap_or(0)
    })?;
    binder.function("find_near", |host, has_tag: bool| {
        let (asker, [x, y, radius, limit, except]) = host.sent();
        let circle = (DVec2::new(x, y).as_vec2(), radius);
        let found = host.ask(|it, tag| {
            it.find_near(circle, has_tag.then_some(tag), limit as usize, except as EntityId)
        });
        let search = || Search::new(Some((circle.0, radius as f32)), &found);
        host.log(asker, |asked, tick| asked.searches.note(tick, search()));
        host.give_ids(&found)
    })?;
    binder.function("overlapping", |host, id: EntityId| {
        let found = host.ask(|it, tag| it.overlapping(id, tag));
        host.log(id, |asked, tick| asked.searches.note(tick, Search::new(None, &found)));
        host.give_ids(&found)
    })?;
    binder.function("solid_at", |host, (x, y): (f64, f64)| {
        host.ask(|it, _| it.solid_at(DVec2::new(x, y)))
    })?;
    binder.function("raycast", |host, has_tag: bool| {
        let (asker, [x1, y1, x2, y2, except]) = host.sent();
        let ends = [DVec2::new(x1, y1), DVec2::new(x2, y2)];
        let ray = Ray::between(ends[0], ends[1]);
        let first =
            host.ask(|it, tag| it.raycast(&ray, has_tag.then_some(tag), except as EntityId));
        host.log(asker, |asked, tick| {
            let hit = first.map(|(_, hit)| [hit.point.as_vec2(), hit.normal.as_vec2()]);
            asked.rays.note(tick, CastRay { ends: ends.map(|end| end.as_vec2()), hit });
        });
        let (id, hit) = first?;
        host.give([hit.point.x, hit.point.y, hit.distance, hit.normal.x, hit.normal.y]);
        Some(id)
    })?;
    binder.function("path_direction", |host, ()| {
        let (id, [x, y, target, to_x, to_y]) = host.sent();
        let walker = (id, DVec2::new(x, y).as_vec2());
        let target = (target as EntityId, DVec2::new(to_x, to_y).as_vec2());
        let way = host.ask(|it, _| it.path_direction(walker, target, None));
        host.log(walker.0, |asked, tick| asked.paths.note(tick, target));
        host.give(way.to_array());
    })
}
