//! A Luau buffer that Rust reads and writes in place.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ptr::NonNull;

use bytemuck::Pod;
use mlua::{Buffer, Lua, ffi};

pub struct SharedBuffer<T> {
    cells: NonNull<[Cell<T>]>,
    /// Keeps the memory from being collected, and freed with the VM.
    _owners: Option<(Buffer, Lua)>,
}

impl<T: Pod> Default for SharedBuffer<T> {
    fn default() -> Self {
        Self { cells: NonNull::slice_from_raw_parts(NonNull::dangling(), 0), _owners: None }
    }
}

impl<T: Pod> SharedBuffer<T> {
    pub fn new(lua: &Lua, buffer: Buffer) -> mlua::Result<Self> {
        let (mut start, mut bytes) = (std::ptr::null_mut(), 0);
        // SAFETY: the one argument on the stack is a buffer.
        unsafe {
            lua.exec_raw::<()>(&buffer, |state| {
                start = ffi::lua_tobuffer(state, -1, &raw mut bytes)
            })?
        };
        let start = NonNull::new(start.cast::<Cell<T>>()).filter(|start| start.is_aligned());
        let start = start.ok_or_else(|| mlua::Error::runtime("the buffer is not aligned"))?;
        let cells = NonNull::slice_from_raw_parts(start, bytes / size_of::<T>());
        Ok(Self { cells, _owners: Some((buffer, lua.clone())) })
    }

    #[inline]
    pub fn cells(&self) -> &[Cell<T>] {
        // SAFETY: Luau never moves or resizes a buffer, and `_owners` keeps this one. Any bytes are
        // a valid `T`, and cells allow Lua, which runs on this thread, to write to them.
        unsafe { self.cells.as_ref() }
    }
}
