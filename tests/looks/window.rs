//! The real window, on a display of the test's own.

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::*;
use crate::support::{Folder, assert_contains, skip, volley};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Ended when it is dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Asked rather than killed, so that the display's server removes its socket.
        if Command::new("kill").arg(self.0.id().to_string()).status().is_err() {
            let _ = self.0.kill();
        }
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    _game: Process,
    _server: Process,
    display: String,
    pub folder: Folder,
}

impl Desktop {
    /// Runs the binary in `folder`, in a window of 400 by 200. `None`, after a `skip`, without the tools.
    pub fn open(folder: Folder, arguments: &str) -> Option<Self> {
        Self::open_with(folder, arguments, [400, 200], &[])
    }

    pub fn open_with(
        folder: Folder,
        arguments: &str,
        [width, height]: [u32; 2],
        environment: &[(&str, &str)],
    ) -> Option<Self> {
        let is_missing = |tool: &&str| Command::new(tool).arg("-help").output().is_err();
        if let Some(tool) = ["Xvfb", "xdotool", "import"].into_iter().find(is_missing) {
            skip(&format!("{tool} is not installed"));
            return None;
        }
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -nolisten tcp -noreset -screen 0".split(' '));
        server.arg(format!("{width}x{height}x24"));
        let mut server =
            Process(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let mut number = String::new();
        let mut output = std::io::BufReader::new(server.0.stdout.take().unwrap());
        std::io::BufRead::read_line(&mut output, &mut number).unwrap();
        let (display, log) = (format!(":{}", number.trim()), folder.path("stderr.txt"));
        let mut game = volley();
        game.current_dir(folder.root()).args(arguments.split_whitespace());
        game.envs(environment.iter().copied());
        game.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1");
        let game = Process(game.stderr(std::fs::File::create(log).unwrap()).spawn().unwrap());
        let desktop = Self { _game: game, _server: server, display, folder };
        let arrange = format!(
            "search --onlyvisible --name Volley windowmove 0 0 windowsize {width} {height} windowfocus"
        );
        desktop.until("the window opens", |it| it.xdotool(&arrange));
        Some(desktop)
    }

    /// Says whether it succeeded.
    pub fn xdotool(&self, arguments: &str) -> bool {
        let mut command = Command::new("xdotool");
        command
            .env("DISPLAY", &self.display)
            .args(arguments.split(' '))
            .output()
            .unwrap()
            .status
            .success()
    }

    pub fn stderr(&self) -> String {
        std::fs::read_to_string(self.folder.path("stderr.txt")).unwrap()
    }

    fn screenshot(&self) -> Picture {
        let path = self.folder.path("screen.png");
        Command::new("import")
            .args(["-display", &self.display, "-window", "root"])
            .arg(&path)
            .status()
            .unwrap();
        Picture::open(path)
    }

    #[track_caller]
    pub fn until(&self, what: &str, test: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !test(self) {
            assert!(Instant::now() < deadline, "it never came that {what}\n{}", self.stderr());
            std::thread::sleep(Duration::from_millis(30));
        }
    }

    pub fn find(&self, color: Rgb) -> Option<[u32; 4]> {
        self.find_any(|found| found == color)
    }

    pub fn find_any(&self, test: impl Fn(Rgb) -> bool) -> Option<[u32; 4]> {
        self.screenshot().bounds_of(test)
    }
}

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
    let Some(desktop) = Desktop::open(folder, "run scenes/main.ron") else { return };
    let save = |update: &str| desktop.folder.write("scripts/monster.lua", monster(update));
    let shows_a_fault = |it: &Desktop| {
        let is_pink =
            |[red, green, blue]: Rgb| red > 180 && green == blue && (60..130).contains(&green);
        it.screenshot().bounds_of(is_pink).is_some()
    };
    desktop.until("it waits, showing the fault", shows_a_fault);

    save("if input.pressed('bomb') then print('bomb') end");
    desktop.until("the game is letterboxed", |it| it.find([0, 0, 128]) == Some([100, 0, 300, 200]));
    let left_of = |it: &Desktop, color| it.find(color).map_or(0, |bounds| bounds[0]);
    let (ship_at, monster_at) = (left_of(&desktop, GREEN), left_of(&desktop, RED));
    assert!(ship_at.abs_diff(130) <= 2 && monster_at.abs_diff(250) <= 2, "{ship_at} {monster_at}");

    desktop.xdotool("keydown Right");
    desktop.until("the ship has crossed", |it| left_of(it, GREEN) == ship_at + 140);
    desktop.xdotool("keyup Right key --delay 0 c");
    desktop.until("the tap is seen", |it| it.stderr().contains("bomb"));

    save("self.vx = self.x > 30.5 and -60 or 0");
    desktop.until("the monster has moved", |it| left_of(it, RED) == monster_at - 100);
    assert_contains(&desktop.stderr(), "reloaded scripts/monster.lua");

    save("self.vx = nothing.at_all");
    desktop.until("the fault is over the game", |it| shows_a_fault(it) && it.find(GREEN).is_some());
    save("");
    desktop.until("the fault is gone", |it| !shows_a_fault(it));

    desktop.xdotool("key p");
    desktop.until("the game is dimmed", |it| it.find([0, 0, 128]).is_none());
    desktop.xdotool("key F5");
    desktop.until("it has restarted", |it| {
        left_of(it, GREEN) == ship_at && left_of(it, RED) == monster_at
    });
    assert!(desktop.stderr().matches("no audio device").count() <= 1);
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
    let Some(desktop) = Desktop::open(folder, "run scenes/main.ron") else { return };
    desktop.until("the pictures agree", |it| {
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
