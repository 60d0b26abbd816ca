//! The pause and options screen, in a window with no display.

use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, pos2, vec2};
use egui_kittest::Harness;
use volley::internals::input::{Options, Scaling};
use volley::internals::math::{Aabb, Vec2};
use volley::internals::platform::game::Game;
use volley::internals::platform::window::Canvas;
use volley::internals::platform::window::pads::PadEvent;
use volley::internals::player::pause::{Layout, Page};
use volley::internals::player::pilot::Pilot;
use volley::internals::player::session::{self, Session};
use volley::internals::player::window::{App, Frontend, Plain, PlayerFiles};
use volley::internals::scene::{parse_options, write_options};

use super::example;
use crate::support::{Folder, assert_contains};

const PAGE: &str = include_str!("../../docs/options.md");
/// The window's size, at which a point is one of the pause screen's units.
const SIZE: Vec2 = Vec2::new(800.0, 560.0);
/// Counts presses of `fire` in ones, of `start` in hundreds and of `jump` in ten thousands.
const COUNTER: &str = "return { update = function()
    for button, worth in { fire = 1, start = 100, jump = 10000 } do
        game.score += input.pressed(button) and worth or 0
    end
end }";

struct Window<'a>(Harness<'a, App<Plain<'a>>>);

fn game(settings: &str, script: &str) -> Folder {
    let scene = format!("Scene(script: \"a.lua\", {settings})");
    Folder::with(&[("scenes/main.ron", &scene), ("scripts/a.lua", script)])
}

/// Plays a game from its start to its end, and verifies the recording of that. Its options are in `data/`.
fn play(folder: &Folder, player: impl FnOnce(&mut Window)) {
    let files = PlayerFiles::open(Some(&folder.path("data")), None);
    let mut game = Game::at(&folder.path("scenes/main.ron")).unwrap();
    game.start.setup = files.setup().clone();
    let record = Some(folder.path("a.rec"));
    let mut session = Session::new(game, session::Options { record, ..Default::default() });
    let app = App::new(Plain::new(&mut session), Pilot::Nobody, files, Canvas::default());
    let builder = Harness::builder().with_size(vec2(SIZE.x, SIZE.y)).with_step_dt(0.01);
    let show = |ui: &mut eframe::egui::Ui, app: &mut App<_>| {
        let whole = eframe::egui::UiBuilder::new().max_rect(ui.ctx().content_rect());
        app.show(&mut ui.new_child(whole));
    };
    let mut window = Window(builder.build_ui_state(show, app));
    window.score();
    player(&mut window);
    drop(window);
    assert_eq!(session.faults(), []);
    session.finish_recording().unwrap();
    folder.run("replay a.rec --verify --jumps 3").ok();
}

