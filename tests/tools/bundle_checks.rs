//! What `bundle` finds before a player does.

use volley::internals::player::bundle::Bundle;

use crate::support::{Folder, assert_contains};

/// `late` is in a function that nothing calls at the start.
fn game(late: &str) -> Folder {
    Folder::with(&[
        ("scenes/a.ron", r#"Scene(script: "a.lua")"#),
        ("scenes/Two.ron", "Scene()"),
        ("scripts/a.lua", &format!("return {{ run = function(self)\n wait(99)\n {late}\nend }}")),
        ("scripts/lib/Boss.lua", "return {}"),
        ("scripts/kit/init.lua", "return {}"),
        ("scripts/ring.xml", "<bulletml/>"),
    ])
}

#[track_caller]
fn refused(game: &Folder, flags: &str, words: &[&str]) {
    let ran = game.run(&format!("bundle scenes/a.ron -o out {flags}"));
    assert_eq!((ran.status, game.path("out").exists()), (1, false), "{}", ran.stderr);
    words.iter().for_each(|words| assert_contains(&ran.stderr, words));
}

#[test]
fn a_file_that_a_script_names_late_must_be_there_in_that_case() {
    for (late, words) in [
        ("require('lib.boss')", "did you mean `scripts/lib/Boss.lua`"),
        ("require 'Lib.Boss'", "did you mean `scripts/lib/Boss.lua`"),
        ("require('gone')", "unknown module `scripts/gone.lua`"),
        ("load_scene('two.ron', {})", "did you mean `scenes/Two.ron`"),
        ("load_scene('levels/nine.ron')", "unknown scene `scenes/levels/nine.ron`"),
        ("load_scene('../../x.ron')", "outside the game's folder"),
        ("bulletml(self, 'fan.xml')", "unknown pattern `scripts/fan.xml`"),
        ("local all = { 'Ring.xml' }", "did you mean `scripts/ring.xml`"),
    ] {
        refused(&game(late), "", &["scripts/a.lua:3", words]);
    }
}

#[test]
fn a_name_that_may_be_right_is_let_through() {
    for late in [
        "require('lib.Boss'); require('kit'); require('volley.formations'); bulletml(self, 'ring.xml')",
        "pcall(require, 'gone'); self.require('gone'); print('gone.lua') -- require('gone')",
        "load_scene('level' .. 2 .. '.ron'); load_scene('Two.ron'); load_scene()",
        "local function load_scene(name) end load_scene('intro')",
    ] {
        game(late).run("bundle scenes/a.ron -o out").ok();
    }
}

#[test]
fn every_scene_must_load_and_is_packed_wherever_it_lies() {
    let game = game("load_scene('../extra/end.ron')");
    game.write("extra/end.ron", "Scene(\n sheets: {\"s\": (image: \"sky.png\")})");
    image::RgbaImage::new(4, 4).save(game.path("extra/Sky.png")).unwrap();
    refused(&game, "", &["extra/end.ron:2", "did you mean `extra/Sky.png`"]);
    std::fs::rename(game.path("extra/Sky.png"), game.path("extra/sky.png")).unwrap();
    game.run("bundle scenes/a.ron -o out").ok();
    let files = Bundle::read(&game.path("out")).unwrap().unwrap().files;
    assert!(files.contains_key("extra/end.ron") && files.contains_key("extra/sky.png"));
}

#[test]
fn an_image_must_fit_the_target() {
    let game = game("");
    game.write("scenes/Two.ron", r#"Scene(sheets: {"s": (image: "wide.png")})"#);
    image::RgbaImage::new(4097, 1).save(game.path("scenes/wide.png")).unwrap();
    refused(&game, "--target web", &["scenes/wide.png", "4097 × 1", "limit of 4096"]);
    game.run("bundle scenes/a.ron -o out").ok();
}
