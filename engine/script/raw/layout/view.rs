//! Reads and changes Luau's values for kernels. Each is copied out, so nothing here borrows a
//! place that Lua could move, and what it refers to lasts until the next collection.

use std::cell::Cell;

use bytemuck::Pod;
use mlua::ffi;

use super::{Closure, Key, Node, Payload, Proto, TAG_MASK, Table, Text, Value};

/// The wide tag keeps a copy to two whole words.
#[derive(Clone, Copy)]
#[repr(usize)]
pub enum View<'lua> {
    Nil,
    Flag(bool),
    Number(f64),
    Text(&'lua Text),
    Table(&'lua Table<'lua>),
    Function(&'lua Closure<'lua>),
    Other,
}

impl<'lua> View<'lua> {
    #[inline(always)]
    pub fn number(self) -> Option<f64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    #[inline(always)]
    pub fn table(self) -> Option<&'lua Table<'lua>> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    pub fn function(self) -> Option<&'lua Closure<'lua>> {
        if let Self::Function(function) = self { Some(function) } else { None }
    }

    pub fn key(self) -> Option<Key<'lua>> {
        if let Self::Text(text) = self { Some(Key { text, node: Cell::new(0) }) } else { None }
    }

    /// Where its object lies, or 0.
    #[inline(always)]
    pub fn address(self) -> usize {
        match self {
            Self::Text(text) => std::ptr::from_ref(text).addr(),
            Self::Table(table) => std::ptr::from_ref(table).addr(),
            Self::Function(function) => std::ptr::from_ref(function).addr(),
            _ => 0,
        }
    }
}

impl<'lua> Value<'lua> {
    #[inline(always)]
    pub(super) fn view(&self) -> View<'lua> {
        if let Some(number) = self.number() {
            return View::Number(number);
        }
        let view = match self.tag.get() {
            ffi::LUA_TNIL => Some(View::Nil),
            // SAFETY: any bits are a valid integer.
            ffi::LUA_TBOOLEAN => Some(View::Flag(unsafe { self.payload.get().flag } != 0)),
            ffi::LUA_TSTRING => self.object(ffi::LUA_TSTRING).map(View::Text),
            ffi::LUA_TTABLE => self.table().map(View::Table),
            _ => self.object(ffi::LUA_TFUNCTION).map(View::Function),
        };
        view.unwrap_or(View::Other)
    }

    #[inline(always)]
    fn set(&self, view: View<'lua>) {
        let object = |address: *const ()| Payload { object: address.cast() };
        let (tag, payload) = match view {
            View::Nil | View::Other => return self.set_nil(),
            View::Number(number) => return self.set_number(number),
            // All of the payload is written, and Luau reads its low half.
            View::Flag(flag) => {
                (ffi::LUA_TBOOLEAN, Payload { number: f64::from_bits(flag.into()) })
            }
            View::Text(text) => (ffi::LUA_TSTRING, object(std::ptr::from_ref(text).cast())),
            View::Table(table) => (ffi::LUA_TTABLE, object(std::ptr::from_ref(table).cast())),
            View::Function(it) => (ffi::LUA_TFUNCTION, object(std::ptr::from_ref(it).cast())),
        };
        self.payload.set(payload);
        self.tag.set(tag);
    }
}

impl<'lua> Table<'lua> {
    pub fn of(table: &'lua mlua::Table) -> &'lua Self {
        // SAFETY: a table's pointer is its `LuaTable`, which the reference keeps alive.
        unsafe { &*table.to_pointer().cast() }
    }

    pub fn metatable(&self) -> Option<&'lua Self> {
        // SAFETY: it is null, or a table that this one keeps alive.
        unsafe { self.metatable.get().cast::<Self>().as_ref() }
    }

