//! Luau's allocator and its hooks for native code, as they lie in memory: `lstate.h` and `lmem.cpp`
//! of the release that `Cargo.toml` pins.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::ptr::{NonNull, null_mut};

use mlua::ffi::{self, lua_State};

/// Anything larger has a block to itself.
const LARGEST_IN_PAGE: usize = 1024;
const SIZE_CLASSES: usize = 40;
const PROTO: c_int = 15;
/// The tag of a userdata whose last bytes are its destructor.
const HAS_DESTRUCTOR: u8 = 128;

/// `TValue`.
#[repr(C)]
pub struct Value {
    payload: u64,
    extra: c_int,
    pub tag: c_int,
}

/// `lua_State`, up to its stack.
#[repr(C)]
pub struct Thread {
    flags: [u8; 7],
    pub top: *mut Value,
    base: *mut Value,
    global: *mut Global,
    call: *mut c_void,
    pub stack_last: *mut Value,
    pub stack: *mut Value,
}

/// `global_State`, up to its pages.
#[repr(C)]
pub struct Global {
    strings: *mut u8,
    string_count: u32,
    string_slots: u32,
    pub allocate: *const c_void,
    pub allocator: *mut c_void,
    collector: [usize; 6],
    pacing: [c_int; 3],
    pages_with_room: [*mut Page; SIZE_CLASSES],
    object_pages_with_room: [*mut Page; SIZE_CLASSES],
    debug_pages: *mut Page,
    object_pages: *mut Page,
}

/// `lua_Page`, whose slots follow. They are handed out from the last down.
#[repr(C)]
struct Page {
    previous_with_room: *mut Page,
    next_with_room: *mut Page,
    previous: *mut Page,
    next: *mut Page,
    size: c_int,
    slot_size: c_int,
    free_list: *mut c_void,
    next_unused: c_int,
    busy: c_int,
    padding: [u8; 16 - size_of::<usize>()],
}

/// `Udata`, whose payload follows.
#[repr(C, align(8))]
pub struct Userdata {
    flags: [u8; 3],
    tag: u8,
    pub bytes: c_int,
    pub metatable: *const c_void,
}

/// `Proto`, up to its native code.
#[repr(C)]
#[derive(Default)]
pub struct Proto {
    flags: [u8; 8],
    bytecode: [usize; 4],
    /// `execdata`, which is null for a function that is interpreted.
    pub native: *mut c_void,
    pub entry: usize,
}

/// `lua_ExecutionCallbacks`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Execution {
    pub generator: *mut c_void,
    pub close: Option<unsafe extern "C" fn(*mut lua_State)>,
    pub destroy: Option<unsafe extern "C" fn(*mut lua_State, *mut Proto)>,
    others: [*const c_void; 6],
}

/// An object that owns something outside Luau's blocks.
pub enum Owner {
    Native(*mut Proto),
    Payload(*mut Userdata),
}

/// # Safety
/// The state is live.
pub unsafe fn global(state: *mut lua_State) -> *mut Global {
    // SAFETY: the caller's promise.
    unsafe { (*state.cast::<Thread>()).global }
}

/// # Safety
/// The state is live.
pub unsafe fn execution(state: *mut lua_State) -> *mut Execution {
    // SAFETY: they follow the public callbacks, in the same struct.
    unsafe { ffi::lua_callbacks(state).add(1).cast() }
}

/// # Safety
/// `first` heads one of a live VM's lists, which does not change while the result is in use.
unsafe fn pages(first: *mut Page, next: fn(&Page) -> *mut Page) -> impl Iterator<Item = *mut Page> {
    // SAFETY: the caller's promise.
    let after = move |page: &NonNull<Page>| NonNull::new(next(unsafe { page.as_ref() }));
    std::iter::successors(NonNull::new(first), after).map(NonNull::as_ptr)
}

/// The size of the block that holds a main thread and its `Global`: the first that Luau asks for.
fn state_size() -> usize {
    unsafe extern "C" fn refuse(
        noted: *mut c_void,
        _: *mut c_void,
        _: usize,
        size: usize,
    ) -> *mut c_void {
        // SAFETY: it is the variable below.
        unsafe { noted.cast::<usize>().write(size) };
        null_mut()
    }
    let mut size = 0_usize;
    // SAFETY: Luau gives up at once, and keeps nothing.
    unsafe { ffi::lua_newstate(refuse, (&raw mut size).cast()) };
    size
}

/// The start and size of each block of a VM that is so new that none of its pages is full. `None`
/// unless what Luau's API vouches for is where it should be, and the blocks add up to `used`.
///
/// # Safety
/// `state` is the main thread of a live VM, which is not running.
pub unsafe fn first_blocks(state: *mut lua_State, used: usize) -> Option<Vec<(*mut u8, usize)>> {
    let (size, mut allocator) = (state_size(), null_mut());
    // SAFETY: `Global` is read once it is known to lie in the state's block, and its lists are
    // followed once the fields before them have been found in their places.
    let blocks = unsafe {
        let (global, allocate) = (global(state), ffi::lua_getallocf(state, &raw mut allocator));
        let lies_within = state.addr() < global.addr()
            && global.addr() + size_of::<Global>() < ffi::lua_callbacks(state).addr()
            && execution(state).addr() + size_of::<Execution>() < state.addr() + size;
        let global = lies_within.then(|| &*global)?;
        if (global.allocate, global.allocator) != (allocate as *const c_void, allocator) {
            return None;
        }
        let with_room = |first| pages(first, |page| page.next_with_room);
        let all = (global.pages_with_room.into_iter().flat_map(with_room))
            .chain(pages(global.object_pages, |page| page.next));
        let strings = (global.strings, global.string_slots as usize * size_of::<usize>());
        all.map(|page| (page.cast(), (*page).size as usize))
            .chain([(state.cast(), size)])
            .chain((strings.1 > LARGEST_IN_PAGE).then_some(strings))
            .collect::<Vec<_>>()
    };
    (blocks.iter().map(|(_, size)| size).sum::<usize>() == used).then_some(blocks)
}

/// Every function with native code and every userdata with a destructor, garbage included.
///
/// # Safety
/// The state is live, and `first_blocks` has accepted it.
pub unsafe fn owners(state: *mut lua_State) -> Vec<Owner> {
    let mut owners = Vec::new();
    // SAFETY: as Luau's `luaM_visitpage`. The first byte of each slot that has ever been handed out
    // is its object's type, or nil once it is free.
    unsafe {
        for page in pages((*global(state)).object_pages, |page| page.next) {
            let (slots, size) = (page.add(1).cast::<u8>(), (*page).slot_size as usize);
            let last = (*page).size as usize - size_of::<Page>() - size;
            let mut at = ((*page).next_unused + (*page).slot_size) as usize;
            while at <= last {
                let object = slots.add(at);
                match c_int::from(*object) {
                    PROTO if !(*object.cast::<Proto>()).native.is_null() => {
                        owners.push(Owner::Native(object.cast()));
                    }
                    ffi::LUA_TUSERDATA if (*object.cast::<Userdata>()).tag == HAS_DESTRUCTOR => {
                        owners.push(Owner::Payload(object.cast()));
                    }
                    _ => {}
                }
                at += size;
            }
        }
    }
    owners
}
