//! The engine's two ways round what it assumes of Luau and of the C library.

use volley::internals::script::{DISTRUST_LAYOUT, HostType};

use crate::support::{Game, Ran, assert_contains, repository, volley};

#[test]
fn luaus_objects_are_laid_out_as_the_engine_expects() {
    let names: Vec<(&str, HostType)> = Game::scripted("", "return {}").sim.scripts().host_types();
    assert!(names.iter().any(|(name, _)| *name == "run_updates"));
}

#[test]
fn a_game_is_the_same_without_reading_luaus_objects() {
    let demo = || {
        let mut game = volley::Simulation::open(repository().join("scenes/demo.ron")).unwrap();
        (0..900).for_each(|_| game.step(&volley::PlayerInput::default().holding("fire")));
        (game.hash(), game.errors())
    };
    let raw = demo();
    DISTRUST_LAYOUT.set(true);
    assert_eq!(demo(), raw);

    let mut game = Game::scripted("", "return { update = function(self) self.vx = 0 / 0 end }");
    assert!(game.sim.scripts().host_types().iter().all(|(name, _)| *name != "run_updates"));
    assert_contains(&game.step(2).fault().message, "finite number");
    let mended =
        "return { update = function(self) for _, n in pairs({ 3 }) do self.vx = n end end }";
    assert_contains(&game.save("a.lua", mended).step(1).fault().message, "still run the old code");
    game.expect(&[("a.velocity.vx", 3.0)]);
}

const SINES: &str = "return { update = function() local sum = 0
    for i = 1, 2000 do sum += (math.sin(i * 0.37) * 2^53) % 1024 + (math.cos(i * 1.3) * 2^53) % 1024 end
    print(sum) end }";

#[test]
fn the_binary_and_the_library_have_one_sine_and_a_program_keeps_its_own() {
    let mut game = Game::scripted("", SINES);
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("scripts")).unwrap();
    std::fs::write(folder.path().join("scripts/a.lua"), SINES).unwrap();
    std::fs::write(folder.path().join("main.ron"), r#"Scene(script: "a.lua")"#).unwrap();
    let ran = Ran::of(volley().current_dir(&folder).args(["sim", "main.ron", "--ticks", "1"]));
    assert_eq!(ran.stderr.trim(), game.run(1).printed()[0]);

    #[expect(clippy::disallowed_methods, reason = "this is about the platform's")]
    let differs = |angle: f64| angle.sin() != volley::internals::math::trig::sin(angle);
    assert!((1..2000).any(|index| differs(f64::from(index) * 0.37)));
}
