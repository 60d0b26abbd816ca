use serde_json::json;

use crate::support::{Folder, assert_contains};

/// The script deals every blow, so the figures do not depend on the autopilot's skill.
fn game() -> Folder {
    let scene = r#"Scene(size: (200, 100), script: "stage.lua",
        prefabs: {"shot": (missile: (lifetime: 0.5)), "bug": (health: (max: 1)),
            "boss": (health: (max: 1), behaviour: (script: "boss.lua"))},
        entities: [(name: "ship", player: (speed: 0), health: (max: 2), transform: (x: 50, y: 75))])"#;
    let stage = "return { phases = {
        { name = 'wave', seconds = 3, run = function(self)
            local bug = spawn('bug')
            self:fire('shot', { count = 7 }); damage(find('ship'), 1)
            wait(2); damage(bug, 1); self:fire('shot', { count = 3 })
        end },
        { name = 'fight', run = function()
            local boss = spawn('boss')
            wait_until(function() return not boss:alive() end)
            game.score, game.outcome = game.lives, math.random() < 0.5 and 'Victory' or 'GameOver'
        end } } }";
    let boss = "return { phases = {
        { name = 'timed', seconds = 1, health = 5 },
        { name = 'last', health = 5, run = function(self) damage(find('ship'), 1); wait(4); damage(self, 5) end } } }";
    Folder::with(&[
        ("scenes/s.ron", scene),
        ("scripts/stage.lua", stage),
        ("scripts/boss.lua", boss),
    ])
}

#[test]
fn it_reports_each_phase_over_the_seeds() {
    let folder = game();
    let report = folder.run("balance scenes/s.ron --seeds 12 --lives 9 --json").ok().json();
    let phase = |name: &str, keys: &[&str]| {
        let found = report["phases"].as_array().unwrap().iter().find(|phase| phase["name"] == name);
        json!(keys.iter().map(|key| &found.expect(name)[key]).collect::<Vec<_>>())
    };
    let keys = ["runs", "hits", "deaths", "kills", "time_to_kill", "fired", "peak_missiles"];
    assert_eq!(phase("wave", &keys), json!([12, 1.0, 0.0, 1.0, 2.0, 10.0, 7]));
    assert_eq!(phase("fight/timed", &["seconds", "time_to_kill"]), json!([1.0, null]));
    assert_eq!(phase("fight/last", &["deaths", "time_to_kill"]), json!([1.0, 4.0]));
    let [won, lost] = ["won", "lost"].map(|key| report[key].as_u64().unwrap());
    assert!(won > 0 && lost > 0 && won + lost == 12 && report["score"] == 9.0, "{report}");
    assert_eq!(folder.run("balance scenes/s.ron --seeds 12 --lives 9 --json").json(), report);
}

#[test]
fn it_prints_a_table_and_draws_where_the_player_was_hit() {
    let folder = game();
    let table = folder.run("balance scenes/s.ron --seeds 2 --heat-map hits.png").ok().stdout;
    assert_contains(&table, "time to kill");
    assert_contains(&table, "\nfight/last ");
    let map = image::open(folder.path("hits.png")).unwrap().into_rgb8();
    let brightest = map.enumerate_pixels().max_by_key(|(.., pixel)| pixel.0[2]).unwrap();
    assert_eq!((map.dimensions(), brightest.0, brightest.1), ((960, 480), 240, 360));
}
