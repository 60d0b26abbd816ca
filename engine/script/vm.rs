//! Makes a Luau VM with the runtime in it, and compiles files for it.

mod metered;
mod next;
// Windows refuses a second definition of a name that its C library has.
#[cfg(unix)]
mod sine;

use std::borrow::Cow;

use include_dir::{Dir, File, include_dir};
use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, Lua, LuaOptions, StdLib, Table};

use super::declarations::with_checks;
use super::host::SharedHost;
use super::{bindings, raw, syntax, watchdog};

static RUNTIME: Dir = include_dir!("$CARGO_MANIFEST_DIR/engine/script/runtime");
/// The standard library: `require("volley.move")` is `move.lua` here.
pub static LIBRARY: Dir = include_dir!("$CARGO_MANIFEST_DIR/engine/script/library/volley");

/// Luau would otherwise read `game.score` once, when a file loads.
const LIVE_GLOBALS: [&str; 3] = ["game", "camera", "scene"];

/// Native code for these would take longer to make than it could ever save.
const COLD_MODULES: &[&str] = &[
    "api.hints",
    "api.bulletml",
    "api.scenes",
    "arguments",
    "check",
    "inspect",
    "matching",
    "memory",
    "modules",
    "patch",
    "reload",
    "restart",
    "shape",
    "side_effects",
    "snapshot",
    "testing",
    "versions",
];

const MAX_SOURCE_BYTES: usize = 4 << 20;
/// Making native code takes far longer than compiling, and a file this long is data.
const MAX_NATIVE_BYTES: usize = 256 << 10;
/// Luau's compiler recurses, and a longer file can nest more deeply than a stack has room for.
const MAX_SHALLOW_BYTES: usize = 8 << 10;
const WORK_PER_SOURCE_BYTE: i64 = 2;
const WORK_OF_NATIVE_CODE: i64 = 200_000;

/// The files that declare and define the engine's Lua functions.
pub fn api_files() -> Vec<&'static File<'static>> {
    let mut files: Vec<_> = RUNTIME.get_dir("api").into_iter().flat_map(Dir::files).collect();
    files.sort_by_key(|file| file.path());
    files
}

/// Returns the VM and the function that `runtime/main.lua` returns.
pub fn create(host: &SharedHost) -> mlua::Result<(Lua, Function)> {
    let libraries = StdLib::COROUTINE
        | StdLib::TABLE
        | StdLib::STRING
        | StdLib::UTF8
        | StdLib::BIT
        | StdLib::MATH
        | StdLib::BUFFER
        | StdLib::DEBUG;
    let lua = Lua::new_with(libraries, LuaOptions::new())?;
    // Luau paces its collector by the clock, which shows in `pairs` order. `memory` collects instead.
    lua.gc_stop();
    metered::install(&lua)?;
    next::install(&lua)?;
    let bound = bindings::create(&lua, host)?;
    bound.set("watch", watchdog::install(&lua)?)?;
    let module_name =
        |file: &File| Some(format!("runtime.api.{}", file.path().file_stem()?.to_str()?));
    bound.set("API_MODULES", Vec::from_iter(api_files().into_iter().filter_map(module_name)))?;
    raw::bind(&lua, &bound)?;
    let loaded = lua.create_table_from([("host", bound)])?;
    let require =
        lua.create_function(move |lua, name: String| require_runtime(lua, &loaded, &name))?;
    let globals = lua.globals();
    globals.set("require", &require)?;
    globals.set_safeenv(true);
    watchdog::begin(None, 0, &mut watchdog::StopLog::default());
    let main = require.call("runtime.main")?;
    // Every script shares these, so none may change them.
    globals.for_each(|_: mlua::Value, value: mlua::Value| {
        value.as_table().inspect(|library| library.set_readonly(true));
        Ok(())
    })?;
    lua.type_metatable::<mlua::LuaString>().inspect(|strings| strings.set_readonly(true));
    Ok((lua, main))
}

fn require_runtime(lua: &Lua, loaded: &Table, name: &str) -> mlua::Result<mlua::Value> {
    if let Some(found) = loaded.get(name)? {
        return Ok(found);
    }
    let stem = name.trim_start_matches("runtime.");
    let file = format!("{}.lua", stem.replace('.', "/"));
    let source =
        RUNTIME.get_file(&file).ok_or_else(|| mlua::Error::runtime(format!("no {name}")))?;
    let text = source.contents_utf8().unwrap_or_default();
    let (text, arguments) = match file.starts_with("api/") {
        true => (with_checks(text).into(), require_runtime(lua, loaded, "runtime.arguments")?),
        false => (Cow::from(text), mlua::Value::Nil),
    };
    let chunk = lua.load(&*text).set_name(format!("{}{file}", watchdog::RUNTIME_SOURCE));
    lua.enable_jit(!COLD_MODULES.contains(&stem));
    let compiled = chunk.set_compiler(Compiler::new().set_optimization_level(2)).into_function();
    lua.enable_jit(true);
    let module: mlua::Value = compiled?.call((name, arguments))?;
    loaded.set(name, if module.is_nil() { &mlua::Value::Boolean(true) } else { &module })?;
    Ok(module)
}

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
    lua.enable_jit(text.len() <= MAX_NATIVE_BYTES);
    // Level 2 would inline functions out of tracebacks. Native `math.lerp` rounds differently.
    let compiler = Compiler::new()
        .set_optimization_level(1)
        // A save matches a file's locals with the earlier version's by their names.
        .set_debug_level(2)
        .set_mutable_globals(LIVE_GLOBALS)
        .add_disabled_builtin("math.lerp")
        // The runtime's own takes a second argument.
        .add_disabled_builtin("math.atan");
    let translate = || {
        compiler.compile(text).map_err(|error| match error {
            mlua::Error::SyntaxError { message, .. } => message,
            other => format!("1: {other}"),
        })
    };
    let is_short = text.len() <= MAX_SHALLOW_BYTES;
    let bytecode = (if is_short { Some(translate()) } else { syntax::on_large_stack(translate) })
        .unwrap_or_else(|| Err("1: there is not enough memory to compile the file".to_owned()))
        .map_err(|problem| refusal(path, &problem))?;
    environment.set_safeenv(true);
    let chunk = lua.load(bytecode).set_name(format!("@{path}")).set_mode(ChunkMode::Binary);
    // Luau looks up a chunk's globals as it loads, in the thread's table and not the chunk's own.
    let runtime_globals = lua.globals();
    lua.set_globals(environment)?;
    let function = chunk.into_function();
    lua.set_globals(runtime_globals)?;
    function
}
