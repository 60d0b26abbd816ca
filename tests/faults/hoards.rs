//! Who is stopped when scripts keep or take too much memory, and how far it goes first.

use crate::support::{Game, assert_contains};

const MEGABYTE: usize = 1 << 20;
const WALKER: &str = "return { update = function(self) self.x += 1; self.last = {} end }";

/// An entity for each script, named `e0` and running `s0.lua` and so on. Prefab `child` runs `s1.lua`.
fn game(scripts: &[&str]) -> Game {
    let entity = |n| format!(r#"(name: "e{n}", behaviour: (script: "s{n}.lua")),"#);
    let entities: String = (0..scripts.len()).map(entity).collect();
    let scene = format!(
        r#"Scene(prefabs: {{"child": (behaviour: (script: "s1.lua"))}}, entities: [{entities}])"#
    );
    let paths: Vec<_> = (0..scripts.len()).map(|n| format!("s{n}.lua")).collect();
    let files = paths.iter().map(String::as_str).zip(scripts.iter().copied());
    Game::new(&scene, &files.chain([("store.lua", "return {}")]).collect::<Vec<_>>())
}

/// Runs ticks, and returns the most megabytes that Lua held after any.
fn peak(game: &mut Game, ticks: u32) -> usize {
    (0..ticks).map(|_| game.step(1).sim.lua_memory()).max().unwrap() / MEGABYTE
}

#[track_caller]
fn assert_only_stopped(game: &Game, script: usize) {
    let fault = game.fault();
    assert_eq!(fault.file, format!("scripts/s{script}.lua"));
    assert_contains(&fault.message, "keeps too much memory");
}

#[test]
fn a_task_that_hoards_is_stopped_near_the_limit() {
    let pieces = [
        "kept[#kept + 1] = buffer.create(2^24)",
        "for _ = 1, 4000 do kept[#kept + 1] = padding .. #kept end",
        "for _ = 1, 2000 do kept[#kept + 1] = table.create(500, 0) end",
        "for _ = 1, 16 do local b = buffer.create(2^20) self:task(function() wait(99) print(b) end) end",
        "for _ = 1, 16 do local b = buffer.create(2^20) kept[#kept + 1] = coroutine.wrap(function() return b end) end",
    ];
    for piece in pieces {
        let script = format!(
            "return {{ run = function(self)
              local kept, padding = {{}}, ('x'):rep(4000)
              while true do {piece} wait(0) end
            end }}"
        );
        let mut game = game(&[WALKER, &script]);
        assert!((240..=320).contains(&peak(&mut game, 25)), "{piece}");
        assert_only_stopped(&game, 1);
        assert!(game.sim.lua_memory() < 40 * MEGABYTE, "{piece}");
        game.expect(&[("e0.transform.x", 25.0)]);
    }
}

#[test]
fn the_hoarder_is_found_among_three_hundred_scripts() {
    for hoarder in [10, 265] {
        let mut scripts = [WALKER; 300];
        scripts[hoarder] =
            "return { update = function(self) table.insert(self, buffer.create(2^24)) end }";
        assert_only_stopped(game(&scripts).step(25), hoarder);
    }
}

#[test]
fn the_hoarder_is_stopped_and_not_the_script_that_spawned_it() {
    let spawner = "return { update = function() spawn('child') end }";
    let child = "return { run = function() local b = buffer.create(2^24) wait(99) print(b) end }";
    assert_only_stopped(game(&[spawner, child]).step(25), 1);
}

#[test]
fn the_hoarder_is_stopped_and_not_the_script_that_made_the_table() {
    let maker = "return { init = function() require('store').rows = {} for n = 1, 400 do require('store').rows[n] = {} end end }";
    let filler = "local row, at = table.create(2^16, 0), 0
        return { update = function()
          for _ = 1, 16 do at += 1 table.move(row, 1, #row, 1, require('store').rows[at]) end
        end }";
    assert_only_stopped(game(&[maker, filler]).step(24), 1);
}

#[test]
fn what_a_stopped_script_leaves_behind_condemns_no_other() {
    let honest = "return { init = function(self) self.map = buffer.create(2^24) end,
        update = function(self) self.x += 1; self.scratch = buffer.create(2^23) end }";
    let leaker = "return { update = function() table.insert(find('e0'), buffer.create(2^24)) end }";
    let mut game = game(&[honest, leaker]);
    assert_only_stopped(game.step(60), 1);
    game.save("s1.lua", WALKER).run(30).expect(&[("e0.transform.x", 90.0)]);
}

#[test]
fn a_hoarding_task_on_another_entity_ends_with_its_script() {
    let starter = "return { update = function(self)
        self.started = self.started or find('e0'):task(function()
          local kept = {}
          while true do table.insert(kept, buffer.create(2^24)) wait(0) end
        end)
      end }";
    let mut game = game(&[WALKER, starter]);
    assert!(peak(&mut game, 45) <= 320);
    assert_only_stopped(&game, 1);
}

#[test]
fn many_hoarders_together_stay_near_the_limit() {
    let mut scripts =
        ["return { update = function(self) table.insert(self, buffer.create(2^22)) end }"; 21];
    scripts[20] = WALKER;
    let mut game = game(&scripts);
    assert!(peak(&mut game, 15) <= 320);
    assert!(game.faults().len() > 10);
    game.expect(&[("e20.transform.x", 15.0)]);
}

/// Each is within its own limit of work, and the tick's memory runs out inside the runtime.
#[test]
fn scripts_that_together_take_too_much_in_one_tick_are_named() {
    let mut scripts = ["return { update = function(self)
        for n = 1, 160 do self[n] = buffer.create(2^20) end
      end }"; 8];
    scripts[7] = WALKER;
    let mut game = game(&scripts);
    let faults = game.step(1).faults();
    assert!(faults.iter().all(|fault| fault.file.starts_with("scripts/")), "{faults:?}");
    assert_contains(&faults[0].message, "640 MB more in one tick");
    game.step(1).expect(&[("e7.transform.x", 2.0)]);
}

#[test]
fn entities_that_double_are_stopped_by_name() {
    let child = "return { run = function(self)
        self.load = buffer.create(500)
        while true do wait(0) spawn('child') end
      end }";
    let mut game = game(&[WALKER, child]);
    while game.step(1).faults().is_empty() {
        assert!(game.sim.tick() < 25);
    }
    assert_eq!(game.fault().file, "scripts/s1.lua");
    assert_contains(&game.fault().message, "stopped");
    let (population, tick) = (game.sim.world().population(), game.sim.tick());
    assert_eq!(game.step(1).sim.world().population(), population);
    game.expect(&[("e0.transform.x", f64::from(tick + 1))]);
}
