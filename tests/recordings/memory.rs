//! What memory forces is recorded, so a replay whose objects have other sizes does the same.

use volley::internals::input::{Cause, Stop, Stops};
use volley::internals::replay::{MAGIC, decode};

use super::*;
use crate::support::{Folder, assert_contains};

const SCENE: &str = r#"Scene(entities: [(behaviour: (script: "a.lua"))])"#;

/// The last hash, the stops that were made and the faults, where each `MB` is so many bytes.
fn play(script: &str, megabyte: u32, given: Option<&[Stop]>) -> (u64, Vec<Stop>, String) {
    let script = script.replace("MB", &format!("* {megabyte}"));
    let files = [("scenes/main.ron", SCENE), ("scripts/a.lua", &script)];
    let mut sim = Sim::start(Arc::new(MemorySource::from_iter(files)), &start()).ok().unwrap();
    for _ in 0..12 {
        sim.scripts().expect_stops(given.map_or(Stops::Undecided, |it| Stops::Decided(it.into())));
        sim.step(&TickInput::default());
    }
    let faults = sim.faults().iter().map(|fault| fault.message.clone()).collect();
    let hash = sim.world().hash();
    (hash, sim.scripts().take_stops(), faults)
}

const RUNAWAY: &str =
    "return { update = function(self) while true do self.y += 1 buffer.create(4 MB) end end }";
const HOARDER: &str = "local kept = {}
    return { update = function(self) self.y += 1 table.insert(kept, buffer.create(48 MB)) end }";
const WEAK_CACHE: &str = "local kept = setmetatable({}, { __mode = 'v' })
    return { update = function(self)
      kept[scene.tick] = buffer.create(48 MB)
      for _ in kept do self.y += 1 end
    end }";

#[test]
fn a_replay_repeats_what_memory_forced_though_its_objects_are_smaller_or_larger() {
    let cases: [(&str, &[Cause], &str); 3] = [
        (RUNAWAY, &[Cause::Runaway], "ran too long"),
        (HOARDER, &[Cause::Collection, Cause::Kept], "keeps too much memory"),
        (WEAK_CACHE, &[Cause::Collection], ""),
    ];
    for (script, causes, fault) in cases {
        let (hash, stops, faults) = play(script, 1 << 20, None);
        assert_eq!(Vec::from_iter(stops.iter().map(|stop| stop.cause)), causes);
        assert_contains(&faults, fault);
        assert_eq!(faults.is_empty(), fault.is_empty());
        assert_ne!(play(script, 1 << 19, None).0, hash);
        for megabyte in [1 << 10, 11 << 17] {
            assert_eq!(play(script, megabyte, Some(&stops)), (hash, Vec::new(), faults.clone()));
        }
    }
}

#[test]
fn a_stop_for_growth_is_repeated_with_its_own_message() {
    let stop = Stop { tick: 1, script: 2, steps: 40, cause: Cause::Growth };
    assert_contains(&play(RUNAWAY, 1, Some(&[stop])).2, "asked for more memory");
}

#[test]
fn a_recording_with_a_hoarder_verifies() {
    let script = HOARDER.replace("MB", "* 2^20");
    let folder = Folder::with(&[("main.ron", SCENE), ("scripts/a.lua", &script)]);
    let played = folder.run("sim main.ron --ticks 12 --json --record a.rec").json();
    assert_eq!(folder.run("replay a.rec --verify --json").ok().json(), played);
    let recording = decode(&std::fs::read(folder.path("a.rec")).unwrap()).unwrap();
    assert_eq!(recording.all_stops().last().unwrap().cause, Cause::Kept);
}

#[test]
fn ticks_from_the_first_format_stay_unrecorded_when_play_goes_on() {
    let mut recording = Recording::new(start());
    recording.push(TickInput::default());
    let mut file = Encoder::new(&recording).unwrap().finish().unwrap();
    file[MAGIC.len()] = 1;
    let mut recording = decode(&file).unwrap();
    recording.push(TickInput::default());
    let read = decode(&Encoder::new(&recording).unwrap().finish().unwrap()).unwrap();
    assert_eq!([read.stops(1), read.stops(2)], [Stops::Unrecorded, Stops::Decided(Vec::new())]);
}
