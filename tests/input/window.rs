//! The game's own shell, in a real window.

use std::rc::Rc;

use crate::support::{Desktop, Folder, Window, assert_contains, has_tools};

const SKY: [u8; 3] = [0, 0, 128];

/// The desktop has a data folder of its own, which every window on it shares.
fn open(desktop: &Rc<Desktop>) -> Window {
    let scene = r##"Scene(title: "Kite Night", id: "kite-night", icon: "icon.png", size: (320, 240),
        background: "#000080", script: "a.lua")"##;
    let script = "return {
        init = function() print('fire is on ' .. options.keys('fire')[1]) end,
        update = function()
            if input.pressed('fire') then print('fired') end
            if input.pressed('MouseLeft') then print(('click %.0f %.0f'):format(input.pointer())) end
        end }";
    let folder = Folder::with(&[("scenes/main.ron", scene), ("scripts/a.lua", script)]);
    image::RgbaImage::new(512, 256).save(folder.path("scenes/icon.png")).unwrap();
    let window = desktop.open(folder, "run scenes/main.ron", &[]);
    window.until("it plays", |it| it.find(SKY).is_some());
    window
}

#[test]
fn a_key_is_rebound_by_pressing_it_and_is_remembered_after_a_restart() {
    let Some(desktop) = Desktop::start([640, 480]) else { return };
    let window = open(&desktop);
    window.until_said("fire is on Z");
    window.xdotool("key Escape");
    window.until("the game is dimmed", |it| it.find(SKY).is_none());
    window.xdotool("key Up Up Up Up Return Down Down Down Down Return b Escape Escape");
    window.until("it plays on", |it| it.find(SKY).is_some());
    window.close();

    let window = open(&desktop);
    window.xdotool("key z mousemove 100 60 click 1");
    window.until_said("click");
    assert_eq!(window.stderr(), "fire is on B\nclick 50 30\n");
    window.xdotool("key b");
    window.until_said("fired");
    window.close();
}

#[test]
fn the_window_has_the_games_title_and_icon_and_follows_a_save() {
    let Some(desktop) = Desktop::start([640, 480]).filter(|_| has_tools(&["xprop"])) else {
        return;
    };
    let window = open(&desktop);
    let title = || desktop.run("xdotool getactivewindow getwindowname");
    assert_eq!(title().as_deref(), Some("Kite Night"));
    let id = desktop.run("xdotool getactivewindow").unwrap();
    let icon = desktop.run(&format!("xprop -id {id} -f _NET_WM_ICON 32c =$0x$1 _NET_WM_ICON"));
    assert_contains(&icon.unwrap(), "=128x64");
    window.folder.write("scenes/main.ron", r#"Scene(title: "Kite Day", script: "a.lua")"#);
    window.until("it is renamed", |_| title().as_deref() == Some("Kite Day"));
}
