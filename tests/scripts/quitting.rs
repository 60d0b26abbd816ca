//! `quit()`, under each command.

use crate::support::{Folder, Window, assert_contains};

fn quitting_on(tick: u32) -> Folder {
    let script = format!(
        "local function look()
          if scene.tick == {tick} then quit(); quit(); game.score = 5; save.set('left', true) end
          if scene.tick == {tick} + 1 then print('one more tick') end
        end
        return {{ init = look, update = look }}"
    );
    Folder::with(&[("scenes/a.ron", r#"Scene(script: "a.lua")"#), ("scripts/a.lua", &script)])
}

#[test]
fn a_headless_game_finishes_its_tick_and_stops_with_status_0() {
    for (tick, command) in [
        (0, "sim scenes/a.ron --ticks 99"),
        (7, "sim scenes/a.ron --ticks 99"),
        (7, "sim scenes/a.ron --watch"),
        (7, "serve scenes/a.ron --bind 127.0.0.1:0"),
    ] {
        let folder = quitting_on(tick);
        let ran = folder.run(&format!("{command} --json --record r.rec --save s.json")).ok();
        let state = ran.json();
        assert_eq!(
            (&state["tick"], &state["score"], &state["quit"]),
            (&tick.into(), &5.into(), &true.into())
        );
        assert_eq!(ran.stderr.matches("the game has quit").count(), 1, "{}", ran.stderr);
        assert!(folder.path("s.json").exists());
        assert_eq!(folder.run("replay r.rec --verify --jumps 2 --json").ok().json(), state);
    }
}

#[test]
fn render_ends_there_and_check_and_balance_play_no_further() {
    let folder = quitting_on(7);
    for flags in ["-o a.png", "-o a.gif"] {
        let ran = folder.run(&format!("render scenes/a.ron --ticks 99 --width 16 {flags}")).ok();
        assert_eq!(ran.stderr, "the game has quit\n");
    }
    let late = folder.run("render scenes/a.ron --ticks 99 --from 50 -o late.gif");
    assert_contains(&late.stderr, "the game quit on tick 7, before --from");
    assert!(late.status == 1 && !folder.path("late.gif").exists());
    assert_eq!(folder.run("check --json").ok().json()["runs"][0]["ticks"], 7);
    let balance = folder.run("balance scenes/a.ron --seeds 1 --json").ok().json();
    assert!(balance["phases"][0]["seconds"].as_f64().unwrap() < 0.2, "{balance}");
}

#[test]
fn a_games_test_can_see_it_and_cannot_step_past_it() {
    let folder = quitting_on(7);
    folder.write(
        "tests/t.lua",
        "local test = require('volley.test')
        test.case('sees', 'a.ron', function() test.equal(test.step_until(test.has_quit), 7) end)
        test.case('steps past', 'a.ron', function() test.step(8) end)",
    );
    let tests = &folder.run("test --json").json()["tests"];
    assert_eq!((&tests[0]["passed"], &tests[1]["passed"]), (&true.into(), &false.into()));
    assert_contains(tests[1]["errors"][0]["message"].as_str().unwrap(), "the game has quit");
}

#[test]
fn under_run_it_pauses_and_the_designer_can_play_on() {
    let Some(window) = Window::open(quitting_on(7), "run scenes/a.ron") else { return };
    window.until_said("the game has quit");
    window.screenshot();
    assert!(!window.stderr().contains("one more tick"));
    window.xdotool("key p");
    window.until_said("one more tick");
    window.close();
}
