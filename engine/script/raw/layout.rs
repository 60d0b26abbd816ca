//! Luau's objects as they lie in memory, for the few loops in which its C API would cost more than
//! the scripts do, and for what that API cannot reach.
//! `Cargo.toml` pins the release of Luau that this describes.
//!
//! Objects never move, and none is freed while Lua runs, since the engine collects only between
//! ticks. But a table's values move as it grows, so a reference to one borrows the `CallFrame`, which
//! keeps Lua from running. For the same reason no write here needs the collector's barriers.
#![allow(unsafe_code)]

pub mod call_frame;
mod check;
pub mod collection;
mod functions;
mod objects;
mod view;

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;
use mlua::ffi;

pub use self::check::holds;
pub use self::functions::{Closure, Proto};
pub use self::objects::{Object, Place};
pub use self::view::View;
use super::layout::call_frame::CallFrame;

/// The tag that a collection gives to a key whose value is nil.
const DEAD_KEY: c_int = 14;
/// The tag of a closure's upvalue that leads to a variable, and is not the value itself.
const UPVALUE: c_int = 16;
/// A key's tag shares a word with the distance to the next node of its chain.
const TAG_BITS: u32 = 4;
const TAG_MASK: c_int = (1 << TAG_BITS) - 1;

const _: () = assert!(cfg!(target_endian = "little"), "the bit fields lie otherwise");

#[repr(C)]
#[derive(Clone, Copy)]
union Payload {
    object: *const c_void,
    number: f64,
    flag: c_int,
}

/// `TValue`, and `TKey`. Its object lasts for `'lua`.
#[repr(C)]
#[derive(Clone)]
pub struct Value<'lua> {
    payload: Cell<Payload>,
    extra: c_int,
    tag: Cell<c_int>,
    objects: PhantomData<&'lua ()>,
}

/// `LuaNode`.
#[repr(C)]
pub struct Node<'lua> {
    value: Value<'lua>,
    key: Value<'lua>,
}

/// `LuaTable`, up to its nodes.
#[repr(C)]
pub struct Table<'lua> {
    flags: Cell<[u8; 6]>,
    node_bits: Cell<u8>,
    /// The low bits of the number of nodes, less one.
    node_mask: Cell<u8>,
    items: Cell<c_int>,
    last_free: Cell<c_int>,
    metatable: Cell<*const c_void>,
    array: Cell<*const Value<'lua>>,
    nodes: Cell<*const Node<'lua>>,
}

/// `TString`, whose bytes follow.
#[repr(C)]
pub struct Text {
    flags: Cell<[u16; 3]>,
    next: Cell<*const c_void>,
    hash: u32,
    length: u32,
}

/// `LuauBuffer`, whose bytes follow.
#[repr(C)]
struct Buffer {
    flags: Cell<[u8; 3]>,
    bytes: u32,
}

/// `lua_State`, up to its calls.
#[repr(C)]
pub struct Thread<'lua> {
    flags: Cell<[u8; 7]>,
    pub top: Cell<*mut Value<'lua>>,
    pub base: Cell<*mut Value<'lua>>,
    global: Cell<*const c_void>,
    pub call: Cell<*const Call<'lua>>,
    stack_last: Cell<*const c_void>,
    pub stack: Cell<*mut Value<'lua>>,
    last_call: Cell<*const c_void>,
    pub first_call: Cell<*const Call<'lua>>,
}

/// `CallInfo`.
#[repr(C)]
pub struct Call<'lua> {
    base: *const Value<'lua>,
    function: *const Value<'lua>,
    rest: [*const c_void; 3],
    /// How many its caller takes, or `LUA_MULTRET`.
    results: c_int,
    flags: c_int,
}

/// A key that is looked up in many tables of one shape, and the node in which it was last found.
pub struct Key<'lua> {
    text: &'lua Text,
    node: Cell<u8>,
}

impl<'lua> Value<'lua> {
    #[inline]
    pub fn of_number(number: f64) -> Self {
        let (payload, tag) = (Cell::new(Payload { number }), Cell::new(ffi::LUA_TNUMBER));
        Self { payload, extra: 0, tag, objects: PhantomData }
    }

    /// Where its object lies, if it is one.
    #[inline]
    pub fn address(&self) -> *const c_void {
        // SAFETY: any bits are a valid pointer to hold.
        unsafe { self.payload.get().object }
    }

