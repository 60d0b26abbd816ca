//! Luau's functions as they lie in memory: their code, and the variables that they have captured.

use std::cell::Cell;
use std::ffi::{c_int, c_void};

use mlua::ffi;

use super::{Table, Text, UPVALUE, Value};

/// `Closure`, up to its code. A Lua function's upvalues follow.
#[repr(C)]
pub struct Closure<'lua> {
    flags: Cell<[u8; 3]>,
    is_c: u8,
    upvalue_count: u8,
    stack_size: Cell<u8>,
    preload: Cell<u8>,
    gray_list: Cell<*const c_void>,
    environment: Cell<*const Table<'lua>>,
    proto: Cell<*const Proto<'lua>>,
}

/// A Lua function's `Closure`, whose upvalues are aligned as values are.
#[repr(C)]
struct LuaClosure<'lua>([*const c_void; HEAD_WORDS], LuaParts<'lua>);
#[repr(C)]
struct LuaParts<'lua>(*const c_void, [Value<'lua>; 0]);
/// A C function's.
#[repr(C)]
struct CClosure<'lua>([*const c_void; HEAD_WORDS], CParts<'lua>);
#[repr(C)]
struct CParts<'lua>([*const c_void; 3], [Value<'lua>; 0]);
const HEAD_WORDS: usize = std::mem::offset_of!(Closure, proto) / size_of::<usize>();

/// `UpVal`, up to the place of its value: on a stack, or within itself.
#[repr(C)]
pub struct Variable<'lua> {
    flags: Cell<[u8; 4]>,
    place: Cell<*const Value<'lua>>,
}

/// `Proto`, up to its id: the code of one function in a file.
#[repr(C)]
pub struct Proto<'lua> {
    flags: Cell<[u8; 3]>,
    upvalue_count: u8,
    pub parameter_count: u8,
    pub is_vararg: u8,
    pub stack_size: u8,
    more_flags: Cell<u8>,
    constants: *const Value<'lua>,
    code: *const u32,
    children: *const &'lua Proto<'lua>,
    native_code: Cell<[usize; 3]>,
    /// By word: how far its line is past that of its stretch of words.
    line_offsets: *const u8,
    stretch_lines: *const c_int,
    locals: *const Local<'lua>,
    upvalue_names: *const &'lua Text,
    source: Option<&'lua Text>,
    name: Option<&'lua Text>,
    unread: Cell<[usize; 4]>,
    code_size: c_int,
    child_count: c_int,
    local_count: c_int,
    upvalue_name_count: c_int,
    constant_count: c_int,
    line_bytes: c_int,
    stretch_bits: c_int,
    pub first_line: c_int,
    /// No other function of its file has the same.
    pub number: c_int,
    type_bytes: c_int,
    feedback: Cell<*const c_void>,
    feedback_count: u32,
    /// No other function that its VM has loaded has had the same.
    pub id: u32,
}

/// `LocVar`.
#[repr(C)]
pub struct Local<'lua> {
    pub name: &'lua Text,
    start: c_int,
    /// The instruction at which its scope ends.
    pub end: c_int,
    register: u8,
}

/// # Safety
/// Unless `count` is 0, that many items lie at `first`, and last for `'a`.
pub(super) unsafe fn slice<'a, T>(first: *const T, count: c_int) -> &'a [T] {
    // SAFETY: the caller's promise. Luau leaves an empty array's pointer null.
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, count as usize) } }
}

impl Text {
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: that many bytes follow the header, and never change.
        unsafe { slice(std::ptr::from_ref(self).add(1).cast(), self.length as c_int) }
    }
}

impl<'lua> Value<'lua> {
    pub(super) fn variable(&self) -> Option<&'lua Variable<'lua>> {
        self.object(UPVALUE)
    }

    /// A constant's kind and bytes. Functions and tables have none: other constants describe them.
    fn constant_bytes(&self) -> Vec<u8> {
        let tag = self.tag.get();
        let mut bytes = vec![tag as u8];
        if let Some(number) = self.number() {
            bytes.extend(number.to_le_bytes());
        } else if let Some(text) = self.object::<Text>(ffi::LUA_TSTRING) {
            bytes.extend(text.bytes());
        }
        bytes
    }
}

impl<'lua> Variable<'lua> {
    pub(super) fn value(&self) -> &Value<'lua> {
        // SAFETY: Luau keeps it pointing at a live value, and moves no stack while it is not running.
        unsafe { &*self.place.get() }
    }
}

