use volley::internals::sim::Start;

use crate::support::{Game, assert_contains};

const ANNOUNCE: &str = "local function phase(fields)
    local run = fields.run
    fields.run = function(self) print(fields.name, scene.tick); if run then run(self) end end
    fields.on_end = function(self, reason) print(reason) end
    return fields
end";

#[test]
fn each_kind_of_phase_ends_when_it_should_and_takes_its_tasks_along() {
    let script = format!(
        "{ANNOUNCE} return {{ phases = {{
        phase {{ name = 'timed', seconds = 1, run = function(self) self:task(function() wait(1); print('late') end) end }},
        phase {{ name = 'open', run = function(self) self:task(function() wait(0.5) end) end }},
        phase {{ name = 'until', seconds = 9, ends_when = function() return scene.tick >= 100 end }},
        phase {{ name = 'last' }},
    }} }}"
    );
    let expected = [
        "timed\t1",
        "seconds",
        "open\t61",
        "finished",
        "until\t91",
        "ends_when",
        "last\t100",
        "finished",
    ];
    assert_eq!(Game::scripted("", &script).run(200).printed(), expected);
}

#[test]
fn emptying_a_phases_health_moves_on_and_only_the_last_kills() {
    let script = format!(
        "{ANNOUNCE} return {{ on_death = function() print('dead') end,
        update = function(self) if scene.tick % 10 == 0 then damage(self, 25); damage(self, 25) end end,
        phases = {{ phase {{ name = 'one', health = 10 }}, phase {{ name = 'two', health = 60 }} }} }}"
    );
    let mut game = Game::scripted("score: 5", &script);
    game.run(1).expect(&[("a.health.max", 10.0)]).run(9).expect(&[("a.health.current", 60.0)]);
    assert_eq!(
        (game.run(19).count("kills"), game.run(1).count("kills"), &game.json()["score"]),
        (0, 1, &5.into())
    );
    assert_eq!(game.printed(), ["one\t1", "health", "two\t11", "health", "dead"]);
}

fn stage(first_wave: &str, seed: Option<u64>, phase: Option<&str>) -> Result<Vec<String>, String> {
    let stage = format!(
        "return {{ phases = {{ {{ name = 'one', run = function() {first_wave} end }},
        {{ name = 'two', run = function() print(math.random(1e9)); spawn('boss') end }} }} }}"
    );
    let boss = format!(
        "{ANNOUNCE} return {{ phases = {{ phase {{ name = 'calm', seconds = 9 }}, phase {{ name = 'rage', seconds = 9 }} }} }}"
    );
    let scene = r#"Scene(seed: 5, script: "stage.lua", prefabs: {"boss": (behaviour: (script: "boss.lua"))})"#;
    let start = Start { seed, phase: phase.map(str::to_owned), ..Start::scene("scenes/main.ron") };
    let mut game = Game::start(scene, &[("stage.lua", &stage), ("boss.lua", &boss)], start)
        .map_err(|faults| faults[0].message.clone())?;
    Ok(game.run(3).printed().into_iter().map(str::to_owned).collect())
}

#[test]
fn editing_one_wave_does_not_reshuffle_the_next() {
    let plain = stage("", None, None);
    assert_eq!(stage("math.random(); math.random()", None, None), plain);
    assert_eq!(stage("", Some(5), None), plain);
    assert_ne!(stage("", Some(6), None), plain);
}

#[test]
fn a_game_can_start_at_a_stages_phase_or_a_bosss() {
    let drawn = stage("", None, None).unwrap().remove(0);
    assert_eq!(stage("wait(9)", None, Some("two")).unwrap(), [&drawn, "calm\t1"]);
    assert_eq!(stage("wait(9)", None, Some("two/rage")).unwrap(), [&drawn, "rage\t1"]);
    assert_eq!(stage("", None, Some("rage")).unwrap(), [&drawn, "rage\t1"]);
    assert_contains(
        &stage("", None, Some("tow")).unwrap_err(),
        "unknown phase `tow`; did you mean `two`?",
    );
}
