//! Dragging a number in the window, and what is selected and drawn meanwhile.

use std::fs;

use eframe::egui::accesskit::Role;
use eframe::egui::epaint::ColorMode;
use eframe::egui::{Key, Pos2, Shape, vec2};
use egui_kittest::kittest::Queryable;
use volley::internals::draw::Part;

use super::widgets::Window;
use super::*;
use crate::support::Folder;

const MAIN: &str = "scenes/main.ron";
const SPEED: &str = "speed at scripts/boss.lua:5";
const COUNT: &str = "COUNT at scripts/boss.lua:1";

/// A ring and then a fan of the same prefab, twice a second.
fn card(count: u32, speed: u32) -> String {
    format!(
        "\u{feff}local COUNT = {count} -- pétales\r
        return {{ run = function(self)\r
          while true do\r
            self:fire('shot', {{ count = COUNT, angle = 0.1, speed = 70 }})\r
            self:fire('shot', {{ count = 3, spread = 1, angle = -1.5, speed = {speed} }})\r
            wait(0.5)\r
          end\r
        end }}\r\n"
    )
}

/// Paused after 80 ticks, by when three volleys of each are out.
fn played_on_disk() -> (Folder, Timeline) {
    let folder = Folder::with(&[(MAIN, SCENE), (SCRIPT, &card(8, 40))]);
    let game = OnDisk::at(&folder.path(MAIN)).unwrap();
    let mut timeline = Timeline::new(game, Watching::default(), None);
    timeline.play_for(80);
    (folder, timeline)
}

/// The id of a missile in the first fan, when a ring has so many.
fn in_fan(count: u64, place: u64) -> u64 {
    BOSS + 1 + count + place
}

fn expected(script: &str) -> Vec<(u64, [f32; 2])> {
    places_in(&unbroken(script, (1..=80).map(pressing)))
}

impl Window<'_> {
    fn on_screen(&mut self) -> Vec<(u64, [f32; 2])> {
        places(&self.timeline().frame(1.0).unwrap().list)
    }

    fn ghosts(&mut self) -> Option<Vec<(u64, [f32; 2])>> {
        Some(places(&self.timeline().ghost_frames()?.cache.nearest(80)?.list))
    }

    fn value_of(&self, label: &str) -> u32 {
        self.0.get_by_label(label).value().unwrap().parse().unwrap()
    }

    /// Takes hold of a number, and returns where.
    fn hold(&mut self, label: &str) -> Pos2 {
        self.until_shown(label);
        self.0.run_steps(3);
        let at = self.0.get_by_label(label).rect().center();
        self.0.hover_at(at);
        self.0.step();
        self.0.drag_at(at);
        self.0.step();
        at
    }

    fn move_to(&mut self, point: Pos2) {
        self.0.hover_at(point);
        self.0.run_steps(2);
    }

    fn let_go(&mut self, point: Pos2) {
        self.0.drop_at(point);
        self.0.run_steps(2);
    }

    fn settle(&mut self) {
        self.0.run_steps(2);
        self.until(|it| !it.timeline().is_busy());
        self.0.run_steps(2);
    }
}

#[test]
fn a_drag_previews_without_the_disk_and_letting_go_writes_only_the_number() {
    let (folder, mut timeline) = played_on_disk();
    let file = || fs::read_to_string(folder.path(SCRIPT)).unwrap();
    let mut window = Window::on(&mut timeline);
    window.click_entity(in_fan(8, 1));
    let (at, mut speed) = (window.hold(SPEED), 40);
    for distance in [20.0, 40.0] {
        window.move_to(at + vec2(distance, 0.0));
        assert!(window.value_of(SPEED) > speed);
        speed = window.value_of(SPEED);
        let bent = expected(&card(8, speed));
        window.until(|it| it.on_screen() == bent);
        assert_eq!(window.ghosts(), Some(expected(&card(8, 40))));
        assert_eq!(file(), card(8, 40));
    }
    window.until_shown("was 40");
    window.let_go(at + vec2(40.0, 0.0));
    assert_eq!(file(), card(8, speed));
    window.settle();
    assert_eq!(window.on_screen(), expected(&card(8, speed)));
    assert_eq!(window.ghosts(), Some(expected(&card(8, 40))));

    window.type_in(Role::SpinButton, SPEED, "25");
    assert_eq!(file(), card(8, 25));
    let typed = expected(&card(8, 25));
    window.until(|it| it.on_screen() == typed);
}

#[test]
fn escape_and_closing_the_studio_undo_a_drag() {
    let (folder, mut timeline) = played_on_disk();
    let mut window = Window::on(&mut timeline);
    let before = window.on_screen();
    window.click_entity(in_fan(8, 1));
    for key in [Key::Escape, Key::F1] {
        let at = window.hold(SPEED) + vec2(30.0, 0.0);
        window.move_to(at);
        window.until(|it| it.on_screen() != before);
        window.press(key);
        window.move_to(at + vec2(10.0, 0.0));
        window.let_go(at);
        assert_eq!(fs::read_to_string(folder.path(SCRIPT)).unwrap(), card(8, 40));
        if key == Key::Escape {
            window.settle();
            assert_eq!(window.timeline().play_state(), PlayState::Paused);
            assert_eq!((window.on_screen(), window.ghosts()), (before.clone(), None));
            assert_eq!(window.value_of(SPEED), 40);
        }
    }
    window.timeline().pause();
    window.timeline().seek(80);
    window.until(|it| it.on_screen() == before);
}