impl Window<'_> {
    fn send(&mut self, events: impl IntoIterator<Item = Event>) -> &mut Self {
        self.0.input_mut().events.extend(events);
        self.0.step();
        self
    }

    fn hold(&mut self, name: &str, pressed: bool) -> &mut Self {
        let (key, modifiers) = (Key::from_name(name).unwrap(), Modifiers::NONE);
        self.send([Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }])
    }

    fn pad(&mut self, pad: usize, event: PadEvent) -> &mut Self {
        self.0.state_mut().shell.input.seats.hear(pad, event);
        self.send([])
    }

    /// Presses and lets go each of these keys, or buttons of the first pad.
    fn tap(&mut self, keys: &'static str) -> &mut Self {
        for (key, is_down) in keys.split(' ').flat_map(|key| [(key, true), (key, false)]) {
            match key.starts_with("Pad") {
                true => self.pad(1, PadEvent::Button(key, is_down)),
                false => self.hold(key, is_down),
            };
        }
        self
    }

    fn mouse(&mut self, pos: Pos2, pressed: bool) -> &mut Self {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        self.send([
            Event::PointerMoved(pos),
            Event::PointerButton { pos, button, pressed, modifiers },
        ])
    }

    /// A point so far across a part of the line that has this label.
    fn at(&mut self, label: &str, part: impl Fn(&Layout, usize) -> Aabb, across: f32) -> Pos2 {
        let page = self.page().unwrap();
        let line = page.lines.iter().position(|line| &*line.label == label).unwrap();
        let area = part(&Layout::of(&page, SIZE), line);
        pos2(area.min.x + area.size().x * across, area.min.y + area.size().y / 2.0)
    }

    fn click(
        &mut self,
        label: &str,
        part: impl Fn(&Layout, usize) -> Aabb,
        across: f32,
    ) -> &mut Self {
        let point = self.at(label, part, across);
        self.mouse(point, true).mouse(point, false)
    }

    fn page(&mut self) -> Option<Page> {
        self.0.state_mut().shell.page()
    }

    /// The title and each line's label, with a star on the chosen one.
    fn says(&mut self) -> String {
        let Some(page) = self.page() else { return String::new() };
        let star = |at: usize| if at == page.focus { "*" } else { "" };
        let lines = page.shown().map(|at| format!("{}{}", star(at), page.lines[at].label));
        format!("{}: {}", page.title, Vec::from_iter(lines).join(", "))
    }

    fn options(&self) -> Options {
        self.0.state().shell.files.setup().options.clone()
    }

    fn tick(&self) -> u32 {
        self.0.state().frontend.sim().unwrap().tick()
    }

    /// After two more ticks, or once it has paused.
    fn score(&mut self) -> f64 {
        let (last, deadline) = (self.tick() + 2, Instant::now() + Duration::from_secs(60));
        while self.tick() < last && !self.0.state().frontend.is_paused() {
            assert!(Instant::now() < deadline, "the game stands still");
            self.0.step();
        }
        self.0.state().frontend.sim().unwrap().world().game().score
    }
}

#[test]
fn keys_set_every_option_and_the_next_run_has_them_from_init() {
    let script = "return { init = function() game.score = options.get('music_volume') * 100 end }";
    let folder = game("", script);
    play(&folder, |window| {
        let all =
            "Music, Effects, Full screen, Scaling, Controls, Reset all options, Restart, Quit";
        assert_eq!(window.tap("P").says(), format!("Paused: *Resume, {all}"));
        assert!(!folder.path("data").exists());
        window.tap("Down Left Left A Right S Right Left Down Enter Down Left Escape");
        assert_eq!((window.says(), window.score()), (String::new(), 100.0));
        assert_eq!(window.0.state().shell.canvas.whole_pixels, Some(true));
        assert_eq!(window.tap("Escape Up Up Z").score(), 80.0);
    });
    play(&folder, |window| {
        let (music_volume, effects_volume, scaling) = (0.8, 0.9, Scaling::Whole);
        let set = Options {
            music_volume,
            effects_volume,
            fullscreen: true,
            scaling,
            ..Options::default()
        };
        assert_eq!((window.options(), window.score()), (set.clone(), 80.0));
        assert_contains(&window.tap("P Up Up Up Enter").says(), "*Press again to reset");
        assert_eq!(window.tap("Up Down Enter").options(), set);
        assert_eq!(window.tap("Enter").options(), Options::default());
    });
    play(&folder, |window| assert_eq!(window.score(), 100.0));
}

#[test]
fn the_key_that_resumes_is_not_the_games_and_a_held_direction_repeats() {
    play(&game("", COUNTER), |window| {
        window.tap("P Down").hold("Left", true).0.run_steps(65);
        assert_eq!(window.hold("Left", false).options().music_volume, 0.6);
        assert_eq!(window.tap("Up").hold("Enter", true).score(), 0.0);
        assert_eq!(window.hold("Enter", false).tap("Enter").score(), 100.0);
    });
}

#[test]
fn the_mouse_drags_sliders_and_rebinds_to_its_own_button() {
    play(&game("", COUNTER), |window| {
        window.tap("P");
        let [from, to] = [0.9, 0.26].map(|across| window.at("Effects", Layout::slider, across));
        window.mouse(from, true).send([Event::PointerMoved(to + vec2(0.0, 90.0))]);
        window.mouse(to, false).send([Event::PointerMoved(from)]);
        assert_eq!(window.options().effects_volume, 0.25);
        assert_eq!(
            window.click("Scaling", Layout::control, 0.05).options().scaling,
            Scaling::Whole
        );
        window.click("Controls", Layout::line, 0.2).click("Fire", |it, at| it.cell(at, false), 0.5);
        window.click("Back", Layout::line, 0.2).click("Back", Layout::line, 0.2);
        assert_eq!(window.click("Resume", Layout::line, 0.2).score(), 0.0);
        assert_eq!(window.tap("Z").mouse(from, true).score(), 1.0);
    });
}

