//! Gives Luau the engine's sine and cosine, which are quicker than the C library's.
//!
//! Luau calls them by their C names from its native code, its interpreter and its compiler, and has
//! no hook for others. So these take those names in the program that the engine is linked into.
#![allow(unsafe_code)]

use crate::math::trig;

// SAFETY: it has the C function's type and meaning, and the linker prefers it to the C library's.
#[unsafe(no_mangle)]
extern "C" fn sin(angle: f64) -> f64 {
    trig::sin(angle)
}

// SAFETY: as above.
#[unsafe(no_mangle)]
extern "C" fn cos(angle: f64) -> f64 {
    trig::cos(angle)
}
