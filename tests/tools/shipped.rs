//! A bundle in a player's hands: what it holds, what it offers, and what it does with an error.

use std::fs::{self, File};
use std::process::Command;

use volley::internals::platform::fault_folder::{add_recording, add_to_log};
use volley::internals::player::bundle::Bundle;

use crate::support::{Desktop, Folder, Process, Ran, assert_contains, wait_until};

fn bundled(script: &str, flags: &str) -> Folder {
    let scene = r##"Scene(id: "moth", background: "#204060", script: "a.lua")"##;
    let folder = Folder::with(&[("scenes/a.ron", scene), ("scripts/a.lua", script)]);
    folder.run(&format!("bundle scenes/a.ron -o game.exe {flags}")).ok();
    fs::remove_dir_all(folder.path("scripts")).unwrap();
    folder
}

/// With its data folder at `data/moth`, and no display.
fn command(folder: &Folder) -> Command {
    let mut command = Command::new(folder.path("game.exe"));
    command.current_dir(folder.root()).env("XDG_DATA_HOME", folder.path("data"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

fn read(folder: &Folder, path: &str) -> String {
    fs::read_to_string(folder.path(path)).unwrap_or_default()
}

fn open(desktop: &Desktop, folder: &Folder) -> Process {
    let mut game = command(folder);
    desktop.admit(&mut game);
    game.env("XDG_DATA_HOME", folder.path("data"));
    Process::start(game.stderr(File::create(folder.path("stderr.txt")).unwrap()))
}

fn status_of(mut game: Process) -> Option<i32> {
    assert!(wait_until(|| game.0.try_wait().unwrap().is_some()), "it never ended");
    game.0.wait().unwrap().code()
}

#[test]
fn an_error_goes_to_a_log_with_a_recording_that_reproduces_it() {
    // The error needs the save data, and its message the seed.
    let folder = bundled(
        "return { run = function()
          game.score = math.random(1e6)
          wait(1.5)
          local level = save.get('level')
          if level then error('no level ' .. level .. ' at ' .. game.score) end
        end }",
        "",
    );
    Ran::of(command(&folder).args(["--ticks", "100"])).ok();
    assert!(!folder.path("data").exists());
    folder.write("s.json", "{\"level\": 7}");
    let flags = "--ticks 100 --json --seed 3 --save s.json".split(' ');
    let error = Ran::of(command(&folder).args(flags)).json()["errors"][0].clone();
    let log = read(&folder, "data/moth/faults.log");
    for words in
        [error["message"].as_str().unwrap(), "scripts/a.lua:5", "volley replay fault-1.rec"]
    {
        assert_contains(&log, words);
    }
    let replayed = folder.run("replay data/moth/fault-1.rec --verify --json").ok();
    assert_eq!(replayed.json()["errors"][0], error);
    assert_contains(&log, &format!("scenes/a.ron, tick {}", replayed.json()["tick"]));
    assert!(!replayed.stderr.contains("note:"), "{}", replayed.stderr);
}

#[test]
fn the_reports_are_bounded() {
    let folder = Folder::with(&[("fault-mine.rec", "kept")]);
    for number in 1..=12 {
        assert_eq!(add_recording(folder.root(), b"x").unwrap(), format!("fault-{number}.rec"));
        add_to_log(folder.root(), &"é".repeat(200_000)).unwrap();
    }
    assert!(add_recording(folder.root(), &vec![0; 257 << 20]).is_err());
    let kept = (1..=13).filter(|number| folder.path(&format!("fault-{number}.rec")).exists());
    assert!(kept.eq(8..=12) && folder.path("fault-mine.rec").exists());
    let sizes =
        fs::read_dir(folder.root()).unwrap().map(|it| it.unwrap().metadata().unwrap().len());
    assert!(sizes.sum::<u64>() < 1 << 20);
}

#[test]
fn an_icon_a_font_and_an_aseprite_export_are_packed_wherever_they_lie() {
    let folder = Folder::with(&[
        (
            "scenes/a.ron",
            r#"Scene(icon: "../art/icon.png", fonts: {"f": (file: "../art/f.ttf")},
                sheets: {"s": (image: "../art/s.png", aseprite: "../art/s.json")})"#,
        ),
        (
            "art/s.json",
            r#"{"frames": [{"frame": {"x": 0, "y": 0, "w": 4, "h": 4}, "duration": 100}], "meta": {}}"#,
        ),
    ]);
    folder.write("art/f.ttf", epaint_default_fonts::HACK_REGULAR);
    for image in ["art/icon.png", "art/s.png"] {
        image::RgbaImage::new(4, 4).save(folder.path(image)).unwrap();
    }
    folder.run("bundle scenes/a.ron -o game.exe").ok();
    fs::remove_dir_all(folder.path("art")).unwrap();
    let files = Bundle::read(&folder.path("game.exe")).unwrap().unwrap().files;
    assert!(files.keys().eq([
        "art/f.ttf",
        "art/icon.png",
        "art/s.json",
        "art/s.png",
        "scenes/a.ron"
    ]));
    Ran::of(command(&folder).args(["--ticks", "1"])).ok();
}

#[test]
fn a_player_saves_meets_an_error_and_quits() {
    let Some(desktop) = Desktop::start([400, 200]) else { return };
    let folder = bundled(
        "return { run = function(self)
          wait_until(function() return input.held('right') end)
          save.set('runs', (save.get('runs') or 0) + 1)
          quit()
          error('after a key')
        end }",
        "",
    );
    for runs in 1..=2 {
        let mut game = open(&desktop, &folder);
        assert!(wait_until(|| {
            desktop.run("xdotool key --delay 80 Right");
            game.0.try_wait().unwrap().is_some()
        }));
        assert_eq!(status_of(game), Some(0), "{}", read(&folder, "stderr.txt"));
        assert_contains(&read(&folder, "data/moth/save.json"), &format!("\"runs\": {runs}"));
        let replay = format!("replay data/moth/fault-{runs}.rec --verify");
        assert_contains(&folder.run(&replay).ok().stderr, "after a key");
    }
}

#[test]
fn f1_opens_the_studio_only_if_that_was_asked_for_and_ctrl_c_loses_nothing() {
    let Some(desktop) = Desktop::start([640, 360]) else { return };
    let script = "return { update = function()
        save.set('tick', scene.tick)
        print('tick', scene.tick)
        if input.pressed('fire') then print('fired') end
    end }";
    for (flags, has_studio) in [("", false), ("--studio", true)] {
        let folder = bundled(script, flags);
        let game = open(&desktop, &folder);
        let press_fire = || {
            let before = read(&folder, "stderr.txt").matches("fired").count();
            assert!(wait_until(|| {
                desktop.run("xdotool key --delay 80 z");
                read(&folder, "stderr.txt").matches("fired").count() > before
            }));
        };
        let is_all_game =
            || desktop.screenshot().bounds_of(|color| color != [0x20, 0x40, 0x60]).is_none();
        press_fire();
        assert!(wait_until(is_all_game));
        desktop.run("xdotool key F1").unwrap();
        if has_studio {
            assert!(wait_until(|| !is_all_game()));
        } else {
            press_fire();
            assert!(is_all_game());
        }
        game.signal("INT");
        assert_eq!(status_of(game), Some(130));
        let said = read(&folder, "stderr.txt");
        let last = said.lines().rev().find_map(|line| line.strip_prefix("tick\t")).unwrap();
        assert_contains(&read(&folder, "data/moth/save.json"), &format!("\"tick\": {last}\n"));
    }
}
