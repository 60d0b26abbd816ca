//! A server and its guests in one process, joined by a seeded link that delays, reorders and loses.

use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use volley::PlayerInput;
use volley::internals::assets::Save;
use volley::internals::events::Event;
use volley::internals::input::TickInput;
use volley::internals::net::{Client, Ending, Server};
use volley::internals::sim::Sim;
use volley::internals::world::World;

/// Each way.
#[derive(Clone, Copy)]
pub struct Weather {
    pub seconds: f64,
    /// A packet is up to this much early or late, so it may pass another.
    pub jitter: f64,
    pub loss: f64,
}

pub const CLEAR: Weather = Weather { seconds: 0.0, jitter: 0.0, loss: 0.0 };
/// A round trip of 150 ms.
pub const STORM: Weather = Weather { seconds: 0.075, jitter: 0.025, loss: 0.1 };

/// Packets, each with the time at which it arrives.
#[derive(Default)]
struct Lane(Vec<(f64, Vec<u8>)>);

impl Lane {
    fn send(&mut self, packet: Vec<u8>, now: f64, weather: Weather, random: &mut Pcg32) {
        if !random.random_bool(weather.loss) {
            let jitter = weather.jitter * random.random_range(-1.0..1.0);
            self.0.push((now + weather.seconds + jitter, packet));
        }
    }

    fn arrivals(&mut self, now: f64) -> Vec<Vec<u8>> {
        self.0.sort_by(|a, b| a.0.total_cmp(&b.0));
        let arrived = self.0.partition_point(|(at, _)| *at <= now);
        self.0.drain(..arrived).map(|(_, packet)| packet).collect()
    }
}

type Pilot = Box<dyn FnMut(&World, u32) -> PlayerInput>;

pub struct Guest {
    pub id: u64,
    pub client: Client,
    pub weather: Weather,
    pub pilot: Pilot,
    /// Every packet that the server has sent, lost or not.
    pub sent: Vec<Vec<u8>>,
    pub events: Vec<Event>,
    pub ending: Option<Ending>,
    up: Lane,
    down: Lane,
}

pub struct Party {
    pub sim: Sim,
    pub server: Server,
    pub guests: Vec<Guest>,
    /// For the next tick.
    pub saves: Vec<Save>,
    now: f64,
    random: Pcg32,
}

impl Party {
    pub fn new(sim: Sim) -> Self {
        let (server, random) = (Server::new(&sim).unwrap(), Pcg32::seed_from_u64(8));
        Self { sim, server, guests: Vec::new(), saves: Vec::new(), now: 0.0, random }
    }

    pub fn join(&mut self, weather: Weather) -> &mut Guest {
        let (id, mut client) = (self.guests.len() as u64, Client::default());
        self.server.links.add_connection(id);
        client.link.set_connected();
        let pilot = Box::new(|_: &World, _| PlayerInput::default());
        let (sent, events, up, down) = Default::default();
        self.guests.push(Guest {
            id,
            client,
            weather,
            pilot,
            sent,
            events,
            ending: None,
            up,
            down,
        });
        self.guests.last_mut().unwrap()
    }

    /// One tick of the game, and one frame for each guest.
    pub fn tick(&mut self) {
        self.exchange(|party| {
            let controls = party.server.controls(&party.sim.world());
            let saves = std::mem::take(&mut party.saves);
            let events = party.sim.step(&TickInput { controls, saves, edits: Vec::new() });
            party.server.publish(&mut party.sim, &events);
        });
    }

    /// A tick's worth of time, in which the server does `work` between receiving and sending.
    pub fn exchange(&mut self, work: impl FnOnce(&mut Self)) {
        let elapsed = Duration::from_secs(1) / self.sim.world().clock().rate;
        self.now += elapsed.as_secs_f64();
        for guest in &mut self.guests {
            for packet in guest.up.arrivals(self.now) {
                let _ = self.server.links.process_packet_from(&packet, guest.id);
            }
        }
        self.server.receive(elapsed, &self.sim.world());
        work(self);
        let sends = self.server.flush();
        for guest in &mut self.guests {
            let packets = sends.then(|| self.server.links.get_packets_to_send(guest.id).ok());
            for packet in packets.flatten().unwrap_or_default() {
                guest.sent.push(packet.clone());
                guest.down.send(packet, self.now, guest.weather, &mut self.random);
            }
            if guest.ending.is_none() {
                guest.ending = guest.frame(elapsed, self.now, &mut self.random).err();
            }
        }
    }
}

impl Guest {
    fn frame(&mut self, elapsed: Duration, now: f64, random: &mut Pcg32) -> Result<(), Ending> {
        self.down.arrivals(now).iter().for_each(|packet| self.client.link.process_packet(packet));
        let turn = self.client.update(elapsed, &mut self.pilot)?;
        self.events.extend(turn.events);
        if turn.sends {
            for packet in self.client.link.get_packets_to_send() {
                self.up.send(packet, now, self.weather, random);
            }
        }
        Ok(())
    }
}
