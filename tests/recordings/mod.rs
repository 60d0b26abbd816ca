//! Recordings: the format, and the commands that write and read it.

mod commands;
mod format;
mod maths;
mod memory;
mod mutations;
mod stops;

use std::sync::Arc;

use volley::PlayerInput;
use volley::internals::assets::{MemorySource, ReadError, Save};
use volley::internals::input::{Controls, Edit, TickInput};
use volley::internals::replay::{Check, Encoder, Recording};
use volley::internals::schema::{Map, Value};
use volley::internals::sim::{Sim, Start};

// `version-1.rec` was written from these, so they stay as they are.
const SCENE: &str = r#"Scene(prefabs: {"shot": (missile: (speed: 60), hitbox: (radius: 2))}, entities: [
    (name: "ship", transform: (x: 100, y: 400), player: (speed: 60)),
    (name: "boss", transform: (x: 500, y: 100), health: (max: 50), behaviour: (script: "boss.lua"))])"#;
const TICKS: u32 = 150;

fn boss(vx: u32) -> String {
    format!(
        "return {{ defaults = {{ sink = 0 }},
          update = function(self) self.vx, self.vy = {vx}, self.sink end,
          run = function(self) while true do self:fire('shot', {{ angle = math.random() }}) wait(0.25) end end }}"
    )
}

/// Between them, the ticks have every kind of input.
fn input(tick: u32) -> TickInput {
    let pressing = PlayerInput::default().moving(1.0, -0.0).holding("fire").holding("focus");
    let controls = match tick {
        1..=60 => Controls::Shared(pressing),
        100..=102 => {
            Controls::Seats(Box::new([None, Some(pressing), None, Some(Default::default())]))
        }
        _ => Controls::default(),
    };
    let save = |path: &str, content| Save { path: path.to_owned(), content };
    let saves = match tick {
        31 => vec![save("scripts/boss.lua", Ok(boss(120).as_bytes().into()))],
        32 => vec![
            save("scenes/été.png", Err(ReadError::Missing)),
            save("b", Err(ReadError::Outside)),
            save("c", Err(ReadError::TooLarge)),
            save("d", Err(ReadError::Unreadable("no".into()))),
        ],
        _ => Vec::new(),
    };
    let field = |component: &str, field: &str, value| Edit::Field {
        entity: 2,
        component: component.into(),
        field: field.into(),
        value,
    };
    let list = Value::List(vec![Value::Flag(true), Value::text("two")]);
    let params = Map::from([("list".into(), list), ("nothing".into(), Value::None)]);
    let edits = match tick {
        70 => vec![field("health", "current", Value::Number(7.0)), Edit::Invulnerable(true)],
        80 => vec![field("behaviour", "params", Value::Map(params))],
        91 => {
            vec![Edit::State { entity: 2, path: vec!["sink".into()], value: Value::Number(60.0) }]
        }
        110 => vec![Edit::Lua { entity: 2, code: "game.score = #self.params.list".into() }],
        _ => Vec::new(),
    };
    TickInput { controls, saves, edits }
}

fn start() -> Start {
    Start { seed: Some(u64::MAX), ..Start::scene("scenes/main.ron") }
}

/// The small game, recorded a second at a time. `meddle` may change what is really run.
fn recorded(meddle: impl Fn(u32, &mut TickInput)) -> Vec<u8> {
    let files = [("scenes/main.ron", SCENE.to_owned()), ("scripts/boss.lua", boss(0))];
    let mut so_far = Recording::new(start());
    so_far.files = MemorySource::from_iter(files);
    let mut sim = Sim::start(Arc::new(so_far.files.clone()), &start()).ok().unwrap();
    so_far.add_check(0, Check::Hash(sim.world().hash()));
    let mut encoder = Encoder::new(&so_far).unwrap();
    let mut file = encoder.take();
    for tick in 1..=TICKS {
        let mut run = input(tick);
        meddle(tick, &mut run);
        sim.step(&run);
        encoder.tick(&input(tick), &[], Check::due(&sim.world())).unwrap();
        if tick % 60 == 0 {
            file.extend(encoder.take());
        }
    }
    file.extend(encoder.finish().unwrap());
    file
}

fn sample() -> Vec<u8> {
    recorded(|_, _| {})
}
