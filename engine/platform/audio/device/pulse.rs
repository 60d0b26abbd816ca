//! PulseAudio's simple API, declared from `pulse/simple.h`.

#![expect(unsafe_code, reason = "it calls a C library")]

use std::ffi::{c_char, c_int, c_void};
use std::ptr::{null, null_mut};
use std::sync::{Arc, LazyLock};

use super::Feed;
use super::blocking::{FRAME_BYTES, LATENCY_MILLIS, RATE, load, pump};

const PA_STREAM_PLAYBACK: c_int = 1;
const PA_SAMPLE_S16LE: c_int = 3;
/// Leaves a buffer's size to the server.
const ANY: u32 = u32::MAX;

#[repr(C)]
struct SampleSpec {
    format: c_int,
    rate: u32,
    channels: u8,
}

#[repr(C)]
struct BufferAttr {
    maxlength: u32,
    tlength: u32,
    prebuf: u32,
    minreq: u32,
    fragsize: u32,
}

struct Api {
    new: unsafe extern "C" fn(
        server: *const c_char,
        name: *const c_char,
        direction: c_int,
        device: *const c_char,
        stream_name: *const c_char,
        samples: *const SampleSpec,
        channel_map: *const c_void,
        buffer: *const BufferAttr,
        error: *mut c_int,
    ) -> *mut c_void,
    write: unsafe extern "C" fn(*mut c_void, *const u8, usize, *mut c_int) -> c_int,
    free: unsafe extern "C" fn(*mut c_void),
}

static API: LazyLock<Option<Api>> = LazyLock::new(|| {
    let library = load("libpulse-simple.so.0")?;
    // SAFETY: each field has its function's type, and the library is never unloaded.
    unsafe {
        Some(Api {
            new: *library.get(b"pa_simple_new").ok()?,
            write: *library.get(b"pa_simple_write").ok()?,
            free: *library.get(b"pa_simple_free").ok()?,
        })
    }
});

/// `None` if it cannot be opened.
pub fn play(feed: &Arc<Feed>) -> Option<()> {
    let api = API.as_ref()?;
    let samples = SampleSpec { format: PA_SAMPLE_S16LE, rate: RATE, channels: 2 };
    let tlength = RATE * LATENCY_MILLIS / 1000 * FRAME_BYTES as u32;
    let buffer = BufferAttr { maxlength: ANY, tlength, prebuf: ANY, minreq: ANY, fragsize: ANY };
    let (name, purpose, direction) = (c"Volley".as_ptr(), c"Game".as_ptr(), PA_STREAM_PLAYBACK);
    // SAFETY: the strings and structures outlive the call, and each null asks for a default.
    let stream = unsafe {
        (api.new)(null(), name, direction, null(), purpose, &samples, null(), &buffer, null_mut())
    };
    if stream.is_null() {
        return None;
    }
    // SAFETY: the stream is open, and the bytes are copied before the call returns.
    pump(feed, |bytes| unsafe {
        (api.write)(stream, bytes.as_ptr(), bytes.len(), null_mut()) >= 0
    });
    // SAFETY: the stream is not used again.
    unsafe { (api.free)(stream) };
    Some(())
}
