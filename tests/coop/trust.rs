//! Who gets a seat, and what a guest can and cannot do from it.

use volley::PlayerInput;
use volley::internals::net::{
    Ending, MAX_SCENE_BYTES, MAX_SHARED_ENTITIES, Message, Press, REPORTS, Reader, Report,
    to_bytes, version,
};

use super::party::{CLEAR, Party, Weather};
use super::{fight, party, place_of};
use crate::support::{assert_contains, assert_near};

const TWO_SHIPS: &str =
    r#"Scene(entities: [(name: "one", player: ()), (name: "two", player: ())])"#;

#[track_caller]
fn refusal(party: &mut Party) -> String {
    match &party.run(20).guests.last().unwrap().ending {
        Some(Ending::SentAway(why)) => why.clone(),
        other => panic!("{other:?}"),
    }
}

fn seats(party: &Party) -> Vec<u8> {
    party.guests.iter().map(|guest| guest.client.reader.seat).collect()
}

fn report(changes: Vec<(u32, Press)>) -> Vec<u8> {
    to_bytes(&Report::Play { stamp: 0, lost_on: 0, changes })
}

/// Sends a message from the first guest's link, in a packet of its own.
fn inject(party: &mut Party, message: Vec<u8>) {
    let link = &mut party.guests[0].client.link;
    link.send_message(REPORTS, message);
    for packet in link.get_packets_to_send() {
        party.server.links.process_packet_from(&packet, 0).unwrap();
    }
}

#[test]
fn guests_take_the_free_ships_in_order_and_then_the_game_is_full() {
    let mut party = party(TWO_SHIPS, &[]);
    party.seat(CLEAR);
    party.seat(CLEAR);
    party.join(CLEAR);
    assert_eq!(refusal(&mut party), "the game is full, with 2 playing");

    party.server.links.remove_connection(0);
    party.seat(CLEAR);
    assert_eq!(seats(&party), [1, 2, 0, 1]);
    assert!(party.server.news.contains(&"player 1 left".to_owned()));
}

#[test]
fn a_script_that_waits_for_players_seats_four() {
    let scene = r#"Scene(script: "stage.lua", prefabs: {"ship": (player: ())}, entities: [(prefab: "ship")])"#;
    let script = r#"return { init = function(self) require("volley.rules").keep_players(self, "ship") end }"#;
    let mut party = party(scene, &[("stage.lua", script)]);
    for _ in 0..4 {
        party.seat(CLEAR);
    }
    party.join(CLEAR);
    assert_eq!(refusal(&mut party), "the game is full, with 4 playing");
    assert_eq!((seats(&party), party.sim.world().population()), (vec![1, 2, 3, 4, 0], 4));
    party.server.links.remove_connection(1);
    assert_eq!(party.run(5).sim.world().population(), 3);
}

#[test]
fn a_scene_with_no_player_says_so() {
    let mut party = party("Scene()", &[]);
    party.join(CLEAR);
    assert_eq!(refusal(&mut party), "the game has no `player` to take");
}

#[test]
fn a_guest_back_from_a_crash_need_not_wait_for_their_old_link_to_time_out() {
    let mut party = party("Scene(entities: [(player: ())])", &[]);
    party.seat(CLEAR).weather = Weather { loss: 1.0, ..CLEAR };
    party.run(130).seat(CLEAR);
    assert_eq!(seats(&party), [1, 1]);
}

#[test]
fn another_version_is_told_both() {
    let mut party = fight();
    party.join(CLEAR).client.version = "9.9.9".into();
    assert_eq!(
        refusal(&mut party),
        format!("the host runs Volley {}, and the guest runs 9.9.9", version())
    );
    party.run(200);
    assert!(!party.server.links.is_connected(0) && party.guests[0].messages().is_empty());
}

#[test]
fn a_connection_that_has_ended_cannot_be_played_again() {
    let mut party = party(TWO_SHIPS, &[]);
    party.seat(CLEAR);
    party.server.links.remove_connection(0);
    party.run(1).server.links.add_connection(0);
    inject(&mut party, to_bytes(&Report::Hello(version())));
    assert!(party.run(2).server.is_deserted() && !party.server.links.is_connected(0));
}

#[test]
fn a_flood_of_input_is_no_faster_and_moves_only_the_senders_ship() {
    let mut party = party(TWO_SHIPS, &[]);
    party.seat(CLEAR);
    party.seat(CLEAR).pilot = Box::new(|_, _| PlayerInput::default().moving(0.0, 0.5));
    party.run(20);
    let before = place_of(&party.sim.world(), "two");
    let right = Press { axes: [1000, 0], buttons: u64::MAX, ..Press::default() };
    for _ in 0..60 {
        let next = party.sim.tick() + 1;
        (0..200).for_each(|ahead| inject(&mut party, report(vec![(next + ahead, right); 12])));
        party.run(1);
    }
    assert_near(place_of(&party.sim.world(), "one").x.into(), 200.0, 0.01);
    let moved = place_of(&party.sim.world(), "two") - before;
    assert_near(moved.y.into(), 100.0, 0.01);
    assert_eq!(moved.x, 0.0);
}

