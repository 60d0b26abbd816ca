//! Random scripts, each run by entities with tables and by fired missiles. `VOLLEY_CASES` says how
//! many, and `VOLLEY_FIRST_CASE` from which.

use volley::internals::script::BASELINE_VECTORS;

use super::Twins;
use super::writer::{TOOLS, Writer};

const CASES_IN_CI: u64 = 2000;
const CASES_PER_GAME: u64 = 20;
const TICKS: u32 = 8;

/// It moves in its own `update`, so reading its position has an effect.
const BOSS: &str = "return { defaults = { level = 1 },
  update = function(self) self.vx = 10 * math.cos(self.age * 9) self.level += 0.125 end }";

const STAGE: &str = r#"
local tools = require("tools")
local Stage = {}
function Stage.run(self)
  local post, first = find("post"), nil
  for case = 0, CASES - 1 do require("case" .. case).meet() end
  for round = 1, 3 do
    for case = 0, CASES - 1 do
      for n = 1, 2 do
        local made = spawn("walker" .. case, { x = 30 * n + case, y = 9.1 * round, vy = n - 2, params = { p = n * round - 2 } })
        first = first or made.id
        made.target = case % 5 == 0 and post or nil
      end
      spawn("walker" .. case, { x = case, vx = round, params = round == 2 and { p = 0.5 } or nil })
      local params = case % 2 == 0 and { p = round / 3, kind = round == 2 and "rare" or "wild" } or nil
      post:fire("shot" .. case, { count = round == 1 and 9 or 2, angle = round, params = params })
    end
    if round == 2 then wait(0) end
  end
  wait(3 / 60)
  for id = first, first + 30 * CASES, 7 do tools.look(id) end
  wait(3 / 60)
  for id = first, first + 30 * CASES do tools.look(id) end
  print(math.random())
end
return Stage
"#;

fn setting(name: &str) -> Option<u64> {
    Some(std::env::var(name).ok()?.parse().expect("it must be a whole number"))
}

/// Returns the calls that kernels stood for, and those that Luau ran.
fn play(game: u64) -> (u64, u64) {
    let mut writer = Writer::new(game);
    let cases = Vec::from_iter(
        (0..CASES_PER_GAME).map(|case| (format!("case{case}.lua"), writer.script())),
    );
    let prefabs = (0..CASES_PER_GAME).map(|case| {
        let prefab = |flies: bool| {
            let missile = if flies { "missile: (speed: 50, lifetime: 9)," } else { "" };
            let params = format!(r#""p": 5, "kind": "calm", "shot": "shot{case}", "flies": {flies}"#);
            format!(r#"({missile} health: (max: 7), sprite: (), behaviour: (script: "case{case}.lua", params: {{{params}}}))"#)
        };
        format!(r#""walker{case}": {}, "shot{case}": {},"#, prefab(case % 4 == 1), prefab(true))
    });
    let scene = format!(
        r#"Scene(script: "stage.lua", prefabs: {{{}}}, entities: [
            (name: "boss", tags: ["hero"], transform: (x: 300, y: 200), behaviour: (script: "boss.lua")),
            (name: "post", transform: (x: 100, y: 100)), (player: (), tags: ["hero"], transform: (x: 50, y: 400))])"#,
        String::from_iter(prefabs)
    );
    let stage = STAGE.replace("CASES", &CASES_PER_GAME.to_string());
    let mut files = vec![("stage.lua", &*stage), ("boss.lua", BOSS), ("tools.lua", TOOLS)];
    files.extend(cases.iter().map(|(path, text)| (&**path, &**text)));

    BASELINE_VECTORS.set(game % 4 == 3);
    let mut twins = Twins::new(&scene, &files);
    assert!(twins.with.sim.started_whole(), "{}", twins.with.faults()[0]);
    let mut played = twins.try_step(3);
    if writer.below(4) == 0 {
        let text = writer.script().replace("local boss, post\n", "local boss, post = nil, nil\n");
        twins.both(|game| _ = game.save("case1.lua", &text));
    }
    played = played.and_then(|()| twins.try_step(TICKS - 3));
    if let Err(difference) = played {
        let folder = tempfile::tempdir().unwrap().keep();
        std::fs::create_dir(folder.join("scripts")).unwrap();
        files.iter().for_each(|(path, text)| {
            std::fs::write(folder.join("scripts").join(path), text).unwrap()
        });
        std::fs::write(folder.join("main.ron"), &scene).unwrap();
        panic!(
            "from case {}, {difference}\nThe game is in {}",
            game * CASES_PER_GAME,
            folder.display()
        );
    }
    let used = twins.used.iter().filter(|(path, _)| path.contains("case"));
    used.fold((0, 0), |(kernels, luau), (_, used)| {
        (kernels + used.calls, luau + used.calls_in_luau())
    })
}

#[test]
fn random_scripts_play_the_same_as_kernels_and_in_luau() {
    let first = setting("VOLLEY_FIRST_CASE").unwrap_or(0) / CASES_PER_GAME;
    let games = setting("VOLLEY_CASES").unwrap_or(CASES_IN_CI).div_ceil(CASES_PER_GAME);
    let (kernels, luau) =
        (first..first + games).map(play).fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    println!("kernels stood for {kernels} calls, and Luau ran {luau}");
    assert!(kernels > luau, "kernels stood for only {kernels} calls, and Luau ran {luau}");
    assert!(luau > kernels / 50, "only {luau} calls fell back");
}
