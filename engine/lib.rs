//! Volley: a 2D action-game engine that you program while it runs.
//!
//! Games are written in Lua and RON and played with the `volley` binary. This library runs one
//! headless, for tools of your own: start at [`Simulation`].

// The lower layers serve the studio too. The full build reports what nothing uses.
#![cfg_attr(not(feature = "studio"), allow(dead_code, unused_imports))]

mod assets;
mod bulletml;
#[cfg(not(target_os = "emscripten"))]
mod commands;
mod components;
mod diagnostics;
mod dodge;
mod draw;
mod events;
mod input;
mod math;
#[cfg(not(target_os = "emscripten"))]
mod net;
mod platform;
mod player;
mod replay;
mod scene;
mod schema;
mod script;
mod sim;
mod simulation;
mod state;
#[cfg(feature = "studio")]
mod studio;
mod systems;
mod world;

#[cfg(not(target_os = "emscripten"))]
#[doc(hidden)]
pub use commands::command_line;
pub use components::{MissileComponent, TransformComponent, VelocityComponent};
pub use diagnostics::Fault;
pub use input::PlayerInput;
pub use script::CheckpointError;
pub use sim::Checkpoint;
pub use simulation::Simulation;

/// What the `volley` binary needs of the library. No promise covers it.
#[doc(hidden)]
pub mod binary {
    pub use crate::math::trig;
    #[cfg(target_os = "emscripten")]
    pub use crate::player::page::run as run_page;
    pub use crate::script::{note_own_maths, uses_system_maths};
}

/// The engine's insides, for its own tests and benchmarks. No promise covers them.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    macro_rules! open {
        ($($module:ident)*) => {$(pub mod $module { pub use crate::$module::*; })*};
    }
    open!(assets bulletml components diagnostics dodge draw events input math net replay scene schema script sim state systems world);
    open!(commands platform player);
    #[cfg(feature = "studio")]
    open!(studio);
}
