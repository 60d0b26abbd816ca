//! Opens a window for a command, with as much as this build has: the studio, the player or neither.

use std::path::PathBuf;

use crate::components::Tick;
use crate::platform::exit::{self, CommandResult, Failure, NoWindow};
use crate::platform::game::Game;
use crate::platform::recording_file::RecordingFile;
use crate::platform::save_file::SavePlace;
use crate::platform::terminal::say;
use crate::platform::watcher::Watching;
use crate::player::headless;
use crate::player::pilot::Pilot;
#[cfg(feature = "window")]
pub use crate::player::window::guest::play as join_in_window;
#[cfg(feature = "window")]
use crate::player::window::{App, PlayerFiles};
use crate::replay::Recording;
use crate::scene::Scene;
#[cfg(feature = "studio")]
use crate::studio::{Studio, timeline::Timeline};

const HEADLESS_TICKS: Tick = 3600;

#[derive(Default)]
pub struct Options {
    pub watching: Watching,
    /// The player's own keys, if they are not in the game's folder.
    pub keys: Option<PathBuf>,
    pub record: Option<PathBuf>,
    /// With no studio, even if this build has one.
    pub is_plain: bool,
}

/// In a window or, with no display, for a minute on autopilot. `name` is what to call the game.
pub fn play_anywhere(game: Game, name: &str, autopilot: bool, options: Options) -> CommandResult {
    let pilot = |scene: &Scene| Pilot::choose(autopilot, None, None, scene);
    let played = play_in_window(game.clone(), options, pilot);
    played.unwrap_or_else(|NoWindow(why)| {
        say(why);
        say(format!(
            "There is no display, so the autopilot plays the {name}'s first minute headless."
        ));
        let options = headless::Options { ticks: Some(HEADLESS_TICKS), ..Default::default() };
        headless::play(game, &options, |_| Ok(Pilot::Auto))
    })
}

/// Returns when the window is closed.
pub fn play_in_window(
    game: Game,
    mut options: Options,
    choose_pilot: impl FnOnce(&Scene) -> Result<Pilot, Failure>,
) -> Result<CommandResult, NoWindow> {
    if let Some(path) = options.keys.as_ref().filter(|path| !path.is_file()) {
        return Ok(Err(Failure::Message(format!("{}: the file does not exist", path.display()))));
    }
    if let Some(Err(failure)) = options.record.as_deref().map(RecordingFile::check_path) {
        return Ok(Err(failure));
    }
    options.keys = options.keys.or_else(|| Some(game.folder.as_ref()?.join("keys.ron")));
    let game = game.or_saving_to(SavePlace::DataFolder);
    // The window closes at Ctrl-C, so that the save data and the recording are whole.
    exit::catch_interrupts();
    let played = match options.is_plain {
        #[cfg(feature = "studio")]
        false => open_studio(game, options, choose_pilot),
        _ => open_plain(game, options, choose_pilot),
    }?;
    Ok(if exit::interrupted() { played.and(Err(Failure::Interrupted)) } else { played })
}

#[cfg(feature = "studio")]
fn open_studio(
    mut game: Game,
    Options { watching, keys, record, .. }: Options,
    choose_pilot: impl FnOnce(&Scene) -> Result<Pilot, Failure>,
) -> Result<CommandResult, NoWindow> {
    let files = PlayerFiles::of(&mut game, keys);
    let mut timeline = Timeline::new(game, watching, record);
    let mut studio = Studio::new(&mut timeline);
    let pilot = match choose_pilot(studio.timeline.session().scene()) {
        Ok(pilot) => studio.take_autopilot(pilot),
        Err(failure) => return Ok(Err(failure)),
    };
    App::run(studio, pilot, files).map(|()| {
        let finished = timeline.finish();
        crate::platform::terminal::say_events(&timeline.take_events());
        finished
    })
}

#[cfg(feature = "window")]
fn open_plain(
    mut game: Game,
    Options { watching, keys, record, .. }: Options,
    choose_pilot: impl FnOnce(&Scene) -> Result<Pilot, Failure>,
) -> Result<CommandResult, NoWindow> {
    use crate::player::session::{self, Session};
    use crate::player::window::Plain;

    // Nobody can mend a bundle's files, so it waits for no save.
    let watching = (!game.is_bundle).then_some(watching);
    let files = PlayerFiles::of(&mut game, keys);
    let options = session::Options { watching, record, keeps_history: false };
    let mut session = Session::new(game, options);
    let pilot = match choose_pilot(session.scene()) {
        Ok(pilot) => pilot,
        Err(failure) => return Ok(Err(failure)),
    };
    App::run(Plain::new(&mut session), pilot, files).map(|()| headless::finish(&mut session))
}

#[cfg(not(feature = "window"))]
fn open_plain(
    _: Game,
    _: Options,
    _: impl FnOnce(&Scene) -> Result<Pilot, Failure>,
) -> Result<CommandResult, NoWindow> {
    Err(built_without("window"))
}

#[cfg(not(feature = "window"))]
pub fn join_in_window(
    _: &mut crate::player::coop::GuestSession,
    _: Option<PathBuf>,
    _: Option<&crate::player::coop::HostStatus>,
) -> Result<(), NoWindow> {
    Err(built_without("window"))
}

/// Shows a recording in the studio.
#[cfg(feature = "studio")]
pub fn show_recording(recording: Recording) -> Result<CommandResult, NoWindow> {
    match Timeline::of_recording(recording) {
        Ok(mut timeline) => {
            App::run(Studio::viewer(&mut timeline), Pilot::Nobody, PlayerFiles::default()).map(Ok)
        }
        Err(faults) => Ok(Err(Failure::Faults(faults))),
    }
}

#[cfg(not(feature = "studio"))]
pub fn show_recording(_: Recording) -> Result<CommandResult, NoWindow> {
    Err(built_without("studio"))
}

#[cfg(not(feature = "studio"))]
fn built_without(feature: &str) -> NoWindow {
    NoWindow(format!("this volley was built without its `{feature}` feature"))
}
