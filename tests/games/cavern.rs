use volley::PlayerInput;

use super::{Played, pressing, the_autopilot_wins};
use crate::support::assert_near;

#[test]
fn is_won_on_autopilot() {
    the_autopilot_wins("cavern");
}

#[test]
fn a_held_jump_goes_higher_than_a_tapped_one() {
    let height = |held: u32| {
        let mut played = Played::start("cavern", None);
        let floor = played.idle(30).number("hero", "transform", "y");
        floor - played.hold(pressing("jump"), held).idle(20 - held).number("hero", "transform", "y")
    };
    let (tapped, held) = (height(3), height(20));
    assert!(tapped < 64.0 && held > 96.0, "{tapped} and {held}");
}

#[test]
fn the_hero_walks_over_the_first_hill_without_a_jump() {
    let mut played = Played::start("cavern", None);
    let (floor, mut highest) = (played.idle(30).number("hero", "transform", "y"), 0.0_f64);
    for _ in 0..116 {
        let y = played.hold(PlayerInput::default().moving(1.0, 0.0), 1).number(
            "hero",
            "transform",
            "y",
        );
        highest = highest.max(floor - y);
        assert_eq!(played.number("hero", "velocity", "vy"), 0.0);
    }
    assert_near(highest, 32.0, 0.01);
    assert!(played.number("hero", "transform", "x") > 530.0);
}
