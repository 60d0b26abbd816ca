use super::{Played, pressing, the_autopilot_wins};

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
