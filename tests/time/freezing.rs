use super::*;
use crate::support::assert_contains;

/// The entities, without what says that they are frozen.
fn thawed(game: &Game) -> Json {
    let mut entities = game.entities();
    for entity in entities.as_array_mut().unwrap() {
        entity.as_object_mut().unwrap().remove("frozen");
    }
    entities
}

#[test]
fn freezing_everything_only_puts_the_game_off() {
    // With no ship nothing collides, as a frozen thing still would.
    let start = || {
        let mut game = busy_game("return {}");
        game.console("find('ship').hitbox = nil find('boss').hitbox = nil");
        game
    };
    let (mut usual, mut game) = (start(), start());
    for (playing, frozen) in [(20, 5), (33, 1), (25, 600), (41, 17), (1, 2), (60, 0)] {
        assert!(game.run(playing).entities() == usual.run(playing).entities(), "{playing}");
        game.console("freeze('all', true)").run(frozen);
        assert!(thawed(&game) == usual.entities(), "{playing}");
        game.console("freeze('all', false)");
    }
}

#[test]
fn a_frozen_entity_collides_and_its_handlers_run() {
    let script = "return { update = function(self) self.vy = 60 end,
        on_hit = function(self) print(is_frozen(self), self.y) freeze(self, false) end }";
    let stage = "return { run = function(self) freeze(find('a'), true)
        self:fire('shot', { x = 30, y = 0, angle = math.pi, from_player = true }) end }";
    let mut game = with_stage(stage, script);
    assert_eq!(game.run(20).entity("a")["frozen"], true);
    assert_eq!(game.run(20).printed(), ["true\t0"]);
    assert!(game.get("a.transform.y") > 10.0 && game.get("a.health.current") == 9.0);
}

#[test]
fn a_frozen_missile_hits_what_comes_to_it() {
    let stage = "return { run = function(self)
        self:fire('shot', { x = 100, y = 0, from_player = true }) freeze('shot', true) end }";
    let mut game = with_stage(stage, "return { init = function(self) self.vx = 50 end }");
    game.run(100).expect(&[("a.health.current", 10.0)]);
    game.run(30).expect(&[("a.health.current", 9.0)]);
}

#[test]
fn a_task_that_freezes_its_own_entity_waits_from_the_thaw() {
    let script = "return { run = function(self)
        self:task(function() wait_for('go') print('heard', scene.tick) end)
        wait(0) freeze(self) wait(0.1) print('woke', scene.tick, self.age * 60) end }";
    let stage =
        "return { run = function() wait(0.2) emit('go') wait(0.3) freeze(find('a'), false) end }";
    assert_eq!(with_stage(stage, script).run(60).printed(), ["heard\t31", "woke\t37\t7"]);
}

#[test]
fn freezing_and_thawing_within_a_tick_changes_nothing() {
    let stage = "return { update = function() freeze('all', true) freeze('all', false) end }";
    let (mut usual, mut game) = (busy_game("return {}"), busy_game(stage));
    assert!(game.run(170).entities() == usual.run(170).entities());
}

#[test]
fn a_save_leaves_an_entity_frozen() {
    let script = |step: u32| format!("return {{ update = function(self) self.x += {step} end }}");
    let mut game = with_stage("return {}", &script(1));
    game.run(2).console("freeze(find('a'), true)").save("a.lua", script(10)).run(5);
    game.expect(&[("a.transform.x", 2.0)]).console("freeze(find('a'), false)").run(1);
    game.expect(&[("a.transform.x", 12.0)]);
}

#[test]
fn a_missile_that_is_found_while_frozen_has_stopped_ageing() {
    let stage = "return { run = function(self) self:fire('shot', { x = 99, count = 2 })
        wait(0.5) freeze('shot', true) wait(2)
        local shot = find_all('shot')[1] print(is_frozen(shot), shot.age)
        wait(1) freeze('shot', false) wait(0.25) print(is_frozen(shot), shot.age) end }";
    assert_eq!(with_stage(stage, "return {}").run(230).printed(), ["true\t0.5", "false\t0.75"]);
}

#[test]
fn a_bad_argument_is_named() {
    for (call, named) in [("freeze(3, true)", "`target`"), ("freeze('shot', 1)", "`frozen`")] {
        let stage = format!("return {{ run = function() {call} end }}");
        assert_contains(&with_stage(&stage, "return {}").step(1).fault().to_string(), named);
    }
}
