//! Missiles that fly freely are moved in one pass, which also guesses which of them could hit.

use serde_json::Value as Json;

use crate::support::Game;

/// Straight, curving, slowing and homing missiles of both teams, mixed and in long runs.
const STAGE: &str = "return { update = function(self)
    local tick, target = scene.tick, find('target')
    if tick % 9 == 1 then
      local function ring(count, options)
        options.x, options.y, options.count, options.angle = 150, 100, count, tick
        return self:fire('shot', options)
      end
      local leader = ring(70, { turn_rate = 1 })
      ring(70, { from_player = tick % 2 == 0 })
      ring(3, { acceleration = -40, from_player = true })
      ring(3, { homing = 4 })
      ring(3, { homing = 4, target = leader })
      find(leader + 71).missile.turn_rate = 2
    end
    -- Slowly, quickly and by a jump in turn, so that the guess is both right and wrong.
    target.vx = (tick // 10 % 3 == 0 and 1500 or 90) * (target.x > 150 and -1 or 1)
    if tick % 17 == 0 then target.y = 200 - target.y end
  end }";

fn game(more: &str) -> Game {
    let scene = format!(
        r#"Scene(script: "stage.lua",
            prefabs: {{"shot": (missile: (speed: 120, lifetime: 0.8), hitbox: (radius: 3), {more})}},
            entities: [
                (name: "target", team: Player, transform: (x: 90, y: 60), hitbox: (radius: 6),
                 health: (max: 9999), graze: (radius: 12)),
                (name: "monster", team: Monster, transform: (x: 200, y: 120), hitbox: (radius: 6),
                 health: (max: 9999))])"#
    );
    Game::new(&scene, &[("stage.lua", STAGE)])
}

#[test]
fn they_fly_and_hit_exactly_as_those_that_are_moved_later() {
    // A `confine` that never bites sends them through the systems that move everything else.
    let (mut free, mut confined) = (game(""), game("confine: (margin: -1e6)"));
    let state = |game: &mut Game| {
        let mut json = game.run(10).json();
        let entities = json["entities"].as_array_mut().unwrap();
        entities.iter_mut().for_each(|it| drop(it.as_object_mut().unwrap().remove("confine")));
        json["hash"] = Json::Null;
        json
    };
    for round in 0..12 {
        assert!(state(&mut free) == state(&mut confined), "round {round}");
    }
    assert!(
        free.get("target.health.current") < 9950.0 && free.get("monster.health.current") < 9990.0
    );
}
