//! A tick with 50,000 of a pattern's bullets, against a tick with as many plain missiles.

use std::sync::Arc;

use volley::internals::assets::MemorySource;
use volley::internals::sim::{Sim, Start};

use crate::measure::{mean, quantile, row, time_ticks};

const BULLETS: usize = 50_000;
const ROUNDS: usize = 9;
/// As long as a waiting bullet can go unvisited, so that each round pays for one visit.
const TICKS: u32 = 512;

const PLAIN: &str = r#"return { run = function(self)
  for _ = 1, 50 do
    self:fire("shot", { count = 1000, speed = 6 })
    wait(0)
  end
end }"#;
const TURN: &str = r#"<changeDirection><direction type="sequence">$1</direction><term>$2</term></changeDirection>"#;
const SPEED: &str = "<changeSpeed><speed>0.05+$rand*0.1</speed><term>$2</term></changeSpeed>";

/// Fires 1,000 bullets a frame for 50 frames, each holding `actions`.
fn pattern(actions: &str, frames: u32) -> String {
    format!(
        r#"<bulletml><action label="top"><repeat><times>50</times><action>
          <repeat><times>1000</times><action><fire><direction type="sequence">0.36</direction>
            <bulletRef label="b"><param>$rand-0.5</param><param>{frames}</param></bulletRef>
          </fire></action></repeat><wait>1</wait>
        </action></repeat></action>
        <bullet label="b"><speed>0.1</speed>{actions}</bullet></bulletml>"#
    )
}

fn start(script: &str, text: &str) -> Sim {
    let scene = format!(
        r#"Scene(prefabs: {{"shot": (missile: (lifetime: 1000), hitbox: (radius: 3))}}, entities: [
            (team: Monster, behaviour: (script: "{script}", params: {{"bullet": "shot"}})),
            (player: (), hitbox: (radius: 3), transform: (y: 900))])"#
    );
    let files = [("scenes/main.ron".to_owned(), &*scene), (format!("scripts/{script}"), text)];
    let started =
        Sim::start(Arc::new(MemorySource::from_iter(files)), &Start::scene("scenes/main.ron"));
    let mut sim = started.unwrap_or_else(|stalled| panic!("{}", stalled.faults[0]));
    time_ticks(&mut sim, 60);
    sim
}

pub fn run() {
    let steering = format!(
        "<action><repeat><times>99999</times><action>{TURN}{SPEED}<wait>$2</wait></action></repeat></action>"
    );
    // "What plain missiles cost" leaves a tenth for noise.
    let cases = [
        ("bullets with no action", pattern("", 0), 1.1),
        ("waiting bullets", pattern("<action><wait>99999</wait><vanish/></action>", 0), 1.1),
        ("turning and changing speed all the while", pattern(&steering, 9999), 3.0),
        ("the same, with new commands each second", pattern(&steering, 60), 3.0),
        ("the same, with new commands on every frame", pattern(&steering, 1), 3.0),
    ];
    for (what, text, limit) in cases {
        let mut sims = [start("plain.lua", PLAIN), start("pattern.xml", &text)];
        let rounds =
            [(); ROUNDS].map(|()| sims.each_mut().map(|sim| mean(&time_ticks(sim, TICKS))));
        assert!(sims.iter().all(|sim| sim.world().missile_count() == BULLETS));
        let ratio = quantile(&rounds.map(|[plain, played]| played / plain), 0.5);
        let millis = quantile(&rounds.map(|[_, played]| played), 0.5);
        let figure = format!("{ratio:.2} × plain missiles ({millis:.2} ms)");
        row(what, figure, &format!("at most {limit}"), ratio <= limit);
    }
}
