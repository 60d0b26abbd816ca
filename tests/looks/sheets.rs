//! Sheets on a grid: margins, spacing and pivots.

use super::*;
use crate::support::assert_contains;

/// Black but for these rectangles, each as left, top, width and height.
pub fn painted(width: u32, height: u32, parts: &[([u32; 4], Rgb)]) -> Vec<u8> {
    let color = |at: u32| {
        let (x, y) = (at % width, at / width);
        let covers = |[left, top, across, down]: [u32; 4]| {
            (left..left + across).contains(&x) && (top..top + down).contains(&y)
        };
        parts.iter().rfind(|(part, _)| covers(*part)).map_or(BLACK, |(_, color)| *color)
    };
    png(&Vec::from_iter((0..width * height).map(color)), width, 1)
}

fn settings(sheet: &str, entity: &str) -> String {
    format!("sheets: {{\"s\": ({sheet})}}, entities: [(transform: (x: 50, y: 50), {entity})]")
}

#[test]
fn margin_and_spacing_are_left_out_of_every_frame() {
    let frames = [([3, 3], RED), ([15, 3], GREEN), ([3, 13], BLUE), ([15, 13], WHITE)];
    // With the margin all round, with none at the far edges, and with spacing after the last too.
    for (width, height) in [(28, 24), (25, 21), (30, 26)] {
        let mut parts = vec![([0, 0, width, height], [255, 0, 255])];
        parts.extend(frames.map(|([x, y], color)| ([x, y, 10, 8], color)));
        let art = painted(width, height, &parts);
        let sheet = r#"image: "s.png", frame_size: (10, 8), margin: 3, spacing: 2"#;
        let showing = |frame| settings(sheet, &format!(r#"sprite: (sheet: "s", frame: {frame})"#));
        for (frame, (_, color)) in frames.into_iter().enumerate() {
            let picture = Watched::new(&showing(frame), &[("s.png", &art)]).picture();
            assert_eq!(picture.bounds(), Some([45, 46, 55, 54]));
            assert_eq!(picture.bounds_of(|it| it != color && it != BLACK), None);
        }
        let faults = start(&scene(&showing(4)), &[("s.png", &art)]).err().unwrap();
        assert_contains(&faults[0].message, "its frames are 0 to 3");
    }
}

#[test]
fn a_sheet_that_cannot_be_cut_is_a_fault_with_a_line() {
    for (sheet, message) in [
        ("smooth: true", "needs `image` or `aseprite`"),
        (r#"image: "s.png", spacing: 2"#, "needs a `frame_size`"),
        (r#"image: "s.png", margin: 5"#, "the `margin` of sheet `s` is larger"),
        (r#"image: "s.png", margin: 1, frame_size: (10, 10)"#, "with the `margin`"),
        (r#"image: "s.png", margin: -1"#, "a whole number from 0"),
        (r#"image: "s.png", animations: {"a": ()}"#, "animation `a`: it has no frames"),
        (r#"aseprite: "s.png", margin: 1"#, "takes no `frame_size`, `margin` or `spacing`"),
    ] {
        let scene = scene(&settings(sheet, r#"sprite: (sheet: "s")"#));
        let faults = start(&scene, &[("s.png", &png(&[RED], 1, 10))]).err().unwrap();
        assert_contains(&faults[0].message, message);
        assert_eq!((faults.len(), faults[0].line), (1, 2), "{faults:?}");
    }
}

#[test]
fn a_picture_mirrors_turns_and_scales_about_its_pivot() {
    // A body of 10 by 10 round the pivot, with a sword to its upper right.
    let art = painted(30, 20, &[([0, 10, 10, 10], RED), ([10, 0, 20, 4], GREEN)]);
    let (right, left, down) = ([55, 35, 75, 39], [25, 35, 45, 39], [61, 55, 65, 75]);
    for (more, sprite, sword) in [
        ("", "", right),
        ("", "flip_x: true", left),
        ("", "flip_y: true", [55, 61, 75, 65]),
        ("velocity: (vx: -0.01),", "facing: Sideways", left),
        ("velocity: (vx: -0.01),", "facing: Sideways, flip_x: true", right),
        ("velocity: (vy: 0.01),", "facing: Travel", down),
        ("", "spin: 94.24778", down),
        ("missile: (dir_x: 0, dir_y: 1),", "", down),
        ("missile: (dir_x: 0, dir_y: 1),", "facing: Fixed", right),
        ("missile: (dir_x: 0, dir_y: 1),", "facing: Fixed, spin: 94.24778", down),
        ("missile: (dir_x: 0, dir_y: 1), health: (max: 1),", "", down),
    ] {
        let entity = format!(r#"{more} sprite: (sheet: "s", {sprite})"#);
        let settings = settings(r#"image: "s.png", pivot: (5, 15)"#, &entity);
        let picture = Watched::new(&settings, &[("s.png", &art)]).run(1).picture();
        assert_eq!(picture.bounds_of(|it| it[0] > 128), Some([45, 45, 55, 55]), "{entity}");
        assert_eq!(picture.bounds_of(|it| it[1] > 128), Some(sword), "{entity}");
    }
    let entity = r#"sprite: (sheet: "s", size: 40, flip_x: true, offset_x: 3)"#;
    let settings = settings(r#"image: "s.png", pivot: (5, 15)"#, entity);
    let picture = Watched::new(&settings, &[("s.png", &art)]).picture();
    assert_eq!(picture.bounds_of(|it| it == RED), Some([43, 40, 63, 60]));
}