#[test]
fn a_file_saved_during_a_drag_is_left_alone_and_shown() {
    let (folder, mut timeline) = played_on_disk();
    let mut window = Window::on(&mut timeline);
    window.click_entity(in_fan(8, 1));
    let at = window.hold(SPEED) + vec2(30.0, 0.0);
    window.move_to(at);
    fs::write(folder.path(SCRIPT), card(9, 40)).unwrap();
    window.let_go(at);
    window.until_shown("Nothing was written to scripts/boss.lua: the file changed meanwhile.");
    assert_eq!(fs::read_to_string(folder.path(SCRIPT)).unwrap(), card(9, 40));
    let theirs = expected(&card(9, 40));
    window.until(|it| it.on_screen() == theirs && it.value_of(COUNT) == 9);
}

#[test]
fn a_game_that_is_not_on_disk_is_previewed_and_then_put_back() {
    let mut timeline = timeline(&card(8, 40));
    timeline.play_for(80);
    let mut window = Window::on(&mut timeline);
    let before = window.on_screen();
    window.click_entity(BOSS);
    let at = window.hold("transform.x at scenes/main.ron:6") + vec2(-30.0, 0.0);
    window.move_to(at);
    window.until(|it| it.on_screen()[1].1[0] < 190.0);
    window.let_go(at);
    window.until_shown("this game's files are not on disk");
    window.until(|it| it.on_screen() == before);
}

#[test]
fn the_selection_is_the_same_missile_when_a_change_gives_it_another_id() {
    let (_folder, mut timeline) = played_on_disk();
    let mut window = Window::on(&mut timeline);
    window.click_entity(in_fan(8, 1));
    window.until_shown(COUNT);
    window.type_in(Role::SpinButton, COUNT, "12.4");
    window.until_shown(&format!("entity {} (", in_fan(12, 1)));

    // Every line moves down.
    window.timeline().save(saved(&card(5, 40).replace("-- pétales", "\n\n\n")));
    window.until_shown(&format!("entity {} (", in_fan(5, 1)));
    window.until_shown("speed at scripts/boss.lua:8");

    // It is never fired, and the ring's missile that has its id is not selected in its place.
    let without = card(20, 40).replace("-- pétales", "\n\n\n").replace("count = 3", "count = 1");
    window.timeline().save(saved(&without));
    window.until_shown("It does not exist on this tick.");
    assert_eq!(window.value_of("count at scripts/boss.lua:8"), 1);
    window.timeline().save(saved(&without.replace("count = 1,", "count = 2,")));
    window.until_shown(&format!("entity {} (", in_fan(20, 1)));
}

#[test]
fn a_boss_stays_selected_when_it_comes_later() {
    let scene = r#"Scene(size: (400, 400), script: "boss.lua", prefabs: {
        "rock": (hitbox: (radius: 5)), "boss": (transform: (x: 200, y: 200), hitbox: (radius: 20))})"#;
    let stage = |rocks: u32| {
        format!(
            "return {{ run = function() for _ = 1, {rocks} do spawn('rock') wait(0.1) end spawn('boss') end }}"
        )
    };
    let files = MemorySource::from_iter([(MAIN, scene), (SCRIPT, &stage(2))]);
    let mut timeline = Timeline::new(in_memory(files), Watching::default(), None);
    timeline.play_for(80);
    let mut window = Window::on(&mut timeline);
    window.click_entity(3);
    window.until_shown("entity 3 (a \"boss\")");
    window.timeline().save(saved(&stage(5)));
    window.until_shown("entity 6 (a \"boss\")");
}

#[test]
fn paths_show_the_selections_family_in_both_versions_and_fade_the_rest() {
    let (_folder, mut timeline) = played_on_disk();
    let mut window = Window::on(&mut timeline);
    window.timeline().save(saved(&card(10, 50)));
    window.until(|it| it.timeline().replays() == 1);
    window.settle();
    let counts = |window: &Window| {
        [false, true].map(|is_faded| {
            window.painted(|shape| match shape {
                Shape::Path(path) if path.points.len() > 3 => {
                    matches!(path.stroke.color, ColorMode::Solid(it) if (it.a() < 50) == is_faded)
                }
                _ => false,
            })
        })
    };
    let [all, faded] = counts(&window);
    assert!(all > 60 && faded == 0, "{all} {faded}");
    window.click_entity(in_fan(10, 1));
    window.settle();
    // Three fans of three in each version. The rings, of the same prefab, are another line's.
    assert_eq!(counts(&window), [18, all - 18]);
}

#[test]
fn the_hud_is_split_off_so_that_ghosts_go_under_it() {
    let script = "return { run = function() hud.text('title', 'Held Breath') end }";
    let mut timeline = timeline(script);
    timeline.play_for(2);
    let list = timeline.frame(1.0).unwrap().list;
    let parts = |list: &DrawList| list.batches.iter().map(|it| it.part).collect::<Vec<_>>();
    let [under, hud] = list.split_hud();
    assert_eq!([parts(&under), parts(&hud)].concat(), parts(&list));
    assert!(parts(&hud).contains(&Part::Text) && !parts(&under).contains(&Part::Text));
    assert_eq!((under.background, hud.background.0[3]), (list.background, 0));

    // Without OpenGL, a canvas paints only each list's background.
    timeline.pause();
    let mut window = Window::on(&mut timeline);
    window.timeline().save(saved(&boss(90)));
    window.until(|it| it.timeline().replays() == 1);
    window.click("Ghosts");
    let screen = window.0.state().frontend.panels.screen().unwrap();
    let lists = |window: &Window| {
        window.painted(|shape| matches!(shape, Shape::Rect(it) if it.rect.expand(1.0).contains_rect(screen) && screen.expand(1.0).contains_rect(it.rect)))
    };
    let without_ghosts = lists(&window);
    window.click("Ghosts");
    window.settle();
    assert_eq!((without_ghosts, lists(&window)), (2, 3));
}
