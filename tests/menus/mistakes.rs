use super::running;
use crate::support::assert_contains;

#[test]
fn a_bad_argument_is_an_error_on_the_callers_line() {
    for (call, words) in [
        ("menu.choose('a')", "`list` of `menu.choose` must be a table"),
        ("menu.choose({})", "has nothing at 1"),
        ("menu.choose({ 'a', nil, 'b' })", "has nothing at 2"),
        ("menu.choose({ 'a', 3 })", "item 2 must be a string or a table, not 3"),
        ("menu.choose({ { lable = 'a' } })", "did you mean `label`?"),
        ("menu.choose({ { id = 1 } })", "`label` of item 1 must be a string"),
        (
            "menu.choose({ { label = 'a', choices = { 'b' }, value = 'c' } })",
            "one of its `choices`",
        ),
        ("menu.choose({ { label = 'a', choices = { 1, 2 } } })", "must be a list of strings"),
        ("menu.choose({ { label = 'a', value = 5 } })", "must be from 0 to 1, not 5"),
        ("menu.choose({ { label = 'a', value = 1, min = 1 } })", "less than its `max`"),
        ("menu.choose({ { label = 'a', max = 3 } })", "needs a `value` or `choices`"),
        ("menu.choose({ { label = 'a', icon = 'Hart' } })", "did you mean `Heart`?"),
        (
            "menu.choose({ { label = 'a', disabled = true } }, { back = false })",
            "could never leave",
        ),
        ("menu.choose({ 'a' }, { selected = 2 })", "has only 1"),
        ("menu.choose({ 'a' }, { seat = 5 })", "must be 1, 2, 3 or 4"),
        ("menu.choose({ 'a' }, { x = 0 / 0 })", "must be a finite number"),
        ("menu.choose({ 'a' }, { anchor = 'Centre' })", "did you mean `Center`?"),
        (
            "menu.choose({ 'a' }, { style = { accent = 'red' } })",
            "`accent` of the style must be a colour",
        ),
        ("menu.choose({ 'a' }, { style = { font = 'serif' } })", "serif"),
        ("menu.choose({ 'a' }, { style = { back_buttons = { 'bom' } } })", "did you mean `bomb`?"),
        ("menu.update({})", "takes what `menu.open` returned"),
        ("dialogue.say({ 'a', 'b\\255' })", "`text` of line 2 must be a string in UTF-8"),
        (
            "dialogue.say({ { text = 'a', speaker = { side = 'left' } } })",
            r#"must be "Left" or "Right""#,
        ),
        ("dialogue.say({ 'a' }, { speed = 0 })", "must be a number above 0"),
        ("scores.record(0 / 0)", "the score must be a finite number"),
        ("scores.add({ score = 1 })", "`name` of the entry"),
        ("scores.list({ places = 101 })", "at most 100 `places`"),
        ("scores.list({ defaults = { 5 } })", "default 1 must be a table"),
        ("fade.out({ seconds = -1 })", "0 or more"),
        ("practice.choose({ { label = 'a' } })", "`phase` of entry 1"),
        ("practice.choose({ 'a' }, { colums = 2 })", "did you mean `columns`?"),
    ] {
        let fault = running(call).fault();
        assert_eq!((&*fault.file, fault.line), ("scripts/stage.lua", 2), "{call}: {fault}");
        assert_contains(&fault.message, words);
    }
}
