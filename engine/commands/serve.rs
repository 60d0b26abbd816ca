//! `volley serve`: the one real game, in real time, reloading what is saved.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use clap::Args;

use super::cli::{Play, Watching};
use super::join::GuestSession;
use super::sim::summary;
use crate::components::Tick;
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::input::Controls;
use crate::net::Server;
use crate::platform::clock::Pacer;
use crate::platform::exit::{self, CommandResult, Failure};
use crate::platform::game::Game;
use crate::platform::recording_file::RecordingFile;
use crate::platform::sockets::{Connection, HostSocket, JoinCode, reachable, resolve};
use crate::platform::terminal::{print, say, say_events};
use crate::player::guest_window;
use crate::player::pilot::Pilot;
use crate::player::session::Session;
use crate::sim::Sim;

/// The socket is looked at this often a second at the least, whatever the tick rate.
const LISTENING_RATE: u32 = 60;
/// How long guests are given to take in the last tick.
const LINGER: Duration = Duration::from_secs(3);

#[derive(Args)]
pub struct Options {
    /// The scene file
    scene: PathBuf,
    /// Where to listen; 0.0.0.0 lets other machines in. The port is 7531 unless given
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    bind: String,
    /// What guests must give [default: a strong new one]
    #[arg(long)]
    code: Option<JoinCode>,
    /// End the game after so many ticks [default: at Ctrl-C]
    #[arg(long, value_name = "N")]
    ticks: Option<Tick>,
    /// Print the last state as JSON
    #[arg(long)]
    json: bool,
    /// Play too, in a window; closing it ends the game
    #[arg(long)]
    play: bool,
    /// Seed the random numbers, in place of the scene's seed
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Start at this phase of the stage or of a boss; STAGE/BOSS names both
    #[arg(long, value_name = "NAME")]
    phase: Option<String>,
    #[command(flatten)]
    watching: Watching,
    /// Write a recording, which `volley replay` plays
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

/// What passes between the game and its host's window.
#[derive(Default)]
pub struct HostStatus {
    /// The faults that stand, and the saves that have taken effect since the window last looked.
    news: Mutex<(Vec<Fault>, Vec<Event>)>,
    is_closed: AtomicBool,
}

pub fn run(options: &Options) -> CommandResult {
    let (scene, seed, phase) = (options.scene.clone(), options.seed, options.phase.clone());
    let game = Game::from_flags(&Play { scene, seed, phase, ..Play::default() })?;
    options.record.as_deref().map_or(Ok(()), RecordingFile::check_path)?;
    let code = options.code.clone().unwrap_or_else(JoinCode::random);
    let socket = HostSocket::bind(resolve(&options.bind)?, &code)?;
    exit::catch_interrupts();
    announce(socket.address, &code, options.code.is_some());
    if !options.play {
        return host(game, socket, options, None);
    }
    let (status, address) = (HostStatus::default(), reachable(socket.address));
    let keys = game.folder.as_ref().map(|folder| folder.join("keys.ron"));
    let (started, has_started) = std::sync::mpsc::channel();
    // The window must have the main thread, and Lua stays on the thread that made it.
    std::thread::scope(|scope| {
        let hosting = scope.spawn(|| host(game, socket, options, Some((&status, started))));
        let played = has_started.recv().map_or(Ok(()), |()| {
            let mut guest =
                GuestSession::new(Connection::new(address, &code)?, &|_| Ok(Pilot::Nobody), None);
            guest_window::play(&mut guest, keys, Some(&status))?;
            guest.outcome()
        });
        status.is_closed.store(true, Ordering::Relaxed);
        hosting.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(played)
    })
}

fn announce(address: SocketAddr, code: &JoinCode, was_given: bool) {
    let place = match address.ip().is_unspecified() {
        true => format!("THIS_MACHINE:{}", address.port()),
        false => address.to_string(),
    };
    let shown = if was_given { "CODE".to_owned() } else { code.to_string() };
    say(format!("serving on {address}; join with: volley join {place} --code {shown}"));
    if address.ip().is_loopback() {
        say("only this machine can join; `--bind 0.0.0.0` lets others in");
    } else if code.is_short() {
        say("warning: a short code can be guessed; without `--code`, a strong one is made");
    }
}

type Window<'a> = (&'a HostStatus, std::sync::mpsc::Sender<()>);

fn host(
    game: Game,
    socket: HostSocket,
    options: &Options,
    window: Option<Window>,
) -> CommandResult {
    let mut session = Session::new(game, options.watching);
    let sim = wait_for_start(&mut session)?;
    let server = Server::new(sim).map_err(Failure::Message)?;
    options.record.as_deref().map_or(Ok(()), |path| session.record(path))?;
    let status = window.map(|(status, started)| {
        // Nobody is left to hear only if the window's thread has failed, and that ends us too.
        let _ = started.send(());
        status
    });
    let mut host =
        Host { session, server, socket, pacer: Pacer::default(), looked_at: Instant::now() };
    let is_closed = || status.is_some_and(|status| status.is_closed.load(Ordering::Relaxed));
    while host.session.sim().is_some_and(|sim| sim.tick() < options.ticks.unwrap_or(Tick::MAX))
        && !exit::interrupted()
        && !is_closed()
    {
        let events = host.tick();
        say_events(&events);
        if let Some(status) = status {
            status.show(host.session.faults(), events);
        }
    }
    host.end();
    host.session.finish_recording()?;
    let sim = host.session.sim().ok_or(Failure::Interrupted)?;
    match options.json {
        true => print(sim.to_json(true))?,
        false => print(summary(&sim.to_json(false), sim.world().game().outcome))?,
    }
    match (exit::interrupted(), sim.faults().has_errors()) {
        (true, _) => Err(Failure::Interrupted),
        (_, true) => Err(Failure::Faults(Vec::new())),
        _ => Ok(()),
    }
}

fn wait_for_start(session: &mut Session) -> Result<&Sim, Failure> {
    let mut pacer = Pacer::default();
    while session.sim().is_none() && !exit::interrupted() {
        pacer.wait(LISTENING_RATE);
        let events = session.step(Controls::default());
        say_events(&events);
        if session.sim().is_none() && events.iter().any(|event| matches!(event, Event::Fault(_))) {
            say("waiting for a good save");
        }
    }
    session.sim().ok_or(Failure::Interrupted)
}

impl HostStatus {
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

struct Host {
    session: Session,
    server: Server,
    socket: HostSocket,
    pacer: Pacer,
    looked_at: Instant,
}

impl Host {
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
        let Some(rate) = self.session.sim().map(|sim| sim.world().clock().rate) else {
            return Vec::new();
        };
        let turns = LISTENING_RATE.div_ceil(rate);
        (0..turns).for_each(|_| self.listen(rate * turns));
        let controls = self.session.sim().map(|sim| self.server.controls(&sim.world()));
        let events = self.session.step(controls.unwrap_or_default());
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
