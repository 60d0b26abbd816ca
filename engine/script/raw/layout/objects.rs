//! The references that each of Luau's objects holds to others.

use std::ffi::{c_int, c_void};

use mlua::{Lua, ffi};

use super::functions::{Closure, Variable, slice};
use super::{Payload, TAG_MASK, Table, Thread, UPVALUE, Value};

/// A table, a function, a thread or a captured variable. None is freed during a tick.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Object<'lua> {
    address: *const c_void,
    tag: c_int,
    vm: std::marker::PhantomData<&'lua ()>,
}

/// Where an object holds another.
pub enum Place<'a, 'lua> {
    Value(&'a Value<'lua>),
    Metatable(&'a Table<'lua>),
    /// Another key belongs in another node, so replacing one is a job for Lua.
    Key,
    /// The function of a call that is under way, or a function's globals.
    Fixed,
}

impl<'lua> Place<'_, 'lua> {
    /// Puts one object in the place of another of its type, where that can be done.
    pub fn replace(&self, old: Object, new: Object) {
        match self {
            _ if old.tag != new.tag => {}
            Self::Value(value) => value.payload.set(Payload { object: new.address }),
            Self::Metatable(table) => table.metatable.set(new.address),
            Self::Key | Self::Fixed => {}
        }
    }
}

impl<'lua> Object<'lua> {
    fn new(address: *const c_void, tag: c_int) -> Option<Self> {
        let holds =
            matches!(tag, ffi::LUA_TTABLE | ffi::LUA_TFUNCTION | ffi::LUA_TTHREAD | UPVALUE);
        (holds && !address.is_null()).then_some(Self { address, tag, vm: Default::default() })
    }

    /// `value` is one of `_vm`'s.
    pub fn of(_vm: &'lua Lua, value: &mlua::Value) -> Option<Self> {
        match value {
            mlua::Value::Table(table) => Self::new(table.to_pointer(), ffi::LUA_TTABLE),
            mlua::Value::Function(function) => Self::new(function.to_pointer(), ffi::LUA_TFUNCTION),
            mlua::Value::Thread(thread) => Self::new(thread.to_pointer(), ffi::LUA_TTHREAD),
            _ => None,
        }
    }

    fn in_value(value: &Value) -> Option<Self> {
        let tag = value.tag.get();
        if tag < ffi::LUA_TTABLE { None } else { Self::new(value.address(), tag) }
    }

    pub fn address(self) -> *const c_void {
        self.address
    }

    /// A Lua function's globals.
    pub fn environment(self) -> Option<*const c_void> {
        // SAFETY: the tag says what it is.
        let closure =
            (self.tag == ffi::LUA_TFUNCTION).then(|| unsafe { self.cast::<Closure>() })?;
        closure.proto().map(|_| closure.environment())
    }

    /// # Safety
    /// `T` is what the tag says.
    unsafe fn cast<T>(self) -> &'lua T {
        // SAFETY: the object is live, and its changing parts are cells.
        unsafe { &*self.address.cast() }
    }

    /// The table or the function, as mlua holds one.
    pub fn into_lua(self, lua: &'lua Lua) -> mlua::Result<mlua::Value> {
        if self.tag == UPVALUE {
            return Ok(mlua::Value::Nil);
        }
        // SAFETY: there is room for the value, which is then made to refer to a live object.
        unsafe {
            lua.exec_raw((), |state| {
                ffi::lua_pushnil(state);
                let value = &*(*state.cast::<Thread>()).top.get().sub(1);
                value.payload.set(Payload { object: self.address });
                value.tag.set(self.tag);
            })
        }
    }

    /// Goes through the objects that this one holds. `visit` must not run Lua.
    pub fn for_each_held(self, mut visit: impl FnMut(Self, Place<'_, 'lua>)) {
        let mut offer = |object: Option<Self>, place: Place<'_, 'lua>| {
            if let Some(object) = object {
                visit(object, place);
            }
        };
        // SAFETY: each cast follows the tag, and each array has the size that lies beside it. The
        // collector clears what lies above a stack's top, so all below it is live or no object.
        unsafe {
            match self.tag {
                ffi::LUA_TTABLE => {
                    let table = self.cast::<Table>();
                    offer(
                        Self::new(table.metatable.get(), ffi::LUA_TTABLE),
                        Place::Metatable(table),
                    );
                    for value in slice(table.array.get(), table.items.get()) {
                        offer(Self::in_value(value), Place::Value(value));
                    }
                    let nodes = slice(table.nodes.get(), 1 << table.node_bits.get());
                    // The key of an empty node may have been freed.
                    for node in nodes.iter().filter(|node| node.value.tag.get() != ffi::LUA_TNIL) {
                        offer(Self::in_value(&node.value), Place::Value(&node.value));
                        let tag = node.key.tag.get() & TAG_MASK;
                        if tag >= ffi::LUA_TTABLE {
                            offer(Self::new(node.key.address(), tag), Place::Key);
                        }
                    }
                }
                ffi::LUA_TFUNCTION => {
                    let closure = self.cast::<Closure>();
                    offer(Self::new(closure.environment(), ffi::LUA_TTABLE), Place::Fixed);
                    for value in closure.upvalues() {
                        offer(Self::in_value(value), Place::Value(value));
                    }
                }
                ffi::LUA_TTHREAD => {
                    let thread = self.cast::<Thread>();
                    let (stack, first) = (thread.stack.get(), thread.first_call.get());
                    let calls = slice(first, thread.call.get().offset_from(first) as c_int + 1);
                    let mut called = calls.iter().map(|call| call.function).peekable();
                    for value in slice(stack, thread.top.get().offset_from(stack) as c_int) {
                        let is_called = called.next_if(|at| std::ptr::eq(*at, value)).is_some();
                        let place = if is_called { Place::Fixed } else { Place::Value(value) };
                        offer(Self::in_value(value), place);
                    }
                }
                _ => {
                    let value = self.cast::<Variable>().value();
                    offer(Self::in_value(value), Place::Value(value));
                }
            }
        }
    }
}
