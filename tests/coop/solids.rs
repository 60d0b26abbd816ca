//! Crushes, lifts and walls, as a guest holds them and as it predicts them.

use volley::PlayerInput;
use volley::internals::draw::Artist;
use volley::internals::math::Vec2;

use super::party::{Party, STORM, Weather};
use super::{party, place_of};

const SHIP: &str = r#"name: "ship", player: (), physics: (), hitbox: (width: 10, height: 10)"#;
const FLOOR: &str = "(solid: (), hitbox: (width: 900, height: 4), transform: (y: 107))";
const SLOW: Weather = Weather { loss: 0.0, ..STORM };

fn playing(settings: &str, entities: &str, script: &str) -> Party {
    let scene = format!(r#"Scene(gravity: (0, 900), {settings} entities: [{entities}])"#);
    party(&scene, &[("a.lua", script)])
}

#[track_caller]
fn is_always_shown_at(party: &mut Party, ticks: u32, place: Vec2) {
    party.run_in_agreement(ticks, |party| {
        let shown = party.guests[0].view().position(1).unwrap();
        assert!(shown.distance(place) < 0.01, "{shown} on tick {}", party.sim.tick());
    });
}

#[test]
fn a_guest_sees_a_crushed_ship_stay_even_if_it_joins_in_the_middle() {
    let entities = format!(
        "({SHIP}, transform: (y: 100)), {FLOOR},
        (solid: (), hitbox: (width: 30, height: 40), transform: (y: 55), velocity: (vy: 10))"
    );
    for joins_on in [1, 200] {
        let mut party = playing("", &entities, "");
        party.run(joins_on).seat(SLOW);
        is_always_shown_at(&mut party, 400, Vec2::new(0.0, 100.0));
    }
}

#[test]
fn a_guest_sees_the_screen_leave_its_ship_behind_a_wall() {
    let entities = format!(
        "({SHIP}, confine: (), transform: (x: 50, y: 100)), {FLOOR},
        (solid: (), hitbox: (width: 4, height: 99), transform: (x: 57, y: 60))"
    );
    let mut party = playing("camera: (width: 200, vx: 30),", &entities, "");
    party.seat(SLOW);
    is_always_shown_at(&mut party, 200, Vec2::new(50.0, 100.0));
}

#[test]
fn a_predicted_ship_rides_a_lift_that_is_moved_by_position_and_stands_up_on_it() {
    let entities = format!(
        r#"({SHIP}, transform: (y: 100)), (name: "lift", solid: (one_way: true),
        hitbox: (width: 30, height: 4), transform: (y: 107), behaviour: (script: "a.lua"))"#
    );
    let script = r#"return { update = function(self)
        self.x, self.y = 70 * math.sin(self.age), 107 - 50 * math.sin(self.age)
        if scene.tick == 200 then find("ship").hitbox.height = 20 end
    end }"#;
    let mut party = playing("", &entities, script);
    party.seat(SLOW);
    party.run_in_agreement(400, |party| {
        let view = party.guests[0].view();
        let apart = view.position(1).unwrap() - view.position(2).unwrap();
        assert!(
            apart.x.abs() < 3.0 && (-15.0..-4.0).contains(&apart.y),
            "{apart} on tick {}",
            party.sim.tick()
        );
    });
    assert!(
        (place_of(&party.sim.world(), "ship") - place_of(&party.sim.world(), "lift"))
            .distance(Vec2::new(0.0, -12.0))
            < 0.01
    );
    party.end();
    assert_eq!(party.guests[0].world().hash(), party.sim.world().hash());
}

