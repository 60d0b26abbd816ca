//! Checkpoints: a game that goes back or forward plays as one that never has.

mod heap;
mod jumps;
mod timelines;

use std::sync::Arc;

use volley::internals::assets::{MemorySource, Save};
use volley::internals::input::{Cause, Edit, Stop, Stops, TickInput};
use volley::internals::script::DISTRUST_LAYOUT;
use volley::internals::sim::{Sim, Start};
use volley::{CheckpointError, PlayerInput, Simulation};

use crate::support::{Game, repository};

const SCENE: &str = include_str!("game/scenes/main.ron");
const BOSS: &str = include_str!("game/scripts/boss.lua");
const TALLY: &str = include_str!("game/scripts/tally.lua");
const FAN: &str = include_str!("game/scripts/fan.xml");

/// A small game with tasks, a module, random numbers, BulletML and a HUD.
fn start() -> Sim {
    let source = MemorySource::from_iter([
        ("scenes/main.ron", SCENE),
        ("scenes/next.ron", &SCENE.replace("x: 200", "x: 180")),
        ("scripts/boss.lua", BOSS),
        ("scripts/tally.lua", TALLY),
        ("scripts/fan.xml", FAN),
        ("scripts/stage.lua", include_str!("game/scripts/stage.lua")),
        ("scripts/drone.lua", include_str!("game/scripts/drone.lua")),
        ("scripts/late.lua", "return math.random(9)"),
    ]);
    Sim::start(Arc::new(source), &Start::scene("scenes/main.ron"))
        .unwrap_or_else(|stalled| panic!("{}", stalled.faults[0]))
}

fn saving(path: &str, text: &str) -> TickInput {
    let save = Save { path: path.into(), content: Ok(text.as_bytes().into()) };
    TickInput { saves: vec![save], ..TickInput::default() }
}

fn running(code: &str) -> TickInput {
    TickInput { edits: vec![Edit::Lua { entity: 2, code: code.into() }], ..TickInput::default() }
}

/// Runs a tick, and returns all that can be seen of it.
fn step(sim: &mut Sim, input: &TickInput) -> String {
    let events = sim.step(input);
    let (reads, stops) = (sim.take_first_reads(), sim.scripts().take_stops());
    let reads = Vec::from_iter(reads.into_iter().map(|read| read.path));
    format!("{} {:?} {events:?} {reads:?} {stops:?}", sim.to_json(false), sim.world().hud())
}

fn play(sim: &mut Sim, ticks: u32) -> Vec<String> {
    (0..ticks).map(|_| step(sim, &TickInput::default())).collect()
}

#[test]
fn a_simulation_goes_back_and_forward_any_number_of_times() {
    let mut game = Simulation::open(repository().join("scenes/demo.ron")).unwrap();
    let play = |game: &mut Simulation| {
        (0..200).for_each(|_| game.step(&PlayerInput::default().moving(0.1, 0.0).holding("fire")));
        game.to_json()
    };
    let mut moments = Vec::new();
    for _ in 0..3 {
        moments.push((game.checkpoint().unwrap(), game.to_json(), play(&mut game)));
    }
    for index in [1, 0, 2, 2, 0] {
        let (checkpoint, then, later) = &moments[index];
        game.restore(checkpoint).unwrap();
        assert!(game.to_json() == *then && play(&mut game) == *later, "{index}");
    }
}

#[test]
fn another_games_checkpoint_is_refused_and_outlives_its_game() {
    let (mut sim, mut other) = (start(), start());
    let checkpoint = other.checkpoint().unwrap();
    let expected = play(&mut other, 10);
    drop(other);
    assert_eq!(play(&mut sim, 5), expected[..5]);
    assert_eq!(sim.restore(&checkpoint), Err(CheckpointError::AnotherGame));
    assert_eq!(play(&mut sim, 5), expected[5..]);
}

#[test]
fn without_the_layout_checkpoints_are_refused_and_the_game_goes_on() {
    let expected = play(&mut start(), 5);
    DISTRUST_LAYOUT.set(true);
    let mut sim = start();
    assert!(matches!(sim.checkpoint(), Err(CheckpointError::Unsupported(_))));
    assert_eq!(play(&mut sim, 5), expected);
}

