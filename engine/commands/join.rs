//! `volley join`: one seat in a game that is served elsewhere.

use std::path::PathBuf;

use clap::Args;

use super::launch;
use crate::components::Tick;
use crate::input::PlayerInput;
use crate::platform::clock::Pacer;
use crate::platform::exit::{self, CommandResult, Failure};
use crate::platform::sockets::{Connection, JoinCode, reachable, resolve};
use crate::platform::terminal::print;
use crate::player::coop::GuestSession;
use crate::player::pilot::Pilot;
use crate::player::report::summary;
use crate::scene::Scene;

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

pub fn run(options: &Options) -> CommandResult {
    let address = reachable(resolve(&options.address)?);
    let mut files = [&options.input, &options.keys].into_iter().flatten();
    if let Some(path) = files.find(|path| !path.exists()) {
        return Err(Failure::Message(format!("{}: the file does not exist", path.display())));
    }
    exit::catch_interrupts();
    let choose_pilot =
        |scene: &Scene| Pilot::choose(options.autopilot, options.input.as_deref(), None, scene);
    let mut guest =
        GuestSession::new(Connection::new(address, &options.code)?, &choose_pilot, options.ticks);
    if options.headless {
        let mut pacer = Pacer::default();
        while guest.end.is_none() {
            pacer.wait(HEADLESS_RATE);
            guest.update(|_| PlayerInput::default());
        }
    } else {
        launch::join_in_window(&mut guest, options.keys.clone(), None)
            .map_err(|why| why.failure("`--headless` needs none."))?;
    }
    match guest.connection.client.reader.world() {
        Some(world) if options.json => print(world.to_json(true))?,
        Some(world) => print(summary(&world.to_json(false), world.game().outcome))?,
        None => {}
    }
    guest.outcome()
}
