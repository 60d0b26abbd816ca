//! Loads the engine's Lua half.

use include_dir::{Dir, File, include_dir};
use mlua::chunk::Compiler;
use mlua::{Lua, Table};

use crate::script::binder::Binder;
use crate::script::declarations::{fields_of, with_checks};
use crate::script::{drawing_queue, maths, shots, slot, watchdog};

static RUNTIME: Dir = include_dir!("$CARGO_MANIFEST_DIR/engine/script/runtime");

/// The numbers that the runtime shares with Rust. They are written into its source.
const CONSTANTS: &[(&str, &[(&str, usize)])] =
    &[("DRAWING", drawing_queue::SHARED), ("SLOT", &slot::SHARED), ("QUEUE", &shots::SHARED)];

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

/// The files that declare and define the engine's Lua functions.
pub fn api_files() -> Vec<&'static File<'static>> {
    let mut files: Vec<_> = RUNTIME.get_dir("api").into_iter().flat_map(Dir::files).collect();
    files.sort_by_key(|file| file.path());
    files
}

/// Tells the runtime what is declared outside it.
pub fn bind(binder: &Binder) -> mlua::Result<()> {
    let name = |file: &File| Some(format!("runtime.api.{}", file.path().file_stem()?.to_str()?));
    binder.value(
        "API_MODULES",
        "string[]",
        Vec::from_iter(api_files().into_iter().filter_map(name)),
    )?;
    for (name, class) in [("SCRIPT_FIELDS", "Behaviour"), ("PHASE_FIELDS", "Phase")] {
        binder.value(
            name,
            "table<string, string>",
            binder.lua.create_table_from(fields_of(class))?,
        )?;
    }
    CONSTANTS
        .iter()
        .try_for_each(|(name, _)| binder.value(name, "table<string, integer>", mlua::Nil))
}

/// The source with each `host.SLOT.x` and the like as its number, which costs nothing to read.
fn with_constants(source: &str) -> String {
    let mut pieces = source.split("host.");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let constant = CONSTANTS.iter().find_map(|(table, fields)| {
            let rest = piece.strip_prefix(table)?.strip_prefix('.')?;
            let (name, after) =
                rest.split_at(rest.find(|it: char| !it.is_alphanumeric() && it != '_')?);
            Some(format!("{}{after}", fields.iter().find(|(field, _)| *field == name)?.1))
        });
        text += &constant.unwrap_or_else(|| format!("host.{piece}"));
    }
    text
}

/// The runtime's `require`.
pub fn require(lua: &Lua, loaded: &Table, name: &str) -> mlua::Result<mlua::Value> {
    if let Some(found) = loaded.get(name)? {
        return Ok(found);
    }
    let stem = name.trim_start_matches("runtime.");
    let file = format!("{}.lua", stem.replace('.', "/"));
    let source =
        RUNTIME.get_file(&file).ok_or_else(|| mlua::Error::runtime(format!("no {name}")))?;
    let text = with_constants(source.contents_utf8().unwrap_or_default());
    let (text, arguments) = match file.starts_with("api/") {
        true => (with_checks(&text), require(lua, loaded, "runtime.arguments")?),
        false => (text, mlua::Value::Nil),
    };
    let chunk = lua.load(text).set_name(format!("{}{file}", watchdog::RUNTIME_SOURCE));
    #[cfg(not(target_os = "emscripten"))]
    lua.enable_jit(!COLD_MODULES.contains(&stem));
    let compiler = maths::slow_builtins().fold(Compiler::new(), Compiler::add_disabled_builtin);
    let compiled = chunk.set_compiler(compiler.set_optimization_level(2)).into_function();
    #[cfg(not(target_os = "emscripten"))]
    lua.enable_jit(true);
    let module: mlua::Value = compiled?.call((name, arguments))?;
    loaded.set(name, if module.is_nil() { &mlua::Value::Boolean(true) } else { &module })?;
    Ok(module)
}
