//! Parallax layers and maps.

use super::*;

#[test]
fn an_image_layer_repeats_and_scrolls_at_its_share_of_the_camera() {
    let settings =
        r#"camera: (vx: 600), parallax: [(image: "p.png", scroll: 0.5, y: 80, repeat_y: false)]"#;
    let mut game = Watched::new(settings, &[("p.png", &png(&[RED, BLUE], 2, 10))]);
    let row = |game: &mut Watched| [2, 7, 12, 97].map(|x| game.at(x, 85));
    assert_eq!(game.picture().bounds(), Some([0, 80, 100, 90]));
    assert_eq!(row(&mut game), [RED, RED, BLUE, BLUE]);
    assert_eq!(row(game.run(1)), [RED, BLUE, BLUE, RED]);
    assert_eq!(row(game.save("p.png", png(&[GREEN], 1, 4)).run(1)), [BLACK; 4]);
    assert_eq!(game.at(50, 82), GREEN);
}

#[test]
fn stars_drift_at_different_speeds_and_never_run_out() {
    let mut game = Watched::new("parallax: [(stars: 50, vx: -60)]", &[]);
    let (before, after) = (game.list(), game.run(1).list());
    let moves = before.batches[0].instances.iter().zip(&after.batches[0].instances);
    let moves: Vec<f32> = moves.map(|(old, new)| old.position[0] - new.position[0]).collect();
    assert_eq!(moves.len(), 50);
    assert!(moves.iter().any(|by| (0.05..0.3).contains(by)) && moves.iter().any(|by| *by > 0.8));
    let [left, _, right, _] = game.run(600).picture().bounds().unwrap();
    assert!(left < 20 && right > 80);
    let saved = r##"Scene(size: (100, 100), background: "#00f")"##;
    assert_eq!(game.save("main.ron", saved).run(1).picture().light(), [0, 0, 255 * 100 * 100]);
}

#[test]
fn a_maps_tiles_are_drawn_with_their_flips_and_no_seams() {
    let (horizontal, vertical, diagonal) = (1_u32 << 31, 1 << 30, 1 << 29);
    let cells =
        [0, horizontal, vertical, diagonal, diagonal | horizontal].map(|it| (it | 1).to_string());
    let map = format!(
        r#"<map version="1.10" orientation="orthogonal" width="5" height="1" tilewidth="20" tileheight="20">
<tileset firstgid="1" name="t" tilewidth="20" tileheight="20" tilecount="1" columns="1">
<image source="t.png" width="20" height="20"/></tileset>
<layer width="5" height="1"><data encoding="csv">{}</data></layer></map>"#,
        cells.join(",")
    );
    let tile = png(&[RED, GREEN, BLUE, WHITE], 2, 10);
    let mut game = Watched::new(r#"map: "m.tmx""#, &[("m.tmx", map.as_bytes()), ("t.png", &tile)]);
    let picture = game.picture();
    let tops = [0, 20, 40, 60, 80].map(|left| [5, 15].map(|x| picture.at(left + x, 5)));
    assert_eq!(tops, [[RED, GREEN], [GREEN, RED], [BLUE, WHITE], [RED, BLUE], [BLUE, RED]]);
    let odd = rasterize(&game.list(), 137, 137).unwrap();
    assert!(
        (0..137).all(|x| odd.pixel(x, 3).is_some_and(|it| it.red() | it.green() | it.blue() > 0))
    );
}
