//! Arguments that a function does not declare.

use volley::internals::script::declarations::with_checks;

use crate::support::{Game, assert_contains};

#[test]
fn a_wrong_or_extra_argument_is_warned_of_once_and_the_script_goes_on() {
    for (call, message) in [
        (
            "play_music(nil, { loop_start = 2 })",
            "`play_music` takes 1 argument, and ignores the rest",
        ),
        ("self:aim(self)", "`aim` takes no arguments"),
        ("self:fire('shot', nil, nil, 3)", "`fire` takes 2 arguments"),
        ("self:task(function() end):done(1)", "`done` takes no arguments"),
        ("hud.clear('score')", "`hud.clear` takes no arguments"),
        ("players('red')", "`players` takes no arguments"),
        ("spawn('thing', false)", "`options` of `spawn` must be a table, not false"),
        ("require('volley.move').linear(self, '5')", "`speed` of `move.linear` must be a number"),
        ("require('volley.ease').smooth(0, 1)", "`ease.smooth` takes 1 argument"),
    ] {
        let script = format!("return {{ update = function(self)\n {call}\n game.score += 1 end }}");
        let mut game = Game::scripted("", &script);
        let fault = game.step(3).fault();
        assert_contains(&fault.message, message);
        assert_eq!((fault.line, &game.json()["score"]), (2, &3.into()), "{call}");
    }
}

#[test]
fn a_function_that_is_given_as_a_callback_is_not_warned_of() {
    let mut game = Game::scripted("", "return { update = require('volley.rules').win }");
    assert_eq!(game.run(1).json()["outcome"], "Victory");
}

#[test]
fn a_function_that_no_release_has_had_refuses_them() {
    let module = with_checks(
        "local new = {}\n---@param n integer\nfunction new.twice(n)\n return n * 2 end return new",
    );
    assert_contains(&module, "arguments.too_many('new.twice', 1, false)");
    assert_contains(&module, "arguments.wrong('new.twice', 'n', 'a number', n, false)");
}
