//! `volley replay --verify --jumps`.

use volley::internals::replay::{Check, JumpError, Jumps, Recording, Verifier};

use super::*;
use crate::support::{Folder, Ran, assert_contains, shared, volley};

#[test]
fn a_recording_verifies_with_jumps_and_says_what_it_did_without() {
    let (folder, scene) =
        (Folder::with(&[]), repository().join("tests/checkpoints/game/scenes/main.ron"));
    for ticks in ["0", "1", "150"] {
        let mut sim = volley();
        sim.current_dir(folder.root()).arg("sim").arg(&scene);
        Ran::of(sim.args(["--ticks", ticks, "--autopilot", "--record", "a.rec"])).ok();
        let plain = folder.run("replay a.rec --verify --json").ok();
        let jumping = folder.run("replay a.rec --verify --json --jumps 12").ok();
        assert_eq!((jumping.stdout, jumping.stderr), (plain.stdout, plain.stderr));
        assert_contains(&folder.run("replay a.rec --verify --jumps 3").ok().stdout, "with 3 jumps");
    }
    for flags in ["--jumps 3", "--verify --jumps -1", "--verify --jumps 4000000000"] {
        assert_eq!(folder.run(&format!("replay a.rec {flags}")).status, 2, "{flags}");
    }
}

#[test]
fn released_recordings_verify_with_jumps() {
    let Some(folder) = shared("released") else { return };
    for name in ["demo", "spellcards", "cavern"] {
        let file = folder.join(format!("{name}.rec"));
        let ran = Ran::of(volley().arg("replay").arg(file).args(["--verify", "--jumps", "100"]));
        match name {
            // It does so without jumps too: see `released`.
            "cavern" => assert_contains(&ran.stderr, "error: tick 228 is the first that differs"),
            _ => assert_contains(&ran.ok().stdout, "with 100 jumps"),
        }
    }
}

#[test]
fn a_past_that_plays_differently_is_put_down_to_the_jump() {
    let script = "return { update = function(self) self.x += 1 end }";
    let scene = r#"Scene(entities: [(behaviour: (script: "a.lua"))])"#;
    let mut recording = Recording::new(Start::scene("main.ron"));
    recording.files = MemorySource::from_iter([("main.ron", scene), ("scripts/a.lua", script)]);
    let mut sim = Sim::start(Arc::new(recording.files.clone()), &recording.start).ok().unwrap();
    for tick in 1..=200 {
        recording.push(TickInput::default());
        sim.step(&TickInput::default());
        recording.add_check(tick, Check::Hash(sim.world().hash()));
    }
    let mut verifier = Verifier::new(&recording).unwrap();
    let mut jumps = Jumps::new(20, &verifier);
    // No hash shows this state, which each checkpoint takes in and the first pass never plays with.
    let error = loop {
        let run = |verifier: &mut Verifier, code| verifier.sim.scripts().run_console(1, code);
        run(&mut verifier, "self.spoiler = self:task(function() wait(0) wait(0) self.y += 1 end)");
        match jumps.step(&mut verifier) {
            Ok(events) => assert!(events.is_some(), "no jump noticed"),
            Err(error) => break error,
        }
        run(&mut verifier, "self.spoiler:cancel()");
    };
    assert!(matches!(error, JumpError::DiffersAfterJump { .. }), "{error}");
    assert_contains(&error.to_string(), "after going back to tick");
}
