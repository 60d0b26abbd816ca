//! Scenes with random damage either load and run, or are refused with a place.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use volley::Fault;
use volley::internals::draw::Artist;
use volley::internals::events::Event;
use volley::internals::sim::Start;

use super::runner;
use crate::support::Game;

const SCENE: &str = r##"Scene(
    size: (960, 540), tick_rate: 60, seed: 7, gravity: (0, 980), terminal_velocity: (600, 900),
    include: ["more.ron"], background: "#102030", keys: {"dash": ["Q"]},
    camera: (width: 480, height: 270, follow: "hero", lag: 0.2), game: (lives: 3),
    effects: {"pop": (particles: [(count: 12, speed: (40, 160), lifetime: (0.3, 0.6))])},
    prefabs: {
        "shot": (missile: (speed: 400, damage: 10, lifetime: 3, homing: 2, pierce: 1), hitbox: (width: 8, height: 4)),
        "bomb": (prefab: "shot", steps: [(after: 0.02, aim: true, turn: 1), (after: 0, split: "shot", count: 5, spread: 1)]),
        "ray": (prefab: "shot", laser: (trail: 0.5, warning: 0), hitbox: (radius: 3, length: 40), cull: (margin: 9)),
        "drone": (team: Monster, health: (max: 20, grace: 0.1), hitbox: (radius: 12), score: 100, tags: ["enemy"],
            contact: (damage: 1), physics: (drag: 0.95, bounce: true, max_speed: 500), sprite: (shape: Drone, scale: 2)),
    },
    entities: [
        (name: "hero", player: (speed: 200, weapon: "bomb", cooldown: 0.02), hitbox: (radius: 5), health: (max: 3),
            transform: (x: 50, y: 80, rotation: 0), physics: (), graze: (radius: 20), confine: (margin: 4)), // ours
        (name: "a", prefab: "drone", transform: (x: 90, y: 80), velocity: (vx: -300, vy: 5)),
        (prefab: "drone", parent: (name: "a", x: 10, lag: 0.1), physics: None),
        (prefab: "ray", missile: (dir_x: 1, dir_y: 1, turn_rate: 3)), (prefab: "coin", transform: (x: 55, y: 80)),
        (solid: (), hitbox: (width: 400, height: 16), transform: (x: 100, y: 95), velocity: (vy: -20)),
    ],
)"##;
const MORE: &str = r#"Scene(prefabs: {"coin": (pickup: (), hitbox: (radius: 4), score: 5)})"#;
const SCRIPTED: &str =
    r#"behaviour: (script: "a.lua", params: {"speed": 120, "list": [1, {"a": 2}]}),"#;
const SCRIPT: &str =
    "return { update = function(self) self.vx = self.params.speed; self:fire('ray') end }";

const NUMBERS: &str = "0 -0.0 1 -1 2 0.5 9 10 255 9999 10000 65536 2147483647 2147483648 4294967296 \
    9007199254740991 1e-45 1e-30 1e10 1e20 3e38 -3e38 1e39 NaN inf 0x10 1_0";
const PIECES: &str = r##"( ) [ ] { } , : " ' \ /* */ // r#" None Some( () true Player é 💥 "" "bomb" "a"
    "hero" "main.ron" ".." #![enable(implicit_some)] prefab: transform: solid:(), missile:(), player:(),"##;

