//! A Luau buffer that Rust reads and writes in place.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ptr::NonNull;

use bytemuck::Pod;
use mlua::{Buffer, Lua, ffi};

/// A restore of the VM to a time before it was made must be the end of it.
#[derive(Clone)]
pub struct SharedBuffer<T> {
    cells: NonNull<[Cell<T>]>,
    /// Keeps the memory from being freed with the VM.
    _vm: Option<Lua>,
}

impl<T: Pod> Default for SharedBuffer<T> {
    fn default() -> Self {
        Self { cells: NonNull::slice_from_raw_parts(NonNull::dangling(), 0), _vm: None }
    }
}

impl<T: Pod> SharedBuffer<T> {
    /// The buffer is never collected. The registry keeps it, since a checkpoint that held a handle
    /// would keep it in other timelines too.
    pub fn new(lua: &Lua, buffer: Buffer) -> mlua::Result<Self> {
        let (mut start, mut bytes) = (std::ptr::null_mut(), 0);
        // SAFETY: the one argument on the stack is a buffer.
        unsafe {
            lua.exec_raw::<()>(&buffer, |state| {
                start = ffi::lua_tobuffer(state, -1, &raw mut bytes);
                ffi::lua_rawsetp(state, ffi::LUA_REGISTRYINDEX, start);
            })?
        };
        let start = NonNull::new(start.cast::<Cell<T>>()).filter(|start| start.is_aligned());
        let start = start.ok_or_else(|| mlua::Error::runtime("the buffer is not aligned"))?;
        let cells = NonNull::slice_from_raw_parts(start, bytes / size_of::<T>());
        Ok(Self { cells, _vm: Some(lua.clone()) })
    }

    #[inline]
    pub fn cells(&self) -> &[Cell<T>] {
        // SAFETY: Luau never moves or resizes a buffer, and the registry keeps this one. Any bytes are
        // a valid `T`, and cells allow Lua, which runs on this thread, to write to them.
        unsafe { self.cells.as_ref() }
    }
}
