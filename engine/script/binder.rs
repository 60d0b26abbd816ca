//! Puts Rust's functions and values in the runtime's `host` table, and notes their types.

use std::any::type_name;
use std::cell::RefCell;
use std::rc::Rc;

use mlua::{FromLuaMulti, IntoLua, IntoLuaMulti, Lua, Table};

use super::host::{Host, HostType, SharedHost};
use super::watchdog;

/// What a call to Rust counts for against a script's work limit.
pub const WORK_PER_CALL: i64 = 60;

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
    pub lua: &'a Lua,
    host: &'a SharedHost,
    table: Table,
    raising: mlua::Function,
    declared: RefCell<Vec<(&'static str, HostType)>>,
}

impl<'a> Binder<'a> {
    pub fn new(lua: &'a Lua, host: &'a SharedHost) -> mlua::Result<Self> {
        let name = format!("{}host", watchdog::RUNTIME_SOURCE);
        let raising = lua.load(RAISING).set_name(name).into_function()?;
        Ok(Self { lua, host, table: lua.create_table()?, raising, declared: RefCell::default() })
    }

    pub fn finish(self) -> (Table, Vec<(&'static str, HostType)>) {
        (self.table, self.declared.take())
    }

    /// Binds anything, with its type as LuaLS writes it.
    pub fn value(
        &self,
        name: &'static str,
        lua_type: &'static str,
        value: impl IntoLua,
    ) -> mlua::Result<()> {
        self.declared.borrow_mut().push((name, HostType::Lua(lua_type)));
        self.table.set(name, value)
    }

    /// Binds a function that needs nothing of the game, and whose work is not counted.
    pub fn plain<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &'static str,
        body: impl Fn(&Lua, A) -> mlua::Result<R> + 'static,
    ) -> mlua::Result<()> {
        let (arguments, results) = (type_name::<A>(), type_name::<R>());
        let declared = HostType::Function { arguments, results, raises: false };
        self.declared.borrow_mut().push((name, declared));
        self.table.set(name, self.lua.create_function(body)?)
    }

    /// Binds a function that borrows the host as it needs to, and whose work is not counted.
    pub fn uncounted<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &'static str,
        body: impl Fn(&Lua, &SharedHost, A) -> mlua::Result<R> + 'static,
    ) -> mlua::Result<()> {
        let host = Rc::downgrade(self.host);
        self.plain(name, move |lua, arguments| {
            body(lua, &host.upgrade().ok_or(mlua::Error::CallbackDestructed)?, arguments)
        })
    }

    /// Binds a function that needs Lua itself, and that neither looks at queued shots nor spawns.
    pub fn with_lua<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &'static str,
        body: impl Fn(&Lua, &mut Host, A) -> mlua::Result<R> + 'static,
    ) -> mlua::Result<()> {
        // The host holds the VM's buffers, so a strong reference here would keep both for ever.
        let host = Rc::downgrade(self.host);
        self.plain(name, move |lua, arguments: A| {
            let host = host.upgrade().ok_or(mlua::Error::CallbackDestructed)?;
            watchdog::charge(WORK_PER_CALL);
            // As it compiles a file, Luau tries names such as `hud.txet`, and ignores the errors.
            let mut host = host.try_borrow_mut().map_err(mlua::Error::runtime)?;
            body(lua, &mut host, arguments)
        })
    }

    /// Binds a function that cannot fail. Every shot fired so far is in the world when it runs.
    pub fn function<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &'static str,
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
        name: &'static str,
        body: impl Fn(&mut Host, A) -> Result<R, String> + 'static,
    ) -> mlua::Result<()> {
        self.function(name, move |host, arguments| reply(body(host, arguments)))?;
        self.raise_errors_of(name, R::default().into_lua_multi(self.lua)?.len())
    }

    /// Makes the function just bound, which returns a `reply` with so many results, raise its error.
    pub fn raise_errors_of(&self, name: &'static str, results: usize) -> mlua::Result<()> {
        if let Some((_, HostType::Function { raises, .. })) = self.declared.borrow_mut().last_mut()
        {
            *raises = true;
        }
        let raw: mlua::Function = self.table.get(name)?;
        self.table.set(name, self.raising.call::<mlua::Function>((raw, results))?)
    }
}

/// The problem or nil, and then the results.
pub fn reply<R: Default>(result: Result<R, String>) -> (Option<String>, R) {
    result.map_or_else(|problem| (Some(problem), R::default()), |results| (None, results))
}
