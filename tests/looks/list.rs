//! The draw list itself.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use volley::internals::math::Vec2;

use super::*;

const CURTAIN: &str = r##"prefabs: {
    "a": (missile: (speed: 30), hitbox: (radius: 2)),
    "b": (missile: (speed: 20), hitbox: (radius: 2), sprite: (shape: Rice, tint: "#0f0")),
    "c": (missile: (speed: 10), hitbox: (radius: 12), sprite: (shape: Star, glow: true))}"##;

#[test]
fn frames_are_drawn_between_ticks_for_entities_and_the_camera() {
    let moving = "camera: (vy: 600), entities: [
        (transform: (x: 20, y: 50), velocity: (vx: 1200), hitbox: (radius: 4)),
        (transform: (x: 20, y: 50), missile: (speed: 1200), hitbox: (radius: 4))]";
    let Watched { game, mut artist } = Watched::new(moving, &[]);
    let (mut game, mut list) = (game, DrawList::default());
    artist.draw(&game.run(1).sim.world(), 0.25, &mut list);
    let places: Vec<Vec2> = list.entities().map(|(_, instance, _)| instance.position()).collect();
    assert_eq!(places.len(), 2);
    assert!(places.iter().all(|place| place.distance(Vec2::new(25.0, 47.5)) < 0.01), "{places:?}");
}

#[test]
fn a_curtain_is_one_batch_of_shared_styles_and_reuses_its_memory() {
    let script = r#"return { init = function(self) for i = 1, 3000 do
        self:fire(({ "a", "b", "c" })[i % 3 + 1], { x = i % 2 == 0 and 50 or 500, y = 50, angle = i })
    end end }"#;
    let mut game = Watched::scripted(CURTAIN, script);
    let mut list = game.run(2).list();
    assert_eq!((list.batches.len(), list.instance_count()), (1, 1500));
    assert_eq!(list.entities().count(), 1500);
    assert!(list.styles.len() <= 3 && list.bytes() < 1500 * 21, "{} styles", list.styles.len());
    let memory = list.batches[0].instances.as_ptr();
    game.run(1);
    game.artist.draw(&game.game.sim.world(), 1.0, &mut list);
    assert_eq!(list.batches[0].instances.as_ptr(), memory);
}

#[test]
fn a_stored_frame_outlives_its_game_and_can_be_picked_and_ghosted() {
    let entities = "parallax: [()], entities: [
        (transform: (x: 50, y: 50), team: Monster, hitbox: (radius: 20)),
        (transform: (x: 60, y: 50), missile: (), hitbox: (radius: 3))]";
    let list = std::thread::spawn(|| Watched::new(entities, &[]).run(1).list()).join().unwrap();
    let pick = |x, y| list.pick(Vec2::new(x, y), 2.0);
    assert_eq!([pick(61.0, 51.0), pick(40.0, 50.0), pick(2.0, 2.0)], [Some(2), Some(1), None]);
    let ghost = list.ghost(0.5);
    assert_eq!((list.batches.len(), ghost.batches.len()), (3, 2));
    assert!(ghost.entities().all(|(_, _, style)| style.tint.0[3] == 128));
}

#[test]
fn looks_leave_every_hash_alone() {
    let fight = |looks: &str, more: &str, script: &str| {
        let settings = format!(
            r#"{more} prefabs: {{"shot": (missile: (speed: 200, from_player: true), hitbox: (radius: 2), {looks})}},
            entities: [(transform: (x: 30), team: Monster, health: (max: 3), hitbox: (radius: 20), {looks})]"#
        );
        let script = format!(
            "return {{ update = function(self) {script} self:fire('shot', {{ angle = math.random() }}) end }}"
        );
        let mut game = Watched::scripted(&settings, &script);
        let hashes: Vec<u64> = (0..30).map(|_| (game.run(1).list(), game.game.hash()).1).collect();
        assert_eq!(game.game.count("kills"), 1);
        hashes
    };
    let dressed = fight(
        r#"sprite: (shape: Star, spin: 3), effects: (on_hit: "puff", on_fire: "blast", trail: "exhaust")"#,
        "parallax: [(vx: 9)],",
        "play_effect('blast'); shake_screen(9); hud.text('t', scene.tick); play_music(nil);",
    );
    assert_eq!(dressed, fight("", "", ""));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_sizes_and_places_can_be_drawn(
        numbers in prop::array::uniform8(prop::sample::select(vec![1e-30, 0.01, 1.0, 50.0, 1e5, 1e9, 3e38])),
    ) {
        let [a, b, c, d, e, f, g, h] = numbers.map(|number: f64| format!("{number:e}"));
        let settings = format!(r#"camera: (x: {a}),
            parallax: [(size: {b}, stars: 3, vx: {c}), (image: "s.png", scale: {d}, vy: {e})],
            effects: {{"e": (shake: {h}, particles: [(count: 2, size: ({f}, {g}), speed: ({b}, {c}), radius: {d})])}},
            entities: [
                (transform: (x: {a}, rotation: {b}), hitbox: (width: {c}, height: {d}), sprite: (spin: {e}, scale: {f}), effects: (trail: "e")),
                (missile: (speed: {g}, dir_y: 1), laser: (), hitbox: (radius: {h}, length: {e})),
                (missile: (speed: {f}, turn_rate: {a}), laser: (trail: 1), hitbox: (radius: {b})),
                (missile: (dir_y: 1), hitbox: (radius: {c}), sprite: (shape: Rice, size: {g}, offset_x: {h}))]"#);
        let picture = Watched::new(&settings, &[("s.png", &png(&[RED], 1, 2))]).run(3).picture();
        prop_assert!(picture.0.pixels().all(|pixel| pixel[3] == 255));
    }
}
