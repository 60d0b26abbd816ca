//! The real watcher, on real files, through `sim --watch`.

use std::fs;

use serde_json::Value as Json;

use crate::support::{Folder, Live, Ran, assert_contains};

const SCENE: &str = r#"Scene(entities: [(behaviour: (script: "monsters/a.lua"))])"#;
const SCRIPT: &str = "scripts/monsters/a.lua";
const WATCH: &str = "sim scenes/main.ron --watch --every 1";

fn script(speed: u32) -> String {
    format!("return {{ run = function(self) print('started'); self.vx = {speed} end }}")
}

fn moves_at(speed: u32) -> impl Fn(&Json) -> bool {
    move |state| {
        state["entities"][0]["velocity"]["vx"] == speed && state["errors"] == serde_json::json!([])
    }
}

fn has_error(state: &Json) -> bool {
    state["errors"][0].is_object()
}

fn watching(flags: &str) -> (Folder, Live) {
    let folder = Folder::with(&[("scenes/main.ron", SCENE), (SCRIPT, &script(1))]);
    let mut live = folder.start(&format!("{WATCH} {flags}"));
    live.until(moves_at(1));
    (folder, live)
}

#[test]
fn each_way_of_saving_is_one_reload_and_no_error() {
    for flags in ["", "--poll"] {
        let (folder, mut live) = watching(flags);
        let (file, other) = (folder.path(SCRIPT), folder.path("scripts/monsters/a.lua.tmp"));
        let pause = || std::thread::sleep(std::time::Duration::from_millis(20));
        let saves: [&dyn Fn(String); 5] = [
            &|text| fs::write(&file, text).unwrap(),
            &|text| fs::write(&other, text).and_then(|()| fs::rename(&other, &file)).unwrap(),
            &|text| fs::rename(&file, &other).and_then(|()| fs::write(&file, text)).unwrap(),
            &|text| {
                fs::write(&file, "")
                    .map(|()| pause())
                    .and_then(|()| fs::write(&file, text))
                    .unwrap()
            },
            &|text| {
                fs::remove_file(&file)
                    .map(|()| pause())
                    .and_then(|()| fs::write(&file, text))
                    .unwrap()
            },
        ];
        for (speed, save) in (2..).zip(saves) {
            save(script(speed));
            live.until(moves_at(speed));
        }
        live.pass(10);
        assert_eq!(live.stderr().matches("started").count(), 6, "{}", live.stderr());
        assert!(!live.seen.iter().any(has_error), "{}", live.stderr());
    }
}

#[test]
fn the_same_content_and_editors_files_do_nothing() {
    let (folder, mut live) = watching("");
    folder.write(SCRIPT, script(1));
    folder.write("scenes/main.ron", SCENE);
    folder.write("scripts/monsters/a.lua~", "broken (");
    folder.write("scripts/monsters/4913", "");
    #[cfg(unix)]
    std::os::unix::fs::symlink("nobody@nowhere.123", folder.path("scripts/monsters/.#a.lua"))
        .unwrap();
    live.pass(20);
    assert_eq!(live.stderr(), "started\n");
}

#[test]
fn a_broken_empty_or_missing_file_shows_until_the_next_good_save() {
    let (folder, mut live) = watching("");
    let breaks: [&dyn Fn(); 3] =
        [&|| folder.write(SCRIPT, "return {"), &|| folder.write(SCRIPT, ""), &|| {
            fs::remove_dir_all(folder.path("scripts")).unwrap()
        }];
    for (speed, spoil) in (2..).zip(breaks) {
        spoil();
        let state = live.until(has_error);
        assert_eq!(
            (&state["errors"][0]["file"], &state["entities"][0]["velocity"]["vx"]),
            (&SCRIPT.into(), &(speed - 1).into())
        );
        folder.write(SCRIPT, script(speed));
        live.until(moves_at(speed));
    }
    folder.write(SCRIPT, script(9));
    live.until(moves_at(9));
}

