//! `check` warns of a boss that outlives its phases.

use crate::support::{Folder, assert_contains};

const WAITS: &str =
    "local boss = spawn('boss'); wait_until(function() return not boss:alive() end)";

/// The report on a boss whose second and last phase has these fields.
fn report(components: &str, fight: &str, last: &str) -> String {
    let scene = format!(
        r#"Scene(script: "stage.lua", prefabs: {{"boss": (behaviour: (script: "boss.lua"), {components})}})"#
    );
    let stage = format!(
        "return {{ phases = {{ {{ name = 'fight', run = function() {fight} end }}, {{ name = 'credits' }} }} }}"
    );
    let boss = format!(
        "return {{ phases = {{\n{{ name = 'first', health = 5 }},\n{{ name = 'last', {last} }},\n}} }}"
    );
    let files =
        [("scenes/main.ron", &*scene), ("scripts/stage.lua", &stage), ("scripts/boss.lua", &boss)];
    Folder::with(&files).run("check").ok().stdout
}

#[test]
fn a_boss_that_is_left_alive_is_warned_of() {
    let never_spawned = "wait(9999); spawn('boss')";
    for (fight, last) in [
        (WAITS, "health = 5, seconds = 2"),
        (WAITS, "seconds = 90"),
        (WAITS, "seconds = 1, on_end = function() clear_missiles() end"),
        (
            WAITS,
            "seconds = 1, on_end = function(self, why) if why == 'health' then self:despawn() end end",
        ),
        (WAITS, "run = function() wait(1) end"),
        (never_spawned, "seconds = 2"),
    ] {
        let report = report("team: Monster", fight, last);
        assert_contains(&report, "scripts/boss.lua:3:1: warning: this boss outlives its phases");
        assert_contains(&report, "0 errors, 1 warning");
    }
}

#[test]
fn a_boss_that_leaves_or_blocks_nothing_is_not() {
    let monster = "team: Monster, cull: (), transform: (x: 100, y: 100)";
    for (components, fight, last) in [
        (monster, WAITS, "health = 5"),
        (monster, WAITS, "seconds = 1, on_end = function(self) self:despawn() end"),
        (monster, WAITS, "seconds = 1, health = 5, on_end = function(self) damage(self, 5) end"),
        (monster, WAITS, "seconds = 1, on_end = function(self) self.vx = 100 end"),
        (
            monster,
            "spawn('boss'); wait_for('done')",
            "seconds = 1, on_end = function() emit('done') end",
        ),
        ("team: Player", WAITS, "seconds = 1"),
    ] {
        assert_contains(&report(components, fight, last), "0 errors, 0 warnings");
    }
}
