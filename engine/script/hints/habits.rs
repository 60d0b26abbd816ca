//! What other Luas and LÖVE have and Luau here does not, each with what to use.

use crate::script::syntax::{Kind, MAX_PARSED_BYTES, Syntax, Token};

/// Names with spaces between, and their advice. A table's advice serves its members that have none.
const NAMES: &[(&str, &str)] = &[
    ("bit", "use `bit32`, as in `bit32.band(a, b)`"),
    ("bit.rol bit.ror", "use `bit32.lrotate` and `bit32.rrotate`"),
    ("bit.tohex", "use `string.format(\"%08x\", n)`"),
    ("os", "scripts reach no clock, file or process. For time, use `self.age` or `scene.tick`"),
    (
        "os.time",
        "scripts have no clock. For time, use `self.age` or `scene.tick`. `math.random` is seeded already, by the scene's `seed` or by `--seed`",
    ),
    (
        "os.clock os.date os.difftime socket.gettime love.timer",
        "scripts have no clock. Use `self.age` for seconds, `scene.tick` for ticks, or the `dt` that `update` is given",
    ),
    ("os.exit love.event", "to end the game, set `game.outcome` or call `load_scene`"),
    ("os.getenv", "pass values in through `params`"),
    (
        "io love.filesystem lfs",
        "scripts reach no files. Keep data in a Lua module and `require` it, and write with `print`",
    ),
    ("io.write io.stdout io.stderr warn", "use `print`"),
    (
        "load loadstring string.dump",
        "scripts cannot compile text. Put the code in a module and `require` it",
    ),
    ("dofile loadfile", "use `require`, as in `require(\"lib.waves\")`"),
    ("package", "`require(\"lib.waves\")` loads `scripts/lib/waves.lua`, once"),
    ("module", "put a module's functions in a local table, and `return` that"),
    (
        "setfenv getfenv _ENV",
        "each file has its own globals, in `_G`. To share values, pass a table or `require` a module",
    ),
    ("collectgarbage gcinfo", "the engine collects garbage between ticks, so leave the call out"),
    ("newproxy", "use a table with `setmetatable`"),
    ("debug", "use `print`, or `error`, whose report has a traceback"),
    ("jit", "Luau compiles to native code by itself, so leave the call out"),
    ("ffi", "scripts cannot call C. For packed data, use `buffer`"),
    ("math.tointeger", "Luau has one kind of number. Use `math.floor`"),
    ("math.type", "Luau has one kind of number. Test for a whole one with `n % 1 == 0`"),
    (
        "math.maxinteger math.mininteger",
        "Luau has one kind of number, which is exact up to `2^53`. Use that or `math.huge`",
    ),
    ("math.ult", "Luau has one kind of number. Compare with `<`"),
    ("math.mod", "use `%` or `math.fmod`"),
    ("string.gfind", "use `string.gmatch`"),
    ("table.setn", "`#list` follows what the list holds, so leave the call out"),
    ("table.new", "use `table.create`"),
    (
        "task.spawn task.delay task.wait",
        "use `self:task(fn)` to start a task, and `wait(seconds)` within one",
    ),
    (
        "love",
        "this is not LÖVE. A script returns a table, with callbacks such as `init(self)` and `update(self, dt)`",
    ),
    (
        "love.graphics love.draw",
        "the engine draws each entity's `sprite`. For more, use `hud.text`, or `draw.rect` and the like in `update`",
    ),
    (
        "love.keyboard love.joystick love.mouse love.keypressed love.keyreleased",
        "use `input.held(\"fire\")`, `input.pressed` and `input.move`",
    ),
    ("love.audio love.sound", "use `play_sound` and `play_music`"),
    ("love.math", "use `math.random` and `math.noise`"),
    ("love.physics", "use the `physics`, `hitbox` and `solid` components"),
    ("love.window", "the scene sets the size, which is in `scene.width` and `scene.height`"),
];

fn advice(name: &str) -> Option<&'static str> {
    NAMES.iter().find(|(names, _)| names.split(' ').any(|it| it == name)).map(|(_, advice)| *advice)
}

/// For a name such as `os` or `math.type`, and the member of it that is wanted.
pub fn for_name(name: &str, member: Option<&str>) -> Option<String> {
    let whole = member.map_or(name.to_owned(), |member| format!("{name}.{member}"));
    let advice = advice(&whole).or_else(|| advice(name))?;
    Some(format!("there is no `{whole}` here; {advice}"))
}

