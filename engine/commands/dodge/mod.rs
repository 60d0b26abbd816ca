//! `volley dodge`: whether a pattern can be dodged, how narrowly, and where it is too easy.

mod picture;
mod report;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::params::Params;
use crate::dodge::{self, DEFAULT_SECONDS, Goal, MAX_SECONDS, Progress, Refusal, Task, Wanted};
use crate::platform::disk::write_whole;
use crate::platform::exit::{self, CommandResult, Failure};
use crate::platform::game::Game;
use crate::platform::terminal::{print, print_text, say};
use crate::sim::Sim;

#[derive(Args)]
pub struct Options {
    /// The scene file, or a BulletML pattern (.xml)
    scene: PathBuf,
    /// Start at this phase of the stage or of a boss, and last until it ends; STAGE/BOSS names both
    #[arg(long, value_name = "NAME")]
    phase: Option<String>,
    /// The most game time to last
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SECONDS, value_parser = game_seconds)]
    seconds: f32,
    /// Seed the random numbers, in place of the scene's seed
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    params: Params,
    /// Write the best route as an input file, which --input plays
    #[arg(long, value_name = "FILE")]
    route: Option<PathBuf>,
    /// Write a PNG of the route, the safe spots and the room left on each tick
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// Stop after this many seconds of real time, with the best so far
    #[arg(long, value_name = "S", default_value = "300", value_parser = real_seconds)]
    time_limit: Duration,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

fn game_seconds(text: &str) -> Result<f32, String> {
    let seconds = text.parse().ok().filter(|seconds| *seconds > 0.0 && *seconds <= MAX_SECONDS);
    seconds.ok_or(format!("give a number above 0, and at most {MAX_SECONDS}"))
}

fn real_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| *seconds > 0.0);
    seconds.and_then(|it| Duration::try_from_secs_f64(it).ok()).ok_or("give a number above 0")
}

fn cannot_write(path: &Path, why: impl std::fmt::Display) -> Failure {
    Failure::Message(format!("cannot write {}: {why}", path.display()))
}

impl Options {
    /// Before a search that may take minutes.
    fn check_outputs(&self) -> CommandResult {
        let is_png =
            |path: &&PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("png"));
        if self.picture.as_ref().is_some_and(|path| !is_png(&path)) {
            return Err(Failure::Usage("the picture's name must end in .png".into()));
        }
        for path in self.route.iter().chain(&self.picture) {
            let folder = path.parent().filter(|folder| *folder != Path::new(""));
            if path.is_dir() {
                return Err(cannot_write(path, "it is a folder"));
            } else if path.canonicalize().is_ok_and(|it| self.scene.canonicalize().ok() == Some(it))
            {
                return Err(cannot_write(path, "it is the scene"));
            }
            tempfile::tempfile_in(folder.unwrap_or(Path::new(".")))
                .map_err(|why| cannot_write(path, why.kind()))?;
        }
        Ok(())
    }
}

pub fn run(options: &Options) -> CommandResult {
    options.check_outputs()?;
    let game = Game::at(&options.scene)?.starting_with(options.seed, options.phase.clone());
    let game = options.params.given_to(game)?;
    let mut sim = Sim::start(game.source, &game.start).map_err(|it| Failure::Faults(it.faults))?;
    dodge::prepare_preview(&mut sim);
    let (goal, events) = Goal::at_start(&mut sim, options.phase.as_deref(), options.seconds);
    sim.faults().iter().filter(|fault| !fault.is_error()).for_each(say);

    exit::catch_interrupts();
    let (began, bar) = (Instant::now(), ProgressBar::new(goal.last_tick.into()));
    let style = ProgressStyle::with_template("{msg:22} {wide_bar} tick {pos}/{len}, {elapsed}");
    bar.set_style(style.map_err(|why| Failure::Message(why.to_string()))?);
    let mut shown = None;
    let found = dodge::search(&mut sim, goal, Wanted::ALL, &mut |Progress { task, tick }| {
        if shown.replace(task) != Some(task) {
            bar.set_message(match task {
                Task::Learning => "trying the controls",
                Task::Searching => "looking for a route",
                Task::Widening => "widening the margin",
                Task::SafeSpots => "looking for safe spots",
            });
        }
        bar.set_position(tick as u64);
        !exit::interrupted() && began.elapsed() < options.time_limit
    });
    bar.finish_and_clear();
    let found = found.map_err(|refusal| match refusal {
        Refusal::Faults(errors) => Failure::Faults(errors),
        other => Failure::Message(other.to_string()),
    })?;

    let rate = sim.world().clock().rate;
    if options.json {
        print(report::json(&found))?;
        found.doubt().into_iter().for_each(say);
    } else {
        print_text(report::text(&found, rate))?;
    }
    if found.is_cut_short {
        let cause = if exit::interrupted() { "Ctrl-C" } else { "--time-limit" };
        say(format!("{cause} cut the search short, so this is only the best so far"));
    }
    let write = |path: &Path, bytes: &[u8]| {
        write_whole(path, |mut file| file.write_all(bytes)).map_err(|why| cannot_write(path, why))
    };
    if let Some(path) = &options.route {
        write(path, found.played.route.to_ron().as_bytes())?;
    }
    if let Some(path) = &options.picture {
        let picture = picture::draw(&mut sim, &events, &found);
        let png = picture.ok_or_else(|| cannot_write(path, "the screen has no size"))?.encode_png();
        write(path, &png.map_err(|why| cannot_write(path, why))?)?;
    }
    match found.played.is_hit {
        _ if exit::interrupted() => Err(Failure::Interrupted),
        true => Err(Failure::Faults(Vec::new())),
        false => Ok(()),
    }
}
