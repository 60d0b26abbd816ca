//! Wanders at random over a tree of timelines, and compares them with games that never go back.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::*;

/// Each turn counts for a third of the work that is allowed, and moves the boss.
const RUNAWAY: &str = "local text, part = ('a'):rep(2^20), ('a'):rep(2^10)
    while true do self.y += 1 string.find(text, part, 1, true) end";

fn inputs() -> Vec<TickInput> {
    let field = Edit::Field {
        entity: 2,
        component: "health".into(),
        field: "current".into(),
        value: volley::internals::schema::Value::Number(7.0),
    };
    vec![
        TickInput::default(),
        PlayerInput::default().moving(1.0, -1.0).holding("fire").into(),
        TickInput { edits: vec![field, Edit::Invulnerable(true)], ..TickInput::default() },
        saving("scripts/boss.lua", BOSS),
        saving("scripts/boss.lua", &BOSS.replace("SPEED = 1", "SPEED = 2")),
        saving("scripts/boss.lua", "return { update = function(self) self.x = hud.txet() end }"),
        saving("scripts/boss.lua", "return { update = "),
        saving("scripts/boss.lua", &format!("return {{ update = function(self) {RUNAWAY} end }}")),
        saving("scripts/tally.lua", &TALLY.replace("counter()", "-counter()")),
        saving("scripts/fan.xml", &FAN.replace("20 +", "50 +")),
        saving("scenes/main.ron", &SCENE.replace("speed: 90", "speed: 40")),
        saving("scenes/main.ron", "Scene("),
        running("game.score += require('late')"),
        running("print(pcall(spawn, 'nothing'), pcall(hud.text, {}), pcall(find_all, print))"),
        running("for n = 1, 300 do spawn('drone', { x = n }) end"),
        running("load_scene('next.ron')"),
        running("load_scene('main.ron')"),
        running(RUNAWAY),
    ]
}

/// Returns all that was seen.
fn wander(seed: u64, moves: u32) -> String {
    let (inputs, mut random, mut sim) = (inputs(), Pcg64Mcg::seed_from_u64(seed), start());
    // A timeline is the inputs so far.
    let (mut timeline, mut seen) = (Vec::new(), BTreeMap::<Vec<usize>, String>::new());
    let mut saved = vec![(sim.checkpoint().unwrap(), timeline.clone(), sim.lua_memory())];
    for _ in 0..moves {
        match random.random_range(0..10) {
            0..5 => {
                for index in 0..random.random_range(1..6) {
                    timeline
                        .push(random.random_range(0..if index == 0 { inputs.len() } else { 2 }));
                    let now = step(&mut sim, &inputs[timeline[timeline.len() - 1]]);
                    let first = seen.entry(timeline.clone()).or_insert_with(|| now.clone());
                    assert_eq!(now, *first, "seed {seed}, again through {timeline:?}");
                }
            }
            5..8 => {
                saved.push((sim.checkpoint().unwrap(), timeline.clone(), sim.lua_memory()));
                if saved.len() > 5 {
                    saved.remove(random.random_range(0..5));
                }
            }
            _ => {
                let (checkpoint, then, bytes) = &saved[random.random_range(0..saved.len())];
                sim.restore(checkpoint).unwrap();
                assert_eq!((sim.tick() as usize, sim.lua_memory()), (then.len(), *bytes));
                timeline.clone_from(then);
            }
        }
    }
    if seed.is_multiple_of(2) {
        drop((sim, saved))
    } else {
        drop((saved, sim))
    }

    let is_end = |it: &&Vec<usize>| !seen.keys().any(|other| other != *it && other.starts_with(it));
    for timeline in seen.keys().filter(is_end) {
        let mut straight = start();
        for (tick, input) in timeline.iter().enumerate() {
            let so_far = &timeline[..=tick];
            assert_eq!(
                step(&mut straight, &inputs[*input]),
                seen[so_far],
                "seed {seed}, {so_far:?}"
            );
        }
    }
    seen.into_values().collect()
}

#[test]
fn every_timeline_is_that_of_a_straight_run() {
    let seen: String = (0..6).map(|seed| wander(seed, 50)).collect();
    for sign in ["Reloaded", "SceneLoaded", "ran too long", "did you mean", "late.lua", "tally"] {
        assert!(seen.contains(sign), "no timeline has {sign:?}");
    }
}

/// Small enough for valgrind.
#[test]
fn one_short_walk() {
    assert!(wander(1, 30).contains("SceneLoaded"));
}
