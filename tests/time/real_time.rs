use super::*;

/// A stage in real time that stops the world, and then does this.
fn over_a_stopped_world(run: &str) -> String {
    format!(
        "return {{ real_time = true, run = function(self) game.time_scale = 0 wait(0.1) {run} end }}"
    )
}

#[test]
fn its_update_tasks_age_and_phases_go_by_ticks() {
    let script = "return { real_time = true, defaults = { updates = 0 },
        update = function(self) self.updates += 1 self.x += 1 end,
        phases = {
          { name = 'one', seconds = 0.5, run = function(self)
              self:task(function() wait(0.25) print(scene.tick, self.age, self.updates) end)
          end },
          { name = 'two', run = function(self) wait_until(0.75) print(scene.tick, self.age) end },
        } }";
    for scale in ["0", "0.3", "1"] {
        let mut game = with_stage("return {}", script);
        game.console(&format!("game.time_scale = {scale}")).run(50);
        assert_eq!(game.printed(), ["16\t0.25\t15", "46\t0.75"], "{scale}");
        game.expect(&[("a.transform.x", 50.0)]);
    }
}

#[test]
fn one_that_is_spawned_on_a_skipped_tick_starts_on_it() {
    let script = "return { real_time = true, update = function(self)
        if self.id > 1 then print(scene.tick, self.age * 60) end end }";
    let mut game = with_stage(&over_a_stopped_world("spawn('other')"), script);
    assert_eq!(game.run(8).printed(), ["7\t0", "8\t1"]);
}

#[test]
fn what_it_spawns_or_fires_waits_for_the_world() {
    let script = "return { init = function(self) print('init', self.id) end,
        run = function(self) print('run', self.id, self.age, scene.tick) end }";
    let stage = over_a_stopped_world(
        "spawn('other') self:fire('shot', { x = 300, y = 100, angle = 0 }) wait(1) game.time_scale = 1",
    );
    let mut game = with_stage(&stage, script);
    assert_eq!(game.run(67).all("shot")[0]["transform"]["x"], 300.0);
    assert_eq!(game.run(59).all("shot")[0]["transform"]["x"], 359.0);
    assert_eq!(game.printed(), ["init\t1", "run\t1\t0\t1", "init\t2", "run\t2\t0\t68"]);
    assert!(game.run(1).all("shot").is_empty());
}

#[test]
fn what_it_hurts_or_removes_is_seen_to_at_once() {
    let script = "return { on_death = function() print('died', scene.tick) end }";
    let stage = over_a_stopped_world("damage(find('a'), 10) spawn('other'):despawn()");
    let mut game = with_stage(&stage, script);
    assert_eq!(game.run(7).printed(), ["died\t7"]);
    assert_eq!(game.count("entities"), 0);
}

#[test]
fn an_event_is_heard_at_once_and_wakes_a_task_on_the_next_step() {
    let script = "return { on_event = function(_, name) print(name, scene.tick) end,
        run = function() print(wait_for('chosen'), scene.tick) end }";
    let stage = over_a_stopped_world("emit('chosen', 'sword') wait(0.1) game.time_scale = 1");
    assert_eq!(with_stage(&stage, script).run(20).printed(), ["chosen\t7", "sword\t14"]);
}

#[test]
fn a_save_over_a_stopped_world_can_change_which_time_a_script_keeps() {
    let script = |real_time: bool| {
        format!(
            "return {{ real_time = {real_time}, update = function(self) self.x += 1 end,
               init = function(self) self:task(function() wait(0.5) print(scene.tick, self.age) end) end }}"
        )
    };
    let mut game = with_stage(&over_a_stopped_world(""), &script(false));
    game.run(100).save("a.lua", script(true)).run(30);
    assert_eq!(game.printed(), ["130\t0.5"]);
    game.save("a.lua", script(false)).run(30).expect(&[("a.transform.x", 31.0)]);
}

#[test]
fn a_run_that_starts_over_gives_back_the_scale_that_it_set() {
    let stage = |seconds: u32| {
        format!(
            "return {{ real_time = true, run = function() wait({seconds})
               game.time_scale = 0.25 game.time_scale = 0 wait_for('chosen') end }}"
        )
    };
    let mut game = with_stage(&stage(0), "return {}");
    game.console("game.time_scale = 0.5").run(5);
    assert_eq!(game.sim.world().game().time_scale, 0.0);
    assert_eq!(game.save("stage.lua", stage(9)).run(1).sim.world().game().time_scale, 0.5);
}

#[test]
fn a_scripts_own_use_of_the_name_is_left_alone() {
    let script = "local a = {} function a:real_time() return 4 end
        function a:update() self.x = self:real_time() end return a";
    with_stage("return {}", script).run(1).expect(&[("a.transform.x", 4.0)]);
}
