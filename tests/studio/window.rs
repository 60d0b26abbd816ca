//! From playing to a retuned game and its recording, in the real window.

use crate::support::{Desktop, Folder, Window, assert_contains};

const RED: [u8; 3] = [255, 0, 0];
const SKY: [u8; 3] = [0, 0, 128];
const SCENE: &str = r##"Scene(size: (400, 200), background: "#000080", script: "stage.lua",
    prefabs: {"shot": (missile: (speed: 600, lifetime: 999), behaviour: (script: "shot.lua"),
                       sprite: (shape: Square, size: 20, tint: "#f00"))})"##;
const STAGE: &str = "return { run = function(self)
    self:fire('shot', { x = 40, y = 100, angle = 0 })
    wait(1)
    print('a second is up')
end }";

/// It cannot go back, so only a run from the start can leave it at a nearer stop.
fn shot(stop: u32) -> String {
    format!("return {{ update = function(self) self.vx = self.x < {stop} - 1 and 600 or 0 end }}")
}

/// Where the shot is in the world, to the nearest 20 units.
fn shot_x(window: &Window) -> Option<u32> {
    let ([left, _, right, _], [from, _, to, _]) = (window.find(RED)?, window.find(SKY)?);
    Some((((left + right) / 2 - from) as f32 * 20.0 / (to - from) as f32).round() as u32 * 20)
}

fn click(window: &Window, x: u32, y: u32) {
    window.xdotool(&format!("mousemove {x} {y} sleep 0.2 click 1"));
}

#[test]
fn pause_save_inspect_rewind_and_play_on() {
    let files =
        [("scenes/a.ron", SCENE), ("scripts/stage.lua", STAGE), ("scripts/shot.lua", &shot(300))];
    let editor = [("VOLLEY_EDITOR", "touch {file}.at-{line}")];
    let arguments = "run scenes/a.ron --record a.rec";
    let Some(desktop) = Desktop::start([960, 420]) else { return };
    let window = desktop.open(Folder::with(&files), arguments, &editor);
    window.until("it has played", |it| it.stderr().contains("a second is up"));
    window.xdotool("key F1");
    window.until("the studio is open", |it| it.find(SKY).is_some_and(|sky| sky[2] < 700));
    assert_eq!(shot_x(&window), Some(300));

    window.folder.write("scripts/shot.lua", shot(160));
    window.until("the replay is shown", |it| shot_x(it) == Some(160));
    let is_ghost =
        |[red, green, blue]: [u8; 3]| (70..110).contains(&red) && green == 0 && blue > 60;
    let (ghost, shot) = (window.find_any(is_ghost).unwrap(), window.find(RED).unwrap());
    assert!(ghost[2] > shot[2] + 150, "{ghost:?} {shot:?}");

    click(&window, (shot[0] + shot[2]) / 2, (shot[1] + shot[3]) / 2);
    window.until("the editor is given the line", |it| {
        // The link is under the title, at the top of the side panel.
        click(it, 780, 73);
        it.folder.path("scripts/stage.lua.at-2").exists()
    });

    window.xdotool("key Home Right Right");
    window.until("it has gone back", |it| shot_x(it) == Some(60));
    window.xdotool("key Return");
    window.until("it has played on", |it| it.stderr().matches("a second is up").count() == 2);
    window.xdotool("key p");
    let state = window.folder.run("replay a.rec --verify --json").ok();
    assert_contains(&state.stderr, "cut short");
    assert_eq!(state.json()["counts"]["missiles"], 1);
}
