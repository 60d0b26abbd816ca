use super::{Person, running, stage};

#[test]
fn it_types_whole_letters_and_a_press_finishes_the_line_and_then_turns_it() {
    let mut game = running(
        "print(dialogue.say({ { speaker = { name = 'Ann', portrait = 'Heart' }, text = 'Žluťoučký kůň' }, 'Да' }, { speed = 30 }))",
    );
    assert_eq!(game.run(8).texts(), ["Ann", "Žluť"]);
    assert_eq!(game.tap("fire").run(300).texts(), ["Ann", "Žluťoučký kůň"]);
    assert_eq!(game.click_at([1.0, 1.0]).run(9).texts(), ["Да"]);
    assert_eq!((game.tap("start").texts().len(), game.printed()), (0, vec!["true"]));
}

#[test]
fn skipping_still_runs_each_lines_callback_and_can_be_forbidden() {
    let lines = "{ 'One', { text = 'Two', on_start = function() print('two') end }, '' }";
    assert_eq!(
        running(&format!("print(dialogue.say({lines}))")).tap("bomb").printed(),
        ["two", "false"]
    );
    let mut game =
        running(&format!("print(dialogue.say({lines}, {{ skip = false, auto = 0.5 }}))"));
    assert!(game.tap("bomb").printed().is_empty());
    assert_eq!(game.run(120).printed(), ["two", "true"]);
}

#[test]
fn a_long_text_turns_pages_and_loses_no_letter() {
    for (piece, joint) in [("naïve words ", " "), ("ж", ""), ("one\\n", "\n")] {
        let mut game = running(&format!(
            "print(dialogue.say({{ string.rep('{piece}', 40) .. 'end' }}, {{ rows = 2, width = 300, speed = 1 }}))"
        ));
        let mut pages = Vec::new();
        while game.printed().is_empty() {
            pages.extend(game.tap("start").texts());
            game.tap("start");
        }
        assert!(pages.len() > 1, "{pages:?}");
        assert_eq!(pages.join(joint), piece.replace("\\n", "\n").repeat(40) + "end");
    }
}

#[test]
fn a_save_starts_the_talk_again_with_its_new_words() {
    let mut game = running("dialogue.say({ 'Old words' })");
    game.run(60).save("stage.lua", stage("dialogue.say({ 'New words' })"));
    assert_eq!(game.run(60).texts(), ["New words"]);
}
