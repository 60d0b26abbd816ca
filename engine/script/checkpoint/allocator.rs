//! The allocator that takes the place of mlua's, and knows every block that the VM has.
//!
//! Luau carves small objects out of pages of 16 or 32 KB, so this is called rarely.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::ptr::{self, null_mut};
use std::rc::{Rc, Weak};

use mlua::Lua;
use mlua::ffi::lua_State;
use rustc_hash::FxHashMap;

use super::block::{Block, Chunk};
use super::layout;

/// mlua's `MemoryState`, which it goes on reading and writing through the allocator's context.
#[repr(C)]
#[derive(Clone)]
struct Meter {
    used: Cell<usize>,
    /// 0 for none.
    limit: Cell<usize>,
    ignores_limit: Cell<bool>,
    has_refused: Cell<bool>,
}

#[repr(C)]
pub struct Allocator {
    meter: Meter,
    blocks: RefCell<Blocks>,
    state: *mut lua_State,
    /// mlua's function, and its context.
    original: (*const c_void, *mut c_void),
}

#[derive(Default)]
struct Blocks {
    /// By address.
    in_use: FxHashMap<usize, Rc<Block>>,
    /// By size: those that only checkpoints hold. The VM may have them again, since a restore
    /// writes over whatever they hold.
    spare: FxHashMap<usize, Vec<Weak<Block>>>,
}

/// Every block that the VM had at one moment, and their bytes.
pub struct Memory {
    blocks: Vec<Rc<Block>>,
    chunks: Vec<Rc<Chunk>>,
    limit: usize,
}

impl Blocks {
    fn add(&mut self, block: Rc<Block>) -> *mut u8 {
        let start = block.start();
        block.is_in_use.set(true);
        self.in_use.insert(start.addr(), block);
        start
    }

    fn allocate(&mut self, size: usize) -> Option<*mut u8> {
        let pop = |spare: &mut Vec<Weak<Block>>| {
            std::iter::from_fn(|| spare.pop()).find_map(|block| block.upgrade())
        };
        let spare = self.spare.get_mut(&size).and_then(pop);
        Some(self.add(spare.or_else(|| Block::new(size).map(Rc::new))?))
    }

    fn free(&mut self, block: Rc<Block>) {
        block.is_in_use.set(false);
        if Rc::strong_count(&block) > 1 {
            self.spare.entry(block.size()).or_default().push(Rc::downgrade(&block));
        }
    }

    /// As C's `realloc`, but `None` for a failure.
    fn reallocate(&mut self, old: *mut u8, size: usize) -> Option<*mut u8> {
        let Some(mut block) = self.in_use.remove(&old.addr()) else {
            return if size == 0 { Some(null_mut()) } else { self.allocate(size) };
        };
        let new = if size == 0 {
            null_mut()
        } else if let Some(unshared) = Rc::get_mut(&mut block) {
            let resized = unshared.resize(size);
            let start = self.add(block);
            return resized.map(|()| start);
        } else if let Some(new) = self.allocate(size) {
            // SAFETY: they are two blocks, each of at least that size.
            unsafe { ptr::copy_nonoverlapping(old, new, size.min(block.size())) };
            new
        } else {
            self.add(block);
            return None;
        };
        self.free(block);
        Some(new)
    }

    /// Forgets the spare blocks that have been freed, or that a restore has put to use.
    fn prune(&mut self) {
        self.spare.retain(|_, spare| {
            spare.retain(|block| block.upgrade().is_some_and(|block| !block.is_in_use.get()));
            !spare.is_empty()
        });
    }
}

unsafe extern "C" fn allocate(
    context: *mut c_void,
    old: *mut c_void,
    old_size: usize,
    size: usize,
) -> *mut c_void {
    // SAFETY: an `Allocator` takes itself out of the VM before it goes.
    let Allocator { meter, blocks, .. } = unsafe { &*context.cast() };
    let used = (meter.used.get() - old_size).saturating_add(size);
    let is_over = size > old_size && meter.limit.get() != 0 && used > meter.limit.get();
    meter.has_refused.set(is_over && !meter.ignores_limit.get());
    if meter.has_refused.get() {
        return null_mut();
    }
    let new = blocks.borrow_mut().reallocate(old.cast(), size);
    new.inspect(|_| meter.used.set(used)).unwrap_or(null_mut()).cast()
}

