//! No table's order depends on an address, or on how much has been allocated.

use volley::internals::script::DISTRUST_LAYOUT;

use crate::support::Game;

/// Each way of going over `t`, as a function that lists its values.
const WALKS: &str = "
local function join(fill) return function(t) local out = {} fill(t, out) return table.concat(out, ' ') end end
local other_next, other_pairs = ({ next })[1], ({ pairs })[1]
local walks = {
  join(function(t, out) for _, v in pairs(t) do out[#out + 1] = v end end),
  join(function(t, out) for _, v in t do out[#out + 1] = v end end),
  join(function(t, out) for _, v in next, t do out[#out + 1] = v end end),
  join(function(t, out) for _, v, _ in next, t, nil do out[#out + 1] = v end end),
  join(function(t, out) for _, v in other_next, t do out[#out + 1] = v end end),
  join(function(t, out) for _, v in other_pairs(t) do out[#out + 1] = v end end),
  join(function(t, out) for _, v in table.clone(t) do out[#out + 1] = v end end),
  join(function(t, out) table.foreach(t, function(_, v) out[#out + 1] = v end) end),
  join(function(t, out) local k, v = next(t) while k ~= nil do out[#out + 1] = v k, v = next(t, k) end end),
}
local function show(t)
  local shown = walks[1](t)
  for index, walk in ipairs(walks) do assert(walk(t) == shown, `walk {index}: {walk(t)} / {shown}`) end
  return shown
end";

/// What a task prints in so many ticks, while another entity makes so many tables on each.
fn printed_beside(junk: u32, ticks: u32, run: &str) -> Vec<String> {
    let scene = r#"Scene(prefabs: {"thing": ()}, entities: [
        (behaviour: (script: "a.lua")), (behaviour: (script: "junk.lua"))])"#;
    let script = format!("{WALKS}\nreturn {{ run = function(self) {run} end }}");
    let junk = format!(
        "return {{ update = function(self) for n = 1, {junk} do self.junk = {{ n }} end end }}"
    );
    let mut game = Game::new(scene, &[("a.lua", &script), ("junk.lua", &junk)]);
    game.run(ticks).printed().into_iter().map(str::to_owned).collect()
}

fn printed(run: &str) -> Vec<String> {
    printed_beside(0, 4, run)
}

/// The most junk is collected every few ticks.
#[track_caller]
fn same_whatever_the_junk(ticks: u32, run: &str) -> Vec<String> {
    let expected = printed_beside(0, ticks, run);
    assert!(!expected.is_empty());
    for junk in [200, 3000] {
        assert_eq!(printed_beside(junk, ticks, run), expected, "{junk} tables a tick");
    }
    expected
}

const EVERY_KIND: &str = "local first, second = spawn('thing'), spawn('thing')
    local keys = { -1, 1, 2, 2.5, 'a', 'ab', 'b', false, true, self, first, second, math.abs, math.sin,
      {}, buffer.create(1), coroutine.create(print), function() return first end, buffer.create(1), {} }
    first:despawn()
    local t = {}
    for n = #keys, 1, -1 do t[keys[n]] = n end
    print(show(t))";

#[test]
fn keys_of_every_kind_are_sorted_with_or_without_reading_luaus_objects() {
    let expected = [Vec::from_iter((1..=20).map(|n| n.to_string())).join(" ")];
    assert_eq!(printed(EVERY_KIND), expected);
    DISTRUST_LAYOUT.set(true);
    assert_eq!(printed(EVERY_KIND), expected);
}

#[test]
fn all_that_a_script_can_reach_has_a_place_of_its_own() {
    let run = "local t = { [ipairs({})] = 0, [getmetatable('')] = 0, [_G] = 0, [game] = 0, [camera] = 0,
          [print] = 0, [spawn] = 0, [wait] = 0, [select] = 0, [next] = 0, [require] = 0, [self.fire] = 0 }
        for _, library in { math, string, table, coroutine, bit32, utf8, buffer, hud, input } do
          t[library] = 0
          for _, member in library do if type(member) ~= 'number' then t[member] = 0 end end
        end
        local count = 0
        for key in t do count += 1 t[key] = count end
        for _ = 1, 2 do print(show(t)) wait(0) end";
    let shown = printed(run);
    assert_eq!(shown[0], shown[1]);
    assert!(shown[0].contains(" 99 100 101 "));
}

#[test]
fn every_way_of_writing_an_object_key_marks_the_table() {
    let writes = [
        "t[key] = 0",
        "t[key] = nil",
        "t.a, t[key], t.a = nil, 0, nil",
        "t = { [key] = 0 }",
        "rawset(t, key, 0)",
        "rawset((function() return t, key, 0 end)())",
        "rawset(({ t })[1], ({ key })[1], 0)",
        "pcall(rawset, t, key, 0)",
        "setmetatable({}, { __newindex = setmetatable({}, { __newindex = t, __metatable = 1 }) })[key] = 0",
        "setmetatable(t, { __index = function() return 0 end })[key] += 1",
        "for n = 1, 1 do n = key t[n] = 0 end",
        "local n = 1 ;(function() n = key end)() t[n] = 0",
        "local n = 1 for _ = 1, 2 do t[n] = 0 n = key end",
        "t[key or 1] = 0",
        "t[setmetatable({}, { __add = function() return key end }) + 1] = 0",
        "t = table.clone({ [key] = 0 })",
        "t = spawn('thing', { params = { [key] = 0 } }).params",
    ];
    for write in writes {
        let run = format!(
            "local t, key = {{}}, {{}} do {write} end table.clear(t)
            for _, name in {{ 'f', 'e', 'd', 'c', 'b', 'a', 'g', 'h' }} do t[name] = name end print(show(t))"
        );
        assert_eq!(printed(&run), ["a b c d e f g h"], "{write}");
    }
    let unmarked = "local t = {} for _, name in { 'f', 'e', 'd', 'c', 'b', 'a', 'g', 'h' } do t[name] = name end
        print(show(t))";
    assert_ne!(printed(unmarked), ["a b c d e f g h"]);
}

#[test]
fn defaults_are_copied_in_order() {
    let script = "local inner = {} for n = 1, 9 do inner[{}] = n end
        local defaults = { inner = inner } for n = 1, 9 do defaults[{}] = {} end
        return { defaults = defaults, init = function(self)
          local copies, shown = {}, ''
          for _, n in self.inner do shown ..= n end
          for key, copy in self do if type(key) == 'table' then copies[copy] = #shown - 8 shown ..= '.' end end
          for _, n in copies do shown ..= n end
          print(shown)
        end }";
    assert_eq!(Game::scripted("", script).run(1).printed(), ["123456789.........123456789"]);
}

#[test]
fn a_walk_sees_deletions_and_assignments_and_may_wait() {
    for walk in ["pairs(t)", "t", "next, t", "other_next, t"] {
        let run = format!(
            "local t, keys, seen = {{ a = 'a', b = 'b' }}, {{}}, {{}}
            for n = 1, 6 do keys[n] = {{}} t[keys[n]] = n end
            for key, value in {walk} do
              table.insert(seen, value)
              t.b, t[keys[3]], t[keys[6]] = nil, nil, 'six'
              t[key] = nil
              assert(show(t))
              if value == 2 then wait(0) end
            end
            print(table.concat(seen, ' '), next(t))"
        );
        assert_eq!(printed(&run), ["a 1 2 4 5 six\tnil"], "{walk}");
    }
}

#[test]
fn a_table_that_says_how_to_walk_it_is_obeyed() {
    let run = "local function once(_, _, done) return not done and 1 or nil, 'called' end
        local own = setmetatable({ [{}] = 'raw' }, { __iter = function() return next, { 'own' } end })
        for _, t in { own, setmetatable({ [{}] = 'raw' }, { __call = once }) } do
          for _, value in t do print(value) end
          for _, value in next, t do print(value) end
        end";
    assert_eq!(printed(run), ["own", "raw", "called", "raw"]);
}

#[test]
fn any_changes_leave_the_keys_sorted() {
    let run = "local keys, t = {}, { [{}] = nil }
        for n = 1, 90 do keys[n] = if n <= 5 then n elseif n <= 10 then 'k' .. n + 10 else {} end
        for turn = 1, 1500 do
          local lowest = turn % 300 < 150 and 1 or 11
          for _ = 1, turn % 50 == 0 and 60 or math.random(0, 3) do
            local n = math.random(lowest, 90)
            t[keys[n]] = math.random() < 0.6 and n or nil
          end
          if next(t) and math.random() < 0.7 then t[next(t)] = nil end
          local expected = {}
          for _, key in keys do expected[#expected + 1] = t[key] end
          assert(walks[math.random(#walks)](t) == table.concat(expected, ' '))
          if turn % 600 == 0 then wait(0) end
        end
        print('done')";
    assert_eq!(printed(run), ["done"]);
}

#[test]
fn a_large_set_is_walked_and_drained_within_a_ticks_work() {
    let ways = [
        "while next(t) do t[next(t)] = nil done += 1 end",
        "while next(t) do for key in pairs(t) do t[key] = nil done += 1 break end end",
        "for _ in other_next, t do done += 1 end",
        "for n = 1, 8000 do t[next(t)] = nil t[{}] = n done += 1 end",
    ];
    for way in ways {
        let run =
            format!("local t, done = {{}}, 0 for n = 1, 8000 do t[{{}}] = n end {way} print(done)");
        assert_eq!(printed(&run), ["8000"], "{way}");
    }
}

#[test]
fn the_checks_fit_in_a_long_function_and_keep_its_lines() {
    let constants: String = (0..1100).map(|n| format!("t.k{n} = nil ")).collect();
    let writes = "if key then t[key] = 3 end\n".repeat(3000);
    let script = format!(
        "return {{ run = function() local t, key = {{}}, {{}} {constants}
          for _ in {{ 1, 2 }} do for n = 1, 2 do if key then {writes} t[{{}}] = n end end end
          local shown = '' for _, n in t do shown ..= n end print(shown)
          t[nil] = 1 end }}"
    );
    let mut game = Game::scripted("", &script);
    assert_eq!(game.step(1).printed(), ["31212"]);
    assert_eq!(game.fault().line, 3004);
}

#[test]
fn a_save_leaves_one_order() {
    let script = |word: &str| {
        format!(
            "local listeners = require('listeners')
            return {{ init = function() for n = 1, 30 do listeners[function() return n, '{word}' end] = true end end,
              update = function() local shown = ''
                for listener in listeners do shown ..= table.concat({{ listener() }}) end print(shown) end }}"
        )
    };
    let scene = r#"Scene(entities: [(behaviour: (script: "a.lua"))])"#;
    let mut game = Game::new(scene, &[("a.lua", &script("a")), ("listeners.lua", "return {}")]);
    game.run(1).save("a.lua", script("b")).run(1);
    let expected = |word| (1..=30).map(|n| format!("{n}{word}")).collect::<String>();
    assert_eq!(game.printed(), [expected("a"), expected("b")]);
}

#[test]
fn deleted_string_keys_come_back_alike_whenever_lua_collects() {
    for holder in ["{}", "self", "setmetatable({}, { __mode = 'kv' })"] {
        same_whatever_the_junk(
            120,
            &format!(
                "local t, sum = {holder}, 0
                while true do
                  for _ = 1, 8 do local n = math.random(60) t['k' .. n] = not t['k' .. n] and n or nil end
                  for _, n in pairs(t) do sum = (sum * 31 + n) % 1000003 end
                  print(sum) wait(0)
                end"
            ),
        );
    }
}

#[test]
fn object_keys_keep_their_order_through_collections() {
    same_whatever_the_junk(
        100,
        "local t = {}
        for n = 1, 99 do
          t[{}], t[buffer.create(0)], t[coroutine.create(print)], t['k' .. n % 9] = n, -n, n + 0.5, n
          for key in t do if math.random() < 0.1 then t[key] = nil end end
          print(show(t)) wait(0)
        end",
    );
}

#[test]
fn weak_tables_lose_their_entries_on_fixed_ticks() {
    let run = "local keys, values = setmetatable({}, { __mode = 'k' }), setmetatable({}, { __mode = 'v' })
        local kept = {}
        keys[kept], values.kept = 'kept', kept
        self:task(function() keys[{}], values.lost = 'lost', {} end)
        wait(0.1)
        while values.lost do assert(show(keys) == 'kept lost') wait(0) end
        print(scene.tick, show(keys), values.kept == kept)";
    assert_eq!(same_whatever_the_junk(302, run), ["301\tkept\ttrue"]);
}

#[test]
fn print_cuts_a_marked_table_off_at_the_same_key() {
    let run = "local t = {} for n = 1, 300 do t[{}], t['k' .. 1000 + n] = 0, n end print(t)";
    let shown = &printed(run)[0];
    assert!(
        shown.contains("k1001") && shown.contains("k1200") && !shown.contains("k1201"),
        "{shown}"
    );
}

#[test]
fn the_order_comes_back_with_a_checkpoint() {
    let script = "local t = {}
        return { update = function(self)
          for n = 1, 600 do self.junk = { n } end
          t[{}], t[function() return self end], t['k' .. math.random(9)] = scene.tick, -scene.tick, 1
          for key, value in t do
            self.vx = (self.vx * 3 + value) % 101
            if math.random() < 0.05 then t[key] = nil end
          end
        end }";
    let mut game = Game::scripted("", script);
    let early = game.run(20).sim.checkpoint().unwrap();
    let late = game.run(50).sim.checkpoint().unwrap();
    let hash = game.run(50).hash();
    for (checkpoint, ticks) in [(&early, 100), (&late, 50), (&early, 100)] {
        game.sim.restore(checkpoint).unwrap();
        assert_eq!(game.run(ticks).hash(), hash);
    }
}
