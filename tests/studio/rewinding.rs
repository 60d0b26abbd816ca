//! Going back, and playing on.

use volley::internals::replay::{Verifier, decode};
use volley::internals::studio::frame_cache::MarkKind;
use volley::internals::studio::phases::{groups, route_to};
use volley::internals::studio::store::Caps;

use super::*;
use crate::support::{Folder, Ran, volley};

#[test]
fn rewinding_and_playing_on_gives_the_hashes_of_an_unbroken_run() {
    let mut sim = unbroken(&boss(90), []);
    let expected: Vec<u64> = (1..=400)
        .map(|tick| {
            sim.step(&pressing(tick));
            sim.world().hash()
        })
        .collect();
    let mut timeline = timeline(&boss(90));
    assert_eq!(timeline.play_for(300), expected[..300]);
    for back_to in [170, 171, 0] {
        timeline.seek(back_to);
        timeline.rest();
        assert_eq!(timeline.play_for(400 - back_to), expected[back_to as usize..]);
        assert_eq!(timeline.end(), 400);
    }
}

#[test]
fn a_bulletml_pattern_rewinds_and_its_recording_verifies() {
    let pattern = r#"<bulletml><action label="top"><repeat><times>999</times><action>
      <fire><direction>$rand*40-20</direction><bullet><action>
        <changeDirection><direction>0</direction><term>20+$rand*50</term></changeDirection>
      </action></bullet></fire><wait>3</wait></action></repeat></action></bulletml>"#;
    let scene = SCENE.replace(r#""boss.lua""#, r#""p.xml", params: {"bullet": "shot"}"#);
    let files = MemorySource::from_iter([("scenes/main.ron", &*scene), ("scripts/p.xml", pattern)]);
    let (folder, game) = (tempfile::tempdir().unwrap(), in_memory(files));
    let file = folder.path().join("a.rec");
    let mut timeline = Timeline::new(game, Watching::default(), Some(file.clone()));
    let unbroken = timeline.play_for(300);
    assert_eq!(timeline.sim().unwrap().world().totals().fired, 100);
    timeline.seek(130);
    assert_eq!(timeline.play_for(170), unbroken[130..]);
    timeline.finish().unwrap();
    let replayed = Ran::of(volley().arg("replay").arg(file).arg("--verify")).ok();
    assert!(replayed.stdout.contains(&format!("tick 300, hash {:016x}", unbroken[299])));
}

#[test]
fn a_drag_shows_the_stored_frame_with_no_simulation() {
    let mut timeline = timeline(&boss(90));
    timeline.play_for(200);
    timeline.seek(77);
    let frame = timeline.frame(1.0).unwrap();
    assert!(timeline.sim().is_none());
    assert_eq!(places(&frame.list), places_in(&unbroken(&boss(90), (1..=77).map(pressing))));
}

#[test]
fn catching_up_goes_in_slices_and_shows_its_progress() {
    let mut timeline = timeline(&boss(90));
    timeline.set_caps(Caps { checkpoints: 0, ..Caps::default() });
    timeline.play_for(200);
    timeline.seek(100);
    timeline.play_on();
    (0..50).for_each(|_| timeline.update(Duration::ZERO));
    assert_eq!((timeline.progress(), timeline.tick(|_| keys(0))), (Some(0.5), None));
    assert_eq!(timeline.end(), 200, "nothing is forgotten before the first new tick");
}

#[test]
fn a_running_phase_loops_and_is_played_on_from_at_once() {
    let mut timeline = timeline(&boss(90));
    let hashes = timeline.play_for(200);
    timeline.pause();
    timeline.rest();
    let storm = *timeline.frames().cache.marks.keys().rfind(|tick| **tick < 125).unwrap();
    timeline.looped = Some(storm..=storm + 5);
    timeline.play();
    for _ in 0..20 {
        // With no time to spare, an update runs one tick at most.
        timeline.update(Duration::ZERO);
        let sim = timeline.sim().unwrap();
        assert_eq!(sim.world().hash(), hashes[sim.tick() as usize - 1]);
        timeline.tick(|_| unreachable!());
    }
}

#[test]
fn checkpoints_stay_under_the_cap_and_any_tick_is_still_reached() {
    let mut timeline = timeline(&boss(90));
    let cap = timeline.stored_bytes().1 * 2;
    timeline.set_caps(Caps { checkpoints: cap, ..Caps::default() });
    let mut hashes = Vec::new();
    for tick in (0..600).step_by(10) {
        // The start of a loop always gets a checkpoint, however fast the machine.
        timeline.looped = Some(tick + 5..=tick + 5);
        hashes.extend((0..10).map(|_| {
            timeline.tick(|world| keys(world.clock().tick + 1)).unwrap();
            timeline.sim().unwrap().world().hash()
        }));
        assert!((1..=cap).contains(&timeline.stored_bytes().1));
    }
    timeline.looped = None;
    for tick in [590, 3, 300, 299, 450] {
        timeline.seek(tick);
        assert_eq!(timeline.hash(), hashes[tick as usize - 1]);
        assert!(timeline.stored_bytes().1 <= cap);
    }
}

#[test]
fn frames_stay_under_the_cap_and_a_dropped_one_is_drawn_again() {
    const CAP: usize = 400_000;
    let mut timeline = timeline(&boss(90));
    timeline.set_caps(Caps { frames: CAP, ..Caps::default() });
    for _ in 0..20 {
        timeline.play_for(100);
        assert!(timeline.stored_bytes().0 <= CAP / 2);
    }
    for tick in (0..2000).step_by(99) {
        timeline.seek(tick);
        let gap = timeline.frame(1.0).unwrap().list.tick.abs_diff(tick);
        assert!(gap <= 2 + (2000 - tick) / 4, "{gap} ticks from {tick}");
    }
    timeline.seek(333);
    assert_ne!(timeline.frame(1.0).unwrap().list.tick, 333);
    timeline.rest();
    let expected = places_in(&unbroken(&boss(90), (1..=333).map(pressing)));
    assert_eq!(places(&timeline.frame(1.0).unwrap().list), expected);
    assert!(timeline.stored_bytes().0 <= CAP / 2);
}

#[test]
fn a_review_follows_the_recorded_input_loops_and_stops_at_the_end() {
    let mut timeline = timeline(&boss(90));
    timeline.play_for(50);
    timeline.seek(30);
    timeline.looped = Some(10..=13);
    timeline.play();
    let next = |timeline: &mut Timeline| {
        timeline.tick(|_| unreachable!("a review takes no input"));
        timeline.cursor()
    };
    assert_eq!([0; 6].map(|_| next(&mut timeline)), [11, 12, 13, 10, 11, 12]);
    timeline.looped = None;
    timeline.seek(48);
    assert_eq!([0; 3].map(|_| next(&mut timeline)), [49, 50, 50]);
    assert_eq!((timeline.play_state(), timeline.end()), (PlayState::Paused, 50));
}

#[test]
fn the_bar_is_marked_with_phases_reloads_deaths_and_faults() {
    let mut timeline = timeline(&boss(90));
    timeline.play_for(130);
    timeline.save(saved(&boss(91)));
    timeline.play_for(10);
    timeline.edit(Edit::Lua { entity: SHIP, code: "damage(self, 9999)".into() });
    timeline.play_for(10);
    timeline.save(saved("return {"));
    timeline.play_for(10);
    let marks = |timeline: &Timeline| -> Vec<_> {
        let cache = &timeline.frames().cache;
        cache
            .marks
            .iter()
            .flat_map(|(at, all)| all.iter().map(|it| (it.kind, (*at + 5) / 10)))
            .collect()
    };
    use MarkKind::*;
    let found = marks(&timeline);
    for expected in [(Phase, 0), (Phase, 12), (Reload, 13), (Death, 14), (Fault, 15)] {
        assert!(found.contains(&expected), "{expected:?} is not in {found:?}");
    }
    timeline.seek(100);
    timeline.play_for(1);
    assert!(marks(&timeline).iter().all(|(_, tens)| *tens <= 10));
}

#[test]
fn playing_on_from_before_a_save_brings_the_save_along() {
    let mut timeline = timeline(&boss(90));
    timeline.play_for(50);
    timeline.save(saved(&boss(200)));
    timeline.play_for(10);
    timeline.seek(20);
    let saves_at = |tick| if tick == 21 { saved(&boss(200)) } else { Vec::new() };
    let inputs = (1..=80).map(|tick| TickInput { saves: saves_at(tick), ..pressing(tick) });
    assert_eq!(timeline.play_for(60)[59], unbroken(&boss(90), inputs).world().hash());
}

#[test]
fn the_recording_follows_the_timeline_through_rewinds_edits_and_replays() {
    let folder = Folder::with(&[]);
    let path = folder.path("a.rec");
    let mut timeline =
        Timeline::new(in_memory(files(&boss(90))), Watching::default(), Some(path.clone()));
    let verified = || {
        let recording = decode(&std::fs::read(&path).unwrap()).unwrap();
        let mut verifier = Verifier::new(&recording).unwrap();
        while verifier.step().unwrap().is_some() {}
        assert!((1..=recording.ticks()).all(|tick| recording.check(tick).is_some()));
        verifier.sim.world().hash()
    };
    timeline.wants.is_open = true;
    let first = timeline.play_for(100)[99];
    timeline.pause();
    assert_eq!(verified(), first);
    timeline.seek(40);
    timeline.save(saved(&boss(200)));
    timeline.edit(haste(2.0));
    timeline.rest();
    assert_eq!(verified(), first, "until play goes on, the file is as it was");
    timeline.play_for(30);
    timeline.edit(haste(3.0));
    let last = timeline.play_for(30)[29];
    timeline.finish().unwrap();
    assert_eq!(verified(), last);

    let mut viewer =
        Timeline::of_recording(decode(&std::fs::read(&path).unwrap()).unwrap()).unwrap();
    (0..100).for_each(|_| drop(viewer.tick(|_| unreachable!()).unwrap()));
    assert_eq!(viewer.hash(), last);
}

#[test]
fn a_bosses_phase_is_reached_through_the_stages_phase_that_has_the_boss() {
    let scene = r#"Scene(script: "stage.lua", prefabs: {"shot": (missile: ()),
        "boss": (health: (max: 5), behaviour: (script: "boss.lua"))})"#;
    let stage = "return { phases = {
        { name = 'waves', seconds = 60, run = function() end },
        { name = 'duel', run = function() wait(2) spawn('boss') wait(100) end },
        { name = 'credits', run = function() end } } }";
    let all = [("scenes/main.ron", scene), ("scripts/stage.lua", stage), (SCRIPT, &boss(9))];
    let OnDisk { source, start, .. } = in_memory(MemorySource::from_iter(all));
    assert_eq!(groups(source.clone(), &start)[1].names, ["drizzle", "storm"]);
    assert_eq!(route_to(source.clone(), &start, SCRIPT, "storm"), "duel/storm");
    assert_eq!(route_to(source, &start, "scripts/stage.lua", "credits"), "credits");
}

#[test]
fn a_name_that_several_scripts_give_a_phase_leads_to_the_one_that_is_meant() {
    let scene = r#"Scene(script: "stage.lua", prefabs: {
        "a": (behaviour: (script: "a.lua")), "b": (behaviour: (script: "b.lua"))})"#;
    let stage = "return { phases = {
        { name = 'first', run = function() spawn('a') wait(100) end },
        { name = 'intro', run = function() spawn('b') wait(100) end } } }";
    let boss = "return { phases = { { name = 'intro', seconds = 60 } } }";
    let OnDisk { source, start, .. } = in_memory(MemorySource::from_iter([
        ("scenes/main.ron", scene),
        ("scripts/stage.lua", stage),
        ("scripts/a.lua", boss),
        ("scripts/b.lua", boss),
    ]));
    let routes = groups(source.clone(), &start).into_iter();
    let routes = routes.map(|group| route_to(source.clone(), &start, &group.script, "intro"));
    assert_eq!(Vec::from_iter(routes), ["intro", "first/intro", "intro/intro"]);
}
