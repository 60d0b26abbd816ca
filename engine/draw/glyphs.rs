//! Glyphs as ink pictures, made when they are first shown. A page never changes once it is made,
//! so stored frames and the GPU can keep it.

use std::collections::hash_map::Entry;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use skrifa::outline::OutlinePen;
use tiny_skia::{FillRule, LineJoin, Mask, Path, PathBuilder, Stroke, Transform};

use super::Texture;
use super::texture::CELL_ALIGNMENT;
use crate::assets::font::Face;
use crate::math::Vec2;

const PAGE_SIDE: u32 = 1024;
/// Cells are aligned to this, with half as much clear round their ink, so that they shrink cleanly.
const GRID: u32 = 8;
/// When the pages take more than this, all are dropped and made again as they are needed.
const MAX_BYTES: usize = 128 << 20;
/// The built-in font's dark edge, as a share of the text's size.
const EDGE: f32 = 2.5 / 64.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ink {
    Plain,
    /// With a dark edge, so that it reads over a fight.
    Edged,
    /// Thickened by so many quarters of a pixel, to go under the plain one.
    Border(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub face: u64,
    pub glyph: u32,
    /// The size at which it is made, in pixels.
    pub em: u16,
    pub ink: Ink,
}

/// Lengths are the page's pixels.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub page: usize,
    pub source: [u16; 4],
    /// From the glyph's place on its baseline.
    pub centre: Vec2,
}

#[derive(Default)]
pub struct Glyphs {
    /// `None` for a glyph that shows nothing.
    cells: FxHashMap<Key, Option<Cell>>,
    pub pages: Vec<Texture>,
    bytes: usize,
}

struct Picture {
    key: Key,
    width: u32,
    height: u32,
    centre: Vec2,
    pixels: Vec<[u8; 4]>,
}

impl Glyphs {
    /// Those of the whole process.
    pub fn shared() -> MutexGuard<'static, Self> {
        static SHARED: LazyLock<Mutex<Glyphs>> = LazyLock::new(Mutex::default);
        SHARED.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The outer `None` is for one that has yet to be made.
    #[inline]
    pub fn get(&self, key: &Key) -> Option<Option<Cell>> {
        self.cells.get(key).copied()
    }

    /// Makes those that are not there yet. Any other cell may be gone afterwards.
    pub fn make<'a>(&mut self, wanted: impl Iterator<Item = (Key, &'a Face)>) {
        if self.bytes > MAX_BYTES {
            *self = Self::default();
        }
        let mut pictures = Vec::new();
        for (key, face) in wanted {
            if let Entry::Vacant(cell) = self.cells.entry(key) {
                cell.insert(None);
                // Thousands of huge letters in one text are left out, rather than fill the memory.
                let picture = (self.bytes < 2 * MAX_BYTES).then(|| paint(key, face)).flatten();
                self.bytes += picture.as_ref().map_or(64, |it| size_of_val(&it.pixels[..]));
                pictures.extend(picture);
            }
        }
        pictures.sort_by_key(|picture| picture.height);
        while !pictures.is_empty() {
            self.add_page(&mut pictures);
        }
    }

    /// Takes as many pictures as fit, from the last, and lays them in rows.
    fn add_page(&mut self, pictures: &mut Vec<Picture>) {
        let in_a_row: u32 = pictures.iter().map(|picture| picture.width).sum();
        let width = in_a_row.next_multiple_of(CELL_ALIGNMENT).min(PAGE_SIDE);
        let (mut pixels, mut left, mut top, mut bottom) = (Vec::new(), 0, 0, 0);
        while let Some(picture) = pictures.pop() {
            if left + picture.width > width {
                (left, top) = (0, bottom);
            }
            if top + picture.height > PAGE_SIDE {
                pictures.push(picture);
                break;
            }
            bottom = bottom.max(top + picture.height);
            pixels.resize((bottom.next_multiple_of(CELL_ALIGNMENT) * width) as usize, [0; 4]);
            for (y, row) in (top..).zip(picture.pixels.chunks(picture.width as usize)) {
                pixels[(y * width + left) as usize..][..row.len()].copy_from_slice(row);
            }
            let source = [left, top, picture.width, picture.height].map(|pixels| pixels as u16);
            let cell = Cell { page: self.pages.len(), source, centre: picture.centre };
            self.cells.insert(picture.key, Some(cell));
            left += picture.width;
        }
        self.pages.push(Texture::ink(width, pixels.len() as u32 / width, pixels.into_flattened()));
    }
}

fn paint(key: Key, face: &Face) -> Option<Picture> {
    let (em, mut tracer) = (f32::from(key.em), Tracer(PathBuilder::new()));
    face.trace(key.glyph, em, &mut tracer)?;
    let (path, thickening) = (tracer.0.finish()?, face.thickening * em);
    let (body, edge) = match key.ink {
        Ink::Plain => (thickening, None),
        Ink::Edged => (thickening, Some(thickening + (EDGE * em).max(1.0))),
        Ink::Border(quarters) => (thickening + f32::from(quarters) / 4.0, None),
    };
    let (bounds, margin) = (path.bounds(), edge.unwrap_or(body) + GRID as f32 / 2.0);
    let corner = (Vec2::new(bounds.left(), bounds.top()) - margin).floor();
    let size = Vec2::new(bounds.right(), bounds.bottom()) + margin - corner;
    let size = (size / GRID as f32).ceil() * GRID as f32;
    if size.max_element() > PAGE_SIDE as f32 {
        return None;
    }
    let body = coverage(&path, body, corner, size)?;
    let pixels = match edge {
        Some(edge) => {
            let edge = coverage(&path, edge, corner, size)?;
            let ink = |(body, edge): (&u8, &u8)| [*body, 0, 0, (edge / 3 * 2).max(*body)];
            body.data().iter().zip(edge.data()).map(ink).collect()
        }
        None => body.data().iter().map(|body| [*body, 0, 0, *body]).collect(),
    };
    let centre = corner + size / 2.0;
    Some(Picture { key, width: body.width(), height: body.height(), centre, pixels })
}

/// How much of each pixel the shape covers, once it has spread by so many pixels.
fn coverage(path: &Path, spread: f32, corner: Vec2, size: Vec2) -> Option<Mask> {
    let mut mask = Mask::new(size.x as u32, size.y as u32)?;
    let place = Transform::from_translate(-corner.x, -corner.y);
    let stroke = Stroke { width: 2.0 * spread, line_join: LineJoin::Round, ..Stroke::default() };
    mask.fill_path(path, FillRule::Winding, true, place);
    if spread > 0.0 {
        mask.fill_path(&path.stroke(&stroke, 1.0)?, FillRule::Winding, true, place);
    }
    Some(mask)
}

/// Takes an outline, and turns it so that y is downward.
struct Tracer(PathBuilder);

impl OutlinePen for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, -y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, -y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, -y1, x, -y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, -y1, x2, -y2, x, -y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
