//! The queries that go by place, for `runtime/api/queries.lua`, which has checked their arguments.

use std::cell::Cell;

use mlua::{BString, Buffer, Either, LuaString};

use super::Binder;
use crate::components::{EntityId, Tick};
use crate::math::{DVec2, Ray, Vec2};
use crate::script::host::Host;
use crate::script::shared_buffer::SharedBuffer;
use crate::script::slot::Slot;
use crate::script::watchdog;
use crate::systems::queries::{Asked, Asker, CastRay, Positions, Search};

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
    /// Asks about the world with every move that Lua has reported, and charges for it.
    #[inline]
    fn ask<R>(&mut self, question: impl FnOnce(&mut Asker) -> R) -> R {
        let mut asker = self.state.systems.queries.ask(&mut self.state.world, &self.vm.hot);
        let cells = self.vm.moves.cells();
        let end = cells[0].replace(CELL as f64) as usize / CELL;
        let moves = cells[1..end].as_chunks().0.iter();
        asker.follow(moves.map(|[slot, id]| (slot.get() as usize, id.get() as EntityId)));
        let answer = question(&mut asker);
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

/// Tags are text, so one that is not can match nothing.
fn with_text<R>(tag: &LuaString, action: impl FnOnce(&str) -> R) -> R {
    action(&String::from_utf8_lossy(&tag.as_bytes()))
}

fn with_tag<R>(tag: Option<LuaString>, action: impl FnOnce(Option<&str>) -> R) -> R {
    match tag {
        Some(tag) => with_text(&tag, |tag| action(Some(tag))),
        None => action(None),
    }
}

/// The id of the entity that asks, four numbers, the id to leave out, and a tag.
type Arguments = (EntityId, f64, f64, f64, f64, EntityId, Option<LuaString>);

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    binder.with_lua("share_queries", |lua, host, (moves, results): (Buffer, Buffer)| {
        host.vm.moves = SharedBuffer::new(lua, moves)?;
        SharedBuffer::new(lua, results).map(|shared| host.vm.results = shared)
    })?;
    binder.function("follow_moves", |host, ()| host.ask(|_| ()))?;
    binder.function("nearest", |host, (tag, except, x, y): (LuaString, EntityId, f32, f32)| {
        let mut asker = host.state.systems.queries.ask(&mut host.state.world, &host.vm.hot);
        let nearest = with_text(&tag, |tag| asker.nearest(tag, except, Vec2::new(x, y)));
        watchdog::charge(asker.work as i64);
        nearest
    })?;
    binder.function(
        "find_near",
        |host, (asker, x, y, radius, limit, except, tag): Arguments| {
            let circle = (DVec2::new(x, y).as_vec2(), radius);
            let found = with_tag(tag, |tag| {
                host.ask(|it| it.find_near(circle, tag, limit as usize, except))
            });
            let search = || Search::new(Some((circle.0, radius as f32)), &found);
            host.log(asker, |asked, tick| asked.searches.note(tick, search()));
            host.give_ids(&found)
        },
    )?;
    binder.function("overlapping", |host, (id, tag): (EntityId, LuaString)| {
        let found = with_text(&tag, |tag| host.ask(|it| it.overlapping(id, tag)));
        host.log(id, |asked, tick| asked.searches.note(tick, Search::new(None, &found)));
        host.give_ids(&found)
    })?;
    binder.function("solid_at", |host, (x, y): (f64, f64)| {
        host.ask(|it| it.solid_at(DVec2::new(x, y)))
    })?;
    binder.function("raycast", |host, (asker, x1, y1, x2, y2, except, tag): Arguments| {
        let ends = [DVec2::new(x1, y1), DVec2::new(x2, y2)];
        let ray = Ray::between(ends[0], ends[1]);
        let first = with_tag(tag, |tag| host.ask(|it| it.raycast(&ray, tag, except)));
        host.log(asker, |asked, tick| {
            let hit = first.map(|(_, hit)| [hit.point.as_vec2(), hit.normal.as_vec2()]);
            asked.rays.note(tick, CastRay { ends: ends.map(|end| end.as_vec2()), hit });
        });
        let (id, hit) = first?;
        host.give([hit.point.x, hit.point.y, hit.distance, hit.normal.x, hit.normal.y]);
        Some(id)
    })?;
    binder.function("path_direction", |host, ()| {
        let Some(arguments) = host.vm.results.cells().first_chunk() else { return };
        let [id, x, y, target, to_x, to_y] = arguments.each_ref().map(Cell::get);
        let walker = (id as EntityId, DVec2::new(x, y).as_vec2());
        let target = (target as EntityId, DVec2::new(to_x, to_y).as_vec2());
        let way = host.ask(|it| it.path_direction(walker, target, None));
        host.log(walker.0, |asked, tick| asked.paths.note(tick, target));
        host.give(way.to_array());
    })
}
