//! Patterns among the rest of the engine: prefabs, collision, saves and Lua.

use volley::internals::components::Identity;

use super::*;

fn stream(settings: &str) -> String {
    top(&repeat(9999, &(fire(settings) + &wait(1))), "")
}

fn speeds(game: &Game) -> Vec<f64> {
    game.motions().into_iter().map(|motion| motion[1]).collect()
}

fn scripted(script: &str, pattern: &str) -> Game {
    let scene = SCENE.replace("p.xml", "boss.lua");
    game_of(&scene, &[("scripts/boss.lua", script.as_bytes()), (PATTERN, pattern.as_bytes())])
}

#[test]
fn a_label_chooses_a_prefab_whose_missiles_hit() {
    let scene = SCENE.replace("player: (),", "player: (), hitbox: (radius: 4), health: (max: 10),");
    let slowing = change("changeSpeed", "<speed>5</speed>", 900) + &wait(100) + &fire("");
    let big = format!(
        r#"<fire><speed>10</speed><bullet label="big"><action>{slowing}</action></bullet></fire>"#
    );
    let mut game = in_scene(&scene, &top(&(big + r#"<fire><bullet label="other"/></fire>"#), ""));
    game.run(1);
    assert_eq!(
        [3, 4].map(|id| game.sim.world().prefab_name(id).unwrap().to_owned()),
        ["big", "shot"]
    );
    assert_eq!((game.run(150).fired(), game.missiles()), (2, vec![4]));
    assert_eq!(game.sim.world().entity_json(2)["health"]["current"], 3);
}

#[test]
fn bullets_keep_their_own_actions_while_others_are_removed() {
    let ramp = |label: &str| {
        let commands =
            change("changeSpeed", &speed("sequence", "$1"), 99) + &wait("$2") + "<vanish/>";
        format!(r#"<bullet label="{label}"><action>{commands}</action></bullet>"#)
    };
    let shot = |label: &str, slope, life| {
        format!(
            r#"<fire><bulletRef label="{label}"><param>{slope}</param><param>{life}</param></bulletRef></fire>"#
        )
    };
    let shots = [
        shot("big", 1, 2),
        shot("a", 2, 4),
        shot("big", 3, 50),
        shot("a", 4, 50),
        shot("a", 5, 50),
    ];
    let mut game = playing(&top(&shots.concat(), &(ramp("big") + &ramp("a"))));
    assert_eq!(speeds(game.run(12)), [31.0, 41.0, 51.0]);
}

#[test]
fn an_unpinned_emitter_moves_when_the_pattern_says_and_vanishes() {
    let commands = wait(3) + &change("changeSpeed", "<speed>2</speed>", 1) + &wait(5) + "<vanish/>";
    let mut game = in_scene(&SCENE.replace("true", "false"), &top(&commands, ""));
    assert_eq!(game.run(4).position(1), [0.0, 0.0]);
    assert_eq!(game.run(4).position(1), [0.0, 8.0]);
    assert!(!game.run(1).sim.world().is_alive(1));
}

#[test]
fn a_frame_is_a_tick_at_any_rate() {
    let mut game = in_scene(&SCENE.replace("Scene(", "Scene(tick_rate: 25,"), &top(&fire(""), ""));
    assert_eq!(game.run(11).positions(), [[10.0, 0.0]]);
}

#[test]
fn rand_is_seeded_by_the_scene() {
    let with_seed = |seed: u32| {
        let scene = SCENE.replace("Scene(", &format!("Scene(seed: {seed},"));
        speeds(in_scene(&scene, &stream("<speed>$rand</speed>")).run(50))
    };
    let drawn = with_seed(1);
    assert!(drawn.iter().all(|each| (0.0..=1.0).contains(each)) && drawn[0] != drawn[1]);
    assert_eq!(drawn, with_seed(1));
    assert_ne!(drawn, with_seed(2));
}

#[test]
fn a_good_save_starts_the_emitter_over_and_a_broken_one_changes_nothing() {
    let old = carrying(&(wait(5) + &change("changeSpeed", "<speed>7</speed>", 1)))
        + &wait(2)
        + &fire("<speed>2</speed>")
        + &wait(2)
        + &fire("");
    let mut game = playing(&top(&old, ""));
    assert_eq!(speeds(game.run(1).save(PATTERN, "<bulletml>").step(2)), [1.0, 2.0]);
    assert_eq!(game.faults().len(), 1);
    assert_eq!(
        speeds(game.save(PATTERN, top(&fire("<speed>3</speed>"), "")).run(9)),
        [7.0, 2.0, 3.0]
    );
    assert_eq!(game.faults(), []);
}

#[test]
fn a_pattern_that_is_broken_at_first_starts_on_the_good_save() {
    assert_eq!(playing("<").step(3).save(PATTERN, top(&fire(""), "")).run(1).fired(), 1);
}

#[test]
fn a_saved_scene_changes_the_rank_without_starting_over() {
    let mut game = playing(&top(&repeat(3, &(fire("<speed>$rank</speed>") + &wait(1))), ""));
    game.run(1).save("scenes/main.ron", SCENE.replace(r#""pinned""#, r#""rank": 1, "pinned""#));
    assert_eq!(speeds(game.run(9)), [0.5, 1.0, 1.0]);
}

#[test]
fn a_bullet_knows_the_line_that_fired_it() {
    let mut game = playing(&top(&format!("\n{}", carrying(&format!("\n{}", fire("")))), ""));
    game.sim.trace_call_sites(true);
    let world = game.run(2).sim.world();
    let place =
        |id| world.call_sites().place(world.get::<Identity>(id).unwrap().call_site).cloned();
    assert_eq!([3, 4].map(place), [Some((PATTERN.into(), 2)), Some((PATTERN.into(), 3))]);
}

#[test]
fn a_spawned_emitter_fires_in_that_tick() {
    let scene = r#"Scene(script: "stage.lua", prefabs: {
        "shot": (missile: ()), "turret": (behaviour: (script: "p.xml", params: {"bullet": "shot"}))})"#;
    let stage =
        br#"return { run = function() spawn("turret", { x = 5, params = { rank = 3 } }) end }"#;
    let pattern = stream("<speed>$rank</speed>");
    let mut game = game_of(scene, &[("scripts/stage.lua", stage), (PATTERN, pattern.as_bytes())]);
    assert_eq!(game.run(2).positions(), [[5.0, 3.0], [5.0, 0.0]]);
}

#[test]
fn lua_plays_a_pattern_as_a_task_and_sets_its_rank() {
    let script = r#"return { run = function(self)
      local attack = bulletml(self, "p.xml", { bullet = "shot", rank = 2 })
      wait(2 / 60)
      attack.rank = 3
      wait(2 / 60)
      attack:cancel()
    end }"#;
    let mut game = scripted(script, &stream("<speed>$rank</speed>"));
    assert_eq!((speeds(game.run(20)), game.faults()), (vec![2.0, 2.0, 3.0, 3.0], vec![]));
}

#[test]
fn lua_waits_for_a_pattern_and_starts_over_when_it_is_saved() {
    let script = r#"return { run = function(self)
      bulletml(self, "p.xml", { bullet = "shot" }):join()
      self:fire("shot", { speed = 540 })
    end }"#;
    let pattern = |pace| top(&(wait(5) + &fire(&speed("absolute", pace)) + "<vanish/>"), "");
    let mut game = scripted(script, &pattern(2));
    assert_eq!(speeds(game.run(6)), [2.0]);
    assert_eq!(speeds(game.run(1)), [2.0, 9.0]);
    assert_eq!(speeds(game.save(PATTERN, pattern(3)).run(20)), [2.0, 9.0, 3.0, 9.0]);
}

#[test]
fn a_restarted_phase_clears_a_patterns_bullets_and_theirs() {
    let script = r#"return { phases = { { name = "one", seconds = 99, run = function(self)
      bulletml(self, "p.xml", { bullet = "shot" })
    end } } }"#;
    let mut game = scripted(script, &top(&carrying(&fire("")), ""));
    assert_eq!(game.run(5).missiles(), [3, 4]);
    assert_eq!(game.save("scripts/boss.lua", format!("{script} ")).run(5).missiles(), [5, 6]);
}

