//! What a guest sees over a bad link.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use volley::PlayerInput;
use volley::internals::components::Tick;
use volley::internals::math::Vec2;

use super::party::{STORM, Weather};
use super::{Places, fight, party, place_of, places};

/// The first entity of each scene here.
const SHIP: u64 = 1;
/// At 200 units a second.
const STEP: f32 = 200.0 / 60.0;

#[test]
fn five_minutes_over_a_bad_link() {
    let mut party = fight();
    // Right and left in turn, so that the ship never meets an edge.
    let pushed = Rc::new(Cell::new(0.0));
    let pushing = pushed.clone();
    party.seat(STORM).pilot = Box::new(move |_, tick| {
        pushing.set(if tick / 25 % 2 == 1 { 1.0 } else { -1.0 });
        PlayerInput::default().moving(pushing.get(), 0.0).holding("fire")
    });
    let mut foreseen: BTreeMap<Tick, Places> = BTreeMap::new();
    let (mut last, mut shown) =
        (party.guests[0].view().clock().tick, party.guests[0].view().position(SHIP).unwrap());
    let (mut missiles, mut ticks, mut exact) = (0, 0, 0);
    party.run_in_agreement(5 * 60 * 60, |party| {
        let (view, world) = (party.guests[0].view(), party.sim.world());
        for (id, place) in foreseen.remove(&world.clock().tick).unwrap_or_default() {
            let Some(real) = world.position(id) else { continue };
            if id == SHIP {
                exact += u32::from(real.distance(place) < 0.5);
            } else {
                assert!(
                    real.distance(place) < 0.5,
                    "{} on tick {}",
                    world.describe(id),
                    world.clock().tick
                );
                missiles += 1;
            }
        }
        if view.clock().tick == last {
            return;
        }
        let moved = view.position(SHIP).unwrap() - shown;
        if view.clock().tick == last + 1 {
            assert!(moved.x * pushed.get() > 0.0, "the ship did not answer on tick {last}");
            assert!(moved.length() < 2.0 * STEP, "the ship jumped by {moved} on tick {last}");
        }
        (last, shown, ticks) = (view.clock().tick, shown + moved, ticks + 1);
        // A piece of a missile that splits is aimed, and numbered, only by guess until it is confirmed.
        let is_known = |id: u64| id < party.guests[0].world().next_id();
        let mut places = places(view);
        places.retain(|id, _| {
            *id == SHIP
                || is_known(*id) && matches!(view.prefab_name(*id), Some("straight" | "curving"))
        });
        foreseen.insert(last, places);
    });
    assert!(missiles > 100_000 && ticks > 17_900, "{missiles} {ticks}");
    assert!(
        exact > ticks * 98 / 100,
        "the ship was where it was shown on {exact} of {ticks} ticks"
    );
}

#[test]
fn a_push_that_the_guest_could_not_foresee_is_eased_in() {
    let scene = r#"Scene(entities: [(name: "ship", player: (), behaviour: (script: "a.lua"))])"#;
    let script = "return { run = function(self) wait(2) self.y = 60 end }";
    let mut party = party(scene, &[("a.lua", script)]);
    party.seat(STORM);
    let mut heights = vec![0.0];
    for _ in 0..150 {
        heights.push(party.run(1).guests[0].view().position(SHIP).unwrap().y);
    }
    assert!(
        heights.windows(2).all(|pair| (0.0..17.0).contains(&(pair[1] - pair[0]))),
        "{heights:?}"
    );
    assert!(heights[150] > 59.9);
}

#[test]
fn the_ship_is_predicted_with_gravity_and_solids() {
    let scene = r#"Scene(gravity: (0, 900), entities: [
        (name: "ship", player: (), physics: (), hitbox: (width: 10, height: 10), transform: (x: 100, y: 95)),
        (solid: (), hitbox: (width: 100, height: 10), transform: (x: 100, y: 105)),
        (solid: (), hitbox: (width: 900, height: 10), transform: (x: 450, y: 205)),
        (solid: (), hitbox: (width: 10, height: 400), transform: (x: 305, y: 100))])"#;
    let mut party = party(scene, &[]);
    party.seat(Weather { loss: 0.0, ..STORM }).pilot =
        Box::new(|_, _| PlayerInput::default().moving(1.0, 0.0));
    let mut foreseen = BTreeMap::new();
    for _ in 0..120 {
        let view = party.run(1).guests[0].view();
        foreseen.insert(view.clock().tick, view.position(SHIP).unwrap());
        if let Some(place) = foreseen.get(&party.sim.tick()) {
            assert_eq!(*place, place_of(&party.sim.world(), "ship"));
        }
    }
    assert!(foreseen[&party.sim.tick()].distance(Vec2::new(295.0, 195.0)) < 0.01);
}

#[test]
fn other_entities_move_evenly_though_their_ticks_come_in_bursts() {
    let scene = r#"Scene(entities: [(player: ()), (behaviour: (script: "a.lua"))])"#;
    let script = "return { update = function(self)
        self.vx, self.vy = 200 * math.cos(self.age * 3), 200 * math.sin(self.age * 3) end }";
    let mut party = party(scene, &[("a.lua", script)]);
    party.seat(STORM);
    party.run(240);
    let mut even = 0;
    for _ in 0..600 {
        let before = party.guests[0].view().position(2).unwrap();
        let view = party.run(1).guests[0].view();
        let moved = view.position(2).unwrap() - before;
        even += u32::from((moved.length() - STEP).abs() < 0.5);
    }
    assert!(even > 540, "{even} of 600 frames");
}

#[test]
fn a_hostile_missile_is_not_drawn_through_a_wall() {
    let scene = r#"Scene(entities: [(player: (), transform: (y: 400)),
        (missile: (speed: 200, lifetime: 9), hitbox: (radius: 2), transform: (x: 0, y: 100)),
        (solid: (), hitbox: (width: 10, height: 100), transform: (x: 505, y: 100))])"#;
    let mut party = party(scene, &[]);
    party.seat(STORM);
    let seen = (0..150).filter_map(|_| party.run(1).guests[0].view().position(2));
    let furthest = seen.map(|place| place.x).fold(0.0, f32::max);
    assert!((490.0..500.0).contains(&furthest), "{furthest}");
}
