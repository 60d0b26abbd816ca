//! The stated limits on files, and on what the world does with no script to blame.

use crate::support::{Game, assert_contains};

fn repeated(count: usize, each: impl Fn(usize) -> String) -> String {
    (0..count).map(each).collect()
}

#[test]
fn source_that_nests_or_runs_on_is_refused_at_its_line() {
    let sources = [
        format!("return {}1{}", "(".repeat(100_000), ")".repeat(100_000)),
        format!("return {}", "{".repeat(100_000)),
        format!("return 1{}", " + x".repeat(100_000)),
        format!("return x{}", ".y".repeat(100_000)),
        format!("return {}x", "not ".repeat(100_000)),
        format!("if x then {}end", "elseif x then ".repeat(100_000)),
        "do ".repeat(100_000),
        "return function() ".repeat(100_000),
        "local x ".repeat(100_000),
        format!("return {{}} --{}", "x".repeat(4 << 20)),
    ];
    for source in sources {
        let fault = Game::scripted("", &source).step(1).fault();
        assert_eq!((&*fault.file, fault.line), ("scripts/a.lua", 1), "{}", fault.message);
    }
}

#[test]
fn a_long_file_of_data_loads() {
    let rows = repeated(30_000, |row| format!("{{ x = {row}, name = 'n{row}' }},\n"));
    let script =
        format!("local rows = {{ {rows} }} return {{ run = function() print(#rows) end }}");
    assert_eq!(Game::scripted("", &script).run(1).printed(), ["30000"]);
}

#[test]
fn a_long_chain_of_require() {
    let chain = |length: usize| {
        let link = |n| {
            if n < length { format!("return require('m{}')", n + 1) } else { "return {}".into() }
        };
        let files: Vec<_> = (1..=length).map(|n| (format!("m{n}.lua"), link(n))).collect();
        let files: Vec<_> = files.iter().map(|(path, text)| (&**path, &**text)).collect();
        Game::new(r#"Scene(script: "m1.lua")"#, &files)
    };
    chain(50).run(1);
    let fault = chain(1000).fault();
    assert_eq!(fault.file, "scripts/m50.lua");
    assert_contains(&fault.message, "over 50 deep");
}

#[test]
fn steps_that_split_into_themselves_stop_until_the_scene_is_saved() {
    let scene = |split: &str| {
        format!(
            "Scene(prefabs: {{\"end\": (missile: ()),\n\"bomb\": (missile: (), steps: [(after: 0, split: \"{split}\", count: 60)])}},
            entities: [(prefab: \"bomb\")], script: \"a.lua\")"
        )
    };
    let stage = "return { run = function(self) wait(0.2); self:fire('bomb') end }";
    let mut game = Game::new(&scene("bomb"), &[("a.lua", stage)]);
    let fault = game.step(8).fault();
    assert_eq!((&*fault.file, fault.line), ("scenes/main.ron", 2));
    assert_contains(&fault.message, "200000 missiles in one tick");
    assert_eq!(game.count("missiles"), 0);
    assert_eq!(game.save("main.ron", scene("end")).run(8).count("missiles"), 60);
}

#[test]
fn trails_at_a_huge_tick_rate_are_cut_short() {
    let scene = r#"Scene(tick_rate: 10000, script: "a.lua", prefabs: {
        "laser": (missile: (speed: 9, lifetime: 99), laser: (trail: 10))})"#;
    let stage =
        "return { run = function(self) self:fire('laser', { count = 10000, stack = 2 }) end }";
    let mut game = Game::new(scene, &[("a.lua", stage)]);
    assert_contains(&game.run(190).step(20).fault().message, "4000000 points");
}

#[test]
fn a_heap_in_which_everything_touches_everything() {
    let hurters = [
        "missile: (pierce: 1000000, from_player: true, damage: 0)",
        "team: Player, contact: (damage: 0)",
    ];
    for hurter in hurters {
        let scene = format!(
            r#"Scene(script: "a.lua", prefabs: {{
                "a": (hitbox: (radius: 5), {hurter}), "b": (hitbox: (radius: 5), team: Monster)}})"#
        );
        let stage =
            "return { run = function() for _ = 1, 10000 do spawn('a'); spawn('b') end end }";
        let mut game = Game::new(&scene, &[("a.lua", stage)]);
        assert_contains(&game.step(1).fault().message, "too many hitboxes overlap");
        assert_eq!(game.count("hits"), 0);
    }
}

