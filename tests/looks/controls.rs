//! From keys and pads to a tick's input.

use eframe::egui::{Event, Key, Modifiers};
use volley::PlayerInput;
use volley::internals::input::{Bindings, DEFAULT_KEYS, STANDARD_BUTTONS, check_key, key_names};
use volley::internals::math::Vec2;
use volley::internals::platform::window::Controller;
use volley::internals::player::window::{PlayerKeys, TickTimer};

use super::*;
use crate::support::{Folder, assert_contains};

const PAGE: &str = include_str!("../../docs/controls.md");

fn key(key: Key, pressed: bool) -> Event {
    Event::Key { key, physical_key: Some(key), pressed, repeat: false, modifiers: Modifiers::NONE }
}

fn take(controller: &mut Controller, bindings: &Bindings) -> PlayerInput {
    let input = controller.add_to(idle(), bindings);
    controller.forget_taps();
    input
}

fn pressing(keys: &[&'static str], bindings: &Bindings) -> PlayerInput {
    let mut controller = Controller::default();
    keys.iter().for_each(|key| controller.set(key, true));
    take(&mut controller, bindings)
}

fn idle() -> PlayerInput {
    PlayerInput::default()
}

#[test]
fn every_key_name_is_the_windows_own_and_every_button_has_keys() {
    for name in key_names().filter(|name| !name.starts_with("Pad") && !name.starts_with("Mouse")) {
        assert_eq!(Key::from_name(name).map(Key::name), Some(name));
    }
    key_names().filter(|name| name.len() > 1).for_each(|name| assert_contains(PAGE, name));
    assert!(DEFAULT_KEYS.iter().flat_map(|(_, keys)| *keys).all(|key| check_key(key).is_ok()));
    assert!(STANDARD_BUTTONS.iter().all(|button| !Bindings::default().keyboard(button).is_empty()));
}

#[test]
fn a_tap_between_ticks_counts_once_and_losing_focus_lets_go() {
    let (mut controller, bindings) = (Controller::default(), Bindings::default());
    controller.feed(&[
        key(Key::Z, true),
        key(Key::Z, false),
        key(Key::W, true),
        key(Key::ArrowRight, true),
    ]);
    assert_eq!(take(&mut controller, &bindings), idle().holding("fire").moving(1.0, -1.0));
    assert_eq!(take(&mut controller, &bindings), idle().moving(1.0, -1.0));
    controller.feed(&[Event::WindowFocused(false)]);
    assert_eq!(take(&mut controller, &bindings), idle());
}

#[test]
fn a_pad_has_buttons_and_a_stick_with_a_dead_zone() {
    let (mut controller, bindings) = (Controller::default(), Bindings::default());
    assert_eq!(
        pressing(&["PadSouth", "PadLeft"], &bindings),
        idle().holding("jump").moving(-1.0, 0.0)
    );
    controller.set_stick(Vec2::new(0.1, -0.1));
    assert_eq!(take(&mut controller, &bindings), idle());
    controller.set_stick(Vec2::new(0.0, 0.97));
    controller.set("PadWest", true);
    assert_eq!(take(&mut controller, &bindings), idle().holding("fire").moving(0.0, 1.0));
    controller.release_all();
    assert_eq!(take(&mut controller, &bindings), idle());
}

#[test]
fn the_manuals_scene_and_player_rebind_keys() {
    let [scene, own, ..] = blocks(PAGE, "ron")[..] else { panic!("two examples") };
    let (scene, folder) = (Game::new(scene, &[]).sim.world().scene().clone(), Folder::with(&[]));
    let bound = |keys: &mut PlayerKeys| {
        Bindings::default().with(&scene.settings.keys).with(keys.table(&scene))
    };
    let bindings = bound(&mut PlayerKeys::new(Some(folder.path("keys.ron"))));
    assert_eq!(
        pressing(&["Space", "Up", "E", "X"], &bindings),
        idle().holding("jump").holding("dash")
    );
    assert_eq!(pressing(&["PadSouth"], &bindings), idle().holding("jump"));

    folder.write("keys.ron", own);
    let mut keys = PlayerKeys::new(Some(folder.path("keys.ron")));
    assert_eq!(pressing(&["Z", "E"], &bound(&mut keys)), idle());
    assert_eq!(
        pressing(&["ControlLeft", "PadR1"], &bound(&mut keys)),
        idle().holding("fire").holding("dash")
    );

    folder.write("keys.ron", "{\"frie\": [\"Z\"],\n\"jump\": [\"Spcae\"]}");
    std::thread::sleep(std::time::Duration::from_millis(550));
    assert_eq!(pressing(&["ControlLeft"], &bound(&mut keys)), idle().holding("fire"));
    assert_contains(&keys.faults()[0].message, "did you mean `fire`");
    assert_contains(&keys.faults()[1].message, "did you mean `Space`");
    assert_eq!((&*keys.faults()[1].file, keys.faults()[1].line), ("keys.ron", 2));
}

#[test]
fn a_scenes_unknown_or_reserved_key_is_a_fault() {
    let refusal = |key: &str| Game::refused(&format!(r#"Scene(keys: {{"fire": ["{key}"]}})"#), &[]);
    assert_contains(&refusal("space")[0].message, "did you mean `Space`");
    assert_contains(&refusal("F1")[0].message, "opens the studio");
}

#[test]
fn ticks_keep_to_real_time_at_any_frame_rate_and_a_stall_is_not_raced_through() {
    let ticks = |frames: u32, seconds: f64| {
        let mut timer = TickTimer::default();
        let frame = |_| {
            timer.advance(seconds / f64::from(frames), 60);
            std::iter::from_fn(|| timer.take_tick().then_some(())).count()
        };
        (0..frames).map(frame).sum::<usize>()
    };
    assert_eq!(
        [ticks(24, 1.001), ticks(60, 1.001), ticks(144, 1.001), ticks(1, 30.0)],
        [60, 60, 60, 7]
    );
}

#[test]
fn a_hidden_window_keeps_real_time_on_four_turns_a_second() {
    let mut timer = TickTimer::default();
    let turn = |_| {
        timer.advance_hidden(0.251, 60);
        std::iter::from_fn(|| timer.take_tick().then_some(())).count()
    };
    assert_eq!((0..4).map(turn).sum::<usize>(), 60);
}