    #[inline(always)]
    fn with_item<R>(&self, index: usize, act: impl FnOnce(&Value<'lua>) -> R) -> Option<R> {
        let at = index.wrapping_sub(1);
        // SAFETY: the array has `items` values, and no `act` runs Lua.
        (at < self.items.get() as u32 as usize).then(|| act(unsafe { &*self.array.get().add(at) }))
    }

    #[inline(always)]
    fn with_field<R>(&self, key: &Key, act: impl FnOnce(&Value<'lua>) -> R) -> Option<R> {
        // SAFETY: no `act` runs Lua.
        unsafe { self.node_of(key) }.map(|node: &Node<'lua>| act(&node.value))
    }

    /// Counted from 1. It is nil beyond the array, in which a list with no holes lies wholly.
    #[inline(always)]
    pub fn at(&self, index: usize) -> View<'lua> {
        self.with_item(index, Value::view).unwrap_or(View::Nil)
    }

    /// The same, for the runtime's lists of whole numbers.
    #[inline(always)]
    pub fn integer_at(&self, index: usize) -> Option<usize> {
        self.with_item(index, Value::number)?.map(|number| number as i64 as usize)
    }

    /// The address of what one of the runtime's lists holds, for comparing with an object's.
    #[inline(always)]
    pub fn address_at(&self, index: usize) -> Option<usize> {
        self.with_item(index, |value| {
            (value.tag.get() >= ffi::LUA_TSTRING).then(|| value.address().addr())
        })?
    }

    pub fn buffer_at<T: Pod>(&self, index: usize) -> Option<&'lua [Cell<T>]> {
        self.with_item(index, Value::buffer)?
    }

    /// It does nothing beyond the array.
    #[inline(always)]
    pub fn set_at(&self, index: usize, value: View<'lua>) {
        self.with_item(index, |place| place.set(value));
    }

    #[inline(always)]
    pub fn get(&self, key: &Key) -> View<'lua> {
        self.with_field(key, Value::view).unwrap_or(View::Nil)
    }

    #[inline(always)]
    pub fn number(&self, key: &Key) -> Option<f64> {
        self.with_field(key, Value::number)?
    }

    /// Each key that has a value outside the array, as a string if it is one.
    pub fn keys(&self) -> Vec<Option<&'lua Text>> {
        // SAFETY: there are always that many nodes, and no Lua runs here.
        let nodes =
            unsafe { std::slice::from_raw_parts(self.nodes.get(), 1 << self.node_bits.get()) };
        let text_of = |node: &Node| {
            let is_text = node.key.tag.get() & TAG_MASK == ffi::LUA_TSTRING;
            // SAFETY: a key with this tag, and with a value, points to a string.
            is_text.then(|| unsafe { &*node.key.address().cast::<Text>() })
        };
        nodes.iter().filter(|node| node.value.tag.get() != ffi::LUA_TNIL).map(text_of).collect()
    }

    /// How many keys it could hold outside the array.
    pub fn room(&self) -> usize {
        1 << self.node_bits.get()
    }

    /// How many items it has, if they begin its array and it holds nothing else.
    pub fn count_items(&self) -> Option<usize> {
        let is_set = |index| self.with_item(index, |item| item.tag.get() != ffi::LUA_TNIL);
        let count = (1..).take_while(|index| is_set(*index) == Some(true)).count();
        let has_more = (count + 1..).map_while(is_set).any(|is_set| is_set);
        (!has_more && self.keys().is_empty()).then_some(count)
    }

    /// Whether a key has no value but still has its node, so that setting it would move no other.
    #[inline(always)]
    pub fn has_room_for(&self, key: &Key) -> bool {
        self.with_field(key, |value| value.tag.get() == ffi::LUA_TNIL) == Some(true)
    }

    /// It does nothing if the key has no node.
    #[inline(always)]
    pub fn replace(&self, key: &Key, value: View<'lua>) {
        self.with_field(key, |place| place.set(value));
    }
}

impl<'lua> Closure<'lua> {
    pub fn upvalue(&self, index: usize) -> View<'lua> {
        let view =
            |upvalue: &Value<'lua>| upvalue.variable().map_or(upvalue, |it| it.value()).view();
        self.upvalues().get(index).map_or(View::Other, view)
    }

    pub fn globals(&self) -> View<'lua> {
        // SAFETY: a function keeps its globals alive.
        View::Table(unsafe { &*self.environment().cast() })
    }
}

impl<'lua> Proto<'lua> {
    pub fn constant(&self, index: usize) -> View<'lua> {
        self.constants().get(index).map_or(View::Other, Value::view)
    }
}
