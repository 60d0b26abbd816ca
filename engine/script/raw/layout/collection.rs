//! Collects garbage in a way that no script can see.
//!
//! Luau's own collection shows twice. A deleted key keeps its node, and takes it again if it comes
//! back, but only until a collection gives the node up; that changes the order of `pairs`. And weak
//! tables lose their entries.

use std::cell::Cell;
use std::ffi::{c_int, c_void};

use mlua::{Lua, LuaString, ffi};

use super::functions::slice;
use super::{DEAD_KEY, Node, Payload, TAG_MASK, Table, Text, Thread};

const SIZE_CLASSES: usize = 40;
/// The stage that ends the marking, as the interrupt is told of it.
const ATOMIC_STAGE: c_int = 3;
/// In kilobytes. Luau multiplies the bytes by 200 in 32 bits.
const LARGEST_STEP: c_int = 8 << 10;
/// The bits that marking clears in an object's colour.
const WHITE: u8 = 0b11;
/// The bit with which a metatable remembers that it has no `__mode`.
const LACKS_MODE: u8 = 1 << 2;

/// What a collection takes, besides what nothing leads to.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Nothing that a script could miss.
    Invisible,
    /// What only scripts' weak tables lead to.
    WeakEntries,
    /// That, and the strings that are only deleted keys, as Luau's own does.
    Everything,
}

/// `CommonHeader`, and the byte after it.
#[repr(C)]
struct Header {
    tag: u8,
    colour: Cell<u8>,
    category: u8,
    /// Only in a table: the metamethods that it is known to lack.
    lacks: Cell<u8>,
}

/// `global_State`, up to the name `__mode`.
#[repr(C)]
struct Global {
    strings: *const c_void,
    string_counts: [u32; 2],
    allocator: [*const c_void; 2],
    stage: [u8; 2],
    gray_lists: [*const c_void; 3],
    threshold: usize,
    bytes: usize,
    pace: [c_int; 3],
    free_pages: [*const Page; 2 * SIZE_CLASSES + 1],
    object_pages: *const Page,
    swept_page: *const Page,
    main_thread: *const c_void,
    open_upvalues: UpvalueList,
    metatables_and_type_names: [*const c_void; 2 * DEAD_KEY as usize],
    index_names: [*const Text; 2],
    /// The key under which the collector looks for a table's weakness.
    mode_name: Cell<*const Text>,
}

/// `UpVal`.
#[repr(C)]
struct UpvalueList {
    header: [u8; 4],
    value: *const c_void,
    links: Links,
}

#[repr(C)]
union Links {
    open: [*const c_void; 3],
    closed: [f64; 2],
}

/// `lua_Page`, whose blocks follow. They are handed out from the last to the first.
#[repr(C)]
struct Page {
    links: [*const Page; 3],
    next: *const Page,
    bytes: c_int,
    block_bytes: c_int,
    free_list: *const c_void,
    /// Where the last of the blocks that have never been used begins.
    unused: c_int,
    busy_blocks: c_int,
    padding: [u8; if size_of::<usize>() == 8 { 8 } else { 12 }],
}

/// # Safety
/// `state` is live, and the result is not kept while Luau runs.
unsafe fn global<'a>(state: *mut ffi::lua_State) -> &'a Global {
    // SAFETY: the caller's promise.
    unsafe { &*(*state.cast::<Thread>()).global.get().cast() }
}

/// Goes through every table that has not been freed.
///
/// # Safety
/// `state` is live, no object is half made, and `visit` neither allocates nor frees.
unsafe fn for_each_table(state: *mut ffi::lua_State, mut visit: impl FnMut(&Header, &Table)) {
    // SAFETY: each page in the list holds blocks of one size, which begin with a tag even once freed.
    unsafe {
        let mut page = global(state).object_pages;
        while let Some(&Page { next, bytes, block_bytes, unused, .. }) = page.as_ref() {
            // A table is `Table` and one more pointer, which is a size class of its own.
            if block_bytes as usize == size_of::<Table>() + size_of::<usize>() {
                let last = bytes - size_of::<Page>() as c_int - block_bytes;
                for offset in (unused + block_bytes..=last).step_by(block_bytes as usize) {
                    let block = page.add(1).byte_add(offset as usize);
                    if c_int::from(*block.cast::<u8>()) == ffi::LUA_TTABLE {
                        visit(&*block.cast(), &*block.cast());
                    }
                }
            }
            page = next;
        }
    }
}

