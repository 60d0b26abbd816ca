//! What one guest is sent while two play on autopilot. The benchmark uses it too.

use std::path::Path;

use volley::internals::platform::game::Game;
use volley::internals::sim::{Autopilot, Sim, Start};

use super::party::{Party, Weather};

/// IPv4 and UDP, and netcode's prefix, sequence number and signature.
const HEADER_BYTES: usize = 28 + 1 + 3 + 16;
/// Joining, and the scene's files, are not counted.
const WARM_UP_SECONDS: usize = 5;
/// What an entity would take in a full snapshot.
const SNAPSHOT_BYTES: usize = 24;

/// In KB/s.
pub struct Traffic {
    pub mean: f64,
    worst_second: f64,
    snapshots: f64,
    most_missiles: usize,
}

impl Traffic {
    pub fn of(scene: &Path, phase: Option<&str>, seconds: usize, weather: Weather) -> Self {
        let game = Game::at(scene).unwrap();
        let start = Start { phase: phase.map(str::to_owned), ..game.start };
        let mut party = Party::new(Sim::start(game.source, &start).ok().unwrap());
        for seat in [1, 2] {
            party.join(weather).pilot = Box::new(move |world, _| Autopilot::input(world, seat));
        }
        let mut traffic = Self { mean: 0.0, worst_second: 0.0, snapshots: 0.0, most_missiles: 0 };
        for second in 0..WARM_UP_SECONDS + seconds {
            let mut entities = 0;
            for _ in 0..60 {
                party.tick();
                entities += party.sim.world().population();
                traffic.most_missiles =
                    traffic.most_missiles.max(party.sim.world().missile_count());
            }
            let bytes = party.guests[0].sent.drain(..).map(|packet| packet.len() + HEADER_BYTES);
            let rate = bytes.sum::<usize>() as f64 / 1000.0;
            if second >= WARM_UP_SECONDS {
                traffic.mean += rate / seconds as f64;
                traffic.worst_second = traffic.worst_second.max(rate);
                traffic.snapshots += (entities * SNAPSHOT_BYTES) as f64 / 1000.0 / seconds as f64;
            }
        }
        let seen = party.guests[0].client.reader.world().unwrap().clock().tick;
        assert!(party.sim.tick() - seen < 60, "the guest has not kept up");
        traffic
    }
}

impl std::fmt::Display for Traffic {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { mean, worst_second, snapshots, most_missiles } = self;
        write!(
            out,
            "{mean:.1} KB/s; worst second {worst_second:.1}; snapshots {snapshots:.0}; \
             {most_missiles} missiles at most"
        )
    }
}
