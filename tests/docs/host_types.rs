//! The types of the runtime's `host` table, from those of the Rust that is bound in it.

use volley::internals::script::HostType;

use crate::support::Game;

/// The items of a tuple's name, or else the one name.
fn items(name: &str) -> Vec<&str> {
    let Some(inner) = name.strip_prefix('(').and_then(|it| it.strip_suffix(')')) else {
        return vec![name];
    };
    let mut depth = 0;
    let is_between = |letter: char| {
        depth += i32::from("(<".contains(letter)) - i32::from(")>".contains(letter));
        letter == ',' && depth == 0
    };
    inner.split(is_between).map(str::trim).filter(|item| !item.is_empty()).collect()
}

fn lua_type(rust: &str) -> String {
    let (path, inner) =
        rust.strip_suffix('>').and_then(|it| it.split_once('<')).unwrap_or((rust, ""));
    match path.rsplit("::").next().unwrap() {
        "Option" => format!("{}?", lua_type(inner)).replace("any?", "any"),
        "Vec" => format!("{}[]", lua_type(inner)),
        "u8" | "u32" | "u64" | "usize" | "i32" => "integer".into(),
        "f32" | "f64" => "number".into(),
        "bool" => "boolean".into(),
        "String" | "LuaString" | "BorrowedStr" | "&str" => "string".into(),
        "Table" => "table".into(),
        "Function" => "function".into(),
        _ => "any".into(),
    }
}

pub fn file() -> String {
    let mut bound = Game::scripted("", "return {}").sim.scripts().host_types();
    bound.sort_by_key(|(name, _)| *name);
    let fields = bound.into_iter().map(|(name, declared)| match declared {
        HostType::Lua(lua) => format!("---@field {name} {lua}\n"),
        HostType::Function { arguments, results, raises } => {
            let arguments = ('a'..).zip(items(arguments));
            let arguments: Vec<_> =
                arguments.map(|(name, it)| format!("{name}: {}", lua_type(it))).collect();
            let results = items(results).into_iter().skip(raises.into()).flat_map(items);
            let results: Vec<_> = results.map(lua_type).collect();
            let colon = if results.is_empty() { "" } else { ": " };
            format!("---@field {name} fun({}){colon}{}\n", arguments.join(", "), results.join(", "))
        }
    });
    format!(
        "---@meta host\n-- Generated from the Rust files beside this one by the engine's tests; do not edit.\n\n\
        ---@class Host\n{}local host = {{}}\n\nreturn host\n",
        fields.collect::<String>()
    )
}
