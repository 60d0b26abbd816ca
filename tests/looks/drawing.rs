//! `draw`'s shapes, sprites and text.

use super::*;
use crate::support::{Folder, Window, assert_contains, assert_near};

const SHEET: &str = r#"sheets: {"s": (image: "s.png", frame_size: (10, 10),
    animations: {"turn": (frames: [1, 2], fps: 1)})},"#;

/// A game whose stage does this on every tick, before its first.
#[track_caller]
fn updating(settings: &str, body: &str) -> Watched {
    let script = format!("return {{ update = function(self)\n{body}\nend }}");
    let image = png(&[RED, GREEN, BLUE, WHITE], 2, 10);
    let settings = format!("script: \"a.lua\", {SHEET} {settings}");
    Watched::new(&settings, &[("a.lua", script.as_bytes()), ("s.png", &image)])
}

#[track_caller]
fn drawn(body: &str) -> Picture {
    updating("", body).run(1).picture()
}

/// How many pixels' worth of white there is.
fn area(picture: &Picture) -> f64 {
    f64::from(picture.light()[0]) / 255.0
}

#[test]
fn shapes_are_filled_and_centred() {
    let bounds = |body: &str| drawn(body).bounds().unwrap();
    assert_eq!(bounds("draw.rect(50, 40, 20, 10)"), [40, 35, 60, 45]);
    assert_eq!(bounds("draw.rect(50, 40, 20, 10, { rotation = math.pi / 2 })"), [45, 30, 55, 50]);
    assert_eq!(bounds("draw.rect(50, 40, 20, 10, { align = 'TopLeft' })"), [50, 40, 70, 50]);
    assert_eq!(bounds("draw.circle(30, 60, 12)"), [18, 48, 42, 72]);
    assert_eq!(bounds("draw.line(10, 20, 70, 20, { width = 4 })"), [10, 18, 70, 22]);
    assert_eq!(bounds("draw.line(-1e9, 20, 1e9, 20, { width = 2 })"), [0, 19, 100, 21]);
    assert!(
        drawn("draw.rect(50, 50, 0, 9); draw.circle(9, 9, 0); draw.line(5, 5, 5, 5)")
            .bounds()
            .is_none()
    );

    let pi = std::f64::consts::PI;
    for (body, expected) in [
        ("draw.rect(50.3, 40.6, 20, 10)", 200.0),
        ("draw.circle(50, 50, 30)", pi * 900.0),
        ("draw.circle(50, 50, 30, { outline = 5 })", pi * (900.0 - 625.0)),
        ("draw.rect(50, 50, 40, 30, { outline = 2 })", 1200.0 - 36.0 * 26.0),
        ("draw.rect(50, 50, 40, 30, { corner_radius = 10 })", 800.0 + pi * 100.0),
        ("draw.line(10, 10, 70, 90, { width = 3 })", 300.0),
        ("draw.line(10, 10, 70, 90, { width = 0.5 })", 50.0),
        ("draw.rect(50, 50, 40, 30, { opacity = 0.2 })", 240.0),
    ] {
        assert_near(area(&drawn(body)), expected, expected * 0.01);
    }
    let framed =
        drawn("draw.rect(50, 50, 40, 40, { tint = '#00f', outline = 3, outline_tint = '#f00' })");
    assert_eq!([29, 30, 32, 33].map(|x| framed.at(x, 50)), [BLACK, RED, RED, BLUE]);
    let lit = drawn(
        "draw.rect(50, 50, 9, 9, { tint = '#f00' }); draw.circle(50, 50, 9, { tint = '#00f', glow = true })",
    );
    assert_eq!(lit.at(50, 50), [255, 0, 255]);
}

