use std::fs;
use std::process::Command;

use serde_json::json;

use super::{COUNTER, json_in, on_disk};
use crate::support::{Folder, Game, Ran, assert_contains};

const PLAY: &str = "sim scenes/main.ron --ticks 2 --json --save";

fn play(folder: &Folder, file: &str) -> Ran {
    folder.run(&format!("{PLAY} {file}")).ok()
}

fn names_in(folder: &Folder, path: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path(path)).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn the_file_and_its_folder_are_made_when_something_is_set() {
    let folder = on_disk(COUNTER);
    for runs in 1..=3 {
        let ran = play(&folder, "new/folder/s.json");
        assert_eq!((&ran.json()["score"], &*ran.stderr), (&json!(runs), ""));
    }
    assert_eq!(names_in(&folder, "new/folder"), ["s.json"]);
    folder.write("scripts/stage.lua", "return {}");
    play(&folder, "unused.json");
    assert!(!folder.path("unused.json").exists());
}

#[test]
fn a_file_that_was_edited_by_hand_is_read() {
    let folder = on_disk(COUNTER);
    folder.write(
        "s.json",
        "\u{feff}{\r\n\t\"runs\" : 4.0e1 ,\r\n\"none\": null, \"kept\": [1, null, 3]}",
    );
    assert_eq!(play(&folder, "s.json").json()["score"], 41);
    assert_eq!(json_in(&folder, "s.json"), json!({"kept": {"[1]": 1, "[3]": 3}, "runs": 41}));
}

#[test]
fn every_damaged_file_is_warned_of_and_kept_beside_the_new_one() {
    let folder = on_disk(COUNTER);
    let deep = format!("{{\"runs\": {}{}}}", "[".repeat(100_000), "]".repeat(100_000));
    let large = format!("{{\"runs\": \"{}\"}}", "x".repeat(1 << 20));
    let damages: [&[u8]; 8] = [
        b"{\"runs\": 4",
        b"",
        b"\0\0\0\0",
        b"[1]",
        b"{\"runs\": \"\xff\"}",
        b"{\"runs\": {\"[bytes]\": \"!\"}}",
        deep.as_bytes(),
        large.as_bytes(),
    ];
    for damage in damages {
        folder.write("data/s.json", damage);
        let ran = play(&folder, "data/s.json");
        assert_contains(&ran.stderr, "warning: the save data is damaged");
        assert_contains(&ran.stderr, "data/s.json");
        assert_eq!(ran.json()["warnings"][0]["file"], "data/s.json");
        assert_eq!(json_in(&folder, "data/s.json"), json!({"runs": 1}));
    }
    let kept = &names_in(&folder, "data")[1..];
    assert_eq!(kept[..2], ["s.json.damaged", "s.json.damaged-2"]);
    let read = |name| fs::read(folder.path("data").join(name)).unwrap();
    assert!(kept.iter().map(read).eq(damages));
}

#[test]
fn a_damaged_file_stays_where_it_is_until_there_is_something_to_write() {
    let folder = on_disk("return {}");
    assert_contains(&play(&folder, "scenes/main.ron").stderr, "damaged");
    assert_eq!(names_in(&folder, "scenes"), ["main.ron"]);
}

#[test]
fn a_place_that_cannot_be_written_is_one_warning_and_play_goes_on() {
    let folder = on_disk(
        "return { update = function() save.set('t', scene.tick); game.score = save.get('t') end }",
    );
    folder.write("locked.json", "{}");
    let mut permissions = fs::metadata(folder.path("locked.json")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("locked.json"), permissions).unwrap();
    for file in ["locked.json", "locked.json/inside.json", "scenes"] {
        let ran = play(&folder, file);
        assert_eq!(ran.stderr.matches("warning").count(), 1, "{}", ran.stderr);
        assert_eq!(
            (&ran.json()["score"], &ran.json()["warnings"][0]["file"]),
            (&json!(2), &json!(file))
        );
    }
    assert_eq!(json_in(&folder, "locked.json"), json!({}));
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_a_warning_and_leaves_the_old_file() {
    let folder = on_disk(COUNTER);
    play(&folder, "data/s.json");
    let line = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {PLAY} data/s.json");
    let mut shell = Command::new("sh");
    shell.args(["-c", &line, env!("CARGO_BIN_EXE_volley")]).current_dir(folder.root());
    assert_contains(&Ran::of(&mut shell).ok().stderr, "the save data cannot be written");
    assert_eq!(json_in(&folder, "data/s.json"), json!({"runs": 1}));
    assert_eq!(names_in(&folder, "data"), ["s.json"]);
}

#[cfg(unix)]
#[test]
fn a_link_to_the_file_stays_a_link() {
    let folder = on_disk(COUNTER);
    play(&folder, "real.json");
    std::os::unix::fs::symlink("real.json", folder.path("link.json")).unwrap();
    play(&folder, "link.json");
    assert_eq!(json_in(&folder, "real.json"), json!({"runs": 2}));
}

/// The two keys agree only in a file that holds one whole tick's data.
const BUSY: &str = r#"return { update = function()
    save.set("first", scene.tick)
    save.set("padding", string.rep("x", 200000))
    save.set("second", scene.tick)
end }"#;

#[test]
fn the_file_is_whole_at_every_moment_and_after_a_kill() {
    let folder = on_disk(BUSY);
    let mut live = folder.start("sim scenes/main.ron --watch --every 1 --save s.json");
    live.until(|_| folder.path("s.json").exists());
    let whole = || {
        let json = json_in(&folder, "s.json");
        assert_eq!(json["first"], json["second"]);
        json["first"].as_u64().unwrap()
    };
    let first = whole();
    live.until(|_| (0..3).all(|_| whole() > first + 20));
    drop(live);
    assert!(whole() > first);
}

#[cfg(unix)]
#[test]
fn ctrl_c_writes_the_last_tick() {
    let folder = on_disk(BUSY);
    let mut live =
        folder.start("sim scenes/main.ron --watch --every 1 --save s.json --record r.rec");
    live.pass(5);
    let interrupt = format!("kill -s INT {}", live.child.id());
    assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    assert_eq!(live.child.wait().unwrap().code(), Some(130));
    let last = folder.run("replay r.rec --verify --json").ok().json();
    assert_eq!(json_in(&folder, "s.json")["first"], last["tick"]);
}

#[test]
fn an_id_can_only_be_the_name_of_one_folder() {
    let long = "x".repeat(61);
    let wrong = [
        "", ".", "..", "../up", "/root", "a/b", "a\\\\b", "C:x", "a\\n", "a.", " a", "nul.txt",
        "COM1", &long,
    ];
    for id in wrong {
        let faults = Game::refused(&format!("Scene(\nid: \"{id}\")"), &[]);
        assert_contains(&faults[0].message, "`id` is the name of a folder");
        assert_eq!((faults[0].line, faults[0].column), (2, 5));
    }
    for id in ["lotus", "Clockwork Lotus 2", "org.example.my-game_1", "蓮", "console"] {
        Game::new(&format!("Scene(id: \"{id}\")"), &[]);
    }
}