impl Table<'_> {
    /// The nodes of deleted keys that still point to their strings or objects.
    fn deleted_keys(&self) -> impl Iterator<Item = &Node<'_>> {
        // SAFETY: there are always that many, and the caller lets no Lua run.
        let nodes = unsafe { slice(self.nodes.get(), 1 << self.node_bits.get()) };
        nodes.iter().filter(|node| {
            node.value.tag.get() == ffi::LUA_TNIL
                && node.key.tag.get() & TAG_MASK >= ffi::LUA_TSTRING
                && !node.key.address().is_null()
        })
    }
}

impl Node<'_> {
    fn set_key_tag(&self, tag: c_int) {
        self.key.tag.update(|word| word & !TAG_MASK | tag);
    }

    fn give_up(&self) {
        self.key.payload.set(Payload { object: std::ptr::null() });
        self.set_key_tag(DEAD_KEY);
    }
}

/// Between marking and sweeping, gives deleted string keys their nodes back, and keeps the strings.
unsafe extern "C-unwind" fn keep_keys<const ALL: bool>(state: *mut ffi::lua_State, stage: c_int) {
    if stage != ATOMIC_STAGE {
        return;
    }
    // SAFETY: nothing has been swept yet, and each earlier collection has left every deleted key
    // either null or pointing to a string that it kept. A string holds nothing more to mark.
    unsafe {
        for_each_table(state, |header, table| {
            if header.colour.get() & WHITE != 0 {
                return;
            }
            for node in table.deleted_keys() {
                let key = &*node.key.address().cast::<Header>();
                if c_int::from(key.tag) == ffi::LUA_TSTRING
                    && (ALL || key.colour.get() & WHITE == 0)
                {
                    key.colour.update(|colour| colour & !WHITE);
                    node.set_key_tag(ffi::LUA_TSTRING);
                } else {
                    node.give_up();
                }
            }
        });
    }
}

/// Ends whatever Luau's own collector has begun in a new VM. From then on only `collect` may collect.
pub fn take_over(lua: &Lua) -> mlua::Result<()> {
    lua.gc_collect()?;
    lua.gc_stop();
    // SAFETY: the state is live and at rest.
    unsafe {
        lua.exec_raw((), |state| {
            ffi::lua_gc(state, ffi::LUA_GCSETSTEPSIZE, LARGEST_STEP);
            for_each_table(state, |_, table| table.deleted_keys().for_each(Node::give_up));
        })
    }
}

/// Luau's API points to a string's bytes, which follow it.
fn text_of(string: &LuaString) -> *const Text {
    string.to_pointer().cast::<Text>().wrapping_sub(1)
}

/// A whole collection. If it is invisible, a metatable's `other_mode` counts in place of `__mode`.
pub fn collect(lua: &Lua, reach: Reach, other_mode: &LuaString) -> mlua::Result<()> {
    let hook = if reach == Reach::Everything { keep_keys::<false> } else { keep_keys::<true> };
    // SAFETY: the state is live and at rest. Only the collector reads `__mode`, which Luau never
    // frees, and a step raises no error, so the name and the interrupt are put back.
    unsafe {
        lua.exec_raw((), |state| {
            let mode_name = global(state).mode_name.get();
            if reach == Reach::Invisible {
                global(state).mode_name.set(text_of(other_mode));
            } else {
                for_each_table(state, |header, _| header.lacks.update(|it| it & !LACKS_MODE));
            }
            let callbacks = ffi::lua_callbacks(state);
            let interrupt = (*callbacks).interrupt.replace(hook);
            while ffi::lua_gc(state, ffi::LUA_GCSTEP, 0) == 0 {}
            ffi::lua_gc(state, ffi::LUA_GCSTOP, 0);
            (*callbacks).interrupt = interrupt;
            global(state).mode_name.set(mode_name);
        })
    }
}

/// Whether the pages are found where they should be, and hold this table.
pub(super) fn pages_hold(lua: &Lua, sample: &mlua::Table) -> mlua::Result<bool> {
    let (sample, mode, mut holds) = (sample.to_pointer(), lua.create_string("__mode")?, false);
    // SAFETY: the pages are followed only once the fields on both sides of their list are as expected.
    unsafe {
        lua.exec_raw::<()>((), |state| {
            let global = global(state);
            if global.bytes == ffi::lua_totalbytes(state, -1)
                && global.main_thread == ffi::lua_mainthread(state).cast_const().cast()
                && global.mode_name.get() == text_of(&mode)
            {
                for_each_table(state, |_, table| holds |= std::ptr::addr_eq(table, sample));
            }
        })?;
    }
    Ok(holds)
}
