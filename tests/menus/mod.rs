//! The standard library's menus, dialogue, scores and fades, worked as a player would.

mod choosing;
mod dialogue;
mod mistakes;
mod moth_queen;
mod scenes;
mod scores;

use serde_json::json;
use volley::PlayerInput;
use volley::internals::input::{Controls, TickInput};
use volley::internals::sim::Start;
use volley::internals::state::{Detail, Drawings, SaveData};

use crate::support::Game;

const SCENE: &str = "scenes/main.ron";
const STAGE: &str = r#"Scene(script: "stage.lua")"#;

/// A stage whose `run` is `body`, which starts on line 2.
fn stage(body: &str) -> String {
    let modules = ["menu", "dialogue", "scores", "fade", "practice"];
    let requires = modules.map(|name| format!("local {name} = require('volley.{name}') "));
    format!("{} return {{ run = function(self)\n{body}\nend }}", requires.concat())
}

fn running(body: &str) -> Game {
    with_save_data("{}", body)
}

/// After its first tick.
fn with_save_data(json: &str, body: &str) -> Game {
    let save_data = SaveData::from_json(json.as_bytes()).unwrap();
    let start = Start { save_data, ..Start::scene(SCENE) };
    let mut game = Game::start(STAGE, &[("stage.lua", stage(body))], start).unwrap();
    game.step(1);
    game
}

fn holding(button: &str) -> PlayerInput {
    PlayerInput::default().holding(button)
}

/// A text that is drawn, as far as it has been typed out.
pub struct Shown {
    pub text: String,
    pub at: [f32; 2],
}

/// What a player sees and does. Each act ends with a tick at rest.
pub trait Person {
    fn shown(&self) -> Vec<Shown>;
    fn act(&mut self, input: PlayerInput, ticks: u32) -> &mut Self;
    fn seats(&mut self, first: PlayerInput, second: PlayerInput) -> &mut Self;

    fn texts(&self) -> Vec<String> {
        self.shown().into_iter().map(|it| it.text).collect()
    }

    #[track_caller]
    fn place_of(&self, text: &str) -> [f32; 2] {
        let found = self.shown().into_iter().rfind(|it| it.text == text);
        found.unwrap_or_else(|| panic!("no {text:?} among {:?}", self.texts())).at
    }

    /// Buttons, parted by spaces.
    #[track_caller]
    fn tap(&mut self, buttons: &str) -> &mut Self {
        buttons.split(' ').fold(self, |it, button| it.act(holding(button), 1))
    }

    #[track_caller]
    fn click_at(&mut self, at: [f32; 2]) -> &mut Self {
        self.act(mouse(at).holding("MouseLeft"), 1)
    }

    #[track_caller]
    fn click(&mut self, text: &str) -> &mut Self {
        self.click_at(self.place_of(text))
    }

    #[track_caller]
    fn write(&mut self, letters: &str) -> &mut Self {
        let input = json!({"move_x": 0, "move_y": 0, "held": [], "typed": letters});
        self.act(serde_json::from_value(input).unwrap(), 1)
    }
}

fn mouse(at: [f32; 2]) -> PlayerInput {
    let input = json!({"move_x": 0, "move_y": 0, "held": [], "pointer": {"Screen": at}});
    serde_json::from_value(input).unwrap()
}

impl Person for Game {
    fn shown(&self) -> Vec<Shown> {
        let world = self.sim.world();
        let texts =
            world.presentation().drawings.iter().flat_map(Drawings::items).filter_map(|drawing| {
                let Detail::Text { text, .. } = drawing.detail.as_deref()? else { return None };
                let numbers = drawing.numbers;
                let letters =
                    if numbers.letters < 0.0 { usize::MAX } else { numbers.letters as usize };
                Some(Shown {
                    text: text.chars().take(letters).collect(),
                    at: [numbers.x, numbers.y],
                })
            });
        texts.collect()
    }

    #[track_caller]
    fn act(&mut self, input: PlayerInput, ticks: u32) -> &mut Self {
        self.input = input;
        self.run(ticks).input = PlayerInput::default();
        self.run(1)
    }

    fn seats(&mut self, first: PlayerInput, second: PlayerInput) -> &mut Self {
        let controls = Controls::Seats(Box::new([Some(first), Some(second), None, None]));
        let events = self.sim.step(&TickInput { controls, ..PlayerInput::default().into() });
        self.events.extend(events);
        self
    }
}
