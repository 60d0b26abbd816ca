//! Finding entities.

mod names;
mod spatial;
mod tags;
mod tiles;

use std::cell::RefCell;

use legion::{IntoQuery, component};
use mlua::{BString, Either, LuaString};

use super::Binder;
use crate::components::{EntityId, Identity, PlayerComponent, TransformComponent};
use crate::math::Vec2;
use crate::script::watchdog;
use crate::world::World;

/// mlua allocates for each item that it puts in a list, so more ids than this cross as packed `f64`.
const LONGEST_LIST: usize = 256;

/// The living players, in id order.
fn players(world: &World) -> Vec<(EntityId, Vec2)> {
    let mut query = world.query(|| {
        <(&Identity, &TransformComponent)>::query().filter(component::<PlayerComponent>())
    });
    let living = query.iter(world.ecs()).filter(|(identity, _)| !identity.doomed);
    let mut players: Vec<_> =
        living.map(|(identity, transform)| (identity.id, transform.position())).collect();
    players.sort_unstable_by_key(|(id, _)| *id);
    watchdog::charge(players.len() as i64 * 5);
    players
}

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    binder.function("find", |host, key: mlua::Value| match &key {
        mlua::Value::String(name) => host.world.names().find(&name.to_string_lossy()).next(),
        _ => key.as_u64().filter(|id| host.world.is_alive(*id)),
    })?;
    let hints = RefCell::new(tags::TagHints::default());
    binder.function("check_tag", move |host, tag: LuaString| {
        let (world, tag) = (&host.world, tag.to_string_lossy());
        let is_unused = world.tags().count(&tag) == 0;
        is_unused.then(|| hints.borrow_mut().problem_with(world.scene(), &tag)).flatten()
    })?;
    binder.function("count", |host, tag: LuaString| {
        host.world.tags().count(&tag.to_string_lossy())
    })?;
    binder.function("find_all", |host, tag: LuaString| {
        let ids: Vec<_> = host.world.tags().find(&tag.to_string_lossy()).collect();
        if ids.len() <= LONGEST_LIST {
            return Either::Left(ids);
        }
        Either::Right(ids.iter().flat_map(|id| (*id as f64).to_le_bytes()).collect::<BString>())
    })?;
    names::bind(binder)?;
    spatial::bind(binder)?;
    tiles::bind(binder)?;
    binder.function("players", |host, ()| {
        players(&host.world).into_iter().map(|(id, _)| id).collect::<Vec<_>>()
    })?;
    binder.with_lua("player_positions", |_, host, ()| {
        Ok(players(&host.world).into_iter().flat_map(|(_, at)| at.to_array()).collect::<Vec<_>>())
    })
}
