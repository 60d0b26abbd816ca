//! The layouts that make a broad phase quadratic. Ten times the entities would then cost 100 times as much.

use crate::measure::{quantile, row, time_ticks};
use crate::workloads::start_scene;

/// Monsters `gap` apart, and on every tick as many missiles, each fired on top of one.
fn tick_millis(monsters: u32, gap: u32, with_giant: bool) -> f64 {
    let giant = r#"(team: Monster, transform: (x: 1000, y: -50100), hitbox: (width: 100000, height: 100000))"#;
    let scene = format!(
        r#"Scene(script: "stage.lua", entities: [{}], prefabs: {{
            "monster": (team: Monster, hitbox: (width: 8, height: 8), contact: ()),
            "shot": (missile: (from_player: true, speed: 10), hitbox: (radius: 2)),
        }})"#,
        if with_giant { giant } else { "" }
    );
    let stage = format!(
        "local function place(n) return {{ x = n % 70 * {gap} + math.random(), y = math.floor(n / 70) * {gap} }} end
        return {{
          init = function() for n = 1, {monsters} do spawn('monster', place(n)) end end,
          update = function(self) for n = 1, {monsters} do self:fire('shot', place(n)) end end,
        }}"
    );
    let mut sim = start_scene(&scene, &[("scripts/stage.lua", &stage)]);
    let times = time_ticks(&mut sim, 100);
    assert_eq!(sim.world().totals().hits, u64::from(monsters) * 100);
    quantile(&times, 0.5)
}

pub fn run() {
    for (layout, gap, with_giant) in
        [("in one heap", 0, false), ("beside one huge hitbox", 30, true)]
    {
        let (few, many) = (tick_millis(500, gap, with_giant), tick_millis(5000, gap, with_giant));
        let figure = format!("{:.1}x ({few:.2} to {many:.2} ms)", many / few);
        row(
            &format!("500 to 5,000 of each, {layout}"),
            figure,
            "far below 100x",
            many < 20.0 * few,
        );
    }
}
