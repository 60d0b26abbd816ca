//! What `spawn` has made does without a table too, if no script holds it.

use super::Twins;

const SCENE: &str = r#"Scene(script: "stage.lua", prefabs: {
    "bee": (team: Monster, tags: ["bee"], hitbox: (radius: 3), health: (max: 2), behaviour: (script: "bee.lua")),
    "shot": (missile: (speed: 300), hitbox: (radius: 2))},
    entities: [(name: "gun", team: Player, transform: (x: 100, y: 100))])"#;

const BEE: &str = "local Bee = { defaults = { turns = 0 } }
function Bee.init(self) self.home, self.x = self.x, self.x + self.params.n / 7 end
function Bee.update(self, dt)
  self.vx, self.vy, self.turns = 60 * math.cos(self.age + self.params.n), self.home - self.x, self.turns + dt
end
function Bee.on_death(self) for key, value in pairs(self) do print(self.id, key, value) end end
return Bee";

fn stage(each_tick: &str) -> String {
    format!(
        "return {{ run = function() local gun = find('gun') while true do
          for n = 1, 500 do spawn('bee', {{ x = n * 0.9, y = 90 + scene.tick * 9.1, params = {{ n = n }} }}) end
          gun:fire('shot', {{ count = 20 }})
          {each_tick}
          wait(0)
        end end }}"
    )
}

fn twins(each_tick: &str) -> Twins {
    Twins::new(SCENE, &[("stage.lua", &stage(each_tick)), ("bee.lua", BEE)])
}

#[test]
fn monsters_that_no_script_holds_have_no_tables() {
    let mut twins = twins("");
    twins.step(20);
    assert_eq!((twins.verdict("bee.lua"), twins.with.faults()), ("a kernel".into(), vec![]));
    assert!(twins.with.count("kills") > 0 && !twins.with.printed().is_empty());
    let (with, without) = (twins.with.sim.lua_memory(), twins.without.sim.lua_memory());
    assert!(with * 3 < without, "{with} bytes with kernels, and {without} without");
}

#[test]
fn every_way_to_reach_them_finds_them_as_they_would_be() {
    for reach in [
        "print(#find_near(100, 100, 40), find_near(100, 100, 40)[1].x)",
        "print(nearest(gun, 'bee').x)",
        "print(raycast(0, 99, 400, 130, { tag = 'bee' }).entity.turns)",
        "print(solid_at(1, 1), find(700).vx)",
        "print(find_all('bee')[600].home) freeze('bee', scene.tick == 3)",
        "print(spawn('bee', { params = { n = 1 } }).x, select(2, pcall(spawn, 'bee', { params = { n = 2 } })).x)",
    ] {
        let mut twins = twins(&format!("if scene.tick >= 3 then {reach} end"));
        assert!(!twins.step(6).with.printed().is_empty(), "{reach}");
        assert_eq!(twins.with.faults(), [], "{reach}");
    }
}

#[test]
fn a_run_that_starts_over_takes_them_back() {
    let mut twins = twins("");
    twins.step(4).both(|game| _ = game.save("stage.lua", stage("print('new')"))).step(1);
    assert!(twins.with.count("entities") < 1200);
    twins.both(|game| _ = game.save("bee.lua", BEE.replace("60", "70"))).step(3);
}

#[test]
fn a_checkpoint_brings_them_back() {
    let mut twins = twins("");
    let saved = twins.step(3).with.sim.checkpoint().unwrap();
    let later = twins.step(5).with.hash();
    twins.with.sim.restore(&saved).unwrap();
    twins.with.step(5);
    assert_eq!(twins.with.hash(), later);
}
