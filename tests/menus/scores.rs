use super::{Person, running, with_save_data};
use crate::support::Game;

const LIST: &str = "for _, it in scores.list({ places = 3 }) do print(it.name, it.score) end";

fn entering(json: &str) -> Game {
    let mut game =
        with_save_data(json, "print(scores.enter_name({ length = 4 }), save.get('last_name'))");
    game.run(20);
    game
}

#[test]
fn the_table_keeps_the_best_in_order_and_the_earlier_of_two_equals() {
    let game = running(&format!(
        "local three = {{ places = 3, defaults = {{ {{ name = 'CPU', score = 20 }} }} }}
        for name, score in {{ 0, 10, 30, 30, 20, 25 }} do print(scores.add({{ name = 'N' .. name, score = score }}, three)) end
        {LIST} print(scores.best(), scores.best({{ key = 'other' }}), scores.format(-1234567), scores.format(999))"
    ));
    assert_eq!(
        game.printed(),
        ["nil", "2", "1", "2", "nil", "3", "N3\t30", "N4\t30", "N6\t25", "30\t0\t-1,234,567\t999"]
    );
}

#[test]
fn whatever_is_saved_gives_a_table_that_can_be_shown_and_added_to() {
    let long = format!(r#"[{{"name": "{}", "score": 1e300, "note": [1]}}]"#, "é".repeat(20_000));
    let cut = format!("{}\t1e+300", "é".repeat(32));
    for (saved, expected, is_damaged) in [
        ("700", &["---\t700"][..], false),
        ("[5, 9, 1, 7]", &["---\t9", "---\t7", "---\t5"], false),
        (r#"{"name": "ONE", "score": 4}"#, &["ONE\t4"], false),
        (
            r#"[{"name": 3, "score": "12"}, {"name": "A\nB", "score": 8}]"#,
            &["---\t12", "A B\t8"],
            false,
        ),
        (
            r#"[{"name": "X"}, true, [[]], {"score": "nan"}, {"name": "OK", "score": 2}]"#,
            &["OK\t2"],
            true,
        ),
        (r#""lost""#, &[], true),
        ("false", &[], true),
        (&long, &[&cut], false),
    ] {
        let mut game = with_save_data(
            &format!(r#"{{"scores": {saved}, "last_name": [1]}}"#),
            &format!("{LIST} scores.record(3) print(save.get('scores.damaged') ~= nil)"),
        );
        assert_eq!(game.printed(), expected, "{saved}");
        game.run(20).write("new").tap("start").place_of("NEW");
        assert_eq!(game.tap("start").printed().last().unwrap(), &is_damaged.to_string(), "{saved}");
    }
}

#[test]
fn a_name_is_typed_or_picked_by_pad_or_mouse() {
    assert_eq!(entering("{}").write(" aé?bx\u{8}-cd").tap("start").printed(), ["AB-C\tAB-C"]);
    let mut by_pad = entering("{}");
    by_pad.tap("jump right jump jump bomb down jump up up right right right right right up down");
    assert_eq!(by_pad.tap("jump").printed(), ["ABL\tABL"]);
    let mut by_mouse = entering("{}");
    by_mouse.click("Z").click("Q").click("Delete").click("7").click("_");
    assert_eq!(by_mouse.click("OK").printed(), ["Z7\tZ7"]);
    assert_eq!(entering("{}").click("OK").printed(), ["---\tnil"]);
}

#[test]
fn the_last_name_is_offered_and_a_new_letter_replaces_it() {
    let saved = r#"{"last_name": "annabel"}"#;
    assert_eq!(entering(saved).tap("start").printed(), ["ANNA\tANNA"]);
    assert_eq!(entering(saved).write("\u{8}e").tap("start").printed(), ["ANNE\tANNE"]);
    assert_eq!(entering(saved).write("bo").tap("start").printed(), ["BO\tBO"]);
}

#[test]
fn a_low_score_asks_no_name_and_a_tall_table_has_pages() {
    let mut game =
        with_save_data(r#"{"scores": [9000]}"#, "print(scores.record(5, { places = 1 }))");
    assert_eq!(game.texts(), ["High scores", "OK", "1", "---", "9,000", ""]);
    assert_eq!(game.tap("bomb").printed(), ["nil"]);
    let saved = format!(r#"{{"scores": {:?}}}"#, Vec::from_iter(101..=120));
    let mut game = with_save_data(&saved, "scores.show({ places = 50 }) print('left')");
    game.place_of("120");
    game.tap("start").place_of("101");
    assert_eq!(game.tap("start").printed(), ["left"]);
}
