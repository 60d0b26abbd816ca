//! Compiles a game's files, and the standard library's.

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, Lua, Table};

use super::{maths, newer_globals, order, syntax, watchdog};

/// Luau would otherwise read `game.score` once, when a file loads.
const LIVE_GLOBALS: [&str; 3] = ["game", "camera", "scene"];

/// Where the registry notes that a file may make weak tables. Until then none is emptied.
pub const HAS_WEAK_TABLES: &str = "has weak tables";

const MAX_SOURCE_BYTES: usize = 4 << 20;
/// Making native code takes far longer than compiling, and a file this long is data.
const MAX_NATIVE_BYTES: usize = 256 << 10;
/// Luau's compiler recurses, and a longer file can nest more deeply than a stack has room for.
const MAX_SHALLOW_BYTES: usize = 8 << 10;
const WORK_PER_SOURCE_BYTE: i64 = 2;
const WORK_OF_NATIVE_CODE: i64 = 200_000;

/// `problem` begins with its line, as Luau's do.
fn refusal(path: &str, problem: &str) -> mlua::Error {
    mlua::Error::SyntaxError { message: format!("{path}:{problem}"), incomplete_input: false }
}

/// Compiles one of the game's files, or one of the library's. Text only: bytecode is not checked.
pub fn compile(lua: &Lua, path: &str, text: &str, environment: Table) -> mlua::Result<Function> {
    if text.len() > MAX_SOURCE_BYTES {
        let limit = MAX_SOURCE_BYTES >> 20;
        return Err(refusal(path, &format!("1: the file is over the limit of {limit} MB for Lua")));
    }
    watchdog::charge(text.len() as i64 * WORK_PER_SOURCE_BYTE);
    watchdog::excuse(WORK_OF_NATIVE_CODE);
    #[cfg(not(target_os = "emscripten"))]
    lua.enable_jit(text.len() <= MAX_NATIVE_BYTES);
    // Level 2 would inline functions out of tracebacks. Native `math.lerp` rounds differently.
    let compiler = Compiler::new()
        .set_optimization_level(1)
        // A save matches a file's locals with the earlier version's by their names.
        .set_debug_level(2)
        .set_mutable_globals(LIVE_GLOBALS)
        .add_disabled_builtin("math.lerp")
        // With their limits the wrong way round, native code calls these with registers that it never filled.
        .add_disabled_builtin("math.clamp")
        .add_disabled_builtin("vector.clamp")
        // The runtime's own takes a second argument.
        .add_disabled_builtin("math.atan");
    let compiler = maths::slow_builtins().fold(compiler, Compiler::add_disabled_builtin);
    let has_system_maths = maths::uses_system_maths();
    let translate = || {
        // Constants are folded here, perhaps on another thread.
        maths::use_system_maths(has_system_maths);
        compiler.compile(text).map_err(|error| match error {
            mlua::Error::SyntaxError { message, .. } => message,
            other => format!("1: {other}"),
        })
    };
    let is_short = text.len() <= MAX_SHALLOW_BYTES;
    let bytecode = (if is_short { Some(translate()) } else { syntax::on_large_stack(translate) })
        .unwrap_or_else(|| Err("1: there is not enough memory to compile the file".to_owned()))
        .map_err(|problem| refusal(path, &problem))?;
    let bytecode = order::add_checks(&bytecode)
        .ok_or_else(|| refusal(path, "1: Volley was built with a Luau that it does not know"))?;
    newer_globals::hide(
        lua,
        &environment,
        &order::assigned_globals(&bytecode).unwrap_or_default(),
    )?;
    if text.contains("__mode") {
        lua.set_named_registry_value(HAS_WEAK_TABLES, true)?;
    }
    environment.set_safeenv(true);
    let chunk = lua.load(bytecode).set_name(format!("@{path}")).set_mode(ChunkMode::Binary);
    // Luau looks up a chunk's globals as it loads, in the thread's table and not the chunk's own.
    let runtime_globals = lua.globals();
    lua.set_globals(environment)?;
    let function = chunk.into_function();
    lua.set_globals(runtime_globals)?;
    function
}