#[test]
fn a_concave_polygon_has_no_seam_and_its_points_may_be_written_three_ways() {
    // Its diagonals pass through the centres of pixels.
    let corners = [(10, 10), (90, 10), (90, 90), (50, 50), (10, 90)];
    let written = |point: fn(&(u8, u8)) -> String, backward: bool| {
        let mut points: Vec<_> = corners.iter().map(point).collect();
        if backward {
            points.reverse();
        }
        drawn(&format!("draw.polygon({{ {} }}, {{ tint = '#ffffff80' }})", points.join(", ")))
    };
    let flat = written(|(x, y)| format!("{x}, {y}"), false);
    assert!(flat == written(|(x, y)| format!("{{ {x}, {y} }}"), false));
    assert!(flat == written(|(x, y)| format!("{{ x = {x}, y = {y} }}"), false));
    for picture in [flat, written(|(x, y)| format!("{x}, {y}"), true)] {
        for (x, y) in (10..90_u32).flat_map(|x| (10..90_u32).map(move |y| (x, y))) {
            let notch = 50 + x.abs_diff(50);
            if y.abs_diff(notch) > 2 {
                assert_eq!(picture.at(x, y)[0], if y < notch { 128 } else { 0 }, "{x} {y}");
            }
        }
    }
    let placed = "draw.polygon({ 0, 0, 10, 0, 10, 5, 0, 5, 0, 0 }, { x = 50, y = 20, scale = 2, rotation = math.pi / 2 })";
    assert_eq!(drawn(placed).bounds(), Some([40, 20, 50, 40]));
    let hollow = drawn("draw.polygon({ 10, 10, 90, 10, 50, 90 }, { outline = 2 })");
    assert_eq!([hollow.at(50, 10), hollow.at(50, 40)], [WHITE, BLACK]);
}

#[test]
fn a_sprite_has_its_frame_size_and_mirror() {
    let shown = |options: &str| {
        let picture = drawn(&format!("draw.sprite('s', 50, 50, {{ {options} }})"));
        (picture.bounds().unwrap(), picture.at(51, 51))
    };
    assert_eq!(shown(""), ([45, 45, 55, 55], RED));
    assert_eq!(shown("frame = 2, size = 20, scale = 2"), ([30, 30, 70, 70], BLUE));
    assert_eq!(
        shown("frame = 3, tint = '#0f0', align = 'TopLeft', flip_x = true"),
        ([50, 50, 60, 60], GREEN)
    );
    assert_eq!(shown("animation = 'turn'").1, GREEN);
    assert_eq!(shown("animation = 'turn', seconds = 1.5").1, BLUE);
    assert_eq!(
        updating("", "draw.sprite('s', 50, 50, { animation = 'turn' })").run(70).at(50, 50),
        BLUE
    );
    let ship =
        |options: &str| drawn(&format!("draw.sprite('Ship', 50, 50, {{ size = 40, {options} }})"));
    let left_half =
        |picture: Picture| (0..50).map(|x| u32::from(picture.at(x, 38)[0])).sum::<u32>();
    assert!(left_half(ship("")) > 2 * left_half(ship("flip_x = true")));
}

#[test]
fn drawn_text_is_the_huds_and_can_be_typed_out() {
    let hud = drawn("hud.text('t', 'Hi 5', { anchor = 'BottomRight', x = -4, y = -9, size = 30 })");
    assert!(hud == drawn("draw.text('Hi 5', -4, -9, { anchor = 'BottomRight', size = 30 })"));
    assert!(
        drawn("draw.text(12, 50, 50)") == drawn("draw.text('12', 0, 0, { anchor = 'Center' })")
    );

    let typed = |letters: u32| {
        drawn(&format!(
            "draw.text('HH HHHH', 50, 10, {{ align = 'Top', width = 70, letters = {letters} }})"
        ))
    };
    let (whole, begun) = (typed(7).bounds().unwrap(), typed(4).bounds().unwrap());
    // The second word starts on the second line, and where it will be once it is whole.
    assert_eq!((begun[0], begun[3]), (whole[0], whole[3]));
    assert!(
        begun[2] < whole[2] && typed(2).bounds().unwrap()[3] < 35 && typed(0).bounds().is_none()
    );

    let bordered =
        drawn("draw.text('H', 50, 50, { size = 50, outline = 4, outline_tint = '#f00' })");
    let (outer, inner) = (bordered.bounds().unwrap(), bordered.bounds_of(|it| it[1] > 70).unwrap());
    assert_eq!([inner[0] - outer[0], outer[3] - inner[3]], [4, 4]);
}

