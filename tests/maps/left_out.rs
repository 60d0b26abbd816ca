//! What a game cannot use is left out, with one warning however often it stands in the map.

use super::*;

#[track_caller]
fn assert_warning(scene: &Scene, file: &str, line: u32, words: &str) {
    let [only] = &scene.warnings[..] else { panic!("for `{words}`: {:#?}", scene.warnings) };
    assert!(only.message.contains(words) && (&*only.file, only.line) == (file, line), "{only}");
}

fn property(name: &str) -> String {
    format!(r#"<properties><property name="{name}" type="int" value="1"/></properties>"#)
}

#[test]
fn each_unusable_part_of_a_map_is_one_warning_at_its_line() {
    let object =
        |attributes: &str, inner: &str| group(&format!("\n<object {attributes}>{inner}</object>"));
    let with = |attribute: &str| layer("", ONE).replace("<layer", &format!("<layer {attribute}"));
    let lost = r#"<properties><property name="to" type="object" value="9"/></properties>"#;
    // Each with how many stamps and entities it still gives.
    for (body, line, words, kept) in [
        (with(r#"mode="multiply""#), 3, "blend mode `multiply`", (1, 0)),
        (with(r#"opacity="NaN""#), 3, "`opacity` must be", (1, 0)),
        (with(r#"wobble="1""#), 3, "`wobble` on `<layer>`", (1, 0)),
        ("<weather><rain/></weather>".to_owned(), 3, "`<weather>` in `<map>`", (0, 0)),
        (property("music"), 3, "`music` means nothing on the map", (0, 0)),
        (layer(&property("sound"), ONE), 3, "`sound` means nothing on a layer", (1, 0)),
        (layer(&property("oneWay"), ONE), 3, "did you mean `one_way`", (1, 0)),
        (layer(SOLID, &ONE.replace('1', "9")), 3, "no picture for tile 8", (0, 1)),
        (object("", ""), 4, "no class and no name", (0, 0)),
        (group(&format!("{SOLID}\n<object/>")), 4, "no class and no name", (0, 0)),
        (object("", SLOPE), 4, "no class and no name", (0, 0)),
        (object(r#"width="9" height="9""#, "<capsule/>"), 4, "no class and no name", (0, 0)),
        (object("", "<text>hello</text>"), 4, "text objects are not drawn", (0, 0)),
        (object(r#"type="coim" gid="1""#, &property("a")), 4, "did you mean `coin`", (1, 0)),
        (object(r#"type="Door" name="exit""#, ""), 4, "class `Door`", (0, 1)),
        (object(r#"gid="1""#, &property("box2d.mass")), 4, "`box2d.mass`", (1, 0)),
        (object(r#"type="coin""#, &property("worth")), 4, "no `behaviour`", (0, 1)),
        (object(r#"type="coin""#, SLOPE), 4, "points are left out", (0, 1)),
        (object(r#"type="bat""#, lost), 4, "object 9 must exist", (0, 1)),
        (object(r#"type="coin" width="4" height="5""#, "<ellipse/>"), 4, "box round it", (0, 1)),
        (
            object(r#"gid="1" name="sun""#, "").replacen('>', r#" parallaxx="2">"#, 1),
            4,
            "name",
            (1, 0),
        ),
    ] {
        let scene = load(&body.repeat(2));
        assert_warning(&scene, MAP, line, words);
        assert_eq!(
            (stamps(&scene).len(), scene.entities.len()),
            (2 * kept.0, 2 * kept.1),
            "{words}"
        );
    }
}

#[test]
fn each_unusable_part_of_a_tileset_is_one_warning_at_its_line() {
    let painted = layer("", ONE).repeat(2) + &group(r#"<object gid="1"/>"#);
    let lost = r#"<animation><frame tileid="9" duration="1"/></animation>"#;
    for (inner, words) in [
        (&*property("footstep"), "`footstep`"),
        (&group(CURVE), "curves and lines"),
        (&group("<object><point/></object>"), "no area"),
        (lost, "no picture for tile 9"),
    ] {
        let scene = load_with_tiles(&painted, &format!(r#"<tile id="0">{inner}</tile>"#)).unwrap();
        assert_warning(&scene, TILES, 3, words);
        assert_eq!((stamps(&scene).len(), scene.entities.len()), (3, 0));
    }
    let unused = load_with(&tmx("").replace("cave.tsx", "lost.tsx"), &[]).unwrap();
    assert_warning(&unused, MAP, 2, "a tileset that is not used");
}

#[test]
fn a_level_plays_without_its_image_and_takes_it_once_it_is_saved() {
    let files = [("level.tmx", tmx(&layer(SOLID, ONE))), ("art/cave.tsx", tileset(""))];
    let start = Start::scene("scenes/main.ron");
    let mut game = Game::start(r#"Scene(map: "level.tmx")"#, &files, start).unwrap();
    assert!(game.json()["warnings"][0]["message"].as_str().unwrap().contains("unknown image"));
    assert_eq!(game.count("entities"), 1);
    game.save("art/cave.png", "<svg/>").step(1);
    assert_warning(game.sim.world().scene(), TILES, 2, "save it as a PNG");
    game.save("art/cave.png", png(32, 32)).step(1);
    assert_eq!((game.faults(), stamps(game.sim.world().scene()).len()), (vec![], 1));
}

#[test]
fn a_solid_tile_objects_slope_blocks_as_the_box_round_it() {
    let slope = format!(r#"<tile id="0">{}</tile>"#, group(&format!("<object>{SLOPE}</object>")));
    let scene =
        load_with_tiles(&group(&format!(r#"{SOLID}<object gid="1" y="16"/>"#)), &slope).unwrap();
    assert_warning(&scene, TILES, 3, "box round it");
    assert_eq!(boxes(scene), [[0.0, 0.0, 4.0, 4.0]]);
}

#[test]
fn a_turned_zone_gets_the_box_round_it() {
    let zone = r#"<object type="spikes" width="30" height="40" rotation="36.869898"/>"#;
    assert_eq!(boxes(load(&group(zone)))[0].map(f64::round), [-24.0, 0.0, 48.0, 50.0]);
}
