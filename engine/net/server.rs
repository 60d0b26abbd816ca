//! The server's side: who may sit where, whose input moves what, and a tick out to each guest.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use legion::IntoQuery;
use renet::{ClientId, RenetServer, ServerEvent};

use super::encoder::ServerTick;
use super::guest::Guest;
use super::motion::{self, Motion};
use super::protocol::{FAREWELL, REPORTS, Report, link_config, version};
use super::replica::MAX_SHARED_ENTITIES;
use super::scene_files::SceneFiles;
use crate::components::STAGE;
use crate::components::{MAX_SEATS, PlayerComponent};
use crate::events::Event;
use crate::input::Controls;
use crate::scene::Scene;
use crate::sim::Sim;
use crate::state::AwaitedSeats;
use crate::world::World;

/// Packets go out 30 times a second, give or take a tick's jitter.
const SEND_INTERVAL: Duration = Duration::from_millis(28);
/// How long a caller has to say hello, and how long a farewell is repeated.
const DOORSTEP: Duration = Duration::from_secs(3);
/// In a full game, a newcomer takes the seat of a player who has been silent for this long. It is
/// most likely the same person, back after a crash.
const SEAT_KEPT: Duration = Duration::from_secs(2);

/// Somebody who has the code and no seat.
struct Caller {
    since: Duration,
    /// Why they are being sent away.
    farewell: Option<String>,
}

pub struct Server {
    /// Packets go in and come out here.
    pub links: RenetServer,
    /// Lines for the host: who came, who left and who was turned away.
    pub news: Vec<String>,
    guests: BTreeMap<ClientId, Guest>,
    callers: BTreeMap<ClientId, Caller>,
    /// A connection is never taken twice, so a recording of one cannot be played back to us.
    used: BTreeSet<ClientId>,
    scene: Arc<Scene>,
    files: SceneFiles,
    rows: Vec<Motion>,
    now: Duration,
    sent_at: Duration,
    has_ended: bool,
}

impl Server {
    /// `Err` says why the scene cannot be shared.
    pub fn new(sim: &Sim) -> Result<Self, String> {
        let scene = sim.world().scene().clone();
        let files = SceneFiles::of(&scene, &sim.files());
        files.check_size()?;
        Ok(Self {
            links: RenetServer::new(link_config()),
            news: Vec::new(),
            guests: BTreeMap::new(),
            callers: BTreeMap::new(),
            used: BTreeSet::new(),
            scene,
            files,
            rows: Vec::new(),
            now: Duration::ZERO,
            sent_at: Duration::ZERO,
            has_ended: false,
        })
    }

    /// Whether nobody has a seat.
    pub fn is_deserted(&self) -> bool {
        self.guests.is_empty()
    }

    /// Lets time pass, and reads what has arrived in `links`.
    pub fn receive(&mut self, elapsed: Duration, world: &World) {
        self.now += elapsed;
        self.links.update(elapsed);
        while let Some(event) = self.links.get_event() {
            match event {
                ServerEvent::ClientConnected { client_id } if self.used.insert(client_id) => {
                    self.callers.insert(client_id, Caller { since: self.now, farewell: None });
                }
                ServerEvent::ClientConnected { client_id } => self.links.disconnect(client_id),
                ServerEvent::ClientDisconnected { client_id, .. } => self.forget(client_id),
            }
        }
        // The link forgets these only once its transport has told them.
        self.links.disconnections_id().into_iter().for_each(|id| self.forget(id));
        for id in self.callers.keys().chain(self.guests.keys()).copied().collect::<Vec<_>>() {
            while let Some(bytes) = self.links.receive_message(id, REPORTS) {
                match (postcard::from_bytes(&bytes), self.guests.get_mut(&id)) {
                    (Ok(Report::Play { stamp, lost_on, changes }), Some(guest)) => {
                        guest.hear(stamp, lost_on, &changes, &world.clock(), self.now);
                    }
                    (Ok(Report::Hello(theirs)), None) => self.greet(id, &theirs, world),
                    _ => {}
                }
            }
        }
    }

    fn forget(&mut self, id: ClientId) {
        self.callers.remove(&id);
        if let Some(guest) = self.guests.remove(&id).filter(|_| !self.has_ended) {
            self.news.push(format!("player {} left", guest.seat));
        }
    }

    fn greet(&mut self, id: ClientId, theirs: &str, world: &World) {
        if self.callers.get(&id).is_none_or(|caller| caller.farewell.is_some()) {
            return;
        }
        let seat = match version() {
            ours if ours != theirs => {
                let theirs: String = theirs.chars().take(40).collect();
                Err(format!("the host runs Volley {ours}, and the guest runs {theirs}"))
            }
            _ if self.has_ended => Err("the game has ended".to_owned()),
            _ => self.check_limits(world).and_then(|()| self.find_seat(world)),
        };
        match seat {
            Ok(seat) => {
                self.callers.remove(&id);
                self.guests.insert(id, Guest::new(seat, self.now));
                self.news.push(format!("player {seat} joined"));
            }
            Err(why) => self.send_away(id, why),
        }
    }

