//! The Rust values within userdata, which must be dropped once however many checkpoints hold them.
//!
//! Each is copied out, and its userdata loses its destructor. That is sound only for values that
//! never change, which mlua's callbacks, errors and bytecode do not.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ffi::c_int;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;
use std::rc::Rc;

use mlua::Lua;
use mlua::ffi::{self, lua_Destructor, lua_State};
use rustc_hash::FxHashMap;

use super::CheckpointError;
use super::layout::{Thread, Userdata};
use super::references::{References, Slots};

/// From the start of a userdata.
const PAYLOAD_OFFSET: usize = 16;

#[repr(C, align(16))]
struct Aligned([u8; 16]);

pub struct Payload {
    copy: Box<[MaybeUninit<Aligned>]>,
    destructor: lua_Destructor,
    state: *mut lua_State,
}

pub type PayloadSet = Rc<FxHashMap<*mut Userdata, Rc<Payload>>>;

/// Those that the VM had at the last save or restore. Any other still has its destructor.
#[derive(Default)]
pub struct Payloads(RefCell<PayloadSet>);

impl Drop for Payload {
    fn drop(&mut self) {
        // SAFETY: neither the VM nor a checkpoint has the original now, and Rust's values may move.
        unsafe { (self.destructor)(self.state, self.copy.as_mut_ptr().cast()) }
    }
}

/// # Safety
/// It is live, and was made with a destructor. The result may not be aligned.
unsafe fn destructor_of(userdata: *mut Userdata) -> *mut Option<lua_Destructor> {
    // SAFETY: the caller's promise.
    unsafe {
        let end = userdata.byte_add(PAYLOAD_OFFSET + (*userdata).bytes as usize);
        end.cast::<Option<lua_Destructor>>().sub(1)
    }
}

/// An error that holds a panic is the one payload that changes: mlua moves the panic out when it
/// next reads it. This has it do so now, or else each timeline would.
///
/// # Safety
/// It is one of mlua's errors, and no Lua is running on `state`, the main thread.
unsafe fn take_panic(lua: &Lua, state: *mut lua_State, error: *mut Userdata) {
    // SAFETY: an idle main thread has room for one value, which with its new tag is the userdata.
    unsafe {
        let top = ffi::lua_gettop(state);
        ffi::lua_pushlightuserdata(state, error.cast());
        (*(*state.cast::<Thread>()).top.sub(1)).tag = ffi::LUA_TUSERDATA;
        drop(catch_unwind(AssertUnwindSafe(|| lua.exec_raw_lua(|raw| raw.pop_value()))));
        ffi::lua_settop(state, top);
    }
}

impl Payloads {
    /// Takes from Luau the duty to drop these payloads, and lets go of any other. The errors that
    /// mlua keeps ready are left, since they own nothing yet and it will write to them.
    ///
    /// # Safety
    /// They are all of the VM's userdata that were made with a destructor, and no Lua is running.
    pub unsafe fn adopt(
        &self,
        references: &References,
        slots: &Slots,
        mut all: Vec<*mut Userdata>,
    ) -> Result<PayloadSet, CheckpointError> {
        all.retain(|it| !slots.is_ready_error(it.wrapping_byte_add(PAYLOAD_OFFSET).cast()));
        // SAFETY: the caller's promise.
        let header = |userdata: *mut Userdata| unsafe { userdata.read() };
        // SAFETY: as above.
        let destructor = |userdata| unsafe { destructor_of(userdata).read_unaligned() };
        let never_changes = |Userdata { metatable, bytes, .. }| {
            let is_bytecode = metatable.is_null() && bytes == 2 * size_of::<usize>() as c_int;
            is_bytecode || metatable == references.errors || metatable == references.callbacks
        };
        if !all.iter().all(|userdata| never_changes(header(*userdata))) {
            return Err(CheckpointError::Unsupported("Lua holds a Rust value that may change"));
        }
        let known = self.0.borrow().clone();
        if all.len() == known.len() && all.iter().all(|it| destructor(*it).is_none()) {
            return Ok(known);
        }
        let state = references.main;
        let payload_of = |userdata: *mut Userdata| {
            let Some(destructor) = destructor(userdata) else {
                return known.get(&userdata).cloned();
            };
            let Userdata { metatable, bytes, .. } = header(userdata);
            let mut copy = Box::new_uninit_slice((bytes as usize).div_ceil(size_of::<Aligned>()));
            // SAFETY: the copy is long enough, and from here on is the only one to be dropped.
            unsafe {
                if metatable == references.errors {
                    take_panic(&references.lua, state, userdata);
                }
                let payload = userdata.byte_add(PAYLOAD_OFFSET).cast::<u8>();
                ptr::copy_nonoverlapping(payload, copy.as_mut_ptr().cast(), bytes as usize);
                destructor_of(userdata).write_unaligned(None);
            }
            Some(Rc::new(Payload { copy, destructor, state }))
        };
        let set = Rc::new(all.into_iter().filter_map(|it| Some((it, payload_of(it)?))).collect());
        self.0.replace(Rc::clone(&set));
        Ok(set)
    }

    /// # Safety
    /// The VM's payloads were all adopted, and its blocks have just become those that had `set`.
    pub unsafe fn restore(&self, set: &PayloadSet) {
        self.0.replace(set.clone());
    }
}
