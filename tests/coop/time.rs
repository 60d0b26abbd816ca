//! Slow motion, a stopped world and frozen entities, as a guest sees them.

use std::collections::BTreeMap;

use super::party::{CLEAR, Party, STORM};
use super::{party, place_of, weaving};
use crate::time::{STAGE, busy_game};

#[test]
fn a_replica_follows_every_change_of_time() {
    let mut party = Party::new(busy_game(STAGE).sim);
    // The guest joins a world that has already skipped ticks.
    party.run(50).seat(STORM).pilot = Box::new(weaving);
    let mut clocks = BTreeMap::new();
    party.run_in_agreement(400, |party| {
        let (real, copy) = (party.sim.world().clock(), party.guests[0].world().clock());
        clocks.insert(real.tick, (real.world_tick, real.progress));
        assert!(clocks.get(&copy.tick).is_none_or(|it| *it == (copy.world_tick, copy.progress)));
    });
}

#[test]
fn a_guest_foresees_slow_motion_and_a_frozen_missile() {
    let scene = r#"Scene(game: (time_scale: 0.3), script: "stage.lua", entities: [
        (player: ()),
        (name: "flying", missile: (speed: 60, lifetime: 99)),
        (name: "held", missile: (speed: 60, lifetime: 1), tags: ["held"])])"#;
    let stage = "return { run = function() wait(0.3) freeze('held', true) end }";
    let mut party = party(scene, &[("stage.lua", stage)]);
    party.seat(CLEAR);
    party.run(60);
    let (mut foreseen, mut compared) = (BTreeMap::new(), 0);
    party.run_in_agreement(300, |party| {
        let (view, world) = (party.guests[0].view(), party.sim.world());
        let places = |world| ["flying", "held"].map(|name| place_of(world, name));
        foreseen.insert(view.clock().tick, places(view));
        if let Some(guess) = foreseen.remove(&world.clock().tick) {
            assert!(guess.iter().zip(places(&world)).all(|(a, b)| a.distance(b) < 0.05));
            compared += 1;
        }
    });
    assert!(compared > 250, "{compared}");
}
