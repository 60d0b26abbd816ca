//! Replay on save, from the beginning.

use volley::internals::studio::paths::paths_ahead;
use volley::internals::studio::timeline::OnSave;

use super::*;
use crate::support::{Folder, assert_near};

fn shielded(ticks: u32) -> impl Iterator<Item = TickInput> {
    (1..=ticks).map(|tick| TickInput {
        edits: Vec::from_iter((tick == 1).then_some(Edit::Invulnerable(true))),
        ..pressing(tick)
    })
}

fn paused_at(tick: u32) -> Timeline {
    let mut timeline = timeline(&boss(90));
    timeline.set_replays_from_beginning(true);
    timeline.play_for(300);
    timeline.seek(tick);
    timeline
}

fn ship_health(timeline: &Timeline) -> serde_json::Value {
    timeline.sim().unwrap().world().entity_json(SHIP)["health"]["current"].clone()
}

#[test]
fn it_gives_the_hash_and_picture_of_a_fresh_run_of_the_new_files() {
    let mut timeline = paused_at(250);
    let old = places(&timeline.frame(1.0).unwrap().list);
    timeline.save(saved(&boss(150)));
    assert!(timeline.is_replaying());
    timeline.rest();
    let fresh = unbroken(&boss(150), shielded(250));
    assert_eq!(places(&timeline.frame(1.0).unwrap().list), places_in(&fresh));
    assert_ne!(old, places_in(&fresh));
    assert_eq!(places(&timeline.ghost_frames().unwrap().cache.nearest(250).unwrap().list), old);
    assert_eq!(timeline.hash(), fresh.world().hash());
    timeline.seek(300);
    assert_eq!(timeline.hash(), unbroken(&boss(150), shielded(300)).world().hash());
}

#[test]
fn the_player_is_invulnerable_in_the_replay_and_not_after_it() {
    let mut timeline = paused_at(300);
    assert_ne!(ship_health(&timeline), 500);
    timeline.save(saved(&boss(150)));
    timeline.hash();
    assert_eq!(ship_health(&timeline), 500);
    timeline.play_for(100);
    assert_ne!(ship_health(&timeline), 500);
    assert!(timeline.ghost_frames().is_none());

    let hurt = ship_health(&timeline);
    timeline.is_invulnerable = true;
    timeline.play_for(100);
    assert_eq!(ship_health(&timeline), hurt);
}

#[test]
fn paths_run_ahead_of_the_last_tick_old_beside_new() {
    let mut timeline = paused_at(300);
    timeline.save(saved(&boss(45)));
    timeline.rest();
    let (new, old) = (timeline.frames(), timeline.ghost_frames().unwrap());
    for (cache, speed) in [(&new.cache, 45.0), (&old.cache, 90.0)] {
        let paths = paths_ahead(cache, 300, 120, None);
        let points = &paths.last().unwrap().points;
        assert_near(points[0].distance(points[points.len() - 1]).into(), speed * 2.0, 0.1);
    }
}

#[test]
fn a_newer_save_cancels_a_run_in_progress() {
    let mut timeline = paused_at(300);
    let old = places(&timeline.frame(1.0).unwrap().list);
    // Minutes of work, if it were run to the end.
    let slow = "return { update = function() for _ = 1, 2e7 do end end }";
    timeline.save(saved(slow));
    timeline.until(|timeline| timeline.progress() > Some(0.0));
    timeline.save(saved(&boss(150)));
    assert_eq!(timeline.hash(), unbroken(&boss(150), shielded(300)).world().hash());
    assert_eq!(timeline.replays(), 1);
    assert_eq!(places(&timeline.ghost_frames().unwrap().cache.nearest(300).unwrap().list), old);
}

#[test]
fn a_broken_save_leaves_the_last_good_version_until_any_file_mends_it() {
    let folder = Folder::with(&[("scenes/main.ron", SCENE), (SCRIPT, &boss(90))]);
    let game = OnDisk::at(&folder.path("scenes/main.ron")).unwrap();
    let mut timeline = Timeline::new(game, Watching::default(), None);
    timeline.wants.is_open = true;
    timeline.set_replays_from_beginning(true);
    let before = timeline.play_for(100)[99];
    timeline.pause();
    folder.write(SCRIPT, "return require('rain')");
    timeline.until(|timeline| !timeline.start_errors().is_empty());
    assert_eq!((&*timeline.start_errors()[0].file, timeline.start_errors()[0].line), (SCRIPT, 1));
    assert_eq!(timeline.hash(), before);
    folder.write("scripts/rain.lua", boss(150));
    timeline.until(|timeline| timeline.start_errors().is_empty());
    assert_eq!(timeline.hash(), unbroken(&boss(150), shielded(100)).world().hash());
}

#[test]
fn the_mode_and_the_motion_decide_what_a_save_does() {
    for (on_save, is_open, is_paused, replays) in [
        (OnSave::ReplayWhilePaused, true, true, true),
        (OnSave::ReplayWhilePaused, true, false, false),
        (OnSave::ReplayWhilePaused, false, true, false),
        (OnSave::Replay, true, false, true),
        (OnSave::Reload, true, true, false),
    ] {
        let mut timeline = timeline(&boss(90));
        (timeline.on_save, timeline.wants.is_open) = (on_save, is_open);
        timeline.play_for(20);
        if is_paused {
            timeline.pause();
        }
        timeline.save(saved(&boss(150)));
        timeline.play_for(1);
        assert_eq!(timeline.replays() == 1, replays);
        assert_eq!(timeline.history().input(21).saves.is_empty(), replays);
    }
}
