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
