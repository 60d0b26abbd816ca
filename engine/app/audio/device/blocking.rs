//! What Linux's back ends share: a library loaded at run time, and writes that wait for room.

#![expect(unsafe_code, reason = "loading a C library is unsafe")]

use std::time::{Duration, Instant};

use libloading::Library;

use super::Feed;

/// Frames a second, each of two little-endian 16-bit samples, which every device takes.
pub const RATE: u32 = 48_000;
pub const FRAME_BYTES: usize = 4;
/// How much sound waits in the device: less would crackle, and more would lag behind the picture.
pub const LATENCY_MILLIS: u32 = 50;
const BLOCK_FRAMES: usize = 240;
/// A quarter of a block's time, so that a device which never waits does not take a whole core.
const SHORTEST_BLOCK: Duration = Duration::from_micros(1250);

/// The library stays loaded, since threads of its own may outlive our use of it.
pub fn load(name: &str) -> Option<&'static Library> {
    // SAFETY: the callers name the system's sound libraries, whose initialisers ask nothing of us.
    unsafe { Library::new(name) }.ok().map(|library| &*Box::leak(Box::new(library)))
}

/// Gives `write` block after block, until it fails or the feed is closed.
pub fn pump(feed: &Feed, mut write: impl FnMut(&[u8]) -> bool) {
    let mut frames = [[0.0; 2]; BLOCK_FRAMES];
    while !feed.is_closed() {
        let began = Instant::now();
        feed.fill(&mut frames, RATE);
        let block = frames.map(|frame| frame.map(|it| ((it * 32767.0).round() as i16).to_le()));
        if !write(bytemuck::cast_slice(&block)) {
            return;
        }
        std::thread::sleep(SHORTEST_BLOCK.saturating_sub(began.elapsed()));
    }
}
