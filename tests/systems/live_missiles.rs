//! Missiles after they are fired: their angle, their look, bouncing, and outlasting a bomb.

use std::f64::consts::PI;
use std::sync::Arc;

use volley::internals::components::SpriteComponent;

use crate::support::{Folder, Game, assert_contains, assert_near};

/// A field of 100 by 100 whose stage runs `run`. `shot` is the rest of that prefab's components.
fn scene(shot: &str) -> String {
    format!(
        r#"Scene(size: (100, 100), script: "a.lua",
            prefabs: {{"shot": (missile: (speed: 60, lifetime: 99), {shot})}})"#
    )
}

fn firing(shot: &str, run: &str) -> Game {
    Game::new(&scene(shot), &[("a.lua", &format!("return {{ run = function(self)\n{run} end }}"))])
}

#[track_caller]
fn assert_at(game: &Game, [x, y]: [f64; 2], times: u64) {
    let shot = &game.all("shot")[0];
    assert_near(shot["transform"]["x"].as_f64().unwrap(), x, 0.01);
    assert_near(shot["transform"]["y"].as_f64().unwrap(), y, 0.01);
    assert_eq!(shot["bounce"]["times"], times);
}

#[test]
fn a_live_missiles_angle_is_read_and_written() {
    let run = "local shot = find(self:fire('shot', { angle = 0.5 })) print(shot.missile.angle)
        shot.missile.angle += 1 print(shot.missile.angle) print(shot.vy)
        shot.vx, shot.vy = -30, 0 print(shot.missile.angle)
        shot.missile = { angle = -2, speed = 10 } print(shot.missile.angle) print(shot.vx)
        shot.missile.dir_x = 5 shot.missile.angle = 0 shot.missile.dir_y = 1 print(shot.missile.angle)
        shot:despawn() wait(0) print(shot.missile.angle)";
    let mut game = firing("", run);
    let expected = [0.5, 1.5, 59.8497, PI, -2.0, -4.16147, PI / 4.0, 0.0];
    assert_eq!(game.run(3).printed().len(), expected.len());
    for (line, expected) in game.printed().into_iter().zip(expected) {
        assert_near(line.parse().unwrap(), expected, 1e-4);
    }
}

#[test]
fn an_angle_that_is_no_number_is_an_error() {
    for write in ["missile.angle = 0 / 0", "missile.angle = nil", "missile = { angle = 'up' }"] {
        let fault = firing("", &format!("find(self:fire('shot')).{write}")).step(1).fault();
        assert_contains(&fault.to_string(), "a.lua:2");
        assert_contains(&fault.message, "`missile.angle` must be a finite number");
    }
}

