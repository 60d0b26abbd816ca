//! Barrowlight. What each monster does is in the Lua tests that `volley new --game dungeon` writes.

use super::{Played, THREE_MINUTES, pressing};
use crate::support::{Folder, assert_contains};

#[test]
fn the_autopilot_levels_up_and_reaches_the_boss_with_no_fault() {
    let mut played = Played::start("dungeon", None);
    played.edit("scenes/dungeon/prefabs.ron", "grace: 1", "grace: 30");
    let mut stopped_seconds = 0;
    while played.all("lich").is_empty() {
        played.autopilot(60);
        stopped_seconds += u32::from(played.sim.world().game().time_scale == 0.0);
        assert!(played.sim.tick() < 2 * THREE_MINUTES, "{}", played.summary());
    }
    played.autopilot(900);
    assert!((2..60).contains(&stopped_seconds), "{stopped_seconds}");
}

#[test]
fn an_edit_during_the_menu_loses_no_power_and_stalls_nothing() {
    let mut played = Played::start("dungeon", None);
    let scale = |played: &mut Played| played.sim.world().game().time_scale;
    played
        .edit(
            "scripts/dungeon/party.lua",
            "if self.gems >=",
            "if self.level < 2 then self.gems = self.needs end if self.gems >=",
        )
        .idle(60);
    assert_eq!(scale(&mut played), 0.0);
    played.edit("scripts/dungeon/party.lua", "self.needs + 9", "self.needs + 10").idle(60);
    assert_eq!(scale(&mut played), 0.0);
    assert_eq!(scale(played.hold(pressing("start"), 2).idle(30)), 1.0);
}

#[test]
fn a_recording_of_two_players_survives_jumps() {
    let folder = Folder::with(&[]);
    folder.run("new . --game dungeon").ok();
    let entries = (0..40).map(|turn| {
        let (tick, way) = (1 + 30 * turn, [1, -1, -1, 1][turn % 4]);
        let (x, taps) = (896 + 300 * way, turn % 2 == 0);
        format!(
            "(tick: {tick}, move_x: {way}, pointer_x: {x}, pointer_y: 620, fire: true, dash: {taps}),
             (tick: {tick}, seat: 2, move_y: {way}, fire: true, aim_left: {taps}, dash: {taps}),"
        )
    });
    folder.write("input.ron", format!("[{}]", entries.collect::<String>()));
    let flags = "--phase ogres --input input.ron --ticks 1200 --record two.rec --json";
    let state = folder.run(&format!("sim scenes/dungeon.ron {flags}")).ok().json();
    let heroes = state["entities"].as_array().unwrap().iter().filter(|it| it["prefab"] == "hero");
    assert_eq!(heroes.count(), 2);
    assert!(state["counts"]["kills"].as_u64().unwrap() > 20, "{}", state["counts"]);
    let ran = folder.run("replay two.rec --verify --jumps 6").ok();
    assert_contains(&ran.stdout, state["hash"].as_str().unwrap());
}
