//! `find_near`, `overlapping`, `solid_at`, `raycast`, `nearest`, and an entity's name and prefab.

use volley::internals::script::DISTRUST_LAYOUT;

use super::{PREFABS, prints, staged, wall};
use crate::support::{Game, assert_contains};

fn churning(seed: u32) -> Game {
    let scene = format!(
        r#"Scene(seed: {seed}, script: "stage.lua", prefabs: {{
            "mover": (behaviour: (script: "mover.lua")),
            "sleeper": (behaviour: (script: "sleeper.lua")),
            "plain": (),
            "wall": (solid: ()),
            "shot": (missile: (speed: 0, lifetime: 9, through_solids: true), hitbox: (radius: 2), tags: ["red"]),
        }})"#
    );
    let stage = "local churn = require('churn')
        return { run = function(self)
          for _ = 1, 120 do churn.add(self) end
          for _ = 1, 12 do for _ = 1, 10 do churn.act(self) end wait(0) end
          print(churn.checks, churn.found)
        end }";
    let mover = "return { update = require('churn').act }";
    let sleeper =
        "return { run = function(self) while true do wait(0) require('churn').act(self) end end }";
    let churn = include_str!("churn.lua");
    let files = [
        ("stage.lua", stage),
        ("mover.lua", mover),
        ("sleeper.lua", sleeper),
        ("churn.lua", churn),
    ];
    Game::new(&scene, &files)
}

#[test]
fn every_query_agrees_with_a_search_of_everything_while_scripts_change_the_world() {
    for seed in 0..8 {
        DISTRUST_LAYOUT.set(seed == 7);
        let mut game = churning(seed);
        let counts: Vec<u32> =
            game.run(14).printed()[0].split_whitespace().map(|it| it.parse().unwrap()).collect();
        assert!(counts[0] > 100 && counts[1] > 200, "{counts:?}");
    }
    DISTRUST_LAYOUT.set(false);
}

#[test]
fn queries_play_the_same_after_a_checkpoint_and_while_the_studio_looks() {
    let mut game = churning(9);
    let checkpoint = game.run(4).sim.checkpoint().unwrap();
    let hash = game.run(10).hash();
    game.sim.restore(&checkpoint).unwrap();
    assert!(game.sim.query_log().of(0).is_none());
    game.sim.log_queries(true);
    assert_eq!(game.run(10).hash(), hash);
    assert!(game.sim.query_log().of(0).is_some());
    assert_eq!(game.printed()[0], game.printed()[1]);
}

