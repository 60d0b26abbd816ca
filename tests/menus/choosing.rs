use volley::PlayerInput;

use super::{Person, STAGE, holding, mouse, running, stage, with_save_data};
use crate::support::Game;

const FOUR: &str =
    r#"{ "Play", { label = "Load", disabled = true }, { label = "Help", id = 7 }, "Quit" }"#;

fn four(options: &str) -> Game {
    running(&format!("print(menu.choose({FOUR}, {{ {options} }}))"))
}

#[test]
fn keys_pass_over_disabled_items_and_wrap() {
    assert_eq!(four("").tap("start").printed(), ["Play\t1\t1"]);
    assert_eq!(four("").tap("down fire").printed(), ["7\t3\t1"]);
    assert_eq!(four("").tap("up jump").printed(), ["Quit\t4\t1"]);
    assert_eq!(four("selected = 4").tap("down start").printed(), ["Play\t1\t1"]);
    assert_eq!(four("selected = 2").tap("start").printed(), ["Play\t1\t1"]);
}

#[test]
fn going_back_gives_nil_unless_the_player_must_choose_and_nothing_stays_on_the_screen() {
    for button in ["bomb", "MouseRight"] {
        let mut game = four("title = 'Main'");
        assert_eq!(game.texts(), ["Main", "Play", "Load", "Help", "Quit"]);
        assert_eq!((game.tap(button).texts().len(), game.printed()), (0, vec!["nil"]));
    }
    assert_eq!(four("back = false").tap("bomb start").printed(), ["Play\t1\t1"]);
    let mut own = four("style = { confirm_buttons = { 'swap' }, back_buttons = {} }");
    assert_eq!(own.tap("start bomb down swap").printed(), ["7\t3\t1"]);
}

#[test]
fn a_held_direction_repeats_and_stops_at_the_end() {
    let body =
        "local items = {} for i = 1, 9 do items[i] = 'n' .. i end print((menu.choose(items)))";
    for (ticks, chosen) in [(24, "n2"), (25, "n3"), (35, "n5"), (200, "n9")] {
        assert_eq!(running(body).act(holding("down"), ticks).tap("start").printed(), [chosen]);
    }
}

#[test]
fn what_is_pressed_as_it_opens_or_during_its_delay_does_nothing() {
    let mut game = running("print((menu.choose({ 'a' }))) print((menu.choose({ 'b', 'c' })))");
    assert_eq!(game.act(holding("start").holding("down"), 90).printed(), ["a"]);
    assert_eq!(game.tap("start").printed(), ["a", "b"]);
    let mut game = four("delay = 0.5");
    assert!(game.tap("fire fire bomb").run(22).printed().is_empty());
    assert_eq!(game.run(1).tap("fire").printed().len(), 1);
}

#[test]
fn the_mouse_selects_by_moving_and_chooses_only_what_it_is_over() {
    assert_eq!(four("").click("Quit").printed(), ["Quit\t4\t1"]);
    let mut game = four("anchor = 'BottomRight', x = -10");
    // As in a game that fires with the mouse.
    game.click("Load").act(mouse([5.0, 5.0]).holding("MouseLeft").holding("fire"), 1);
    assert!(game.printed().is_empty());
    let over_help = mouse(game.place_of("Help"));
    for input in [over_help.clone(), over_help.clone().holding("down"), over_help.holding("start")]
    {
        game.input = input;
        game.run(1);
    }
    assert_eq!(game.printed(), ["Quit\t4\t1"]);
}

#[test]
fn any_seat_steers_unless_one_is_named() {
    let rest = PlayerInput::default;
    let mut game = four("delay = 0.02");
    game.seats(holding("down"), rest()).seats(holding("down"), holding("down"));
    assert_eq!(game.seats(rest(), holding("start")).printed(), ["Quit\t4\t2"]);
    let mut game = four("seat = 2");
    game.seats(holding("down"), rest()).seats(holding("start"), rest());
    let click = mouse(game.place_of("Help")).holding("MouseLeft");
    assert_eq!(game.seats(mouse([1.0, 1.0]), click).printed(), ["7\t3\t2"]);
}

const VALUES: &str = r#"local items = {
    { label = "Level", choices = { "Easy", "Fair", "Hard" }, value = "Fair", save = "level" },
    { label = "Volume", value = 0.5, save = "volume", on_change = print },
    { label = "Shake", value = true, save = "shake" },
  }
  menu.choose(items)
  print(items[1].value, items[2].value, items[3].value, save.get("level"), menu.value(items[3]))"#;

#[test]
fn choices_sliders_and_switches_change_by_keys_and_are_saved() {
    let mut game = running(VALUES);
    game.tap("right start down left left start").act(holding("left"), 90).tap("down start bomb");
    assert_eq!(game.printed(), ["0.4", "0.3", "0.2", "0.1", "0", "Easy\t0\tfalse\tEasy\tfalse"]);
}

