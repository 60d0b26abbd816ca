//! Font files, and text laid out in them. A layout has the same bits on every target.

mod face;
mod family;
mod layout;
mod shaping;

pub use face::Face;
pub use family::{Family, Source};
pub use layout::{Glyph, Layout, Layouts};
