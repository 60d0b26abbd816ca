//! `volley serve`: the one real game, in real time, reloading what is saved.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::Args;

use super::flags::Saving;
use super::launch;
use super::params::Params;
use crate::components::Tick;
use crate::platform::exit::{self, CommandResult, Failure};
use crate::platform::game::Game;
use crate::platform::recording_file::RecordingFile;
use crate::platform::save_file::SavePlace;
use crate::platform::sockets::{Connection, HostSocket, JoinCode, reachable, resolve};
use crate::platform::terminal::{print, say};
use crate::platform::watcher::Watching;
use crate::player::coop::{GuestSession, Host, HostStatus};
use crate::player::headless;
use crate::player::pilot::Pilot;
use crate::player::report::{exit_status, summary};
use crate::player::session::{self, Session};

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
    params: Params,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    watching: Watching,
    /// Write a recording, which `volley replay` plays
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

pub fn run(options: &Options) -> CommandResult {
    let game = Game::at(&options.scene)?.starting_with(options.seed, options.phase.clone());
    let game = options.saving.given_to(options.params.given_to(game)?);
    options.record.as_deref().map_or(Ok(()), RecordingFile::check_path)?;
    let code = options.code.clone().unwrap_or_else(JoinCode::random);
    let socket = HostSocket::bind(resolve(&options.bind)?, &code)?;
    exit::catch_interrupts();
    announce(socket.address, &code, options.code.is_some());
    if !options.play {
        return host(game, socket, options, None);
    }
    let game = game.or_saving_to(SavePlace::DataFolder);
    let (status, address) = (HostStatus::default(), reachable(socket.address));
    let keys = game.folder.as_ref().map(|folder| folder.join("keys.ron"));
    let (started, has_started) = std::sync::mpsc::channel();
    // The window must have the main thread, and Lua stays on the thread that made it.
    std::thread::scope(|scope| {
        let hosting = scope.spawn(|| host(game, socket, options, Some((&status, started))));
        let played = has_started.recv().map_or(Ok(()), |()| {
            let mut guest =
                GuestSession::new(Connection::new(address, &code)?, &|_| Ok(Pilot::Nobody), None);
            launch::join_in_window(&mut guest, keys, Some(&status))
                .map_err(|why| why.failure("`volley serve` without `--play` needs none."))?;
            guest.outcome()
        });
        status.close();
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
    let (watching, record) = (Some(options.watching), options.record.clone());
    let session = Session::new(game, session::Options { watching, record, keeps_history: false });
    let host = Host::start(session, socket)?;
    let status = window.map(|(status, started)| {
        // Nobody is left to hear only if the window's thread has failed, and that ends us too.
        let _ = started.send(());
        status
    });
    let mut session = host.run(options.ticks, status);
    headless::finish(&mut session)?;
    let sim = session.sim().ok_or(Failure::Interrupted)?;
    match options.json {
        true => print(session.to_json(true))?,
        false => print(summary(&sim.to_json(false), sim.world().game().outcome))?,
    }
    exit_status(sim)
}