#[test]
fn a_save_a_fault_and_a_change_of_scene_are_each_undone_and_redone() {
    let changes = [
        (saving("scripts/boss.lua", &BOSS.replace("SPEED = 1", "SPEED = 2")), "Reloaded"),
        (saving("scripts/boss.lua", "return {"), "boss.lua"),
        (saving("scripts/fan.xml", &FAN.replace("20 +", "50 +")), "Reloaded"),
        (saving("scenes/main.ron", &SCENE.replace("speed: 90", "speed: 9")), "Reloaded"),
        (running("self:task(function() wait(0) error('late') end)"), "late"),
        (running("load_scene('next.ron')"), "SceneLoaded"),
    ];
    let mut sim = start();
    play(&mut sim, 10);
    let (before, unchanged) = (sim.checkpoint().unwrap(), play(&mut sim, 10));
    for (change, sign) in changes {
        sim.restore(&before).unwrap();
        let first = step(&mut sim, &change);
        let (after, changed) = (sim.checkpoint().unwrap(), play(&mut sim, 10));
        crate::support::assert_contains(&(first + &changed.concat()), sign);
        sim.restore(&before).unwrap();
        assert_eq!(play(&mut sim, 10), unchanged);
        sim.restore(&after).unwrap();
        assert_eq!(play(&mut sim, 10), changed);
    }
}

#[test]
fn a_hoarder_is_stopped_on_the_same_tick_after_a_restore() {
    let hoarder = "return { update = function(self) table.insert(self, buffer.create(2^24)) end }";
    let mut game = Game::scripted("", hoarder);
    let checkpoint = game.run(3).sim.checkpoint().unwrap();
    let expected = play(&mut game.sim, 20);
    crate::support::assert_contains(&game.fault().message, "keeps too much memory");
    game.sim.restore(&checkpoint).unwrap();
    assert_eq!(play(&mut game.sim, 20), expected);
}

#[test]
fn checkpoints_share_what_has_not_changed_and_their_sizes_add_up() {
    const KEPT: usize = 8 << 20;
    let script = format!(
        "local kept = buffer.create({KEPT})
        return {{ update = function() buffer.writeu8(kept, scene.tick * 9999, 1) end }}"
    );
    let mut game = Game::scripted("", &script);
    let mut all = vec![game.run(2).sim.checkpoint().unwrap()];
    let alone = all[0].size();
    assert!((KEPT..2 * KEPT + (4 << 20)).contains(&alone), "{alone}");
    all.extend((0..20).map(|_| game.run(1).sim.checkpoint().unwrap()));
    let total: usize = all.iter().map(|checkpoint| checkpoint.size()).sum();
    assert!((alone..2 * alone).contains(&total), "{total}");
}

#[test]
fn tracing_stays_as_it_is_set() {
    let mut sim = start();
    let checkpoint = sim.checkpoint().unwrap();
    sim.trace_call_sites(true);
    sim.restore(&checkpoint).unwrap();
    assert!(sim.world().call_sites().enabled);
}

#[test]
fn a_recorded_stop_falls_on_the_same_step_after_a_restore() {
    let script = "return { update = function(self) for _ = 1, 999 do self.y += 1 end end }";
    let mut game = Game::scripted("", script);
    let checkpoint = game.run(1).sim.checkpoint().unwrap();
    let stopped = |sim: &mut Sim| {
        let stops = (1..9)
            .map(|script| Stop { tick: 2, script, steps: 500, cause: Cause::Runaway })
            .collect();
        sim.scripts().expect_stops(Stops::Decided(stops));
        play(sim, 3)
    };
    let expected = stopped(&mut game.sim);
    crate::support::assert_contains(&game.fault().message, "ran too long");
    game.sim.restore(&checkpoint).unwrap();
    assert_eq!(stopped(&mut game.sim), expected);
}

#[test]
fn a_save_that_is_waiting_to_load_comes_back() {
    let mut sim = start();
    step(&mut sim, &saving("scripts/boss.lua", "return {"));
    let waiting = sim.checkpoint().unwrap();
    let move_on = |sim: &mut Sim| (step(sim, &running("load_scene('next.ron')")), play(sim, 5));
    let expected = move_on(&mut sim);
    step(&mut sim, &saving("scripts/boss.lua", "return {}"));
    move_on(&mut sim);
    sim.restore(&waiting).unwrap();
    assert_eq!(move_on(&mut sim), expected);
}
