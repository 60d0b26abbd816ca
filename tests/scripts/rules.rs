use volley::PlayerInput;

use crate::support::{Game, assert_contains};

#[test]
fn tags_find_the_living() {
    let scene = r#"Scene(script: "a.lua", prefabs: {"bat": (tags: ["enemy", "flier"])},
        entities: [(prefab: "bat", transform: (x: 9)), (prefab: "bat", transform: (x: 50)), (tags: ["enemy"], transform: (x: 20))])"#;
    let script = "return { run = function(self)
        print(count('enemy'), count('flier'), nearest(self, 'enemy').id, nearest(find(1), 'flier').id)
        find(1):despawn()
        set_component(find(3), 'tags', nil)
        spawn('bat')
        for _, each in ipairs(find_all('enemy')) do print(each.id) end
    end }";
    assert_eq!(Game::new(scene, &[("a.lua", script)]).run(1).printed(), ["3\t2\t1\t2", "2", "4"]);
    let mut slip = Game::new(scene, &[("a.lua", "return { run = function() count('enmy') end }")]);
    assert_contains(
        &slip.step(1).fault().to_string(),
        "warning: no prefab has the tag `enmy`; did you mean `enemy`?",
    );
}

#[test]
fn tasks_can_be_joined_and_cancelled() {
    let script = "return { run = function(self)
        local short = self:task(function() wait(0.5) end)
        local endless = self:task(function() wait(1); print('late') end)
        self:task(function() endless:join(); print('freed', scene.tick) end)
        short:join()
        print(scene.tick, short:done(), endless:done())
        endless:cancel(); endless:cancel(); short:join()
    end }";
    assert_eq!(Game::scripted("", script).run(99).printed(), ["31\ttrue\tfalse", "freed\t31"]);
}

#[test]
fn events_reach_handlers_at_once_and_wake_waiting_tasks() {
    let scene = r#"Scene(script: "stage.lua", prefabs: {"p": (behaviour: (script: "p.lua"))}, entities: [(prefab: "p"), (prefab: "p")])"#;
    let stage = "return { run = function() emit('alarm', 7); send(find(2), 'go', 'now'); print('sent') end }";
    let listener =
        "return { on_event = function(self, name, value) print(self.id, name, value) end,
        run = function(self) print(self.id, wait_for('go')) end }";
    let expected = ["1\talarm\t7", "2\talarm\t7", "2\tgo\tnow", "sent", "2\tnow"];
    assert_eq!(
        Game::new(scene, &[("stage.lua", stage), ("p.lua", listener)]).run(2).printed(),
        expected
    );
}

#[test]
fn buttons_are_held_pressed_and_released() {
    let script = "return { update = function()
        print(input.held('dash'), input.pressed('dash'), input.released('dash'), input.held('fire'), (input.move()))
    end }";
    let mut game =
        Game::new(r#"Scene(script: "a.lua", keys: {"dash": ["C"]})"#, &[("a.lua", script)]);
    game.input = PlayerInput::default().holding("dash").moving(-1.0, 0.0);
    game.run(2).input = PlayerInput::default();
    let expected = [
        "true\ttrue\tfalse\tfalse\t-1",
        "true\tfalse\tfalse\tfalse\t-1",
        "false\tfalse\ttrue\tfalse\t0",
    ];
    assert_eq!(game.run(1).printed(), expected);
}

#[test]
fn a_script_swaps_the_weapon() {
    let mut game = Game::scripted(
        "player: ()",
        "return { run = function(self) wait(1); self.player.weapon = 'shot' end }",
    );
    game.input = PlayerInput::default().holding("fire");
    assert_eq!((game.run(61).count("fired"), game.run(1).count("fired")), (0, 1));
}

#[test]
fn lives_are_spent_on_respawns_until_the_game_is_over() {
    let scene = r#"Scene(script: "a.lua", game: (lives: 2),
        prefabs: {"ship": (player: (), health: (max: 1), hitbox: (radius: 1))}, entities: [(hitbox: (radius: 9), contact: ())])"#;
    let script = "return { on_event = function(_, name) print(name) end,
        init = function(self) require('volley.rules').keep_players(self, 'ship', { delay = 1, invulnerable = 1 }) end }";
    let mut game = Game::new(scene, &[("a.lua", script)]);
    assert_eq!((game.run(30).all("ship").len(), &game.json()["lives"]), (0, &1.into()));
    assert_eq!((game.run(60).all("ship").len(), &game.json()["outcome"]), (1, &"Playing".into()));
    assert_eq!((game.run(200).all("ship").len(), &game.json()["outcome"]), (0, &"GameOver".into()));
    assert_eq!(game.printed(), ["game_over"]);
}

const LEAVING: &str = "return { run = function()
    game.score, game.difficulty = 12, 2
    require('volley.rules').win()
    load_scene('levels/two.ron', { from = 'one' })
end }";

#[test]
fn the_next_scene_gets_the_game_and_params_and_new_ids() {
    let files = [
        ("one.lua", LEAVING),
        ("levels/two.ron", r#"Scene(script: "two.lua", size: (5, 5), entities: [(name: "b")])"#),
        (
            "two.lua",
            "return { run = function(self) print(self.params.from, game.score, game.difficulty, game.outcome, scene.width) end }",
        ),
    ];
    let mut game = Game::new(r#"Scene(script: "one.lua", entities: [(name: "a")])"#, &files);
    assert_eq!(game.run(1).json()["outcome"], "Victory");
    assert_eq!(game.run(1).expect(&[("b.id", 2.0)]).printed(), ["one\t12\t2\tPlaying\t5"]);
    assert!(!game.has("a"));
}

#[test]
fn a_broken_next_scene_is_entered_once_it_is_mended() {
    let mut game = Game::new(
        r#"Scene(script: "one.lua")"#,
        &[("one.lua", LEAVING), ("levels/two.ron", "Scene(siz: 1)")],
    );
    assert_eq!(game.step(5).fault().file, "scenes/levels/two.ron");
    assert!(game.save("levels/two.ron", r#"Scene(entities: [(name: "b")])"#).run(2).has("b"));
}
