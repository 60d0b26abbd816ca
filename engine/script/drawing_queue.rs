//! The queue of drawings that `runtime/api/draw.lua` fills: a `Header`, a `Queued` for each, and
//! then room for the points of one polygon.

use std::cell::Cell;
use std::mem::offset_of;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::host::{DrawingQueue, Host};
use super::shared_buffer::SharedBuffer;
use crate::components::EntityId;
use crate::math::Vec2;
use crate::state::{
    Detail, Drawing, Drawings, MAX_DRAWINGS, MAX_DRAWN_WEIGHT, MAX_POLYGON_POINTS, Numbers,
};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Header {
    /// The byte at which the queue ends.
    end: u32,
    /// The queue may be written while `end` is under this: it is not full, nor is the limit met.
    full_at: u32,
    /// Not 0 once the details that Lua has been given numbers for are gone.
    is_stale: u32,
    padding: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Queued {
    numbers: Numbers,
    drawn_by: f64,
    /// Its place in `details`, from 1; or 0.
    detail: u32,
    real_time: u32,
}

const WORDS: usize = size_of::<Queued>() / 4;
const HEADER_WORDS: usize = size_of::<Header>() / 4;
const END: usize = offset_of!(Header, end) / 4;
const FULL_AT: usize = offset_of!(Header, full_at) / 4;
const IS_STALE: usize = offset_of!(Header, is_stale) / 4;
const CAPACITY: usize = 256;
const POINTS: usize = HEADER_WORDS + CAPACITY * WORDS;

macro_rules! offsets {
    ($($field:ident)*; $($other:expr,)*) => {
        &[$((stringify!($field), offset_of!(Numbers, $field)),)* $($other,)*]
    };
}

/// Where Lua is told that each field lies, in bytes.
pub const SHARED: &[(&str, usize)] = offsets! {
    parent form anchor align tint outline_tint has_outline_tint glow flip_x flip_y x y extent_x
    extent_y layer opacity rotation width outline corner_radius size scale seconds letters frame;
    ("drawn_by", offset_of!(Queued, drawn_by)),
    ("detail", offset_of!(Queued, detail)),
    ("real_time", offset_of!(Queued, real_time)),
    ("end_at", offset_of!(Header, end)),
    ("full_at", offset_of!(Header, full_at)),
    ("is_stale", offset_of!(Header, is_stale)),
    ("item_bytes", size_of::<Queued>()),
    ("points", POINTS * 4),
    ("max_points", MAX_POLYGON_POINTS),
    ("queue_bytes", POINTS * 4 + MAX_POLYGON_POINTS * size_of::<Vec2>()),
};

/// Makes each place a drawing with no options.
fn wipe(places: &[Cell<u32>]) {
    let blank: [u32; WORDS] =
        bytemuck::cast(Queued { numbers: Numbers::DEFAULT, ..Queued::zeroed() });
    for place in places.as_chunks::<WORDS>().0 {
        place.iter().zip(blank).for_each(|(cell, word)| cell.set(word));
    }
}

impl Host {
    pub(super) fn share_drawing_queue(&mut self, words: SharedBuffer<u32>) {
        wipe(&words.cells()[HEADER_WORDS..POINTS]);
        self.vm.drawings.words = words;
        self.open_drawing_queue();
    }

    /// Readies the queue for a visit to Lua.
    pub(super) fn open_drawing_queue(&mut self) {
        let weight = self.world.presentation().drawings.iter().map(Drawings::weight).sum();
        let queue = &mut self.vm.drawings;
        queue.weight = weight;
        if !std::mem::take(&mut queue.details).is_empty() {
            queue.words.cells()[IS_STALE].set(1);
        }
        self.empty_drawing_queue();
    }

    /// Says whether there is room for another drawing.
    fn empty_drawing_queue(&self) -> bool {
        let shown = self.world.presentation().drawings.iter().map(|it| it.items().len());
        let room = MAX_DRAWINGS.saturating_sub(shown.sum()).min(CAPACITY);
        if let Some(header) = self.vm.drawings.words.cells().first_chunk::<HEADER_WORDS>() {
            header[END].set(size_of::<Header>() as u32);
            header[FULL_AT].set((size_of::<Header>() + room * size_of::<Queued>()) as u32);
        }
        room > 0
    }

    /// Ends a visit to Lua.
    pub(super) fn flush_drawings(&mut self) {
        self.show_queued_drawings();
        self.world.keep_frozen_drawings();
    }

    /// Says whether there is room for more.
    pub(super) fn show_queued_drawings(&mut self) -> bool {
        let DrawingQueue { words, details, .. } = &self.vm.drawings;
        let end = words.cells().get(END).map_or(0, |end| end.get() as usize / 4);
        let queued = words.cells().get(HEADER_WORDS..end).unwrap_or_default().as_chunks().0;
        let read = |cells: &[Cell<u32>; WORDS]| -> Queued {
            bytemuck::cast(cells.each_ref().map(Cell::get))
        };
        let real_time = |cells: &[Cell<u32>; WORDS]| cells[offset_of!(Queued, real_time) / 4].get();
        for run in queued.chunk_by(|a, b| real_time(a) == real_time(b)) {
            let drawings =
                run.iter().map(read).map(|Queued { numbers, drawn_by, detail, .. }| {
                    let detail = detail.checked_sub(1).and_then(|at| details.get(at as usize));
                    Drawing { numbers, detail: detail.cloned(), drawn_by: drawn_by as EntityId }
                });
            self.state.world.drawings_mut(real_time(&run[0]) != 0).extend(drawings);
        }
        // An error may have left the next place half written.
        wipe(words.cells().get(HEADER_WORDS..POINTS.min(end + WORDS)).unwrap_or_default());
        self.empty_drawing_queue()
    }

    /// Makes a detail of the points that Lua has just written.
    pub(super) fn queue_points(&mut self, count: usize) -> Result<u32, String> {
        let pairs = self.vm.drawings.words.cells()[POINTS..].as_chunks::<2>().0.iter().take(count);
        let points =
            pairs.map(|pair| Vec2::from(pair.each_ref().map(|it| f32::from_bits(it.get()))));
        self.queue_detail(Detail::Points(points.collect()))
    }

    /// Gives the number by which a queued drawing names a detail.
    pub(super) fn queue_detail(&mut self, detail: Detail) -> Result<u32, String> {
        detail.check()?;
        let queue = &mut self.vm.drawings;
        if queue.weight + detail.weight() > MAX_DRAWN_WEIGHT {
            return Err(format!(
                "`draw` is at its limit of {MAX_DRAWN_WEIGHT} characters and polygon points in one tick"
            ));
        }
        queue.weight += detail.weight();
        queue.details.push(Arc::new(detail));
        Ok(queue.details.len() as u32)
    }
}
