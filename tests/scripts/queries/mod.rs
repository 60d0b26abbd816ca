//! What scripts ask about the world.

mod geometry;
mod manual;
mod neighbours;
mod paths;
pub mod tiles;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::support::Game;

struct Dice(Pcg64Mcg);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0.random_range(low..high)
    }

    fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }
}

const PREFABS: &str = r#"
    "dot": (tags: ["dot"], hitbox: (radius: 4)),
    "wall": (solid: (), hitbox: (width: 20, height: 20)),
    "shot": (tags: ["shot"], missile: (speed: 60, lifetime: 5), hitbox: (radius: 2)),
"#;

/// What the stage prints as it runs `code` on its first tick, among some entities.
#[track_caller]
fn prints(entities: &str, code: &str) -> Vec<String> {
    let mut game = staged(entities, code);
    game.run(1).printed().into_iter().map(|line| line.replace('\t', " ")).collect()
}

#[track_caller]
fn staged(entities: &str, code: &str) -> Game {
    let scene =
        format!(r#"Scene(script: "stage.lua", prefabs: {{{PREFABS}}}, entities: [{entities}])"#);
    Game::new(&scene, &[("stage.lua", &format!("return {{ run = function(self) {code}\nend }}"))])
}

/// A solid, by its edges.
fn wall(name: &str, [left, top, right, bottom]: [f32; 4]) -> String {
    let (x, y) = (left.midpoint(right), top.midpoint(bottom));
    let size = format!("width: {}, height: {}", right - left, bottom - top);
    let name = if name.is_empty() { String::new() } else { format!("name: {name:?},") };
    format!("({name} solid: (), transform: (x: {x}, y: {y}), hitbox: ({size})),")
}
