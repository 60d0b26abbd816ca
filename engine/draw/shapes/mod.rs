//! The built-in pictures, made in code and packed into one texture.

mod bullets;
mod pen;
mod ships;

use std::sync::LazyLock;

use super::texture::CELL_ALIGNMENT;
use super::{Style, Texture};
use crate::components::SpriteShape;
use crate::math::Vec2;
use crate::schema::Color;

const ATLAS_WIDTH: u32 = 2048;
const ATLAS_HEIGHT: u32 = 1024;

/// A picture's place in the atlas. Its body reaches 1 above and below its centre.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cell {
    pub source: [u16; 4],
    /// How far the picture reaches each way, halo included.
    pub span: Vec2,
    /// The body's half height for each unit of a hitbox's reach.
    pub fit: f32,
    /// Turning it changes nothing.
    pub is_round: bool,
}

impl Cell {
    /// The picture with a body that is twice `radius` high.
    pub fn style(&self, radius: f32, tint: Color) -> Style {
        Style { half: self.span * radius, source: self.source, tint, flash: 0, glow: false }
    }
}

pub struct Atlas {
    pub texture: Texture,
    cells: Vec<Cell>,
    /// A capsule, to be cut at its middle and stretched.
    pub beam: Cell,
    /// A piece of a curved beam. It fades to both ends, so that overlapping ones sum to an even line.
    pub ribbon: Cell,
    /// The tint from edge to edge.
    flat: Cell,
}

pub static ATLAS: LazyLock<Atlas> = LazyLock::new(|| {
    let pixels = vec![[0; 4]; (ATLAS_WIDTH * ATLAS_HEIGHT) as usize];
    let mut packer = Packer { pixels, left: 0, top: 0, bottom: 0 };
    let mut cells = vec![Cell::default(); SpriteShape::Carrier as usize + 1];
    for (shape, draw) in ships::ALL {
        cells[shape as usize] = packer.add(pen::paint(draw));
    }
    for (shape, picture) in bullets::all() {
        cells[shape as usize] = packer.add(picture);
    }
    let [beam, ribbon, flat] = bullets::parts().map(|picture| packer.add(picture));
    let texture = Texture::ink(ATLAS_WIDTH, ATLAS_HEIGHT, packer.pixels.into_flattened());
    Atlas { texture, cells, beam, ribbon, flat }
});

impl Atlas {
    pub fn cell(&self, shape: SpriteShape) -> &Cell {
        &self.cells[shape as usize]
    }

    /// A rectangle of one colour.
    pub fn rectangle(&self, half: Vec2, tint: Color) -> Style {
        Style { half, ..self.flat.style(1.0, tint) }
    }
}

/// A cell's pixels, before it has a place.
struct Picture {
    width: u32,
    pixels: Vec<[u8; 4]>,
    cell: Cell,
}

/// Lays pictures side by side, in rows.
struct Packer {
    pixels: Vec<[u8; 4]>,
    left: u32,
    top: u32,
    bottom: u32,
}

impl Packer {
    fn add(&mut self, Picture { width, pixels, cell }: Picture) -> Cell {
        let height = pixels.len() as u32 / width;
        if self.left + width > ATLAS_WIDTH {
            (self.left, self.top) = (0, self.bottom);
        }
        for (y, row) in (self.top..).zip(pixels.chunks(width as usize)) {
            self.pixels[(y * ATLAS_WIDTH + self.left) as usize..][..row.len()].copy_from_slice(row);
        }
        let source = [self.left, self.top, width, height].map(|pixels| pixels as u16);
        self.left += width.next_multiple_of(CELL_ALIGNMENT);
        self.bottom = self.bottom.max(self.top + height.next_multiple_of(CELL_ALIGNMENT));
        Cell { source, ..cell }
    }
}
