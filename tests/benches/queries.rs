//! Ten times the callers for each query, and a horde that chases round walls.

use crate::measure::{quantile, row, time_ticks};
use crate::workloads::start_scene;

const FEW: u32 = 2000;

/// Each moves before it asks. `hero` runs round the middle of the world.
const CALLS: [(&str, &str); 8] = [
    ("find_near", "find_near(x, y, 20, options)"),
    ("find_near, any distance", "find_near(x, y, math.huge, three)"),
    ("overlapping", "overlapping(self, 'monster')"),
    ("solid_at", "solid_at(x, y)"),
    ("raycast", "raycast(x, y, x + 150, y + 100)"),
    ("raycast with a tag, endless", "raycast(x, y, 1e30, 2e29, options)"),
    ("nearest", "nearest(self, 'monster')"),
    ("path_direction", "path_direction(self, hero)"),
];

/// The median tick of monsters among pillars. The world grows with them, so they are as crowded.
fn tick_millis(count: u32, components: &str, update: &str) -> f64 {
    let side = (f64::from(count).sqrt() * 20.0).round();
    let scene = format!(
        r#"Scene(size: ({side}, {side}), script: "stage.lua", prefabs: {{
            "wall": (solid: (), hitbox: (width: 32, height: 96)),
            "hero": (hitbox: (radius: 8)),
            "monster": (tags: ["monster"], hitbox: (radius: 5), behaviour: (script: "monster.lua"), {components}),
        }})"#
    );
    let stage = format!(
        "return {{ init = function(self)
          for x = 96, {side}, 192 do for y = 96, {side}, 192 do
            spawn('wall', {{ x = x, y = y, hitbox = math.random(2) == 1 and {{ width = 96, height = 32 }} or nil }})
          end end
          self.hero = spawn('hero', {{ name = 'hero' }})
          for _ = 1, {count} do spawn('monster', {{ x = math.random() * {side}, y = math.random() * {side} }}) end
        end, update = function(self)
          self.hero.x, self.hero.y = {side} / 2 + 300 * math.cos(self.age / 2), {side} / 2 + 300 * math.sin(self.age / 2)
        end }}"
    );
    let monster = format!(
        "local options, three, hero = {{ tag = 'monster' }}, {{ limit = 3 }}, nil
        return {{ init = function() hero = find('hero') end, update = function(self, dt) {update} end }}"
    );
    let files = [("scripts/stage.lua", &*stage), ("scripts/monster.lua", &*monster)];
    quantile(&time_ticks(&mut start_scene(&scene, &files), 90)[30..], 0.5)
}

/// A ring of homing missiles that spreads within a ring of as many targets.
fn homing_millis(count: u32) -> f64 {
    let scene = r#"Scene(size: (8000, 8000), script: "stage.lua", prefabs: {
        "target": (team: Monster, hitbox: (radius: 1)),
        "seeker": (missile: (from_player: true, speed: 100, homing: 1, lifetime: 9), hitbox: (radius: 1)),
    })"#;
    let stage = format!(
        "return {{ init = function(self)
          for n = 1, {count} do
            local angle = n / {count} * 2 * math.pi
            spawn('target', {{ x = 4000 + 3000 * math.cos(angle), y = 4000 + 3000 * math.sin(angle) }})
          end
          self:fire('seeker', {{ x = 4000, y = 4000, count = {count}, radius = 300 }})
        end }}"
    );
    quantile(&time_ticks(&mut start_scene(scene, &[("scripts/stage.lua", &stage)]), 60), 0.5)
}

fn scaling(what: &str, millis: impl Fn(u32) -> f64) {
    let (few, many) = (millis(FEW), millis(10 * FEW));
    let figure = format!("{:.1}x ({few:.2} to {many:.2} ms)", many / few);
    row(&format!("{what}: ten times as many"), figure, "13x", many <= 13.0 * few);
}

pub fn run() {
    for (name, call) in CALLS {
        let update = format!(
            "local x, y = self.x + (self.id % 3 - 1) / 2, self.y
            self.x, options.except = x, self
            {call}"
        );
        scaling(name, |count| tick_millis(count, "", &update));
    }
    scaling("homing", homing_millis);
    let chase = "local x, y = path_direction(self, hero) self.vx, self.vy = x * 70, y * 70";
    let tick = tick_millis(10 * FEW, "physics: (), separation: (radius: 12)", chase);
    row(
        "a tick of 20,000 chasing monsters",
        format!("{tick:.2} ms"),
        "16.67 ms",
        tick <= 1000.0 / 60.0,
    );
}
