//! Feeds a mixer to the system's sound device, on a thread that nothing ever waits for.
//!
//! A back end is one function, which opens a device and plays a `Feed` until either ends.

#[cfg(target_os = "linux")]
mod alsa;
#[cfg(target_os = "linux")]
mod blocking;
#[cfg(not(target_os = "linux"))]
mod cpal;
#[cfg(target_os = "linux")]
mod pulse;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use super::Mixer;
use crate::assets::sound::Stereo;
use crate::platform::sync::lock;
use crate::platform::terminal::say;

type BackEnd = fn(&Arc<Feed>) -> Option<()>;

/// The first that opens is used. PipeWire serves PulseAudio's clients too.
#[cfg(target_os = "linux")]
const BACK_ENDS: &[BackEnd] = &[pulse::play, alsa::play];
#[cfg(not(target_os = "linux"))]
const BACK_ENDS: &[BackEnd] = &[cpal::play];

/// How often a device that has gone is tried again.
const RETRY_EVERY: Duration = Duration::from_secs(1);
const LOOK_EVERY: Duration = Duration::from_millis(100);
/// A device that takes nothing for so many looks has hung. Wireless ones need seconds to wake.
const LOOKS_UNTIL_HUNG: u32 = 40;

/// A mixer, with a count that shows whether a device is reading it.
struct Feed {
    mixer: Mutex<Mixer>,
    fills: AtomicU64,
    notice: std::sync::Once,
}

impl Feed {
    fn fill(&self, frames: &mut [Stereo], rate: u32) {
        lock(&self.mixer).fill(frames, rate);
        self.fills.fetch_add(1, Ordering::Relaxed);
    }

    fn fills(&self) -> u64 {
        self.fills.load(Ordering::Relaxed)
    }

    fn is_closed(&self) -> bool {
        lock(&self.mixer).is_closed()
    }

    /// Only the first call says anything.
    fn say_silent(&self, why: &str) {
        self.notice.call_once(|| say(format!("no audio device{why}: the game runs silent")));
    }
}

pub fn start(mixer: Mixer) {
    let (mixer, fills) = (Mutex::new(mixer), AtomicU64::new(0));
    let feed = Arc::new(Feed { mixer, fills, notice: std::sync::Once::new() });
    thread::spawn(move || {
        let played = feed.clone();
        let playing = thread::spawn(move || play(&played));
        watch(&feed, || playing.is_finished());
    });
}

fn play(feed: &Arc<Feed>) {
    // Only this one is tried again: ALSA would take the card from a server that is restarting.
    let Some(back_end) = BACK_ENDS.iter().find(|back_end| back_end(feed).is_some()) else {
        return feed.say_silent("");
    };
    while !feed.is_closed() {
        lock(&feed.mixer).drop_effects();
        // When headphones are pulled out, the next device opens at once and nothing need be said.
        if back_end(feed).is_none() {
            feed.say_silent(" any more");
        }
        thread::sleep(RETRY_EVERY);
    }
}

/// Counts looks and not time, so that a machine which has slept does not blame its device.
fn watch(feed: &Feed, has_ended: impl Fn() -> bool) {
    let mut idle_looks = 0;
    while !has_ended() {
        let before = feed.fills();
        thread::sleep(LOOK_EVERY);
        idle_looks = if feed.fills() == before { idle_looks + 1 } else { 0 };
        if idle_looks == LOOKS_UNTIL_HUNG {
            return feed.say_silent(" answers");
        }
    }
}
