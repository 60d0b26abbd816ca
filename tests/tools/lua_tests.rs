use crate::support::{Folder, assert_contains};

const SCENE: &str =
    r#"Scene(script: "stage.lua", entities: [(name: "ship", player: (speed: 60))])"#;
const STAGE: &str = "return { phases = {
    { name = 'calm', run = function() wait_for('leave'); load_scene() end },
    { name = 'broken', run = function() wait(1); error('in the game') end },
} }";

fn game(tests: &str) -> Folder {
    let tests = format!("local test = require('volley.test')\n{tests}");
    Folder::with(&[("scenes/s.ron", SCENE), ("scripts/stage.lua", STAGE), ("tests/t.lua", &tests)])
}

#[test]
fn a_test_feeds_input_steps_and_sees_the_world_between_ticks() {
    let folder = game(
        "test.case('moves', 's.ron', function()
            test.equal(scene.tick, 0)
            test.input({ move_y = -1, fire = true })
            test.step(10)
            test.near(find('ship').y, -10)
            assert(input.held('fire'))
            find('ship').x = 5
            test.input({})
            test.equal(test.step_until(function() return scene.tick == 12 end), 2)
            test.near(find('ship').x + find('ship').y, -5)
        end)
        test.case('has a game of its own', { scene = 's.ron', seed = 3 }, function()
            test.equal(find('ship').y, 0)
            test.step()
            emit('leave')
            test.step_until(test.next_scene)
            test.equal(test.next_scene(), 'scenes/s.ron')
        end)",
    );
    let expected = "ok      tests/t.lua: moves\nok      tests/t.lua: has a game of its own\n2 passed, 0 failed\n";
    assert_eq!(folder.run("test").ok().stdout, expected);
    assert_contains(&folder.run("test tests/t.lua --only own").ok().stdout, "1 passed");
    assert_eq!(folder.run("test --only nothing").status, 1);
}

#[test]
fn each_way_of_failing_has_its_line_and_fails_only_its_own_test() {
    let cases = [
        ("'s.ron'", "print('a clue'); test.equal(1 + 1, 3)", "expected 3, found 2"),
        ("'s.ron'", "test.near(0 / 0, 1)", "to within 0.01"),
        ("'s.ron'", "test.input({ fier = true })", "did you mean `fire`"),
        ("'s.ron'", "test.step_until(function() end, 0.5)", "after 0.5 seconds"),
        ("'s.ron'", "while true do end", "ran too long"),
        ("'s.ron'", "test.step(); emit('leave'); test.step(2)", "cannot follow"),
        ("{ scene = 's.ron', phase = 'broken' }", "test.step(100)", "in the game"),
        ("'s.ron'", "test.stpe(1)", "did you mean `test.step`"),
        ("'z.ron'", "", "did you mean `scenes/s.ron`"),
    ];
    let tests =
        cases.map(|(setup, body, _)| format!("test.case('t', {setup}, function() {body} end)\n"));
    let folder = game(&(tests.concat() + "test.case('sound', 's.ron', function() end)"));
    let ran = folder.run("test --json");
    assert_eq!(
        (ran.status, &ran.json()["passed"], &ran.json()["failed"]),
        (1, &1.into(), &cases.len().into())
    );
    for (index, (.., message)) in cases.iter().enumerate() {
        let error = &ran.json()["tests"][index]["errors"][0];
        assert_contains(error["message"].as_str().unwrap(), message);
        assert!(index >= 6 || error["line"] == index + 2, "{error}");
    }
    assert_contains(
        &folder.run("test").stdout,
        "FAILED  tests/t.lua: t, after tick 0\na clue\nerror: expected 3",
    );
}

#[test]
fn a_file_that_does_not_load_or_has_no_test_fails() {
    let ran = game("test.case(").run("test");
    assert_eq!(ran.status, 1);
    assert_contains(&ran.stdout, "tests/t.lua:2");
    assert_contains(&game("").run("test").stderr, "there is no `test.case`");
}
