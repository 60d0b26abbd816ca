//! `test.dodgeable`, `test.no_safe_spot`, and the autopilot on a route.

use super::Field;
use super::command::folder_of;
use crate::support::assert_contains;

/// The message of each test's first error, if it has one.
fn failures(width: u32, bodies: &[&str]) -> Vec<Option<String>> {
    let run = format!("wall(self, 0, 120, 100, {width})");
    let folder = folder_of(&Field::new(200.0, 300.0, 120.0, &run));
    let cases =
        bodies.iter().map(|body| format!("test.case('t', 'main.ron', function() {body} end)\n"));
    folder.write(
        "tests/t.lua",
        cases.fold("local test = require('volley.test')\n".to_owned(), |a, b| a + &b),
    );
    let json = folder.run("test --json").json();
    let tests = json["tests"].as_array().unwrap().iter().zip(2..);
    let failure = |(test, line): (&serde_json::Value, u64)| {
        let error = test["errors"].get(0)?;
        assert_eq!((&error["file"], &error["line"]), (&"tests/t.lua".into(), &line.into()));
        Some(error["message"].as_str().unwrap().to_owned())
    };
    tests.map(failure).collect()
}

#[test]
fn the_autopilot_follows_a_route_from_any_tick_and_the_search_leaves_no_trace() {
    let body = "test.step(20)
        local missiles, route = #find_all('ship'), test.dodgeable({ seconds = 4, margin = 7 })
        test.equal(scene.tick, 20) test.equal(#find_all('ship'), missiles) test.equal(route.ticks, 240)
        test.near(route.margin, 7.5, 0.5)
        test.autopilot(route) test.step(route.tightest_tick - 20) test.near(find('ship').x, 100, 4)
        test.step(300) assert(find('ship'))";
    assert_eq!(failures(20, &[&body.replace('\n', " ")]), [None]);
    assert_eq!(failures(0, &["test.no_safe_spot({ seconds = 4 })"]), [None]);
}

#[test]
fn each_way_of_failing_says_why_at_the_tests_line() {
    let cases = [
        ("test.dodgeable({ seconds = 4, margin = 9 })", "expected a margin of 9"),
        ("test.no_safe_spot({ seconds = 4 })", "never hit at (100, "),
        ("test.step(190) test.dodgeable({ seconds = 1 })", "no player"),
        ("test.step(140) test.dodgeable({ seconds = 2 }) error('found')", "found"),
        ("test.dodgeable({ margin = 33 })", "from 0 to 32"),
        ("test.dodgeable({ seconds = 0 / 0 })", "seconds"),
        ("test.dodgeable({ margn = 1 })", "did you mean `margin`"),
        (
            "local route = test.dodgeable({ seconds = 1 }) test.step() test.autopilot(route)",
            "after tick 0",
        ),
        ("test.autopilot({})", "takes a route"),
    ];
    for (failure, (body, message)) in failures(20, &cases.map(|it| it.0)).into_iter().zip(cases) {
        assert_contains(&failure.expect(body), message);
    }
    let walled_in = failures(0, &["test.dodgeable({ seconds = 4 })"]).remove(0);
    assert_contains(&walled_in.unwrap(), "no route found: none got past tick 198");
}