impl Allocator {
    /// `None`, with nothing changed, if the VM's memory is not laid out as expected.
    ///
    /// # Safety
    /// `state` is the main thread of `lua`, which is not running, and which outlives the result.
    pub unsafe fn install(lua: &Lua, state: *mut lua_State) -> Option<Rc<Self>> {
        // SAFETY: `first_blocks` checks `Global`, and finds all that mlua has allocated and no more.
        // mlua's context is a `repr(C)` struct of the pinned release.
        unsafe {
            let found = layout::first_blocks(state, lua.used_memory())?;
            let global = layout::global(state);
            let meter = (*(*global).allocator.cast::<Meter>()).clone();
            if (meter.used.get(), meter.limit.get()) != (lua.used_memory(), 0) {
                return None;
            }
            let mut blocks = Blocks::default();
            for block in found.into_iter().filter_map(|(start, size)| Block::from_raw(start, size))
            {
                blocks.add(Rc::new(block));
            }
            let original = ((*global).allocate, (*global).allocator);
            let allocator = Rc::new(Self { meter, blocks: RefCell::new(blocks), state, original });
            (*global).allocate = allocate as *const c_void;
            (*global).allocator = Rc::as_ptr(&allocator).cast_mut().cast();
            Some(allocator)
        }
    }

    /// Lets no limit refuse what `run` allocates.
    pub fn without_limit<R>(&self, run: impl FnOnce() -> R) -> R {
        let limit = self.meter.limit.replace(0);
        let result = run();
        self.meter.limit.set(limit);
        result
    }

    pub fn save(&self) -> Memory {
        let mut blocks = self.blocks.borrow_mut();
        blocks.prune();
        let (blocks, mut chunks) = (Vec::from_iter(blocks.in_use.values().cloned()), Vec::new());
        blocks.iter().for_each(|block| block.save(&mut chunks));
        chunks.shrink_to_fit();
        Memory { blocks, chunks, limit: self.meter.limit.get() }
    }

    /// # Safety
    /// This allocator saved it, no Lua is running, and nothing outside the blocks goes on relying
    /// on what they hold now.
    pub unsafe fn restore(&self, memory: &Memory) {
        let (mut blocks, mut chunks) = (self.blocks.borrow_mut(), &memory.chunks[..]);
        for block in std::mem::take(&mut blocks.in_use).into_values() {
            blocks.free(block);
        }
        blocks.in_use.reserve(memory.blocks.len());
        for block in &memory.blocks {
            // SAFETY: the chunks are in the blocks' order, and this loop restores them all.
            unsafe { block.restore(&mut chunks) };
            blocks.add(block.clone());
        }
        blocks.prune();
        self.meter.used.set(memory.blocks.iter().map(|block| block.size()).sum());
        self.meter.limit.set(memory.limit);
    }
}

impl Drop for Allocator {
    /// Hands the blocks back to mlua, which closes the VM and frees its own context as it does.
    fn drop(&mut self) {
        for block in std::mem::take(&mut self.blocks.get_mut().in_use).into_values() {
            match Rc::try_unwrap(block) {
                Ok(block) => block.disown(),
                Err(shared) => std::mem::forget(shared),
            }
        }
        // SAFETY: the VM outlives this, and mlua's context is as `install` found it.
        unsafe {
            let global = layout::global(self.state);
            ((*global).allocate, (*global).allocator) = self.original;
            self.original.1.cast::<Meter>().write(self.meter.clone());
        }
    }
}

impl Memory {
    /// Its bytes, with each thing that is shared divided among those that hold it.
    pub fn size(&self) -> usize {
        let blocks = self.blocks.iter().map(|block| block.size() / Rc::strong_count(block));
        let chunks = self.chunks.iter().map(|chunk| chunk.size() / Rc::strong_count(chunk));
        blocks.chain(chunks).map(|share| share + size_of::<usize>()).sum()
    }
}