/// So many of prefab `a` and of `b`, each spawned with the options that it makes of its number `n`.
fn heaps(count: u32, [a, b]: [&str; 2], [place_a, place_b]: [&str; 2]) -> Game {
    let scene = format!(r#"Scene(script: "a.lua", prefabs: {{"a": ({a}), "b": ({b})}})"#);
    let stage = format!(
        "return {{ run = function()
          for n = 1, {count} do spawn('a', {{ {place_a} }}); spawn('b', {{ {place_b} }}) end
        end }}"
    );
    Game::new(&scene, &[("a.lua", &stage)])
}

#[test]
fn a_heap_of_bodies_in_a_heap_of_solids() {
    let (body, solid) = ("physics: (), hitbox: (radius: 5)", "solid: (), hitbox: (radius: 5)");
    let loose = "physics: (), solid: (), hitbox: (radius: 5)";
    for prefabs in [[body, solid], [loose, loose]] {
        assert_contains(&heaps(6000, prefabs, ["", ""]).step(1).fault().message, "too many bodies");
    }
}

#[test]
fn near_misses_are_free_beside_a_heap_and_are_counted_within_one() {
    let others = [
        ("missile: (from_player: true)", "team: Monster"),
        ("team: Player, contact: ()", "team: Monster"),
        ("physics: ()", "solid: ()"),
    ];
    for (a, b) in others {
        let prefabs = [format!("{a}, hitbox: (radius: 0.1)"), format!("{b}, hitbox: (radius: 1)")];
        let prefabs = prefabs.each_ref().map(String::as_str);
        let beside =
            heaps(20_000, prefabs, ["x = 3.15", "x = n == 1 and 900 or 2"]).step(1).faults();
        assert_eq!(beside, []);
        let between = heaps(20_000, prefabs, ["x = 3.15", "x = 2 + n % 2 * 2.3"]).step(1).fault();
        assert_contains(&between.message, "too many");
    }
}

#[test]
fn wide_hitboxes_over_empty_ground_are_counted() {
    let prefabs = [
        "missile: (from_player: true), hitbox: (radius: 580)",
        "team: Monster, hitbox: (radius: 1)",
    ];
    let mut game = heaps(25_000, prefabs, ["", "x = n % 2 * 4000 - 2000"]);
    assert_contains(&game.step(1).fault().message, "too many hitboxes");
}

#[test]
fn a_scene_past_a_limit_is_refused() {
    let prefabs = |count, body: &str| repeated(count, |n| format!("\"p{n}\": ({body}),\n"));
    let heavy = format!(r#""big": (tags: ["{}"])"#, "t".repeat(1 << 20));
    let scenes = [
        (format!("prefabs: {{{}}}", prefabs(10_001, "")), "10000 prefabs"),
        (format!("prefabs: {{{} {heavy}}}", prefabs(600, "prefab: \"big\"")), "512 MB"),
        (
            format!("prefabs: {{{heavy}}}, entities: [{}]", "(prefab: \"big\"),".repeat(600)),
            "512 MB",
        ),
        (format!("entities: [(tags: [{}])]", "\"t\",".repeat(33)), "32 `tags`"),
        (
            format!("entities: [(missile: (), steps: [{}])]", "(after: 0),".repeat(257)),
            "256 `steps`",
        ),
        (format!("entities: {}", "[".repeat(100_000)), "64 deep"),
        (format!("/*{}*/", " ".repeat(16 << 20)), "16 MB"),
    ];
    for (fields, message) in scenes {
        assert_contains(&Game::refused(&format!("Scene({fields})"), &[])[0].message, message);
    }
}

#[test]
fn a_long_chain_of_includes() {
    let files: Vec<_> = (0..99)
        .map(|n| (format!("{n}.ron"), format!("Scene(include: [\"{}.ron\"])", n + 1)))
        .collect();
    let files: Vec<_> = files.iter().map(|(path, text)| (&**path, &**text)).collect();
    assert_contains(&Game::refused(r#"Scene(include: ["0.ron"])"#, &files)[0].message, "32 deep");
}
