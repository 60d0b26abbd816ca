//! The functions written in a file, as Luau compiled them, and new closures of them.

use mlua::{Function, Lua, Table};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::Xxh3;

use super::layout::{Closure, Proto};

fn proto_of(chunk: &Function) -> mlua::Result<&Proto<'_>> {
    Closure::of(chunk).proto().ok_or_else(|| mlua::Error::runtime("a chunk must be Lua"))
}

/// By each function's number, a hash of what it and those within it do. Ask before the chunk runs.
pub fn fingerprints(lua: &Lua, chunk: Function) -> mlua::Result<Table> {
    fn add(proto: &Proto, all: &Table) -> mlua::Result<u32> {
        let mut hasher = Xxh3::new();
        proto.content(|bytes| hasher.update(bytes));
        for child in proto.children() {
            hasher.update(&add(child, all)?.to_le_bytes());
        }
        let hash = hasher.digest() as u32;
        all.raw_set(proto.number, hash).map(|()| hash)
    }
    let all = lua.create_table()?;
    add(proto_of(&chunk)?, &all).map(|_| all)
}

/// The chunk's `Proto`, as `runtime/versions.lua` declares it.
pub fn read_protos(lua: &Lua, chunk: Function) -> mlua::Result<Table> {
    let proto = proto_of(&chunk)?;
    let end = proto.locals().iter().map(|local| local.end).max();
    // A name that is declared twice, or within a block, stands for no one variable of the file.
    let mut lasting = FxHashMap::default();
    for local in proto.locals() {
        let is_lasting = Some(local.end) == end;
        lasting.entry(local.name.bytes()).and_modify(|it| *it = false).or_insert(is_lasting);
    }
    let file_locals = lasting.into_iter().filter_map(|(name, lasts)| lasts.then_some(name));
    describe(lua, proto, &FxHashSet::default(), &file_locals.collect())
}

/// `outer` are the names that are the file's locals around the function, and `inner` those within it.
fn describe(
    lua: &Lua,
    proto: &Proto,
    outer: &FxHashSet<&[u8]>,
    inner: &FxHashSet<&[u8]>,
) -> mlua::Result<Table> {
    let (upvalues, file_locals) = (lua.create_table()?, lua.create_table()?);
    for name in proto.upvalue_names() {
        let text = lua.create_string(name.bytes())?;
        upvalues.raw_push(&text)?;
        file_locals.raw_set(text, outer.contains(name.bytes()).then_some(true))?;
    }
    let children = lua.create_table()?;
    for child in proto.children() {
        let captured = child.upvalue_names().iter().map(|name| name.bytes());
        let mut within: FxHashSet<_> = captured.filter(|name| inner.contains(name)).collect();
        child.locals().iter().for_each(|local| _ = within.remove(local.name.bytes()));
        children.raw_push(describe(lua, child, inner, &within)?)?;
    }
    let described = lua.create_table()?;
    described.raw_set("number", proto.number)?;
    described.raw_set("name", lua.create_string(proto.name())?)?;
    described.raw_set("parameter_count", proto.parameter_count)?;
    described.raw_set("upvalues", upvalues)?;
    described.raw_set("file_locals", file_locals)?;
    described.raw_set("children", children)?;
    Ok(described)
}

/// Gives a blank function the code of the chunk's function with a number. Says whether it fits.
pub fn assume_code(
    _: &Lua,
    (blank, chunk, number): (Function, Function, i32),
) -> mlua::Result<bool> {
    let mut unvisited = vec![proto_of(&chunk)?];
    while let Some(proto) = unvisited.pop() {
        if proto.number == number {
            return Ok(Closure::of(&blank).assume(proto, Closure::of(&chunk)));
        }
        unvisited.extend(proto.children());
    }
    Ok(false)
}

/// A function that makes blank functions, each with so many variables of its own and no use but
/// `assume_code`.
pub fn blank_maker(lua: &Lua, count: u8) -> mlua::Result<Function> {
    let names: String = (0..count).map(|index| format!("v{index},")).collect();
    let source = match names.strip_suffix(',') {
        Some(names) => format!("local {names} return function() {} end", assignments(count)),
        None => "return function() end".to_owned(),
    };
    // Without this, Luau would give every caller the same function when it has no variables.
    let compiler = mlua::chunk::Compiler::new().set_optimization_level(0);
    lua.load(source).set_compiler(compiler).into_function()
}

fn assignments(count: u8) -> String {
    (0..count).map(|index| format!("v{index} = nil ")).collect()
}

/// Indices count from 1.
pub fn share_upvalue(
    _: &Lua,
    (function, index, other, other_index): (Function, usize, Function, usize),
) -> mlua::Result<bool> {
    let (index, other_index) = (index.wrapping_sub(1), other_index.wrapping_sub(1));
    Ok(Closure::of(&function).share_upvalue(index, Closure::of(&other), other_index))
}
