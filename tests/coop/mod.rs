//! Co-op: replication and prediction over a simulated link, what neither end trusts, and the real
//! commands on loopback.

mod animations;
mod commands;
mod drawing;
mod games;
mod input;
mod live_missiles;
mod mutations;
mod party;
mod prediction;
mod replication;
mod solids;
mod tiles;
mod time;
mod traffic;
mod trust;

use std::collections::{BTreeMap, VecDeque};

use party::{Guest, Party, Weather};
use volley::PlayerInput;
use volley::internals::assets::Save;
use volley::internals::components::{EntityId, Tick};
use volley::internals::math::Vec2;
use volley::internals::net::{Ending, Inbox, Message, STREAM, to_bytes};
use volley::internals::world::World;

use crate::support::Game;

/// Two ships, and a turret with one of each kind of missile.
const FIGHT: &str = r#"Scene(
    size: (600, 400),
    script: "stage.lua",
    prefabs: {
        "ship": (player: (weapon: "shot"), confine: (margin: 10), hitbox: (radius: 4),
                 health: (max: 1000000)),
        "shot": (missile: (speed: 400, lifetime: 1), hitbox: (radius: 3)),
        "straight": (missile: (speed: 150, lifetime: 3), hitbox: (radius: 3), cull: ()),
        "curving": (missile: (speed: 120, turn_rate: 1.1, lifetime: 2), hitbox: (radius: 3)),
        "homing": (missile: (speed: 90, homing: 2, lifetime: 3), hitbox: (radius: 3)),
        "splitting": (missile: (speed: 80, lifetime: 3), hitbox: (radius: 3),
                      steps: [(after: 0.4, speed: 0), (after: 0.3, aim: true, split: "straight", count: 3, spread: 1)]),
        "steered": (missile: (speed: 100, lifetime: 2), hitbox: (radius: 3), behaviour: (script: "steered.lua")),
        "drone": (team: Monster, health: (max: 2), hitbox: (radius: 12), score: 10, cull: (),
                  behaviour: (script: "drone.lua")),
    },
    entities: [
        (name: "one", prefab: "ship", transform: (x: 100, y: 150)),
        (name: "two", prefab: "ship", transform: (x: 100, y: 250)),
        (name: "turret", team: Monster, transform: (x: 450, y: 200), behaviour: (script: "turret.lua")),
    ],
)"#;

const FIGHT_SCRIPTS: [(&str, &str); 4] = [
    (
        "turret.lua",
        r#"return { run = function(self)
            while true do
              for _, kind in ipairs({ "straight", "curving", "homing", "splitting", "steered" }) do
                local many = kind == "straight" or kind == "curving"
                self:fire(kind, { angle = self:aim() + math.random() - 0.5, count = many and 5 or 1 })
                wait(0.3)
              end
            end
          end }"#,
    ),
    ("steered.lua", "return { update = function(self) self.vy = 90 * math.sin(self.age * 5) end }"),
    (
        "drone.lua",
        "return { update = function(self) self.vx, self.vy = -150, 80 * math.sin(self.age * 4) end }",
    ),
    (
        "stage.lua",
        r#"return { run = function(self)
            while true do
              spawn("drone", { x = 590, y = math.random(100, 300) })
              wait(2)
            end
          end }"#,
    ),
];

fn party(scene: &str, files: &[(&str, &str)]) -> Party {
    Party::new(Game::new(scene, files).sim)
}

fn fight() -> Party {
    party(FIGHT, &FIGHT_SCRIPTS)
}

/// Fires, and changes direction every third of a second.
fn weaving(_: &World, tick: u32) -> PlayerInput {
    let (x, y) =
        [(1.0, 0.0), (0.0, 1.0), (-1.0, -1.0), (0.0, -1.0), (0.0, 1.0)][tick as usize / 20 % 5];
    PlayerInput::default().moving(x, y).holding("fire")
}

type Places = BTreeMap<EntityId, Vec2>;

fn places(world: &World) -> Places {
    world.ids().into_iter().map(|id| (id, world.position(id).unwrap())).collect()
}

