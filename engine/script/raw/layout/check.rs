//! Compares the layout with real objects, whose contents Luau's own API vouches for. No pointer is
//! followed until the plain fields round it have been found where they should be.

use std::ffi::c_void;

use mlua::chunk::Compiler;
use mlua::{Function, Lua, LuaOptions, StdLib, ffi};

use super::collection::{self, Reach};
use super::functions::slice;
use super::{Buffer, Closure, DEAD_KEY, Object, TAG_MASK, Table, Text, Thread, Value};

/// A table, its metatable, a string, a buffer, a function, what that has captured, and a thread.
const SAMPLES: &str = "
local kept, changing = {}, 0
local function sample(first, second)
  local inner = function() return first, 1.5 end
  changing = kept
  return inner, second, coroutine.yield()
end
local thread = coroutine.create(function(held) sample(held) end)
coroutine.resume(thread, kept)
local metatable = {}
return setmetatable({ 2.5, 3.5, 4.5, key = 5.5 }, metatable), metatable, 'key', buffer.create(12), sample, kept, thread";

type Samples =
    (mlua::Table, mlua::Table, mlua::LuaString, mlua::Value, Function, mlua::Table, mlua::Thread);

/// Whether this build of Luau lays its objects out as the engine expects.
pub fn holds() -> bool {
    let check = || -> mlua::Result<bool> {
        let lua = Lua::new_with(StdLib::COROUTINE | StdLib::BUFFER, LuaOptions::new())?;
        lua.gc_stop();
        let compiler = Compiler::new().set_optimization_level(1).set_debug_level(2);
        let samples: Samples = lua.load(SAMPLES).set_compiler(compiler).eval()?;
        Ok(stacks_hold(&lua, &samples.0)?
            && tables_hold(&lua, &samples)?
            && code_holds(&lua, &samples)
            && collection::pages_hold(&lua, &samples.0)?
            && collections_hold(&lua)?)
    };
    check().unwrap_or(false)
}

/// # Safety
/// An object at least as large as `T` lies there, and outlives the result.
unsafe fn view<'a, T>(address: *const c_void) -> &'a T {
    // SAFETY: the caller's promise. Any bits are valid for the fields that the checks read first.
    unsafe { &*address.cast() }
}

fn stacks_hold(lua: &Lua, table: &mlua::Table) -> mlua::Result<bool> {
    let mut holds = false;
    // SAFETY: the state is a thread, and its values are read only once they are known to be its stack's.
    unsafe {
        lua.exec_raw::<()>((1.25, table), |state| {
            let thread = view::<Thread>(state.cast());
            let (stack, base, top) = (thread.stack.get(), thread.base.get(), thread.top.get());
            let (first_call, call) = (thread.first_call.get(), thread.call.get());
            let is_ordered = stack < base && top.addr() < thread.stack_last.get().addr();
            let depth = ffi::lua_stackdepth(state) as usize;
            holds = is_ordered
                && base.wrapping_add(2) == top
                && first_call.wrapping_add(depth) == call
                && (*call).base == base
                && (*call).function == base.sub(1)
                && (*call).results == ffi::LUA_MULTRET
                && (*base).number() == Some(1.25)
                && (*base.add(1))
                    .table()
                    .is_some_and(|it| std::ptr::addr_eq(it, table.to_pointer()));
        })?;
    }
    Ok(holds)
}

fn tables_hold(lua: &Lua, (given, metatable, key, buffer, ..): &Samples) -> mlua::Result<bool> {
    // SAFETY: each pointer is that of a live object of its kind.
    let (table, buffer) =
        unsafe { (view::<Table>(given.to_pointer()), view::<Buffer>(buffer.to_pointer())) };
    let sizes = (table.items.get(), table.node_bits.get(), table.node_mask.get(), buffer.bytes);
    if sizes != (3, 0, 0, 12) || table.metatable.get() != metatable.to_pointer() {
        return Ok(false);
    }
    // SAFETY: the table's other fields are where they should be, and it has that many of each.
    let (items, node) = unsafe { (slice(table.array.get(), 3), &*table.nodes.get()) };
    let tag = || node.key.tag.get() & TAG_MASK;
    if !items.iter().map(Value::number).eq([2.5, 3.5, 4.5].map(Some))
        || (node.value.number(), tag()) != (Some(5.5), ffi::LUA_TSTRING)
        || node.key.address().wrapping_byte_add(size_of::<Text>()) != key.to_pointer()
    {
        return Ok(false);
    }
    // SAFETY: it is the string `key`.
    let text = unsafe { view::<Text>(node.key.address()) };
    let is_text = text.length == 3 && text.bytes() == b"key";
    given.raw_set(key, mlua::Nil)?;
    lua.gc_collect()?;
    lua.gc_stop();
    Ok(is_text && tag() == DEAD_KEY)
}

fn code_holds(lua: &Lua, (.., function, kept, thread): &Samples) -> bool {
    let closure = Closure::of(function);
    if closure.environment() != lua.globals().to_pointer() || !closure.has_sizes(2) {
        return false;
    }
    let Some(proto) = closure.proto().filter(|proto| proto.has_sizes(2, 2, 1, 3)) else {
        return false;
    };
    let object = |value| Object::of(lua, &value);
    let held_by = |holder: Option<Object>| {
        let mut held = Vec::new();
        holder.inspect(|holder| holder.for_each_held(|it, _| held.push(it.address())));
        held
    };
    let variable = closure.upvalues().iter().find_map(Value::variable);
    let on_stack = held_by(object(mlua::Value::Thread(thread.clone())));
    proto.name() == b"sample"
        && proto.upvalue_names().iter().all(|name| matches!(name.bytes(), b"changing" | b"kept"))
        && proto.locals().iter().any(|local| local.name.bytes() == b"inner" && local.end > 0)
        && proto.children()[0].number + 1 == proto.number
        && proto.children()[0].id + 1 == proto.id
        && (proto.first_line, proto.line(0)) == (3, 4)
        && variable.is_some_and(|variable| variable.value().address() == kept.to_pointer())
        && on_stack.contains(&kept.to_pointer())
        && on_stack.contains(&function.to_pointer())
}

/// A deleted key keeps its node and its string, and a weak table loses its entry only when it should.
fn collections_hold(lua: &Lua) -> mlua::Result<bool> {
    collection::take_over(lua)?;
    let source = "local keyed = {} keyed[7 .. #keyed] = 1 keyed[7 .. #keyed] = nil
        return keyed, setmetatable({ {} }, { __mode = 'v' })";
    let (keyed, weak): (mlua::Table, mlua::Table) = lua.load(source).eval()?;
    // SAFETY: it is a live table, whose layout has been checked, with one node.
    let key = unsafe { &(*view::<Table>(keyed.to_pointer()).nodes.get()).key };
    let after = |reach| {
        collection::collect(lua, reach, &lua.create_string("no mode")?)?;
        mlua::Result::Ok((key.tag.get() & TAG_MASK, weak.raw_len()))
    };
    Ok(after(Reach::Invisible)? == (ffi::LUA_TSTRING, 1)
        && after(Reach::WeakEntries)? == (ffi::LUA_TSTRING, 0)
        && after(Reach::Everything)? == (DEAD_KEY, 0))
}
