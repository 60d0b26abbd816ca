//! A game's own fonts. These are Debian's, read where its packages put them.

use super::*;
use crate::support::{Folder, assert_contains, assert_near, font};

const TTF: &str = "truetype/dejavu/DejaVuSans.ttf";
const MONO: &str = "truetype/dejavu/DejaVuSansMono.ttf";
const OTF: &str = "opentype/cantarell/Cantarell-Regular.otf";
const JAPANESE: &str = "opentype/noto/NotoSansCJK-Regular.ttc";

/// A game with these fonts, named `a`, `b` and so on, whose stage does this on every tick.
#[track_caller]
fn with_fonts(paths: &[&str], first_has: &str, body: &str) -> Option<Watched> {
    let contents: Vec<Vec<u8>> = paths.iter().map(|path| font(path)).collect::<Option<_>>()?;
    let script = format!("return {{ update = function()\n{body}\nend }}");
    let mut files = vec![("a.lua", script.as_bytes())];
    files.extend(["a.font", "b.font", "c.font"].into_iter().zip(contents.iter().map(|it| &it[..])));
    let declared = ('a'..).zip([first_has, "", ""]).take(paths.len());
    let declared: String = declared
        .map(|(name, more)| format!("\"{name}\": (file: \"{name}.font\", {more}),"))
        .collect();
    Some(Watched::new(&format!("script: \"a.lua\", fonts: {{{declared}}}"), &files))
}

/// The glyphs of each line, from left to right, as the characters that they begin with.
fn lines(game: &Watched, text: &str, width: Option<f32>) -> Vec<String> {
    let layout = game.game.sim.world().scene().media.fonts.get(Some("a")).of(&text.into(), width);
    let mut lines = vec![String::new(); layout.lines as usize];
    for glyph in &layout.glyphs {
        lines[(glyph.place.y / 1.2) as usize].extend(text.chars().nth(glyph.after as usize));
    }
    lines
}

#[test]
fn ttf_and_otf_are_drawn_and_a_saved_font_is_taken_up() {
    let body = "hud.text('t', 'Rag', { font = 'a', size = 40 })";
    let (Some(mut game), Some(mut other)) =
        (with_fonts(&[TTF], "", body), with_fonts(&[OTF], "", body))
    else {
        return;
    };
    let built_in = with_fonts(&[], "", &body.replace("font = 'a',", "")).unwrap().run(1).picture();
    let (ttf, otf) = (game.run(1).picture(), other.run(1).picture());
    assert!(ttf != otf && ttf != built_in && otf != built_in);
    // DejaVu's capitals are 0.729 of its size, and stand on the baseline.
    assert_eq!([ttf.bounds().unwrap()[1], otf.bounds().unwrap()[3] / 10], [8, 4]);

    assert_contains(&game.save("a.font", "junk").step(1).game.fault().message, "not a TTF or OTF");
    assert!(game.picture() == ttf);
    assert!(game.save("a.font", font(OTF).unwrap()).run(1).picture() == otf);
}

#[test]
fn a_font_named_default_is_used_where_none_is_named() {
    let Some(file) = font(MONO) else { return };
    let script =
        b"return { init = function() print(draw.text_size('iiii') == draw.text_size('WWWW')) end }";
    let settings = r#"script: "a.lua", fonts: {"default": (file: "a.ttf")}"#;
    assert_eq!(
        Watched::new(settings, &[("a.lua", script), ("a.ttf", &file)]).game.printed(),
        ["true"]
    );
}

#[test]
fn text_is_measured_by_the_fonts_own_numbers() {
    let body = "for _, text in ipairs({ 'abcde', 'ab cd\\n\\nefg\\n', '' }) do print(draw.text_size(text, { font = 'a', size = 2048 })) end
        print(draw.text_size('ab cd ef', { font = 'a', size = 2048, width = 5 * 1233 }))
        print(draw.text_size('AV', { font = 'b' }) < draw.text_size('A', { font = 'b' }) + draw.text_size('V', { font = 'b' }))";
    let Some(mut game) = with_fonts(&[MONO, TTF], "line_height: 1.5", body) else { return };
    // Each of its letters is 1,233 of the 2,048 units of its size.
    let expected = ["6165\t3072\t1", "6165\t9216\t3", "0\t0\t0", "6165\t6144\t2", "true"];
    assert_eq!(game.run(1).game.printed(), expected);
}

