//! What is drawn of a world that is stopped, and of an entity that is frozen.

use super::*;

const SHEET: &str = r#"sheets: {"s": (image: "s.png", frame_size: (10, 10),
    animations: {"a": (frames: [0, 1], fps: 5, looping: false)})}"#;

#[test]
fn an_animation_stands_still_in_a_stopped_world_and_on_a_frozen_entity() {
    let entity = r#"entities: [(name: "a", transform: (x: 50, y: 50), behaviour: (script: "a.lua"),
        sprite: (sheet: "s", animation: "a"))]"#;
    let listener = "return { on_animation_end = function() print(scene.tick) end }";
    let mut ends = Vec::new();
    for [stop, go] in [
        ["", ""],
        ["game.time_scale = 0", "game.time_scale = 1"],
        ["freeze(find('a'), true)", "freeze(find('a'), false)"],
    ] {
        let stage = format!(
            "return {{ real_time = true, run = function() wait(0.1) {stop} wait(1) {go} end }}"
        );
        let files: [(&str, &[u8]); 3] = [
            ("s.png", &png(&[RED, GREEN], 2, 10)),
            ("a.lua", listener.as_bytes()),
            ("stage.lua", stage.as_bytes()),
        ];
        let mut watched =
            Watched::new(&format!("script: \"stage.lua\", {SHEET}, {entity}"), &files);
        let expected = if stop.is_empty() { GREEN } else { RED };
        assert_eq!(watched.run(60).picture().at(50, 50), expected, "{stop}");
        ends.push(watched.run(60).game.printed()[0].parse::<u32>().unwrap());
    }
    assert_eq!(ends[1..], [ends[0] + 60; 2]);
}

#[test]
fn particles_stop_with_the_world_while_the_hud_and_a_shake_run_out() {
    let stage = "return { real_time = true, run = function()
        play_effect('sparks', { x = 50, y = 50 }) shake_screen(5, 0.5) hud.text('a', 'Hi', { seconds = 0.5 })
        wait(0.05) game.time_scale = 0 end }";
    let effects = r#"effects: {"sparks": (particles: [(count: 9, lifetime: (0.3, 0.3))])}"#;
    let mut watched = Watched::scripted(effects, stage);
    let early = watched.run(10).list();
    let (later, last) = (watched.run(40).list(), watched.run(40).list());
    assert!(early.corner != last.corner && last.corner == volley::internals::math::Vec2::ZERO);
    assert!(early.instance_count() > 9);
    let places = |list: &DrawList| {
        Vec::from_iter(list.batches.iter().flat_map(|it| &it.instances).map(|it| it.position))
    };
    assert_eq!((places(&later), later.instance_count()), (places(&last), 9));
}
