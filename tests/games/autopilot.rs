use volley::internals::sim::Autopilot;

use crate::support::Game;

const JUMPER: &str = r#"return { update = function(self)
  if input.pressed("jump") and self.physics.on_floor then self.vy = -620 end
end }"#;

fn play(game: &mut Game, ticks: u32) {
    for _ in 0..ticks {
        let input = Autopilot::input(&game.sim.world(), 1);
        game.input = input;
        game.run(1);
    }
}

/// Two floors, the first ending at 200 and the second this much further on.
fn over_a_gap(gap: u32) -> Game {
    let scene = format!(
        r#"Scene(gravity: (0, 1800), prefabs: {{"floor": (solid: (), hitbox: (width: 200, height: 20))}},
        entities: [
            (name: "a", player: (), physics: (), hitbox: (width: 16, height: 32), transform: (x: 50, y: 274),
             behaviour: (script: "a.lua")),
            (prefab: "floor", transform: (x: 100, y: 300)), (prefab: "floor", transform: (x: {}, y: 300))])"#,
        300 + gap
    );
    let mut game = Game::new(&scene, &[("a.lua", JUMPER)]);
    play(&mut game, 180);
    game
}

#[test]
fn it_jumps_a_gap_that_it_can_and_waits_at_one_that_it_cannot() {
    assert!(over_a_gap(90).expect(&[("a.transform.y", 274.0)]).get("a.transform.x") > 400.0);
    assert!(over_a_gap(300).expect(&[("a.transform.y", 274.0)]).get("a.transform.x") < 210.0);
}

#[test]
fn it_steps_out_of_a_lasers_warning() {
    let scene = r#"Scene(entities: [
        (name: "a", player: (), health: (max: 5), hitbox: (radius: 8), transform: (x: 163, y: 270)),
        (missile: (), laser: (warning: 0.5), hitbox: (radius: 8, length: 900), transform: (y: 270))])"#;
    let mut game = Game::new(scene, &[]);
    play(&mut game, 90);
    game.expect(&[("a.health.current", 5.0)]);
}

#[test]
fn it_dodges_a_shot_that_would_hit_an_idle_player() {
    let scene = r#"Scene(entities: [
        (name: "a", player: (), health: (max: 5), hitbox: (radius: 8), transform: (x: 163, y: 270)),
        (missile: (speed: 300, dir_x: -1), hitbox: (radius: 8), transform: (x: 400, y: 270))])"#;
    Game::new(scene, &[]).run(90).expect(&[("a.health.current", 4.0)]);
    let mut game = Game::new(scene, &[]);
    play(&mut game, 90);
    game.expect(&[("a.health.current", 5.0)]);
}
