//! What the simulation and Lua's bindings share.

mod memory_budget;

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use super::hints::{Hints, LastPhase, Running};
use super::shared_buffer::SharedBuffer;
use super::sources::Sources;
use super::syntax::{Syntax, SyntaxCache};
use crate::state::State;

/// It is never borrowed while Lua runs, so a binding can always borrow it.
pub type SharedHost = Rc<RefCell<Host>>;

/// The game's `State`, which it derefs to, and what only scripts need.
pub struct Host {
    pub state: State,
    pub stops: super::StopLog,
    /// Noting queries takes time, so it is done only while the studio looks.
    pub logs_queries: bool,
    pub(super) saves: super::sources::Saves,
    pub(super) vm: VmState,
}

/// What belongs to one Lua VM, and goes with it.
#[derive(Clone, Default)]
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
    pub kernels: super::kernel::Kernels,
    pub kernel_handles: Option<Rc<KernelHandles>>,
    /// The state of `math.random`.
    pub random: SharedBuffer<u64>,
    pub shots: SharedBuffer<f64>,
    /// Those of `runtime/api/queries.lua`.
    pub moves: SharedBuffer<f64>,
    pub results: SharedBuffer<f64>,
    pub query_tag: crate::schema::Text,
    pub drawings: DrawingQueue,
    /// The letters that no font has and that have been warned of, and in how many warnings.
    pub missing_letters: (std::collections::BTreeSet<char>, usize),
    /// The runtime's record of each entity, by the table that scripts see.
    pub records: Option<mlua::Table>,
    /// The tables that have had an object as a key.
    pub marks: Option<mlua::Table>,
    /// By the script's number.
    pub script_paths: std::collections::BTreeMap<usize, String>,
    /// The numbers of the scripts that have `real_time`.
    pub real_time_scripts: std::collections::BTreeSet<usize>,
    /// Why the file that was last asked for could not be read as text.
    pub unreadable: Option<crate::diagnostics::Fault>,
}

/// What is being drawn on one visit to Lua. `drawing_queue` has its layout.
#[derive(Clone, Default)]
pub(super) struct DrawingQueue {
    pub words: SharedBuffer<u32>,
    pub details: Vec<std::sync::Arc<crate::state::Detail>>,
    /// Of the drawings that are shown and the details that are queued.
    pub weight: usize,
}

/// What `runtime/kernels.lua` shares, if the VM has kernels.
pub(super) struct KernelHandles {
    pub shared: mlua::Table,
    pub probe: mlua::Function,
    pub make_table: mlua::Function,
    /// The names of the functions that a kernel can stand for, by their addresses.
    pub builtins: rustc_hash::FxHashMap<usize, String>,
    pub entity_names: Vec<mlua::Table>,
    pub random: SharedBuffer<u64>,
    /// By pool, from 1.
    pub pool_scripts: mlua::Table,
}

impl KernelHandles {
    /// The table or function that a pool's missiles have in a field.
    pub fn shared_field(
        &self,
        pool: usize,
        name: &[u8],
        lua: &mlua::Lua,
    ) -> mlua::Result<mlua::Value> {
        let script: mlua::Table = self.pool_scripts.raw_get(pool + 1)?;
        script.raw_get::<mlua::Table>("shared")?.raw_get(lua.create_string(name)?)
    }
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
    pub fn new(state: State) -> Self {
        Self {
            state,
            stops: Default::default(),
            logs_queries: false,
            saves: Default::default(),
            vm: VmState::default(),
        }
    }
}

impl Deref for Host {
    type Target = State;

    #[inline]
    fn deref(&self) -> &State {
        &self.state
    }
}

impl DerefMut for Host {
    #[inline]
    fn deref_mut(&mut self) -> &mut State {
        &mut self.state
    }
}