#[test]
fn both_guests_see_a_ship_face_the_wall_that_it_pushes() {
    let entities = format!(
        "({SHIP}, transform: (x: 50, y: 100), sprite: (shape: Ship, facing: Sideways)), {FLOOR},
        (player: (), sprite: (hidden: true)), (solid: (), hitbox: (width: 4, height: 99), transform: (x: 43, y: 60))"
    );
    let mut party = playing("", &entities, "");
    party.seat(SLOW).pilot = Box::new(|_, _| PlayerInput::default().moving(-1.0, 0.0));
    party.seat(SLOW);
    for guest in &party.run(30).guests {
        let mut artist = Artist::default();
        artist.keeps_ids = true;
        artist.observe(guest.view(), &[]);
        let list = artist.picture(guest.view());
        let (_, _, style) = list.entities().find(|(id, ..)| *id == 1).unwrap();
        assert!(style.half.x < 0.0);
    }
}

#[test]
fn a_guest_agrees_on_rings_beams_steps_and_shots_at_a_wall() {
    let settings = r#"prefabs: {
        "bolt": (missile: (speed: 100), hitbox: (radius: 1)),
        "ball": (prefab: "bolt", physics: (rebound: 1, responds_to_gravity: false)),
        "beam": (missile: (lifetime: 99), laser: (), hitbox: (radius: 1, length: 99)),
        "slow": (missile: (speed: 50, lifetime: 99, through_solids: true), steps: [(after: 0.2, speed: 0)])},"#;
    let entities = r#"(player: (weapon: "bolt"), transform: (y: 300)), (team: Monster, behaviour: (script: "a.lua")),
        (solid: (), hitbox: (width: 4, height: 900), transform: (x: 15))"#;
    let script =
        "return { update = function(self) self.transform.rotation += 0.05 end, run = function(self)
        wait(1.5)
        self:fire('beam', { count = 3, radius = 40, parent = { id = self, rotate = true } })
        self:fire('ball', { radius = 30 })
        local slow = find(self:fire('slow'))
        wait(0.5)
        set_component(slow, 'steps', { { after = 0.5, speed = 80 } })
    end }";
    let mut party = playing(settings, entities, script);
    party.seat(STORM).pilot = Box::new(|_, _| PlayerInput::default().holding("fire"));
    party.run_in_agreement(240, |party| {
        let view = party.guests[0].view();
        let shots = view
            .ids()
            .into_iter()
            .filter(|id| matches!(view.prefab_name(*id), Some("bolt" | "ball")));
        shots.for_each(|id| assert!(view.position(id).unwrap().x < 13.0));
    });
    party.end();
    assert_eq!(party.guests[0].world().hash(), party.sim.world().hash());
}

#[test]
fn a_predicted_ship_whose_script_moves_it_ignores_the_stick_and_keeps_to_a_slope() {
    let entities = r#"(name: "ship", player: (moves: false), physics: (), velocity: (vx: 30),
            hitbox: (width: 10, height: 10), transform: (x: 5)),
        (solid: (), hitbox: (points: [(0, 5), (900, 455), (0, 455)]))"#;
    let mut party = playing("", entities, "");
    party.seat(SLOW);
    party.guests[0].pilot = Box::new(|_, _| PlayerInput::default().moving(-1.0, 0.0));
    party.run_in_agreement(200, |party| {
        let shown = party.guests[0].view().position(1).unwrap();
        let real = place_of(&party.sim.world(), "ship");
        assert!(shown.x >= real.x && (shown.y - (shown.x - 5.0) / 2.0).abs() < 0.05, "{shown}");
    });
}

#[test]
fn a_guest_sees_a_heap_come_apart_as_it_does_in_the_game() {
    let heap = "(separation: (), transform: (x: 300, y: 50)),".repeat(30);
    let mut party = playing("", &format!("({SHIP}, transform: (y: 100)), {FLOOR}, {heap}"), "");
    party.seat(SLOW);
    party.run_in_agreement(200, |_| {});
    for id in 3..33 {
        let (shown, real) = (party.guests[0].view().position(id), party.sim.world().position(id));
        assert!(shown.unwrap().distance(real.unwrap()) < 0.25, "{shown:?} is not {real:?}");
    }
}
