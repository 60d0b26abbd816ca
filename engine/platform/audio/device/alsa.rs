//! ALSA's default device, declared from `alsa/pcm.h` and `alsa/error.h`.

#![expect(unsafe_code, reason = "it calls a C library")]

use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::ptr::null_mut;
use std::sync::{Arc, LazyLock};

use super::Feed;
use super::blocking::{FRAME_BYTES, LATENCY_MILLIS, RATE, load, pump};

const SND_PCM_STREAM_PLAYBACK: c_int = 0;
const SND_PCM_FORMAT_S16_LE: c_int = 2;
const SND_PCM_ACCESS_RW_INTERLEAVED: c_int = 3;
const BLOCKING: c_int = 0;
const MAY_RESAMPLE: c_int = 1;
const QUIETLY: c_int = 1;

type Pcm = *mut c_void;
type Str = *const c_char;
/// The last argument is a `va_list`, which is passed as a pointer.
type ErrorHandler = extern "C" fn(Str, c_int, Str, c_int, Str, *mut c_void);

struct Api {
    set_thread_error_handler: unsafe extern "C" fn(ErrorHandler) -> Option<ErrorHandler>,
    open: unsafe extern "C" fn(*mut Pcm, Str, c_int, c_int) -> c_int,
    set_params: unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int,
    write: unsafe extern "C" fn(Pcm, *const u8, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(Pcm) -> c_int,
}

static API: LazyLock<Option<Api>> = LazyLock::new(|| {
    let library = load("libasound.so.2")?;
    // SAFETY: each field has its function's type, and the library is never unloaded.
    unsafe {
        Some(Api {
            set_thread_error_handler: *library.get(b"snd_lib_error_set_local").ok()?,
            open: *library.get(b"snd_pcm_open").ok()?,
            set_params: *library.get(b"snd_pcm_set_params").ok()?,
            write: *library.get(b"snd_pcm_writei").ok()?,
            recover: *library.get(b"snd_pcm_recover").ok()?,
            close: *library.get(b"snd_pcm_close").ok()?,
        })
    }
});

/// With no sound card, ALSA would print a page of complaints.
extern "C" fn ignore(_: Str, _: c_int, _: Str, _: c_int, _: Str, _: *mut c_void) {}

/// `None` if it cannot be opened.
pub fn play(feed: &Arc<Feed>) -> Option<()> {
    let (api, mut pcm) = (API.as_ref()?, null_mut());
    // SAFETY: the handler reads none of its arguments, and the name outlives the call.
    let opened = unsafe {
        (api.set_thread_error_handler)(ignore);
        (api.open)(&mut pcm, c"default".as_ptr(), SND_PCM_STREAM_PLAYBACK, BLOCKING)
    };
    if opened < 0 {
        return None;
    }
    let (format, access) = (SND_PCM_FORMAT_S16_LE, SND_PCM_ACCESS_RW_INTERLEAVED);
    let micros = LATENCY_MILLIS * 1000;
    // SAFETY: the device is open.
    let is_set =
        unsafe { (api.set_params)(pcm, format, access, 2, RATE, MAY_RESAMPLE, micros) >= 0 };
    if is_set {
        // SAFETY: the device is open, and `bytes` holds as many frames as are written. After an
        // underrun or a suspend, the device is made ready for the next block.
        pump(feed, |bytes| unsafe {
            let written = (api.write)(pcm, bytes.as_ptr(), (bytes.len() / FRAME_BYTES) as c_ulong);
            written >= 0 || (api.recover)(pcm, written as c_int, QUIETLY) >= 0
        });
    }
    // SAFETY: the device is not used again.
    unsafe { (api.close)(pcm) };
    is_set.then_some(())
}
