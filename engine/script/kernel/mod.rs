//! Kernels: an `update` or an `init` as a list of operations, each run over a block of entities.
//!
//! Nothing here knows Luau. `kernel_compiler` makes kernels, and `kernel_runner` gives them their turns.

mod components;
pub mod graph;
mod machine;
mod motion;
pub mod op;
mod pool;
mod state;
pub mod word;

use std::sync::Arc;

pub use components::{ComponentField, ComponentReader, StagedWrite, Write};
#[cfg(feature = "internals")]
pub use machine::BASELINE_VECTORS;
pub use machine::{Draws, LANES, Machine, Program, RANDOM, Register};
pub use motion::{MotionReader, motion_of};
pub use pool::{Birth, Pool, Row, Status};
#[cfg(feature = "internals")]
pub use state::NO_KERNELS;
pub use state::{Cached, KernelUse, Kernels, Lane, forbid_kernels};
use word::{Name, Word};

/// Which function a kernel is, and where its entities' own fields are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `update`, of entities that have tables.
    TableUpdate,
    /// `update`, of the entities in a `Pool`.
    PoolUpdate,
    PoolInit,
}

/// What a kernel is given of each entity, after its x, y, vx, vy, the tick of its birth and the
/// state of the random generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Own(Name),
    /// A field of the table that the input in a register is.
    Within(Register, Name),
    /// These two are a pool's. A table has them among its own fields.
    Id,
    Param(Name),
    /// Whether it has a component that a kernel can use, by its place in `COMPONENTS`.
    Has(u8),
    Field(ComponentField),
}

pub const BORN: Register = 4;
pub const FIRST_INPUT: Register = RANDOM + 1;

/// How to find something that is the same for every entity, from earlier sources. It is found
/// afresh whenever Lua has run, so a kernel keeps no pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// The runtime's record of the script.
    Script,
    /// The runtime's `state`.
    State,
    /// The engine's methods of an entity.
    Methods,
    /// The tick up to which `age` counts, and the ticks in a second.
    Tick,
    Rate,
    /// One of the numbers that `self:aim()` goes by: x, y, x, y.
    PlayerCoordinate(usize),
    Upvalue(usize, usize),
    Constant(usize, usize),
    Globals(usize),
    /// A table's value for a key.
    Index(usize, Word),
    Length(usize),
    /// The length of a list that holds nothing else.
    Items(usize),
    /// What an engine function that changes nothing gives for up to two arguments.
    Call(usize, [Word; 2]),
}

/// What a source was when the kernel was compiled. If it is anything else, the kernel is of no use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Any value that is no table or function.
    Scalar,
    Exactly(Word),
    /// One whose fields are read with no function called.
    Table,
    Entity,
    /// Any other table, such as `game`.
    Proxy,
    /// By the number of its code.
    LuaFunction(u32),
    /// One of Lua's or the engine's, which last as long as the VM, by its address.
    Builtin(usize),
}

/// Why an `update` had to run in Luau.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Obstacle {
    pub file: Arc<str>,
    pub line: u32,
    /// It follows "it", as in "calls `fire`".
    pub reason: Arc<str>,
}

/// One of an entity's own fields that a kernel may assign.
pub struct Store {
    pub name: Name,
    /// Where its value is after the kernel, and the mask of the lanes that have assigned it.
    pub value: Register,
    pub mask: Register,
}

pub struct Kernel {
    pub program: Program,
    pub sources: Vec<(Source, Shape)>,
    /// From `FIRST_INPUT` on.
    pub inputs: Vec<Input>,
    /// Where the new x, y, vx and vy are.
    pub motion: [Register; 4],
    pub stores: Vec<Store>,
    /// In a pool: each mask of lanes that gain a field, in the order in which a table would.
    pub additions: Vec<(Name, Register)>,
    /// What it does to components, in order, each with the mask of the lanes that do it.
    pub writes: Vec<(Register, Write<Register>)>,
    /// If it calls `math.random`.
    pub draws: Option<Draws>,
    /// In a pool: the mask of the lanes that call `despawn`.
    pub despawns: Option<Register>,
    /// In a pool: each field that `init` gives a table or a function, and the source of that.
    pub shares: Vec<(Name, usize)>,
    /// By the exit's number, less one.
    pub exits: Vec<Obstacle>,
    /// What stops it, if no way through the function can be compiled.
    pub refusal: Option<Obstacle>,
    /// Where the function is, for what stops an entity before it begins.
    pub start: Obstacle,
}

impl Kernel {
    /// The entity's own fields that it reads or assigns.
    pub fn own_fields(&self) -> impl Iterator<Item = Name> {
        self.inputs
            .iter()
            .filter_map(|it| if let Input::Own(name) = it { Some(*name) } else { None })
    }

    /// For a reason that no one line is to blame for.
    pub fn obstacle(&self, reason: &str) -> Obstacle {
        Obstacle { reason: reason.into(), ..self.start.clone() }
    }
}
