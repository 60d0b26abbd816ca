//! `--record` and `volley replay`.

use volley::internals::replay::{MAGIC, decode};

use super::*;
use crate::support::{Folder, Ran, assert_contains, repository, volley};

fn game() -> Folder {
    Folder::with(&[("scenes/main.ron", SCENE), ("scripts/boss.lua", &boss(0))])
}

fn replay(file: &[u8], flags: &str) -> Ran {
    let elsewhere = Folder::with(&[]);
    elsewhere.write("a.rec", file);
    elsewhere.run(&format!("replay a.rec {flags}"))
}

fn read(folder: &Folder, path: &str) -> Vec<u8> {
    std::fs::read(folder.path(path)).unwrap()
}

#[test]
fn a_recording_of_each_game_verifies_in_another_process() {
    let scenes = std::fs::read_dir(repository().join("scenes")).unwrap();
    let scenes: Vec<_> = scenes.map(|it| it.unwrap().path()).filter(|it| it.is_file()).collect();
    assert!(!scenes.is_empty());
    for scene in scenes {
        let folder = Folder::with(&[]);
        let mut sim = volley();
        sim.current_dir(folder.root()).arg("sim").arg(&scene);
        let played = Ran::of(sim.args("--ticks 900 --autopilot --json --record a.rec".split(' ')));
        let replayed = folder.run("replay a.rec --verify --json");
        assert!(played.ok().json() == replayed.ok().json(), "{}", scene.display());
    }
}

#[test]
fn the_file_holds_the_seed_the_input_and_files_read_late() {
    let folder = game();
    let late =
        "return { run = function(self) wait(1) self.vx = require('late') * math.random() end }";
    folder.write("scripts/boss.lua", late);
    folder.write("scripts/late.lua", "return 50");
    folder.write("keys.ron", "[(tick: 5, move_x: 1), (tick: 20, move_y: -0.5)]");
    let flags = "--ticks 100 --seed 9 --input keys.ron --record a.rec --json";
    let played = folder.run(&format!("sim scenes/main.ron {flags}")).ok().json();
    assert!(played["entities"][1]["velocity"]["vx"].as_f64().unwrap() > 0.0);
    let replayed = replay(&read(&folder, "a.rec"), "--verify").ok();
    let hash = played["hash"].as_str().unwrap();
    assert_eq!(replayed.stdout, format!("tick 100, hash {hash}: the same as the recording\n"));
    assert_eq!(replayed.stderr, "");
}

#[test]
fn a_server_records_too() {
    let folder = game();
    let flags = "--bind 127.0.0.1:0 --ticks 20 --record a.rec --json";
    let served = folder.run(&format!("serve scenes/main.ron {flags}")).ok().json();
    assert_eq!(folder.run("replay a.rec --verify --json").ok().json(), served);
}

#[test]
fn a_minute_of_held_keys_takes_under_fifteen_kilobytes() {
    let folder = game();
    folder.run("sim scenes/main.ron --ticks 3600 --record a.rec").ok();
    let size = read(&folder, "a.rec").len();
    assert!(size < 15_000, "{size}");
}

#[test]
fn a_killed_process_leaves_a_recording_with_its_reloads() {
    let folder = game();
    let mut live = folder.start("sim scenes/main.ron --watch --every 1 --record a.rec");
    live.pass(2);
    folder.write("scripts/boss.lua", boss(120));
    live.until(|state| state["entities"][1]["velocity"]["vx"] == 120);
    let last = live.pass(61)["tick"].as_u64().unwrap();
    drop(live);
    let replayed = replay(&read(&folder, "a.rec"), "--verify --json").ok();
    assert_contains(&replayed.stderr, "the recording was cut short; it plays up to tick");
    assert!(replayed.json()["tick"].as_u64().unwrap() + 60 >= last);
    assert_eq!(replayed.json()["entities"][1]["velocity"]["vx"], 120);
}

#[test]
fn verify_names_the_tick_and_another_version() {
    let file = recorded(|tick, run| run.edits.retain(|_| tick != 70));
    let mut recording = decode(&file).unwrap();
    recording.made_by.version = "0.0.7".into();
    let ran = replay(&Encoder::new(&recording).unwrap().finish().unwrap(), "--verify");
    assert_eq!((ran.status, &*ran.stdout), (1, ""));
    assert_contains(&ran.stderr, "recorded by Volley 0.0.7");
    assert_contains(&ran.stderr, "error: tick 70 is the first that differs from the recording\n");
}

#[test]
fn a_damaged_newer_or_foreign_file_gets_a_clear_message() {
    let with = |at: usize, byte: u8| {
        let mut file = sample();
        let at = at.min(file.len() - 1);
        file[at] ^= byte;
        file
    };
    for (file, message) in [
        (with(usize::MAX, 4), "a.rec: the recording is damaged after tick 120"),
        (with(MAGIC.len(), 1), "format version 3, and this Volley reads up to version 2"),
        (sample()[..40].to_vec(), "cut short before the game's files end"),
        (SCENE.into(), "a.rec: this is not a Volley recording"),
        (Vec::new(), "a.rec: this is not a Volley recording"),
    ] {
        let ran = replay(&file, "--verify");
        assert_eq!(ran.status, 1);
        assert_contains(&ran.stderr, message);
    }
    assert_contains(&game().run("replay gone.rec").stderr, "gone.rec: ");
    if cfg!(target_os = "linux") {
        assert_contains(&replay(&sample(), "").stderr, "--verify needs none");
    }
}

#[test]
fn a_refused_or_failed_run_spoils_no_file() {
    let folder = game();
    folder.write("old.rec", sample());
    folder.write("scenes/broken.ron", "Scene(");
    for (arguments, message) in [
        ("sim scenes/main.ron --ticks 5 --record scenes/main.ron", "exists and is not a recording"),
        ("run scenes/main.ron --record scripts/boss.lua", "exists and is not a recording"),
        ("sim scenes/main.ron --ticks 5 --record scenes", "not a plain file"),
        ("sim scenes/main.ron --ticks 5 --record no/a.rec", "its folder does not exist"),
        ("sim scenes/broken.ron --ticks 5 --record old.rec", "broken.ron"),
        ("sim scenes/main.ron --ticks 5 --input gone.ron --record old.rec", "gone.ron"),
    ] {
        let ran = folder.run(arguments);
        assert_eq!(ran.status, 1, "{arguments}");
        assert_contains(&ran.stderr, message);
    }
    assert_eq!(read(&folder, "scenes/main.ron"), SCENE.as_bytes());
    assert_eq!(read(&folder, "old.rec"), sample());
    assert_eq!(std::fs::read_dir(folder.root()).unwrap().count(), 3);

    folder.run("sim scenes/main.ron --ticks 0 --record old.rec").ok();
    assert_contains(&folder.run("replay old.rec --verify").ok().stdout, "tick 0,");
}
