//! Sorts, searches and walks lists of a table's keys. These run once for each key, so they bypass mlua.
#![allow(unsafe_code)]

use std::cmp::Ordering;
use std::ffi::c_int;

use mlua::ffi::{self, lua_State, lua_upvalueindex};

use crate::script::binder::Binder;
use crate::script::{creation_order, watchdog};

/// Passing over a key takes as long as passing this many empty slots.
const SLOTS_PER_KEY: usize = 16;
/// What sorting takes for each key beyond the unit that is counted, in units of work.
const UNCOUNTED_PER_KEY: i64 = 16;

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    let functions: [(&str, &str, ffi::lua_CFunction); 7] = [
        (
            "sorted_keys",
            "fun(records: table, list: table, of_objects: boolean): any[]",
            sorted_keys,
        ),
        ("first_plain_key", "fun(list: table): any", first_plain_key),
        (
            "place_after",
            "fun(records: table, keys: any[], from: integer, key: any): integer",
            place_after,
        ),
        ("seek_key", "fun(list: table, keys: any[], from: integer): integer", seek_key),
        ("key_iterator", "fun(list: table, keys: any[], from: integer): function", key_iterator),
        ("checked_next", "fun(marks: table, next_in_order: function): function", checked_next),
        ("marking_clone", "fun(marks: table, clone: function): function", marking_clone),
    ];
    functions.into_iter().try_for_each(|(name, lua_type, function)| {
        // SAFETY: each returns the number of values that it has pushed. Only `runtime/order.lua`
        // calls them, with the types above.
        binder.value(name, lua_type, unsafe { binder.lua.create_c_function(function) }?)
    })
}

/// Where a key comes in a marked table.
#[derive(PartialEq, PartialOrd)]
enum Rank<'a> {
    Number(f64),
    Text(&'a [u8]),
    Flag(bool),
    /// By id, and then as any object.
    Entity(u64, u64),
    Object(u64),
}

/// The rank of the value at `at`, which is not negative. The entities' records are at 1, if it is an object.
///
/// # Safety
/// The frame is running with room for two more values, and the value outlives the result.
unsafe fn rank<'a>(state: *mut lua_State, at: c_int) -> Rank<'a> {
    // SAFETY: the caller's promise. Each read follows the type, and the stack is left as it was.
    unsafe {
        match ffi::lua_type(state, at) {
            ffi::LUA_TNUMBER => Rank::Number(ffi::lua_tonumber(state, at)),
            ffi::LUA_TSTRING => {
                let mut length = 0;
                let start = ffi::lua_tolstring(state, at, &raw mut length);
                Rank::Text(std::slice::from_raw_parts(start.cast(), length))
            }
            tag if creation_order::is_object(tag) => {
                let created = creation_order::of(ffi::lua_topointer(state, at).addr(), tag);
                ffi::lua_pushvalue(state, at);
                if ffi::lua_rawget(state, 1) != ffi::LUA_TTABLE {
                    ffi::lua_pop(state, 1);
                    return Rank::Object(created);
                }
                ffi::lua_rawgetfield(state, -1, c"id".as_ptr());
                let id = ffi::lua_tonumber(state, -1);
                ffi::lua_pop(state, 2);
                Rank::Entity(id as u64, created)
            }
            _ => Rank::Flag(ffi::lua_toboolean(state, at) != 0),
        }
    }
}

/// Goes through the keys that are objects, or through the rest, and returns how many there are in all.
/// `visit` gets where the key is on the stack, and the slot from which `lua_rawiter` finds it again.
///
/// # Safety
/// A table is at `at`, there is room for two more values, and `visit` leaves both as they were.
unsafe fn for_each_key(
    state: *mut lua_State,
    at: c_int,
    of_objects: bool,
    mut visit: impl FnMut(c_int, c_int),
) -> usize {
    // SAFETY: the caller's promise.
    unsafe {
        let (key, mut slot, mut count) = (ffi::lua_gettop(state) + 1, 0, 0);
        loop {
            slot = ffi::lua_rawiter(state, at, slot);
            if slot < 0 {
                return count;
            } else if creation_order::is_object(ffi::lua_type(state, key)) == of_objects {
                visit(key, slot - 1);
            }
            ffi::lua_pop(state, 2);
            count += 1;
        }
    }
}

unsafe extern "C-unwind" fn sorted_keys(state: *mut lua_State) -> c_int {
    // SAFETY: there is room for twenty values. Only making the list can raise an error, which would
    // leak what Rust holds, so that comes first. The table keeps the strings that the ranks borrow.
    unsafe {
        let (of_objects, mut count) = (ffi::lua_toboolean(state, 3) != 0, 0);
        let passed = for_each_key(state, 2, of_objects, |_, _| count += 1);
        ffi::lua_createtable(state, count, 0);
        let mut keys = Vec::with_capacity(count as usize);
        for_each_key(state, 2, of_objects, |key, slot| keys.push((rank(state, key), slot)));
        keys.sort_unstable_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal));
        for (place, (_, slot)) in (1..).zip(keys) {
            ffi::lua_rawiter(state, 2, slot);
            ffi::lua_pop(state, 1);
            ffi::lua_rawseti_(state, -2, place);
        }
        watchdog::count_slots(passed * SLOTS_PER_KEY);
        watchdog::charge(count.into());
        watchdog::excuse(i64::from(count) * UNCOUNTED_PER_KEY);
    }
    1
}

