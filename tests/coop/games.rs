//! The games that ship, with two guests on autopilot.

use volley::internals::components::PlayerComponent;
use volley::internals::platform::game::Game;
use volley::internals::sim::{Autopilot, Sim};

use super::party::{CLEAR, Party, STORM};
use super::traffic::Traffic;
use crate::support::repository;

fn is_played_by_two(scene: &str) {
    let game = Game::at(&repository().join(scene)).unwrap();
    let mut party = Party::new(Sim::start(game.source, &game.start).ok().unwrap());
    for (seat, weather) in [(1, CLEAR), (2, STORM)] {
        party.seat(weather).pilot = Box::new(move |world, _| Autopilot::input(world, seat));
    }
    let mut ships = 0;
    party.run_in_agreement(360, |party| {
        let view = party.guests[1].view();
        ships =
            ships.max(view.ids().iter().filter_map(|id| view.get::<PlayerComponent>(*id)).count());
    });
    assert_eq!(ships, 2);
    assert!(party.guests[1].world().totals().fired > 0);
}

#[test]
fn the_demo() {
    is_played_by_two("scenes/demo.ron");
}

#[test]
fn the_spell_cards() {
    is_played_by_two("scenes/spellcards.ron");
}

#[test]
fn the_cavern() {
    is_played_by_two("scenes/cavern.ron");
}

#[test]
fn the_dungeon() {
    is_played_by_two("scenes/dungeon.ron");
}

#[test]
#[ignore = "takes minutes; the benchmark gives the same figures"]
fn the_demo_is_within_its_bandwidth() {
    for weather in [CLEAR, STORM] {
        let traffic = Traffic::of(&repository().join("scenes/demo.ron"), None, 180, weather);
        println!("{traffic}");
        assert!(traffic.mean < 20.0);
    }
}

#[test]
#[ignore = "takes minutes; the benchmark gives the same figures"]
fn the_card_is_within_its_bandwidth() {
    for weather in [CLEAR, STORM] {
        let scene = repository().join("scenes/spellcards.ron");
        let traffic = Traffic::of(&scene, Some("boss/stars"), 20, weather);
        println!("{traffic}");
        assert!(traffic.mean < 100.0);
    }
}
