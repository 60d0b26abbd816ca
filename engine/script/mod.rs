//! Scripts: the only place that names mlua. The Lua half is in `runtime/`.
//!
//! Rust calls Lua a few times a tick. Positions and velocities cross in one buffer and shots in
//! another; everything rarer is a binding that reaches the world directly.

mod binder;
mod bindings;
mod bulletml;
mod checkpoint;
mod compile;
mod convert;
mod creation_order;
pub mod declarations;
mod drawing_queue;
pub mod hints;
mod host;
mod hot;
mod inspect;
mod kernel;
mod kernel_compiler;
mod kernel_runner;
pub mod literals;
mod maths;
mod memory;
mod newer_globals;
mod order;
mod random;
mod raw;
mod reload;
mod shared_buffer;
mod shots;
mod slot;
mod sources;
pub mod syntax;
mod testing;
mod vm;
mod watchdog;

use std::collections::BTreeMap;
use std::time::Duration;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua};

#[cfg(feature = "internals")]
pub use bindings::OPTION_TABLES;
pub use checkpoint::{CheckpointError, ScriptsCheckpoint};
#[cfg(feature = "internals")]
pub use checkpoint::{Heap, Image};
#[cfg(feature = "internals")]
pub use host::HostType;
pub use host::{Host, SharedHost};
pub use inspect::ScriptView;
#[cfg(feature = "internals")]
pub use kernel::{BASELINE_VECTORS, NO_KERNELS};
pub use kernel::{KernelUse, forbid_kernels};
pub use maths::{note_own_maths, uses_system_maths};
#[cfg(feature = "internals")]
pub use raw::DISTRUST_LAYOUT;
pub use sources::{LIBRARY, LIBRARY_PREFIX, module_path};
pub use testing::{TestAnswer, TestCase};
#[cfg(feature = "internals")]
pub use vm::api_files;
pub use watchdog::{Clocks, StopLog, Stopwatch};

use crate::assets::script_path;
use crate::diagnostics::Fault;
use crate::input::{Stop, Stops};
use crate::schema::Value;

/// One scene's Lua VM.
pub struct Scripts {
    lua: Lua,
    /// `None` where the VM cannot be saved.
    heap: Option<std::rc::Rc<checkpoint::Heap>>,
    main: Function,
    /// The runtime's record of each entity that it holds, by id, for the inspector to read.
    records: Option<mlua::Table>,
    host: SharedHost,
    collector: memory::Collector,
    /// While set, each script's time is added up.
    pub stopwatch: Option<Stopwatch>,
    /// By the script's number; 0 is the runtime.
    times: Vec<Duration>,
}

impl Scripts {
    /// Makes a VM and loads the scripts that the host's scene names. None has started yet.
    pub fn new(host: &SharedHost) -> Result<Self, Fault> {
        host.borrow_mut().vm = host::VmState::default();
        maths::use_system_maths(host.borrow().has_system_maths);
        let next_tick = host.borrow().world.clock().birth_tick;
        host.borrow_mut().stops.begin_scene(next_tick);
        host.borrow_mut().keep_last_good_versions();
        let mut collector = memory::Collector::default();
        let (lua, heap, main) = collector
            .follow(|| vm::create(host))
            .map_err(|error| internal_fault(&host.borrow(), &error))?;
        let mut scripts = Self {
            lua,
            heap,
            main,
            records: None,
            host: host.clone(),
            collector,
            stopwatch: None,
            times: Vec::new(),
        };
        scripts.make_room();
        scripts.records = scripts.call("records", ());
        scripts.call::<()>("seed", ());
        scripts.learn_scene();
        Ok(scripts)
    }

    /// Catches up with the scene's prefabs and the scripts that they name.
    pub fn learn_scene(&mut self) {
        self.host.borrow_mut().learn_patterns();
        let paths: Vec<String> = self.host.borrow().world.scene().scripts.iter().cloned().collect();
        self.call("learn_scene", paths.into_iter().filter(|path| is_lua(path)).collect::<Vec<_>>())
    }

