//! `volley join`: one seat in a game that is served elsewhere.

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;

use super::cli::Play;
use super::sim::summary;
use crate::components::Tick;
use crate::input::PlayerInput;
use crate::net::Turn;
use crate::platform::clock::Pacer;
use crate::platform::exit::{self, CommandResult, Failure};
use crate::platform::sockets::{Connection, Disconnect, JoinCode, reachable, resolve};
use crate::platform::terminal::{print, say};
use crate::player::guest_window;
use crate::player::pilot::Pilot;
use crate::scene::Scene;
use crate::world::World;

/// Turns a second with no window: two for each tick of most games, so that none waits long.
const HEADLESS_RATE: u32 = 120;

#[derive(Args)]
pub struct Options {
    /// The host's address or name. The port is 7531 unless given
    address: String,
    /// The code that the host gave you
    #[arg(long)]
    code: JoinCode,
    /// Open no window
    #[arg(long)]
    headless: bool,
    /// Take input from a RON list such as [(tick: 1, move_x: 1)]; tick 1 is your first
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Let the autopilot play
    #[arg(long, conflicts_with = "input")]
    autopilot: bool,
    /// Leave after playing so many ticks [default: when the game ends]
    #[arg(long, value_name = "N")]
    ticks: Option<Tick>,
    /// Print the world as it was last seen, as JSON
    #[arg(long)]
    json: bool,
    /// Your own keys, such as {"fire": ["Space"]}
    #[arg(long, value_name = "FILE")]
    keys: Option<PathBuf>,
}

/// Says who plays, once there is a scene to say which buttons an input file may name.
pub type ChoosePilot<'a> = &'a dyn Fn(&Scene) -> Result<Pilot, Failure>;

/// A guest's time in the game, with or without a window.
pub struct GuestSession<'a> {
    pub connection: Connection,
    /// How it ended, once it has. `Ok(None)` is leaving of one's own accord.
    pub end: Option<Result<Option<Disconnect>, Failure>>,
    choose_pilot: ChoosePilot<'a>,
    pilot: Option<Pilot>,
    ticks: Tick,
    /// The server's tick on which our last input takes effect.
    last_tick: Option<Tick>,
    updated_at: Instant,
}

impl<'a> GuestSession<'a> {
    pub fn new(connection: Connection, choose_pilot: ChoosePilot<'a>, ticks: Option<Tick>) -> Self {
        let (ticks, updated_at) = (ticks.unwrap_or(Tick::MAX), Instant::now());
        Self {
            connection,
            end: None,
            choose_pilot,
            pilot: None,
            ticks,
            last_tick: None,
            updated_at,
        }
    }

    /// `keyboard` gives the input when no pilot does.
    pub fn update(&mut self, keyboard: impl FnMut(&World) -> PlayerInput) -> Turn {
        if self.end.is_some() {
            return Turn::default();
        }
        self.try_update(keyboard).unwrap_or_else(|end| {
            self.end = Some(end);
            Turn::default()
        })
    }

    fn try_update(
        &mut self,
        mut keyboard: impl FnMut(&World) -> PlayerInput,
    ) -> Result<Turn, Result<Option<Disconnect>, Failure>> {
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.updated_at, now);
        let (seat, mut failure) = (self.connection.client.reader.seat, None);
        let turn = self.connection.update(elapsed, |world, own_tick| {
            let pilot = self.pilot.get_or_insert_with(|| {
                (self.choose_pilot)(world.scene())
                    .map_err(|why| failure = Some(why))
                    .unwrap_or_default()
            });
            match pilot {
                _ if own_tick > self.ticks => PlayerInput::default(),
                Pilot::Nobody => keyboard(world),
                Pilot::File(input) => input.at(own_tick),
                pilot => pilot.input(world, seat),
            }
        });
        let client = &self.connection.client;
        if seat != client.reader.seat {
            say(format!("joined as player {}", client.reader.seat));
        }
        failure.map_or(Ok(()), |failure| Err(Err(failure)))?;
        let turn = turn.map_err(|disconnect| Ok(Some(disconnect)))?;
        if let Some(view) = client.view().filter(|_| client.ticks_played >= self.ticks) {
            self.last_tick
                .get_or_insert(view.clock.tick.saturating_sub(client.ticks_played - self.ticks));
        }
        // Stay until the server has shown what came of the last input.
        let seen = client.reader.world().map(|world| world.clock().tick);
        if exit::interrupted() || self.last_tick.is_some_and(|last| seen >= Some(last)) {
            return Err(Ok(None));
        }
        Ok(turn)
    }

    pub fn outcome(&mut self) -> CommandResult {
        match self.end.take().transpose()?.flatten() {
            Some(Disconnect::Failed(why)) => return Err(Failure::Message(why)),
            Some(over) => say(over),
            None if exit::interrupted() => return Err(Failure::Interrupted),
            None => {}
        }
        Ok(())
    }
}

pub fn run(options: &Options) -> CommandResult {
    let address = reachable(resolve(&options.address)?);
    let mut files = [&options.input, &options.keys].into_iter().flatten();
    if let Some(path) = files.find(|path| !path.exists()) {
        return Err(Failure::Message(format!("{}: the file does not exist", path.display())));
    }
    exit::catch_interrupts();
    let play =
        Play { input: options.input.clone(), autopilot: options.autopilot, ..Play::default() };
    let choose_pilot = |scene: &Scene| Pilot::from_flags(&play, scene);
    let mut guest =
        GuestSession::new(Connection::new(address, &options.code)?, &choose_pilot, options.ticks);
    if options.headless {
        let mut pacer = Pacer::default();
        while guest.end.is_none() {
            pacer.wait(HEADLESS_RATE);
            guest.update(|_| PlayerInput::default());
        }
    } else {
        guest_window::play(&mut guest, options.keys.clone(), None)?;
    }
    match guest.connection.client.reader.world() {
        Some(world) if options.json => print(world.to_json(true))?,
        Some(world) => print(summary(&world.to_json(false), world.game().outcome))?,
        None => {}
    }
    guest.outcome()
}
