//! What a map shows, as plain data. `Layer::visit_repainted` turns it into the rectangles to draw.

use std::collections::BTreeMap;

use crate::assets::Image;
use crate::math::{Aabb, Vec2};
use crate::schema::Color;

/// How many stamps are skipped with one test when they are out of view.
const RUN: usize = 32;
/// The most copies of a repeating image along each axis of the view.
const MAX_REPEATS: f32 = 256.0;

#[derive(Clone, Debug, Default)]
pub struct TileMap {
    pub images: Vec<Image>,
    /// Each tile's animation; a still tile has one frame.
    pub tiles: Vec<Vec<Frame>>,
    /// The visible layers, from the back to the front.
    pub layers: Vec<Layer>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// An index into `TileMap::images`.
    pub image: usize,
    /// The part of the image, in pixels.
    pub source: Aabb,
    pub milliseconds: u32,
}

/// Applied to the picture in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flips {
    /// Swaps x and y.
    pub diagonal: bool,
    pub horizontal: bool,
    pub vertical: bool,
}

/// One tile, put somewhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    /// Before it is turned.
    pub area: Aabb,
    /// An index into `TileMap::tiles`.
    pub tile: u32,
    pub flips: Flips,
    /// Radians clockwise, about its centre.
    pub rotation: f32,
    /// Of 255.
    pub opacity: u8,
    /// Its layer is drawn pass by pass, and within a pass image by image.
    pub pass: u32,
}

impl Stamp {
    pub(super) fn new(area: Aabb, tile: u32, flips: Flips) -> Self {
        Self { area, tile, flips, rotation: 0.0, opacity: u8::MAX, pass: 0 }
    }

    /// A box that holds it, turned or not.
    pub(super) fn bounds(&self) -> Aabb {
        if self.rotation == 0.0 {
            return self.area;
        }
        let reach = self.area.size().length() / 2.0;
        Aabb::around(self.area.min.midpoint(self.area.max), Vec2::splat(reach))
    }
}

/// The cells of a layer that scripts have changed, each by what `TileData::stamp_place` gives.
pub type Repainted = BTreeMap<(usize, (i32, bool, i32), bool), Option<Stamp>>;

#[derive(Clone, Debug)]
pub struct Layer {
    /// It is drawn over the entities, and otherwise under them.
    pub in_front: bool,
    /// Multiplies its colours. It includes the layer's opacity.
    pub tint: Color,
    pub additive: bool,
    /// 1 moves with the world and 0 stays on the screen.
    pub parallax: Vec2,
    /// The layer is where it was put when the middle of the view is here.
    pub parallax_origin: Vec2,
    /// Whether it repeats along x, and along y.
    pub repeat: [bool; 2],
    /// One more than the last pass of any stamp.
    pub passes: u32,
    pub(super) stamps: Vec<Stamp>,
    /// The bounds of each `RUN` stamps.
    pub(super) runs: Vec<Aabb>,
}

impl TileMap {
    pub(super) fn add_tile(&mut self, frames: Vec<Frame>) -> u32 {
        self.tiles.push(frames);
        self.tiles.len() as u32 - 1
    }

    /// What a tile shows at a time.
    pub fn frame(&self, tile: u32, seconds: f64) -> &Frame {
        let frames = &self.tiles[tile as usize];
        let length: u64 = frames.iter().map(|frame| u64::from(frame.milliseconds)).sum();
        let mut left = ((seconds * 1000.0) as u64).checked_rem(length).unwrap_or(0) as i64;
        let is_showing = |frame: &&Frame| {
            left -= i64::from(frame.milliseconds);
            left < 0
        };
        frames.iter().find(is_showing).unwrap_or(&frames[0])
    }
}

impl Layer {
    pub(super) fn with_stamps(self, stamps: Vec<Stamp>) -> Self {
        let bounds =
            |run: &[Stamp]| run.iter().fold(Aabb::EMPTY, |all, one| all.union(one.bounds()));
        let passes = stamps.iter().map(|stamp| stamp.pass + 1).max().unwrap_or(1);
        Self { runs: stamps.chunks(RUN).map(bounds).collect(), passes, stamps, ..self }
    }

    /// As the map's file has it.
    #[cfg(feature = "internals")]
    pub fn visit(&self, view: Aabb, draw: impl FnMut(Stamp)) {
        self.visit_repainted(view, &Repainted::new(), draw);
    }

    /// Gives each stamp that a view of the world shows, in drawing order. Its `area` is in world
    /// units, with offset, parallax and repeats worked in.
    pub fn visit_repainted(&self, view: Aabb, repainted: &Repainted, mut draw: impl FnMut(Stamp)) {
        let middle = (view.min + view.max) / 2.0;
        let shift = (middle - self.parallax_origin) * (Vec2::ONE - self.parallax);
        let whole = self.runs.iter().copied().fold(Aabb::EMPTY, Aabb::union);
        let copies = |axis: usize| {
            let (start, step) = (whole.min[axis] + shift[axis], whole.size()[axis]);
            let first = ((view.min[axis] - start) / step).floor();
            let count = ((view.max[axis] - start) / step - first).ceil().min(MAX_REPEATS);
            let (first, count, step) =
                if self.repeat[axis] { (first, count, step) } else { (0.0, 1.0, 0.0) };
            (0..count as u32).map(move |copy| shift[axis] + (first + copy as f32) * step)
        };
        for shift in copies(1).flat_map(|y| copies(0).map(move |x| Vec2::new(x, y))) {
            let seen = moved(view, -shift);
            let mut show = |stamp: Stamp| {
                if stamp.bounds().meets(&seen) {
                    draw(Stamp { area: moved(stamp.area, shift), ..stamp });
                }
            };
            // A new stamp is drawn in the pass of the one that it replaces or comes before.
            let new = |index: usize, stamp: Stamp| {
                let beside = self.stamps.get(index).or(self.stamps.last());
                Stamp { pass: beside.map_or(0, |it| it.pass), ..stamp }
            };
            let mut changes = repainted.iter().peekable();
            let runs = self.runs.iter().enumerate().filter(|(_, run)| run.meets(&seen));
            for index in runs.flat_map(|(run, _)| run * RUN..self.stamps.len().min((run + 1) * RUN))
            {
                let mut is_replaced = false;
                while let Some((&(at, _, replaces), stamp)) =
                    changes.next_if(|(it, _)| it.0 <= index)
                {
                    is_replaced |= replaces && at == index;
                    stamp.iter().for_each(|stamp| show(new(at, *stamp)));
                }
                if !is_replaced {
                    show(self.stamps[index]);
                }
            }
            changes.filter_map(|(&(at, ..), stamp)| Some(new(at, (*stamp)?))).for_each(show);
        }
    }
}

pub(super) fn moved(area: Aabb, by: Vec2) -> Aabb {
    Aabb { min: area.min + by, max: area.max + by }
}

pub(super) fn area_at(corner: Vec2, size: Vec2) -> Aabb {
    Aabb { min: corner, max: corner + size }
}
