//! What checkpoints cost in time and in memory, and what their allocator costs a game that has none.

use std::collections::VecDeque;

use mlua::{Lua, LuaOptions, StdLib};
use volley::internals::assets::Save;
use volley::internals::input::{Edit, TickInput};
use volley::internals::platform::game::Game;
use volley::internals::script::Heap;
use volley::internals::sim::{Autopilot, Sim};

use crate::measure::{mean, megabytes, millis, quantile, repository, row, time_ticks};
use crate::workloads;

const ROUNDS: usize = 100;
const KEPT: usize = 20;
const RESTORES: u32 = 100_000;

fn fly(sim: &mut Sim) -> f64 {
    let input = Autopilot::input(&sim.world(), 1).into();
    millis(|| sim.step(&input))
}

/// Takes a checkpoint each half second, and goes back to the oldest that is kept and forward again.
fn costs(name: &str, mut sim: Sim, tick: fn(&mut Sim) -> f64) {
    let (mut kept, mut ticks, mut saves, mut restores) = (VecDeque::new(), vec![], vec![], vec![]);
    let mut after = Vec::new();
    for _ in 0..ROUNDS {
        ticks.extend((0..30).map(|_| tick(&mut sim)));
        saves.push(millis(|| kept.push_back(sim.checkpoint().unwrap())));
        for checkpoint in [&kept[0], &kept[kept.len() - 1]] {
            restores.push(millis(|| sim.restore(checkpoint).unwrap()));
        }
        after.push(tick(&mut sim));
        kept.drain(..kept.len().saturating_sub(KEPT));
    }
    for (what, times) in [("checkpoint", saves), ("restore", restores), ("the next tick", after)] {
        let (median, tick) = (quantile(&times, 0.5), mean(&ticks));
        let figure = format!("{:.1} ticks ({median:.2} ms, a tick {tick:.3})", median / tick);
        row(&format!("{what} of {name}"), figure, "5 ticks", median <= 5.0 * tick);
    }
    let size = |kept: &VecDeque<volley::Checkpoint>| {
        kept.iter().map(|it| it.size()).sum::<usize>() as f64 / kept.len() as f64 / 1e6
    };
    let shared = size(&kept);
    kept.drain(..KEPT - 1);
    let figure = format!("{shared:.2} MB each, {:.2} MB alone", size(&kept));
    row(
        &format!("{KEPT} of them, half a second apart"),
        figure,
        "no more than alone",
        shared <= size(&kept),
    );
}

/// A loop that does nothing but allocate, which no game's tick can outdo.
fn allocator() {
    const CHURN: &str = "local all = {}
        for n = 1, 20000 do all[n] = { n, tostring(n), function() return n end } end";
    let plain = Lua::new_with(StdLib::NONE, LuaOptions::new()).unwrap();
    let (ours, heap) = Heap::new_vm().unwrap();
    assert!(heap.is_some());
    let mut times = [vec![], vec![]];
    for _ in 0..ROUNDS {
        for (lua, times) in [&plain, &ours].into_iter().zip(&mut times) {
            lua.gc_stop();
            times.push(millis(|| (lua.load(CHURN).exec().unwrap(), lua.gc_collect().unwrap())));
        }
    }
    let [theirs, ours] = times.map(|times| quantile(&times, 0.5));
    let figure = format!("{:.2}x ({ours:.2} and {theirs:.2} ms)", ours / theirs);
    row("allocating hard, against mlua's allocator", figure, "1.05x", ours <= 1.05 * theirs);
}

pub fn run() {
    let mut curtain = workloads::start("curtain", 1);
    time_ticks(&mut curtain, 600);
    costs("curtain", curtain, |sim| time_ticks(sim, 1)[0]);

    let game = Game::at(&repository().join("scenes/demo.ron")).unwrap();
    let mut demo = Sim::start(game.source, &game.start).ok().unwrap();
    demo.apply_edits(&[Edit::Invulnerable(true)]);
    (0..3000).for_each(|_| _ = fly(&mut demo));
    costs("the demo", demo, fly);
    allocator();
}

/// As a drag in the studio does: goes back, saves a script with a new number, and plays. Each save
/// makes native code.
pub fn leaks() {
    let script = |speed: u32| {
        format!("return {{ update = function(self) self.vx = {speed} pcall(spawn, 'none') end }}")
    };
    let scene = r#"Scene(entities: [(behaviour: (script: "a.lua"))])"#;
    let mut sim = workloads::start_scene(scene, &[("scripts/a.lua", &script(0))]);
    time_ticks(&mut sim, 2);
    let (start, mut kept) = (sim.checkpoint().unwrap(), VecDeque::new());
    let mut drag = |rounds: u32| {
        for speed in 1..=rounds {
            sim.restore(&start).unwrap();
            let content = Ok(script(speed).as_bytes().into());
            let saves = vec![Save { path: "scripts/a.lua".into(), content }];
            sim.step(&TickInput { saves, ..TickInput::default() });
            assert_eq!(sim.world().entity_json(1)["velocity"]["vx"].as_f64(), Some(speed.into()));
            kept.extend((speed % 50 == 0).then(|| sim.checkpoint().unwrap()));
            kept.drain(..kept.len().saturating_sub(KEPT));
        }
        ["VmRSS", "VmSize"].map(megabytes)
    };
    let (first, last) = (drag(RESTORES / 20), drag(RESTORES));
    for (index, what) in ["memory", "address space"].into_iter().enumerate() {
        let figure = format!("{:.1} to {:.1} MB", first[index], last[index]);
        let what = format!("{what} over 100,000 saves and restores");
        // A code generator takes 4 MB of addresses, and one more or less may be open.
        row(&what, figure, "flat (5 MB)", last[index] <= first[index] + 5.0);
    }
}
