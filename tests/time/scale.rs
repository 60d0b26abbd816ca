use volley::internals::draw::{Artist, DrawList};

use super::*;
use crate::support::{Folder, Ran, assert_contains, assert_near, repository, volley};

fn at_scale(scale: f64) -> String {
    format!("return {{ init = function() game.time_scale = {scale} end }}")
}

#[test]
fn the_world_steps_on_exactly_its_share_of_ticks() {
    for (scale, steps) in [(1.0, 300), (0.5, 150), (0.1, 30), (1.0 / 3.0, 100), (0.0, 0)] {
        let mut game = with_stage(&at_scale(scale), "return {}");
        assert_eq!((game.run(300).world_tick(), game.sim.tick()), (steps, 300), "{scale}");
    }
}

#[test]
fn every_step_is_the_same_at_any_scale() {
    let mut usual = busy_game("return {}");
    let steps: Vec<Json> = (0..200).map(|_| usual.run(1).entities()).collect();
    assert!(usual.get("ship.health.current") < 1e6 && usual.get("boss.health.current") < 1e6);
    let changing = "return { real_time = true, update = function()
        game.time_scale = ({ 0, 0.37, 1, 0.9 })[scene.tick // 11 % 4 + 1] end }";
    for stage in [&at_scale(0.4), changing] {
        let mut slow = busy_game(stage);
        while slow.world_tick() < 200 {
            if let Some(index) = slow.run(1).world_tick().checked_sub(1) {
                assert!(slow.entities() == steps[index as usize], "step {index}");
            }
        }
        assert!(slow.sim.tick() > 300);
    }
}

#[test]
fn a_scale_outside_0_to_1_is_an_error() {
    for scale in ["2", "-0.5", "0 / 0", "'slow'"] {
        let stage = format!("return {{\n update = function() game.time_scale = {scale} end }}");
        let fault = with_stage(&stage, "return {}").step(2).fault().to_string();
        assert_contains(&fault, "time_scale");
        assert_contains(&fault, "stage.lua:2");
    }
}

#[test]
fn slow_motion_is_drawn_at_an_even_speed() {
    let scene = "Scene(game: (time_scale: 0.3), entities: [(transform: (x: 50, y: 50),
        velocity: (vx: 600), sprite: (shape: Orb, size: 8))])";
    let (mut game, mut artist) = (Game::new(scene, &[]), Artist::default());
    let mut drawn_at = |game: &Game, between: f32| {
        let mut list = DrawList::default();
        artist.draw(&game.sim.world(), between, &mut list);
        f64::from(
            list.batches.iter().flat_map(|batch| &batch.instances).next().unwrap().position[0],
        )
    };
    for tick in 0..25 {
        game.run(1);
        for between in [0.0, 0.5, 1.0] {
            let expected = 50.0 + 3.0 * (f64::from(tick) + f64::from(between));
            assert_near(drawn_at(&game, between), expected, 0.01);
        }
    }
    game.console("game.time_scale = 0").run(3);
    assert_eq!([0.0, 1.0].map(|between| drawn_at(&game, between)), [125.0; 2]);
    game.console("game.time_scale = 1").run(1);
    assert_eq!([0.0, 1.0].map(|between| drawn_at(&game, between)), [125.0, 140.0]);
}

#[test]
fn a_press_on_a_skipped_tick_is_heard_once_by_each_kind_of_script() {
    let listener = |real_time: bool| {
        format!(
            "return {{ real_time = {real_time}, update = function(self)
              for _, button in ipairs({{ 'bomb', 'up' }}) do
                if input.pressed(button) then print(self.id, button, 'down', scene.tick) end
                if input.released(button) then print(self.id, button, 'up', scene.tick) end
              end
            end }}"
        )
    };
    let mut game = with_stage(&listener(true), &listener(false));
    // The world steps on ticks 1, 5, 9 and 13.
    game.console("game.time_scale = 0.25");
    game.press(&["", "bomb", "", "", "", "", "bomb", "up", "", "", "", "", ""]);
    let heard = |id: &str| {
        let lines = game.printed().into_iter().filter_map(|line| line.strip_prefix(id));
        lines.map(|line| line.trim().replace('\t', " ")).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(heard("0"), "bomb down 2, bomb up 3, bomb down 7, bomb up 8, up down 8, up up 9");
    assert_eq!(heard("1"), "bomb down 5, bomb down 9, up down 9, bomb up 13, up up 13");
}

#[test]
fn a_weapon_fires_for_a_tap_between_steps() {
    let scene = r#"Scene(game: (time_scale: 0.25), prefabs: {"shot": (missile: ())},
        entities: [(player: (weapon: "shot"))])"#;
    let mut game = Game::new(scene, &[]);
    assert_eq!(game.press(&["", "fire", "", ""]).count("fired"), 0);
    assert_eq!(game.press(&[""]).count("fired"), 1);
}

#[test]
fn a_new_scene_starts_at_its_own_scale() {
    let script = "return { run = function(self) wait(0.1) print(self.age, scene.tick) end }";
    let mut game = with_stage("return {}", script);
    game.console("game.time_scale = 0").run(10).console("load_scene()").run(7);
    assert_eq!((game.printed(), game.world_tick()), (vec!["0.1\t17"], 7));
}

#[test]
fn the_hash_tells_a_slowed_or_frozen_world_from_another() {
    let hash = |lines: [&str; 2]| {
        let mut game = with_stage("return {}", "return {}");
        game.console(lines[0]).run(2).console(lines[1]).hash()
    };
    let usual = hash(["", ""]);
    assert_eq!(hash(["game.time_scale = 1", "freeze(find('a'), false)"]), usual);
    assert_ne!(hash(["", "game.time_scale = 0.5"]), usual);
    assert_ne!(hash(["game.time_scale = 0.5", "game.time_scale = 1"]), usual);
    assert_ne!(hash(["", "freeze(find('a'), true)"]), usual);
}

#[test]
fn a_recording_verifies_with_jumps() {
    let (folder, mut sim) = (Folder::with(&[]), volley());
    sim.current_dir(folder.root())
        .arg("sim")
        .arg(repository().join("tests/time/game/scenes/main.ron"));
    Ran::of(sim.args(["--ticks", "400", "--autopilot", "--record", "a.rec"])).ok();
    assert_contains(&folder.run("replay a.rec --verify --jumps 20").ok().stdout, "with 20 jumps");
}

#[test]
fn waiting_for_a_clear_field_goes_by_steps() {
    let script = "return { run = function(self) self:fire('shot')
        require('volley.rules').wait_for_clear('shot', 0.1) print(scene.tick) end }";
    assert_eq!(with_stage(&at_scale(0.5), script).run(20).printed(), ["13"]);
}
