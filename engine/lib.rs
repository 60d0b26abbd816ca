//! Volley: a 2D action-game engine that you program while it runs.

mod assets;
mod components;
mod diagnostics;
mod draw;
mod events;
mod input;
mod math;
mod scene;
mod schema;
mod systems;
mod world;

/// The engine's insides, for its own tests and benchmarks. No promise covers them.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    macro_rules! open {
        ($($module:ident)*) => {$(pub mod $module { pub use crate::$module::*; })*};
    }
    open!(assets components diagnostics draw events input math scene schema systems world);
}
