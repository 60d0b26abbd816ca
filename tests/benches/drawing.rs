//! Building the draw list for `curtain`, beside its tick; and what a script's own drawing adds to a frame.

use volley::internals::draw::{Artist, DrawList};

use crate::measure::{mean, millis, quantile, row, time_ticks};
use crate::workloads;

pub fn run() {
    missiles();
    scripted();
}

fn missiles() {
    let mut sim = workloads::start("curtain", 1);
    let (mut artist, mut list) = (Artist::default(), DrawList::default());
    time_ticks(&mut sim, 400);
    let (mut ticks, mut draws) = (Vec::new(), Vec::new());
    for _ in 0..600 {
        ticks.extend(time_ticks(&mut sim, 1));
        draws.push(millis(|| artist.draw(&sim.world(), 0.5, &mut list)));
    }
    let (tick, draw) = (quantile(&ticks, 0.5), quantile(&draws, 0.5));
    let what = format!("the list for {} missiles, over the tick", sim.world().missile_count());
    row(
        &what,
        format!("{:.2}x ({draw:.2} ms, {} drawn)", draw / tick, list.instance_count()),
        "1x",
        draw <= tick,
    );
    row("draw calls", list.batches.len().to_string(), "a handful", list.batches.len() <= 8);
}

/// Milliseconds for a tick and its draw list, and the list.
fn frame(script: &str) -> (f64, DrawList) {
    let mut sim = workloads::start_scene("Scene(script: \"a.lua\")", &[("scripts/a.lua", script)]);
    let (mut artist, mut list) = (Artist::default(), DrawList::default());
    let frames = (0..600)
        .map(|_| time_ticks(&mut sim, 1)[0] + millis(|| artist.draw(&sim.world(), 0.5, &mut list)));
    // The mean, since it counts the collections of the tables of options.
    (mean(&frames.skip(10).collect::<Vec<_>>()), list)
}

fn scripted() {
    let (idle, _) = frame("return { update = function() end }");
    let (busy, list) = frame(include_str!("workloads/drawing.lua"));
    let (added, batches) = (busy - idle, list.batches.len());
    let figure = format!("{added:.2} ms ({} drawn, {batches} draw calls)", list.instance_count());
    row("5,000 `draw` calls and a screen of text add", figure, "2 ms", added < 2.0);
}
