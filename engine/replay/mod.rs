//! Recordings: everything that entered a game, from which it runs again. Pure data in and out.

mod blocks;
mod decoder;
mod encoder;
mod jumps;
mod playback;
mod recording;
mod records;
mod verify;

pub use decoder::decode;
pub use encoder::Encoder;
pub use jumps::Jumps;
pub use recording::{Check, EngineVersion, Recording};
pub use verify::Verifier;
#[cfg(feature = "internals")]
pub use {decoder::Unreadable, jumps::JumpError, verify::Difference};

/// How every recording begins. The format's version follows, as two bytes.
pub const MAGIC: &[u8] = b"VOLLEY REC\r\n\x1a\0";
const FORMAT_VERSION: u16 = 2;

/// The most memory that a recording may take once it is read. Writing stops at the same point.
pub const MAX_WEIGHT: usize = 1 << 30;
