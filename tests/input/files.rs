//! Input from files and from a game's tests, and its way through a recording.

use super::{PAGE, example};
use crate::support::{Folder, assert_contains};

/// All that it is given ends up in the score, and so in the hash.
const LISTENER: &str = "return { update = function()
    for seat = 1, 4 do
        local x, y = input.pointer(seat)
        local aim_x, aim_y = input.aim(seat)
        local typed = input.typed(seat)
        game.score += seat * (x + 2 * y + 3 * aim_x + 5 * aim_y + 7 * #typed)
        if input.pressed('MouseRight', seat) then game.score += 1000 end
        if typed ~= '' then print('typed ' .. typed) end
    end
end }";

fn listener(input: &str) -> Folder {
    let scene = r#"Scene(size: (2000, 200), camera: (width: 400, vx: 60), script: "a.lua")"#;
    Folder::with(&[("scenes/main.ron", scene), ("scripts/a.lua", LISTENER), ("in.ron", input)])
}

#[test]
fn every_kind_of_input_is_recorded_and_survives_rewinding() {
    let folder = listener(
        r#"[(tick: 0, typed: "né"), (tick: 5, pointer_x: 10, pointer_y: 1, MouseRight: true),
            (tick: 7, seat: 3, aim_x: 1, aim_y: -0.5), (tick: 9), (tick: 11, seat: 3, screen_x: 4),
            (tick: 12, seat: 3)]"#,
    );
    let ran =
        folder.run("sim scenes/main.ron --ticks 90 --input in.ron --record a.rec --json").ok();
    assert_eq!(ran.stderr, "typed né\n");
    let score = 21.0 + 4.0 * 12.0 + 1000.0 + 3.0 * 4.0 * 0.5 + 3.0 * 14.0;
    assert_eq!(ran.json()["score"].as_f64().map(f64::round), Some(score));
    folder.run("replay a.rec --verify --jumps 10").ok();
}

#[test]
fn a_bad_entry_is_refused_with_its_line() {
    for (entry, cause) in [
        ("(tick: 2, seat: 5)", "`seat` must be a whole number from 1 to 4"),
        ("(tick: 2, seat: true)", "`seat` must be a whole number from 1 to 4"),
        ("(tick: 2, aim_x: 1.5)", "`aim_x` must be a number from -1 to 1"),
        ("(tick: 2, pointer_y: NaN)", "`pointer_y` must be a finite number"),
        ("(tick: 2, pointer_z: 1)", "did you mean `pointer_"),
        ("(tick: 2, pointer_x: 1, screen_y: 1)", "not both"),
        ("(tick: 1, seat: 2)", "ticks must rise, but 1 follows 1 in seat 2"),
        (&format!("(tick: 2, typed: {:?})", "a".repeat(65)), "at most 64 letters"),
    ] {
        let folder = listener(&format!("[(tick: 1, seat: 2),\n{entry}]"));
        let ran = folder.run("sim scenes/main.ron --ticks 3 --input in.ron");
        assert_eq!(ran.status, 1, "{entry}");
        assert_contains(&ran.stderr, cause);
        assert_contains(&ran.stderr, "in.ron:2");
    }
}

#[test]
fn a_games_tests_give_seats_the_mouse_the_right_stick_and_letters() {
    let folder = listener("[]");
    folder.write(
        "tests/a.lua",
        "local test = require('volley.test')
        test.case('gives', 'main.ron', function()
            test.input({ pointer_x = 30, pointer_y = 40, MouseLeft = true, up = true, typed = 'hi' })
            test.step()
            assert(input.pressed('MouseLeft') and input.pressed('up') and not input.joined(2))
            test.equal(input.typed(), 'hi')
            test.input({ seat = 2, aim_y = -1 })
            test.step()
            test.equal(input.typed(), '')
            assert(input.joined(2) and input.held('up', 1) and not input.held('up', 2))
            test.equal(select(2, input.pointer(1)), 40)
            test.equal(select(2, input.aim(2)), -1)
            for _, bad in { { seat = 5 }, { seat = true }, { aim_x = 2 }, { pointer_x = 0 / 0 },
                { typed = 1 }, { fire = 1 }, { frie = true }, { pointer_x = 1, screen_x = 1 } } do
                assert(not pcall(test.input, bad), next(bad))
            end
        end)",
    );
    assert_contains(&folder.run("test").ok().stdout, "1 passed");
}

#[test]
fn the_manuals_turret_aims_by_mouse_and_by_stick_and_its_name_is_typed() {
    let files = ["scenes/turret.ron", "scripts/turret.lua", "scripts/name.lua", "aim.ron"];
    let folder = Folder::with(&files.map(|file| (file, example(PAGE, file))));
    let rotation = |ticks: u32| {
        let ran =
            folder.run(&format!("sim scenes/turret.ron --input aim.ron --json --ticks {ticks}"));
        ran.ok().json()["entities"][0]["transform"]["rotation"]
            .as_f64()
            .unwrap()
            .to_degrees()
            .round()
    };
    assert_eq!([rotation(10), rotation(70)], [90.0, -90.0]);

    folder.write("scenes/name.ron", r#"Scene(script: "name.lua")"#);
    folder.write("in.ron", r#"[(tick: 2, typed: "Zoéé\u{8}"), (tick: 5, start: true)]"#);
    assert_eq!(
        folder.run("sim scenes/name.ron --input in.ron --ticks 9").ok().stderr,
        "Hello, Zoé\n"
    );
}