#[test]
fn a_drawing_lasts_one_tick_and_is_in_no_hash() {
    let mut game =
        updating("", "if scene.tick == 2 then draw.rect(5, 5, 9, 9); draw.text('a', 50, 50) end");
    let mut plain = updating("", "");
    for is_seen in [false, true, false] {
        assert_eq!(game.run(1).picture().bounds().is_some(), is_seen);
        assert_eq!(game.game.hash(), plain.run(1).game.hash());
    }
}

/// An entity that draws a red mark at the tick that it last ran on, and a blue one when it is sent
/// an event; and a stage in real time, which draws a green mark at the tick and does `body`.
fn marking(body: &str) -> Watched {
    let marker = b"return {
        update = function() draw.rect(scene.tick + 0.5, 5, 1, 2, { tint = '#f00' }) end,
        on_event = function() draw.rect(scene.tick + 0.5, 25, 1, 2, { tint = '#00f' }) end }";
    let stage = format!(
        "return {{ real_time = true, update = function()
            draw.rect(scene.tick + 0.5, 15, 1, 2, {{ tint = '#0f0' }})
            {body} end }}"
    );
    let settings = r#"script: "a.lua", entities: [(name: "e", behaviour: (script: "e.lua"))]"#;
    Watched::new(settings, &[("a.lua", stage.as_bytes()), ("e.lua", marker)])
}

/// The ticks at which there are red, green and blue marks.
fn marks(game: &mut Watched) -> [Vec<u32>; 3] {
    let picture = game.picture();
    [5, 15, 25].map(|y| (0..100).filter(|x| picture.at(*x, y) != BLACK).collect())
}

#[test]
fn a_drawing_stays_until_the_slowed_or_stopped_world_steps() {
    let mut slowed = marking("game.time_scale = 0.25");
    let mut steps = std::collections::BTreeSet::new();
    for tick in 1..=20 {
        let [red, green, _] = marks(slowed.run(1));
        assert_eq!((red.len(), green), (1, vec![tick]));
        steps.extend(red);
    }
    assert!((5..=6).contains(&steps.len()), "{steps:?}");

    let mut stopped =
        marking("game.time_scale = scene.tick < 5 and 1 or 0; send(find('e'), 'poke')");
    let [red, ..] = marks(stopped.run(10));
    let [later, green, blue] = marks(stopped.run(30));
    assert_eq!((red.len(), later, green), (1, red, vec![40]));
    // One is from the world's last step.
    assert_eq!(blue[1..], [40]);
}

#[test]
fn a_frozen_entity_keeps_its_last_drawing() {
    let mut game = marking(
        "if scene.tick == 5 or scene.tick == 30 then freeze(find('e'), scene.tick == 5) end
        if scene.tick > 10 then send(find('e'), 'poke') end",
    );
    let [red, green, blue] = marks(game.run(20));
    assert_eq!([red, green, blue], [[4], [20], [20]]);
    assert_eq!(marks(game.run(20))[0], [40]);
}

#[test]
fn the_world_scrolls_and_the_screen_and_a_parent_keep_their_drawings() {
    let settings = r#"camera: (vx: 600), entities: [(name: "e", transform: (x: 50, y: 80), velocity: (vx: 1200))]"#;
    let body = "draw.rect(50, 10, 4, 4, { tint = '#f00' })
        draw.rect(-10, 0, 4, 4, { tint = '#0f0', anchor = 'Right' })
        draw.rect(0, -6, 4, 4, { tint = '#00f', parent = find('e') })";
    let mut game = updating(settings, body);
    let picture = game.run(2).picture();
    let corner = |color| picture.bounds_of(|it| it == color).map(|it| (it[0], it[1]));
    assert_eq!([RED, GREEN, BLUE].map(corner), [Some((28, 8)), Some((88, 48)), Some((68, 72))]);
    let mut halfway = DrawList::default();
    game.artist.draw(&game.game.sim.world(), 0.5, &mut halfway);
    assert_eq!(Picture::of(&halfway).bounds_of(|it| it == BLUE).unwrap()[0], 63);
}

