use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use volley::internals::sim::Start;
use volley::internals::state::{SaveData, SavedKey, SavedValue};

use super::{SCENE, json_in, on_disk};
use crate::support::{Game, assert_contains};

fn run(body: &str) -> Game {
    let script = format!("return {{ init = function(self)\n{body}\nend }}");
    Game::scripted("health: (max: 1)", &script)
}

#[test]
fn awkward_values_come_back_from_the_file_as_they_went_in() {
    let folder = on_disk(
        r#"local bytes = ""
        for byte = 0, 255 do bytes ..= string.char(byte) end
        local shared = { 1 }
        local values = {
          0.1, 1 / 3, -0.0, 2 ^ 53, 2 ^ 53 + 2, 1e308, 5e-324, math.huge, -math.huge, true, false, "",
          "蓮\0", bytes, {}, { {}, { {} } }, { 1, 2, nil, 4 }, { [0] = 1, [-7] = 2, [2 ^ 40] = 3 },
          { "one", ["1"] = "text", ["[1]"] = "marked", ["[[1]"] = "twice", [bytes] = 1, [""] = 2 },
          { ["[bytes]"] = "AA==" }, { ["[number]"] = "inf" }, { shared, shared },
        }
        local function same(a, b)
          if type(a) ~= "table" or type(b) ~= "table" then
            return a == b and (a ~= 0 or 1 / a == 1 / b)
          end
          for key in b do if a[key] == nil then return false end end
          for key, item in a do if not same(item, b[key]) then return false end end
          return true
        end
        return { init = function()
          for index, value in values do
            game.score += same(value, save.get(index .. bytes)) and 1 or 0
            save.set(index .. bytes, value)
          end
        end }"#,
    );
    let play = || folder.run("sim scenes/main.ron --ticks 1 --json --save s.json").ok().json();
    assert_eq!((&play()["score"], &play()["score"]), (&0.into(), &22.into()));
}

#[test]
fn ordinary_values_are_ordinary_json() {
    let folder = on_disk(
        r#"return { init = function()
          save.set("best", 1200); save.set("rows", { { name = "AYA", time = 1.5 } })
          save.set("gone", true); save.set("gone", nil)
        end }"#,
    );
    folder.run("sim scenes/main.ron --ticks 0 --save s.json").ok();
    let expected = serde_json::json!({"best": 1200, "rows": [{"name": "AYA", "time": 1.5}]});
    assert_eq!(json_in(&folder, "s.json"), expected);
}

