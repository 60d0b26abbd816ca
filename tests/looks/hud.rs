//! Text and bars.

use volley::internals::state::{HudContent, Presentation};

use super::*;
use crate::support::Folder;

#[track_caller]
fn running(body: &str) -> Watched {
    let mut game = Watched::scripted("", &format!("return {{ run = function() {body} end }}"));
    game.run(1);
    game
}

fn keys(game: &Watched) -> Vec<String> {
    game.game.sim.world().hud().items.keys().map(|key| key.to_string()).collect()
}

#[test]
fn a_bar_fills_by_its_share_at_its_anchor() {
    let red = |options: &str| {
        let picture =
            running(&format!("hud.bar('b', 0.5, {{ tint = '#f00', {options} }})")).picture();
        picture.bounds_of(|color| color[0] == 255).unwrap()
    };
    assert_eq!(red("x = 5, y = 6, width = 40"), [5, 6, 25, 16]);
    assert_eq!(red("anchor = 'BottomRight', x = -10, width = 40"), [50, 90, 70, 100]);
    assert_eq!(red("anchor = 'Center', width = 10, height = 40"), [45, 50, 55, 70]);
}

#[test]
fn text_is_aligned_sized_and_never_an_entity() {
    let bounds = |text: &str, options: &str| {
        running(&format!("hud.text('t', {text}, {{ {options} }})")).picture().bounds().unwrap()
    };
    let [left, top, right, bottom] = bounds("'HH'", "anchor = 'Center'");
    assert!((left + right).abs_diff(100) <= 2 && (top + bottom).abs_diff(100) <= 4);
    assert!(bounds("'HH'", "anchor = 'Center', size = 40")[0] < left - 10);
    assert!(bounds("'HH\\nHH'", "anchor = 'Center'")[1] < top - 8);
    assert!(bounds("88", "anchor = 'BottomRight'")[2] > 94);
    let picture = |text: &str| running(&format!("hud.text('t', '{text}')")).picture();
    assert!(["é", "Ж", "♥", "★", "●", "◆"].iter().all(|sign| picture(sign) != picture("?")));
    let mut missing =
        Watched::scripted("", "return { run = function() hud.text('t', '\u{10ffff}') end }");
    assert!(missing.step(1).picture() == picture("?"));
    assert_eq!(running("hud.text('t', 'a')").game.count("entities"), 0);
}

#[test]
fn world_text_scrolls_with_the_camera() {
    let script =
        "return { init = function() hud.text('t', 'H', { anchor = 'World', x = 50, y = 50 }) end }";
    let mut game = Watched::scripted("camera: (vx: 600)", script);
    let left = game.picture().bounds().unwrap()[0];
    assert_eq!(game.run(2).picture().bounds().unwrap()[0], left - 20);
}

#[test]
fn items_are_replaced_by_key_removed_and_timed() {
    let game = running(
        "hud.text('t', 'a', { x = 7 }); hud.text('t', 'b'); hud.bar('b', 1); hud.remove('b')",
    );
    let show = game.game.sim.world().presentation().clone();
    let item = &show.hud.items["t"];
    assert_eq!((show.hud.items.len(), item.options.x), (1, 7.0));
    assert_eq!(item.content, HudContent::Text("b".into()));
    assert_eq!(
        postcard::from_bytes::<Presentation>(&postcard::to_stdvec(&show).unwrap()).unwrap(),
        show
    );
    assert!(keys(&running("hud.text('t', 'a'); hud.clear()")).is_empty());

    let mut game = running("hud.bar('b', 1, { seconds = 1 })");
    assert_eq!(game.run(30).at(50, 8), WHITE);
    assert!((1..200).contains(&game.run(25).at(50, 8)[0]));
    assert_eq!(game.run(5).at(50, 8), BLACK);
}

#[test]
fn a_save_doubles_nothing_and_keeps_what_would_not_come_back() {
    let script = |version: u32| {
        format!(
            "return {{
                init = function() hud.text('init', 'a', {{ x = 7 }}) end,
                update = function() hud.text('update{version}', 'a', {{}}); hud.text('init', 'b') end,
                run = function() hud.text('run{version}', 'a') end }}"
        )
    };
    let mut game = Watched::scripted("", &script(1));
    assert_eq!(keys(game.run(5).save("a.lua", script(2)).run(1)), ["init", "run2", "update2"]);
    assert_eq!(game.game.sim.world().hud().items["init"].options.x, 7.0);
}

#[test]
fn a_misspelt_member_prints_its_error_and_no_panic() {
    let script = "return { run = function() hud.txet('a', 'b') end }";
    let files = [("scenes/a.ron", "Scene(script: \"a.lua\")"), ("scripts/a.lua", script)];
    let stderr = Folder::with(&files).run("sim scenes/a.ron --ticks 1").stderr;
    assert!(stderr.starts_with("error: unknown `hud` field `txet`"), "{stderr}");
}
