//! Ten times the crowd, with `separation`: bodies that bounce among pillars, and one heap.

use crate::measure::{quantile, row, time_ticks};
use crate::workloads::start_scene;

/// The bodies start `gap` apart, in a walled room that has a pillar for every forty of them.
fn tick_millis(bodies: u32, gap: u32) -> f64 {
    let scene = r#"Scene(script: "stage.lua", prefabs: {
        "monster": (team: Monster, physics: (rebound: 1), hitbox: (radius: 5), separation: (radius: 12)),
        "wall": (solid: (), hitbox: (width: 32, height: 32)),
    })"#;
    let stage = format!(
        "return {{ init = function()
          local side = math.ceil(math.sqrt({bodies}))
          local room = side * 14
          for n = 0, {bodies} - 1 do
            local x, y = n % side - side / 2, n // side - side / 2
            local monster = spawn('monster', {{ x = x * {gap}, y = y * {gap} }})
            monster.vx, monster.vy = math.random(-60, 60), math.random(-60, 60)
          end
          for x = 44 - room / 2, room / 2, 88 do
            for y = 44 - room / 2, room / 2, 88 do spawn('wall', {{ x = x, y = y }}) end
          end
          for _, edge in {{ -room / 2 - 32, room / 2 + 32 }} do
            spawn('wall', {{ x = edge, y = 0 }}).hitbox.height = room + 96
            spawn('wall', {{ x = 0, y = edge }}).hitbox.width = room + 96
          end
        end }}"
    );
    let mut sim = start_scene(scene, &[("scripts/stage.lua", &stage)]);
    quantile(&time_ticks(&mut sim, 90), 0.5)
}

pub fn run() {
    for (layout, gap) in [("among pillars", 14), ("from one point", 0)] {
        let (few, many) = (tick_millis(2000, gap), tick_millis(20_000, gap));
        let figure = format!("{:.1}x ({few:.2} to {many:.2} ms)", many / few);
        row(&format!("2,000 to 20,000 bodies {layout}"), figure, "13x", many <= 13.0 * few);
    }
}
