//! `path_direction`, as bodies that follow it fare.

use super::{Dice, prints, wall};
use crate::support::Game;

const CHASER: &str = "return { update = function(self)
      local x, y = path_direction(self, find('goal'))
      self.vx, self.vy = x * self.params.speed, y * self.params.speed
    end }";

fn chaser(name: &str, [x, y]: [f32; 2], hitbox: &str, speed: f32) -> String {
    format!(
        r#"(name: "{name}", transform: (x: {x}, y: {y}), physics: (), hitbox: ({hitbox}),
            behaviour: (script: "chaser.lua", params: {{"speed": {speed}}})),"#
    )
}

fn scene(entities: &str, [x, y]: [f32; 2]) -> String {
    let goal = format!(r#"(name: "goal", transform: (x: {x}, y: {y}))"#);
    format!("Scene(size: (400, 400), entities: [{entities} {goal}])")
}

fn chase(entities: &str, goal: [f32; 2]) -> Game {
    Game::new(&scene(entities, goal), &[("chaser.lua", CHASER)])
}

fn gap_to_goal(game: &Game, name: &str) -> f64 {
    let along = |axis| {
        game.get(&format!("{name}.transform.{axis}")) - game.get(&format!("goal.transform.{axis}"))
    };
    along("x").abs().max(along("y").abs())
}

/// A wall from edge to edge, with a door.
fn divided(door: f32) -> String {
    wall("north", [200.0, 0.0, 210.0, 101.3]) + &wall("", [200.0, 101.3 + door, 210.0, 400.0])
}

#[test]
fn a_body_gets_through_any_door_that_it_fits_at_any_speed() {
    for (size, slack) in
        [(20.0, 0.0), (20.0, 0.3), (13.3, 0.0), (13.3, 0.1), (20.0, 2.0), (7.0, 30.0)]
    {
        let hitbox = format!("width: {size}, height: {size}");
        // One comes from the open, and two slide along the wall.
        let starts = [[50.0, 300.0], [200.0 - size / 2.0, 250.0], [200.0 - size / 2.0, 20.0]];
        let bodies: Vec<_> =
            starts.iter().flat_map(|at| [95.0, 233.0, 640.0].map(|speed| (*at, speed))).collect();
        let chasers = (0..)
            .zip(&bodies)
            .map(|(n, (at, speed))| chaser(&format!("c{n}"), *at, &hitbox, *speed));
        let mut game =
            chase(&(divided(size + slack) + &chasers.collect::<String>()), [300.0, 250.0]);
        game.run(360);
        for (n, body) in bodies.iter().enumerate() {
            assert!(
                gap_to_goal(&game, &format!("c{n}")) < 11.0,
                "{size} and {slack}: {body:?} {}",
                game.entity(&format!("c{n}"))
            );
        }
    }
}

#[test]
fn a_body_that_is_too_large_stands_still_until_the_wall_goes() {
    let bodies = chaser("large", [50.0, 300.0], "radius: 10.1", 200.0)
        + &chaser("small", [50.0, 300.0], "radius: 9.9", 200.0);
    let mut game = chase(&(divided(20.0) + &bodies), [300.0, 250.0]);
    game.run(150).expect(&[("large.transform.x", 50.0), ("large.transform.y", 300.0)]);
    assert!(gap_to_goal(&game, "small") < 4.0);
    game.save("main.ron", scene(&(divided(21.0) + &bodies), [300.0, 250.0])).run(150);
    assert!(gap_to_goal(&game, "large") < 4.0);
}

#[test]
fn bodies_cross_a_field_of_boxes_and_slopes() {
    for seed in 0..12 {
        let (mut dice, mut entities) = (Dice::new(seed), String::new());
        for index in 0..16 {
            let (x, y) = (dice.between(60.0, 300.0), dice.between(20.0, 380.0));
            let (width, height) = (dice.between(4.0, 50.0), dice.between(4.0, 50.0));
            entities += &match index % 4 {
                0 => format!(
                    "(solid: (), transform: (x: {x}, y: {y}), hitbox: (points: [(0, 0), ({width}, 9), (7, {})])),",
                    -height
                ),
                _ => wall("", [x, y, x + width, y + height]),
            };
        }
        for n in 0..4 {
            let hitbox =
                format!("width: {}, height: {}", dice.between(2.0, 24.0), dice.between(2.0, 24.0));
            entities +=
                &chaser(&format!("c{n}"), [20.0, dice.between(20.0, 380.0)], &hitbox, 180.0);
        }
        let mut game = chase(&entities, [385.0, 200.0]);
        game.run(220);
        for n in 0..4 {
            assert!(
                gap_to_goal(&game, &format!("c{n}")) < 4.0,
                "seed {seed}: {}",
                game.entity(&format!("c{n}"))
            );
        }
    }
}

#[test]
fn the_way_is_straight_when_it_is_clear_and_follows_changes_on_the_same_tick() {
    let code = "local dot = spawn('dot', { x = 100, y = 100, hitbox = { offset_y = 2 } })
        local function show(target) local x, y = path_direction(dot, target) print(string.format('%.1f %.1f', x, y)) end
        local goal = { x = 400, y = 100 }
        show({ x = 130, y = 140 }) show(dot) show(goal)
        local door = spawn('wall', { x = 200, y = 0, hitbox = { height = 1e6 } })
        show(goal) show({ x = 200, y = 100 }) show({ x = 189, y = 100 }) show(spawn('wall', { x = 100, y = 200 }))
        door.y = -499850 show(goal)
        door:despawn() show(goal)
        dot:despawn() show(goal)";
    let expected = [
        "0.6 0.8", "0.0 0.0", "1.0 0.0", "0.0 0.0", "0.0 0.0", "1.0 0.0", "0.0 1.0", "0.9 0.5",
        "1.0 0.0", "0.0 0.0",
    ];
    assert_eq!(prints("", code), expected);
}

#[test]
fn a_huge_world_costs_no_more_than_a_small_one() {
    let entities = wall("", [500_000.0, 0.0, 500_010.0, 900_000.0])
        + &chaser("a", [100_000.0, 600_000.0], "radius: 5", 100.0)
        + r#"(name: "goal", transform: (x: 900000, y: 600000))"#;
    let scene = format!("Scene(size: (1000000, 1000000), entities: [{entities}])");
    let mut game = Game::new(&scene, &[("chaser.lua", CHASER)]);
    game.run(1).expect(&[("a.velocity.vx", 80.0), ("a.velocity.vy", 60.0)]);
}

/// A far walker goes by a coarser goal than a near one, and must not dither between the two.
#[test]
fn bodies_cross_a_large_map_by_nearly_the_shortest_way() {
    for seed in 0..3 {
        let (mut dice, mut entities) = (Dice::new(seed), String::new());
        for cell in 0..256 {
            let [x, y] =
                [cell % 16, cell / 16].map(|it| it as f32 * 150.0 + dice.between(20.0, 40.0));
            let [width, height] = [[100.0, 12.0], [12.0, 100.0]][dice.below(2)];
            entities += &wall("", [x, y, x + width, y + height]);
        }
        let mut crossing = || [0, 1].map(|_| dice.below(16) as f32 * 150.0 + 5.0);
        let (goal, starts) = (crossing(), [0; 8].map(|_| crossing()));
        for (n, start) in starts.iter().enumerate() {
            entities += &chaser(&format!("c{n}"), *start, "radius: 5", 600.0);
        }
        let scene = scene(&entities, goal).replace("(400, 400)", "(2400, 2400)");
        let mut game = Game::new(&scene, &[("chaser.lua", CHASER)]);
        let distance =
            |at: &[f32; 2]| ((at[0] - goal[0]).powi(2) + (at[1] - goal[1]).powi(2)).sqrt();
        game.run((starts.iter().map(distance).fold(0.0, f32::max) * 1.15 / 10.0) as _);
        for n in 0..starts.len() {
            assert!(gap_to_goal(&game, &format!("c{n}")) < 11.0, "seed {seed}: {n}");
        }
    }
}

#[test]
fn a_solid_that_asks_the_way_is_not_in_its_own() {
    let code = "local a, b = spawn('wall', { x = 50, y = 50 }), spawn('wall', { x = 100, y = 50 })
        print(path_direction(a, { x = 300, y = 50 }))";
    assert_eq!(prints("", code), ["1 0"]);
}

#[test]
fn neither_the_way_nor_its_work_depends_on_what_is_cached() {
    let walls = (0..40).map(|n| [(n * 37 % 340) as f32 + 30.0, (n * 91 % 360) as f32]);
    let walls: String = walls.map(|[x, y]| wall("", [x, y, x + 12.0, y + 25.0])).collect();
    // It counts how many turns of a loop the limit on work has left it.
    let script = "local tally = require('tally')
        return { update = function(self)
          local goal = { x = 390, y = 200 + 3 * scene.tick }
          local x, y = path_direction(self, goal)
          self.vx, self.vy = x * 200, y * 200
          if scene.tick == 9 then
            for _ = 1, 245 do table.move(tally, 1, 1e5, 1) end
            while true do tally.turns += 1 end
          end
        end }";
    let stage = "return { update = function() if scene.tick == 10 then print(require('tally').turns) end end }";
    let body = chaser("a", [10.0, 200.0], "radius: 4", 0.0);
    let scene =
        format!(r#"Scene(script: "stage.lua", size: (400, 400), entities: [{walls} {body}])"#);
    let files =
        [("chaser.lua", script), ("stage.lua", stage), ("tally.lua", "return { turns = 0 }")];
    let mut game = Game::new(&scene, &files);
    let warm = game.run(8).step(2).hash();
    let mut cold = Game::new(&scene, &files);
    let state = cold.run(8).sim.state().clone();
    cold.sim.replace_state(state);
    assert_eq!(cold.step(2).hash(), warm);
    assert_eq!(cold.printed(), game.printed());
    assert_ne!(game.printed()[0], "0");
}

#[test]
fn a_crowd_is_told_what_one_alone_is() {
    let code = "local dot, goal = spawn('dot', { x = 50, y = 300 }), { x = 300, y = 300 }
        local other = spawn('dot', { x = 50, y = 300, hitbox = { radius = 9 } })
        local x, y = path_direction(other, goal)
        for _ = 1, 300 do path_direction(dot, goal) end
        local again_x, again_y = path_direction(other, goal)
        print(x == again_x and y == again_y and y < 0)
        other.hitbox.radius = 11 print(path_direction(other, goal))
        dot:despawn() print(path_direction(dot, goal))";
    let walls = wall("", [200.0, -9.0, 210.0, 100.0]) + &wall("", [200.0, 120.0, 210.0, 9000.0]);
    assert_eq!(prints(&walls, code), ["true", "0 0", "0 0"]);
}

#[test]
fn a_ramp_of_many_polygons_is_one_wall() {
    let code = "for n = 0, 39 do
          local points = { { 0, 0 }, { 16.1 + n * 1e-6, 5.3 }, { 0, 5.3 } }
          spawn('wall', { x = 9e5 + n * 16.1, y = 9e5 + n * 5.3, hitbox = { points = points } })
        end
        local dot = spawn('dot', { x = 9e5 + 500, y = 9e5 + 149, hitbox = { radius = 9 } })
        print(string.format('%.1f %.1f', path_direction(dot, { x = 9e5 + 500, y = 9e5 + 200 })))";
    assert_eq!(prints("", code), ["0.9 0.3"]);
}