#[test]
fn a_pad_alone_rebinds_a_button_and_changes_its_seat() {
    play(&game("entities: [(player: ()), (player: ())]", COUNTER), |window| {
        window.pad(1, PadEvent::Plugged("Old pad".into())).tap("PadSelect");
        for push in [0.8, 0.6, 0.9, 0.0] {
            window.pad(1, PadEvent::LeftStick(Vec2::new(0.0, push)));
        }
        assert_contains(&window.says(), "*Music");
        window.tap(
            "PadDown PadDown PadDown PadDown PadSouth PadDown PadDown PadDown PadDown PadDown",
        );
        assert_contains(&window.says(), "*Fire");
        // A key is no answer for the pad's cell.
        window.tap("PadRight PadSouth X PadSouth PadEast PadSelect");
        assert_eq!(window.tap("PadSouth").score(), 1.0);
        assert_eq!(window.tap("PadWest").score(), 10001.0);

        window.tap("PadSelect PadUp PadUp PadUp PadUp PadSouth PadUp PadUp PadUp");
        assert_contains(&window.says(), "Start, *Old pad, Reset controls, Back");
        // The second seat's buttons are as they were.
        assert_eq!(window.tap("PadRight PadSelect PadWest").score(), 10002.0);
    });
}

#[test]
fn a_rebind_is_cancelled_by_escape_by_time_and_by_the_last_key_that_pauses() {
    play(&game(r#"pause_keys: ["Tab"]"#, COUNTER), |window| {
        assert_eq!(window.tap("P Escape").says(), "");
        window.tap("Tab Up Up Up Up Enter Enter Escape Enter Tab Enter").0.run_steps(510);
        assert_contains(&window.tap("Down").says(), "Controls: Left, *Right");
        assert_eq!(window.options(), Options::default());
    });
}

#[test]
fn a_key_that_the_game_binds_is_the_games() {
    play(
        &game(r#"keys: {"fire": ["Escape"], "start": ["F5"], "jump": ["F11"]}"#, COUNTER),
        |window| {
            assert_eq!(window.tap("Escape F5 F11").score(), 10101.0);
            assert_contains(&window.tap("P").says(), "Paused");
            assert_eq!(
                (window.tap("Escape").score(), window.options()),
                (10101.0, Options::default())
            );
        },
    );
}

#[test]
fn a_script_opens_the_options_and_reads_what_the_player_chose() {
    let script = "return { update = function()
        if input.pressed('start') then options.open() end
        game.score = options.get('effects_volume') * 10 + #options.keys('left') * 100 end }";
    play(&game("", script), |window| {
        assert_eq!(window.tap("Enter").score(), 310.0);
        let lines = "Effects, Full screen, Scaling, Controls, Reset all options, Back";
        assert_eq!(window.says(), format!("Options: *Music, {lines}"));
        window.tap("Down Left Down Down Down Enter Enter H Escape Down Down Enter");
        assert_eq!((window.score(), window.says()), (209.0, String::new()));
    });
}

#[test]
fn while_a_script_reads_letters_they_neither_pause_nor_press() {
    let script = "return { update = function()
        if game.score < 1000 then game.score += #input.typed() end
        game.score += input.pressed('fire') and 100 or input.pressed('start') and 1000 or 0 end }";
    play(&game("", script), |window| {
        window.tap("P Z").send([Event::Text("pz".into())]).tap("Backspace");
        assert_eq!((window.score(), window.tap("Enter").score()), (3.0, 1003.0));
        assert_eq!(window.tap("Z").score(), 1103.0);
    });
}

