//! The buffer in which positions and velocities cross to Lua.

use std::mem::offset_of;

/// One entity's part of the buffer.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Slot {
    /// x, y, vx and vy.
    pub motion: [f32; 4],
    /// The tick from which its age counts, which can be moved to before the first.
    pub born: i32,
    /// Whether its table holds them now.
    pub hold: u32,
}

/// The values of `Slot::hold`.
pub const NO_UPDATE: u32 = 0;
pub const CLOSED: u32 = 1;
pub const OPEN_FOR_UPDATE: u32 = 2;
const HELD_OPEN: u32 = 3;

/// What Lua is told of a slot: its size, where each field lies in bytes, and the values of `hold`.
pub const SHARED: [(&str, usize); 11] = [
    ("size", size_of::<Slot>()),
    ("x", offset_of!(Slot, motion)),
    ("y", offset_of!(Slot, motion) + size_of::<f32>()),
    ("vx", offset_of!(Slot, motion) + 2 * size_of::<f32>()),
    ("vy", offset_of!(Slot, motion) + 3 * size_of::<f32>()),
    ("born", offset_of!(Slot, born)),
    ("hold", offset_of!(Slot, hold)),
    ("NO_UPDATE", NO_UPDATE as usize),
    ("CLOSED", CLOSED as usize),
    ("OPEN_FOR_UPDATE", OPEN_FOR_UPDATE as usize),
    ("HELD_OPEN", HELD_OPEN as usize),
];
