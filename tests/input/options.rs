//! The player's options, as scripts see them.

use std::sync::Arc;

use volley::internals::input::{Controls, Options, Setup, TickInput};
use volley::internals::replay::{Encoder, Recording, decode};
use volley::internals::scene::Scene;
use volley::internals::sim::Start;

use crate::support::{Game, assert_contains};

#[test]
fn a_script_reads_back_what_it_sets_until_it_resets() {
    let script = "local function say()
            print(options.get('music_volume'), options.get('fullscreen'), options.get('scaling'),
                table.concat(options.keys('fire'), ' '), table.concat(options.keys('jump'), ' '))
        end
        return { run = function()
            options.set('music_volume', 0.3) options.set('fullscreen', true)
            options.set('scaling', 'Whole') options.set_keys('fire', { 'X', 'Escape' })
            wait(0.1) say() options.reset() say()
            options.rebind('left') print(options.rebinding()) wait(0.1) print(options.rebinding())
        end }";
    let expected = [
        "0.3\ttrue\tWhole\tX Escape PadWest PadR2\tK PadSouth",
        "1\tfalse\tAuto\tZ J Space PadWest PadR2\tX K PadSouth",
        "left",
        "nil",
    ];
    assert_eq!(Game::scripted("", script).run(20).printed(), expected);
}

#[test]
fn a_wrong_option_key_or_action_is_an_error_on_its_line() {
    for (call, cause) in [
        ("options.get('music')", "music_volume"),
        ("options.get('keys')", "unknown option"),
        ("options.set('music_volume', 2)", "`music_volume` must be a number from 0 to 1"),
        ("options.set('scaling', 'Hole')", "did you mean `Whole`"),
        ("options.set_keys('fire', { 'Spcae' })", "did you mean `Space`"),
        ("options.rebind('frie')", "did you mean `fire`"),
        ("options.keys('fire', 5)", "`seat` must be a whole number from 1 to 4"),
        ("input.pointer(1, 'Centre')", "did you mean `Center`"),
    ] {
        let script = format!("return {{ update = function()\n{call} end }}");
        let fault = Game::scripted("", &script).step(1).fault();
        assert_contains(&fault.message, cause);
        assert_eq!(fault.line, 2);
    }
}

#[test]
fn a_recording_holds_the_setup_at_its_start_and_each_change() {
    let setup = |music_volume| {
        let mut options = Options { music_volume, ..Options::default() };
        options.set_keys(1, "fire", &["PadL3".into()]);
        Arc::new(Setup { options, rebinding: Some("fire".into()), ..Setup::default() })
    };
    let mut recording = Recording::new(Start { setup: setup(0.1), ..Start::scene("a.ron") });
    for setup in [None, Some(setup(0.2)), Some(setup(0.2)), Some(setup(0.3)), None] {
        recording.push(TickInput::from(Controls::default().with_setup(setup)));
    }
    let read = decode(&Encoder::new(&recording).unwrap().finish().unwrap()).unwrap();
    assert_eq!(read.start, recording.start);
    (1..=5).for_each(|tick| assert_eq!(read.input(tick), recording.input(tick)));
}

#[test]
fn rebinding_takes_a_key_from_its_action_and_swaps_if_that_was_its_last() {
    let (scene, mut setup) = (Scene::default(), Setup::default());
    let mut rebind = |action, key| {
        let now = scene.bindings(&setup);
        setup.options.rebind(&now, 0, action, key);
        let [bindings, ..] = scene.bindings(&setup);
        ["fire", "jump", "start"].map(|action| bindings.keys(action).join(" "))
    };
    assert_eq!(rebind("fire", "X"), ["X PadWest PadR2", "K PadSouth", "Enter PadStart"]);
    assert_eq!(rebind("fire", "Enter"), ["Enter PadWest PadR2", "K PadSouth", "X PadStart"]);
    assert_eq!(rebind("fire", "PadSouth"), ["PadSouth Enter", "PadWest K", "X PadStart"]);
    assert_eq!(rebind("start", "Enter"), ["X PadSouth", "PadWest K", "Enter PadStart"]);
}
