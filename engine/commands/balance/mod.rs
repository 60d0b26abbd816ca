//! `volley balance`: how hard each phase is, over many seeds.

mod heat_map;
mod stats;

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde_json::{Value as Json, json};

use super::params::Params;
use super::project::{counted, on_all_cores};
use crate::components::Outcome;
use crate::diagnostics::FaultLog;
use crate::platform::disk::write_whole;
use crate::platform::exit::{self, CommandResult, Failure};
use crate::platform::game::Game;
use crate::platform::terminal::{print, print_text, say};
use crate::sim::{Sim, Start, faults_json};
use stats::{Mean, Phase, RunStats};

/// Each JSON key of a phase, with its heading in the table and its decimal places.
const COLUMNS: [(&str, &str, usize); 8] = [
    ("runs", "runs", 0),
    ("seconds", "seconds", 1),
    ("deaths", "deaths", 2),
    ("hits", "hits", 2),
    ("kills", "kills", 1),
    ("time_to_kill", "time to kill", 1),
    ("fired", "fired", 0),
    ("peak_missiles", "peak missiles", 0),
];

#[derive(Args)]
pub struct Options {
    /// The scene file
    pub scene: PathBuf,
    /// How many seeds to play
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = value_parser!(u32).range(1..=100_000))]
    pub seeds: u32,
    /// The first seed; the rest count up from it
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// Start at this phase of the stage or of a boss; STAGE/BOSS names both
    #[arg(long, value_name = "NAME")]
    pub phase: Option<String>,
    #[command(flatten)]
    pub params: Params,
    /// End a run after this much game time, if it is not yet won or lost
    #[arg(long, value_name = "S", default_value_t = 600)]
    pub seconds: u32,
    /// Start with this many lives, so that more runs reach the late phases
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub lives: Option<u32>,
    /// Write a PNG of where the player was hit
    #[arg(long, value_name = "FILE")]
    pub heat_map: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
}

pub fn run(options: &Options) -> CommandResult {
    let game = options.params.given_to(Game::at(&options.scene)?)?;
    exit::catch_interrupts();
    let progress = ProgressBar::new(options.seeds.into());
    let play = |number: u32| {
        if exit::interrupted() {
            return Err(Failure::Interrupted);
        }
        let seed = Some(options.seed.wrapping_add(number.into()));
        let start = Start { seed, phase: options.phase.clone(), ..game.start.clone() };
        let sim =
            Sim::start(game.source.clone(), &start).map_err(|it| Failure::Faults(it.faults))?;
        let stats = RunStats::play(sim, options.seconds, options.lives);
        progress.inc(1);
        Ok(stats)
    };
    let all_stats: Result<Vec<RunStats>, Failure> =
        on_all_cores(|| (0..options.seeds).into_par_iter().map(play).collect())?;
    progress.finish_and_clear();
    let all_stats = all_stats?;
    if exit::interrupted() {
        return Err(Failure::Interrupted);
    }
    let mut faults = FaultLog::default();
    let met = all_stats.iter().flat_map(|stats| &stats.faults);
    met.for_each(|fault| faults.report("", fault.clone()));
    faults.iter().for_each(say);
    if let Some(path) = &options.heat_map {
        write_heat_map(path, &all_stats)
            .map_err(|why| Failure::Message(format!("cannot write {}: {why}", path.display())))?;
    }
    let report = report(&all_stats, &faults);
    if options.json { print(&report) } else { print_text(table(&report)) }?;
    if faults.has_errors() { Err(Failure::Faults(Vec::new())) } else { Ok(()) }
}

fn write_heat_map(path: &Path, all_stats: &[RunStats]) -> image::ImageResult<()> {
    let hits = all_stats.iter().flat_map(|stats| stats.hits.iter().copied());
    let mut png = Cursor::new(Vec::new());
    heat_map::draw(all_stats[0].area, hits).write_to(&mut png, image::ImageFormat::Png)?;
    Ok(write_whole(path, |mut file| file.write_all(png.get_ref()))?)
}

fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}

/// Each name once, in the order of play, though a run may skip some.
fn phase_names(all_stats: &[RunStats]) -> Vec<&str> {
    let mut names: Vec<&str> = Vec::new();
    for stats in all_stats {
        let mut next = 0;
        for phase in &stats.phases {
            match names.iter().position(|name| *name == phase.name) {
                Some(index) => next = next.max(index + 1),
                None => {
                    names.insert(next, &phase.name);
                    next += 1;
                }
            }
        }
    }
    names
}

fn phase_json(name: &str, all_stats: &[RunStats]) -> Json {
    let all = all_stats.iter().flat_map(|stats| &stats.phases);
    let runs: Vec<&Phase> = all.filter(|phase| phase.name == name).collect();
    let mean = |of: fn(&Phase) -> f64| {
        rounded(runs.iter().copied().map(of).sum::<f64>() / runs.len() as f64)
    };
    let times = runs.iter().map(|phase| phase.times_to_kill);
    let to_kill =
        times.fold(Mean::default(), |a, b| Mean { sum: a.sum + b.sum, count: a.count + b.count });
    json!({
        "name": (!name.is_empty()).then_some(name),
        "runs": runs.len(),
        "seconds": mean(|phase| phase.seconds),
        "deaths": mean(|phase| phase.deaths as f64),
        "hits": mean(|phase| phase.hits as f64),
        "kills": mean(|phase| phase.kills as f64),
        "time_to_kill": to_kill.get().map(rounded),
        "fired": mean(|phase| phase.fired as f64),
        "peak_missiles": runs.iter().map(|phase| phase.peak_missiles).max(),
    })
}

fn report(all_stats: &[RunStats], faults: &FaultLog) -> Json {
    let ended = |ending| all_stats.iter().filter(|stats| stats.outcome == ending).count();
    let phases: Vec<Json> =
        phase_names(all_stats).iter().map(|name| phase_json(name, all_stats)).collect();
    json!({
        "runs": all_stats.len(),
        "won": ended(Outcome::Victory),
        "lost": ended(Outcome::GameOver),
        "score": rounded(all_stats.iter().map(|stats| stats.score).sum::<f64>() / all_stats.len() as f64),
        "phases": phases,
        "errors": faults_json(faults.iter(), true),
    })
}

fn table(report: &Json) -> String {
    let phases = report["phases"].as_array().map_or(&[][..], |phases| phases);
    let name = |phase: &Json| phase["name"].as_str().unwrap_or("(no phase)").to_owned();
    let width = phases.iter().map(|phase| name(phase).chars().count()).fold(5, usize::max);
    let row = |first: &str, cells: [String; COLUMNS.len()]| {
        let headed = cells.iter().zip(COLUMNS);
        let cells =
            headed.map(|(cell, (_, heading, _))| format!("  {cell:>0$}", heading.len().max(6)));
        format!("{first:width$}{}\n", cells.collect::<String>())
    };
    let mut table = row("phase", COLUMNS.map(|(_, heading, _)| heading.to_owned()));
    for phase in phases {
        let cell = |(key, _, places): (&str, &str, usize)| {
            phase[key].as_f64().map_or("-".to_owned(), |number| format!("{number:.places$}"))
        };
        table += &row(&name(phase), COLUMNS.map(cell));
    }
    format!(
        "{table}\n{}: {} won, {} lost, mean score {:.0}. Figures are means over the runs that reached a phase.",
        counted(report["runs"].as_u64().unwrap_or_default() as usize, "run"),
        report["won"],
        report["lost"],
        report["score"].as_f64().unwrap_or_default(),
    )
}