#[derive(Clone, Debug)]
enum Mutation {
    Number(Index, &'static str),
    Insert(Index, &'static str),
    Delete(Index, usize),
    Copy(Index, usize, Index),
    Byte(Index, u8),
    /// One quoted name for another.
    Name(Index, Index),
    Cut(Index),
}

fn any_mutation() -> impl Strategy<Value = Mutation> {
    let words = |text: &'static str| select(text.split_whitespace().collect::<Vec<_>>());
    let at = any::<Index>;
    prop_oneof![
        20 => (at(), words(NUMBERS)).prop_map(|(at, number)| Mutation::Number(at, number)),
        3 => (at(), at()).prop_map(|(from, to)| Mutation::Name(from, to)),
        2 => (at(), words(PIECES)).prop_map(|(at, piece)| Mutation::Insert(at, piece)),
        2 => (at(), 1..40_usize).prop_map(|(at, length)| Mutation::Delete(at, length)),
        1 => (at(), 1..200_usize, at()).prop_map(|(from, length, to)| Mutation::Copy(from, length, to)),
        1 => (at(), any::<u8>()).prop_map(|(at, byte)| Mutation::Byte(at, byte)),
        1 => at().prop_map(Mutation::Cut),
    ]
}

/// The runs of bytes that pass a test and follow a certain byte.
fn runs(text: &[u8], after: &[u8], test: impl Fn(&u8) -> bool) -> Vec<std::ops::Range<usize>> {
    let starts = (1..text.len()).filter(|at| after.contains(&text[at - 1]) && test(&text[*at]));
    starts.map(|at| at..at + text[at..].iter().take_while(|byte| test(byte)).count()).collect()
}

fn apply(text: &mut Vec<u8>, mutation: &Mutation) -> Option<()> {
    let span = |at: &Index, length: usize| {
        let start = at.index(text.len() + 1);
        start..text.len().min(start + length)
    };
    let pick = |at: &Index, runs: Vec<_>| runs.get(at.index(runs.len().max(1))).cloned();
    let names = || runs(text, b"\"", u8::is_ascii_alphabetic);
    let (range, new) = match mutation {
        Mutation::Number(at, number) => {
            let numbers = runs(text, b" (", |byte| b"-.0123456789".contains(byte));
            (pick(at, numbers)?, number.as_bytes().to_vec())
        }
        Mutation::Name(from, to) => (pick(to, names())?, text[pick(from, names())?].to_vec()),
        Mutation::Insert(at, piece) => (span(at, 0), piece.as_bytes().to_vec()),
        Mutation::Delete(at, length) => (span(at, *length), Vec::new()),
        Mutation::Copy(from, length, to) => (span(to, 0), text[span(from, *length)].to_vec()),
        Mutation::Byte(at, byte) => (span(at, 1), vec![*byte]),
        Mutation::Cut(at) => (span(at, text.len()), Vec::new()),
    };
    text.splice(range, new);
    Some(())
}

/// What the mutated scene follows.
#[derive(Clone, Copy, Debug)]
enum Before {
    Nothing,
    /// It is saved over a scene with no entities, so all of its own appear.
    Empty,
    /// It is saved over the clean scene, so its entities are changed as they run.
    Clean,
}

fn start(scene: &[u8]) -> Result<Game, Vec<Fault>> {
    let files = [("s.ron", scene), ("more.ron", MORE.as_bytes()), ("a.lua", SCRIPT.as_bytes())];
    Game::start("", &files, Start::scene("scenes/s.ron"))
}

#[test]
fn a_mutated_scene_never_panics_or_hangs() {
    let (ran, refused) = (Cell::new(0), Cell::new(0));
    // Making a Lua VM takes far longer than a case, so most cases are saves to one running game.
    let running = Cell::new(None::<Game>);
    let before = prop_oneof![1 => Just(Before::Nothing), 40 => Just(Before::Empty), 9 => Just(Before::Clean)];
    let cases = (vec(any_mutation(), 1..5), proptest::bool::weighted(0.3), before);
    let result = runner(400).run(&cases, |(mutations, scripted, before)| {
        let clean = SCENE.replace("score: 100,", if scripted { SCRIPTED } else { "score: 100," });
        let mut scene = clean.clone().into_bytes();
        for mutation in &mutations {
            apply(&mut scene, mutation);
        }
        let saved_over = |earlier: &str| {
            let kept = running.take().filter(|game| game.sim.world().population() < 300);
            let mut game = kept.unwrap_or_else(|| start(b"Scene()").unwrap());
            game.events.clear();
            game.save("s.ron", earlier).step(1).save("s.ron", &scene).step(1);
            let loaded = |event: &&Event| matches!(event, Event::Reloaded(_));
            let is_loaded = game.events.iter().filter(loaded).count() == 2;
            (game, is_loaded)
        };
        let (mut game, is_loaded) = match before {
            Before::Nothing => match start(&scene) {
                Ok(game) => (game, true),
                Err(faults) => {
                    prop_assert!(faults[0].to_string().contains(&faults[0].file));
                    refused.set(refused.get() + 1);
                    return Ok(());
                }
            },
            Before::Empty => saved_over("Scene(seed: 1)"),
            Before::Clean => saved_over(&clean),
        };
        if is_loaded {
            game.input = game.input.clone().moving(1.0, 0.0).holding("fire");
            Artist::default().picture(&game.step(4).sim.world());
            game.sim.to_json(game.sim.world().population() < 30);
        }
        prop_assert!(game.faults().iter().all(|fault| fault.to_string().contains(&fault.file)));
        let count = if is_loaded { &ran } else { &refused };
        count.set(count.get() + 1);
        running.set(Some(game));
        Ok(())
    });
    result.unwrap();
    let (ran, refused) = (ran.get(), refused.get());
    println!("{ran} ran and {refused} were refused");
    assert!(ran * 10 > refused && refused * 10 > ran, "{ran} ran and {refused} were refused");
}
