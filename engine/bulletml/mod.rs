//! BulletML: a pattern's XML compiled to a small program, and the machine that runs it.
//!
//! Nothing here knows the world. Units are the format's own: pixels, frames, and degrees clockwise
//! from straight up. `systems::patterns` puts the results on the engine's missiles.

mod compile;
mod cycles;
mod encoding;
mod expression;
mod literals;
mod machine;
mod motion;
mod program;

pub use expression::{Expression, Variables};
pub use literals::literals;
pub use machine::{Context, Failure, Fired, MAX_CALL_DEPTH, Script, Stop};
pub use motion::{Body, Channel, heading};
pub use program::Pattern;
