//! Animations as scripts steer and follow them.

use super::*;
use crate::support::assert_contains;

const COLORS: [Rgb; 4] = [RED, GREEN, BLUE, WHITE];
/// A frame lasts two ticks.
const SHEET: &str = r#"sheets: {"s": (image: "s.png", frame_size: (10, 10), animations: {
    "walk": (frames: [0, 1, 2, 3], fps: 30), "die": (frames: [3, 2, 1], fps: 30, looping: false),
    "blink": (frames: [0], fps: 60, looping: false)})}"#;

fn settings(more: &str) -> String {
    format!(
        r#"{SHEET}, entities: [(name: "a", transform: (x: 50, y: 50), behaviour: (script: "a.lua"),
            sprite: (sheet: "s", animation: "walk"), {more})]"#
    )
}

#[track_caller]
fn scripted(more: &str, script: &str) -> Watched {
    Watched::new(&settings(more), &[("s.png", &png(&COLORS, 4, 10)), ("a.lua", script.as_bytes())])
}

/// Runs each piece of code on its tick. It prints the frame on every tick, and each end.
fn on_ticks(steps: &[(u32, &str)]) -> String {
    let steps =
        steps.iter().map(|(tick, code)| format!("if scene.tick == {tick} then {code} end "));
    format!(
        "return {{ update = function(self) {} print((animation_frame(self))) end,
            on_animation_end = function(self, name) game.score += 1; print('[' .. name .. ']') end }}",
        String::from_iter(steps)
    )
}

#[test]
fn a_script_restarts_seeks_and_paces_an_animation_and_hears_each_end_once() {
    let (die, restart) = ("play_animation(self, 'die')", "play_animation(self)");
    let there_and_back = "self.sprite.animation = 'walk'; self.sprite.animation = 'die'";
    let blink = "play_animation(self, 'blink')";
    let cases: [(&[(u32, &str)], &str); 11] = [
        (&[(1, restart)], "00112233001122"),
        (&[(1, die)], "0011222[die]2222222"),
        (&[(1, die), (4, restart)], "0010011222[die]2222"),
        (&[(1, die), (8, die)], "0011222[die]0011222[die]"),
        (&[(1, die), (4, there_and_back), (9, there_and_back)], "0011222[die]2222222"),
        (&[(1, die), (2, "set_animation_frame(self, 2)")], "0222[die]2222222222"),
        (&[(1, die), (3, "self.sprite.speed = 0.5")], "00111122222[die]222"),
        (
            &[(1, die), (4, "self.sprite.speed = 0"), (9, "self.sprite.speed = 3")],
            "0011111112[die]2222",
        ),
        (&[(1, die), (9, "self.sprite.speed = 2")], "0011222[die]2222222"),
        (&[(1, "self.sprite.speed = 0; set_animation_frame(self, 3)")], "33333333333333"),
        (&[(1, blink), (3, blink)], "00[blink]00[blink]0000000000"),
    ];
    for more in ["", "missile: ()"] {
        for (steps, expected) in cases {
            let mut game = scripted(more, &on_ticks(steps));
            assert_eq!(game.run(14).game.printed().concat(), expected, "{more} {steps:?}");
        }
    }
}

#[test]
fn the_frame_that_a_script_reads_is_the_one_on_the_screen() {
    let script = on_ticks(&[
        (6, "self.sprite.speed = 0.7"),
        (11, "set_animation_frame(self, 1)"),
        (20, "play_animation(self)"),
    ]);
    for more in ["", "missile: ()", "missile: (), health: (max: 1)"] {
        let mut game = scripted(more, &script);
        for tick in 2..30 {
            let seen = game.run(1).at(50, 50);
            let checkpoint = game.game.sim.checkpoint().unwrap();
            let read: usize = game.game.run(1).printed().last().unwrap().parse().unwrap();
            assert!(COLORS[read] == seen || [11, 20].contains(&tick), "{more} {tick}");
            game.game.sim.restore(&checkpoint).unwrap();
        }
    }
}

#[test]
fn a_handler_can_chain_animations_with_no_drift() {
    let script = "return { init = function(self) play_animation(self, 'die') end,
        on_animation_end = function(self) print(scene.tick); play_animation(self) end }";
    assert_eq!(scripted("", script).run(25).game.printed(), ["6", "12", "18", "24"]);
}

#[test]
fn a_task_waits_for_the_end_or_for_a_change() {
    let script = "return { run = function(self)
        play_animation(self, 'die')
        print(wait_for_animation(self), scene.tick)
        print(wait_for_animation(self), scene.tick)
        play_animation(self)
        self:task(function() wait(0.05); self.sprite.animation = 'blink' end)
        print(wait_for_animation(self))
        local other = spawn('thing')
        self:task(function() wait(0.05); other:despawn() end)
        print(wait_for_animation(other), animation_frame(other))
        play_animation(other)
    end }";
    let thing = r#"prefabs: {"thing": (sprite: (sheet: "s", animation: "die"))}"#;
    let files = [("s.png", &*png(&COLORS, 4, 10)), ("a.lua", script.as_bytes())];
    let mut game = Watched::new(&format!("{thing}, {}", settings("")), &files);
    let printed = game.run(30).game.printed().join(";").replace('\t', " ");
    assert_eq!(printed, "true 7;true 7;false;false nil false");
}

#[test]
fn an_animation_keeps_its_place_through_checkpoints_and_saves_and_out_of_the_hash() {
    let script = on_ticks(&[(1, "play_animation(self, 'die'); self.sprite.speed = 0.5")]);
    let mut game = scripted("", &script);
    let checkpoint = game.run(5).game.sim.checkpoint().unwrap();
    let rest = |game: &mut Watched| {
        game.game.events.clear();
        game.run(10).game.printed().concat()
    };
    assert_eq!(rest(&mut game), "11122222[die]22");
    game.save("a.lua", format!("{script} -- saved"));
    assert_eq!(rest(&mut game), "2222222222");
    game.game.sim.restore(&checkpoint).unwrap();
    game.save("a.lua", format!("{script} -- again")).save("main.ron", scene(&settings("score: 1")));
    assert_eq!(rest(&mut game), "11122222[die]22");
    // The end is not missed when a save puts it in the past.
    game.game.sim.restore(&checkpoint).unwrap();
    game.save("main.ron", scene(&settings("").replace("30, looping", "600, looping")));
    assert_eq!(rest(&mut game), "2[die]222222222");

    let hash = |script: &str| scripted("", script).run(3).game.hash();
    assert_eq!(hash(&script), hash(&on_ticks(&[])));
}

#[test]
fn a_wrong_call_is_an_error_on_its_line() {
    for (call, message) in [
        ("play_animation(self, 'wlak')", "did you mean `walk`"),
        ("play_animation('walk')", "must be an entity"),
        ("set_animation_frame(self, 4)", "animation `walk` has no frame 4: its frames are 0 to 3"),
        ("set_animation_frame(self, -1)", "`frame` must be a whole number"),
        ("self.sprite.speed = -1", "a number from 0 to 1000"),
        (
            "self.sprite.animation = nil; play_animation(self)",
            "has no `sprite` with an `animation`",
        ),
        ("wait_for_animation(self)", "animation `walk` loops"),
    ] {
        let script = format!("return {{ run = function(self)\n{call} end }}");
        let fault = scripted("", &script).step(1).game.fault();
        assert_contains(&fault.message, message);
        assert_eq!(fault.line, 2, "{call}");
    }
}
