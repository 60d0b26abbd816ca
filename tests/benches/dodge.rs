//! The whole of `volley dodge`, safe spots included, on a card of 30 seconds.

use volley::internals::dodge::{self, Goal, Wanted};

use crate::measure::{megabytes, millis, row};
use crate::workloads::start_scene;

const SECONDS: f32 = 30.0;
const SCENE: &str = r#"Scene(size: (600, 720),
    prefabs: {"shot": (missile: (lifetime: 14), hitbox: (radius: 3), cull: (margin: 20))},
    entities: [
        (transform: (x: 300, y: 640), player: (speed: 260), health: (max: 1), hitbox: (radius: 2),
         confine: (margin: 12), behaviour: (script: "ship.lua")),
        (transform: (x: 300, y: 190), team: Monster, hitbox: (radius: 38), contact: (),
         behaviour: (script: "boss.lua"))])"#;
const SHIP: &str = "return { update = function(self)
    self.player.speed = input.held('focus') and 110 or 260 end }";
const BOSS: &str = "return { run = function(self) while true do
    self:fire('shot', { angle = ANGLE, count = 55, spread = 6.17, speed = math.random(80, 120) })
    wait(0.1) end end }";

pub fn run() {
    for (kind, angle, most) in
        [("ignores the player", "math.random() * 7", 3.0), ("aims every ring", "self:aim()", 30.0)]
    {
        let boss = BOSS.replace("ANGLE", angle);
        let mut sim =
            start_scene(SCENE, &[("scripts/ship.lua", SHIP), ("scripts/boss.lua", &boss)]);
        // This starts the peak again from what the process holds now.
        let _ = std::fs::write("/proc/self/clear_refs", "5");
        let (goal, mut found) = (Goal::within(None).lasting(SECONDS, &sim.world()), None);
        let search = || found = dodge::search(&mut sim, goal, Wanted::ALL, &mut |_| true).ok();
        let (seconds, peak) = (millis(search) / 1000.0, megabytes("VmHWM"));
        let played = found.expect("the card can be searched").played;
        played.route.moves.iter().for_each(|each| drop(sim.step(&each.input().into())));
        let bullets = sim.world().missile_count();
        let what = format!("{bullets} bullets, and it {kind}");
        let figure = format!("{seconds:.2} s, for a margin of {}", played.rounded_margin());
        let is_met = seconds < most && !played.is_hit && bullets >= 2000;
        row(&what, figure, &format!("dodgeable in under {most} s"), is_met);
        row("  the process's peak", format!("{peak:.0} MB"), "under 1 GB", peak < 1024.0);
    }
}