#[test]
fn a_bullet_goes_on_from_where_a_script_has_put_it() {
    let script = r#"return { run = function(self)
      bulletml(self, "p.xml", { bullet = "shot" })
      wait(3 / 60)
      local bullet = find(3)
      bullet.x, bullet.vx, bullet.vy = 50, 0, 120
    end }"#;
    let child = fire(&(direction("relative", 0) + &speed("relative", 0)));
    for ramp in [String::new(), change("accel", &setting("vertical", "absolute", 0), 99)] {
        let mut game = scripted(script, &top(&carrying(&(ramp + &wait(7) + &child)), ""));
        assert_eq!(game.run(9).positions(), [[50.0, 12.0], [50.0, 10.0]]);
        assert_eq!(game.motions()[1], [180.0, 2.0]);
    }
}

#[test]
fn a_glide_goes_where_running_the_script_on_every_frame_does() {
    let turn = change("changeDirection", &direction("sequence", 1.7), 400);
    let accel = change("accel", &setting("vertical", "absolute", 3), 250);
    let to_speed = |value| change("changeSpeed", &speed("absolute", value), 300);
    let ramps = [
        turn.clone(),
        to_speed(9),
        turn.clone() + &to_speed(0),
        turn.clone() + &to_speed(-4),
        turn + &accel,
    ];
    for ramps in ramps {
        let [mut gliding, mut stepped] = [wait(450), repeat(450, &wait(1))]
            .map(|pause| playing(&top(&carrying(&(ramps.clone() + &pause + &fire(""))), "")));
        for _ in 0..50 {
            let [found, wanted] = [&mut gliding, &mut stepped].map(|it| it.run(10).positions());
            let apart = found.concat().into_iter().zip(wanted.concat()).map(|(a, b)| (a - b).abs());
            assert!(apart.fold(0.0, f64::max) < 0.025, "{ramps}: {found:?} is not {wanted:?}");
        }
        assert_eq!((gliding.fired(), stepped.fired()), (2, 2));
    }
}