#[test]
fn layers_and_then_calls_decide_what_is_in_front() {
    let entity =
        r#"entities: [(transform: (x: 50, y: 50), sprite: (sheet: "s", frame: 3, layer: 5))]"#;
    let top = |body: &str| updating(entity, body).run(1).at(50, 50);
    let rect = |options: &str| format!("draw.rect(50, 50, 9, 9, {{ tint = '#00f', {options} }});");
    let sprite = "draw.sprite('s', 50, 50, { layer = 5 });";
    assert_eq!([top(&rect("layer = 4")), top(&rect("layer = 5"))], [WHITE, BLUE]);
    assert_eq!(top(&rect("layer = -9, anchor = 'TopLeft'")), BLUE);
    assert_eq!(top(&(rect("layer = 5") + sprite)), RED);
    assert_eq!(top(&(rect("layer = 5") + sprite + &rect("layer = 5"))), BLUE);
    assert_eq!(top(&(rect("layer = 6") + sprite)), BLUE);
    let bar = "hud.bar('b', 1, { anchor = 'Center', tint = '#0f0', height = 90 });";
    assert_eq!(top(&(rect("anchor = 'TopLeft'") + bar)), GREEN);
    assert_eq!(top(&(rect("anchor = 'TopLeft', layer = 1") + bar)), BLUE);

    let menu =
        "for row = 1, 50 do draw.rect(50, row, 90, 9); draw.text('Item ' .. row, 50, row) end";
    assert!(updating("", menu).run(1).list().batches.len() <= 3);
}

#[test]
fn a_wrong_argument_is_an_error_that_names_it() {
    for (body, message) in [
        ("draw.rect(1, 2, 'wide', 4)", "`width` of `draw.rect` must be a number, not \"wide\""),
        ("draw.rect(1, 2, 3, -4)", "`height` of `draw.rect` must be 0 or more, not -4"),
        ("draw.circle(1, 0 / 0, 3)", "`y` of `draw.circle` must be a finite number (f32), not NaN"),
        ("draw.line(-1, 2, 1e39, 4)", "`x2` of `draw.line` must be a finite number"),
        ("draw.circle(1, 2, 3, { tnit = '#fff' })", "did you mean `tint`?"),
        ("draw.circle(1, 2, 3, { font = 'a' })", "`draw.circle` has no option `font`"),
        ("draw.circle(1, 2, 3, { tint = 'red' })", "`tint` must be a colour"),
        ("draw.circle(1, 2, 3, { layer = 5000 })", "`layer` must be a whole number from -1000"),
        ("draw.circle(1, 2, 3, { glow = 1 })", "`glow` must be true or false"),
        ("draw.circle(1, 2, 3, { anchor = 'Centre' })", "did you mean `Center`?"),
        ("draw.circle(1, 2, 3, { align = 'World' })", "unknown align `World`"),
        ("draw.circle(1, 2, 3, { parent = 'e' })", "`parent` must be an entity"),
        ("draw.circle(1, 2, 3, { parent = self, anchor = 'Top' })", "not both"),
        ("draw.polygon({ 1, 2, 3, 4 })", "3 to 1000 points, not 2"),
        ("draw.polygon({ 1, 2, 3, 4, 5 })", "`points` of `draw.polygon`"),
        ("draw.polygon({ 1, 2, 3, 4, 5, 1 / 0 })", "point 3 of `points`"),
        ("draw.sprite('Hart', 1, 2)", "did you mean `Heart`?"),
        ("draw.sprite('s', 1, 2, { frame = 4 })", "sheet `s` has no frame 4"),
        ("draw.sprite('s', 1, 2, { animation = 'trun' })", "did you mean `turn`?"),
        (
            "draw.sprite('s', 1, 2); draw.sprite('s', 1, 2, { animation = 0 })",
            "`animation` must be",
        ),
        ("draw.text('a', 1, 2, { font = 'serif' })", "unknown font `serif`"),
        ("draw.text(nil, 1, 2)", "`text` of `draw.text` must be a string or a number, not nil"),
        ("draw.text_size('a', { size = 0 })", "`size` must be a finite number above 0"),
        ("draw.text(string.rep('a', 10001), 1, 2)", "at most 10000 characters"),
        (
            "for _ = 1, 11 do draw.text(string.rep('a', 10000), 1, 2) end",
            "limit of 100000 characters",
        ),
        ("for _ = 1, 20001 do draw.circle(1, 2, 3) end", "limit of 20000 calls"),
    ] {
        let fault = updating("", body).step(1).game.fault();
        assert_contains(&fault.message, message);
        assert_eq!((&*fault.file, fault.line), ("scripts/a.lua", 2), "{body}");
    }
    updating("", "for _ = 1, 20000 do draw.circle(1, 2, 3) end").run(3);
    let caught = "pcall(draw.rect, 50, 50, 99, 99, { tint = 5, opacity = 0, layer = 3, outline_tint = '#000', anchor = 'Top' }); draw.rect(5, 5, 2, 2)";
    assert_eq!(drawn(caught).bounds(), Some([4, 4, 6, 6]));
}

