//! The backstop's stops, which a clock decides once and every later run repeats.

use std::time::Duration;

use volley::internals::input::{Cause, Stop, Stops};
use volley::internals::platform::clock::CLOCKS;
use volley::internals::platform::game::Game as OnDisk;
use volley::internals::platform::watcher::Watching;
use volley::internals::replay::{Verifier, decode};
use volley::internals::script::Scripts;
use volley::internals::studio::timeline::Timeline;

use super::*;
use crate::support::{Folder, assert_contains};

const SLOW_SCENE: &str = r#"Scene(prefabs: {"shot": (missile: ())}, entities: [
    (behaviour: (script: "slow.lua")), (behaviour: (script: "other.lua"))])"#;
const OTHER: &str = "return { update = function(self) self.x += 1 end }";
/// It changes the world on each turn, so the hash shows on which one it was stopped.
const SLOW_LOOP: &str = "local s = ('a'):rep(2^23) local a, b = s .. 'a', s .. 'b'
    while a < b do self.y += 1 self:fire('shot') end";

fn files(slow: &str) -> [(&'static str, String); 4] {
    [
        ("scenes/main.ron", SLOW_SCENE.into()),
        ("scenes/again.ron", SLOW_SCENE.into()),
        ("scripts/slow.lua", format!("return {{ {} }}", slow.replace("LOOP", SLOW_LOOP))),
        ("scripts/other.lua", OTHER.into()),
    ]
}

#[test]
fn a_recording_with_a_stop_verifies() {
    let scripts = [
        (0, "init = function(self) LOOP end"),
        (2, "run = function(self) wait(0) LOOP end"),
        (
            2,
            "init = function(self) if game.score > 0 then LOOP end end,
             run = function() game.score = 1 load_scene('again.ron') end",
        ),
    ];
    for (tick, slow) in scripts {
        let folder = Folder::with(&[]);
        files(slow).iter().for_each(|(path, text)| folder.write(path, text));
        let played = folder.run("sim scenes/main.ron --ticks 4 --json --record a.rec").json();
        assert_contains(&played["errors"][0]["message"].to_string(), "ran too long");
        assert_eq!(folder.run("replay a.rec --verify --json").ok().json(), played, "{slow}");
        let recording = decode(&std::fs::read(folder.path("a.rec")).unwrap()).unwrap();
        assert_eq!(recording.all_stops().iter().map(|stop| stop.tick).collect::<Vec<_>>(), [tick]);
    }
}

#[test]
fn a_stop_falls_on_the_same_step_whether_or_not_the_studio_is_looking() {
    let quick = "run = function(self) for _ = 1, 99 do self.y += 1 self:fire('shot') end end";
    for steps in 200..260 {
        let hashes = [false, true].map(|is_traced| {
            let source = Arc::new(MemorySource::from_iter(files(quick)));
            let mut sim = Sim::start(source, &start()).ok().unwrap();
            sim.trace_call_sites(is_traced);
            let stops = (1..9)
                .map(|script| Stop { tick: 1, script, steps, cause: Cause::Runaway })
                .collect();
            sim.scripts().expect_stops(Stops::Decided(stops));
            sim.step(&TickInput::default());
            assert!(sim.faults().has_errors());
            sim.world().hash()
        });
        assert_eq!(hashes[0], hashes[1], "{steps}");
    }
}

/// The hash of the tick on screen, once the simulation has come to it.
fn hash_at(timeline: &mut Timeline, tick: u32) -> u64 {
    timeline.seek(tick);
    timeline.wants.sim = true;
    for _ in 0..1000 {
        timeline.update(Duration::from_millis(2));
        if let Some(sim) = timeline.sim() {
            return sim.world().hash();
        }
    }
    panic!("it never came to tick {tick}")
}

fn play(timeline: &mut Timeline, ticks: u32) {
    timeline.play_on();
    (0..ticks).for_each(|_| drop(timeline.tick(|_| Controls::default()).unwrap()));
}

#[test]
fn the_studio_repeats_stops_when_it_rewinds_and_records_them() {
    Scripts::set_backstop(CLOCKS);
    let source = Arc::new(MemorySource::from_iter(files("run = function(self) wait(0) LOOP end")));
    let (game, folder) = (OnDisk::new(source, "game", start()), Folder::with(&[]));
    let mut timeline = Timeline::new(game, Watching::default(), Some(folder.path("a.rec")));
    hash_at(&mut timeline, 0);
    play(&mut timeline, 3);
    timeline.edit(Edit::Lua { entity: 2, code: SLOW_LOOP.into() });
    play(&mut timeline, 2);
    let (hash, stops) = (hash_at(&mut timeline, 5), timeline.history().all_stops().to_vec());
    assert_eq!(stops.iter().map(|stop| stop.tick).collect::<Vec<_>>(), [2, 3]);

    hash_at(&mut timeline, 1);
    assert_eq!((hash_at(&mut timeline, 5), timeline.history().all_stops()), (hash, &stops[..]));
    timeline.finish().unwrap();
    let recording = decode(&std::fs::read(folder.path("a.rec")).unwrap()).unwrap();
    let mut verifier = Verifier::new(&recording).unwrap();
    while verifier.step().unwrap().is_some() {}
    assert_eq!(verifier.sim.world().hash(), hash);
}

#[test]
fn a_change_to_the_past_forgets_the_stops_after_it() {
    let stop = |tick| Stop { tick, script: 2, steps: 9, cause: Cause::Runaway };
    let changes: [fn(&mut Recording); 2] =
        [|it| it.cut(1), |it| it.add_edit(2, Edit::Invulnerable(true))];
    for change in changes {
        let mut recording = Recording::new(start());
        for tick in 1..=2 {
            recording.push(TickInput::default());
            recording.add_stops(tick, vec![stop(tick)]);
        }
        change(&mut recording);
        assert_eq!(
            [1, 2].map(|tick| recording.stops(tick)),
            [Stops::Decided(vec![stop(1)]), Stops::Undecided]
        );
    }
}

/// Being paused is the heaviest load of all: the wall clock runs on, and the thread's does not.
#[cfg(unix)]
#[test]
fn a_process_that_gets_little_of_the_cpu_has_no_script_stopped() {
    let finite = "run = function(self)
        local s = ('a'):rep(2^18) local a, b, turns = s .. 'a', s .. 'b', 0
        while a < b and turns < 15000 do turns += 1 end
        game.score = turns
      end";
    let folder = Folder::with(&[]);
    files(finite).iter().for_each(|(path, text)| folder.write(path, text));
    let mut command = crate::support::volley();
    command.current_dir(folder.root()).args("sim scenes/main.ron --ticks 1".split(' '));
    let mut child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let starve = "while kill -STOP $0; do sleep 0.1; kill -CONT $0; sleep 0.002; done 2>/dev/null";
    let mut starver = std::process::Command::new("sh")
        .args(["-c", starve, &child.id().to_string()])
        .spawn()
        .unwrap();
    let printed = std::io::read_to_string(child.stdout.take().unwrap()).unwrap();
    starver.kill().and_then(|()| starver.wait()).unwrap();
    assert!(child.wait().unwrap().success());
    assert_contains(&printed, "score 15000");
}
