//! What a running game adds to Luau's errors, and which names any message suggests.

use crate::support::{Game, assert_contains};

const HELPER: &str = "local H = { limit = 3 }\nfunction H.steer() end\nreturn H";

/// The error of a statement in the `run` of a script that has some names of each kind.
fn message_of(statement: &str) -> String {
    let script = format!(
        "local patterns, helper = require('volley.patterns'), require('helper')
        local Boss, Timer, sizes = {{ defaults = {{ speed = 1 }} }}, {{}}, {{ small = 1 }}
        Timer.__index = Timer
        function Timer:tick() self:fyre() end
        function Timer:reset() self:tikc() end
        local function retreat() local hidden = 1 end
        local function boss() end
        function Boss:chase() end
        function Boss:init() self.target = {{ x = 1 }} end
        function Boss:run()
          local radius, timer = 2, setmetatable({{}}, Timer)
          {statement}
        end
        return Boss"
    );
    let scene = r#"Scene(entities: [(name: "a", health: (max: 1), behaviour: (script: "a.lua", params: {"range": 1}))])"#;
    Game::new(scene, &[("a.lua", &script), ("helper.lua", HELPER)]).step(1).fault().message
}

#[test]
fn a_misspelt_name_gets_the_one_that_is_valid_there() {
    for (statement, meant) in [
        ("self.vx = math.abs(math.coss(1))", "math.cos"),
        ("self.vx = 2 * math.pii", "math.pi"),
        ("self.vx = mth.cos(1)", "math"),
        ("local m = math; m.flor(1)", "m.floor"),
        ("local cos = math.coss\ncos(1)", "math.cos"),
        ("wiat(1)", "wait"),
        ("retraet(self)", "retreat"),
        ("self.vx = 1 +\nraduis\n* 2", "radius"),
        ("self.vx = math.abs(raduis)", "radius"),
        ("self.vx = raduis", "radius"),
        ("for _ = 1, raduis do end", "radius"),
        ("print('r' .. raduis)", "radius"),
        ("self.vx = sizes.smal * 2", "sizes.small"),
        ("self:fyre('shot')", "self:fire"),
        ("self:chse()", "self:chase"),
        ("self.vx = self.sped * (self.boost or 1)", "self.speed"),
        ("self.vx = self.tagret.x", "self.target"),
        ("self.helth.current = 0", "self.health"),
        ("if self.x < self.params.rnage then end", "self.params.range"),
        ("local other = find('a'); other:despwan()", "other:despawn"),
        ("timer:rset()", "timer:reset"),
        ("timer:reset()", "self:tick"),
        ("patterns.spirl(self)", "patterns.spiral"),
        ("require('volley.patterns').spirl(self)", "spiral"),
        ("helper.stear()", "helper.steer"),
        ("local name = 'a'; name:uper()", "name:upper"),
    ] {
        assert_contains(&message_of(statement), &format!("did you mean `{meant}`?"));
    }
}

#[test]
fn a_name_from_another_place_is_never_suggested() {
    for (statement, listed) in [
        ("math.bosss(1)", Some("ceil, clamp, cos")),
        ("helper.retraet()", Some("choices are: steer")),
        ("self:retraet()", Some("alive, chase, despawn")),
        ("nothing_like_it(1)", Some("retreat")),
        ("print(hiden + 1)", Some("radius")),
        ("latter(1); local later = print", Some("radius")),
        ("timer:tick()", None),
        ("local waits = nil; waits(1)", None),
    ] {
        let message = message_of(statement);
        assert!(!message.contains("did you mean"), "{message}");
        listed.into_iter().for_each(|names| assert_contains(&message, names));
    }
}

#[test]
fn each_habit_of_another_lua_says_what_to_use() {
    for (statement, advice) in [
        ("for _ = 1, 2 do goto continue end", "use `continue`"),
        ("::top::", "no `goto`"),
        ("print(5 & 3)", "bit32.band"),
        ("local a = 5 | 3", "bit32.bor"),
        ("local a = 5 ~ 3", "bit32.bxor"),
        ("local a = ~radius", "bit32.bnot"),
        ("local a = 1 << 3", "bit32.lshift"),
        ("local a = radius << radius\nprint(a)", "bit32.lshift"),
        ("local a = radius >> 1", "bit32.rshift"),
        ("if radius != 1 then end", "`~=`"),
        ("if radius && radius then end", "`and`"),
        ("if !radius then end", "`not`"),
        ("radius++", "+= 1"),
        ("local a <const> = 1", "no `<const>`"),
        ("local a <close> = nil", "no `<close>`"),
        ("local a = 1ULL", "one kind of number"),
        ("print(bit.band(5, 3))", "use `bit32`"),
        ("local bit = require('bit')", "use `bit32`"),
        ("math.randomseed(os.time())", "seeded already"),
        ("print(os.clock())", "`self.age`"),
        ("io.write('a')", "use `print`"),
        ("io.open('a')", "reach no files"),
        ("loadstring('return 1')()", "`require`"),
        ("load('return 1')()", "`require`"),
        ("dofile('a.lua')", "use `require`"),
        ("setfenv(1, {})", "own globals"),
        ("collectgarbage()", "between ticks"),
        ("math.tointeger(1)", "`math.floor`"),
        ("love.graphics.print('a')", "`hud.text`"),
        ("function love.update() end", "update(self, dt)"),
        ("function math.wrap() end", "in a module"),
        ("string.format('%s', true)", "`tostring(value)`"),
    ] {
        assert_contains(&message_of(statement), advice);
    }
    for statement in
        ["local a: A & B = = 1", "print('5 & 3', 'goto x' 1)", "local os = nil; os.time()"]
    {
        let message = message_of(statement);
        assert!(!message.contains("bit32") && !message.contains("; "), "{message}");
    }
}

#[test]
fn what_only_the_scripts_table_has_is_explained() {
    for (statement, advice) in [
        ("self.vx = self.pace * 2", "put it in `defaults`"),
        ("self.dotted(self)", "as in `self:dotted()`"),
        ("self:graze()", "hides the script's function"),
    ] {
        let script = format!(
            "local A = {{ pace = 1 }}
            function A.dotted() end
            function A:graze() end
            function A:run() {statement} end
            return A"
        );
        assert_contains(&Game::scripted("", &script).step(1).fault().message, advice);
    }
}

#[test]
fn a_hint_follows_the_saved_text() {
    let script =
        |name| format!("return {{ update = function(self) self.vx = math.{name}(1) end }}");
    let mut game = Game::scripted("", &script("coss"));
    assert_contains(&game.step(1).fault().message, "`math.cos`?");
    assert_contains(&game.save("a.lua", script("sqr")).step(2).fault().message, "`math.sqrt`?");
}

#[test]
fn a_scene_lists_the_valid_names_when_none_is_close() {
    for (scene, listed) in [
        ("Scene(entities: [(missile: (angle: 1))])", "damage, dir_x"),
        ("Scene(entities: [(sprite: (font: 1))])", "tint"),
        (r#"Scene(keys: {"fire": ["Numpad4"]})"#, "Space, T, Tab"),
        (r#"Scene(keys: {"fire": ["F1"]})"#, "opens the studio"),
    ] {
        let message = &Game::refused(scene, &[])[0].message;
        assert!(!message.contains("did you mean"), "{message}");
        assert_contains(message, listed);
    }
}