#[test]
fn nearest_sees_the_moves_of_the_same_tick_and_among_few_rounds_none() {
    let code = "local own = spawn('wall', { x = 0, y = 0 })
        for count = 3, 30, 27 do
          local far = {}
          for n = 1, count do
            far[n] = spawn('dot', { x = 100 + n, y = 0, behaviour = n > 1 and { script = 'idle.lua' } or nil })
          end
          wait(0)
          far[3].x = 50.1 print(nearest(own, 'dot') == far[3], count > 3 or far[3].x == 50.1)
          far[1].x = 40 print(nearest(own, 'dot') == far[1])
          far[3].x = 30 print(nearest(own, 'dot') == far[3])
          for _, dot in far do dot:despawn() end
        end";
    let mut game = Game::new(
        &format!(r#"Scene(script: "stage.lua", prefabs: {{{PREFABS}}})"#),
        &[
            ("stage.lua", &format!("return {{ run = function() {code} end }}")),
            ("idle.lua", "return { update = function() end }"),
        ],
    );
    assert_eq!(game.run(4).printed(), ["true\ttrue", "true", "true"].repeat(2));
}

#[test]
fn a_ray_gives_the_point_the_normal_and_the_distance() {
    let walls = wall("east", [100.0, 0.0, 120.0, 200.0])
        + r#"(name: "post", solid: (), transform: (x: 50, y: 300), hitbox: (radius: 10)),
            (name: "ramp", solid: (), transform: (x: 300, y: 300), hitbox: (points: [(0, 0), (40, -30), (40, 0)])),
            (name: "ghost", solid: (), transform: (x: 50, y: 50), hitbox: (radius: 9, is_trigger: true)),
            (name: "ledge", solid: (one_way: true), transform: (x: 500, y: 100), hitbox: (width: 50, height: 10)),"#;
    let code = "local function show(...)
          local it = raycast(...)
          print(it and string.format('%s %g %g %g %g %g', it.entity.name, it.x, it.y, it.normal_x, it.normal_y, it.distance))
        end
        show(10, 50, 1e30, 50) show(10, 50, 100, 50) show(100, 50, 0, 50) show(110, 50, 110, 60)
        show(50, 250, 50, 400) show(320, 200, 320, 400)
        show(500, 0, 500, 200) show(500, 200, 500, 0) show(400, 100, 600, 100)";
    let expected = [
        "east 100 50 -1 0 90",
        "nil",
        "nil",
        "east 110 50 0 -1 0",
        "post 50 290 0 -1 40",
        "ramp 320 285 -0.6 -0.8 85",
        "ledge 500 95 0 -1 95",
        "nil",
        "nil",
    ];
    assert_eq!(prints(&walls, code), expected);
}

#[test]
fn a_ray_runs_along_a_wall_but_not_through_a_seam() {
    let walls = wall("a", [100.0, 0.0, 120.0, 50.0])
        + &wall("b", [110.0, 50.0, 130.0, 100.0])
        + &wall("c", [130.0, 100.0, 150.0, 120.0]);
    let code =
        "print(raycast(0, 0, 200, 0), raycast(0, 50, 200, 50).x, raycast(120, 110, 140, 90).x)
        print(raycast(110, 50, 90, 70), solid_at(115, 50).name, solid_at(99.99, 20))";
    assert_eq!(prints(&walls, code), ["nil 110 130", "nil a nil"]);
}

#[test]
fn a_bad_argument_is_an_error_that_names_it() {
    for (call, message) in [
        ("find_near(0/0, 0, 5)", "`x` of `find_near` must be a finite number"),
        ("find_near(0, 0)", "`radius` of `find_near`"),
        ("find_near(0, 0, -1)", "`radius` of `find_near` must be 0 or more, not -1"),
        ("find_near(0, 0, 5, 'dot')", "`options` of `find_near` must be a table"),
        ("find_near(0, 0, 5, { limt = 1 })", "did you mean `limit`"),
        ("find_near(0, 0, 5, { limit = 1.5 })", "`limit` of `find_near`"),
        ("find_near(0, 0, 5, { tag = 1 })", "`tag` of `find_near`"),
        ("find_near(0, 0, 5, { except = 1 })", "`except` of `find_near` must be an entity"),
        ("overlapping({}, 'dot')", "`entity` of `overlapping` must be an entity"),
        ("overlapping(self)", "`tag` of `overlapping`"),
        ("solid_at(1, math.huge)", "`y` of `solid_at`"),
        ("raycast(0, 0, 1e39, 0)", "`x2` of `raycast`"),
        ("raycast(0, 0, 1, 0, self)", "`options` of `raycast`"),
        ("raycast(0, 0, 1, 0, { limit = 1 })", "`raycast` option"),
        ("path_direction({}, self)", "`entity` of `path_direction`"),
        ("path_direction(self, nil)", "`target` of `path_direction`"),
        ("path_direction(self, { 1, 2 })", "`target.x` of `path_direction`"),
        ("tile_at(0, 0, 'floor')", "needs a scene whose `map` has a tile layer"),
        ("find_near(0, 0, 5, { tag = 'dott' })", "did you mean `dot`"),
    ] {
        let faults = staged("", &format!("\n{call}")).step(1).faults();
        let fault = faults.first().expect(call);
        assert_contains(&fault.message, message);
        assert_eq!(fault.line, 2, "{call}");
    }
}

/// The limit is 25 million, which any of these would pass by looking at everything.
#[test]
fn a_crowd_that_moves_and_asks_stays_within_the_limit_on_work() {
    let scene = r#"Scene(script: "stage.lua", prefabs: {
        "ant": (tags: ["ant"], hitbox: (radius: 2), behaviour: (script: "ant.lua"))})"#;
    let stage = "return { init = function() for n = 1, 6000 do spawn('ant', { x = n, y = n % 50 }) end end }";
    let ant = "return { update = function(self)
          self.x += 7
          local near = find_near(self.x, self.y, math.huge, { limit = 2 })
          assert(near[1].x == self.x and near[2].x > 0 and nearest(self, 'ant'))
        end }";
    Game::new(scene, &[("stage.lua", stage), ("ant.lua", ant)]).run(2);
}

#[test]
fn what_a_query_finds_counts_toward_the_limit_on_work() {
    let code = "for n = 1, 3000 do spawn('dot', { x = n % 2 }) end
        local own = spawn('wall', { x = 13.6, y = 13.6 })
        for turn = 1, 1e9 do overlapping(own, 'dot') assert(turn < 5000) end";
    assert_contains(&staged("", code).step(1).fault().message, "ran too long");
}

#[test]
fn an_entity_knows_its_name_and_prefab_even_once_it_has_gone() {
    let code = "local a, b, c = find('a'), spawn('dot', { name = 'b' }), find(2)
        print(a.name, a.prefab, b.name, b.prefab, c.name, c.prefab, self.name)
        local row = { name = b.name, prefab = b.prefab }
        row.name = a.name
        b:despawn() wait(0) wait(0) print(b.name, b.prefab, row.name, row.prefab)";
    let mut game = staged(r#"(name: "a", prefab: "wall"), ()"#, code);
    assert_eq!(game.run(4).printed(), ["a\twall\tb\tdot\tnil\tnil\tnil", "b\tdot\ta\tdot"]);
}

#[test]
fn a_scripts_own_name_hides_the_engines() {
    for (script, printed) in [
        (
            "return { defaults = { name = 'own' }, init = function(self) print(self.name) end }",
            "own",
        ),
        (
            "return { init = function(self) self.name = self.name or 'own' print(self.name) end }",
            "own",
        ),
        ("return { init = function(e) print(e.name)\n e.name, e.age2 = 1, 2 end }", "nil"),
        ("return { init = function(self) print(self.name)\n self['name'] = 1 end }", "nil"),
        ("return { init = function(self) print(self.name) self.prefab = 1 end }", "a"),
        ("return { init = function(self) local t = { self.name, n = 1 } print(t[1]) end }", "a"),
        ("return { init = function(self) print(self.name == 'a') end }", "true"),
    ] {
        assert_eq!(Game::scripted("", script).run(1).printed(), [printed], "{script}");
    }
}