#[test]
fn lines_break_between_words_and_letters_are_shaped() {
    let (Some(mono), Some(sans)) = (with_fonts(&[MONO], "", ""), with_fonts(&[TTF], "", "")) else {
        return;
    };
    let columns = |count: f32| Some(count * 1233.0 / 2048.0);
    assert_eq!(lines(&mono, "one two three-four", columns(7.0)), ["onetwo", "three-", "four"]);
    assert_eq!(lines(&mono, "a abcdefgh b", columns(3.0)), ["a", "abc", "def", "gh", "b"]);
    assert_eq!(lines(&mono, "a 5\u{a0}km\r\nb\rc", columns(4.0)), ["a", "5km", "b", "c"]);
    assert_eq!(lines(&mono, "ab", columns(0.1)), ["a", "b"]);
    // A ligature, a composed accent, and a word that runs from right to left.
    assert_eq!(lines(&sans, "fix e\u{301} אבג!", None), ["fxeגבא!"]);
    let world = sans.game.sim.world();
    let glyphs = |text: &str| -> Vec<u32> {
        let layout = world.scene().media.fonts.get(Some("a")).of(&text.into(), None);
        layout.glyphs.iter().map(|glyph| glyph.id).collect()
    };
    assert!(!glyphs("ببب").contains(&glyphs("ب")[0]), "Arabic letters join");
}

#[test]
fn japanese_is_drawn_and_no_line_begins_or_ends_wrongly() {
    let body = "draw.text('月の蛾', 5, 5, { anchor = 'TopLeft', size = 30 })";
    let Some(mut game) = with_fonts(&[JAPANESE], "", body) else { return };
    let [left, _, right, _] = game.run(1).picture().bounds().unwrap();
    assert!(left < 10 && (90..=96).contains(&right), "{left} {right}");
    assert_eq!(lines(&game, "月の蛾の銀の粉", Some(4.0)), ["月の蛾の", "銀の粉"]);
    assert_eq!(lines(&game, "月の蛾だ。銀の「粉」", Some(4.0)), ["月の蛾", "だ。銀の", "「粉」"]);
    assert_eq!(lines(&game, "月の蛾「銀」", Some(4.0)), ["月の蛾", "「銀」"]);
    assert_eq!(lines(&game, "あのねちょっと", Some(4.0)), ["あのね", "ちょっと"]);
}

#[test]
fn a_fallback_comes_before_the_built_in_font_and_the_others_after() {
    let width = |first_has: &str, text: &str, name: &str| {
        let body = format!("print((draw.text_size('{text}', {{ font = '{name}' }})))");
        let mut game = with_fonts(&[OTF, TTF, MONO], first_has, &body)?;
        game.run(1).game.printed()[0].parse::<f64>().ok()
    };
    let Some(in_mono) = width("", "♞", "c") else { return };
    assert_near(in_mono, 20.0 * 1233.0 / 2048.0, 1e-4);
    assert_eq!(width("fallback: [\"c\"]", "♞", "a"), Some(in_mono));
    assert_eq!(width("", "♞", "a"), width("", "♞", "b"));
    assert_ne!(width("", "♞", "a"), Some(in_mono));
}

#[test]
fn a_letter_that_no_font_has_is_warned_of_once() {
    let script = "return { update = function()
        hud.text('a', '月の月 é ♥ \\u{200d}')
        for _, text in ipairs({ '月', '달' }) do draw.text(text, 0, 0) end
    end }";
    let folder =
        Folder::with(&[("scenes/a.ron", "Scene(script: \"a.lua\")"), ("scripts/a.lua", script)]);
    let stderr = folder.run("sim scenes/a.ron --ticks 20").ok().stderr;
    assert_eq!(stderr.matches("warning:").count(), 2, "{stderr}");
    for part in [
        "no font has `月の` (U+6708 and 1 more)",
        "a.lua:2",
        "no font has `달` (U+B2EC)",
        "a.lua:3",
    ] {
        assert_contains(&stderr, part);
    }
    let Some(file) = font(JAPANESE) else { return };
    folder.write("scenes/cjk.ttc", file);
    folder.write("scenes/a.ron", r#"Scene(script: "a.lua", fonts: {"cjk": (file: "cjk.ttc")})"#);
    assert_eq!(folder.run("sim scenes/a.ron --ticks 20").ok().stderr, "");
}

