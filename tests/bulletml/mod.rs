//! BulletML patterns, played by a whole simulation.

mod expressions;
mod faults;
mod in_a_game;
mod published;
mod rules;

use volley::MissileComponent;
use volley::internals::sim::Start;

use crate::support::Game;

const PATTERN: &str = "scripts/p.xml";
/// The emitter is at (0, 0), with its target 200 to the right.
const SCENE: &str = r#"Scene(
    prefabs: {
        "shot": (missile: (lifetime: 1000)),
        "big": (missile: (lifetime: 1000, damage: 7), hitbox: (radius: 4)),
    },
    entities: [
        (name: "emitter", behaviour: (script: "p.xml", params: {"bullet": "shot", "pinned": true})),
        (name: "target", player: (), transform: (x: 200)),
    ],
)"#;

fn game_of(scene: &str, files: &[(&str, &[u8])]) -> Game {
    Game::start(scene, files, Start::scene("scenes/main.ron"))
        .unwrap_or_else(|faults| panic!("{}", faults[0]))
}

fn in_scene(scene: &str, pattern: &str) -> Game {
    Game::new(scene, &[(PATTERN, pattern)])
}

fn playing(pattern: &str) -> Game {
    in_scene(SCENE, pattern)
}

/// Lengths and angles are to the nearest hundredth.
trait Bullets {
    fn fired(&self) -> u64;
    fn missiles(&self) -> Vec<u64>;
    fn position(&self, id: u64) -> [f64; 2];
    fn positions(&self) -> Vec<[f64; 2]>;
    /// Each missile's direction and speed, in the format's units.
    fn motions(&self) -> Vec<[f64; 2]>;
}

impl Bullets for Game {
    fn fired(&self) -> u64 {
        self.sim.world().totals().fired
    }

    fn missiles(&self) -> Vec<u64> {
        let world = self.sim.world();
        world.ids().into_iter().filter(|id| world.get::<MissileComponent>(*id).is_some()).collect()
    }

    fn position(&self, id: u64) -> [f64; 2] {
        self.sim.world().position(id).unwrap().to_array().map(|along| rounded(along.into()))
    }

    fn positions(&self) -> Vec<[f64; 2]> {
        self.missiles().into_iter().map(|id| self.position(id)).collect()
    }

    fn motions(&self) -> Vec<[f64; 2]> {
        let motion = |id| {
            let missile: MissileComponent = *self.sim.world().get(id).unwrap();
            let degrees = libm::atan2(missile.dir_x.into(), (-missile.dir_y).into()).to_degrees();
            [rounded(rounded(degrees).rem_euclid(360.0)), rounded(f64::from(missile.speed) / 60.0)]
        };
        self.missiles().into_iter().map(motion).collect()
    }
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

/// A pattern with one `top` action, and then other elements.
fn top(commands: &str, others: &str) -> String {
    format!(r#"<bulletml><action label="top">{commands}</action>{others}</bulletml>"#)
}

fn setting(element: &str, kind: &str, value: impl std::fmt::Display) -> String {
    format!(r#"<{element} type="{kind}">{value}</{element}>"#)
}

fn direction(kind: &str, value: impl std::fmt::Display) -> String {
    setting("direction", kind, value)
}

fn speed(kind: &str, value: impl std::fmt::Display) -> String {
    setting("speed", kind, value)
}

fn fire(settings: &str) -> String {
    format!("<fire>{settings}<bullet/></fire>")
}

/// Fires a bullet that runs these commands. By default it goes right at a pixel a frame.
fn carrying(commands: &str) -> String {
    format!("<fire><bullet><action>{commands}</action></bullet></fire>")
}

fn change(element: &str, setting: &str, term: impl std::fmt::Display) -> String {
    format!("<{element}>{setting}<term>{term}</term></{element}>")
}

fn repeat(times: impl std::fmt::Display, commands: &str) -> String {
    format!("<repeat><times>{times}</times><action>{commands}</action></repeat>")
}

fn wait(frames: impl std::fmt::Display) -> String {
    format!("<wait>{frames}</wait>")
}
