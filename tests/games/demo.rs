use serde_json::json;

use super::{Played, pressing, the_autopilot_wins};
use crate::support::assert_near;

#[test]
fn is_won_on_autopilot() {
    the_autopilot_wins("demo");
}

#[test]
fn becomes_a_fight_with_no_input_and_its_shots_have_their_fixed_values() {
    let mut played = Played::start("demo", None);
    assert!(played.idle(600).all("drone").len() >= 10);
    played.hold(pressing("fire"), 1);
    let (shot, hostile) = (&played.all("shot")[0], &played.all("monster_shot")[0]);
    let values = |shot: &serde_json::Value| {
        ["damage", "speed", "lifetime"].map(|field| shot["missile"][field].as_f64().unwrap())
    };
    assert_eq!((values(shot), values(hostile)), ([10.0, 400.0, 3.0], [15.0, 200.0, 5.0]));
    let hitbox = ["width", "height", "is_trigger"].map(|field| &shot["hitbox"][field]);
    assert_eq!(hitbox, [&json!(8), &json!(4), &json!(true)]);
}

#[test]
fn the_first_edit_changes_the_drones_that_are_in_flight() {
    let (mut plain, mut edited) = (Played::start("demo", None), Played::start("demo", None));
    edited.idle(240).edit("scripts/demo/monsters/sine.lua", "HEIGHT = 60", "HEIGHT = 180").idle(1);
    let vy = |played: &Played| played.all("drone")[0]["velocity"]["vy"].as_f64().unwrap();
    assert!(vy(plain.idle(241)).abs() > 10.0);
    assert_near(vy(&edited), 3.0 * vy(&plain), 0.1);
}

#[test]
fn only_a_full_charge_looses_a_wave() {
    let mut played = Played::start("demo", None);
    assert_eq!(played.hold(pressing("fire"), 60).idle(1).all("wave").len(), 0);
    assert_eq!(played.hold(pressing("fire"), 90).idle(1).all("wave").len(), 1);
}

#[test]
fn towers_whose_centres_are_never_on_the_screen_are_still_culled() {
    let mut played = Played::start("demo", Some("trench"));
    let towers = played.idle(900).all("tower");
    assert!(towers.len() > 10);
    assert!(towers.iter().all(|tower| tower["transform"]["x"].as_f64().unwrap() >= -140.0));
}
