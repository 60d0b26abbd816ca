//! Four kinds of load, at any scale. At scale 1, `curtain` has 100,000 missiles, `swarm` 10,000
//! updates a tick, `tasks` 10,000 scripts that mostly sleep, and `weave` 100,000 scripted missiles.

use std::sync::Arc;

use volley::internals::assets::MemorySource;
use volley::internals::sim::{Sim, Start};

pub const NAMES: [&str; 4] = ["curtain", "swarm", "tasks", "weave"];

/// Starts a scene that is given as text, with the files that it names.
pub fn start_scene(scene: &str, files: &[(&str, &str)]) -> Sim {
    let source: MemorySource = files.iter().copied().chain([("scenes/main.ron", scene)]).collect();
    Sim::start(Arc::new(source), &Start::scene("scenes/main.ron"))
        .unwrap_or_else(|stalled| panic!("{}", stalled.faults[0]))
}

pub fn start(name: &str, scale: u32) -> Sim {
    start_with_wisp(name, scale, include_str!("workloads/wisp.lua"))
}

/// With another script for the missiles of `weave`.
pub fn start_with_wisp(name: &str, scale: u32, wisp: &str) -> Sim {
    let scene = include_str!("workloads/scene.ron")
        .replace("WORKLOAD", name)
        .replace("SCALE", &scale.to_string());
    start_scene(
        &scene,
        &[
            ("scripts/populate.lua", include_str!("workloads/populate.lua")),
            ("scripts/fountain.lua", include_str!("workloads/fountain.lua")),
            ("scripts/moth.lua", include_str!("workloads/moth.lua")),
            ("scripts/censer.lua", include_str!("workloads/censer.lua")),
            ("scripts/wisp.lua", wisp),
            ("scripts/lamp.lua", include_str!("workloads/lamp.lua")),
            ("scripts/guard.lua", include_str!("workloads/guard.lua")),
        ],
    )
}
