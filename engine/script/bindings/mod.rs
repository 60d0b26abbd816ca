//! The runtime's `host` table: the Rust functions that Lua can call.

mod bulletml;
mod components;
mod entities;
mod files;
mod game;
mod presentation;
mod queries;
mod saves;
mod spawning;

use std::rc::Rc;

use mlua::{FromLuaMulti, IntoLuaMulti, Lua, Table};

use super::host::{Host, SharedHost};
use super::watchdog;
#[cfg(feature = "internals")]
use crate::schema::{Record, Schema};

/// The tables of options that bindings take, by their names in `definitions/volley.lua`.
#[cfg(feature = "internals")]
pub const OPTION_TABLES: &[(&str, &Schema)] = &[
    ("FireOptions", super::shots::ShotOptions::SCHEMA),
    ("ClearOptions", spawning::ClearOptions::SCHEMA),
    ("EffectOptions", presentation::EffectOptions::SCHEMA),
    ("SoundOptions", presentation::SoundOptions::SCHEMA),
    ("HudOptions", crate::world::HudOptions::SCHEMA),
];

/// What a call to Rust counts for against a script's work limit.
const WORK_PER_CALL: i64 = 60;

/// Raises a binding's `Err` as a plain string, which is what a script's `pcall` expects. It takes up
/// to five arguments and gives up to two results, since `...` would cost as much as the binding.
const RAISING: &str = "
local raw, results = ...
return function(a, b, c, d, e)
  local problem, first, second = raw(a, b, c, d, e)
  if problem then error(problem, 0) end
  if results == 2 then return first, second elseif results == 1 then return first end
end";

pub struct Binder<'a> {
    lua: &'a Lua,
    host: &'a SharedHost,
    table: Table,
    raising: mlua::Function,
}

pub fn create(lua: &Lua, host: &SharedHost) -> mlua::Result<Table> {
    let raising =
        lua.load(RAISING).set_name(format!("{}host", watchdog::RUNTIME_SOURCE)).into_function()?;
    let binder = Binder { lua, host, table: lua.create_table()?, raising };
    for bind in [
        components::bind,
        entities::bind,
        files::bind,
        game::bind,
        bulletml::bind,
        queries::bind,
        saves::bind,
        presentation::bind,
        spawning::bind,
    ] {
        bind(&binder)?;
    }
    Ok(binder.table)
}

impl Binder<'_> {
    /// Binds a function that needs Lua itself, and that neither looks at queued shots nor spawns.
    pub fn with_lua<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        body: impl Fn(&Lua, &mut Host, A) -> mlua::Result<R> + 'static,
    ) -> mlua::Result<()> {
        // The host holds the VM's buffers, so a strong reference here would keep both for ever.
        let host = Rc::downgrade(self.host);
        let function = self.lua.create_function(move |lua, arguments| {
            let host = host.upgrade().ok_or(mlua::Error::CallbackDestructed)?;
            watchdog::charge(WORK_PER_CALL);
            // As it compiles a file, Luau tries names such as `hud.txet`, and ignores the errors.
            let mut host = host.try_borrow_mut().map_err(mlua::Error::runtime)?;
            body(lua, &mut host, arguments)
        })?;
        self.table.set(name, function)
    }

    /// Binds a function that cannot fail. Every shot fired so far is in the world when it runs.
    pub fn function<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        body: impl Fn(&mut Host, A) -> R + 'static,
    ) -> mlua::Result<()> {
        self.with_lua(name, move |_, host, arguments| {
            let first = host.world.next_id();
            host.flush_shots();
            let result = body(host, arguments);
            watchdog::excuse((host.world.next_id() - first) as i64 * WORK_PER_CALL);
            host.reset_queue();
            Ok(result)
        })
    }

    /// Like `function`, and an `Err` becomes an error on the script's line.
    pub fn fallible<A: FromLuaMulti, R: IntoLuaMulti + Default>(
        &self,
        name: &str,
        body: impl Fn(&mut Host, A) -> Result<R, String> + 'static,
    ) -> mlua::Result<()> {
        self.function(name, move |host, arguments| reply(body(host, arguments)))?;
        self.raise_errors_of(name, R::default().into_lua_multi(self.lua)?.len())
    }

    /// Makes a bound function that returns a `reply`, with so many results, raise its error.
    pub fn raise_errors_of(&self, name: &str, results: usize) -> mlua::Result<()> {
        let raw: mlua::Function = self.table.get(name)?;
        self.table.set(name, self.raising.call::<mlua::Function>((raw, results))?)
    }
}

/// The problem or nil, and then the results.
pub fn reply<R: Default>(result: Result<R, String>) -> (Option<String>, R) {
    result.map_or_else(|problem| (Some(problem), R::default()), |results| (None, results))
}