#[test]
fn a_step_changes_a_rings_look_and_not_the_hash() {
    let shot = |change: &str| {
        format!(r##"sprite: (shape: Rice, scale: 2), steps: [(after: 0.1, {change}), (after: 9)]"##)
    };
    let ring = "self:fire('shot', { count = 8 })";
    let mut game = firing(&shot(r##"sprite: (tint: "#00ff00", glow: true)"##), ring);
    assert_eq!(game.run(6).all("shot")[7]["sprite"]["glow"], false);
    let sprite = &game.run(1).all("shot")[7]["sprite"];
    assert!(sprite["glow"] == true && sprite["shape"] == "Rice" && sprite["scale"] == 2.0);
    assert_eq!(game.hash(), firing(&shot(""), ring).run(7).hash());
    let world = game.sim.world();
    let sprite_of = |id| world.get::<Arc<SpriteComponent>>(id).unwrap();
    assert!((2..=8).all(|id| Arc::ptr_eq(sprite_of(1), sprite_of(id))));
}

#[test]
fn a_step_gives_a_sprite_to_a_missile_that_has_none() {
    let run =
        "self:fire('shot', { count = 2, steps = { { after = 0, sprite = { shape = 'Star' } } } })";
    assert!(firing("", run).run(1).all("shot").iter().all(|it| it["sprite"]["shape"] == "Star"));
}

#[test]
fn a_look_that_cannot_be_is_an_error() {
    let refused = Game::refused(&scene("steps: [(after: 0, sprite: (tnit: 1))]"), &[("a.lua", "")]);
    assert_contains(&refused[0].message, "did you mean `tint`");
    let mut game = firing("steps: [(after: 0)]", "");
    let sheet = r#"sheets: {"s": (image: "s.png", animations: {"a": (frames: [0])})}, size"#;
    game.save("s.png", tiny_skia::Pixmap::new(1, 1).unwrap().encode_png().unwrap());
    game.save(
        "main.ron",
        scene(r#"steps: [(after: 0, sprite: (animation: "a"))]"#).replace("size", sheet),
    );
    game.save("a.lua", "return { run = function(self) self:fire('shot') end }");
    assert_contains(&game.step(2).fault().message, "a step cannot set its `sprite`");
}

#[test]
fn it_bounces_so_many_times_and_then_leaves() {
    let mut game = firing("bounce: (times: 2)", "self:fire('shot', { x = 50.5, y = 20 })");
    assert_at(game.run(60), [89.5, 20.0], 1);
    assert_at(game.run(100), [10.5, 20.0], 0);
    assert_at(game.run(100), [110.5, 20.0], 0);
}

#[test]
fn only_the_chosen_edges_reflect_and_a_corner_counts_once() {
    let toward =
        |dir_y| format!("self:fire('shot', {{ x = 50, y = 50, dir_x = 0, dir_y = {dir_y} }})");
    let sides = "bounce: (times: 5, bottom: false, margin: 10)";
    assert_at(firing(sides, &toward(1)).run(60), [50.0, 110.0], 5);
    assert_at(firing(sides, &toward(-1)).run(60), [50.0, 30.0], 4);
    let corner = "self:fire('shot', { x = 50.5, y = 50.5, dir_y = 1, speed = 60 * 2 ^ 0.5, bounce = { times = 1 } })";
    assert_at(firing("", corner).run(60), [89.5, 89.5], 0);
}

#[test]
fn it_comes_in_from_outside_and_bounces_off_a_moving_screen() {
    let mut game = firing("bounce: ()", "self:fire('shot', { x = -30, y = 50 })");
    assert_at(game.run(60), [30.0, 50.0], 1);
    let scrolling = "camera.vx = 120 self:fire('shot', { x = 30.5, y = 50, angle = math.pi })";
    assert_at(firing("bounce: ()", scrolling).run(11), [24.5, 50.0], 0);
}

#[test]
fn a_bomb_leaves_what_is_not_clearable() {
    let run = "self:fire('shot', { count = 3 }) self:fire('shot', { count = 2, clearable = false })
        print(clear_missiles()) wait(0) print(clear_missiles()) print(clear_missiles({ all = true }))";
    assert_eq!(firing("", run).run(2).printed(), ["3", "0", "2"]);
}

pub const ALL_OF_IT: [&str; 2] = [
    r##"Scene(size: (200, 200), script: "a.lua", entities: [(player: ())], prefabs: {"shot": (
        missile: (speed: 150, lifetime: 3), bounce: (times: 2, bottom: false), cull: (), tags: ["shot"],
        steps: [(after: 0.3, sprite: (tint: "#00ff00")), (after: 0.3, sprite: (shape: Star))])})"##,
    "return { run = function(self) for round = 1, 99 do
        self:fire('shot', { x = 90, y = 80, count = 7, angle = round, clearable = round % 2 == 0 })
        wait(0.4)
        find_all('shot')[1].missile.angle += 1
        if round % 5 == 0 then clear_missiles() end
    end end }",
];

#[test]
fn a_recording_of_all_of_it_verifies_with_jumps() {
    let folder =
        Folder::with(&[("scenes/main.ron", ALL_OF_IT[0]), ("scripts/a.lua", ALL_OF_IT[1])]);
    folder.run("sim scenes/main.ron --ticks 300 --record a.rec").ok();
    assert_contains(&folder.run("replay a.rec --verify --jumps 9").ok().stdout, "with 9 jumps");
}
