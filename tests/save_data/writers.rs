//! Live play writes save data, and nothing else does.

use std::time::Duration;

use serde_json::json;
use volley::internals::input::{Controls, Edit};
use volley::internals::platform::game::Game;
use volley::internals::platform::save_file::SavePlace;
use volley::internals::platform::watcher::Watching;
use volley::internals::studio::timeline::Timeline;

use super::{COUNTER, json_in, on_disk};
use crate::support::{Desktop, Folder, Ran, assert_contains, volley};

#[test]
fn a_run_with_no_window_starts_empty_and_writes_nothing() {
    let (folder, home) =
        (on_disk(COUNTER), Folder::with(&[("Test Game/save.json", "{\"runs\": 9}")]));
    folder.write(
        "tests/t.lua",
        "local test = require('volley.test')
        test.case('empty', 'main.ron', function() test.equal(game.score, 1) end)
        test.case('given', { scene = 'main.ron', save = { runs = 4, rows = table.create(500, 1) } }, function()
          test.equal(game.score, 5)
          test.equal(#save.get('rows'), 500)
        end)",
    );
    let run = |line: &str| {
        let mut command = volley();
        command.current_dir(folder.root()).env("XDG_DATA_HOME", home.root());
        Ran::of(command.args(line.split(' ')))
    };
    assert_eq!(run("sim scenes/main.ron --ticks 2 --json --record r.rec").ok().json()["score"], 1);
    assert_eq!(
        run("serve scenes/main.ron --bind 127.0.0.1:0 --ticks 2 --json").ok().json()["score"],
        1
    );
    assert_contains(&run("test").ok().stdout, "2 passed");
    run("check --seconds 1").ok();
    run("render scenes/main.ron --ticks 1 --width 16 -o a.png").ok();
    run("balance scenes/main.ron --seeds 1 --seconds 1").ok();
    run("replay r.rec --verify").ok();
    // The game starts before it is known that there is no display.
    assert_contains(&run("run scenes/main.ron").stderr, "no window can be opened");
    assert_eq!(json_in(&home, "Test Game/save.json"), json!({"runs": 9}));
}

#[test]
fn a_recording_holds_what_was_stored_when_it_began() {
    let folder = on_disk(
        "return { update = function()
          game.score = save.get('n') + #save.get('long')
          save.set('n', save.get('n') + 1)
        end }",
    );
    // More than a record can hold.
    folder.write("s.json", json!({"n": 1000, "long": "x".repeat(900_000)}).to_string());
    let played =
        folder.run("sim scenes/main.ron --ticks 90 --json --save s.json --record r.rec").ok();
    assert_eq!(played.json()["score"], 901_089);
    let elsewhere = Folder::with(&[]);
    std::fs::rename(folder.path("r.rec"), elsewhere.path("r.rec")).unwrap();
    assert_eq!(elsewhere.run("replay r.rec --verify --jumps 3 --json").ok().json(), played.json());
    assert_eq!(json_in(&folder, "s.json")["n"], 1090);
}

#[test]
fn a_server_plays_with_the_hosts_save_data() {
    let folder = on_disk(COUNTER);
    folder.write("s.json", "{\"runs\": 6}");
    let ran = folder.run("serve scenes/main.ron --bind 127.0.0.1:0 --ticks 2 --json --save s.json");
    assert_eq!(ran.ok().json()["score"], 7);
    assert_eq!(json_in(&folder, "s.json"), json!({"runs": 7}));
}

/// What the file holds once the studio has done this and closed.
fn after(script: &str, work: impl FnOnce(&mut Timeline)) -> serde_json::Value {
    let folder = on_disk(script);
    let place = SavePlace::File(folder.path("s.json"));
    let game = Game::at(&folder.path("scenes/main.ron")).unwrap().or_saving_to(place);
    let mut timeline = Timeline::new(game, Watching::default(), None);
    timeline.wants.is_open = true;
    work(&mut timeline);
    timeline.finish().unwrap();
    drop(timeline);
    json_in(&folder, "s.json")
}

fn settle(timeline: &mut Timeline) {
    timeline.wants.sim = true;
    timeline.update(Duration::from_millis(5));
    while timeline.is_busy() {
        timeline.update(Duration::from_millis(5));
    }
}

fn play(timeline: &mut Timeline, ticks: u32) {
    timeline.play_on();
    settle(timeline);
    (0..ticks).for_each(|_| drop(timeline.tick(|_| Controls::default()).unwrap()));
}

fn console(code: &str) -> Edit {
    Edit::Lua { entity: 0, code: code.into() }
}

#[test]
fn the_studio_writes_only_what_live_play_sets() {
    const EVERY_TENTH: &str = "return { update = function()
        if scene.tick % 10 == 0 then save.set('tick', scene.tick) end
    end }";
    let go_back = |timeline: &mut Timeline| {
        play(timeline, 35);
        timeline.seek(12);
        settle(timeline);
    };
    let looked = after(EVERY_TENTH, |timeline| {
        go_back(timeline);
        timeline.edit(console("save.set('past', true)"));
        timeline.play();
        (0..10).for_each(|_| drop(timeline.tick(|_| unreachable!())));
        assert_eq!(timeline.cursor(), 22);
        // Paused at the end, it runs two seconds ahead to draw paths.
        timeline.pause();
        timeline.seek(35);
        settle(timeline);
        play(timeline, 1);
    });
    assert_eq!(looked, json!({"tick": 30}));
    let played_on = after(EVERY_TENTH, |timeline| {
        go_back(timeline);
        play(timeline, 10);
        timeline.edit(console("save.set('now', true)"));
    });
    assert_eq!(played_on, json!({"now": true, "tick": 20}));
}

#[test]
fn a_restart_begins_with_the_newest_save_data() {
    let counted = after(COUNTER, |timeline| {
        for _ in 0..2 {
            play(timeline, 1);
            timeline.restart();
        }
        play(timeline, 5);
        timeline.seek(0);
        settle(timeline);
        assert_eq!(timeline.sim().unwrap().world().game().score, 3.0);
    });
    assert_eq!(counted, json!({"runs": 3}));
}

#[test]
fn a_window_uses_the_data_folder_of_the_first_scene() {
    let Some(desktop) = Desktop::start([400, 200]) else { return };
    let (home, script) =
        (Folder::with(&[]), "return { init = function() load_scene('next.ron') end }");
    let set = [("XDG_DATA_HOME", home.root().to_str().unwrap())];
    for runs in 1..=2 {
        let folder = on_disk(script);
        folder.write("scenes/next.ron", r#"Scene(id: "other", script: "next.lua")"#);
        folder.write("scripts/next.lua", COUNTER.replace("end }", "print('counted') end }"));
        let window = desktop.open(folder, "run scenes/main.ron", &set);
        window.until_said("counted");
        window.close();
        assert_eq!(json_in(&home, "Test Game/save.json"), json!({"runs": runs}));
    }
}
