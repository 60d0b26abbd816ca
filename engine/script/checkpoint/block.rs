//! One allocation of Luau's, and copies of its bytes.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::ptr::{self, NonNull};
use std::rc::{Rc, Weak};

/// A block is copied in pieces of this size, so that checkpoints share those that have not changed.
const CHUNK_BYTES: usize = 4096;

unsafe extern "C" {
    fn memcmp(first: *const c_void, second: *const c_void, bytes: usize) -> c_int;
}

/// It keeps its address for as long as Luau or any checkpoint has it.
pub struct Block {
    start: NonNull<u8>,
    layout: Layout,
    /// Whether the VM has it now.
    pub is_in_use: Cell<bool>,
    /// What it held when it was last saved or restored.
    last_copy: RefCell<Vec<Weak<Chunk>>>,
}

/// Boxed, so that a weak reference does not keep the bytes.
pub struct Chunk(Box<[MaybeUninit<u8>]>);

/// As mlua's allocator lays blocks out, so that either can free the other's.
fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size, mlua::ffi::SYS_MIN_ALIGN).ok().filter(|_| size > 0)
}

impl Block {
    pub fn new(size: usize) -> Option<Self> {
        // SAFETY: the size is not 0, and nothing else has the new memory.
        unsafe { Self::from_raw(alloc::alloc(layout(size)?), size) }
    }

    /// # Safety
    /// mlua's allocator made it with this size, and will not free it.
    pub unsafe fn from_raw(start: *mut u8, size: usize) -> Option<Self> {
        let (start, layout) = (NonNull::new(start)?, layout(size)?);
        Some(Self { start, layout, is_in_use: Cell::new(true), last_copy: RefCell::default() })
    }

    /// Leaves it for mlua's allocator to free.
    pub fn disown(self) {
        self.last_copy.take();
        std::mem::forget(self);
    }

    pub fn start(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    pub fn size(&self) -> usize {
        self.layout.size()
    }

    /// It may move. `None` leaves it as it was.
    pub fn resize(&mut self, size: usize) -> Option<()> {
        let layout = layout(size)?;
        // SAFETY: it was allocated with its layout, and the new size is a valid one.
        self.start = NonNull::new(unsafe { alloc::realloc(self.start(), self.layout, size) })?;
        self.layout = layout;
        Some(())
    }

    /// Adds a copy of its bytes to `chunks`. `tests/checkpoints/valgrind.supp` names this function.
    #[inline(never)]
    pub fn save(&self, chunks: &mut Vec<Rc<Chunk>>) {
        let (mut last_copy, first) = (self.last_copy.borrow_mut(), chunks.len());
        // SAFETY: the memory is this block's, and Luau, which shares this thread, is not writing it.
        let bytes = unsafe { std::slice::from_raw_parts(self.start().cast(), self.size()) };
        chunks.extend(bytes.chunks(CHUNK_BYTES).enumerate().map(|(index, bytes)| {
            let last = last_copy.get(index).and_then(Weak::upgrade);
            last.filter(|last| last.holds(bytes)).unwrap_or_else(|| Rc::new(Chunk(bytes.into())))
        }));
        last_copy.clear();
        last_copy.extend(chunks[first..].iter().map(Rc::downgrade));
    }

    /// Takes its own copy off the front of `chunks`, and writes it back.
    ///
    /// # Safety
    /// That is what `save` added, and no Lua runs until every other block is of the same moment.
    pub unsafe fn restore(&self, chunks: &mut &[Rc<Chunk>]) {
        let own;
        (own, *chunks) = chunks.split_at(self.size().div_ceil(CHUNK_BYTES));
        for (index, chunk) in own.iter().enumerate() {
            // SAFETY: the chunk was copied from there, and a block that is shared is never resized.
            unsafe {
                let place = self.start().add(index * CHUNK_BYTES);
                ptr::copy_nonoverlapping(chunk.0.as_ptr(), place.cast(), chunk.0.len());
            }
        }
        let mut last_copy = self.last_copy.borrow_mut();
        last_copy.clear();
        last_copy.extend(own.iter().map(Rc::downgrade));
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: it was allocated with this layout, and neither Luau nor a checkpoint has it now.
        unsafe { alloc::dealloc(self.start(), self.layout) }
    }
}

impl Chunk {
    pub fn size(&self) -> usize {
        self.0.len()
    }

    fn holds(&self, bytes: &[MaybeUninit<u8>]) -> bool {
        if self.0.len() != bytes.len() {
            return false;
        }
        // SAFETY: both are that long. Some of the bytes are padding or have never been written, so
        // Rust may not compare them; C may, and whatever they hold can only cost a copy.
        unsafe { memcmp(self.0.as_ptr().cast(), bytes.as_ptr().cast(), bytes.len()) == 0 }
    }
}