#[test]
fn extreme_numbers_draw_without_harm() {
    let body = "for _, n in ipairs({ 1e-30, 3e38 }) do
        draw.rect(n, -n, n, n, { rotation = n, outline = n, corner_radius = n })
        draw.line(-n, -n, n, n, { width = n }); draw.circle(0, 0, n)
        draw.polygon({ -n, -n, n, -n, 0, n }, { scale = n, outline = n, outline_tint = '#f00' })
        draw.polygon({ 0, 0, 9, 9, 9, 0, 0, 9 }); draw.polygon({ n, n, n, n, n, n })
        draw.sprite('s', 0, 0, { size = n, animation = 'turn', seconds = n })
        draw.text('a \\n\\255\\0b', 0, 0, { size = n, width = 1 / 3e37, outline = n, letters = n })
      end
      draw.rect(5, 5, 4, 4, { tint = '#0f0', layer = 1 })";
    for settings in ["", "pixel_art: true"] {
        assert_eq!(updating(settings, body).step(1).at(5, 5), GREEN);
    }
}

#[test]
fn a_checkpoint_keeps_what_was_drawn() {
    let mut game =
        updating("", "draw.text(scene.tick, 50, 20); draw.sprite('s', scene.tick * 9, 70)");
    let then = game.run(3).picture();
    let checkpoint = game.game.sim.checkpoint().unwrap();
    let later = game.run(4).picture();
    game.game.sim.restore(&checkpoint).unwrap();
    assert!(game.picture() == then && then != later);
    assert!(game.run(4).picture() == later);
}

#[test]
fn the_window_and_the_cpu_paint_the_same_drawings() {
    let script = "return { update = function()
        draw.rect(60, 50, 90, 50, { tint = '#2060ff', outline = 4, outline_tint = '#fff', corner_radius = 14, rotation = 0.3 })
        draw.circle(100, 70, 40, { tint = '#f00', outline = 9, glow = true })
        draw.line(10, 190, 250, 110, { width = 3 })
        draw.polygon({ 10, 10, 90, 10, 90, 90, 50, 50, 10, 90 }, { x = 150, tint = '#ffff0090' })
        draw.sprite('Heart', 250, 150, { size = 50 })
        draw.text('Wrapped round a panel', -110, 10, { anchor = 'TopRight', align = 'TopLeft', width = 100, outline = 2, outline_tint = '#a00' })
    end }";
    for settings in ["size: (400, 200)", "size: (200, 100), pixel_art: true"] {
        let playfield = r##"playfield: (x: 8, y: 4, width: 150, height: 90, surround: "#123")"##;
        let playfield = if settings.contains("pixel_art") { playfield } else { "" };
        let scene = format!("Scene({settings}, script: \"a.lua\", {playfield})");
        let folder = Folder::with(&[("scenes/main.ron", &scene), ("scripts/a.lua", script)]);
        folder.run("render scenes/main.ron --ticks 1 --width 400 -o cpu.png").ok();
        let cpu = Picture::open(folder.path("cpu.png"));
        let Some(window) = Window::open(folder, "run scenes/main.ron") else { return };
        window.until("the pictures agree", |it| {
            let differs =
                |(a, b): &(&Rgba<u8>, &Rgba<u8>)| (0..3).any(|at| a[at].abs_diff(b[at]) > 48);
            it.screenshot().0.pixels().zip(cpu.0.pixels()).filter(differs).count() < 60
        });
    }
}