#[test]
fn input_out_of_range_malformed_or_far_ahead_is_dropped_and_the_guest_plays_on() {
    let mut party = party(TWO_SHIPS, &[]);
    party.seat(CLEAR);
    let (next, right) =
        (party.sim.tick() + 1, Press { axes: [1000, 0], buttons: 0, ..Press::default() });
    for message in [
        report(vec![(next, Press { axes: [1001, 0], buttons: 0, ..Press::default() })]),
        report(vec![(next, Press { axes: [0, i16::MIN], buttons: 0, ..Press::default() })]),
        report(vec![(u32::MAX, right)]),
        report(vec![(next, right); 13]),
        to_bytes(&Report::Hello(version())),
        vec![1, 0, 0, 0xff, 0xff, 0xff, 0xff, 0x0f],
        vec![0xff; 1100],
        Vec::new(),
    ] {
        inject(&mut party, message);
        party.run(2);
    }
    assert_eq!(place_of(&party.sim.world(), "one").length(), 0.0);
    party.guests[0].pilot = Box::new(|_, _| PlayerInput::default().moving(1.0, 0.0));
    assert!(place_of(&party.run(90).sim.world(), "one").x > 30.0);
}

#[test]
fn a_tap_that_arrives_late_still_counts_once() {
    let scene = r#"Scene(prefabs: {"shot": (missile: ())}, entities: [(player: (weapon: "shot", cooldown: 0))])"#;
    let mut party = party(scene, &[]);
    party.seat(CLEAR);
    let (now, fire) = (party.sim.tick(), Press { axes: [0, 0], buttons: 1, ..Press::default() });
    for _ in 0..5 {
        inject(&mut party, report(vec![(now - 3, fire), (now - 2, Press::default())]));
        party.run(2);
    }
    assert_eq!(party.sim.world().totals().fired, 1);
}

#[test]
fn a_world_too_large_to_share_sends_its_guests_away_and_runs_on() {
    let scene = r#"Scene(prefabs: {"shot": (missile: (lifetime: 9))},
        entities: [(player: (), behaviour: (script: "a.lua"))])"#;
    let script = r#"return { run = function(self)
        wait(1) self:fire("shot", { count = 10000, stack = 6 })
        wait(0) self:fire("shot", { count = 10000, stack = 20 }) end }"#;
    let mut party = party(scene, &[("a.lua", script)]);
    party.seat(CLEAR).weather = Weather { seconds: 0.1, ..CLEAR };
    while party.sim.world().population() <= MAX_SHARED_ENTITIES {
        party.run(1);
    }
    party.guests[0].weather = CLEAR;
    let Some(Ending::SentAway(why)) = &party.run(3).guests[0].ending else { panic!("they stayed") };
    assert_contains(why, &format!("limit of {MAX_SHARED_ENTITIES} entities"));
}

#[test]
fn a_guest_takes_no_more_files_than_the_limit_and_reads_none_of_its_own() {
    let (mut reader, half) = (Reader::default(), vec![0; MAX_SCENE_BYTES / 2]);
    reader.read(&Message::File { path: "a", bytes: &half }).unwrap();
    assert_contains(
        &reader.read(&Message::File { path: "b", bytes: &half }).unwrap_err(),
        "limit of 64 MB",
    );
    for path in ["Cargo.toml", "scenes/demo.ron"] {
        assert_contains(
            &Reader::default().read(&Message::Scene { path }).unwrap_err(),
            "does not exist",
        );
    }
}

#[test]
fn the_manuals_examples_seat_two_and_four() {
    let manual = include_str!("../../docs/co-op.md");
    let example = |fence: &str| manual.split(fence).nth(1).unwrap().split("```").next().unwrap();
    let scripted = r#"Scene(script: "stage.lua", prefabs: {"ship": (player: ())})"#;
    for (scene, ships) in [(example("```ron"), 2), (scripted, 4)] {
        let mut party = party(scene, &[("stage.lua", example("```lua"))]);
        for _ in 0..=ships {
            party.run(2).join(CLEAR);
        }
        assert_eq!(refusal(&mut party), format!("the game is full, with {ships} playing"));
        assert_eq!(party.sim.world().population(), ships);
    }
}

#[test]
fn the_version_names_the_revision_of_the_wire_format() {
    use volley::internals::net::{Fix, Op};

    /// Each variant decodes from its number and enough zeros.
    fn variants<T: serde::de::DeserializeOwned>() -> usize {
        let decodes =
            |tag: &u8| postcard::from_bytes::<T>(&[&[*tag][..], &[0; 64]].concat()).is_ok();
        (0..128).filter(decodes).count()
    }
    let version = version();
    let revision = version.split_once("+p").and_then(|(_, rest)| rest.split('.').next());
    assert_eq!(
        (revision, variants::<Op>(), variants::<Fix>()),
        (Some("7"), 15, 13),
        "a new variant needs a new `REVISION`"
    );
}
