use rand::{RngExt, SeedableRng};
use volley::internals::bulletml::Pattern;

use super::*;

#[track_caller]
fn assert_fault(game: &Game, line: u32, words: &str) {
    let faults = game.faults();
    assert_eq!(faults.len(), 1, "{words}: {faults:?}");
    let fault = &faults[0];
    assert!(
        fault.message.contains(words) && (&*fault.file, fault.line) == (PATTERN, line),
        "{fault}"
    );
}

#[test]
fn a_broken_pattern_is_named_with_its_line_and_cause_before_it_runs() {
    let others = r#"<bullet label="seed"/><action label="b"><actionRef label="top"/></action>"#;
    for (commands, words) in [
        (r#"<fire><bulletRef label="sede"/></fire>"#, "did you mean `seed`"),
        (r#"<actionRef label="seed"/>"#, "unknown action label `seed`"),
        ("<actionRef/>", "needs a `label`"),
        ("<wait>1 +</wait>", "bad expression `1 +` in `<wait>`"),
        ("<wiat>1</wiat>", "did you mean `wait`"),
        (&fire(&direction("absolut", 1)), "did you mean `absolute`"),
        (&fire(&speed("aim", 1)), "`aim`"),
        (&fire(r#"<speed tpye="relative">1</speed>"#), "did you mean `type`"),
        (&fire("<speed>1</speed><speed>2</speed>"), "only one `<speed>`"),
        ("<fire/>", "needs `<bullet>` or `<bulletRef>`"),
        ("<changeSpeed><speed>1</speed></changeSpeed>", "needs `<term>`"),
        ("<repeat><action/></repeat>", "needs `<times>`"),
        ("stray", "not the text `stray`"),
        ("<fire>", "not valid XML"),
        (&repeat(0, r#"<actionRef label="b"/>"#), "cycle of actions that never waits"),
        (&"<action>".repeat(50_000), "nest over 64"),
    ] {
        for newline in ["\n", "\r\n"] {
            assert_fault(
                &playing(&top(&format!("{newline}{newline}{commands}"), others)),
                3,
                words,
            );
        }
    }
    assert_fault(
        &playing("<bulletml>\n<action label=\"main\"/></bulletml>"),
        2,
        "starts with `top`",
    );
    assert_fault(&playing("<map/>"), 1, "starts with `<bulletml>`");
    assert_fault(&playing(" \n"), 0, "empty");
    assert_fault(&playing(&" ".repeat(2 << 20)), 0, "limit of 1 MB");
}

#[test]
fn files_open_as_their_authors_save_them() {
    let body = top(
        r#"<!-- 花 --><actionRef label="弾幕"/>"#,
        r#"<action label="弾幕"><wait>&none;<!-- 0 --></wait><fire><bullet/></fire></action>"#,
    );
    let body =
        format!("<!DOCTYPE bulletml SYSTEM \"bulletml.dtd\" [<!ENTITY none \"0\">]>\r\n{body}");
    let declared = |name: &str| format!("<?xml version='1.0' encoding='{name}'?>\r\n{body}");
    let spaced = body.replace("<bulletml>", r#"<bulletml xmlns="urn:any" name="mine">"#);
    let prefixed = r#"<b:bulletml xmlns:b="urn:any"><b:action label="top"><b:fire><b:bullet/></b:fire></b:action></b:bulletml>"#;
    let files: [Vec<u8>; 6] = [
        format!("\u{feff}{}", declared("UTF-8")).into(),
        encoding_rs::SHIFT_JIS.encode(&declared("Shift_JIS")).0.into(),
        encoding_rs::EUC_JP.encode(&declared("euc-jp")).0.into(),
        format!("\u{feff}{}", declared("UTF-16"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        spaced.into(),
        prefixed.into(),
    ];
    for bytes in files {
        let mut game = game_of(SCENE, &[(PATTERN, &bytes)]);
        assert_eq!((game.step(1).fired(), game.faults()), (1, vec![]));
    }
    assert_fault(
        &game_of(SCENE, &[(PATTERN, &encoding_rs::SHIFT_JIS.encode(&body).0)]),
        2,
        "is not UTF-8",
    );
    assert_fault(&playing(&declared("klingon")), 1, "unknown encoding `klingon`");
}

#[test]
fn entities_meet_a_limit_and_none_is_fetched() {
    let with = |entities: &str, used: &str| {
        format!("<!DOCTYPE bulletml [{entities}]>\n{}", top(&wait(used), ""))
    };
    let tenfold =
        |level: u32| format!(r#"<!ENTITY e{level} "{}">"#, format!("&e{};", level - 1).repeat(10));
    let nested = r#"<!ENTITY e0 "1">"#.to_owned() + &String::from_iter((1..10).map(tenfold));
    assert_fault(&playing(&with(&nested, "&e9;")), 1, "entity");
    let long = format!(r#"<!ENTITY e "{}">"#, "1".repeat(100_000));
    assert_fault(&playing(&with(&long, &"&e;".repeat(100_000))), 1, "over their limit");
    let outer = with(r#"<!ENTITY e SYSTEM "number.txt">"#, "&e;");
    assert_fault(
        &game_of(SCENE, &[(PATTERN, outer.as_bytes()), ("scripts/number.txt", b"1")]),
        2,
        "unknown entity",
    );
}

#[test]
fn a_runaway_is_stopped_until_it_is_saved() {
    let doubling = format!(
        r#"<action label="a">{}<vanish/></action>"#,
        repeat(60, "\n<fire><bullet><actionRef label=\"a\"/></bullet></fire>")
    );
    let deepening = "<wait>0</wait>\n<actionRef label=\"top\"/><vanish/>";
    for (pattern, words) in [
        (top("\n<wait>0</wait><actionRef label=\"top\"/>", ""), "does a loop never wait"),
        (top(&repeat(1e9, &format!("\n{}", fire(""))), ""), "over 200000 bullets in one tick"),
        (top(r#"<actionRef label="a"/>"#, &doubling), "over 200000 bullets in one tick"),
        (top(deepening, ""), "over 1000 deep"),
    ] {
        let mut game = playing(&pattern);
        assert_fault(game.step(10), 2, words);
        let fired = game.fired();
        assert!(fired < 4000);
        assert_eq!(
            (game.save(PATTERN, top(&fire(""), "")).step(1).fired(), game.faults()),
            (fired + 1, vec![])
        );
    }
}

#[test]
fn dividing_by_zero_stops_only_that_script() {
    let commands = repeat(3, &(carrying("\n<wait>1/($rank-0.5)</wait><vanish/>") + &wait(1)));
    let mut game = playing(&top(&commands, ""));
    assert_fault(game.step(9), 2, "not a finite number");
    assert_eq!(game.missiles().len(), 3);
}

#[test]
fn params_are_checked_at_their_line_in_the_scene() {
    let pattern = top(&format!("\n{}", fire("")), "");
    for (params, words) in [
        (r#""rnak": 1"#, "`rank`"),
        (r#""bullet": "shut""#, "`shot`"),
        (r#""rank": "hard""#, "finite number"),
    ] {
        let mut game = playing(&pattern);
        let faults = game
            .save("scenes/main.ron", SCENE.replace(r#""bullet": "shot""#, params))
            .step(1)
            .faults();
        assert!(faults[0].message.contains(words) && faults[0].line == 7, "{}", faults[0]);
    }
    let mut game = in_scene(&SCENE.replace(r#""bullet": "shot","#, ""), &pattern);
    assert_fault(game.step(1), 2, "no prefab to fire");
    assert_eq!((game.save("scenes/main.ron", SCENE).step(1).fired(), game.faults()), (1, vec![]));
}

#[test]
fn no_mutation_of_a_pattern_panics() {
    let page = include_str!("../../docs/bulletml.md");
    let flower = page.split("```xml").nth(1).unwrap().split("```").next().unwrap();
    let original = format!(r#"<!DOCTYPE bulletml [<!ENTITY e "<wait>1</wait>">]>{flower}"#);
    let pieces =
        ["", "<", "\"", "&e;", "花", "<action/>", "<!-- -->", "<param>1</param>", "<![CDATA[x]]>"];
    let mut random = rand_pcg::Pcg32::seed_from_u64(7);
    let mut loaded = 0;
    for _ in 0..5000 {
        let mut bytes = original.clone().into_bytes();
        for _ in 0..random.random_range(1..3) {
            let at = random.random_range(0..bytes.len());
            let piece = pieces[random.random_range(0..pieces.len())];
            bytes.splice(at..at + random.random_range(0..2), piece.bytes());
        }
        match Pattern::load(PATTERN, &Ok(bytes.into())) {
            Ok(_) => loaded += 1,
            Err(fault) => assert!(fault.line > 0 && fault.to_string().contains(PATTERN)),
        }
    }
    assert!((100..4900).contains(&loaded), "{loaded} loaded");
}
