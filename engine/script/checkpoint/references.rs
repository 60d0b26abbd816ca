//! The stack on which mlua keeps what Rust's handles refer to, and some errors ready for use.
//!
//! The stack is among Luau's blocks, but mlua's notes on it are not: how long it is, which slots are
//! free, and which hold the errors. Those stay in the present, so a restored stack is made to fit them.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::ptr;

use mlua::ffi::{self, lua_State};
use mlua::{Function, Lua};

use super::CheckpointError;
use super::layout::Thread;
use crate::script::watchdog;

/// `LUAI_MAXCSTACK`.
const MOST_SLOTS: c_int = 1_000_000;

pub struct References {
    pub main: *mut lua_State,
    stack: *mut lua_State,
    /// The metatables of mlua's errors and of its callbacks.
    pub errors: *const c_void,
    pub callbacks: *const c_void,
    /// Given 0 it fails, which uses up a ready error. Given more it nests that deep, which leaves
    /// at least that many ready.
    nest: Function,
    pub lua: Lua,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Slot {
    index: c_int,
    object: *const c_void,
}

/// What the stack holds, in its order.
pub struct Slots {
    handles: Vec<Slot>,
    ready_errors: Vec<Slot>,
    length: c_int,
}

impl Slots {
    pub fn is_ready_error(&self, payload: *const c_void) -> bool {
        self.ready_errors.iter().any(|slot| slot.object == payload)
    }

    fn handles_not_in<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Slot> {
        self.handles.iter().filter(|slot| other.handles.binary_search(slot).is_err())
    }

    pub fn has_handle_newer_than(&self, saved: &Self) -> bool {
        self.handles_not_in(saved).next().is_some()
    }
}

/// # Safety
/// The thread is live.
unsafe fn stack_bytes(thread: *mut lua_State) -> usize {
    let thread = thread.cast::<Thread>();
    // SAFETY: both pointers lie in its stack.
    unsafe { (*thread).stack_last.byte_offset_from_unsigned((*thread).stack) }
}

impl References {
    /// Finds the stack of a new VM that is not running, whose layout `raw` has checked.
    pub fn find(lua: &Lua) -> Option<Self> {
        let nest = lua.create_function(|_, (again, depth): (Function, usize)| match depth {
            0 => Err(mlua::Error::runtime("")),
            1 => Ok(()),
            _ => again.call((&again, depth - 1)),
        });
        let nest = nest.and_then(|nest| nest.call::<()>((&nest, 1)).map(|()| nest)).ok()?;
        let (mut threads, mut callbacks) = (Vec::new(), ptr::null());
        // SAFETY: the frame has room for these values, and the registry is only read.
        let found = unsafe {
            lua.exec_raw::<()>(&nest, |state| {
                if !ffi::lua_getupvalue(state, 1, 1).is_null() {
                    callbacks = ffi::lua_getmetatablepointer(state, -1);
                }
                ffi::lua_pushnil(state);
                while ffi::lua_next(state, ffi::LUA_REGISTRYINDEX) != 0 {
                    threads.extend(Some(ffi::lua_tothread(state, -1)).filter(|it| !it.is_null()));
                    ffi::lua_pop(state, 1);
                }
            })
        };
        let (Ok(()), &[stack]) = (found, &threads[..]) else { return None };
        // SAFETY: the registry keeps the thread. Its one userdata is the error that `nest` left.
        let errors = unsafe {
            let is_userdata = |at: &c_int| ffi::lua_type(stack, *at) == ffi::LUA_TUSERDATA;
            let at = (1..=ffi::lua_gettop(stack)).find(is_userdata)?;
            watchdog::exempt_reference_stack(lua, stack, stack_bytes);
            ffi::lua_getmetatablepointer(stack, at)
        };
        let main = lua.exec_raw_lua(|raw| raw.state());
        (!errors.is_null() && !callbacks.is_null()).then(|| Self {
            main,
            stack,
            errors,
            callbacks,
            nest,
            lua: lua.clone(),
        })
    }

    /// `Err` while Lua is running.
    pub fn slots(&self) -> Result<Slots, CheckpointError> {
        let stack = self.stack;
        // SAFETY: both threads last as long as the VM, and are only read.
        unsafe {
            let current = self.lua.exec_raw_lua(|raw| raw.state());
            if current != self.main || ffi::lua_stackdepth(self.main) > 0 {
                return Err(CheckpointError::Unsupported("Lua is running"));
            }
            let length = ffi::lua_gettop(stack);
            let (ready_errors, handles) = (1..=length)
                .filter(|index| ffi::lua_type(stack, *index) != ffi::LUA_TNIL)
                .map(|index| Slot { index, object: ffi::lua_topointer(stack, index) })
                .partition(|slot| ffi::lua_getmetatablepointer(stack, slot.index) == self.errors);
            Ok(Slots { handles, ready_errors, length })
        }
    }

    /// Makes mlua keep as many errors ready as it did. Making one counts toward the next collection,
    /// so it must happen on the same ticks again. This leaves garbage in the present.
    pub fn match_ready_errors(&self, saved: &Slots) -> Result<(), CheckpointError> {
        let (present, wanted) = (self.slots()?.ready_errors.len(), saved.ready_errors.len());
        if present == wanted {
            return Ok(());
        }
        let depths = if present < wanted { vec![wanted] } else { vec![0; present - wanted] };
        depths.into_iter().for_each(|depth| drop(self.nest.call::<()>((&self.nest, depth))));
        match self.slots()?.ready_errors.len() == wanted {
            true => Ok(()),
            false => Err(CheckpointError::Unsupported("there is no memory for Lua's errors")),
        }
    }

    /// Gives the restored stack the length, the free slots and the places of errors that mlua expects.
    ///
    /// # Safety
    /// The blocks have just become those that had `saved`. Before that the stack held `present`,
    /// with as many ready errors and no newer handle.
    pub unsafe fn refit(&self, saved: &Slots, present: &Slots) {
        let stack = self.stack;
        // mlua doubles the room that it has asked for whenever that is full, and never gives any up.
        let room = (2 * present.length + ffi::LUA_MINSTACK).min(MOST_SLOTS) - saved.length;
        // SAFETY: the stack has room before it is lengthened, and each index lies within it.
        unsafe {
            if ffi::lua_checkstack(stack, room) == 0 {
                // To go on, even by unwinding, would let mlua write past the stack's end.
                std::alloc::handle_alloc_error(std::alloc::Layout::new::<Thread>());
            }
            ffi::lua_settop(stack, present.length);
            for dropped in saved.handles_not_in(present) {
                ffi::lua_pushnil(stack);
                ffi::lua_replace(stack, dropped.index);
            }
            // The errors are all alike, so one whose slot is still an error's may stay there.
            let lacks = |slots: &Slots, slot: &Slot| {
                slots.ready_errors.iter().all(|other| other.index != slot.index)
            };
            let from = saved.ready_errors.iter().filter(|slot| lacks(present, slot));
            let to = present.ready_errors.iter().filter(|slot| lacks(saved, slot));
            for (from, to) in from.zip(to) {
                ffi::lua_pushvalue(stack, from.index);
                ffi::lua_replace(stack, to.index);
                ffi::lua_pushnil(stack);
                ffi::lua_replace(stack, from.index);
            }
        }
    }
}