#[test]
fn the_mouse_turns_a_choice_and_drags_a_slider_beyond_its_row() {
    let mut game = running(VALUES);
    let ([x, y], [_, slider]) = (game.place_of("Fair"), game.place_of("Volume"));
    game.click_at([x - 40.0, y]).place_of("Easy");
    game.click("Level").click("Level").click("Shake").click("Volume");
    game.input = mouse([x + 22.0, slider]).holding("MouseLeft");
    game.run(1).act(mouse([900.0, 0.0]).holding("MouseLeft"), 1).act(mouse([0.0, slider]), 1);
    assert_eq!(game.tap("MouseRight").printed(), ["0.8", "1", "Hard\t1\tfalse\tHard\tfalse"]);
}

#[test]
fn a_saved_value_counts_only_if_the_item_allows_it() {
    let last = |json| with_save_data(json, VALUES).tap("bomb").printed()[0].to_owned();
    assert_eq!(
        last(r#"{"level": "Hard", "volume": 0.2, "shake": false}"#),
        "Hard\t0.2\tfalse\tHard\tfalse"
    );
    assert_eq!(last(r#"{"level": "Mad", "volume": 70, "shake": 0}"#), "Fair\t0.5\ttrue\tMad\ttrue");
    assert_eq!(last(r#"{"level": 2, "volume": [1], "shake": "no"}"#), "Fair\t0.5\ttrue\t2\ttrue");
}

#[test]
fn a_grid_is_steered_in_both_directions() {
    let body = "print((menu.choose({ 'a', 'b', 'c', 'd', { label = 'wide', span = 2 } }, { columns = 3 })))";
    for (keys, chosen) in
        [("left", "c"), ("down", "d"), ("left down", "wide"), ("down right up", "b")]
    {
        assert_eq!(running(body).tap(keys).tap("start").printed(), [chosen], "{keys}");
    }
}

#[test]
fn a_long_menu_scrolls_by_keys_and_by_mouse_and_stays_on_the_screen() {
    let body =
        "local items = {} for i = 1, 40 do items[i] = 'n' .. i end print((menu.choose(items)))";
    let mut game = running(body);
    assert!(game.tap("up").shown().iter().all(|it| (0.0..540.0).contains(&it.at[1])));
    assert_eq!((game.texts().len(), game.texts()[0].as_str()), (12, "n29"));
    let [x, y] = game.place_of("n29");
    assert_eq!(game.click_at([x, y - 26.0]).click("n17").printed(), ["n17"]);
}

#[test]
fn a_game_can_draw_the_items_and_hear_of_the_selection() {
    let mut game = four(
        "on_select = print, draw_item = function(item, box, is_selected)
          draw.text(item.label .. (is_selected and '!' or ''), box.x + 1, box.y + 1, { anchor = 'TopLeft' })
        end",
    );
    assert_eq!(game.tap("down").texts(), ["Play", "Load", "Help!", "Quit"]);
    assert_eq!(game.click("Quit").printed(), ["Play\t1", "7\t3", "Quit\t4", "Quit\t4\t1"]);
}

#[test]
fn it_works_over_a_stopped_world() {
    let body = "game.time_scale = 0 print((menu.choose({ 'a', 'b', 'c' }))) game.time_scale = 1";
    let script = stage(body).replace("return {", "return { real_time = true,");
    let scene = r#"Scene(script: "stage.lua", entities: [(name: "a", velocity: (vx: 60))])"#;
    let mut game = Game::new(scene, &[("stage.lua", &script)]);
    let x = game.run(5).get("a.transform.x");
    game.act(holding("down"), 30).expect(&[("a.transform.x", x)]);
    assert_eq!(game.tap("start").printed(), ["c"]);
    assert!(game.run(9).get("a.transform.x") > x + 8.0);
}

#[test]
fn a_save_shows_the_new_menu_once_and_keeps_one_that_update_steps() {
    let mut game = running("print((menu.choose({ 'old' })))");
    game.save("stage.lua", stage("print((menu.choose({ 'new', 'newer' })))")).run(2);
    assert_eq!(game.texts(), ["new", "newer"]);
    assert_eq!(game.tap("down start").printed(), ["newer"]);

    let script = "local menu = require('volley.menu')
        local function heard(value) print('old', value) end
        return {
          init = function(self) self.menu = menu.open({ 'a', { label = 'b', value = false, on_change = heard } }) end,
          update = function(self) menu.update(self.menu) menu.draw(self.menu) end,
        }";
    let mut game = Game::new(STAGE, &[("stage.lua", script)]);
    game.run(1).tap("down").save("stage.lua", script.replace("old", "new")).run(1);
    assert_eq!(game.tap("start").printed(), ["new\ttrue"]);
}
