//! Missiles with a script each, what kernels gain over Luau, and what compiling one costs.

use volley::internals::assets::Save;
use volley::internals::input::TickInput;
use volley::internals::script::NO_KERNELS;

use crate::measure::{in_a_process, mean, millis, quantile, row, time_ticks};
use crate::workloads;

const WARM_UP: u32 = 400;
const FRAME: f64 = 1000.0 / 60.0;

fn without_kernels<R>(run: impl FnOnce() -> R) -> R {
    NO_KERNELS.set(true);
    let result = run();
    NO_KERNELS.set(false);
    result
}

/// The tick on which the script of a hundred entities is saved.
fn saving() -> f64 {
    let script = include_str!("workloads/wisp.lua");
    let scene =
        format!("Scene(entities: [{}])", r#"(behaviour: (script: "wisp.lua")),"#.repeat(100));
    let mut sim = workloads::start_scene(&scene, &[("scripts/wisp.lua", script)]);
    let times = (0..200).map(|version| {
        let text = script.replace("0.7", &format!("0.7{version}"));
        let save = Save { path: "scripts/wisp.lua".into(), content: Ok(text.as_bytes().into()) };
        let input = TickInput { saves: vec![save], ..TickInput::default() };
        millis(|| assert_eq!(sim.step(&input).len(), 1, "it is reloaded, with no fault"))
    });
    quantile(&Vec::from_iter(times), 0.5)
}

pub fn run() {
    let [small, large] = [1, 5].map(|scale| in_a_process("weave", scale, WARM_UP, 600));
    let (time, slow) = (mean(&large.times), quantile(&large.times, 0.99));
    let figure = format!("{time:.2} ms; 99th percentile {slow:.2}");
    row(
        &format!("a tick of {} scripted missiles", large.missiles),
        figure,
        "16.67 ms",
        time <= FRAME,
    );
    let figure = format!("{:.0} MB", small.peak_megabytes);
    row(
        &format!("the memory of {}", small.missiles),
        figure,
        "100 MB",
        small.peak_megabytes < 100.0,
    );

    for name in ["swarm", "weave"] {
        let tick = || {
            let mut sim = workloads::start(name, 1);
            time_ticks(&mut sim, WARM_UP);
            mean(&time_ticks(&mut sim, 200))
        };
        let (with, without) = (tick(), without_kernels(tick));
        let figure = format!("{:.1}x ({with:.2} and {without:.2} ms)", without / with);
        row(&format!("{name}: speed over that with no kernels"), figure, "1x", with < without);
    }

    let (with, without) = (saving(), without_kernels(saving));
    let figure = format!("{:.3} ms ({with:.2} and {without:.2} ms)", with - without);
    row("what compiling a kernel adds to a save", figure, "1 ms", with - without < 1.0);
}