fn any_value() -> impl Strategy<Value = SavedValue> {
    let text = || {
        let marked = "[\\[\\]a1 ]{0,4}".prop_map(String::into_bytes);
        prop_oneof![marked, prop::collection::vec(any::<u8>(), 0..4)]
    };
    let number = any::<u64>().prop_map(f64::from_bits).prop_filter("NaN", |it| !it.is_nan());
    let plain = prop_oneof![
        any::<bool>().prop_map(SavedValue::Flag),
        number.prop_map(SavedValue::Number),
        text().prop_map(|bytes| SavedValue::Text(bytes.into())),
    ];
    plain.prop_recursive(3, 30, 5, move |inner| {
        let named = text().prop_map(|bytes| SavedKey::Text(bytes.into()));
        let key = prop_oneof![(-1..4_i64).prop_map(SavedKey::Whole), named];
        prop::collection::btree_map(key, inner, 0..5).prop_map(SavedValue::table)
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_value_survives_json_and_no_part_of_that_is_taken_for_the_whole(value in any_value()) {
        let mut data = SaveData::default();
        data.set(b"[key", Some(value)).unwrap();
        let json = data.to_json();
        prop_assert_eq!(SaveData::from_json(json.as_bytes()), Ok(data));
        for length in 0..json.trim_end().len() {
            prop_assert!(SaveData::from_json(&json.as_bytes()[..length]).is_err());
        }
    }
}

#[test]
fn what_is_stored_and_what_is_got_are_copies() {
    let mut game = run(r#"local given = { inner = { 1 } }
        save.set("k", given)
        given.inner[1] = 2
        save.get("k").inner[1] = 3
        print(save.get("k").inner[1], save.get("k") == save.get("k"), save.get("other"))"#);
    assert_eq!(game.run(1).printed(), ["1\tfalse\tnil"]);
}

#[test]
fn what_cannot_be_saved_is_an_error_that_says_where_it_is_and_loses_nothing() {
    for (value, words) in [
        ("print", "`k` cannot be saved, because it is a function"),
        ("{ rows = { 1, { on = print } } }", "`k.rows[2].on` cannot be saved"),
        ("{ self }", "`k[1]` cannot be saved, because it is an entity"),
        ("self.health", "is not a plain table"),
        ("game", "is not a plain table"),
        ("coroutine.create(print)", "is a thread"),
        ("buffer.create(1)", "is a buffer"),
        ("{ 0 / 0 }", "is NaN"),
        ("(function() local t = {}; t.me = { t }; return t end)()", "`k.me[1]` cannot be saved"),
        ("(function() local t = {}; for _ = 1, 32 do t = { t } end; return t end)()", "32 tables"),
        ("(function() local t = {}; for _ = 1, 30 do t = { t, t } end; return t end)()", "1 MB"),
        ("{ [1.5] = 1 }", "neither a string nor a whole number"),
        ("{ [true] = 1 }", "neither a string nor a whole number"),
        ("{ [self] = 1 }", "neither a string nor a whole number"),
        ("string.rep('x', 2 ^ 20 + 1)", "over the limit of 1 MB"),
        ("table.create(200000, 1)", "over the limit of 1 MB"),
    ] {
        let game = run(&format!("save.set('k', 7)\nsave.set('k', {value})"));
        assert_contains(&game.fault().message, words);
        assert_eq!((&*game.fault().file, game.fault().line), ("scripts/a.lua", 3), "{value}");
        assert_eq!(game.sim.save_data().get(b"k"), Some(&SavedValue::Number(7.0)));
    }
    for call in ["save.set(1, 1)", "save.get()", "save.set(nil, 1)"] {
        assert_contains(&run(call).fault().message, "must be a string");
    }
}

#[test]
fn the_limit_is_on_all_keys_together_and_deleting_makes_room() {
    let mut game = run(r#"local half = string.rep("x", 2 ^ 19 - 1)
        save.set("a", half); save.set("b", half); save.set("b", half)
        print(pcall(save.set, "c", 1))
        save.set("a", nil); save.set("c", 1)
        print(save.get("c"))"#);
    let full = "false\t`c` cannot be saved: save data may take 1 MB in all, and this would make it 1048585 bytes";
    assert_eq!(game.run(1).printed(), [full, "1"]);
}

#[test]
fn the_largest_and_the_deepest_data_that_can_be_set_can_be_read_again() {
    for value in ["table.create(131070, true)", "t"] {
        let deepest = "local t = { '\\255' }; for _ = 1, 31 do t = { t } end";
        let mut game = run(&format!("{deepest}\nsave.set('k', {value})"));
        let data = game.run(1).sim.save_data();
        assert!(!data.is_empty() && SaveData::from_json(data.to_json().as_bytes()) == Ok(data));
    }
}

#[test]
fn a_file_that_is_loading_may_read_but_not_write() {
    let mut save_data = SaveData::default();
    save_data.set(b"k", Some(SavedValue::table(BTreeMap::new()))).unwrap();
    let start = Start { save_data, ..Start::scene("scenes/main.ron") };
    let script = "print(type(save.get('k')))\nsave.set('k', 1)\nreturn {}";
    let game = Game::start(SCENE, &[("stage.lua", script)], start).unwrap();
    assert_eq!(game.printed(), ["table"]);
    assert_contains(&game.fault().message, "`save.set` cannot be called while a file is loading");
}

#[test]
fn it_outlasts_a_scene_and_a_reload_and_goes_back_with_a_checkpoint() {
    let script = r#"return { update = function()
        save.set("ticks", (save.get("ticks") or 0) + 1)
        game.score = save.get("ticks")
        if scene.tick == 3 then load_scene() end
    end }"#;
    let mut game = Game::new(SCENE, &[("stage.lua", script)]);
    let second = game.run(2).sim.checkpoint().unwrap();
    game.run(3).save("stage.lua", format!("-- again\n{script}"));
    assert_eq!(game.run(5).json()["score"], 10);
    game.sim.restore(&second).unwrap();
    assert_eq!(game.run(1).json()["score"], 3);
}
