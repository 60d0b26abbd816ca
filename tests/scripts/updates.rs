//! An entity's x, y, vx, vy and age, which lie in its table only while they may be used.

use volley::internals::math::trig;

use crate::support::Game;

const THREE: &str = r#"Scene(prefabs: {"it": (behaviour: (script: "a.lua"))}, entities: [
    (name: "a", prefab: "it"), (name: "b", prefab: "it"), (name: "c", prefab: "it")])"#;

fn three(script: &str) -> Game {
    Game::new(THREE, &[("a.lua", script)])
}

#[test]
fn an_update_reads_and_writes_those_before_it_and_after_it() {
    let mut game = three(
        r#"return { update = function(self)
          self.x = self.x + 1
          if self.id == 2 then
            local before, after = find("a"), find("c")
            print(before.x, after.x, after.age * 60)
            before.x, after.x = before.x + 10, after.x + 100
          end
        end }"#,
    );
    assert_eq!(game.run(2).printed(), ["1\t0\t0", "12\t101\t1"]);
    game.expect(&[("a.transform.x", 22.0), ("b.transform.x", 2.0), ("c.transform.x", 202.0)]);
}

#[test]
fn fields_outlast_a_table_that_grows_and_many_collections() {
    let mut game = three(
        r#"return { update = function(self)
          self.vx = self.vx + 1
          for key = 1, scene.tick % 40 do
            self["own" .. key] = scene.tick % 3 == 0 and string.rep("x", 9000 + key) .. scene.tick or nil
          end
          self.vy = self.age
        end }"#,
    );
    let mut sizes = Vec::new();
    for _ in 0..600 {
        sizes.push(game.run(1).sim.lua_memory());
    }
    assert!(sizes.windows(2).filter(|pair| pair[1] < pair[0] / 2).count() > 3, "{sizes:?}");
    game.expect(&[("c.velocity.vx", 600.0), ("c.velocity.vy", 599.0 / 60.0)]);
}

#[test]
fn those_spawned_in_an_update_run_in_that_tick_however_many() {
    let mut game = three(
        r#"return { update = function(self)
          for _ = 1, self.id == 1 and scene.tick == 2 and 2000 or 0 do spawn("it") end
          self.vx = self.vx + 60
        end }"#,
    );
    game.run(3).expect(&[("a.transform.x", 6.0), ("c.transform.x", 6.0)]);
    assert!(game.all("it")[3..].iter().all(|it| it["velocity"]["vx"] == 120));
    assert_eq!(game.count("entities"), 2003);
}

#[test]
fn a_bad_value_stops_that_entity_alone_and_is_undone() {
    for bad in ["0/0", "1e39", "nil", "'3'", "{}"] {
        let mut game = three(&format!(
            "return {{ update = function(self)
              self.vx, self.vy = self.vx + 1, self.vy + 1
              if self.id == 2 and scene.tick == 3 then self.vx = {bad} end
            end }}"
        ));
        assert!(game.step(5).fault().message.contains("`vx`"), "{}", game.fault());
        game.expect(&[("b.velocity.vx", 2.0), ("b.velocity.vy", 3.0), ("c.velocity.vx", 5.0)]);
    }
}

/// Other systems keep their C library's.
#[cfg(unix)]
#[test]
fn a_script_has_the_engines_sine_and_cosine() {
    let script = r#"return { init = function()
      for angle = 1, 300 do print(string.format("%.17g %.17g", math.sin(angle), math.cos(angle))) end
    end }"#;
    let game = Game::scripted("", script);
    assert_eq!(game.printed().len(), 300);
    for (angle, line) in (1..).zip(game.printed()) {
        let found: Vec<f64> = line.split(' ').map(|it| it.parse().unwrap()).collect();
        assert_eq!(found, [trig::sin(angle.into()), trig::cos(angle.into())]);
    }
}
