//! The mouse, the right stick and typed letters of a guest.

use volley::PlayerInput;
use volley::internals::scene::TimedInput;

use super::party::{Party, STORM};
use crate::support::Game;

#[test]
fn a_guests_mouse_right_stick_and_letters_reach_the_host_through_a_storm() {
    let script = "local name, clicks = '', 0
        return { update = function()
            name ..= input.typed(2)
            clicks += input.pressed('MouseMiddle', 2) and 1 or 0
            local x, y = input.pointer(2)
            game.score = name == 'Anna né' and clicks == 1 and input.held('down', 2)
                and input.pointer(1) == 0 and x + y + input.aim(2) or 0
            if scene.tick == 200 then options.open() end
        end }";
    let scene = r#"Scene(script: "a.lua", entities: [(player: ()), (player: ())])"#;
    let mut party = Party::new(Game::new(scene, &[("a.lua", script)]).sim);
    let file = r#"[(tick: 30, typed: "Anna né"), (tick: 50, MouseMiddle: true),
        (tick: 51, screen_x: 100.5, screen_y: 20, aim_x: 0.25, move_y: 1)]"#;
    let file = TimedInput::parse("in.ron", &file.into(), &[]).unwrap();
    party.join(STORM).pilot = Box::new(|_, _| PlayerInput::default());
    (0..60).for_each(|_| party.tick());
    party.join(STORM).pilot = Box::new(move |_, tick| file.at(tick, 2));
    (0..240).for_each(|_| party.tick());
    assert_eq!(party.sim.world().game().score, 120.75);
    let reader = &party.guests[1].client.reader;
    assert!(reader.takes_letters && reader.opens_options);
}