#[test]
fn the_pointer_is_in_the_world_under_a_letterbox_a_playfield_and_a_camera() {
    let settings = "size: (900, 900), camera: (width: 200, height: 100, x: 300, y: 50),
        playfield: (x: 20, y: 10, width: 100, height: 80)";
    let script = "return { update = function()
        local x, y = input.pointer()
        game.score = math.round(x * 1e3 + y) * 1e3 + math.round(input.pointer(1, 'Center')) end }";
    play(&game(settings, script), |window| {
        // Four points to a unit, under a bar of 80.
        assert_eq!(window.send([Event::PointerMoved(pos2(440.0, 200.0))]).score(), 390_070_010.0);
    });
}

#[test]
fn the_manuals_restyled_screen_comes_through_an_include() {
    let folder = game(r#"include: ["styled.ron"]"#, COUNTER);
    folder.write("scenes/styled.ron", example(PAGE, "scenes/styled.ron"));
    play(&folder, |window| {
        let lines = "Music, Effects, Full screen, Controls, Reset all options, Go home";
        assert_eq!(window.tap("P").says(), format!("Take a breath: *Resume, {lines}"));
        let actions = "*Left, Right, Throw, Dash, Reset controls, Back";
        assert_eq!(window.tap("Up Up Up Enter").says(), format!("Controls: {actions}"));
    });
    let faults =
        crate::support::Game::refused(r#"Scene(pause_menu: (actions: [(name: "frie")]))"#, &[]);
    assert_contains(&faults[0].message, "did you mean `fire`");
}

#[test]
fn the_manuals_own_pause_screen_sets_an_option_and_rebinds() {
    let folder = Folder::with(&[
        ("scenes/main.ron", example(PAGE, "scenes/own.ron")),
        ("scripts/pause.lua", example(PAGE, "scripts/pause.lua")),
    ]);
    play(&folder, |window| {
        for key in ["Left", "Escape", "Left", "Enter", "Left", "Left"] {
            window.tap(key).score();
            assert_eq!(window.says(), "");
        }
    });
    let text = std::fs::read_to_string(folder.path("data/options.ron")).unwrap();
    assert_contains(&text, "music_volume: 0.9,");
    assert_contains(&text, r#"{"fire": ["Left"]}"#);
}

#[test]
fn options_come_back_from_their_file_as_people_save_it() {
    let mut options = Options { music_volume: 1e-7, scaling: Scaling::Fit, ..Options::default() };
    options.set_keys(2, "odd \"né\u{301}\\\n", &["0".into(), "PadL3".into()]);
    options.set_keys(0, "fire", &[]);
    let text = write_options(&options);
    assert_eq!(parse_options("o.ron", &Arc::from(&*text)), Ok(options.clone()));
    let folder =
        Folder::with(&[("options.ron", &format!("\u{feff}{}", text.replace(",\n", ",\r\n")))]);
    assert_eq!(PlayerFiles::open(Some(folder.root()), None).setup().options, options);
}

#[test]
fn a_damaged_or_unwritable_file_is_a_warning_and_nothing_is_lost() {
    for (damaged, line) in
        [("(\nmusic_volume: 7)", 2), ("(keys: [\n\n{\"fire\": [\"Zz\"]}])", 3), ("(mus", 1)]
    {
        let folder = Folder::with(&[("options.ron", damaged)]);
        let mut files = PlayerFiles::open(Some(folder.root()), None);
        let warning = files.faults().next().unwrap();
        assert_eq!((warning.to_string().starts_with("warning"), warning.line), (true, line));
        files.change(|setup| setup.options.fullscreen = true);
        drop(files);
        assert_eq!(std::fs::read_to_string(folder.path("options.ron.damaged")).unwrap(), damaged);
        assert!(PlayerFiles::open(Some(folder.root()), None).setup().options.fullscreen);
    }
    let folder = game("", COUNTER);
    folder.write("data", "a file, where the folder should be");
    play(&folder, |window| {
        window.tap("F11");
        while window.0.state().shell.files.faults().next().is_none() {
            assert!(window.score() == 0.0 && window.tick() < 3600);
        }
        assert!(window.options().fullscreen);
    });
}

#[test]
fn quit_pauses_a_game_that_is_not_a_bundle_on_that_tick() {
    let script = "return { update = function()
        if input.pressed('bomb') then game.score = scene.tick quit() end end }";
    play(&game("", script), |window| {
        assert_eq!(window.tap("C").score(), f64::from(window.tick()));
        assert_contains(&window.says(), "Paused");
    });
}