/// The least key that is no object, or nothing.
unsafe extern "C-unwind" fn first_plain_key(state: *mut lua_State) -> c_int {
    // SAFETY: there is room for twenty values, and the table keeps the strings that the ranks borrow.
    unsafe {
        let mut least = None;
        let passed = for_each_key(state, 1, false, |key, slot| {
            let rank = rank(state, key);
            if least.as_ref().is_none_or(|(least, _)| rank < *least) {
                least = Some((rank, slot));
            }
        });
        watchdog::count_slots(passed);
        let Some((_, slot)) = least else { return 0 };
        ffi::lua_rawiter(state, 1, slot);
        ffi::lua_pop(state, 1);
    }
    1
}

/// The place of the first of the sorted keys that comes after one.
unsafe extern "C-unwind" fn place_after(state: *mut lua_State) -> c_int {
    // SAFETY: there is room for twenty values, and each rank's value is an argument or in the list.
    unsafe {
        ffi::lua_settop(state, 4);
        let (key, mut low) = (rank(state, 4), ffi::lua_tonumber(state, 3) as c_int);
        let mut high = ffi::lua_objlen(state, 2) as c_int + 1;
        while low < high {
            let middle = low.midpoint(high);
            ffi::lua_rawgeti_(state, 2, middle);
            (low, high) = if rank(state, 5) <= key { (middle + 1, high) } else { (low, middle) };
            ffi::lua_pop(state, 1);
        }
        ffi::lua_pushnumber(state, low.into());
    }
    1
}

/// Pushes the first key from a place on that the table still has, and its value, or else two nils.
/// Returns the place that it has come to.
///
/// # Safety
/// Tables are at `list` and `keys`, a number is at `from`, and there is room for two more values.
unsafe fn seek(state: *mut lua_State, [list, keys, from]: [c_int; 3]) -> c_int {
    // SAFETY: the caller's promise.
    unsafe {
        let start = ffi::lua_tonumber(state, from) as c_int;
        let mut place = start;
        loop {
            let is_past_the_end = ffi::lua_rawgeti_(state, keys, place) == ffi::LUA_TNIL;
            ffi::lua_pushvalue(state, -1);
            if is_past_the_end || ffi::lua_rawget(state, list) != ffi::LUA_TNIL {
                break;
            }
            ffi::lua_pop(state, 2);
            place += 1;
        }
        if place > start {
            watchdog::count_slots((place - start) as usize * SLOTS_PER_KEY);
        }
        place
    }
}

unsafe extern "C-unwind" fn seek_key(state: *mut lua_State) -> c_int {
    // SAFETY: those are its arguments, and there is room for twenty values.
    unsafe { ffi::lua_pushnumber(state, seek(state, [1, 2, 3]).into()) };
    1
}

/// An iterator over the listed keys that the table still has when their turn comes.
unsafe extern "C-unwind" fn key_iterator(state: *mut lua_State) -> c_int {
    unsafe extern "C-unwind" fn step(state: *mut lua_State) -> c_int {
        // SAFETY: those are its upvalues, and there is room for twenty values.
        unsafe {
            let place = seek(state, [1, 2, 3].map(lua_upvalueindex));
            ffi::lua_pushnumber(state, f64::from(place) + 1.0);
            ffi::lua_replace(state, lua_upvalueindex(3));
        }
        2
    }
    // SAFETY: it takes its three arguments, and the name is static, as Luau requires of a function's.
    unsafe { ffi::lua_pushcclosured(state, step, c"next".as_ptr(), 3) };
    1
}

/// Makes the `next` that scripts get, which leaves a marked table to another function.
unsafe extern "C-unwind" fn checked_next(state: *mut lua_State) -> c_int {
    unsafe extern "C-unwind" fn next(state: *mut lua_State) -> c_int {
        // SAFETY: those are its upvalues, there is room for twenty values, and nothing needs dropping.
        unsafe {
            ffi::lua_settop(state, 2);
            ffi::lua_pushvalue(state, 1);
            if ffi::lua_rawget(state, lua_upvalueindex(1)) == ffi::LUA_TNIL {
                return super::next::next(state);
            }
            ffi::lua_pushvalue(state, lua_upvalueindex(2));
            ffi::lua_pushvalue(state, 1);
            ffi::lua_pushvalue(state, 2);
            ffi::lua_call(state, 2, 2);
            if ffi::lua_isnil(state, -2) != 0 { 1 } else { 2 }
        }
    }
    // SAFETY: it takes its two arguments, and the name is static.
    unsafe { ffi::lua_pushcclosured(state, next, c"next".as_ptr(), 2) };
    1
}

/// Makes the `table.clone` that marks the copy of a marked table.
unsafe extern "C-unwind" fn marking_clone(state: *mut lua_State) -> c_int {
    unsafe extern "C-unwind" fn clone(state: *mut lua_State) -> c_int {
        // SAFETY: the original has no upvalues, so it can run in this frame, where it pushes the
        // copy of its first argument. There is room for twenty values, and nothing needs dropping.
        unsafe {
            let Some(original) = ffi::lua_tocfunction(state, lua_upvalueindex(2)) else { return 0 };
            original(state);
            ffi::lua_pushvalue(state, 1);
            if ffi::lua_rawget(state, lua_upvalueindex(1)) != ffi::LUA_TNIL {
                ffi::lua_pushvalue(state, -2);
                ffi::lua_pushboolean(state, 1);
                ffi::lua_rawset(state, lua_upvalueindex(1));
            }
            ffi::lua_pop(state, 1);
        }
        1
    }
    // SAFETY: it takes its two arguments, and the name is static.
    unsafe { ffi::lua_pushcclosured(state, clone, c"clone".as_ptr(), 2) };
    1
}
