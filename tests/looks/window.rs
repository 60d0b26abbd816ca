//! The real window, on a desktop of the test's own.

use volley::internals::assets::Image;
use volley::internals::draw::Texture;
use volley::internals::platform::window::upload::levels_to_upload;
use volley::internals::player::window::FaultFilter;
use volley::internals::scene::parse_keys;

use super::*;
use crate::support::{Desktop, Folder, Window, assert_contains, skip};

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

    save("error('broken')");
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

/// A script that says a word twice a second.
fn talker(word: &str) -> String {
    format!("return {{ update = function() if scene.tick % 30 == 0 then print('{word}') end end }}")
}

fn talking() -> Folder {
    let scene = r##"Scene(size: (100, 100), background: "#000080", script: "a.lua")"##;
    Folder::with(&[("scenes/main.ron", scene), ("scripts/a.lua", &talker("first"))])
}

#[track_caller]
fn expect_play_and_reload(window: &Window, word: &str) {
    let said = window.stderr().lines().count();
    window.until("it plays on", |it| it.stderr().lines().count() > said + 1);
    window.folder.write("scripts/a.lua", talker(word));
    window.until_said(word);
}

#[test]
fn a_minimised_or_covered_window_plays_on_and_reloads() {
    let Some(window) = Window::open(talking(), "run scenes/main.ron") else { return };
    window.minimise();
    expect_play_and_reload(&window, "minimised");
    window.raise();
    let cover = window.desktop.open(Folder::with(&[("a.ron", "Scene()")]), "run a.ron", &[]);
    window.until("it is covered", |it| it.find([0, 0, 128]).is_none());
    expect_play_and_reload(&window, "covered");
    cover.close();
    window.until("it is drawn again", |it| it.find([0, 0, 128]).is_some());
    window.minimise();
    window.close();
}

#[test]
fn a_minimised_window_takes_saves_while_it_waits_and_in_the_studio() {
    let folder = talking();
    folder.write("scripts/a.lua", "return {");
    let Some(window) = Window::open(folder, "run scenes/main.ron") else { return };
    window.minimise();
    window.folder.write("scripts/a.lua", talker("mended"));
    window.until_said("mended");

    window.raise();
    let whole = Some([100, 0, 300, 200]);
    window.until("the game is shown", |it| it.find([0, 0, 128]) == whole);
    window.xdotool("key F1");
    window.until("the studio is open", |it| it.find([0, 0, 128]) != whole);
    window.minimise();
    window.folder.write("scripts/a.lua", talker("retuned"));
    window.until_said("reloaded scripts/a.lua");

    window.raise();
    window.xdotool("key Return");
    window.until_said("retuned");
    window.minimise();
    expect_play_and_reload(&window, "in the studio");
}

#[test]
fn a_key_that_is_held_as_the_window_is_minimised_is_let_go() {
    let folder = talking();
    let script = "return { update = function()
        if input.pressed('bomb') then print('down') end
        if input.released('bomb') then print('up') end end }";
    folder.write("scripts/a.lua", script);
    let Some(window) = Window::open(folder, "run scenes/main.ron") else { return };
    window.xdotool("keydown c");
    window.until_said("down");
    window.minimise();
    window.until_said("up");
    window.xdotool("keyup c");
    window.raise();
    window.xdotool("key c");
    window.until("the next tap is seen", |it| it.stderr() == "down\nup\ndown\nup\n");
}

#[test]
fn in_live_play_every_key_is_the_games_with_or_without_the_studio() {
    let Some(desktop) = Desktop::start([960, 420]) else { return };
    let window = desktop.open(shortcuts::game(), "run scenes/main.ron", &[]);
    shortcuts::press_all(&window, || window.stderr());
    window.until("it is not zoomed", |it| it.find([0, 0, 128]) == Some([270, 0, 690, 420]));

    window.xdotool("key F1");
    window.until("the studio is open", |it| it.find([0, 0, 128]).is_some_and(|sky| sky[2] < 690));
    let sky = window.find([0, 0, 128]);
    window.xdotool("key Return");
    window.until("it plays on", |it| it.xdotool("key z") && it.stderr().contains("[Z]"));
    shortcuts::press_all(&window, || window.stderr());
    assert_eq!(window.find([0, 0, 128]), sky);
    window.close();
}

#[test]
fn a_warning_leaves_live_play_and_is_shown_again_in_a_pause() {
    let (Some(desktop), folder) = (Desktop::start([640, 480]), talking()) else { return };
    folder.write("keys.ron", r#"{"frie": ["Z"]}"#);
    let window = desktop.open(folder, "run scenes/main.ron", &[]);
    let is_amber = |[red, green, blue]: Rgb| red > 200 && green > 150 && blue < 120;
    window.until("the warning is shown", |it| it.find_any(is_amber).is_some());
    window.until("the warning has gone", |it| it.find_any(is_amber).is_none());
    window.xdotool("key p");
    window.until("the warning is back", |it| it.find_any(is_amber).is_some());
}

#[test]
fn an_error_stays_over_play_and_a_warning_that_returns_is_new() {
    let (_, faults) =
        parse_keys("keys.ron", &r#"{"frie": ["Z"], "jump": ["Spcae"]}"#.into(), &["jump"]);
    let mut filter = FaultFilter::default();
    let shown = [0.0, 9.0, 2.0, 100.0].map(|seconds| filter.pass(&faults, seconds).len());
    assert_eq!(shown, [2, 2, 1, 1]);
    assert!(
        filter.pass(&faults, 1.0)[0].message.contains("Spcae") && filter.pass([], 1.0).is_empty()
    );
    assert_eq!(filter.pass(&faults, 1.0).len(), 2);
}

#[test]
fn the_studios_text_fields_cut_and_paste() {
    let Some(desktop) = Desktop::start([960, 420]) else { return };
    let window = desktop.open(talking(), "run scenes/main.ron", &[]);
    window.xdotool("key F1");
    window.until("the studio is open", |it| it.find([0, 0, 128]).is_some_and(|sky| sky[2] < 690));
    window.until("the console runs what was pasted", |it| {
        // The console's field is at the foot of the side panel.
        it.xdotool("mousemove 800 285 sleep 0.2 click 1 sleep 0.2 key ctrl+a type print(6*7)");
        for keys in ["ctrl+a", "ctrl+x", "ctrl+v", "ctrl+v", "Return"] {
            it.xdotool(&format!("key {keys} sleep 0.3"));
        }
        it.stderr().contains("42\n42\n")
    });
}

#[test]
fn an_image_over_the_gpus_limit_is_shrunk_to_fit_along_that_side() {
    let image = Image::decode(&png(&[RED, GREEN, BLUE, WHITE, RED], 5, 40)).unwrap();
    let texture = Texture::art(&image, false);
    for (limit, size) in [(200, (200, 40)), (199, (100, 40)), (32, (25, 20))] {
        let levels: Vec<_> = levels_to_upload(&texture, limit).map(Picture).collect();
        assert_eq!((levels.len(), levels[0].0.dimensions()), (1, size));
        assert_eq!(
            levels[0].bounds_of(|it| it == BLUE),
            Some([size.0 * 2 / 5, 0, size.0 * 3 / 5, size.1])
        );
    }
}