#[test]
fn a_bullet_that_is_steered_on_every_tick_runs_each_command_once() {
    let scene = SCENE.replace("lifetime: 1000))", "lifetime: 1000, turn_rate: 1))");
    let commands =
        change("changeSpeed", &speed("sequence", 0.01), 900) + &repeat(5, &(wait(40) + &fire("")));
    let mut game = in_scene(&scene, &top(&carrying(&commands), ""));
    assert_eq!([161, 1, 400].map(|ticks| game.run(ticks).fired()), [4, 5, 6]);
}

#[test]
fn a_wrong_call_is_a_fault_at_the_scripts_line() {
    for (call, words) in [
        (r#"bulletml(self, "q.xml")"#, "did you mean `scripts/p.xml`"),
        (r#"bulletml(self, "boss.lua")"#, "not a pattern"),
        (r#"bulletml("p.xml")"#, "must be an entity"),
        (r#"bulletml(self, "p.xml", { rnak = 1 })"#, "did you mean `rank`"),
        (r#"bulletml(self, "p.xml", { bullet = "shut" })"#, "did you mean `shot`"),
    ] {
        let faults =
            scripted(&format!("return {{ run = function(self)\n{call}\nend }}"), &stream(""))
                .step(1)
                .faults();
        assert!(faults[0].message.contains(words) && faults[0].line == 2, "{}", faults[0]);
    }
}

#[test]
fn the_manuals_examples_play() {
    let page = include_str!("../../docs/bulletml.md");
    let block = |kind: &str| page.split(kind).nth(1).unwrap().split("```").next().unwrap();
    let with_lua = block("```ron").replace("patterns/flower.xml", "boss.lua");
    for scene in [block("```ron"), &with_lua] {
        let mut game = game_of(
            scene,
            &[
                ("scripts/patterns/flower.xml", block("```xml").as_bytes()),
                ("scripts/boss.lua", block("```lua").as_bytes()),
            ],
        );
        assert_eq!(game.run(400).faults(), []);
        assert!(game.fired() > 500);
    }
}
