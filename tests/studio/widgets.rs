//! The window's own `App`, worked through its widgets.

use eframe::egui::accesskit::Role;
use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Shape, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use volley::internals::platform::window::Canvas;
use volley::internals::player::pilot::Pilot;
use volley::internals::player::window::{App, PlayerKeys};
use volley::internals::studio::Studio;

use super::*;

pub struct Window<'a>(pub Harness<'a, App<Studio<'a>>>);

/// Ten seconds of play with the studio closed.
fn played() -> Timeline {
    let mut timeline = timeline(&boss(90));
    timeline.wants.is_open = false;
    timeline.play_for(600);
    timeline
}

impl<'a> Window<'a> {
    /// With the studio opened by its key.
    pub fn on(timeline: &'a mut Timeline) -> Self {
        timeline.pause();
        let keys = PlayerKeys::new(None);
        let app = App::new(Studio::new(timeline), Pilot::Nobody, keys, Canvas::default());
        let builder = Harness::builder().with_size([1100.0, 900.0]).with_step_dt(0.05);
        let mut window = Self(builder.build_ui_state(|ui, app: &mut App<_>| app.show(ui), app));
        window.press(Key::F1);
        window
    }

    pub fn timeline(&mut self) -> &mut Timeline {
        self.0.state_mut().frontend.timeline
    }

    pub fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.0.run_steps(2);
    }

    pub fn click(&mut self, label: &str) {
        self.until_shown(label);
        self.0.get_by_label(label).click();
        self.0.run_steps(3);
    }

    pub fn click_at(&mut self, point: Pos2) {
        self.0.hover_at(point);
        self.0.step();
        self.0.drag_at(point);
        self.0.drop_at(point);
        self.0.run_steps(2);
    }

    pub fn type_in(&mut self, role: Role, label: &str, text: &str) {
        self.0.get_by_role_and_label(role, label).scroll_to_me();
        self.0.run_steps(10);
        self.0.get_by_role_and_label(role, label).click();
        self.0.run_steps(2);
        self.0.event(Event::Text(text.into()));
        self.press(Key::Enter);
    }

    #[track_caller]
    pub fn until(&mut self, test: impl Fn(&mut Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !test(self) {
            assert!(Instant::now() < deadline, "it never came:\n{:?}", self.0.root());
            self.0.step();
        }
    }

    #[track_caller]
    pub fn until_shown(&mut self, text: &str) {
        self.until(|it| it.0.query_all_by_label_contains(text).next().is_some());
    }

    pub fn on_bar(&self, share: f32) -> Pos2 {
        let bar = self.0.get_by_label("Timeline").rect();
        bar.left_center() + vec2(bar.width() * share, 0.0)
    }

    pub fn click_entity(&mut self, id: u64) {
        let places = places(&self.timeline().frame(1.0).unwrap().list);
        let (_, [x, y]) = places.into_iter().find(|(each, _)| *each == id).unwrap();
        let screen = self.0.state().frontend.panels.screen().unwrap();
        self.click_at(screen.min + vec2(x, y) * screen.width() / 400.0);
    }

    pub fn painted(&self, test: impl Fn(&Shape) -> bool) -> usize {
        self.0.output().shapes.iter().filter(|clipped| test(&clipped.shape)).count()
    }
}

#[test]
fn keys_and_buttons_step_and_a_drag_shows_its_tick_on_the_same_frame() {
    let mut timeline = played();
    let mut window = Window::on(&mut timeline);
    window.click("Back");
    window.press(Key::ArrowLeft);
    window.0.key_press_modifiers(Modifiers::SHIFT, Key::ArrowLeft);
    window.0.step();
    window.click("Forward");
    window.until_shown("tick 539 of 600");

    window.0.drag_at(window.on_bar(0.8));
    window.0.step();
    for (share, tick) in [(0.5, 300), (0.1, 60)] {
        window.0.hover_at(window.on_bar(share));
        window.0.step();
        assert_eq!(window.timeline().frame(1.0).unwrap().list.tick, tick);
    }
    window.0.drop_at(window.on_bar(0.1));
    window.click("Play on from here");
    window.until(|it| (61..600).contains(&it.timeline().end()));
    window.click("Pause");
    let end = window.timeline().end();
    window.click("Forward");
    window.until(|it| it.timeline().play_state() == PlayState::Paused);
    assert_eq!(window.timeline().end(), end + 1);
    window.press(Key::F1);
    assert_eq!(window.timeline().play_state(), PlayState::Live);
    assert!(window.0.query_by_label("Timeline").is_none());
}

