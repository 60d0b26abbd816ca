//! Copies of the game's state.

use std::sync::Arc;

use legion::{Entity, IntoQuery};
use volley::PlayerInput;
use volley::internals::components::{Identity, STAGE};
use volley::internals::state::HudContent;
use volley::internals::world::World;

use crate::support::Game;

const SPRAY: &str = r#"<bulletml><action label="top"><repeat><times>999</times><action>
    <fire><direction type="absolute">$rand * 360</direction><speed>2</speed><bullet><action>
        <changeSpeed><speed>1 + $rand</speed><term>12</term></changeSpeed><wait>15</wait>
        <fire><direction type="aim">$rand * 20</direction><bullet/></fire>
    </action></bullet></fire><wait>2</wait></action></repeat></action></bulletml>"#;

/// Every system has something to remember here, and no Lua runs.
const BUSY: &str = r#"Scene(gravity: (0, 300),
    prefabs: {
        "shot": (missile: (speed: 200, lifetime: 1.5, pierce: 2), hitbox: (radius: 3), cull: ()),
        "curl": (prefab: "shot", missile: (turn_rate: 2), tags: ["curl"]),
        "bomb": (prefab: "shot", steps: [(after: 0.3, split: "curl", count: 5)]),
    },
    entities: [
        (name: "ship", player: (weapon: "bomb", cooldown: 0.1), transform: (x: 300, y: 380), physics: (),
            hitbox: (width: 10, height: 10), health: (max: 1e6, grace: 0.05), graze: (radius: 30)),
        (parent: (name: "ship", y: -20, lag: 0.2), hitbox: (radius: 2, length: 20)),
        (solid: (), transform: (x: 480, y: 420), hitbox: (width: 900, height: 20)),
        (team: Monster, transform: (x: 340, y: 400), hitbox: (radius: 60), health: (max: 1e6),
            contact: (damage: 1, interval: 0.4)),
        (team: Monster, transform: (x: 320, y: 300), behaviour: (script: "spray.xml", params: {"bullet": "shot"})),
    ])"#;

fn busy() -> Game {
    let mut game = Game::new(BUSY, &[("spray.xml", SPRAY)]);
    game.input = PlayerInput::default().holding("fire").moving(0.1, 0.0);
    game
}

fn hashes(game: &mut Game, ticks: u32) -> Vec<u64> {
    (0..ticks).map(|_| game.run(1).hash()).collect()
}

/// Each archetype's handles and ids, as they are stored.
fn storage_order(world: &World) -> Vec<Vec<(Entity, u64)>> {
    let mut query = <(Entity, &Identity)>::query();
    let chunks = query.iter_chunks(world.ecs());
    chunks.map(|rows| rows.into_iter().map(|(handle, it)| (*handle, it.id)).collect()).collect()
}

#[test]
fn a_copy_plays_on_as_the_original_did_however_often_it_is_used() {
    let mut game = busy();
    for _ in 0..4 {
        let copy = game.run(7).sim.state().clone();
        let straight = hashes(&mut game, 40);
        for _ in 0..2 {
            game.sim.replace_state(copy.clone());
            assert_eq!(hashes(&mut game, 40), straight);
        }
    }
    assert!(game.count("hits") > 10 && game.count("fired") > 200, "{}", game.sim.to_json(false));
}

#[test]
fn a_copy_is_stored_in_the_same_order_and_stays_so() {
    let mut game = busy();
    let copy = game.run(100).sim.state().clone();
    assert_eq!(storage_order(&copy.world), storage_order(&game.sim.world()));
    let ids_later = |game: &mut Game| -> Vec<u64> {
        storage_order(&game.run(30).sim.world()).concat().into_iter().map(|(_, id)| id).collect()
    };
    let straight = ids_later(&mut game);
    game.sim.replace_state(copy);
    assert_eq!(ids_later(&mut game), straight);
}

#[test]
fn scripts_cannot_tell_a_copy_from_the_original() {
    let script = r#"return { update = function(self)
        self.x += 1
        self:fire("shot", { angle = self.x, count = 3 })
        hud.text("x", tostring(self.x))
    end }"#;
    let (mut straight, mut copied) = (Game::scripted("", script), Game::scripted("", script));
    let first = copied.run(1).sim.state().clone();
    for hash in hashes(straight.run(1), 20) {
        let copy = copied.sim.state().clone();
        copied.sim.replace_state(copy);
        assert_eq!(copied.run(1).hash(), hash);
    }
    assert_eq!(copied.sim.world().hud(), straight.sim.world().hud());
    assert_eq!(first.world.hud().items["x"].content, HudContent::Text("1".into()));
}

#[test]
fn the_size_of_a_copy_grows_with_its_missiles() {
    let script = r#"return { update = function(self) self:fire("shot", { count = 1000 }) end }"#;
    let mut game = Game::scripted("", script);
    let before = game.sim.state().size();
    let each = (game.run(1).sim.state().size() - before) / 1000;
    assert!((150..500).contains(&each), "{each} bytes for each missile");
}

#[test]
fn a_copy_has_any_column_that_was_attached() {
    let mut world = World::empty(Arc::default(), 0, 1);
    world.attach(STAGE, vec![1_u8, 2]);
    assert_eq!(world.clone().get(STAGE), Some(&vec![1_u8, 2]));
}

#[test]
#[should_panic(expected = "World::attach")]
fn a_column_that_went_round_the_world_is_not_lost_unnoticed() {
    let mut world = World::empty(Arc::default(), 0, 1);
    let stage = world.entity(STAGE).unwrap();
    world.ecs_mut().entry(stage).unwrap().add_component(1_u8);
    drop(world.clone());
}