#[test]
fn a_bad_font_is_a_fault_with_its_line() {
    let Some(whole) = font(TTF) else { return };
    let cases: [(&str, &[u8], &str); 7] = [
        ("file: \"a.ttf\"", b"", "`scenes/a.ttf`: the file is not a TTF or OTF font"),
        ("file: \"a.ttf\"", b"wOF2....", "WOFF"),
        ("file: \"a.ttf\"", &whole[..whole.len() / 2], "cut short or damaged"),
        ("file: \"b.ttf\"", &whole, "b.ttf"),
        ("file: \"a.ttf\", index: 1", &whole, "no font at `index` 1"),
        ("file: \"a.ttf\", fallback: [\"kana\"]", &whole, "unknown font `kana`"),
        ("weight: 700", &whole, "needs `file`"),
    ];
    for (fields, file, message) in cases {
        let scene = scene(&format!("\nfonts: {{\"a\": ({fields})}}"));
        let faults = start(&scene, &[("a.ttf", file)]).err().unwrap();
        assert_contains(&faults[0].message, message);
        assert_eq!((&*faults[0].file, faults[0].line), ("scenes/main.ron", 3));
    }
}

#[test]
fn a_damaged_font_is_refused_or_drawn() {
    use rand::{RngExt, SeedableRng};
    let Some(whole) = font(OTF) else { return };
    let script = b"return { update = function() draw.text('fi Rag, AV', 50, 50, { font = 'a', size = 50, width = 90 }) end }";
    let (mut random, mut opened) = (rand_pcg::Pcg32::seed_from_u64(3), 0);
    for round in 0..16 {
        let mut file = whole.clone();
        for _ in 0..if round % 2 == 0 { 4 } else { 2000 } {
            let at = if round % 2 == 0 {
                random.random_range(0..400)
            } else {
                random.random_range(400..file.len())
            };
            file[at] = random.random();
        }
        let scene = scene(r#"script: "a.lua", fonts: {"a": (file: "a.otf")}"#);
        if let Ok(mut game) = start(&scene, &[("a.lua", script), ("a.otf", &file)]) {
            Picture::of(&Artist::default().picture(&game.run(1).sim.world()));
            opened += 1;
        }
    }
    assert!((4..16).contains(&opened), "{opened}");
}

#[test]
fn a_large_font_goes_into_a_recording_and_a_bundle() {
    let Some(file) = font(JAPANESE) else { return };
    let scene = r#"Scene(script: "a.lua", fonts: {"a": (file: "a.ttc")}, entities: [(name: "e")])"#;
    let script = "return { update = function() find('e').x = draw.text_size('月の蛾'); draw.text('月', 9, 9) end }";
    let folder = Folder::with(&[("scenes/a.ron", scene), ("scripts/a.lua", script)]);
    folder.write("scenes/a.ttc", file);
    let played = folder.run("sim scenes/a.ron --ticks 90 --json --record a.rec").ok().json();
    assert_eq!(played["entities"][0]["transform"]["x"], 60);
    assert_contains(&folder.run("bundle scenes/a.ron -o out.exe").ok().stdout, "3 files");
    std::fs::remove_dir_all(folder.path("scenes")).unwrap();
    assert_eq!(folder.run("replay a.rec --verify --jumps 3").ok().stderr, "");
}

#[test]
fn the_manuals_text_example_runs() {
    let (Some(sans), Some(japanese)) = (font(TTF), font(JAPANESE)) else { return };
    let page = include_str!("../../docs/text.md");
    let files = [
        ("talk.lua", blocks(page, "lua")[0].as_bytes()),
        ("fonts/sans.ttf", &sans),
        ("fonts/japanese.otf", &japanese),
    ];
    let mut game = start(blocks(page, "ron")[0], &files).unwrap();
    let mut light =
        |ticks| Picture::of(&Artist::default().picture(&game.run(ticks).sim.world())).light();
    assert!(light(10) < light(100));
}
