//! From writing a file of the demo to the draw list of the tick that has it, in real time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use volley::internals::assets::{MemorySource, Save};
use volley::internals::events::Event;
use volley::internals::input::{Controls, TickInput};
use volley::internals::platform::clock::Pacer;
use volley::internals::platform::game::Game;
use volley::internals::platform::watcher::{Watcher, Watching};
use volley::internals::sim::{Sim, Start};
use volley::internals::studio::timeline::Timeline;

use crate::measure::{millis, quantile, repository, row};

const SAVES: usize = 30;
const FRAME: f64 = 1000.0 / 60.0;

pub fn copy_of_demo() -> tempfile::TempDir {
    let (original, copy) =
        (Game::at(&repository().join("scenes/demo.ron")).unwrap(), tempfile::tempdir().unwrap());
    for path in ["scenes", "scripts"].into_iter().flat_map(|folder| original.source.list(folder)) {
        std::fs::create_dir_all(copy.path().join(&path).parent().unwrap()).unwrap();
        std::fs::write(copy.path().join(&path), original.source.read(&path).unwrap()).unwrap();
    }
    copy
}

/// The tick on which so many scripts, each with an entity and all with one module, are saved.
fn save_at_once(count: usize) -> f64 {
    let script = |index: usize, speed: u32| {
        let text = format!(
            "local move = require('volley.move')
            return {{ update = function(self) move.linear(self, {speed}, {index}) end }}"
        );
        (format!("scripts/{index}.lua"), text)
    };
    let entities: String =
        (0..count).map(|index| format!("(behaviour: (script: \"{index}.lua\")),")).collect();
    let scene = ("scenes/main.ron".to_owned(), format!("Scene(entities: [{entities}])"));
    let files: Vec<_> = (0..count).map(|index| script(index, 0)).chain([scene]).collect();
    let source: MemorySource =
        files.iter().map(|(path, text)| (path.clone(), text.as_bytes())).collect();
    let mut sim = Sim::start(Arc::new(source), &Start::scene("scenes/main.ron")).ok().unwrap();
    let times = (1..=5).map(|speed| {
        let saves = (0..count).map(|index| script(index, speed));
        let saves = saves.map(|(path, text)| Save { path, content: Ok(text.as_bytes().into()) });
        let input = TickInput { saves: saves.collect(), ..TickInput::default() };
        millis(|| assert_eq!(sim.step(&input).len(), count, "each is reloaded, with no fault"))
    });
    quantile(&times.collect::<Vec<_>>(), 0.5)
}

/// Milliseconds from the first of so many files being written to the watcher having told of all.
fn noticing(files: usize) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    let (watcher, paths) = (Watcher::new(&root, false), (0..files).map(|at| format!("{at}.lua")));
    let save_all =
        |text: &str| paths.clone().for_each(|path| std::fs::write(root.join(path), text).unwrap());
    let hear_of_all = || {
        let mut heard = 0;
        while heard < files {
            std::thread::sleep(Duration::from_millis(1));
            heard += watcher.take_saves().len();
        }
    };
    save_all("return 1");
    // Once it has told of this first difference, it watches every file.
    paths.clone().for_each(|path| watcher.watch(Save { path, content: Ok(Default::default()) }));
    hear_of_all();
    let again = |round| {
        millis(|| {
            save_all(&format!("return {round}"));
            hear_of_all()
        })
    };
    quantile(&Vec::from_iter((2..7).map(again)), 0.5)
}

pub fn run() {
    let (few, many) = (noticing(200), noticing(2000));
    let figure = format!("{:.1}x ({few:.0} and {many:.0} ms)", many / few);
    row("noticing 2,000 saves, over 200", figure, "13x", many < 13.0 * few);

    let (few, many) = (save_at_once(200), save_at_once(2000));
    let figure = format!("{:.1}x ({few:.0} and {many:.0} ms)", many / few);
    row("saving 2,000 scripts at once, over 200", figure, "13x", many / few < 13.0);

    let copy = copy_of_demo();
    let game = Game::at(&copy.path().join("scenes/demo.ron")).unwrap();
    let (mut timeline, mut pacer) =
        (Timeline::new(game, Watching::default(), None), Pacer::default());
    // What the window does on each frame, short of painting.
    let frame = |timeline: &mut Timeline| {
        timeline.update(Duration::ZERO);
        let events = timeline.tick(|_| Controls::default()).unwrap();
        timeline.frame(1.0).unwrap();
        events.iter().any(|event| matches!(event, Event::Reloaded(_)))
    };
    for _ in 0..400 {
        frame(&mut timeline);
    }

    for (file, comment) in [("scripts/demo/monsters/sine.lua", "--"), ("scenes/demo.ron", "//")] {
        let text = std::fs::read_to_string(copy.path().join(file)).unwrap();
        let (mut delays, mut frames) = (Vec::new(), Vec::new());
        for save in 0..SAVES {
            // Saves fall at different points between two ticks.
            std::thread::sleep(Duration::from_micros(save as u64 * 550));
            let (saved, mut reloaded) = (Instant::now(), false);
            std::fs::write(copy.path().join(file), format!("{text}{comment} {save}\n")).unwrap();
            while !reloaded {
                assert!(saved.elapsed().as_secs() < 5, "{file} was not reloaded");
                pacer.wait(60);
                frames.push(millis(|| reloaded = frame(&mut timeline)));
            }
            delays.push(saved.elapsed().as_secs_f64() * 1000.0);
        }
        let (slowest, longest) = (quantile(&delays, 1.0), quantile(&frames, 1.0));
        row(
            &format!("saving {file}"),
            format!("{:.0} ms; slowest {slowest:.0} ms", quantile(&delays, 0.5)),
            "100 ms",
            slowest < 100.0,
        );
        row(
            "  the longest frame meanwhile",
            format!("{longest:.1} ms"),
            "16.67 ms",
            longest < FRAME,
        );
    }
}
