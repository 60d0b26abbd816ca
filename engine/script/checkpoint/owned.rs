//! What Luau's objects own outside its blocks. The VM holds this, and drops it as it closes.
#![allow(unsafe_code)]

use std::rc::Rc;

use mlua::ffi::{self, lua_State};

use super::CheckpointError;
use super::layout::{self, Owner, Proto};
use super::native::{Codes, NativeCode};
use super::payloads::{PayloadSet, Payloads};
use super::references::References;

pub struct Owned {
    native: NativeCode,
    payloads: Payloads,
}

/// All that the objects of one moment owned.
pub struct Holdings {
    codes: Codes,
    payloads: PayloadSet,
}

unsafe fn owned_by(state: *mut lua_State) -> *const Owned {
    // SAFETY: Luau passes its hooks a live thread.
    unsafe { ffi::lua_getthreaddata(ffi::lua_mainthread(state)).cast() }
}

unsafe extern "C" fn destroy(state: *mut lua_State, proto: *mut Proto) {
    // SAFETY: the VM holds an `Owned` until it closes, and is freeing the function.
    unsafe { (*owned_by(state)).native.destroy(proto) }
}

unsafe extern "C" fn close(state: *mut lua_State) {
    // SAFETY: Luau calls this once, after it has freed every object and before it frees the state.
    drop(unsafe { Rc::from_raw(owned_by(state)) });
}

impl Owned {
    /// # Safety
    /// `state` is a main thread that `layout` has accepted. It outlives the result, and any `Holdings`.
    pub unsafe fn install(state: *mut lua_State) -> Rc<Self> {
        // SAFETY: the caller's promise; and these are the hooks that `NativeCode` asks for.
        unsafe {
            let owned =
                Rc::new(Self { native: NativeCode::new(state), payloads: Payloads::default() });
            ffi::lua_setthreaddata(state, Rc::into_raw(owned.clone()).cast_mut().cast());
            let execution = layout::execution(state);
            (*execution).close = Some(close);
            (*execution).destroy = Some(destroy);
            owned
        }
    }

    /// Takes from Luau the duty to release all that its objects own now. `references` are this VM's.
    pub fn adopt(&self, references: &References) -> Result<Holdings, CheckpointError> {
        let (slots, mut protos, mut userdata) = (references.slots()?, Vec::new(), Vec::new());
        // SAFETY: `slots` has found that no Lua is running, and the walk finds every owner.
        unsafe {
            for owner in layout::owners(references.main) {
                match owner {
                    Owner::Native(proto) => protos.push(proto),
                    Owner::Payload(object) => userdata.push(object),
                }
            }
            let payloads = self.payloads.adopt(references, &slots, userdata)?;
            let codes = self.native.adopt(&protos);
            self.native.replace_full_generator();
            Ok(Holdings { codes, payloads })
        }
    }

    /// # Safety
    /// Just after `adopt`, the blocks have become those that had `holdings`, and mlua may be used.
    pub unsafe fn restore(&self, holdings: &Holdings) {
        // SAFETY: the caller's promise.
        unsafe {
            self.native.restore(&holdings.codes);
            self.payloads.restore(&holdings.payloads);
        }
    }
}
