//! The released `horde`, which does its paths, crowds and clock in Lua, against the same load on the engine's.

use std::path::Path;
use std::sync::Arc;

use volley::internals::assets::{FileSource, MemorySource};
use volley::internals::platform::clock::stopwatch;
use volley::internals::platform::disk::Folder;
use volley::internals::sim::{Sim, Start};

use crate::measure::{quantile, repository, row, time_ticks};

/// By then all 2,180 monsters are out, and the first have reached the heroes.
const WARM_UP: u32 = 900;
const ROUNDS: usize = 9;
const TICKS: u32 = 200;

fn files_in(game: &Path) -> Vec<(String, Vec<u8>)> {
    let paths = Folder { root: game.canonicalize().unwrap() }.list("");
    let read = |path: String| (path.clone(), std::fs::read(game.join(path)).unwrap());
    paths.into_iter().map(read).collect()
}

fn start(files: &[(String, Vec<u8>)]) -> Sim {
    let source: MemorySource =
        files.iter().map(|(path, bytes)| (path.clone(), &bytes[..])).collect();
    let mut sim = Sim::start(Arc::new(source), &Start::scene("scenes/bench.ron"))
        .unwrap_or_else(|stalled| panic!("{}", stalled.faults[0]));
    time_ticks(&mut sim, WARM_UP);
    sim.set_stopwatch(Some(stopwatch));
    sim
}

/// The milliseconds of the named systems, and of all. They are for each step of the world, so that
/// the ticks which a hit-stop skips do not flatter it.
fn round(sim: &mut Sim, systems: &[&str]) -> [f64; 2] {
    let mut steps = 0.0;
    for _ in 0..TICKS {
        steps += sim.world().game().time_scale;
        time_ticks(sim, 1);
    }
    let times = sim.take_profile().systems;
    assert!(systems.iter().all(|system| times.iter().any(|(name, _)| name == system)));
    let millis = |counts: &dyn Fn(&str) -> bool| {
        let counted = times.iter().filter(|(name, _)| counts(name));
        counted.map(|(_, time)| time.as_secs_f64() * 1000.0).sum::<f64>() / steps
    };
    [millis(&|name| systems.contains(&name)), millis(&|_| true)]
}

pub fn run() {
    let folder = repository().join("../shared/released/games/horde");
    if !folder.exists() {
        return println!("  SKIPPED: ../shared/released/games/horde is absent");
    }
    let theirs = files_in(&folder);
    let mut ours = files_in(&repository().join("tests/benches/horde"));
    let is_map = |path: &str| path.ends_with(".tmx") || path.ends_with(".png");
    ours.extend(theirs.iter().filter(|(path, _)| is_map(path)).cloned());
    let (mut released, mut rewritten) = (start(&theirs), start(&ours));
    let rounds: Vec<_> = (0..ROUNDS)
        .map(|_| {
            (round(&mut released, &["scripts"]), round(&mut rewritten, &["scripts", "separation"]))
        })
        .collect();
    let rows = [("scripts, paths and separation", 3.0), ("the whole tick", 2.0)];
    for (index, (what, factor)) in rows.into_iter().enumerate() {
        let (before, after): (Vec<f64>, Vec<f64>) =
            rounds.iter().map(|(before, after)| (before[index], after[index])).unzip();
        let (before, after) = (quantile(&before, 0.5), quantile(&after, 0.5));
        let figure = format!("{:.2}x ({before:.2} to {after:.2} ms)", after / before);
        row(what, figure, &format!("{:.2}x", 1.0 / factor), after * factor <= before);
    }
}
