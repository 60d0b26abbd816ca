//! The one real game of a co-op party, in real time.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::components::Tick;
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::net::Server;
use crate::platform::clock::Pacer;
use crate::platform::exit::Failure;
use crate::platform::sockets::HostSocket;
use crate::platform::terminal::{say, say_events};
use crate::player::headless::{goes_on, wait_for_start};
use crate::player::session::Session;

/// The socket is looked at this often a second at the least, whatever the tick rate.
const LISTENING_RATE: u32 = 60;
/// How long guests are given to take in the last tick.
const LINGER: Duration = Duration::from_secs(3);

/// What passes between the game and its host's window.
#[derive(Default)]
pub struct HostStatus {
    /// The faults that stand, and the saves that have taken effect since the window last looked.
    news: Mutex<(Vec<Fault>, Vec<Event>)>,
    is_closed: AtomicBool,
}

impl HostStatus {
    /// Ends the game.
    pub fn close(&self) {
        self.is_closed.store(true, Ordering::Relaxed);
    }

    fn show(&self, faults: Vec<Fault>, events: Vec<Event>) {
        if let Ok(mut news) = self.news.lock() {
            news.0 = faults;
            news.1.extend(events.into_iter().filter(|event| matches!(event, Event::Reloaded(_))));
        }
    }

    pub fn take(&self) -> (Vec<Fault>, Vec<Event>) {
        let news = self.news.lock();
        news.map(|mut it| (it.0.clone(), std::mem::take(&mut it.1))).unwrap_or_default()
    }
}

pub struct Host {
    session: Session,
    server: Server,
    socket: HostSocket,
    pacer: Pacer,
    looked_at: Instant,
}

impl Host {
    /// Returns once the game has started, which may take a good save.
    pub fn start(mut session: Session, socket: HostSocket) -> Result<Self, Failure> {
        let sim = wait_for_start(&mut session, |_| Ok(()))?;
        let server = Server::new(sim).map_err(Failure::Message)?;
        session.begin_recording()?;
        Ok(Self { session, server, socket, pacer: Pacer::default(), looked_at: Instant::now() })
    }

    /// Plays until so many ticks have run, Ctrl-C is pressed or the host's window is closed.
    pub fn run(mut self, ticks: Option<Tick>, status: Option<&HostStatus>) -> Session {
        let is_closed = || status.is_some_and(|status| status.is_closed.load(Ordering::Relaxed));
        while self.session.sim().is_some_and(|sim| goes_on(sim, ticks)) && !is_closed() {
            let events = self.tick();
            say_events(&events);
            if let Some(status) = status {
                status.show(self.session.faults(), events);
            }
        }
        self.end();
        self.session
    }

    /// Sends what is due, waits for the next of so many turns a second, and reads what has come.
    fn listen(&mut self, rate: u32) {
        self.socket.send(&mut self.server);
        self.pacer.wait(rate);
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.looked_at, now);
        if let Some(sim) = self.session.sim() {
            self.socket.receive(elapsed, &mut self.server, &sim.world());
        }
        self.server.news.drain(..).for_each(say);
    }

    fn tick(&mut self) -> Vec<Event> {
        let rate = self.session.tick_rate();
        let turns = LISTENING_RATE.div_ceil(rate);
        (0..turns).for_each(|_| self.listen(rate * turns));
        let controls = self.session.sim().map(|sim| self.server.controls(&sim.world()));
        self.session.update();
        let mut events = self.session.take_events();
        events.extend(self.session.step(controls.unwrap_or_default()));
        events.extend(self.session.take_events());
        if let Some(sim) = self.session.sim_mut() {
            self.server.publish(sim, &events);
        }
        events
    }

    fn end(&mut self) {
        if let Some(sim) = self.session.sim() {
            self.server.end(&sim.world());
        }
        let began = Instant::now();
        while !self.server.is_deserted() && began.elapsed() < LINGER {
            self.listen(LISTENING_RATE);
        }
        self.socket.disconnect_all(&mut self.server);
    }
}
