//! The world as a list of pictures, with no graphics API. The window and `raster` both paint that
//! list, so they show the same thing.

#![allow(clippy::disallowed_methods, reason = "a picture enters no hash")]

mod appearance;
mod artist;
mod backdrop;
mod births;
mod brush;
mod drawings;
mod entities;
mod exposure;
mod figure;
mod glyphs;
mod hud;
mod image;
mod instant;
mod lasers;
mod list;
mod missiles;
mod painter;
mod panel;
mod particles;
mod pixel_grid;
mod random;
mod raster;
mod shapes;
mod sprite_states;
mod text;
mod texture;
mod tiles;

pub use artist::Artist;
pub use births::{Birth, Births};
pub use exposure::Exposure;
pub use figure::{Figure, Geometry};
pub use list::{DrawList, Instance, Look, Part, Style};
pub use panel::Panel;
pub use raster::rasterize;
pub use texture::Texture;