/// For a module that is missing, such as `scripts/bit.lua`.
pub fn for_module(path: &str) -> Option<String> {
    let name = path.strip_prefix("scripts/")?.strip_suffix(".lua")?.replace('/', ".");
    match &*name {
        "bit32" | "buffer" | "coroutine" | "math" | "string" | "table" | "utf8" => {
            Some(format!("`{name}` is a global, and needs no `require`"))
        }
        "bit" | "debug" | "ffi" | "io" | "jit" | "lfs" | "os" | "table.new" => {
            for_name(&name, None)
        }
        _ => None,
    }
}

/// For an error of Luau's library where another Lua's would have gone on.
pub fn for_message(message: &str) -> Option<&'static str> {
    if message.contains("to 'format' (string expected, got") && !message.contains("#1 ") {
        Some("`%s` takes only a string or a number here; pass `tostring(value)`, or use `%*`")
    } else if message.starts_with("attempt to modify a readonly table") {
        Some(
            "`math`, `string`, the engine's tables and frozen ones cannot be changed; keep your own functions and values in a module",
        )
    } else {
        None
    }
}

fn for_tokens([first, second, third]: [Token; 3], message: &str) -> Option<&'static str> {
    let code = |token: Token<'_>| !matches!(token.kind, Kind::Text | Kind::Piece);
    let touch = first.text.as_bytes().as_ptr_range().end == second.text.as_ptr();
    let pair = |left: &str, right: &str| touch && first.is(left) && second.is(right);
    // These are also written in types, so they are wrong only where Luau stopped.
    let stopped_at = |symbol: &str| first.is(symbol) && message.contains(&format!("'{symbol}'"));
    Some(match first.text {
        _ if !code(first) => return None,
        "goto" if second.kind == Kind::Name => GOTO,
        "::" if second.kind == Kind::Name && third.is("::") => GOTO,
        "<" if second.is("const") && third.is_any(&[">", ">="]) => {
            "Luau has no `<const>`; leave it out, or write `const` in place of `local`"
        }
        "<" if second.is("close") && third.is_any(&[">", ">="]) => {
            "Luau has no `<close>`; use a plain `local`, and call what closes the value"
        }
        _ if pair("&", "&") => "write `and` for `&&`",
        _ if pair("|", "|") => "write `or` for `||`",
        _ if pair("!", "=") => "write `~=` for `!=`",
        "!" => "write `not` for `!`",
        _ if stopped_at("&") => "Luau has no `&`; use `bit32.band(a, b)`",
        _ if stopped_at("|") => "Luau has no `|`; use `bit32.bor(a, b)`",
        "~" => "Luau has no `~`; use `bit32.bxor(a, b)`, or `bit32.bnot(a)`",
        _ if pair("<", "<") => "Luau has no `<<`; use `bit32.lshift(a, n)`",
        _ if pair(">", ">") && stopped_at(">") => "Luau has no `>>`; use `bit32.rshift(a, n)`",
        _ if pair("+", "+") => "write `n += 1` for `n++`",
        _ if pair("*", "*") => "write `^` for `**`",
        _ if stopped_at("//") || pair("/", "*") => "a comment begins with `--`",
        _ if first.kind == Kind::Number && touch && second.kind == Kind::Name => {
            match &*second.text.to_lowercase() {
                "ll" | "ull" => "Luau has one kind of number; leave out the `LL`",
                power if power.starts_with('p') => "Luau has no hexadecimal floats; use decimals",
                _ => return None,
            }
        }
        _ => return None,
    })
}

const GOTO: &str = "Luau has no `goto` and no labels; use `continue` to go to a loop's next turn, or `break` or `return` to leave";

/// For one of Luau's syntax errors, which is on `line`.
pub fn for_syntax(syntax: &Syntax, line: u32, message: &str) -> Option<&'static str> {
    if syntax.text.len() > MAX_PARSED_BYTES {
        return None;
    }
    let on = |line: u32| {
        let mut tokens = syntax.windows::<3>().filter(|[first, ..]| first.line == line);
        tokens.find_map(|tokens| for_tokens(tokens, message))
    };
    // Luau may notice only at the next token, as after `a << b`, which begins a list of types.
    let before = || syntax.windows().map(|[it]| it.line).take_while(|it| *it < line).last();
    on(line).or_else(|| on(before()?))
}
