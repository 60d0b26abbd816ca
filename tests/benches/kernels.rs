//! Missiles with a script each, what kernels gain over Luau, and what compiling one costs.

use volley::internals::assets::Save;
use volley::internals::input::TickInput;
use volley::internals::script::{DISTRUST_LAYOUT, NO_KERNELS};
use volley::internals::sim::Sim;

use crate::measure::{in_a_process, mean, millis, quantile, row, time_ticks};
use crate::workloads;

const WARM_UP: u32 = 400;
const FRAME: f64 = 1000.0 / 60.0;

/// Other ways to write the missiles of `weave`, each as the body of `update`.
const STYLES: [(&str, &str); 4] = [
    (
        "homing",
        "local hero, angle = players()[1], math.atan2(self.vy, self.vx)
        local off = (math.atan2(hero.y - self.y, hero.x - self.x) - angle + math.pi) % (2 * math.pi) - math.pi
        angle += math.clamp(off, -0.2 * dt, 0.2 * dt)
        self.vx, self.vy = 40 * math.cos(angle), 40 * math.sin(angle)",
    ),
    (
        "states and random numbers",
        "if self.state == 'dash' then
          if self.y > scene.height then self:despawn() end
        elseif self.age > 1 then
          self.state, self.vx = 'dash', math.random(-50, 50)
        end",
    ),
    ("a component in a rare branch", "if self.age == 1 then self.missile.turn_rate = 1 end"),
    ("a component on every tick", "self.transform.rotation = self.age"),
];

fn tick_of(mut sim: Sim, ticks: u32) -> f64 {
    time_ticks(&mut sim, WARM_UP);
    mean(&time_ticks(&mut sim, ticks))
}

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
        let tick = || tick_of(workloads::start(name, 1), 200);
        let (with, without) = (tick(), without_kernels(tick));
        let figure = format!("{:.1}x ({with:.2} and {without:.2} ms)", without / with);
        row(&format!("{name}: speed over that with no kernels"), figure, "1x", with < without);
    }

    let plain = tick_of(workloads::start("weave", 1), 200);
    for (style, body) in STYLES {
        let script = format!("return {{ update = function(self, dt) {body} end }}");
        let time = tick_of(workloads::start_with_wisp("weave", 1, &script), 200);
        let figure = format!("{:.1}x weave's time ({time:.2} ms)", time / plain);
        row(&format!("weave with {style}"), figure, "16.67 ms", time <= FRAME);
    }

    let [native, in_lua] = [false, true].map(|is_in_lua| {
        DISTRUST_LAYOUT.set(is_in_lua);
        without_kernels(|| tick_of(workloads::start("swarm", 1), 200))
    });
    DISTRUST_LAYOUT.set(false);
    let figure = format!("{:.1}x ({native:.2} and {in_lua:.2} ms)", in_lua / native);
    row("calling each update from Rust, over from Lua", figure, "1.2x", in_lua >= 1.2 * native);

    let (with, without) = (saving(), without_kernels(saving));
    let figure = format!("{:.3} ms ({with:.2} and {without:.2} ms)", with - without);
    row("what compiling a kernel adds to a save", figure, "1 ms", with - without < 1.0);
}
