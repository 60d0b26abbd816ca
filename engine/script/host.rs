//! What the simulation and Lua's bindings share.

mod memory_budget;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::hints::{Hints, LastPhase, Running};
use super::shared_buffer::SharedBuffer;
use super::sources::Sources;
use super::syntax::{Syntax, SyntaxCache};
use crate::assets::Files;
use crate::diagnostics::FaultLog;
use crate::input::Controls;
use crate::scene::Scene;
use crate::schema::Value;
use crate::systems::damage::Damage;
use crate::systems::patterns::Patterns;
use crate::world::World;

/// It is never borrowed while Lua runs, so a binding can always borrow it.
pub type SharedHost = Rc<RefCell<Host>>;

pub struct Host {
    pub world: World,
    pub files: Files,
    pub faults: FaultLog,
    pub damage: Damage,
    pub patterns: Patterns,
    pub controls: Controls,
    pub controls_before: Controls,
    /// From `--seed`, in place of the scene's.
    pub seed: Option<u64>,
    /// The scene that a script has asked for, with the params for its stage.
    pub next_scene: Option<(Arc<Scene>, Value)>,
    /// The same, for a scene that did not load and is waited for.
    pub broken_next_scene: Option<(String, Value)>,
    pub stops: super::StopLog,
    pub(super) saves: super::sources::Saves,
    pub(super) vm: VmState,
}

/// What belongs to one Lua VM, and goes with it.
#[derive(Default)]
pub(super) struct VmState {
    pub sources: Sources,
    pub parsed: SyntaxCache,
    pub hints: Hints,
    /// What the runtime's `host` table holds.
    pub bound: Vec<(&'static str, HostType)>,
    /// What every file can see.
    pub globals: Option<mlua::Table>,
    /// Tables whose keys are an entity's methods, fields and components.
    pub entity_names: Vec<mlua::Table>,
    /// By the script's path.
    pub last_phases: std::collections::BTreeMap<String, LastPhase>,
    pub budget: memory_budget::MemoryBudget,
    pub hot: SharedBuffer<super::slot::Slot>,
    pub shots: SharedBuffer<f64>,
    /// The runtime's record of each entity, by the table that scripts see.
    pub records: Option<mlua::Table>,
    /// By the script's number.
    pub script_paths: std::collections::BTreeMap<usize, String>,
    /// Why the file that was last asked for could not be read as text.
    pub unreadable: Option<crate::diagnostics::Fault>,
}

/// What the Lua type checker is told of a name in the `host` table.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "internals"), expect(dead_code, reason = "only the tests write them out"))]
pub enum HostType {
    /// As LuaLS writes it.
    Lua(&'static str),
    /// As Rust names them. One that `raises` turns its first result into an error.
    Function { arguments: &'static str, results: &'static str, raises: bool },
}

impl VmState {
    pub fn running(&self) -> Running<'_> {
        Running {
            sources: &self.sources,
            parsed: &self.parsed,
            globals: self.globals.as_ref(),
            entity_names: &self.entity_names,
            records: self.records.as_ref(),
        }
    }

    /// The version of a file that is running.
    pub fn syntax(&self, path: &str) -> Option<Rc<Syntax>> {
        Some(self.parsed.get(path, self.sources.0.get(path)?))
    }
}

impl Host {
    pub fn new(world: World, files: Files, seed: Option<u64>) -> Self {
        Self {
            world,
            files,
            faults: FaultLog::default(),
            damage: Damage::default(),
            patterns: Patterns::default(),
            controls: Controls::default(),
            controls_before: Controls::default(),
            seed,
            next_scene: None,
            broken_next_scene: None,
            stops: super::StopLog::default(),
            saves: Default::default(),
            vm: VmState::default(),
        }
    }

    /// Applies damage until a script has something to hear. False means that all is done.
    pub fn has_notice(&mut self) -> bool {
        self.damage.has_notice(&mut self.world)
    }

    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(self.world.scene.settings.seed)
    }
}
