//! The engine beside the same work written by hand for LuaJIT, which lies outside the repository.
//! `VOLLEY_BASELINE` may name another build of `volley`, such as the last release, to time in turn.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use crate::measure::{quantile, repository, row};

const RUNS: usize = 5;

/// By workload: its target, and from each run its speed over the peer's and its milliseconds a tick.
type Figures = BTreeMap<String, (f64, Vec<f64>, Vec<f64>)>;

fn add_run(figures: &mut Figures, compare: &Path, volley: &str) {
    let output = Command::new("python3").arg(compare).arg(volley).output().unwrap();
    eprint!("{}", String::from_utf8_lossy(&output.stderr));
    // Each is like "swarm 1.50x (target 1.2x, 0.90 ms/tick)".
    for line in String::from_utf8_lossy(&output.stdout).trim().split("; ") {
        let words = Vec::from_iter(line.split(' '));
        let number = |at: usize| words.get(at)?.trim_end_matches(['x', ',']).parse().ok();
        let [Some(speed), Some(target), Some(millis)] = [1, 3, 4].map(number) else {
            panic!("{volley}: {line}");
        };
        let known = figures.entry(words[0].into()).or_insert((target, Vec::new(), Vec::new()));
        known.1.push(speed);
        known.2.push(millis);
    }
}

pub fn run() {
    let compare = repository().join("../shared/bench/compare");
    if !compare.is_file() || Command::new("luajit").arg("-v").output().is_err() {
        return println!("  skipped: it needs ../shared/bench/ and luajit");
    }
    let (mut own, mut baseline) = (Figures::new(), Figures::new());
    for _ in 0..RUNS {
        add_run(&mut own, &compare, env!("CARGO_BIN_EXE_volley"));
        if let Ok(other) = std::env::var("VOLLEY_BASELINE") {
            add_run(&mut baseline, &compare, &other);
        }
    }
    for (name, (target, speeds, millis)) in own {
        let [least, speed, most] = [0.0, 0.5, 1.0].map(|share| quantile(&speeds, share));
        let millis = quantile(&millis, 0.5);
        let figure = format!("{speed:.2}x ({least:.2} to {most:.2}; {millis:.2} ms a tick)");
        row(
            &format!("{name}: speed over the peer's"),
            figure,
            &format!("{target}x"),
            speed >= target,
        );
        if let Some((_, _, others)) = baseline.get(&name) {
            let gain = quantile(others, 0.5) / millis;
            row(
                &format!("{name}: speed over the baseline's"),
                format!("{gain:.2}x"),
                "1x",
                gain >= 1.0,
            );
        }
    }
}