#[test]
fn the_phases_are_those_of_the_scene_on_screen() {
    let files = MemorySource::from_iter([
        ("scenes/main.ron", r#"Scene(script: "title.lua")"#),
        ("scenes/stage.ron", r#"Scene(script: "stage.lua")"#),
        (
            "scripts/title.lua",
            "return { phases = { { name = 'logo', run = function()
            wait(0.5) load_scene('stage.ron', { level = 7 }) wait(9) end } } }",
        ),
        (
            "scripts/stage.lua",
            "return { phases = { { name = 'one', seconds = 60 },
            { name = 'two', seconds = 60, run = function(self) game.score = self.params.level end } } }",
        ),
    ]);
    let folder = crate::support::Folder::with(&[]);
    let mut timeline =
        Timeline::new(in_memory(files), Watching::default(), Some(folder.path("a.rec")));
    timeline.play_for(60);
    let mut window = Window::on(&mut timeline);
    let shows = |name: &'static str| move |it: &mut Window| it.0.query_by_label(name).is_some();
    window.click("Phases");
    for (tick, script, phase) in [(5, "title.lua", "logo"), (60, "stage.lua", "two")] {
        window.timeline().seek(tick);
        window.until(shows(phase));
        assert!(shows(script)(&mut window));
    }
    window.0.run_steps(3);
    window.click("two");
    window.until(|it| it.timeline().history().start.scene == "scenes/stage.ron");
    window.timeline().play_for(2);
    assert_eq!(window.timeline().sim().unwrap().world().game().score, 7.0);
    window.timeline().finish().ok().unwrap();
    folder.run("replay a.rec --verify").ok();

    window.timeline().restart_at(None);
    assert_eq!(window.timeline().history().start, Start::scene("scenes/main.ron"));
}

#[test]
fn phases_are_jumped_to_looped_and_started_at() {
    let mut timeline = played();
    let mut window = Window::on(&mut timeline);
    window.click("Phases");
    window.0.get_by_label_contains("  storm").click();
    window.0.run_steps(2);
    let storm = window.timeline().cursor();
    assert!(storm.abs_diff(121) <= 1, "{storm}");
    window.click("0.25x");
    assert_eq!(window.0.state().frontend.panels.speed(), 0.25);
    window.click("Loop");
    assert_eq!(window.timeline().looped, Some(storm..=600));
    assert_eq!(window.timeline().play_state(), PlayState::Reviewing);

    for (share, pressed) in [(0.5, true), (0.6, false)] {
        let (pos, modifiers) = (window.on_bar(share), Modifiers::SHIFT);
        window.0.event_modifiers(Event::PointerMoved(pos), modifiers);
        let button =
            Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
        window.0.event_modifiers(button, modifiers);
        window.0.step();
    }
    assert_eq!(window.timeline().looped, Some(300..=360));

    window.click("Phases");
    window.until(|it| it.0.query_by_label("storm").is_some());
    window.0.run_steps(3);
    window.click("storm");
    window.until(|it| it.timeline().history().start.phase.as_deref() == Some("storm"));
    assert!(window.timeline().end() < 600);
}

#[test]
fn a_clicked_bullet_shows_the_line_that_fired_it_and_its_fields_are_edited() {
    let mut timeline = played();
    let mut window = Window::on(&mut timeline);
    let bullet = places(&window.timeline().frame(1.0).unwrap().list).iter().rev().nth(8).unwrap().0;
    window.click_entity(bullet);
    window.until_shown("scripts/boss.lua:3");
    window.until_shown("self:fire('shot'");
    window.type_in(Role::SpinButton, "speed", "250");
    let world = |window: &mut Window, id| window.timeline().sim().unwrap().world().entity_json(id);
    assert_eq!(world(&mut window, bullet)["missile"]["speed"], 250);

    window.click_entity(BOSS);
    window.until_shown("haste");
    window.type_in(Role::SpinButton, "haste", "2.5");
    window.type_in(Role::TextInput, "Console", "self.haste * 2, self.health.max");
    window.until_shown("5\t50");
    window.press(Key::P);
    assert_eq!((window.timeline().play_state(), window.timeline().end()), (PlayState::Paused, 600));
    assert_eq!(window.timeline().history().edits(601).len(), 3, "looking edits nothing");
}

#[test]
fn a_save_draws_old_and_new_paths_and_the_overlays_draw_what_they_name() {
    let mut timeline = played();
    let mut window = Window::on(&mut timeline);
    let is_path = |shape: &Shape| matches!(shape, Shape::Path(path) if path.points.len() > 3);
    assert_eq!(window.painted(is_path), 0);
    window.timeline().save(saved(&boss(30)));
    window.until(|it| it.timeline().replays() == 1 && !it.timeline().is_busy());
    window.until_shown("replayed from ");
    window.0.run_steps(2);
    let both = window.painted(is_path);
    window.click("Ghosts");
    assert!((15..both - 15).contains(&window.painted(is_path)), "of {both}");

    let shots = places(&window.timeline().frame(1.0).unwrap().list).len() - 2;
    let is_circle = |shape: &Shape| matches!(shape, Shape::Circle(_));
    let is_line = |shape: &Shape| matches!(shape, Shape::LineSegment { .. });
    let (circles, lines) = (window.painted(is_circle), window.painted(is_line));
    window.click("Hitboxes");
    window.until(|it| it.painted(is_circle) == circles + shots + 1);
    window.click("Velocities");
    window.until(|it| it.painted(is_line) >= lines + shots);

    window.click("Times");
    window.until_shown("Systems: ");
    window.until_shown(" boss.lua");
    window.timeline().save(saved("return {"));
    window.until_shown("--> scripts/boss.lua:1");
}

#[test]
fn the_switches_shield_the_player_and_hand_over_to_the_autopilot() {
    let mut timeline = played();
    let mut window = Window::on(&mut timeline);
    window.click("Invulnerable");
    window.click("Autopilot");
    window.press(Key::Space);
    window.until(|it| it.timeline().end() > 602);
    assert_eq!(window.timeline().history().edits(601), [Edit::Invulnerable(true)]);
    assert_ne!(window.timeline().history().input(602).controls, Controls::default());
}