#[test]
fn new_modules_scenes_and_includes_are_watched_too() {
    let (folder, mut live) = watching("");
    folder.write(SCRIPT, "local speed = require('lib.deep.speed') return { run = function(self) self.vx = speed end }");
    live.until(has_error);
    for speed in [2, 3] {
        folder.write("scripts/lib/deep/speed.lua", format!("return {speed}"));
        live.until(moves_at(speed));
    }
    folder.write(
        "scenes/main.ron",
        SCENE.replace("entities: [(", r#"include: ["more.ron"], entities: [(prefab: "p", "#),
    );
    for score in [4, 5] {
        folder.write("scenes/more.ron", format!(r#"Scene(prefabs: {{"p": (score: {score})}})"#));
        live.until(|state| state["entities"][0]["score"] == score);
    }
}

#[test]
fn a_game_that_is_broken_at_the_start_waits_for_the_good_save() {
    let folder = Folder::with(&[("scenes/main.ron", "Scene(entities: ["), (SCRIPT, "return {")]);
    let mut live = folder.start(WATCH);
    live.until(|state| state["errors"][0]["file"] == "scenes/main.ron");
    folder.write("scenes/main.ron", SCENE);
    assert_eq!(live.until(|state| state["errors"][0]["file"] == SCRIPT)["tick"], 0);
    folder.write(SCRIPT, script(1));
    assert_eq!(live.until(moves_at(1))["tick"], 1);
    assert_contains(&live.stderr(), "waiting for a good save");
}

#[test]
fn saves_are_seen_after_the_games_folder_has_gone_and_come_back() {
    for flags in ["", "--poll"] {
        let (scene, file) = ("all/game/scenes/main.ron", &format!("all/game/{SCRIPT}"));
        let folder = Folder::with(&[(scene, SCENE), (file, &script(1))]);
        let mut live = folder.start(&format!("sim {scene} --watch --every 1 {flags}"));
        live.until(moves_at(1));
        let removals: [&dyn Fn() -> std::io::Result<()>; 3] = [
            &|| fs::remove_dir_all(folder.path("all/game")),
            &|| fs::rename(folder.path("all/game"), folder.path("all/old")),
            &|| fs::rename(folder.path("all"), folder.path("older")),
        ];
        for (speed, remove) in (2..).step_by(2).zip(removals) {
            remove().unwrap();
            live.until(has_error);
            folder.write(scene, SCENE);
            for speed in [speed, speed + 1] {
                folder.write(file, script(speed));
                live.until(moves_at(speed));
            }
        }
    }
}

#[test]
fn a_name_is_found_however_its_accents_are_spelt() {
    let spellings = ["for\u{ea}t", "fore\u{302}t"];
    for (named, on_disk) in [(0, 1), (1, 0)].map(|(a, b)| (spellings[a], spellings[b])) {
        let scene = format!(
            r#"Scene(map: "{named}.tmx", entities: [(behaviour: (script: "{named}/{named}.lua"))])"#
        );
        let map = format!(
            r#"<map tilewidth="9" tileheight="9"><imagelayer><image source="{named}.png"/></imagelayer></map>"#
        );
        let folder =
            Folder::with(&[("scenes/main.ron", &scene), (&format!("scenes/{on_disk}.tmx"), &map)]);
        image::RgbImage::new(1, 1).save(folder.path(&format!("scenes/{on_disk}.png"))).unwrap();
        let script_at = |name: &str| format!("scripts/{on_disk}/{name}.lua");
        // Only a listing of the folder puts this module in a bundle, spelt as the disk has it.
        let late = format!(
            "return {{ run = function(self) wait(0.1) require('{named}.{named}2').run(self) end }}"
        );
        folder.write(&script_at(on_disk), late);
        folder.write(&script_at(&format!("{on_disk}2")), script(1));

        let played = folder.run("sim scenes/main.ron --ticks 20 --json --record a.rec").ok().json();
        assert!(moves_at(1)(&played) && played["warnings"] == serde_json::json!([]), "{played}");
        folder.run("replay a.rec --verify").ok();
        folder.run("bundle scenes/main.ron -o game.exe").ok();
        let mut bundle = std::process::Command::new(folder.path("game.exe"));
        assert_eq!(Ran::of(bundle.args(["--ticks", "20", "--json"])).ok().json(), played);

        let mut live = folder.start(WATCH);
        live.until(moves_at(1));
        folder.write(&script_at(on_disk), script(2));
        live.until(moves_at(2));
        for (speed, old, new) in [(3, on_disk, named), (4, named, on_disk)] {
            fs::remove_file(folder.path(&script_at(old))).unwrap();
            live.until(has_error);
            folder.write(&script_at(new), script(speed));
            live.until(moves_at(speed));
        }
    }
}
