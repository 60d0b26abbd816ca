//! The same files, seed and input give the same hash on every tick.

use volley::internals::platform::game::Game as Files;
use volley::internals::sim::{Autopilot, Sim};

use crate::support::{Folder, Game, Ran, repository, volley};

fn hashes(ran: Ran) -> Vec<String> {
    ran.ok().json_lines().iter().map(|line| line["hash"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_demo_has_the_same_hashes_in_two_processes_and_after_a_restart() {
    const TICKS: u32 = 2400;
    let scene = repository().join("scenes/demo.ron");
    let flags = ["--autopilot", "--every", "1", "--no-entities", "--ticks", &TICKS.to_string()];
    let in_a_process = || hashes(Ran::of(volley().arg("sim").arg(&scene).args(flags)));
    let files = Files::at(&scene).unwrap();
    let in_this_one = |tracing: bool| -> Vec<String> {
        let Ok(mut sim) = Sim::start(files.source.clone(), &files.start) else {
            panic!("the demo is broken")
        };
        sim.trace_call_sites(tracing);
        let tick = |_| {
            let input = Autopilot::input(&sim.world(), 1);
            sim.step(&input.into());
            format!("{:016x}", sim.world().hash())
        };
        (0..TICKS).map(tick).collect()
    };
    let expected = in_a_process();
    assert_eq!(expected.len(), TICKS as usize);
    assert!(
        [in_a_process(), in_this_one(false), in_this_one(true)].iter().all(|run| *run == expected)
    );
}

fn same_in_every_process(script: &str) {
    let scene = r#"Scene(prefabs: {"thing": ()}, entities: [(behaviour: (script: "a.lua"))])"#;
    let folder = Folder::with(&[("main.ron", scene), ("scripts/a.lua", script)]);
    let run = || hashes(folder.run("sim main.ron --ticks 600 --every 100 --no-entities"));
    let expected = run();
    (0..3).for_each(|_| assert_eq!(run(), expected));
}

#[test]
fn garbage_and_deleted_keys_do_not_change_the_order_of_pairs() {
    same_in_every_process(
        "local set, marks = {}, {}
        return { update = function(self)
          for n = 1, 300 do self.junk = { n, tostring(n * self.age) }; marks[self.junk] = n % 3 == 0 or nil end
          if scene.tick % 50 == 0 then marks = {} end
          for _ = 1, 20 do set['k' .. math.random(60)] = math.random() < 0.5 and math.random(9) or nil end
          for _, value in pairs(set) do self.vx = (self.vx * 3 + value) % 101 end
        end }",
    );
}

#[test]
fn pairs_over_entities_goes_by_id() {
    same_in_every_process(
        "local set = {}
        return { update = function(self)
          set[spawn('thing')] = true
          for thing in pairs(set) do
            self.vx = (self.vx * 3 + thing.id) % 101
            if math.random() < 0.05 then set[thing] = nil end
          end
        end }",
    );
}

#[test]
fn tables_and_functions_as_keys_have_one_order() {
    same_in_every_process(
        "local set = {}
        return { update = function(self)
          local tick = scene.tick
          set[{}], set[function() return tick end], set['k' .. tick % 40] = tick, tick * 2, tick * 3
          for key, value in set do
            self.vx = (self.vx * 3 + value) % 101
            if math.random() < 0.1 then set[key] = nil end
          end
        end }",
    );
}

#[test]
fn the_hash_follows_the_world_and_not_luas_state() {
    let hash = |more: &str, code: &str| {
        Game::scripted(more, &format!("return {{ update = function(self) {code} end }}"))
            .run(2)
            .hash()
    };
    assert_eq!(hash("", "self.note = 1"), hash("", ""));
    for different in [
        hash("", "self.vx = 1e-9"),
        hash("score: 0", ""),
        hash("", "game.lives = 1"),
        hash("", "spawn('thing'):despawn()"),
    ] {
        assert_ne!(different, hash("", ""));
    }
}

#[test]
fn the_number_of_threads_does_not_change_the_hash() {
    let scene = r#"Scene(script: "a.lua", prefabs: {"shot": (missile: (speed: 600, lifetime: 0.25, turn_rate: 1), hitbox: (radius: 2))},
        entities: [(player: (), transform: (x: 60), hitbox: (radius: 9), health: (max: 1e9), graze: ())])"#;
    let script = "return { update = function(self) self:fire('shot', { count = 7000, angle = self.age }) end }";
    let folder = Folder::with(&[("main.ron", scene), ("scripts/a.lua", script)]);
    let with_threads = |threads: &str| {
        let mut command = volley();
        command.current_dir(folder.root()).env("RAYON_NUM_THREADS", threads);
        Ran::of(command.args(["sim", "main.ron", "--ticks", "20", "--json", "--no-entities"]))
            .ok()
            .json()
    };
    let alone = with_threads("1");
    assert!(
        alone["counts"]["missiles"].as_u64() > Some(80_000)
            && alone["counts"]["hits"].as_u64() > Some(0)
    );
    assert_eq!(with_threads("3"), alone);
}
