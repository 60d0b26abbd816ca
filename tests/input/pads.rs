//! Pads on Linux, from the kernel's events to a seat's input.

use evdev::{AbsoluteAxisCode as Axis, EventType, InputEvent, KeyCode};
use volley::PlayerInput;
use volley::internals::input::Controls;
use volley::internals::platform::window::pads::Layout;

use super::seats::Sofa;

const MICROSOFT: u16 = 0x045e;
const SONY: u16 = 0x054c;

fn xbox() -> Layout {
    let sticks =
        [Axis::ABS_X, Axis::ABS_Y, Axis::ABS_RX, Axis::ABS_RY].map(|it| (it, -32768..=32767));
    let triggers = [Axis::ABS_Z, Axis::ABS_RZ].map(|it| (it, 0..=1023));
    let hat = [Axis::ABS_HAT0X, Axis::ABS_HAT0Y].map(|it| (it, -1..=1));
    Layout::new(MICROSOFT, &[KeyCode::BTN_SOUTH], [&sticks[..], &triggers, &hat].concat()).unwrap()
}

fn with_bytes(vendor: u16, keys: &[KeyCode], axes: &[Axis]) -> Option<Layout> {
    Layout::new(vendor, keys, axes.iter().map(|axis| (*axis, 0..=255)).collect())
}

fn key(key: KeyCode, value: i32) -> InputEvent {
    InputEvent::new(EventType::KEY.0, key.0, value)
}

fn axis(axis: Axis, value: i32) -> InputEvent {
    InputEvent::new(EventType::ABSOLUTE.0, axis.0, value)
}

/// Each step's events must give its input.
#[track_caller]
fn expect(mut layout: Layout, steps: &[(&[InputEvent], PlayerInput)]) {
    let mut sofa = Sofa::new("Scene()", "");
    for (step, (events, input)) in steps.iter().enumerate() {
        let translated = events.iter().flat_map(|event| layout.translate(*event));
        translated.for_each(|event| sofa.seats.hear(1, event));
        let Controls::Shared(found) = sofa.tick() else { panic!("one pad is one player") };
        let (found, wanted) = (serde_json::json!(found), serde_json::json!(input));
        assert_eq!(found["held"], wanted["held"], "step {step}");
        for at in ["/move_x", "/move_y", "/aim/0", "/aim/1"] {
            let [found, wanted] =
                [&found, &wanted].map(|it| it.pointer(at).unwrap().as_f64().unwrap());
            assert!((found - wanted).abs() < 0.01, "step {step}: {at} is {found}");
        }
    }
}

fn idle() -> PlayerInput {
    PlayerInput::default()
}

#[test]
fn an_xbox_pad_has_two_sticks_a_hat_and_triggers_that_do_not_flutter() {
    let steps: [(&[_], _); _] = [
        (&[axis(Axis::ABS_X, 4000), axis(Axis::ABS_RY, -3000)], idle()),
        (
            &[axis(Axis::ABS_X, -32768), axis(Axis::ABS_RY, 32767)],
            idle().moving(-1.0, 0.0).aiming(0.0, 1.0),
        ),
        (
            &[axis(Axis::ABS_X, 0), axis(Axis::ABS_RY, 0), axis(Axis::ABS_HAT0Y, -1)],
            idle().holding("up"),
        ),
        (&[axis(Axis::ABS_HAT0Y, 1)], idle().holding("down")),
        (&[axis(Axis::ABS_HAT0Y, 0), axis(Axis::ABS_RZ, 350)], idle()),
        (&[axis(Axis::ABS_RZ, 500)], idle().holding("fire")),
        (&[axis(Axis::ABS_RZ, 350)], idle().holding("fire")),
        (
            &[axis(Axis::ABS_RZ, 100), key(KeyCode::BTN_SOUTH, 1), key(KeyCode::BTN_SOUTH, 0)],
            idle().holding("jump"),
        ),
        // Its X button.
        (&[key(KeyCode::BTN_NORTH, 1)], idle().holding("fire")),
    ];
    expect(xbox(), &steps);
}

#[test]
fn other_makes_have_their_buttons_and_sticks_in_the_same_places() {
    use Axis as A;
    let (south, both) = (KeyCode::BTN_SOUTH, [KeyCode::BTN_SOUTH, KeyCode::BTN_TL2]);
    let sony =
        with_bytes(SONY, &both, &[A::ABS_X, A::ABS_Y, A::ABS_Z, A::ABS_RX, A::ABS_RY, A::ABS_RZ]);
    let steps: [(&[_], _); _] = [
        (
            &[key(KeyCode::BTN_WEST, 1), axis(A::ABS_RX, 0)],
            idle().holding("fire").aiming(-1.0, 0.0),
        ),
        (
            &[
                key(KeyCode::BTN_WEST, 0),
                axis(A::ABS_RX, 128),
                key(KeyCode::BTN_TL2, 1),
                axis(A::ABS_Z, 9),
            ],
            idle().holding("focus"),
        ),
        (&[axis(A::ABS_Z, 12)], idle().holding("focus")),
    ];
    expect(sony.unwrap(), &steps);

    let wireless = with_bytes(MICROSOFT, &both, &[A::ABS_X, A::ABS_Z, A::ABS_RZ, A::ABS_GAS]);
    let events = [axis(A::ABS_Z, 255), axis(A::ABS_GAS, 255)];
    expect(wireless.unwrap(), &[(&events, idle().holding("fire").aiming(1.0, 0.0))]);

    let arcade = with_bytes(0x0079, &[KeyCode::BTN_TRIGGER], &[A::ABS_X, A::ABS_Y]);
    let events = [key(KeyCode::BTN_TRIGGER, 1), key(KeyCode::BTN_BASE4, 1), axis(A::ABS_Y, 255)];
    expect(arcade.unwrap(), &[(&events, idle().holding("fire").holding("start").holding("down"))]);

    let stuck = Layout::new(0, &[south], vec![(A::ABS_X, 0..=0)]);
    expect(
        stuck.unwrap(),
        &[(&[axis(A::ABS_X, 0), axis(A::ABS_Y, 9), key(KeyCode::KEY_A, 1)], idle())],
    );
}

#[test]
fn keyboards_and_touchpads_are_not_pads() {
    assert!(with_bytes(0, &[KeyCode::KEY_A, KeyCode::BTN_SOUTH], &[]).is_none());
    assert!(with_bytes(SONY, &[KeyCode::BTN_LEFT, KeyCode::BTN_TOUCH], &[Axis::ABS_X]).is_none());
}