    #[inline]
    fn object<T>(&self, tag: c_int) -> Option<&'lua T> {
        // SAFETY: a value with this tag points to such an object, whose changing parts are cells.
        (self.tag.get() == tag).then(|| unsafe { &*self.address().cast() })
    }

    #[inline]
    pub fn number(&self) -> Option<f64> {
        // SAFETY: any bits are a valid number.
        (self.tag.get() == ffi::LUA_TNUMBER).then(|| unsafe { self.payload.get().number })
    }

    #[inline]
    pub fn table(&self) -> Option<&'lua Table<'lua>> {
        self.object(ffi::LUA_TTABLE)
    }

    pub fn key(&self) -> Option<Key<'lua>> {
        self.object(ffi::LUA_TSTRING).map(|text| Key { text, node: Cell::new(0) })
    }

    #[inline]
    pub fn thread(&self) -> Option<&'lua Thread<'lua>> {
        self.object(ffi::LUA_TTHREAD)
    }

    #[inline]
    pub fn buffer<T: Pod>(&self) -> Option<&'lua [Cell<T>]> {
        const { assert!(align_of::<T>() <= 4) };
        let count = self.object::<Buffer>(ffi::LUA_TBUFFER)?.bytes as usize / size_of::<T>();
        let start = self.address().cast::<Buffer>().wrapping_add(1);
        // SAFETY: that many bytes follow the header, aligned for `T`, and any bytes are a valid `T`.
        Some(unsafe { std::slice::from_raw_parts(start.cast(), count) })
    }

    #[inline]
    pub fn set_number(&self, number: f64) {
        self.payload.set(Payload { number });
        self.tag.set(ffi::LUA_TNUMBER);
    }

    #[inline]
    pub fn set_nil(&self) {
        self.tag.set(ffi::LUA_TNIL);
    }
}

/// Whether a block that is growing from so many bytes is a thread's stack of values or of calls.
///
/// # Safety
/// The thread is live.
pub unsafe fn is_stack(state: *mut ffi::lua_State, bytes: usize) -> bool {
    /// The values that lie past `stack_last`.
    const SPARE: usize = 5;
    // SAFETY: the caller's promise.
    let thread = unsafe { &*state.cast::<Thread>() };
    let values = thread.stack_last.get().addr() - thread.stack.get().addr();
    let calls = thread.last_call.get().addr() - thread.first_call.get().addr();
    bytes == values + SPARE * size_of::<Value>() || bytes == calls + size_of::<Call>()
}

impl Node<'_> {
    #[inline]
    fn has(&self, key: &Key) -> bool {
        self.key.tag.get() & TAG_MASK == ffi::LUA_TSTRING
            && std::ptr::addr_eq(self.key.address(), key.text)
    }
}

impl<'lua> Table<'lua> {
    /// Counted from 1. A list with no holes lies wholly in the array.
    #[inline]
    pub fn item<'a>(&self, _: &'a CallFrame, index: usize) -> Option<&'a Value<'lua>> {
        let at = index.wrapping_sub(1);
        // SAFETY: the array has `items` values.
        (at < self.items.get() as u32 as usize).then(|| unsafe { &*self.array.get().add(at) })
    }

    #[inline]
    pub fn node_memory(&self) -> Range<*const Node<'lua>> {
        self.nodes.get()..self.nodes.get().wrapping_add(1 << self.node_bits.get())
    }

    #[inline]
    fn nodes<'a>(&self, _: &'a CallFrame) -> &'a [Node<'lua>] {
        // SAFETY: there are always that many.
        unsafe { std::slice::from_raw_parts(self.nodes.get(), 1 << self.node_bits.get()) }
    }

    /// Whether any key is a number, a string or a boolean.
    pub fn has_plain_keys(&self, frame: &CallFrame) -> bool {
        let is_set = |value: &Value| value.tag.get() != ffi::LUA_TNIL;
        let is_plain = |node: &Node| node.key.tag.get() & TAG_MASK < ffi::LUA_TTABLE;
        (1..).map_while(|index| self.item(frame, index)).any(is_set)
            || self.nodes(frame).iter().any(|node| is_plain(node) & is_set(&node.value))
    }

    /// The place of a key's value, which may hold nil. `None` if adding it is a job for Lua.
    #[inline(always)]
    pub fn field<'a>(&self, _: &'a CallFrame, key: &Key) -> Option<&'a Value<'lua>> {
        // SAFETY: the frame keeps Lua from running.
        unsafe { self.node_of(key) }.map(|node| &node.value)
    }

    /// # Safety
    /// No Lua runs during `'a`.
    #[inline(always)]
    unsafe fn node_of<'a>(&self, key: &Key) -> Option<&'a Node<'lua>> {
        // SAFETY: the mask keeps it among the nodes, of which there are always that many.
        unsafe {
            let guess = &*self.nodes.get().add((key.node.get() & self.node_mask.get()).into());
            if guess.has(key) {
                return Some(guess);
            }
            search(std::slice::from_raw_parts(self.nodes.get(), 1 << self.node_bits.get()), key)
        }
    }
}

#[cold]
#[inline(never)]
fn search<'a, 'lua>(nodes: &'a [Node<'lua>], key: &Key) -> Option<&'a Node<'lua>> {
    let next = |at: &usize| match nodes[*at].key.tag.get() >> TAG_BITS {
        0 => None,
        step => at.checked_add_signed(step as isize),
    };
    let mut chain = std::iter::successors(Some(key.text.hash as usize % nodes.len()), next);
    let at = chain.find(|at| nodes[*at].has(key))?;
    key.node.set(at as u8);
    Some(&nodes[at])
}
