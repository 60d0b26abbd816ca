use super::world;
use crate::support::Game;

#[test]
fn children_follow_in_the_same_tick_in_any_order_and_go_with_their_parent() {
    let entities = r#"(name: "finger", parent: (name: "arm", x: 1)), (name: "arm", parent: (name: "body", y: 10)),
        (name: "body", missile: (speed: 60, lifetime: 1)), (name: "other", parent: (name: "other"))"#;
    let mut game = world("", entities);
    game.run(1).expect(&[
        ("arm.transform.x", 1.0),
        ("finger.transform.x", 2.0),
        ("finger.transform.y", 10.0),
    ]);
    assert_eq!(
        (game.run(58).count("entities"), game.run(1).count("entities"), game.count("kills")),
        (4, 1, 0)
    );
}

#[test]
fn a_child_can_turn_with_its_parent() {
    let entities = r#"(name: "body", transform: (rotation: 1.5707964)), (name: "gun", parent: (name: "body", x: 10, rotate: true))"#;
    world("", entities).run(1).expect(&[
        ("gun.transform.x", 0.0),
        ("gun.transform.y", 10.0),
        ("gun.transform.rotation", 1.57),
    ]);
}

#[test]
fn a_lagging_child_is_where_its_parent_was() {
    let entities = r#"(name: "head", missile: (speed: 100, turn_rate: 2, lifetime: 9)), (name: "tail", parent: (name: "head", lag: 0.5))"#;
    let mut game = world("", entities);
    let (x, y) = (game.run(50).get("head.transform.x"), game.get("head.transform.y"));
    game.run(30).expect(&[("tail.transform.x", x), ("tail.transform.y", y)]);
}

#[test]
fn a_script_gives_a_parent_when_it_spawns_or_fires() {
    let script = "return { init = function(self)
        print(spawn('thing', { name = 'part', parent = { id = self, x = 5 } }).x)
        self:fire('shot', { parent = { id = self, y = 3 } })
    end }";
    let mut game = Game::scripted("transform: (x: 100), velocity: (vx: 60)", script);
    assert_eq!(game.run(10).expect(&[("part.transform.x", 115.0)]).printed(), ["105"]);
    assert_eq!(game.all("shot")[0]["transform"]["x"], 110);
}

#[test]
fn a_ring_turns_with_its_parent_whether_the_prefab_or_the_call_names_it() {
    let scene = r#"Scene(prefabs: {
            "free": (missile: ()), "held": (missile: (), parent: (name: "a", y: 5, rotate: true)),
        }, entities: [(name: "a", behaviour: (script: "a.lua"))])"#;
    for (prefab, more) in [
        ("free", "parent = { id = self, y = 5, rotate = true }"),
        ("held", ""),
        ("held", "score = 1"),
        ("held", "parent = { lag = 0 }"),
    ] {
        let script = format!(
            "return {{ run = function(self)
                self:fire('{prefab}', {{ count = 100, radius = 40, {more} }})
                wait(0.1) self.transform.rotation = math.pi / 2
            end }}"
        );
        let ring = Game::new(scene, &[("a.lua", &script)]).run(10).all(prefab);
        for (index, x, y) in [(0, -5.0, 40.0), (25, -45.0, 0.0), (75, 35.0, 0.0)] {
            let [found_x, found_y] =
                ["x", "y"].map(|axis| ring[index]["transform"][axis].as_f64().unwrap());
            assert!((found_x - x).abs() + (found_y - y).abs() < 0.01, "{more}: {}", ring[index]);
        }
    }
}

#[test]
fn a_formation_with_a_parent_keeps_its_shape() {
    let script = "return { init = function(self)
        require('volley.formations').line('thing', 3, 10, 0, { parent = { id = self, x = 1 } })
    end }";
    let things = Game::scripted("transform: (x: 100)", script).run(2).all("thing");
    assert_eq!(things.iter().map(|it| &it["transform"]["x"]).collect::<Vec<_>>(), [101, 111, 121]);
}
