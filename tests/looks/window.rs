//! The real window, on a desktop of the test's own.

use super::*;
use crate::support::{Folder, Window, assert_contains, skip};

const STAGE: &str = r##"Scene(size: (100, 100), background: "#000080", entities: [
    (transform: (x: 20, y: 10), player: (speed: 60), confine: (margin: 10), sprite: (shape: Square, size: 10, tint: "#0f0")),
    (transform: (x: 80, y: 25), behaviour: (script: "monster.lua"), sprite: (shape: Square, size: 10, tint: "#f00")),
])"##;

fn monster(update: &str) -> String {
    format!("return {{ update = function(self)\n{update}\nend }}")
}

#[test]
fn a_key_moves_the_ship_and_a_saved_script_changes_a_monster() {
    let folder = Folder::with(&[("scenes/main.ron", STAGE), ("scripts/monster.lua", "return {")]);
    let Some(window) = Window::open(folder, "run scenes/main.ron") else { return };
    let save = |update: &str| window.folder.write("scripts/monster.lua", monster(update));
    let shows_a_fault = |it: &Window| {
        let is_pink =
            |[red, green, blue]: Rgb| red > 180 && green == blue && (60..130).contains(&green);
        it.screenshot().bounds_of(is_pink).is_some()
    };
    window.until("it waits, showing the fault", shows_a_fault);

    save("if input.pressed('bomb') then print('bomb') end");
    window.until("the game is letterboxed", |it| it.find([0, 0, 128]) == Some([100, 0, 300, 200]));
    let left_of = |it: &Window, color| it.find(color).map_or(0, |bounds| bounds[0]);
    let (ship_at, monster_at) = (left_of(&window, GREEN), left_of(&window, RED));
    assert!(ship_at.abs_diff(130) <= 2 && monster_at.abs_diff(250) <= 2, "{ship_at} {monster_at}");

    window.xdotool("keydown Right");
    window.until("the ship has crossed", |it| left_of(it, GREEN) == ship_at + 140);
    window.xdotool("keyup Right key --delay 0 c");
    window.until("the tap is seen", |it| it.stderr().contains("bomb"));

    save("self.vx = self.x > 30.5 and -60 or 0");
    window.until("the monster has moved", |it| left_of(it, RED) == monster_at - 100);
    assert_contains(&window.stderr(), "reloaded scripts/monster.lua");

    save("self.vx = nothing.at_all");
    window.until("the fault is over the game", |it| shows_a_fault(it) && it.find(GREEN).is_some());
    save("");
    window.until("the fault is gone", |it| !shows_a_fault(it));

    window.xdotool("key p");
    window.until("the game is dimmed", |it| it.find([0, 0, 128]).is_none());
    window.xdotool("key F5");
    window.until("it has restarted", |it| {
        left_of(it, GREEN) == ship_at && left_of(it, RED) == monster_at
    });
    assert!(!window.stderr().contains("no audio device"));
    window.close();
}

#[test]
fn the_window_and_the_cpu_paint_the_same_picture() {
    let stage = r##"Scene(size: (400, 200), script: "a.lua",
        parallax: [(), (image: "s.png", y: 180, repeat_y: false, tint: "#808080")], sheets: {"s": (image: "s.png")},
        entities: [
            (transform: (x: 60, y: 90, rotation: 1), sprite: (shape: Carrier, size: 70)),
            (transform: (x: 70, y: 90), missile: (lifetime: 999), sprite: (shape: Star, size: 30, glow: true)),
            (transform: (x: 160, y: 90), sprite: (sheet: "s", scale: 3, flip_x: true, opacity: 0.5)),
            (transform: (x: 230, y: 60), hitbox: (width: 60, height: 20), solid: ())])"##;
    let script = "return { init = function() hud.text('t', 'Score 12', { size = 30 }) end }";
    let folder = Folder::with(&[("scenes/main.ron", stage), ("scripts/a.lua", script)]);
    folder.write("scenes/s.png", png(&[RED, GREEN, BLUE, WHITE], 2, 10));
    folder.run("render scenes/main.ron --ticks 1 -o cpu.png").ok();
    let cpu = Picture::open(folder.path("cpu.png"));
    let Some(window) = Window::open(folder, "run scenes/main.ron") else { return };
    window.until("the pictures agree", |it| {
        let gpu = it.screenshot();
        let differs = |(a, b): &(&Rgba<u8>, &Rgba<u8>)| (0..3).any(|at| a[at].abs_diff(b[at]) > 48);
        gpu.0.pixels().zip(cpu.0.pixels()).filter(differs).count() < 100
    });
}

#[test]
fn with_no_display_run_says_what_needs_none() {
    if cfg!(not(target_os = "linux")) {
        return skip("this system always has a display");
    }
    let ran = Folder::with(&[("a.ron", "Scene()")]).run("run a.ron");
    assert_eq!(ran.status, 1);
    assert_contains(&ran.stderr, "`volley sim` and `volley render` need none");
}
