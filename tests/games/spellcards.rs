use volley::PlayerInput;

use super::{Played, pressing, the_autopilot_wins};

#[test]
fn is_won_on_autopilot() {
    the_autopilot_wins("spellcards");
}

#[test]
fn one_card_has_over_ten_thousand_bullets_and_a_bomb_clears_those_nearby() {
    let mut played = Played::start("spellcards", Some("boss/stars"));
    let missiles = |played: &Played| played.summary()["counts"]["missiles"].as_u64().unwrap();
    let before = missiles(played.idle(420));
    assert!(before > 10_000, "{before}");
    let after = missiles(played.hold(pressing("bomb"), 1));
    assert!(after < before - 500 && after > before / 2, "{after}");
}

#[test]
fn focus_slows_the_player() {
    let mut played = Played::start("spellcards", None);
    let mut speed = |input: PlayerInput| {
        played.hold(input.moving(1.0, 0.0), 3).number("swift", "velocity", "vx")
    };
    assert_eq!([speed(PlayerInput::default()), speed(pressing("focus"))], [260.0, 110.0]);
}

#[test]
fn an_idle_player_loses_and_may_try_again() {
    let mut played = Played::start("spellcards", Some("boss/frost"));
    while played.idle(60).summary()["outcome"] == "Playing" {
        assert!(played.sim.tick() < 3600);
    }
    assert_eq!(played.summary()["outcome"], "GameOver");
    let game = played.idle(150).hold(pressing("start"), 5).sim.world().game();
    assert_eq!((game.score, game.lives, played.all("swift").len()), (0.0, 5, 1));
}