fn place_of(world: &World, name: &str) -> Vec2 {
    world.position(world.names().find(name).next().unwrap()).unwrap()
}

impl Party {
    #[track_caller]
    fn run(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| self.tick());
        if let Some(fault) = self.sim.faults().iter().next() {
            panic!("{fault}");
        }
        self
    }

    /// Adds a guest, and runs until they are playing.
    #[track_caller]
    fn seat(&mut self, weather: Weather) -> &mut Guest {
        self.join(weather);
        let is_playing = |party: &Self| party.guests.last().unwrap().client.ticks_played > 30;
        for _ in 0..600 {
            if !is_playing(self) {
                self.run(1);
            }
        }
        assert!(is_playing(self), "{:?}", self.guests.last().unwrap().ending);
        self.guests.last_mut().unwrap()
    }

    fn save(&mut self, path: &str, content: impl AsRef<[u8]>) -> &mut Self {
        self.saves.push(Save { path: path.to_owned(), content: Ok(content.as_ref().into()) });
        self
    }

    /// Runs ticks. After each, every guest must hold just the entities that the server had on the
    /// last tick that they have read, each within half a unit.
    #[track_caller]
    fn run_in_agreement(&mut self, ticks: u32, mut after_each: impl FnMut(&mut Self)) {
        let mut history: VecDeque<(Tick, Places)> = VecDeque::new();
        let mut compared = 0;
        for _ in 0..ticks {
            self.run(1);
            history.push_front((self.sim.tick(), places(&self.sim.world())));
            history.truncate(120);
            for guest in &self.guests {
                assert_eq!(guest.ending, None);
                let Some(world) = guest.client.reader.world() else { continue };
                if let Some((tick, real)) =
                    history.iter().find(|(tick, _)| *tick == world.clock().tick)
                {
                    let copy = places(world);
                    assert!(real.keys().eq(copy.keys()), "tick {tick}: {real:?} is not {copy:?}");
                    for (id, place) in real {
                        assert!(
                            place.distance(copy[id]) < 0.5,
                            "tick {tick}: {}",
                            world.describe(*id)
                        );
                    }
                    compared += 1;
                }
            }
            after_each(self);
        }
        assert!(
            compared + 90 * self.guests.len() >= ticks as usize * self.guests.len(),
            "{compared}"
        );
    }

    /// Ends the game, and waits until every guest knows.
    #[track_caller]
    fn end(&mut self) {
        self.server.end(&self.sim.world());
        (0..120).for_each(|_| self.exchange(|_| {}));
        self.guests.iter().for_each(|guest| assert_eq!(guest.ending, Some(Ending::Over)));
    }
}

impl Guest {
    fn world(&self) -> &World {
        self.client.reader.world().unwrap()
    }

    fn view(&self) -> &World {
        self.client.view().unwrap()
    }

    /// Every message that the server has sent, encoded and not compressed.
    fn messages(&self) -> Vec<Vec<u8>> {
        let (mut link, mut inbox) =
            (volley::internals::net::Client::default().link, Inbox::default());
        let mut messages = Vec::new();
        for packet in &self.sent {
            link.process_packet(packet);
            while let Some(chunk) = link.receive_message(STREAM) {
                inbox.take(&chunk).unwrap();
            }
            inbox.expand().unwrap();
            while let Some(message) = inbox.next_message().unwrap() {
                messages.push(to_bytes(&message));
            }
        }
        messages
    }

    /// The `Op`s of each tick from this one on, counted from the guest's first.
    fn ops_from(&self, first: usize) -> Vec<volley::internals::net::Op> {
        let (messages, mut ops) = (self.messages(), Vec::new());
        let ticks = messages.iter().filter_map(|bytes| match postcard::from_bytes(bytes) {
            Ok(Message::Tick(ops)) => Some(ops),
            _ => None,
        });
        for mut bytes in ticks.skip(first) {
            while let Ok((op, rest)) = postcard::take_from_bytes(bytes) {
                ops.push(op);
                bytes = rest;
            }
        }
        ops
    }
}
