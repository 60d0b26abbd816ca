//! The window. `app` ties the rest together; each of the others does one job and knows no session.

mod app;
mod fault_filter;
pub mod overlays;
mod player_keys;
mod tick_timer;

use std::path::PathBuf;

use clap::Args;
use eframe::egui::{Theme, ViewportBuilder, vec2};

pub use app::App;
pub use fault_filter::FaultFilter;
pub use player_keys::PlayerKeys;
pub use tick_timer::TickTimer;

use super::pilot::Pilot;
use crate::commands::cli::{Play, Watching};
use crate::math::Vec2;
use crate::platform::audio::Audio;
use crate::platform::exit::{CommandResult, Failure};
use crate::platform::game::Game;
use crate::platform::recording_file::RecordingFile;
use crate::platform::window::Canvas;
use crate::replay::Recording;
use crate::studio::Studio;
use crate::studio::timeline::Timeline;

/// The window opens no larger than this, in points, which fits a laptop.
const LARGEST: Vec2 = Vec2::new(1280.0, 760.0);

#[derive(Args, Default)]
pub struct Options {
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub watching: Watching,
    /// Your own keys, such as {"fire": ["Space"]} [default: keys.ron in the game's folder]
    #[arg(long, value_name = "FILE")]
    pub keys: Option<PathBuf>,
    /// Write a recording, which `volley replay` plays
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

/// Why there is no window.
pub struct NoWindow(pub String);

/// `volley run`.
pub fn run(options: &Options) -> CommandResult {
    play(Game::from_flags(&options.play)?, options).unwrap_or_else(|NoWindow(why)| {
        Err(Failure::Message(format!(
            "no window can be opened: {why}\n`volley sim` and `volley render` need none."
        )))
    })
}

pub fn play(game: Game, options: &Options) -> Result<CommandResult, NoWindow> {
    if let Some(path) = options.keys.as_ref().filter(|path| !path.is_file()) {
        return Ok(Err(Failure::Message(format!("{}: the file does not exist", path.display()))));
    }
    let keys = options.keys.clone().or_else(|| Some(game.folder.as_ref()?.join("keys.ron")));
    if let Some(Err(failure)) = options.record.as_deref().map(RecordingFile::check_path) {
        return Ok(Err(failure));
    }
    let mut timeline = Timeline::new(game, options.watching, options.record.clone());
    let pilot = match Pilot::from_flags(&options.play, timeline.scene()) {
        Ok(pilot) => pilot,
        Err(failure) => return Ok(Err(failure)),
    };
    show(&mut timeline, Studio::default(), pilot, keys).map(|()| timeline.finish())
}

/// Shows a recording in the studio.
pub fn replay(recording: Recording) -> CommandResult {
    let mut timeline = Timeline::of_recording(recording).map_err(Failure::Faults)?;
    show(&mut timeline, Studio::viewer(), Pilot::Nobody, None).map_err(|NoWindow(why)| {
        Failure::Message(format!("no window can be opened: {why}\n--verify needs none."))
    })
}

fn show(
    timeline: &mut Timeline,
    studio: Studio,
    pilot: Pilot,
    keys: Option<PathBuf>,
) -> Result<(), NoWindow> {
    let title = format!("{} - Volley", timeline.game().start.scene);
    let whole = timeline.scene().settings.size;
    let size = timeline.sim().map_or(whole, |sim| sim.world().view().size());
    open(&title, size, |canvas| {
        App::new(timeline, studio, pilot, PlayerKeys::new(keys), canvas).with_audio(Audio::open())
    })
}

/// Opens a window that suits a screen of `size` units, and returns when it is closed.
pub fn open<A: eframe::App>(
    title: &str,
    size: Vec2,
    make: impl FnOnce(Canvas) -> A,
) -> Result<(), NoWindow> {
    // A whole number of pixels to a unit keeps pixel art even.
    let fit = (LARGEST / size).min_element();
    let size = (size * if fit >= 2.0 { fit.floor() } else { fit }).max(Vec2::splat(200.0));
    let viewport = ViewportBuilder::default().with_inner_size(vec2(size.x, size.y));
    let viewport = viewport.with_title(title).with_app_id("volley");
    let options = eframe::NativeOptions {
        viewport,
        dithering: false,
        clipboard_shortcuts: false,
        ..Default::default()
    };
    let start = |context: &eframe::CreationContext| {
        context.egui_ctx.set_theme(Theme::Dark);
        let canvas = Canvas::new(context.gl.as_ref().ok_or("there is no OpenGL")?)?;
        Ok(Box::new(make(canvas)) as Box<dyn eframe::App>)
    };
    eframe::run_native("volley", options, Box::new(start)).map_err(|error| {
        // winit puts a place in its own source before the cause.
        let text = error.to_string();
        let cause = text.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": "));
        NoWindow(cause.map_or(&*text, |(_, cause)| cause).to_owned())
    })
}