    /// Makes the stage, and any other script that has it, begin at a phase.
    pub fn start_at(&mut self, stage_phase: Option<&str>, other_phase: Option<&str>) {
        self.call("start_at", (stage_phase, other_phase))
    }

    /// Starts the scripts of new entities, and the stage's if it is not running already.
    pub fn start(&mut self, stage_params: Value) {
        let stage = self.stage_path();
        self.call("set_stage", (stage, stage_params))
    }

    pub fn stage_path(&self) -> Option<String> {
        script_path(self.host.borrow().world.scene().settings.script.as_ref()?).ok()
    }

    /// The names of each loaded script's phases, by its path.
    pub fn phase_names(&mut self) -> BTreeMap<String, Vec<String>> {
        self.call("phase_names", ())
    }

    /// Runs this tick's tasks and updates.
    pub fn step(&mut self) {
        self.call("step", ())
    }

    /// Finishes the damage step, entering Lua only if a handler has something to hear.
    pub fn handle(&mut self) {
        if self.host.borrow_mut().has_notice() {
            self.call::<()>("handle", ());
        }
    }

    /// Says what is decided for whatever runs next: a tick, or edits.
    pub fn expect_stops(&mut self, stops: Stops) {
        self.host.borrow_mut().stops.given = stops;
    }

    /// The stops that have been made since the last call, which a recording needs.
    pub fn take_stops(&mut self) -> Vec<Stop> {
        std::mem::take(&mut self.host.borrow_mut().stops.made)
    }

    /// By each script's path: its time since the last call, and how its `update` has been run.
    pub fn take_times(&mut self) -> Vec<(String, Option<Duration>, KernelUse)> {
        let (vm, times) = (&mut self.host.borrow_mut().vm, std::mem::take(&mut self.times));
        let entry = |(index, path): (&usize, &String)| {
            (path.clone(), times.get(*index).copied(), vm.kernels.script(*index).take_use())
        };
        vm.script_paths.iter().map(entry).collect()
    }

    /// Visits Lua: calls one of the functions of `runtime/main.lua`.
    fn call<R: FromLuaMulti + Default>(&mut self, name: &str, arguments: impl IntoLuaMulti) -> R {
        let (clock, tracing) = {
            let mut host = self.host.borrow_mut();
            host.open_drawing_queue();
            maths::use_system_maths(host.has_system_maths);
            host.push_all_hot();
            host.reset_queue();
            (host.world.clock(), host.world.call_sites().enabled)
        };
        watchdog::begin(self.stopwatch, clock.tick, &mut self.host.borrow_mut().stops);
        let ticks = (clock.tick, clock.real_birth_tick, clock.world_tick, clock.birth_tick);
        let (steps, rate) = (clock.world_steps(), clock.rate);
        let arguments = (name, ticks.0, ticks.1, ticks.2, ticks.3, steps, rate, tracing, arguments);
        let result = self.collector.follow(|| self.main.call(arguments));
        let host = &mut *self.host.borrow_mut();
        self.collector.new_objects += watchdog::end(&mut host.stops, |script, time| {
            self.times.resize(self.times.len().max(script + 1), Duration::ZERO);
            self.times[script] += time;
        });
        host.flush_shots();
        host.flush_drawings();
        host.pull_all_hot();
        host.world.stop_noting_changes();
        result.unwrap_or_else(|error| {
            let fault = internal_fault(host, &error);
            host.faults.report(&fault.file.clone(), fault);
            R::default()
        })
    }
}

pub fn is_lua(path: &str) -> bool {
    !crate::components::is_pattern(path)
}

/// An error that got past the runtime's guards, which only running out of memory should cause.
fn internal_fault(host: &Host, error: &mlua::Error) -> Fault {
    Fault::in_file(&host.world.scene().path, format!("the script runtime failed: {error}"))
}
