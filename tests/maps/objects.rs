use serde_json::json;
use volley::internals::components::TransformComponent;
use volley::internals::state::apply_scene;

use super::*;

fn position(entity: &serde_json::Value) -> [f64; 2] {
    ["x", "y"].map(|axis| entity["transform"][axis].as_f64().unwrap().round())
}

#[test]
fn shapes_give_positions_and_sizes() {
    let made = entities(load(&group(
        r#"<object name="first" type="coin" x="10" y="20"><point/></object>
        <object class="coin" x="10" y="20" width="30" height="8"/>
        <object type="coin" x="10" y="20" width="30" height="8" rotation="90"/>
        <object type="coin" x="10" y="20" width="12" height="12"><ellipse/></object>
        <object type="coin" gid="2147483649" x="10" y="20" width="16" height="16"/>
        <object name="exit" x="1" y="2"><point/></object>"#,
    )));
    let positions: Vec<_> = made.iter().map(position).collect();
    assert_eq!(positions, [[10., 20.], [25., 24.], [6., 35.], [16., 26.], [18., 12.], [1., 2.]]);
    let sizes = made.iter().map(|each| json!([each["hitbox"]["width"], each["hitbox"]["radius"]]));
    let expected = json!([[null, 4], [30, null], [8, null], [null, 6], [null, 4], [null, null]]);
    assert_eq!(serde_json::Value::from_iter(sizes), expected);
    assert_eq!((&made[0]["name"], &made[5]["name"]), (&json!("first"), &json!("exit")));
    assert_eq!(made[4]["sprite"]["flip_x"], true);
}

#[test]
fn properties_become_params_and_overrides() {
    let made = entities(load(&group(
        r##"<object id="1" type="bat" x="5" y="5"><properties>
          <property name="speed" type="float" value="0.1"/>
          <property name="glow" type="color" value="#80ff0000"/>
          <property name="unset" type="color" value=""/>
          <property name="route" type="object" value="2"/>
          <property name="home" type="object" value="3"/>
          <property name="loot" type="class"><properties><property name="n" type="int" value="2"/></properties></property>
          <property name="health.max" type="int" value="9"/>
          <property name="team.value" value="Monster"/>
        </properties><polyline points="0,0 10,-5"/></object>
        <object id="2" x="1" y="1"><polygon points="0,0 2,0 0,2"/></object>
        <object id="3" name="nest"/>"##,
    )));
    let params = json!({
        "speed": 0.1, "kept": true, "glow": "#ff000080", "home": "nest", "loot": {"n": 2},
        "points": [[5, 5], [15, 0]], "route": [[1, 1], [3, 1], [1, 3], [1, 1]],
    });
    assert_eq!(made[0]["behaviour"]["params"], params);
    assert_eq!((&made[0]["health"]["max"], &made[0]["team"]), (&json!(9), &json!("Monster")));
    assert_eq!(made.len(), 2);
}

#[test]
fn templates_and_tiles_give_classes_and_properties() {
    let tiles = tileset(
        r#"<tile id="1" type="bat"><properties><property name="speed" type="int" value="7"/></properties></tile>"#,
    );
    let template = r#"<template><tileset firstgid="1" source="cave.tsx"></tileset>
        <object gid="2" width="16" height="16"/></template>"#;
    let map = tmx(&group(r#"<object template="art/bat.tx" x="0" y="16"/>"#));
    let files =
        [("scenes/art/cave.tsx", tiles.as_bytes()), ("scenes/art/bat.tx", template.as_bytes())];
    let scene = load_with(&map, &files).unwrap();
    assert!(scene.sources.contains("scenes/art/bat.tx"));
    let made = entities(scene);
    assert_eq!(
        (&made[0]["behaviour"]["params"]["speed"], position(&made[0])),
        (&json!(7), [8.0, 8.0])
    );
}

#[test]
fn a_saved_map_changes_only_what_was_edited() {
    let bat = r#"<object name="a" type="bat" x="5" y="5"/>"#;
    let coin = |x: u32| format!(r#"<object type="coin" x="{x}" y="5"/>"#);
    let before = layer(SOLID, "0,0,0,0, 0,0,0,0, 1,1,0,0") + &group(&(bat.to_owned() + &coin(10)));
    let mut world = world_of(load(&before));
    world.get_mut::<TransformComponent>(2).unwrap().x = 40.0;
    let after = layer(SOLID, "0,0,0,0, 0,0,0,0, 1,1,1,0") + &group(&(coin(20) + &coin(30) + bat));
    apply_scene(&mut world, Arc::new(load(&after)));
    assert_eq!(world.entity_json(1)["hitbox"]["width"], 48);
    let across: Vec<_> = world.ids().into_iter().map(|id| world.position(id).unwrap().x).collect();
    assert_eq!(across, [24.0, 40.0, 20.0, 30.0]);
    apply_scene(&mut world, Arc::new(load(&group(bat))));
    world.remove_doomed();
    assert_eq!(world.ids(), [2]);
}

#[test]
fn a_named_template_is_placed_twice_and_a_save_removes_the_one_that_was_deleted() {
    let template = br#"<template><object name="gold" type="coin"><point/></object></template>"#;
    let with = |places: &[u32]| {
        let objects = places.iter().map(|x| format!(r#"<object template="a.tx" x="{x}"/>"#));
        load_with(&tmx(&group(&String::from_iter(objects))), &[("scenes/a.tx", template)]).unwrap()
    };
    assert_eq!(with(&[10, 20, 30]).warnings, []);
    let mut world = world_of(with(&[10, 20, 30]));
    assert_eq!(Vec::from_iter(world.names().find("gold")), [1, 2, 3]);
    apply_scene(&mut world, Arc::new(with(&[20, 30])));
    world.remove_doomed();
    assert_eq!(world.ids(), [2, 3]);
}

#[test]
fn a_tile_objects_collision_shapes_are_scaled_flipped_and_turned_with_it() {
    let slab =
        format!(r#"<tile id="0">{}</tile>"#, group(r#"<object y="12" width="16" height="4"/>"#));
    let made = |object: &str| {
        let object = group(&format!(r#"<object x="10" y="40" {object}/>"#));
        load_with_tiles(&object, &slab).unwrap()
    };
    assert_eq!(entities(made(r#"gid="1""#))[0]["solid"]["one_way"], false);
    for (object, expected) in [
        (r#"gid="1""#, [10.0, 36.0, 16.0, 4.0]),
        (r#"gid="1" width="32" height="32""#, [10.0, 32.0, 32.0, 8.0]),
        (r#"gid="1073741825""#, [10.0, 24.0, 16.0, 4.0]),
        (r#"gid="1" rotation="90""#, [10.0, 40.0, 4.0, 16.0]),
        (r#"gid="1" type="spikes""#, [10.0, 36.0, 16.0, 4.0]),
    ] {
        assert_eq!(boxes(made(object)), [expected], "{object}");
    }
    let coin = &entities(made(r#"gid="1" type="coin""#))[0];
    assert_eq!((&coin["hitbox"]["radius"], position(coin)), (&json!(4), [18.0, 32.0]));
}

#[test]
fn a_named_path_that_nothing_refers_to_is_a_marker() {
    let made = entities(load(&group(
        r#"<object name="road" x="3"><polyline points="1,2 9,9"/></object>"#,
    )));
    assert_eq!((&made[0]["name"], position(&made[0])), (&json!("road"), [4.0, 2.0]));
}
