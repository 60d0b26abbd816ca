//! Several players at one machine.

use volley::PlayerInput;
use volley::internals::input::{Controls, Setup};
use volley::internals::platform::window::pads::PadEvent;
use volley::internals::player::window::Seats;

use super::{PAGE, example};
use crate::support::{Game, assert_contains};

pub struct Sofa {
    pub seats: Seats,
    game: Game,
}

impl Sofa {
    /// `update` is the body of the stage's, if the scene names `a.lua`.
    pub fn new(scene: &str, update: &str) -> Self {
        let script = format!("return {{ update = function() {update} end }}");
        Self { seats: Seats::default(), game: Game::new(scene, &[("a.lua", &script)]) }
    }

    pub fn tick(&mut self) -> Controls {
        let world = self.game.sim.world();
        let controls = self.seats.take(&world, &world.scene().bindings(&Setup::default()), None);
        drop(world);
        self.game.sim.step(&controls.clone().into());
        controls
    }

    fn tap(&mut self, pad: usize, button: &'static str) -> &mut Self {
        [true, false].into_iter().for_each(|it| self.seats.hear(pad, PadEvent::Button(button, it)));
        self
    }

    fn key(&mut self, key: &'static str) -> &mut Self {
        [true, false].into_iter().for_each(|is_down| self.seats.keyboard.set(key, is_down));
        self
    }
}

/// Each seat that is taken, with the buttons that it holds.
fn seated(seats: [Option<&str>; 4]) -> Controls {
    let input =
        |held: &str| held.split_whitespace().fold(PlayerInput::default(), PlayerInput::holding);
    Controls::Seats(Box::new(seats.map(|seat| seat.map(input))))
}

#[test]
fn in_a_game_for_one_every_device_is_that_players() {
    let mut sofa = Sofa::new("Scene(entities: [(player: ())])", "");
    let all = PlayerInput::default().holding("fire").holding("jump").holding("bomb");
    assert_eq!(sofa.key("Z").tap(1, "PadSouth").tap(2, "PadEast").tick(), Controls::Shared(all));
    assert!(sofa.seats.news.is_empty());
}

#[test]
fn pads_take_the_seats_that_a_script_asks_after_and_leave_them_when_unplugged() {
    let mut sofa =
        Sofa::new(r#"Scene(script: "a.lua")"#, "for seat = 2, 4 do input.joined(seat) end");
    (1..=5).for_each(|pad| sofa.seats.hear(pad, PadEvent::Plugged("Pad".into())));
    assert_eq!(sofa.tick(), Controls::default());
    assert_eq!(
        sofa.tap(3, "PadSouth").tick(),
        Controls::Shared(PlayerInput::default().holding("jump"))
    );
    assert_eq!(sofa.tap(1, "PadWest").tick(), seated([Some(""), Some("fire"), None, None]));
    sofa.tap(2, "PadStart").tap(4, "PadEast").tap(5, "PadNorth");
    assert_eq!(sofa.tick(), seated([Some("swap"), Some(""), Some("start"), Some("bomb")]));

    sofa.seats.hear(1, PadEvent::Button("PadLeft", true));
    sofa.seats.hear(1, PadEvent::Unplugged);
    assert_eq!(sofa.tick(), seated([Some(""), None, Some(""), Some("")]));
    assert_eq!(sofa.tap(6, "PadUp").tick(), seated([Some(""), Some("up"), Some(""), Some("")]));
    let joined = |seat| format!("player {seat} joined");
    let left = "player 2's pad was unplugged".to_owned();
    assert_eq!(sofa.seats.news, [joined(2), joined(3), joined(4), left, joined(2)]);
}

#[test]
fn a_pad_is_the_second_player_once_the_keyboard_has_played_in_this_scene() {
    let mut sofa = Sofa::new("Scene(entities: [(player: ()), (player: ())])", "");
    sofa.key("Left").tick();
    assert_eq!(
        sofa.key("Z").tap(1, "PadSouth").tick(),
        seated([Some("fire"), Some("jump"), None, None])
    );

    let mut sofa = Sofa::new(r#"Scene(script: "a.lua")"#, "load_scene('two.ron')");
    sofa.game.save("two.ron", "Scene(entities: [(player: ()), (player: ())])");
    sofa.key("Enter").tick();
    sofa.tick();
    assert_eq!(
        sofa.tap(1, "PadSouth").tick(),
        Controls::Shared(PlayerInput::default().holding("jump"))
    );
}

#[test]
fn the_manuals_two_players_share_the_keyboard() {
    let mut sofa = Sofa::new(example(PAGE, "scenes/sofa.ron"), "");
    assert_eq!(sofa.key("A").key("Z").tick(), seated([Some("left"), None, None, None]));
    assert_eq!(sofa.key("Up").key("F").tick(), seated([Some("fire"), Some("up"), None, None]));
    sofa.key("ShiftRight").key("ShiftLeft").key("Enter");
    assert_eq!(sofa.tick(), seated([Some("focus start"), Some("fire"), None, None]));
    assert_eq!(sofa.tap(1, "PadWest").tick(), seated([Some(""), Some(""), Some("fire"), None]));
}

#[test]
fn the_mouse_is_the_seats_that_uses_its_buttons() {
    let mut sofa = Sofa::new(r#"Scene(seats: [{}, {"zap": ["MouseLeft"]}])"#, "");
    assert_eq!(sofa.key("MouseLeft").tick(), seated([Some(""), Some("zap MouseLeft"), None, None]));
}

#[test]
fn a_fifth_seat_or_an_unknown_key_is_a_fault() {
    assert_contains(
        &Game::refused("Scene(seats: [{}, {}, {}, {}, {}])", &[])[0].message,
        "at most 4",
    );
    let faults = Game::refused(r#"Scene(seats: [{"fire": ["Mouseleft"]}])"#, &[]);
    assert_contains(&faults[0].message, "did you mean `MouseLeft`");
}
