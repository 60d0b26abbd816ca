//! Native code, which lies outside Luau's blocks and has to last while any checkpoint may run it.
//!
//! A code generator never reuses its pages, and stops at 256 MB, so a VM that compiles and restores
//! without end would fill one. The VM is given a new generator from time to time instead, and an
//! old one is closed with the last of its functions. Code runs alike under any generator: all that
//! it takes from the current one is a table of the VM's functions, and the way in and out.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::rc::Rc;

use mlua::ffi::{self, lua_State};
use rustc_hash::FxHashMap;

use super::layout::{self, Execution, Proto};

/// A generator is replaced once its code spans so many bytes.
const GENERATOR_BYTES: usize = 1 << 20;

struct Generator {
    state: *mut lua_State,
    /// As Luau set them when it made this generator.
    callbacks: Execution,
    /// The lowest and the highest address at which its functions have been seen to begin.
    span: Cell<(usize, usize)>,
}

/// One function's.
pub struct Code {
    native: *mut c_void,
    generator: Rc<Generator>,
}

/// By `Proto::native`, which is not reused until the code is released.
pub type Codes = Rc<FxHashMap<*mut c_void, Rc<Code>>>;

pub struct NativeCode {
    /// What the VM had at the last save or restore. Any other code is of the current generator, and
    /// is still Luau's to release.
    adopted: RefCell<Codes>,
    generator: RefCell<Rc<Generator>>,
}

impl Generator {
    /// # Safety
    /// Luau's own callbacks are in the state, which outlives the result. Nothing else closes them.
    unsafe fn of(state: *mut lua_State) -> Rc<Self> {
        // SAFETY: the caller's promise.
        let callbacks = unsafe { *layout::execution(state) };
        Rc::new(Self { state, callbacks, span: Cell::new((usize::MAX, 0)) })
    }

    fn note(&self, proto: &Proto) {
        self.span.update(|(low, high)| (low.min(proto.entry), high.max(proto.entry)));
    }

    /// Luau's callbacks act on whichever generator they find in the state.
    fn while_current(&self, run: impl FnOnce()) {
        // SAFETY: the state is live, and `run` runs no Lua.
        unsafe {
            let current = layout::execution(self.state).replace(self.callbacks);
            run();
            layout::execution(self.state).write(current);
        }
    }

    /// # Safety
    /// The code is this generator's, can never run again, and is released only this once.
    unsafe fn release(&self, proto: *mut Proto) {
        if let Some(destroy) = self.callbacks.destroy {
            // SAFETY: the caller's promise. Luau touches no field that `Proto` lacks.
            self.while_current(|| unsafe { destroy(self.state, proto) });
        }
    }
}

impl Drop for Generator {
    fn drop(&mut self) {
        if let Some(close) = self.callbacks.close {
            // SAFETY: each `Code` holds its generator, and so does the VM while it may compile.
            self.while_current(|| unsafe { close(self.state) });
        }
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        let mut proto = Proto::default();
        proto.native = self.native;
        // SAFETY: neither the VM nor a checkpoint has it now, and Luau was kept from releasing it.
        unsafe { self.generator.release(&raw mut proto) }
    }
}

impl NativeCode {
    /// # Safety
    /// The state outlives the result and all that it adopts. Luau's `close` is never called, and
    /// its `destroy` leads to the one here.
    pub unsafe fn new(state: *mut lua_State) -> Self {
        // SAFETY: the caller's promise.
        let generator = RefCell::new(unsafe { Generator::of(state) });
        Self { adopted: RefCell::default(), generator }
    }

    /// # Safety
    /// Luau is freeing this function, which has native code.
    pub unsafe fn destroy(&self, proto: *mut Proto) {
        // SAFETY: the caller's promise, and no checkpoint has code that is not adopted.
        unsafe {
            if !self.adopted.borrow().contains_key(&(*proto).native) {
                let generator = self.generator.borrow();
                generator.note(&*proto);
                generator.release(proto);
            }
        }
    }

    /// Takes from Luau the duty to release these functions' code, and lets go of any other.
    ///
    /// # Safety
    /// They are all of the VM's functions that have native code, and no Lua is running.
    pub unsafe fn adopt(&self, protos: &[*mut Proto]) -> Codes {
        // SAFETY: the caller's promise.
        let protos = || protos.iter().map(|proto| unsafe { &**proto });
        let (known, generator) = (self.adopted.borrow().clone(), self.generator.borrow().clone());
        if protos().len() == known.len() && protos().all(|it| known.contains_key(&it.native)) {
            return known;
        }
        let code_of = |proto: &Proto| {
            known.get(&proto.native).cloned().unwrap_or_else(|| {
                generator.note(proto);
                Rc::new(Code { native: proto.native, generator: generator.clone() })
            })
        };
        let codes = Rc::new(protos().map(|proto| (proto.native, code_of(proto))).collect());
        self.adopted.replace(Rc::clone(&codes));
        codes
    }

    /// # Safety
    /// No Lua is running, and all of the VM's code is adopted.
    pub unsafe fn replace_full_generator(&self) {
        let old = self.generator.borrow().clone();
        let (low, high) = old.span.get();
        if high.saturating_sub(low) < GENERATOR_BYTES {
            return;
        }
        // SAFETY: the caller's promise. Luau sets its callbacks only if it succeeds.
        unsafe {
            let execution = layout::execution(old.state);
            let ours = *execution;
            #[cfg(not(target_os = "emscripten"))]
            ffi::luau_codegen_create(old.state);
            if (*execution).generator != ours.generator {
                self.generator.replace(Generator::of(old.state));
                ((*execution).close, (*execution).destroy) = (ours.close, ours.destroy);
            }
        }
    }

    /// # Safety
    /// The VM's code was all adopted, and its blocks have just become those that had `codes`.
    pub unsafe fn restore(&self, codes: &Codes) {
        let generator = self.generator.borrow().clone();
        // SAFETY: the state is live. The generator that it had then may have been closed since.
        unsafe { (*layout::execution(generator.state)).generator = generator.callbacks.generator };
        self.adopted.replace(codes.clone());
    }
}
