//! Replaces tables and functions wherever Lua holds them, which is how a save reaches what is kept.

use mlua::{Function, Lua, Table, Value, ffi};
use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{Object, Place};
use crate::script::creation_order;

/// What to look through, the tables not to look into, the globals of the functions to look for, the
/// replacements, and a function that is given the functions found and adds to the replacements.
type Arguments = (Value, Vec<Table>, Vec<Table>, Table, Function);

fn read<'lua>(lua: &'lua Lua, map: &Table) -> mlua::Result<FxHashMap<Object<'lua>, Object<'lua>>> {
    let mut objects = FxHashMap::default();
    map.for_each(|old: Value, new: Value| {
        objects.extend(Object::of(lua, &old).zip(Object::of(lua, &new)));
        Ok(())
    })?;
    Ok(objects)
}

fn to_list<'lua>(lua: &'lua Lua, objects: &[Object<'lua>]) -> mlua::Result<Table> {
    let list = lua.create_table_with_capacity(objects.len(), 0)?;
    objects.iter().try_for_each(|object| list.raw_push(object.into_lua(lua)?))?;
    Ok(list)
}

/// Returns the tables that have a replaced object as a key, which are left to the caller.
pub fn replace_everywhere(
    lua: &Lua,
    (root, passed_over, environments, replacements, decide): Arguments,
) -> mlua::Result<Table> {
    let environments: FxHashSet<_> = environments.iter().map(Table::to_pointer).collect();
    let is_old = |object: Object| object.environment().is_some_and(|it| environments.contains(&it));
    let known = read(lua, &replacements)?;
    // The running thread holds the caller's own lists of what is old.
    let running = Value::Thread(lua.current_thread());
    let mut seen: FxHashSet<_> = passed_over.iter().map(Table::to_pointer).collect();
    seen.extend([root.to_pointer(), running.to_pointer()]);
    let mut unvisited = Vec::from_iter(Object::of(lua, &root));
    let (mut functions, mut holders) = (Vec::new(), Vec::new());
    while let Some(holder) = unvisited.pop() {
        let mut holds_any = is_old(holder);
        functions.extend(holds_any.then_some(holder));
        holder.for_each_held(|held, _| {
            holds_any = holds_any || is_old(held) || known.contains_key(&held);
            if seen.insert(held.address()) {
                unvisited.push(held);
            }
        });
        holders.extend(holds_any.then_some(holder));
    }

    // They were found in the order of tables' nodes, and their replacements are made in this one.
    functions.sort_by_cached_key(|it| creation_order::of(it.address().addr(), ffi::LUA_TFUNCTION));
    decide.call::<()>(to_list(lua, &functions)?)?;
    let replacements = read(lua, &replacements)?;
    // A function that was made just now may have copied an old object, into a variable of its own too.
    for new in replacements.values().filter(|new| !seen.contains(&new.address())) {
        holders.push(*new);
        new.for_each_held(|held, _| {
            holders.extend((!seen.contains(&held.address())).then_some(held))
        });
    }
    holders.retain(|holder| {
        let mut has_old_key = false;
        holder.for_each_held(|old, place| {
            if let Some(new) = replacements.get(&old) {
                has_old_key |= matches!(place, Place::Key);
                place.replace(old, *new);
            }
        });
        has_old_key
    });
    to_list(lua, &holders)
}
