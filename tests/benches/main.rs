//! The benchmarks: `cargo bench`, or `cargo bench -- NAME...` for some of them.
//!
//! Each prints rows of a figure beside its target. Speeds are ratios from one run wherever there
//! is something to compare with.

mod bandwidth;
mod bulletml;
mod bundle;
mod checkpoints;
mod crowds;
mod dodge;
mod drawing;
mod heaps;
mod horde;
mod kernels;
mod measure;
mod memory;
#[path = "../../engine/bin/own_maths.rs"]
mod own_maths;
mod peer;
mod queries;
mod saving;
mod scaling;
mod studio;
mod workloads;

const BENCHMARKS: &[(&str, fn())] = &[
    ("peer", peer::run),
    ("scaling", scaling::run),
    ("kernels", kernels::run),
    ("heaps", heaps::run),
    ("queries", queries::run),
    ("crowds", crowds::run),
    ("horde", horde::run),
    ("bulletml", bulletml::run),
    ("drawing", drawing::run),
    ("saving", saving::run),
    ("bandwidth", bandwidth::run),
    ("checkpoints", checkpoints::run),
    ("restores", checkpoints::leaks),
    ("studio", studio::run),
    ("dodge", dodge::run),
    ("bundle", bundle::run),
    ("hour", memory::run),
];

fn main() {
    own_maths::install();
    if measure::run_as_child() {
        return;
    }
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_known = |name: &String| BENCHMARKS.iter().any(|(known, _)| known == name);
    let names: Vec<&str> = BENCHMARKS.iter().map(|(name, _)| *name).collect();
    assert!(wanted.iter().all(is_known), "the benchmarks are: {}", names.join(", "));
    for (name, run) in BENCHMARKS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n{name}");
            run();
        }
    }
}
