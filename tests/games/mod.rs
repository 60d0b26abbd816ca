//! The four games that come with the engine, and the autopilot that plays them.

mod autopilot;
mod cavern;
mod demo;
mod dodging;
mod dungeon;
mod spellcards;

use std::path::Path;
use std::sync::Arc;

use serde_json::Value as Json;
use volley::PlayerInput;
use volley::internals::assets::{FileSource, MemorySource, Save};
use volley::internals::events::Event;
use volley::internals::input::{Controls, TickInput};
use volley::internals::sim::{Autopilot, Sim, Start};

use crate::support::repository;

const THREE_MINUTES: u32 = 180 * 60;

fn files_under(folder: &Path, found: &mut Vec<(String, Vec<u8>)>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files_under(&path, found);
        } else {
            let name =
                path.strip_prefix(repository()).unwrap().to_string_lossy().replace('\\', "/");
            found.push((name, std::fs::read(path).unwrap()));
        }
    }
}

/// One of the games, with only the files that are its own or common to all.
struct Played {
    sim: Sim,
    files: Arc<MemorySource>,
    saves: Vec<Save>,
}

impl Played {
    fn start(game: &str, phase: Option<&str>) -> Self {
        let scene = format!("scenes/{game}.ron");
        let mut files = vec![(scene.clone(), std::fs::read(repository().join(&scene)).unwrap())];
        for top in ["scenes", "scripts"] {
            for folder in [game, "common"] {
                files_under(&repository().join(top).join(folder), &mut files);
            }
        }
        let files: Arc<MemorySource> =
            Arc::new(files.iter().map(|(path, bytes)| (path.clone(), &bytes[..])).collect());
        let start = Start { phase: phase.map(str::to_owned), ..Start::scene(&scene) };
        let sim = Sim::start(files.clone(), &start)
            .unwrap_or_else(|stalled| panic!("{}", stalled.faults[0]));
        Self { sim, files, saves: Vec::new() }
    }

    /// No tick may have a fault, not even one that a later scene would clear.
    fn step(&mut self, controls: Controls) {
        let input =
            TickInput { controls, saves: std::mem::take(&mut self.saves), edits: Vec::new() };
        for event in self.sim.step(&input) {
            assert!(!matches!(event, Event::Fault(_)), "on tick {}: {event:?}", self.sim.tick());
        }
    }

    fn hold(&mut self, input: PlayerInput, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| self.step(Controls::Shared(input.clone())));
        self
    }

    fn idle(&mut self, ticks: u32) -> &mut Self {
        self.hold(PlayerInput::default(), ticks)
    }

    fn autopilot(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            let input = Autopilot::input(&self.sim.world(), 1);
            self.step(Controls::Shared(input));
        }
        self
    }

    /// Saves a file with one piece of its text replaced.
    fn edit(&mut self, path: &str, old: &str, new: &str) -> &mut Self {
        let text = String::from_utf8(self.files.read(path).unwrap().to_vec()).unwrap();
        assert!(text.contains(old), "{path} has no {old:?}");
        let content = Ok(text.replacen(old, new, 1).as_bytes().into());
        self.saves.push(Save { path: path.to_owned(), content });
        self
    }

    /// Saves a script with a comment added.
    fn touch(&mut self, path: &str) -> &mut Self {
        let comment = format!("-- tick {}\n", self.sim.tick());
        self.edit(path, "", &comment)
    }

    fn summary(&self) -> Json {
        self.sim.to_json(false)
    }

    fn all(&self, prefab: &str) -> Vec<Json> {
        let json = self.sim.to_json(true);
        let entities = json["entities"].as_array().unwrap().iter();
        entities.filter(|entity| entity["prefab"] == prefab).cloned().collect()
    }

    /// A number of the one entity of a prefab.
    #[track_caller]
    fn number(&self, prefab: &str, component: &str, field: &str) -> f64 {
        let all = self.all(prefab);
        assert_eq!(all.len(), 1, "there should be one {prefab}");
        all[0][component][field].as_f64().unwrap()
    }
}

fn pressing(button: &str) -> PlayerInput {
    PlayerInput::default().holding(button)
}

/// It also runs for three minutes, if the victory comes sooner, and then offers another round.
fn the_autopilot_wins(game: &str) {
    let mut played = Played::start(game, None);
    while played.summary()["outcome"] != "Victory" || played.sim.tick() < THREE_MINUTES {
        played.autopilot(60);
        let summary = played.summary();
        assert!(
            summary["outcome"] != "GameOver" && played.sim.tick() < 2 * THREE_MINUTES,
            "{summary}"
        );
    }
    played.idle(150).hold(pressing("start"), 3);
    let again = played.sim.world().game();
    assert_eq!((played.summary()["outcome"].as_str(), again.difficulty), (Some("Playing"), 1.25));
    assert_eq!(again.lives, Played::start(game, None).sim.world().game().lives);
}

#[test]
fn each_seat_gets_a_player_that_only_it_moves_and_that_leaves_with_it() {
    for (game, prefab) in
        [("demo", "ship"), ("spellcards", "swift"), ("cavern", "hero"), ("dungeon", "hero")]
    {
        let mut played = Played::start(game, None);
        let mut seated = |second: Option<PlayerInput>| {
            let seats = Box::new([Some(PlayerInput::default()), second, None, None]);
            (0..20).for_each(|_| played.step(Controls::Seats(seats.clone())));
            let x = |player: &Json| player["transform"]["x"].as_f64().unwrap();
            played.all(prefab).iter().map(x).collect::<Vec<_>>()
        };
        let before = seated(Some(PlayerInput::default()));
        let after = seated(Some(pressing("fire").moving(1.0, 0.0)));
        assert!(after[0] == before[0] && after[1] > before[1] + 50.0, "{game}: {after:?}");
        assert_eq!(seated(None), [before[0]], "{game}");
    }
}

#[test]
fn saving_any_script_mid_fight_doubles_nothing() {
    let fights: [(_, _, &[(&str, usize)]); 4] = [
        ("demo", Some("boss"), &[("ship", 1), ("dreadnought", 1), ("cannon", 4)]),
        ("spellcards", Some("boss"), &[("swift", 1), ("queen", 1), ("sigil", 1)]),
        ("cavern", None, &[("hero", 1), ("lamplight", 1), ("door", 1)]),
        ("dungeon", Some("boss"), &[("hero", 1), ("lich", 1)]),
    ];
    for (game, phase, expected) in fights {
        let mut played = Played::start(game, phase);
        played.idle(100);
        let scripts = played.files.0.keys().filter(|path| path.ends_with(".lua"));
        for path in scripts.cloned().collect::<Vec<_>>() {
            played.touch(&path).idle(3);
        }
        played.idle(100);
        for (prefab, count) in expected {
            assert_eq!(played.all(prefab).len(), *count, "{game}: {prefab}");
        }
    }
}
