//! The studio: its timeline with no window, its widgets, and the whole of it in a real window.

mod dodging;
mod drafts;
mod dragging;
mod inspecting;
mod mixing;
mod numbers;
mod plain;
mod replay_start;
mod replaying;
mod rewinding;
mod widgets;
mod window;

use std::sync::Arc;
use std::time::{Duration, Instant};

use volley::PlayerInput;
use volley::internals::assets::{MemorySource, Save};
use volley::internals::draw::DrawList;
use volley::internals::input::{Controls, Edit, TickInput};
use volley::internals::platform::game::Game as OnDisk;
use volley::internals::platform::watcher::Watching;
use volley::internals::schema::Value;
use volley::internals::sim::{Sim, Start};
use volley::internals::studio::timeline::{PlayState, Timeline};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
const SHIP: u64 = 1;
const BOSS: u64 = 2;
const SCRIPT: &str = "scripts/boss.lua";

const SCENE: &str = r#"Scene(size: (400, 400),
    prefabs: {"shot": (missile: (speed: 60, lifetime: 3), hitbox: (radius: 3))},
    entities: [
        (name: "ship", transform: (x: 200, y: 330), player: (speed: 40), health: (max: 500),
         hitbox: (width: 80, height: 10)),
        (name: "boss", transform: (x: 200, y: 100), team: Monster, health: (max: 50),
         hitbox: (radius: 20), behaviour: (script: "boss.lua"))])"#;

/// Its shots are fired on line 3.
fn boss(speed: u32) -> String {
    format!(
        "local function rain(self)
          while true do
            self:fire('shot', {{ angle = 1.3 + math.random() / 2, speed = {speed} * self.haste }})
            wait(0.1)
          end
        end
        return {{ defaults = {{ haste = 1 }},
          phases = {{ {{ name = 'drizzle', seconds = 2, run = rain }}, {{ name = 'storm', run = rain }} }} }}"
    )
}

fn files(script: &str) -> MemorySource {
    MemorySource::from_iter([("scenes/main.ron", SCENE), (SCRIPT, script)])
}

fn in_memory(files: MemorySource) -> OnDisk {
    OnDisk::new(Arc::new(files), "game", Start::scene("scenes/main.ron"))
}

/// With the studio open.
fn timeline(script: &str) -> Timeline {
    let mut timeline = Timeline::new(in_memory(files(script)), Watching::default(), None);
    timeline.wants.is_open = true;
    timeline
}

/// What the player presses on a tick.
fn keys(tick: u32) -> Controls {
    Controls::Shared(PlayerInput::default().moving((tick / 7 % 3) as f32 - 1.0, 0.0))
}

fn saved(script: &str) -> Vec<Save> {
    vec![Save { path: SCRIPT.into(), content: Ok(script.as_bytes().into()) }]
}

fn haste(value: f64) -> Edit {
    Edit::State { entity: BOSS, path: vec!["haste".into()], value: Value::Number(value) }
}

/// A plain run, which no timeline has a part in.
fn unbroken(script: &str, inputs: impl IntoIterator<Item = TickInput>) -> Sim {
    let game = in_memory(files(script));
    let mut sim = Sim::start(game.source, &game.start).ok().unwrap();
    inputs.into_iter().for_each(|input| drop(sim.step(&input)));
    sim
}

fn pressing(tick: u32) -> TickInput {
    TickInput { controls: keys(tick), ..TickInput::default() }
}

/// Each picture's entity and place.
fn places(list: &DrawList) -> Vec<(u64, [f32; 2])> {
    let mut places: Vec<_> =
        list.entities().map(|(id, picture, _)| (id, picture.position)).collect();
    places.sort_by_key(|(id, _)| *id);
    places
}

fn places_in(sim: &Sim) -> Vec<(u64, [f32; 2])> {
    let mut artist = volley::internals::draw::Artist::default();
    artist.keeps_ids = true;
    places(&artist.picture(&sim.world()))
}

/// What a window does for a timeline.
trait Driven {
    fn until(&mut self, test: impl Fn(&Timeline) -> bool);

    /// Until nothing is left to work out.
    fn rest(&mut self) {
        self.until(|timeline| !timeline.is_busy());
    }

    /// Plays live from the tick on screen, and returns each new tick's hash.
    fn play_for(&mut self, ticks: u32) -> Vec<u64>;

    /// Of the simulation, once it is on the tick on screen.
    fn hash(&mut self) -> u64;
}

impl Driven for Timeline {
    #[track_caller]
    fn until(&mut self, test: impl Fn(&Timeline) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            // Twice, since the end of one job may call for another.
            self.update(Duration::from_millis(2));
            if test(self) {
                self.update(Duration::from_millis(2));
                if test(self) {
                    return;
                }
            }
            assert!(Instant::now() < deadline, "it never came");
            std::thread::yield_now();
        }
    }

    fn play_for(&mut self, ticks: u32) -> Vec<u64> {
        self.play_on();
        self.until(|timeline| timeline.progress().is_none());
        let play = |_| {
            self.tick(|world| keys(world.clock().tick + 1)).unwrap();
            self.sim().unwrap().world().hash()
        };
        (0..ticks).map(play).collect()
    }

    fn hash(&mut self) -> u64 {
        self.wants.sim = true;
        self.until(|timeline| timeline.sim().is_some() && timeline.progress().is_none());
        self.wants.sim = false;
        self.sim().unwrap().world().hash()
    }
}
