//! Timing ticks, measuring memory and printing rows.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use volley::internals::input::TickInput;
use volley::internals::sim::Sim;

use crate::workloads;

/// Memory is a property of a process, so each measurement of it gets one of its own.
const CHILD: &str = "VOLLEY_BENCH_CHILD";

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Prints a figure, its target and whether it meets it.
pub fn row(what: &str, figure: impl AsRef<str>, target: &str, met: bool) {
    println!(
        "  {what:<46} {:<40} {} {target}",
        figure.as_ref(),
        if met { "meets " } else { "MISSES" }
    );
}

/// The milliseconds that something takes.
pub fn millis<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed().as_secs_f64() * 1000.0
}

/// Each tick's milliseconds, with no input.
pub fn time_ticks(sim: &mut Sim, ticks: u32) -> Vec<f64> {
    let times = (0..ticks).map(|_| millis(|| sim.step(&TickInput::default()))).collect();
    if let Some(fault) = sim.faults().iter().next() {
        panic!("{fault}");
    }
    times
}

/// The value that this share of the times are under; 0.5 is the median.
pub fn quantile(times: &[f64], share: f64) -> f64 {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

pub fn mean(times: &[f64]) -> f64 {
    times.iter().sum::<f64>() / times.len() as f64
}

/// A line of `/proc/self/status`, such as `VmRSS`, in megabytes; NaN where there is none.
pub fn megabytes(key: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find(|line| line.starts_with(key));
    line.and_then(|line| line.split_whitespace().nth(1)?.parse().ok())
        .map_or(f64::NAN, |kilobytes: f64| kilobytes / 1024.0)
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Measured {
    /// Each tick's milliseconds after the warm-up, or the last minute's in a longer run.
    pub times: Vec<f64>,
    pub warm_megabytes: f64,
    pub last_megabytes: f64,
    pub peak_megabytes: f64,
    pub missiles: usize,
}

/// Runs a workload in a new process.
pub fn in_a_process(workload: &str, scale: u32, warm_up: u32, ticks: u32) -> Measured {
    let job = serde_json::to_string(&(workload, scale, warm_up, ticks)).unwrap();
    let output = Command::new(std::env::current_exe().unwrap()).env(CHILD, job).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Does the work of `in_a_process`, if this is that process.
pub fn run_as_child() -> bool {
    const MINUTE: u32 = 3600;
    let Ok(job) = std::env::var(CHILD) else { return false };
    let (workload, scale, warm_up, ticks): (String, u32, u32, u32) =
        serde_json::from_str(&job).unwrap();
    let mut sim = workloads::start(&workload, scale);
    time_ticks(&mut sim, warm_up);
    let warm_megabytes = megabytes("VmRSS");
    let minutes = (0..ticks).step_by(MINUTE as usize);
    let times = minutes.fold(Vec::new(), |_, done| time_ticks(&mut sim, MINUTE.min(ticks - done)));
    let (last_megabytes, peak_megabytes) = (megabytes("VmRSS"), megabytes("VmHWM"));
    let measured = Measured {
        times,
        warm_megabytes,
        last_megabytes,
        peak_megabytes,
        missiles: sim.world().missile_count(),
    };
    println!("{}", serde_json::to_string(&measured).unwrap());
    true
}
