//! A game whose files are in memory.

use std::sync::{Arc, Mutex};

use serde_json::Value as Json;
use volley::internals::assets::{Content, FileSource, MemorySource, ReadError, Save};
use volley::internals::events::Event;
use volley::internals::input::TickInput;
use volley::internals::sim::{Sim, Start};
use volley::{Fault, PlayerInput};

pub const SCENE: &str = "scenes/main.ron";

struct Disk(Mutex<MemorySource>);

impl FileSource for Disk {
    fn read(&self, path: &str) -> Content {
        self.0.lock().unwrap().read(path)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.0.lock().unwrap().list(folder)
    }
}

/// A bare `a.lua` is `scripts/a.lua`, and a bare `b.ron` is `scenes/b.ron`.
fn full_path(path: &str) -> String {
    match path.rsplit('.').next() {
        _ if path.starts_with("scenes/") || path.starts_with("scripts/") => path.to_owned(),
        Some("lua" | "xml") => format!("scripts/{path}"),
        _ => format!("scenes/{path}"),
    }
}

pub struct Game {
    pub sim: Sim,
    /// Held on every tick.
    pub input: PlayerInput,
    /// Every event so far.
    pub events: Vec<Event>,
    disk: Arc<Disk>,
    saves: Vec<Save>,
}

impl Game {
    /// Starts `scene`, which is saved as `main.ron`, with other files beside it.
    #[track_caller]
    pub fn new(scene: &str, files: &[(&str, &str)]) -> Self {
        Self::start(scene, files, Start::scene(SCENE))
            .unwrap_or_else(|faults| panic!("{}", faults[0]))
    }

    /// One entity, named `a`, that runs `script` as `a.lua`. `more` is the rest of its components.
    #[track_caller]
    pub fn scripted(more: &str, script: &str) -> Self {
        let scene = format!(
            r#"Scene(prefabs: {{"shot": (missile: (speed: 60, lifetime: 10), hitbox: (radius: 1)), "thing": ()}},
                entities: [(name: "a", behaviour: (script: "a.lua"), {more})])"#
        );
        Self::new(&scene, &[("a.lua", script)])
    }

    pub fn start<B: AsRef<[u8]>>(
        scene: &str,
        files: &[(&str, B)],
        start: Start,
    ) -> Result<Self, Vec<Fault>> {
        let files = files.iter().map(|(path, content)| (full_path(path), content.as_ref()));
        let disk = Arc::new(Disk(Mutex::new(
            files.chain([(SCENE.to_owned(), scene.as_bytes())]).collect(),
        )));
        let mut sim = Sim::start(disk.clone(), &start).map_err(|stalled| stalled.faults)?;
        Ok(Self {
            events: sim.take_events(),
            sim,
            input: PlayerInput::default(),
            disk,
            saves: Vec::new(),
        })
    }

    /// The faults that keep a scene from starting.
    #[track_caller]
    pub fn refused(scene: &str, files: &[(&str, &str)]) -> Vec<Fault> {
        Self::start(scene, files, Start::scene(SCENE)).err().expect("the scene should be refused")
    }

    /// Runs ticks, faults or no faults.
    pub fn step(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            let input =
                TickInput { saves: std::mem::take(&mut self.saves), ..self.input.clone().into() };
            self.events.extend(self.sim.step(&input));
        }
        self
    }

    /// Runs ticks, after which no fault may stand.
    #[track_caller]
    pub fn run(&mut self, ticks: u32) -> &mut Self {
        if let Some(fault) = self.step(ticks).faults().first() {
            panic!("{fault}");
        }
        self
    }

    /// Saves a file, which takes effect on the next tick.
    pub fn save(&mut self, path: &str, content: impl AsRef<[u8]>) -> &mut Self {
        self.change(path, Ok(content.as_ref().into()))
    }

    pub fn delete(&mut self, path: &str) -> &mut Self {
        self.change(path, Err(ReadError::Missing))
    }

    fn change(&mut self, path: &str, content: Content) -> &mut Self {
        let path = full_path(path);
        self.disk.0.lock().unwrap().0.insert(path.clone(), content.clone());
        self.saves.push(Save { path, content });
        self
    }

    /// The errors and warnings that stand.
    pub fn faults(&self) -> Vec<Fault> {
        self.sim.faults().iter().cloned().collect()
    }

    /// The one fault that stands.
    #[track_caller]
    pub fn fault(&self) -> Fault {
        let faults = self.faults();
        assert_eq!(faults.len(), 1, "{faults:#?}");
        faults[0].clone()
    }

    pub fn json(&self) -> Json {
        self.sim.to_json(true)
    }

    pub fn hash(&self) -> u64 {
        self.sim.world().hash()
    }

    /// One of the JSON's `counts`.
    pub fn count(&self, what: &str) -> u64 {
        self.sim.to_json(false)["counts"][what].as_u64().unwrap()
    }

    /// The entities of a prefab, as JSON.
    pub fn all(&self, prefab: &str) -> Vec<Json> {
        let json = self.json();
        json["entities"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|entity| entity["prefab"] == prefab)
            .cloned()
            .collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.sim.world().names().count(name) > 0
    }

    /// The entity with a name, as JSON.
    #[track_caller]
    pub fn entity(&self, name: &str) -> Json {
        let world = self.sim.world();
        let id = world.names().find(name).next();
        world.entity_json(id.unwrap_or_else(|| panic!("no entity is named {name}")))
    }

    /// A number such as `"a.transform.x"`.
    #[track_caller]
    pub fn get(&self, path: &str) -> f64 {
        let (name, rest) = path.split_once('.').unwrap();
        let entity = self.entity(name);
        let found = rest.split('.').fold(&entity, |json, key| &json[key]);
        found.as_f64().unwrap_or_else(|| panic!("{path} is not a number in {entity}"))
    }

    /// Checks numbers such as `("a.transform.x", 3.2)` to within 0.05.
    #[track_caller]
    pub fn expect(&mut self, numbers: &[(&str, f64)]) -> &mut Self {
        for (path, expected) in numbers {
            let found = self.get(path);
            assert!(
                (found - expected).abs() <= 0.05,
                "{path} is {found}, not {expected}, on tick {}",
                self.sim.tick()
            );
        }
        self
    }

    /// Every line that Lua has printed.
    pub fn printed(&self) -> Vec<&str> {
        self.events
            .iter()
            .filter_map(|event| if let Event::Printed(line) = event { Some(&**line) } else { None })
            .collect()
    }
}
