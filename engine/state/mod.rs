//! All that a tick changes, apart from Lua.

mod drawing;
mod drawings;
mod hud;
mod presentation;
mod save_data;
mod scene_reload;

use std::sync::Arc;

pub use drawing::{Detail, Drawing, Form, MAX_POLYGON_POINTS, MAX_TEXT_CHARS, Numbers};
pub use drawings::{Drawings, MAX_DRAWINGS, MAX_DRAWN_WEIGHT};
pub use hud::{
    Anchor, HudContent, HudItem, HudOptions, MAX_HUD_CHARS, MAX_HUD_ITEMS, MAX_ICONS, Picture,
    TEXT_SIZE,
};
pub use presentation::{Music, Presentation};
pub use save_data::{
    BYTES_PER_VALUE, MAX_SAVE_BYTES, MAX_SAVE_DEPTH, SaveData, SavedKey, SavedValue,
};
pub use scene_reload::{apply_scene, placed_index, populate};

use crate::assets::Files;
use crate::components::{GameComponent, Outcome, STAGE};
use crate::diagnostics::{Fault, FaultLog};
use crate::events::Event;
use crate::input::{Controls, Latch, Setup};
use crate::scene::Scene;
use crate::schema::{Text, Value};
use crate::systems::Systems;
use crate::world::World;

/// A clone made between ticks plays on exactly as the original does, and neither affects the other.
#[derive(Clone)]
pub struct State {
    pub world: World,
    pub systems: Systems,
    pub files: Files,
    pub faults: FaultLog,
    pub controls: Controls,
    pub controls_before: Controls,
    pub latch: Latch,
    /// As the window last gave it, with what scripts have changed since.
    pub setup: Arc<Setup>,
    /// From `--seed`, in place of the scene's.
    pub seed: Option<u64>,
    /// See `Start::has_system_maths`.
    pub has_system_maths: bool,
    /// What the running scene's stage was given when it began.
    pub scene_params: Value,
    /// The scene was saved with errors, so any save may be the one that fixes it.
    pub scene_is_broken: bool,
    /// The scene that a script has asked for.
    pub next_scene: Option<(Arc<Scene>, Arrival)>,
    /// The same, for a scene that did not load and is waited for.
    pub broken_next_scene: Option<(String, Arrival)>,
    pub save_data: SaveData,
    /// How often `save.set` has been called.
    pub save_data_sets: u64,
    /// A script has called `quit` since this tick began.
    pub has_quit: bool,
}

/// How a scene that a script has asked for is to begin.
#[derive(Clone)]
pub struct Arrival {
    /// For its stage.
    pub params: Value,
    /// With a fault that has the place of the call, in case the scene has no such phase.
    pub phase: Option<(Text, Fault)>,
}

/// A bit for each seat of which a script has asked whether it is taken.
#[derive(Clone, Copy, Default)]
pub struct AwaitedSeats(pub u8);

impl State {
    pub fn new(world: World, files: Files, seed: Option<u64>) -> Self {
        Self {
            world,
            systems: Systems::default(),
            files,
            faults: FaultLog::default(),
            controls: Controls::default(),
            controls_before: Controls::default(),
            latch: Latch::default(),
            setup: Arc::default(),
            seed,
            has_system_maths: false,
            scene_params: Value::None,
            scene_is_broken: false,
            next_scene: None,
            broken_next_scene: None,
            save_data: SaveData::default(),
            save_data_sets: 0,
            has_quit: false,
        }
    }

    /// Roughly the bytes that a clone takes, without what it shares with the original.
    pub fn size(&self) -> usize {
        size_of::<Self>()
            + self.world.storage().size()
            + self.systems.patterns.size()
            + self.save_data.memory()
    }

    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(self.world.scene().settings.seed)
    }

    pub fn begin_tick(&mut self, controls: &Controls) {
        self.world.begin_tick();
        self.latch.observe(controls, &self.controls, self.world.clock().world_steps());
        self.world.expire_drawings();
        self.controls_before = std::mem::replace(&mut self.controls, controls.clone());
        match controls.setup() {
            Some(setup) => self.setup = setup.clone(),
            // No window is there to hear a key.
            None if self.setup.rebinding.is_some() => {
                Arc::make_mut(&mut self.setup).rebinding = None
            }
            None => {}
        }
    }

    /// Empties the world for the scene that a script has asked for, if any. `game` is carried over.
    pub fn enter_next_scene(&mut self) -> Option<Arrival> {
        let (scene, arrival) = self.next_scene.take()?;
        let (game, path) = (self.world.game(), scene.path.clone());
        self.world.reset(scene);
        // Whatever would have restarted a stopped world has gone with its scene.
        let (outcome, time_scale) = (Outcome::Playing, self.world.game().time_scale);
        self.world.attach(STAGE, GameComponent { outcome, time_scale, ..game });
        self.world.emit(Event::SceneLoaded(path));
        let library = std::mem::take(&mut self.systems).patterns.library;
        self.systems.patterns.library = library.for_next_scene();
        self.broken_next_scene = None;
        self.scene_params = arrival.params.clone();
        Some(arrival)
    }

    /// Applies damage until a script has something to hear. False means that all is done.
    pub fn has_notice(&mut self) -> bool {
        self.systems.damage.has_notice(&mut self.world)
    }

    pub fn run_patterns(&mut self) {
        let seed = self.seed();
        self.systems.patterns.run(&mut self.world, &mut self.files, &mut self.faults, seed);
    }

    pub fn release_pattern_bullets(&mut self) {
        self.systems.patterns.release(&mut self.world, &mut self.faults);
    }

    pub fn learn_patterns(&mut self) {
        self.systems.patterns.learn_scene(&self.world, &mut self.files, &mut self.faults);
    }
}