impl<'lua> Closure<'lua> {
    pub fn of(function: &'lua mlua::Function) -> &'lua Self {
        // SAFETY: a function's pointer is its `Closure`, which the reference keeps alive.
        unsafe { &*function.to_pointer().cast() }
    }

    pub(super) fn has_sizes(&self, upvalues: u8) -> bool {
        (self.is_c, self.upvalue_count) == (0, upvalues)
    }

    /// `None` for a C function.
    pub fn proto(&self) -> Option<&'lua Proto<'lua>> {
        // SAFETY: a Lua function keeps its code alive.
        (self.is_c == 0).then(|| unsafe { &*self.proto.get() })
    }

    pub fn environment(&self) -> *const c_void {
        self.environment.get().cast()
    }

    /// Each is a value or, if the function or another may assign it, leads to a variable.
    pub(super) fn upvalues(&self) -> &[Value<'lua>] {
        let offset = match self.is_c {
            0 => std::mem::offset_of!(LuaClosure, 1.1),
            _ => std::mem::offset_of!(CClosure, 1.1),
        };
        // SAFETY: that many lie there.
        unsafe {
            slice(std::ptr::from_ref(self).byte_add(offset).cast(), self.upvalue_count.into())
        }
    }

    /// Makes one of this Lua function's upvalues the one that another has. Says whether both exist.
    pub fn share_upvalue(&self, index: usize, other: &Self, other_index: usize) -> bool {
        let (Some(own), Some(given), Some(_)) =
            (self.upvalues().get(index), other.upvalues().get(other_index), self.proto())
        else {
            return false;
        };
        // Code that assigns an upvalue takes it for a variable, so a variable must stay one.
        let place = match (own.variable(), given.variable()) {
            (Some(variable), None) => variable.value(),
            _ => own,
        };
        place.payload.set(given.payload.get());
        place.tag.set(given.tag.get());
        true
    }

    /// Gives a function that has never run some code of the file that `chunk` is. It must have a
    /// variable for each of the code's upvalues, or else this does nothing and says so.
    pub fn assume(&self, proto: &'lua Proto<'lua>, chunk: &Self) -> bool {
        let fits = self.is_c == 0
            && self.upvalue_count == proto.upvalue_count
            && self.upvalues().iter().all(|upvalue| upvalue.variable().is_some());
        if fits {
            self.proto.set(proto);
            self.stack_size.set(proto.stack_size);
            self.environment.set(chunk.environment.get());
        }
        fits
    }
}

impl<'lua> Proto<'lua> {
    pub(super) fn has_sizes(
        &self,
        parameters: u8,
        upvalues: u8,
        children: c_int,
        locals: c_int,
    ) -> bool {
        (self.parameter_count, self.upvalue_count, self.child_count, self.local_count)
            == (parameters, upvalues, children, locals)
            && self.upvalue_name_count == c_int::from(upvalues)
    }

    pub fn name(&self) -> &[u8] {
        self.name.map_or(&[], Text::bytes)
    }

    /// Its chunk's name.
    pub fn source(&self) -> &[u8] {
        self.source.map_or(&[], Text::bytes)
    }

    /// One word of its code. Running it changes only the hints in its instructions.
    pub fn word(&self, at: usize) -> Option<u32> {
        // SAFETY: these arrays have the sizes that lie beside them, and last as long as the code.
        unsafe { slice(self.code, self.code_size) }.get(at).copied()
    }

    pub(super) fn constants(&self) -> &[Value<'lua>] {
        // SAFETY: as above.
        unsafe { slice(self.constants, self.constant_count) }
    }

    /// The line of a word of its code.
    pub fn line(&self, at: usize) -> u32 {
        if self.line_offsets.is_null() || at >= self.code_size as usize {
            return 0;
        }
        // SAFETY: there is an offset for each word, and a line for each stretch.
        unsafe {
            *self.stretch_lines.add(at >> self.stretch_bits) as u32
                + u32::from(*self.line_offsets.add(at))
        }
    }

    /// The functions written directly within it.
    pub fn children(&self) -> &[&'lua Self] {
        // SAFETY: these arrays have the sizes that lie beside them, and last as long as the code.
        unsafe { slice(self.children, self.child_count) }
    }

    pub fn locals(&self) -> &[Local<'lua>] {
        // SAFETY: as above.
        unsafe { slice(self.locals, self.local_count) }
    }

    pub fn upvalue_names(&self) -> &[&'lua Text] {
        // SAFETY: as above.
        unsafe { slice(self.upvalue_names, self.upvalue_name_count) }
    }

    /// Feeds out what the code does, apart from its children and its lines. Running it changes its
    /// instructions, so ask before it has run.
    pub fn content(&self, mut feed: impl FnMut(&[u8])) {
        // SAFETY: as above, and no Lua runs while these are borrowed.
        let (code, constants) = unsafe {
            (slice(self.code, self.code_size), slice(self.constants, self.constant_count))
        };
        feed(bytemuck::cast_slice(code));
        constants.iter().for_each(|constant| feed(&constant.constant_bytes()));
        self.upvalue_names().iter().for_each(|name| feed(name.bytes()));
    }
}
