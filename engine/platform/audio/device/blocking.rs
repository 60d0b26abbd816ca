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
/// A run of so many blocks lasts a second, and must take at least `SHORTEST_RUN` to write, so that a
/// device which never waits does not take a whole core.
const RUN_BLOCKS: usize = 200;
const SHORTEST_RUN: Duration = Duration::from_millis(250);

/// The library stays loaded, since threads of its own may outlive our use of it.
pub fn load(name: &str) -> Option<&'static Library> {
    // SAFETY: the callers name the system's sound libraries, whose initialisers ask nothing of us.
    unsafe { Library::new(name) }.ok().map(|library| &*Box::leak(Box::new(library)))
}

/// Gives `write` block after block, until it fails or the feed is closed.
pub fn pump(feed: &Feed, mut write: impl FnMut(&[u8]) -> bool) {
    let mut frames = [[0.0; 2]; BLOCK_FRAMES];
    loop {
        let began = Instant::now();
        for _ in 0..RUN_BLOCKS {
            feed.fill(&mut frames, RATE);
            let block = frames.map(|frame| frame.map(|it| ((it * 32767.0).round() as i16).to_le()));
            if feed.is_closed() || !write(bytemuck::cast_slice(&block)) {
                return;
            }
        }
        std::thread::sleep(SHORTEST_RUN.saturating_sub(began.elapsed()));
    }
}
