//! What was made with earlier releases keeps working.

use std::sync::Arc;

use volley::internals::assets::Save;
use volley::internals::events::Event;
use volley::internals::input::TickInput;
use volley::internals::platform::game::Game;
use volley::internals::sim::Sim;

use crate::support::{Ran, assert_contains, shared, volley};

#[test]
fn released_games_pass_their_tests() {
    let Some(games) = shared("released/games") else { return };
    for game in ["horde", "lotus"] {
        let ran = Ran::of(volley().arg("test").arg(games.join(game)));
        assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn released_recordings_verify_up_to_any_result_that_has_been_corrected() {
    let Some(folder) = shared("released") else { return };
    // On that tick a slime hurt crates of its own team.
    for (name, parts_on) in [("demo", None), ("spellcards", None), ("cavern", Some(228))] {
        let ran =
            Ran::of(volley().arg("replay").arg(folder.join(format!("{name}.rec"))).arg("--verify"));
        match parts_on {
            Some(tick) => {
                assert_contains(&ran.stderr, &format!("tick {tick} is the first that differs"))
            }
            None => assert_eq!(ran.status, 0, "{}", ran.stderr),
        }
    }
}

#[test]
fn a_save_reaches_the_brains_of_living_brutes_with_no_workaround() {
    let Some(scenes) = shared("released/games/horde/scenes") else { return };
    let game = Game::at(&scenes.join("main.ron")).unwrap();
    let text = |path: &str| String::from_utf8(game.source.read(path).unwrap().to_vec()).unwrap();
    let saving = |path: &str, text: String| TickInput {
        saves: vec![Save { path: path.into(), content: Ok(text.as_bytes().into()) }],
        ..TickInput::default()
    };
    let mut sim = Sim::start(Arc::clone(&game.source), &game.start).ok().unwrap();
    let brute = text("scripts/brute.lua");
    let plain: Vec<_> = brute.lines().filter(|line| !line.contains("WORKAROUND")).collect();
    assert_eq!(plain.len() + 1, brute.lines().count());
    sim.step(&saving("scripts/brute.lua", plain.join("\n")));
    sim.scripts().run_console(0, "spawn('brute', { x = 100, y = 100 })");
    sim.step(&TickInput::default());
    let brain =
        text("scripts/lib/brain.lua").replace("self.time += dt", "print('saved') self.time += dt");
    let events = sim.step(&saving("scripts/lib/brain.lua", brain));
    assert!(events.contains(&Event::Printed("saved".into())), "{events:?}");
    assert_eq!(sim.faults().iter().count(), 0);
}
