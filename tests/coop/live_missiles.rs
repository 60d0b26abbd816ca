//! Missiles that change after they are fired, as a guest sees them.

use std::collections::BTreeMap;

use volley::internals::script::NO_KERNELS;

use super::party::STORM;
use super::{fight, party};
use crate::systems::live_missiles::ALL_OF_IT;

#[test]
fn a_guest_has_each_bounce_turn_and_look() {
    let mut party = party(ALL_OF_IT[0], &[("a.lua", ALL_OF_IT[1])]);
    party.run(45).seat(STORM);
    let (mut history, mut compared) = (BTreeMap::new(), 0);
    let looks = |world: &super::World| {
        let entities = world.ids().into_iter().map(|id| world.entity_json(id));
        Vec::from_iter(entities.map(|it| (it["sprite"].clone(), it["bounce"].clone())))
    };
    party.run_in_agreement(200, |party| {
        history.insert(party.sim.tick(), looks(&party.sim.world()));
        let copy = party.guests[0].world();
        if let Some(real) = history.get(&copy.clock().tick) {
            assert!(looks(copy) == *real, "tick {}", copy.clock().tick);
            compared += real.len();
        }
    });
    assert!(compared > 2000, "{compared}");
}

#[test]
fn a_guest_is_sent_the_same_with_kernels_as_without() {
    let [with, without] = [false, true].map(|is_forbidden| {
        NO_KERNELS.set(is_forbidden);
        let mut party = fight();
        party.run(90).seat(STORM);
        party.run_in_agreement(150, |_| {});
        let used = party.sim.take_profile().kernels;
        assert_eq!(used.get("scripts/steered.lua").is_some_and(|it| it.calls > 100), !is_forbidden);
        party.guests.remove(0).sent
    });
    assert!(with == without);
}
