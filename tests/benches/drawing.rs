//! Building the draw list for `curtain`, beside its tick.

use volley::internals::draw::{Artist, DrawList};

use crate::measure::{millis, quantile, row, time_ticks};
use crate::workloads;

pub fn run() {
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
