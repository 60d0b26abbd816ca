//! A game's files, in memory. Paths are relative to the game's folder, with `/` between parts.

mod files;
pub mod font;
mod image;
mod path;
pub mod sound;
mod source;
pub mod xml;

pub use files::{Files, MAX_GAME_BYTES, text_of};
pub use image::{Image, MAX_IMAGE_SIDE};
pub use path::{composed, resolve, script_path};
pub use source::{Bytes, Content, FileSource, MAX_FILE_BYTES, MemorySource, ReadError, Save};
