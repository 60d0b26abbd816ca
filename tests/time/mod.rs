//! `game.time_scale`, `real_time` and `freeze`.

mod freezing;
mod real_time;
mod scale;

use serde_json::Value as Json;
use volley::PlayerInput;
use volley::internals::input::{Edit, TickInput};

use crate::support::Game;

pub const SCENE: &str = include_str!("game/scenes/main.ron");
pub const STAGE: &str = include_str!("game/scripts/stage.lua");

/// The game in `game/`, with this as its stage. The ship fires all the time.
pub fn busy_game(stage: &str) -> Game {
    let files = [
        ("stage.lua", stage),
        ("boss.lua", include_str!("game/scripts/boss.lua")),
        ("steered.lua", include_str!("game/scripts/steered.lua")),
        ("spiral.xml", include_str!("game/scripts/spiral.xml")),
    ];
    let mut game = Game::new(SCENE, &files);
    game.input = PlayerInput::default().holding("fire");
    game
}

/// A stage, and an entity named `a` with a script and 10 health.
fn with_stage(stage: &str, script: &str) -> Game {
    let scene = r#"Scene(script: "stage.lua",
        prefabs: {"shot": (missile: (speed: 60, lifetime: 1), hitbox: (radius: 1), tags: ["shot"]),
                  "other": (behaviour: (script: "a.lua"))},
        entities: [(name: "a", team: Monster, health: (max: 10), hitbox: (radius: 5),
                    behaviour: (script: "a.lua"))])"#;
    Game::new(scene, &[("stage.lua", stage), ("a.lua", script)])
}

impl Game {
    /// Runs a line of Lua on the stage, between ticks.
    fn console(&mut self, code: &str) -> &mut Self {
        self.sim.apply_edits(&[Edit::Lua { entity: 0, code: code.into() }]);
        // The console's echo is left out of what is printed.
        self.events.extend(self.sim.take_events().into_iter().skip(1));
        self
    }

    fn entities(&self) -> Json {
        self.json()["entities"].take()
    }

    fn world_tick(&self) -> u32 {
        self.sim.world().clock().world_tick
    }

    /// Runs a tick for each of these, holding the button if there is one.
    fn press(&mut self, buttons: &[&str]) -> &mut Self {
        for button in buttons {
            let input = PlayerInput::default();
            let input = if button.is_empty() { input } else { input.holding(button) };
            self.events.extend(self.sim.step(&TickInput::from(input)));
        }
        self.run(0)
    }
}