    fn send_away(&mut self, id: ClientId, why: String) {
        self.news.push(match self.guests.remove(&id) {
            Some(guest) => format!("player {} was sent away: {why}", guest.seat),
            None => format!("a guest was turned away: {why}"),
        });
        self.callers.insert(id, Caller { since: self.now, farewell: Some(why) });
    }

    fn check_limits(&self, world: &World) -> Result<(), String> {
        if world.population() > MAX_SHARED_ENTITIES {
            return Err(format!(
                "the world is over co-op's limit of {MAX_SHARED_ENTITIES} entities"
            ));
        }
        self.files.check_size()
    }

    /// The first free seat that has a ship, or else the first that a script may give one to.
    fn find_seat(&mut self, world: &World) -> Result<u8, String> {
        let ships: Vec<u8> =
            <&PlayerComponent>::query().iter(world.ecs()).map(|player| player.seat).collect();
        let scene = world.scene();
        let places_ships =
            scene.entities.iter().any(|it| scene.spec_of(it).has::<PlayerComponent>());
        // A title screen has no ships yet, and asks after nobody.
        let may_begin = ships.is_empty() && !places_ships && !scene.scripts.is_empty();
        let free =
            || (1..=MAX_SEATS as u8).filter(|seat| self.guests.values().all(|it| it.seat != *seat));
        let with_ship = free().find(|seat| ships.contains(seat));
        let AwaitedSeats(asked) = world.get(STAGE).copied().unwrap_or_default();
        let awaited = || free().find(|seat| may_begin || asked >> seat & 1 == 1);
        if let Some(seat) = with_ship.or_else(awaited) {
            return Ok(seat);
        }
        let is_silent = |guest: &Guest| guest.is_playing() && self.now - guest.heard_at > SEAT_KEPT;
        match self.guests.iter().find(|(_, guest)| is_silent(guest)) {
            Some((&id, &Guest { seat, .. })) => {
                self.send_away(id, "the link fell silent, and another guest took the seat".into());
                Ok(seat)
            }
            None if self.guests.is_empty() => Err("the game has no `player` to take".into()),
            None => Err(format!("the game is full, with {} playing", self.guests.len())),
        }
    }

    /// The input for the tick after the world's.
    pub fn controls(&mut self, world: &World) -> Controls {
        let mut seats: [_; MAX_SEATS] = Default::default();
        for guest in self.guests.values_mut().filter(|guest| guest.is_playing()) {
            let press = guest.press_on(world.clock().tick.saturating_add(1), self.now);
            seats[usize::from(guest.seat) - 1] = Some(press.input(world.scene()));
        }
        Controls::Seats(Box::new(seats))
    }

    /// Writes the tick that has just run for each guest. Call it after every tick.
    pub fn publish(&mut self, sim: &mut Sim, events: &[Event]) {
        let firings = sim.take_firings();
        let world = &*sim.world();
        if !Arc::ptr_eq(&self.scene, world.scene()) {
            self.scene = world.scene().clone();
            self.files = SceneFiles::of(&self.scene, &sim.files());
        }
        if self.guests.is_empty() {
            return;
        }
        if let Err(why) = self.check_limits(world) {
            let everybody: Vec<ClientId> = self.guests.keys().copied().collect();
            return everybody.into_iter().for_each(|id| self.send_away(id, why.clone()));
        }
        motion::snapshot(world, &mut self.rows);
        let source = ServerTick { world, rows: &self.rows, firings: &firings, events };
        self.guests.values_mut().for_each(|guest| guest.send_tick(source, &self.files, self.now));
    }

    /// Tells each guest that the game is over, and exactly how it ended.
    pub fn end(&mut self, world: &World) {
        self.has_ended = true;
        motion::snapshot(world, &mut self.rows);
        let source = ServerTick { world, rows: &self.rows, firings: &[], events: &[] };
        self.guests.values_mut().for_each(|guest| guest.send_last(source));
    }

    /// Says whether it is time for `links` to send, and if so has filled it.
    pub fn flush(&mut self) -> bool {
        if self.now - self.sent_at < SEND_INTERVAL {
            return false;
        }
        self.sent_at = self.now;
        for (id, caller) in &self.callers {
            if self.now - caller.since > DOORSTEP {
                self.links.disconnect(*id);
            } else if let Some(why) = &caller.farewell {
                self.links.send_message(*id, FAREWELL, why.clone());
            }
        }
        self.guests.iter_mut().for_each(|(id, guest)| guest.outbox.send(&mut self.links, *id));
        true
    }
}
